use std::collections::{HashSet, VecDeque};

use hardcase_catalogue::Invasion;
use hardcase_core::{Problem, Rules, Size, Source, printable, write_cases};
use hardcase_problems::invasion::{Country, Invasion as InvasionRules};

use crate::standard::{cases, exhaust, parse, refusal};

standard_tests!(Invasion);

fn text(country: &Country) -> String {
    printable(&write_cases::<InvasionRules>(std::slice::from_ref(country))).to_string()
}

fn family(name: &str) -> Country {
    let family = Invasion::FAMILIES.iter().find(|family| family.name == name).unwrap();
    (family.generate)(&mut Source::replay(Vec::new(), Size::Max)).unwrap()
}

fn exits(country: &Country) -> Vec<Vec<(usize, u32)>> {
    let mut exits = vec![Vec::new(); country.towns];
    for road in &country.roads {
        exits[usize::from(road.from)].push((road.to.into(), road.length.into()));
        exits[usize::from(road.to)].push((road.from.into(), road.length.into()));
    }
    exits
}

/// Whether queue-based relaxation of the distances below `cutoff` looks at over `budget` roads.
fn relaxation_exceeds(country: &Country, cutoff: u32, afresh: bool, budget: usize) -> bool {
    let (exits, mut looked_at) = (exits(country), 0);
    let (mut distances, mut queued) = (vec![cutoff; country.towns], vec![false; country.towns]);
    for &base in &country.bases {
        if afresh {
            distances.fill(cutoff);
        }
        distances[usize::from(base)] = 0;
        let mut queue = VecDeque::from([usize::from(base)]);
        while let Some(town) = queue.pop_front() {
            queued[town] = false;
            looked_at += exits[town].len();
            if looked_at > budget {
                return true;
            }
            for &(next, length) in &exits[town] {
                if distances[town] + length < distances[next] {
                    distances[next] = distances[town] + length;
                    if !std::mem::replace(&mut queued[next], true) {
                        queue.push_back(next);
                    }
                }
            }
        }
    }
    false
}

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let base_lists = |towns: usize, most: u32| (0..=most).map(|a| towns.pow(a)).sum::<usize>();
    let up_to_three: usize =
        (1..=3).map(|n| 4_usize.pow(n * (n - 1) / 2) * base_lists(n as usize, n) * 5).sum();
    assert_eq!(exhaust::<Invasion>(), up_to_three + 3_usize.pow(6) * base_lists(4, 2));
}

#[test]
fn size_max_reaches_every_limit() {
    let mut reached = HashSet::new();
    for country in cases::<Invasion>(Size::Max, 100) {
        let Country { towns, roads, bases, safe_distance } = &country;
        let limits = [
            ("N = 10,000", *towns == 10_000),
            ("M = 100,000", roads.len() == 100_000),
            ("A = 0", bases.is_empty()),
            ("A = 10,000", bases.len() == 10_000),
            ("K = 1", *safe_distance == 1),
            ("K = 100", *safe_distance == 100),
            ("D = 100", roads.iter().any(|road| road.length == 100)),
            ("a hub", exits(&country).iter().any(|exits| exits.len() >= 1_000)),
        ];
        reached.extend(limits.into_iter().filter(|limit| limit.1).map(|limit| limit.0));
        if reached.len() == limits.len() {
            return;
        }
    }
    panic!("reached only {reached:?}");
}

#[test]
fn small_inputs_mix_their_answers_and_sit_on_the_boundary() {
    let countries: Vec<_> = cases::<Invasion>(Size::Small, 2_000).collect();
    let per_cent = |test: &dyn Fn(&Country) -> bool| {
        countries.iter().filter(|country| test(country)).count() / 20
    };
    let labels = [("no bases", 3), ("no town stays safe", 25), ("some towns stay safe", 25)];
    for (label, least) in labels {
        let share = per_cent(&|it| InvasionRules::label(it, &Invasion::solve(it)) == Some(label));
        assert!(share >= least, "{label}: {share}%");
    }
    for step in [-1, 1] {
        let share = per_cent(&|it| {
            let safe_distance = it.safe_distance.saturating_add_signed(step).clamp(1, 100);
            Invasion::solve(it) != Invasion::solve(&Country { safe_distance, ..it.clone() })
        });
        assert!(share >= 20, "moving K by {step} changes only {share}%");
    }
    assert!(per_cent(&|it| HashSet::<_>::from_iter(&it.bases).len() < it.bases.len()) >= 10);
    assert!(per_cent(&|it| it.towns > 1 && it.roads.is_empty()) >= 2);
}

#[test]
fn families_are_as_hard_as_they_claim() {
    assert!(relaxation_exceeds(&family("creeping-bases"), 100, false, 18_000_000));
    let mut shortcuts = family("false-shortcuts");
    shortcuts.bases.truncate(1);
    assert!(relaxation_exceeds(&shortcuts, u32::MAX, false, 50_000_000));
    let mut in_reach = family("all-in-reach");
    in_reach.bases.truncate(20);
    assert!(relaxation_exceeds(&in_reach, 100, true, 20 * 190_000));
    assert_eq!(exits(&family("huge-hubs")).iter().map(Vec::len).max(), Some(9_998));
}

#[test]
fn a_repeated_road_is_refused_at_its_line() {
    let countries = (0..).zip(cases::<Invasion>(Size::Medium, 200));
    let countries = Vec::from_iter(countries.filter(|(_, country)| country.roads.len() >= 2));
    assert!(countries.len() >= 50, "only {} of 200 have two roads", countries.len());
    for (seed, mut country) in countries {
        let mut source = Source::random(seed, Size::Medium);
        let later = source.even(1..=country.roads.len() - 1);
        let mut road = country.roads[source.even(0..=later - 1)];
        road.length = source.even(1..=100);
        country.roads[later] = road;
        let (line, from, to) = (later + 2, road.from + 1, road.to + 1);
        assert_eq!(
            refusal::<Invasion>(&text(&country)),
            format!(
                "line {line}, column 1: expected a new pair of towns, \
                 found a second road between {from} and {to}"
            )
        );
    }
}

#[test]
fn errors_name_the_broken_limit() {
    for (text, error) in [
        ("2 2 0 1\n", "line 1, column 3: expected M, an integer from 0 to 1, found `2`"),
        ("2 0 3 1\n", "line 1, column 5: expected A, an integer from 0 to 2, found `3`"),
        ("3 1 0 1\n2 2 1\n", "line 2, column 3: expected T2, an integer from 3 to 3, found `2`"),
    ] {
        assert_eq!(refusal::<Invasion>(text), error);
    }
    assert!(refusal::<Invasion>(&"1 0 0 1\n".repeat(26)).contains("at most 25 cases"));
}

#[test]
fn simplifying_alone_leaves_two_towns_exactly_k_apart() {
    let on_the_boundary = |it: &Country| {
        let further = Country { safe_distance: (it.safe_distance + 1).min(100), ..it.clone() };
        Invasion::solve(it) != Invasion::solve(&further)
    };
    let mut country = parse::<Invasion>("5 3 1 60\n1 2 10\n2 4 20\n4 5 30\n1\n0 0 0 0\n").remove(0);
    while InvasionRules::simplify(&country.clone(), &mut |simpler| {
        let taken = on_the_boundary(&parse::<Invasion>(&text(&simpler))[0]);
        if taken {
            country = simpler;
        }
        taken
    }) {}
    assert_eq!(text(&country), "2 1 1 1\n1 2 1\n1\n0 0 0 0\n");
}
