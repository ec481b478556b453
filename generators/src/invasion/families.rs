//! Countries that are slow for one approach each. The last town has no roads and no base, so a
//! program cannot stop early because nothing is safe.

use hardcase_core::{Family, Source};
use hardcase_problems::invasion::{
    Country, Invasion, LARGEST_SAFE_DISTANCE, MOST_ROADS, Road, most_roads,
};

use super::{most_towns, permutation, scramble, shapes};

pub const FAMILIES: &[Family<Invasion>] = &[
    Family {
        name: "creeping-bases",
        defeats: "slow relaxation, and counting a town twice: each base improves every distance",
        generate: |source| Some(creeping_bases(source)),
    },
    Family {
        name: "false-shortcuts",
        defeats: "queue-based relaxation (SPFA) that goes on past K: more roads make a shorter way",
        generate: |source| Some(false_shortcuts(source)),
    },
    Family {
        name: "huge-hubs",
        defeats: "adjacency lists of fixed size, and visiting a hub again on a tie",
        generate: |source| Some(huge_hubs(source)),
    },
    Family {
        name: "all-in-reach",
        defeats: "starting afresh for each base: there are N, and each reaches almost every road",
        generate: |source| Some(all_in_reach(source)),
    },
];

/// The number of towns, all but the last.
fn mainland(source: &Source) -> usize {
    most_towns(source) - 1
}

/// Builds N bases: on each town of `order`, and then on the first again.
fn country(roads: Vec<Road>, mut order: Vec<u16>, safe_distance: u8) -> Country {
    order.push(order[0]);
    Country { towns: order.len(), roads, bases: order, safe_distance }
}

/// Bases advance along a path to a gate, which is one step from each town of a dense core.
fn creeping_bases(source: &mut Source) -> Country {
    let end = mainland(source);
    let gate = (end / 2).min(source.even(95..=98));
    let mut roads = shapes::path(0..gate + 1);
    roads.extend(shapes::hubs(gate..end, 1));
    let count = most_roads(end - gate - 1).min(MOST_ROADS - roads.len());
    roads.extend(shapes::scattered(source, gate + 1..end, count));
    let mut country = country(roads, (0..end as u16).collect(), LARGEST_SAFE_DISTANCE);
    scramble(source, &mut country);
    country
}

/// A road that passes `span` towns of a line has length 2 `span` - 1, so a way of h roads to town
/// x has length 2 x - h, and each round of relaxation improves it by only 1.
fn false_shortcuts(source: &mut Source) -> Country {
    let end = mainland(source);
    let widest = 10 - source.even(0..=2);
    let spanning = |span: usize| {
        (span..end).map(move |town| Road::between(town - span, town, 2 * span as u8 - 1))
    };
    let mut roads: Vec<_> = (1..=widest).rev().flat_map(spanning).collect();
    // The widest road must be tried first, and some programs keep their lists backwards.
    if source.chance(1, 2) {
        roads.reverse();
    }
    country(roads, (0..end as u16).collect(), LARGEST_SAFE_DISTANCE - source.even(0..=1))
}

/// All roads are equally long and the hubs get their bases last, so every other base ties at them.
fn huge_hubs(source: &mut Source) -> Country {
    let end = mainland(source);
    let mut roads = shapes::hubs(0..end, (10 - source.int(0..=9)).min(end / 2));
    let length = source.int(1..=49);
    roads.iter_mut().for_each(|road| road.length = length);
    let order = (0..end as u16).rev().collect();
    let mut country = country(roads, order, 2 * length + source.pick(&[1, 0]));
    scramble(source, &mut country);
    country
}

fn all_in_reach(source: &mut Source) -> Country {
    let end = mainland(source);
    let longest = source.int(1..=20);
    let roads = source.bulk(|source| {
        let mut roads = shapes::scattered(source, 0..end, most_roads(end));
        roads.iter_mut().for_each(|road| road.length = source.even(1..=longest));
        source.shuffle(&mut roads);
        roads
    });
    country(roads, permutation(source, end), LARGEST_SAFE_DISTANCE)
}
