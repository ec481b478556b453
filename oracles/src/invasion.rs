//! Finds the distance between all pairs of towns, then counts afresh after each base.

use hardcase_problems::invasion::{Country, SafeCounts};

pub const REACH: &str = "countries of up to about 120 towns";

/// Longer than any route, and safe to add to itself.
const NO_ROUTE: u32 = u32::MAX / 2;

pub fn solve(country: &Country) -> SafeCounts {
    let towns = country.towns;
    let distance = all_distances(country);
    let is_safe = |town: usize, bases: &[u16]| {
        bases
            .iter()
            .all(|&base| distance[town * towns + usize::from(base)] >= country.safe_distance.into())
    };
    (1..=country.bases.len())
        .map(|built| &country.bases[..built])
        .map(|bases| (0..towns).filter(|&town| is_safe(town, bases)).count() as u32)
        .collect()
}

/// The table of distances, row by row, by Floyd and Warshall's method.
fn all_distances(country: &Country) -> Vec<u32> {
    let towns = country.towns;
    let at = |from: usize, to: usize| from * towns + to;
    let mut distance = vec![NO_ROUTE; towns * towns];
    for town in 0..towns {
        distance[at(town, town)] = 0;
    }
    for road in &country.roads {
        let (from, to) = (road.from.into(), road.to.into());
        distance[at(from, to)] = road.length.into();
        distance[at(to, from)] = road.length.into();
    }
    for via in 0..towns {
        for from in 0..towns {
            for to in 0..towns {
                let detour = distance[at(from, via)] + distance[at(via, to)];
                distance[at(from, to)] = distance[at(from, to)].min(detour);
            }
        }
    }
    distance
}

/// Estimated nanoseconds.
pub fn steps(country: &Country) -> f64 {
    let towns = country.towns as f64;
    let bases = country.bases.len() as f64;
    let detours = towns * towns * towns;
    let lookups = towns * bases * (bases + 1.0) / 2.0;
    100.0 + 5.0 * country.roads.len() as f64 + 2.0 * detours + 1.5 * lookups
}
