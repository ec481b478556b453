//! Road maps on a range of towns, with no pair twice by construction. Every road has length 1.

use std::ops::Range;

use hardcase_core::Source;
use hardcase_problems::invasion::{MOST_ROADS, Road, most_roads};

/// One shape, or two with no road between them.
pub fn any(source: &mut Source, towns: usize) -> Vec<Road> {
    let border = if towns > 1 && source.chance(1, 4) { source.even(1..=towns - 1) } else { towns };
    let mut roads = region(source, 0..border);
    roads.extend(region(source, border..towns));
    roads.truncate(MOST_ROADS);
    roads
}

fn region(source: &mut Source, towns: Range<usize>) -> Vec<Road> {
    let size = towns.len();
    if size < 2 {
        return Vec::new();
    }
    match source.branch(10) {
        0..=2 => {
            let count = source.count(0..=most_roads(size));
            scattered(source, towns, count)
        }
        3 => {
            let count = source.int(0..=most_roads(size).min(2 * size));
            scattered(source, towns, count)
        }
        4 => path(towns),
        5 => hubs(towns, 1),
        6 => hubs(towns, source.even(1..=size.min(10))),
        7 => grid(towns, source.even(2..=size.isqrt().max(2))),
        8 => clique(towns),
        _ => tree(source, towns),
    }
}

fn road(one: usize, other: usize) -> Road {
    Road::between(one, other, 1)
}

pub fn path(towns: Range<usize>) -> Vec<Road> {
    towns.skip(1).map(|town| road(town - 1, town)).collect()
}

/// Each of the first `count` towns is joined to every other town.
pub fn hubs(towns: Range<usize>, count: usize) -> Vec<Road> {
    let end = towns.end;
    towns.take(count).flat_map(|hub| (hub + 1..end).map(move |town| road(hub, town))).collect()
}

/// Joins all pairs of as many towns as the limit on roads allows.
pub fn clique(towns: Range<usize>) -> Vec<Road> {
    let start = towns.start;
    let pairs = towns.flat_map(|town| (start..town).map(move |earlier| road(earlier, town)));
    pairs.take(MOST_ROADS).collect()
}

fn grid(towns: Range<usize>, width: usize) -> Vec<Road> {
    let mut roads = path(towns.clone());
    roads.retain(|road| !(usize::from(road.to) - towns.start).is_multiple_of(width));
    roads.extend(towns.skip(width).map(|town| road(town - width, town)));
    roads
}

fn tree(source: &mut Source, towns: Range<usize>) -> Vec<Road> {
    let (mut town, furthest_parent) = (towns.start, source.pick(&[towns.len(), 3]));
    source.repeat(towns.len() - 1, |source| {
        town += 1;
        road(town - source.even(1..=furthest_parent.min(town - towns.start)), town)
    })
}

/// Cuts the list of all pairs into `count` stretches, and takes one pair from each.
pub fn scattered(source: &mut Source, towns: Range<usize>, count: usize) -> Vec<Road> {
    let pairs = (towns.len() * towns.len().saturating_sub(1) / 2) as u64;
    let bound = |stretch: u64| (pairs * stretch / count as u64) as usize;
    // Row `row` of the list pairs that town with each earlier one.
    let (mut stretch, mut row, mut row_start) = (0, 1, 0);
    source.repeat(count, |source| {
        let pair = source.even(bound(stretch)..=bound(stretch + 1) - 1);
        stretch += 1;
        while pair >= row_start + row {
            (row, row_start) = (row + 1, row_start + row);
        }
        road(towns.start + pair - row_start, towns.start + row)
    })
}
