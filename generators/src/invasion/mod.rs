//! Countries of many shapes, with K often set on a distance that really occurs.

mod checks;
mod families;
mod shapes;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hardcase_core::{Size, Source};
use hardcase_problems::invasion::{Country, LARGEST_SAFE_DISTANCE, LONGEST_ROAD, MOST_TOWNS, Road};

pub use checks::{PLANT, RELATIONS};
pub use families::FAMILIES;

pub const TINY_DOMAIN: &str = "1 to 3 towns with roads of length 1 to 3, any bases and K up to 5, \
    or 4 towns with roads of length 1 or 2, up to 2 bases and K = 3; roads in order of their towns";

pub fn generate(source: &mut Source) -> Option<Country> {
    if source.size() == Size::Tiny {
        return Some(tiny(source));
    }
    let towns = source.count(1..=most_towns(source));
    let mut roads = shapes::any(source, towns);
    let longest = source.pick(&[3, LONGEST_ROAD, LONGEST_ROAD, 1, 10, 40]);
    let mut unmeasured = roads.iter_mut();
    source.repeat(unmeasured.len(), |source| {
        unmeasured.next().map(|road| road.length = source.int(1..=longest))
    });
    let mut country = Country { towns, roads, bases: bases(source, towns), safe_distance: 1 };
    country.safe_distance = safe_distance(source, &country);
    if source.chance(2, 3) {
        scramble(source, &mut country);
    }
    Some(country)
}

fn most_towns(source: &Source) -> usize {
    source.scale([4, 7, 150, MOST_TOWNS])
}

fn tiny(source: &mut Source) -> Country {
    let towns = source.count(1..=4);
    let (longest, most_bases, distances) =
        if towns < 4 { (3, towns, 1..=5) } else { (2, 2, 3..=3) };
    let mut roads = shapes::clique(0..towns);
    roads.retain_mut(|road| {
        road.length = source.int(0..=longest);
        road.length > 0
    });
    let bases = source.list(0..=most_bases, |source| source.even(0..=towns as u16 - 1));
    Country { towns, roads, bases, safe_distance: source.int(distances) }
}

fn bases(source: &mut Source, towns: usize) -> Vec<u16> {
    let count = match source.even(0..=15) {
        0..=4 => source.even(1..=towns.min(3)),
        5..=11 => source.count(1..=towns),
        12..=14 => towns,
        _ => 0,
    };
    let last = towns as u16 - 1;
    match source.branch(4) {
        0 => source.repeat(count, |source| source.even(0..=last)),
        // Biased values repeat themselves, and favour the first and the last town.
        1 => source.repeat(count, |source| source.int(0..=last)),
        2 => (0..=last).rev().take(count).collect(),
        _ => permutation(source, towns)[..count].to_vec(),
    }
}

/// Mostly such that some town is at exactly K or K - 1 from the first few bases.
fn safe_distance(source: &mut Source, country: &Country) -> u8 {
    if !country.bases.is_empty() && source.chance(3, 4) {
        let built = source.even(1..=country.bases.len().min(3));
        let mut near = distances(country, &country.bases[..built]);
        near.retain(|distance| (1..=LARGEST_SAFE_DISTANCE).contains(distance));
        if !near.is_empty() {
            let distance = near[source.even(0..=near.len() - 1)];
            return (distance + source.even(0..=1)).min(LARGEST_SAFE_DISTANCE);
        }
    }
    source.int(1..=LARGEST_SAFE_DISTANCE)
}

/// How far each town is from the nearest of `bases`, saturating at `u8::MAX`.
fn distances(country: &Country, bases: &[u16]) -> Vec<u8> {
    // A town's roads form a linked list: the far town, the length and the next link.
    let mut heads = vec![usize::MAX; country.towns];
    let mut links = Vec::with_capacity(2 * country.roads.len());
    for &Road { from, to, length } in &country.roads {
        for (near, far) in [(from, to), (to, from)] {
            let next = std::mem::replace(&mut heads[usize::from(near)], links.len());
            links.push((far, length, next));
        }
    }
    let mut distances = vec![u8::MAX; country.towns];
    bases.iter().for_each(|&base| distances[usize::from(base)] = 0);
    let mut queue: BinaryHeap<_> = bases.iter().map(|&base| Reverse((0_u8, base))).collect();
    while let Some(Reverse((distance, town))) = queue.pop() {
        // Taking the list makes a second visit free.
        let mut link = std::mem::replace(&mut heads[usize::from(town)], usize::MAX);
        while let Some(&(far, length, next)) = links.get(link) {
            let through = distance.saturating_add(length);
            if through < distances[usize::from(far)] {
                distances[usize::from(far)] = through;
                queue.push(Reverse((through, far)));
            }
            link = next;
        }
    }
    distances
}

fn permutation(source: &mut Source, towns: usize) -> Vec<u16> {
    let mut order = Vec::from_iter(0..towns as u16);
    source.shuffle(&mut order);
    order
}

/// Renumbers the towns and reorders the roads, which leaves the answer as it is.
fn scramble(source: &mut Source, country: &mut Country) {
    let numbers = permutation(source, country.towns);
    let number = |town: u16| numbers[usize::from(town)];
    for road in &mut country.roads {
        *road = Road::between(number(road.from).into(), number(road.to).into(), road.length);
    }
    country.bases.iter_mut().for_each(|base| *base = number(*base));
    source.shuffle(&mut country.roads);
}
