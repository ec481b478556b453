//! Tests of a solver that need no oracle.

use hardcase_core::{Plant, Relation, Solve, Source, expect_same};
use hardcase_problems::invasion::{
    Country, Invasion, LARGEST_SAFE_DISTANCE, LONGEST_ROAD, MOST_ROADS, MOST_TOWNS, Road,
    SafeCounts,
};

use super::{bases, distances, most_towns, scramble};

pub const PLANT: Option<Plant<Invasion>> = Some(along_a_line);

pub const RELATIONS: &[Relation<Invasion>] = &[
    Relation { name: "renumbering the towns changes nothing", holds: same_when_scrambled },
    Relation { name: "a count matches one search from all its bases", holds: agrees_with_search },
];

/// Towns stand on a line, neighbours are joined directly, and no other road is shorter than the
/// line. So a distance is a difference of positions.
fn along_a_line(source: &mut Source) -> Option<(Country, SafeCounts)> {
    let towns = source.count(1..=most_towns(source));
    let widest_gap = source.pick(&[3, 10, usize::from(LONGEST_ROAD)]);
    let mut position = 0;
    let positions = source.repeat(towns, |source| {
        position += source.int(1..=widest_gap);
        position
    });
    let roads = source.bulk(|source| roads_along(source, &positions));
    let safe_distance = source.int(1..=LARGEST_SAFE_DISTANCE);
    let mut country = Country { towns, roads, bases: bases(source, towns), safe_distance };

    let (mut safe, mut safe_towns) = (vec![true; towns], towns as u32);
    let counts = Vec::from_iter(country.bases.iter().map(|&base| {
        let (centre, reach) = (positions[usize::from(base)], usize::from(safe_distance));
        let start = positions.partition_point(|&position| position + reach <= centre);
        let end = positions.partition_point(|&position| position < centre + reach);
        for town in &mut safe[start..end] {
            safe_towns -= u32::from(std::mem::take(town));
        }
        safe_towns
    }));
    scramble(source, &mut country);
    Some((country, counts))
}

fn roads_along(source: &mut Source, positions: &[usize]) -> Vec<Road> {
    let mut roads = Vec::new();
    for span in 1..=MOST_ROADS / MOST_TOWNS {
        for (from, stretch) in positions.windows(span + 1).enumerate() {
            let direct = stretch[span] - stretch[0];
            if direct <= LONGEST_ROAD.into() {
                let direct = direct as u8;
                let length = if span == 1 { direct } else { source.int(direct..=LONGEST_ROAD) };
                roads.push(Road::between(from, from + span, length));
            }
        }
    }
    roads
}

fn same_when_scrambled(
    country: &Country,
    counts: &SafeCounts,
    solve: Solve<Invasion>,
    source: &mut Source,
) -> Result<(), String> {
    let mut scrambled = country.clone();
    scramble(source, &mut scrambled);
    expect_same(counts, &solve(&scrambled))
}

/// Looks at the last count, and at ever earlier ones, where more towns are still safe.
fn agrees_with_search(
    country: &Country,
    counts: &SafeCounts,
    _: Solve<Invasion>,
    _: &mut Source,
) -> Result<(), String> {
    expect_same(&country.bases.len(), &counts.len())?;
    let thirds = std::iter::successors(Some(counts.len()), |built| Some(built / 3));
    thirds.take_while(|&built| built > 0).try_for_each(|built| {
        let distances = distances(country, &country.bases[..built]);
        let safe = distances.iter().filter(|&&distance| distance >= country.safe_distance);
        expect_same(&(safe.count() as u32), &counts[built - 1])
            .map_err(|why| format!("after base {built}, {why}"))
    })
}
