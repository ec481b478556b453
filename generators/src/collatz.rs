//! Pairs of starts. Long and high sequences are too rare to meet by chance, so they are listed.

use std::sync::LazyLock;

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::collatz::{Collatz, LARGEST_START, Meeting, Starts, sequence};

pub const TINY_DOMAIN: &str = "A and B from 1 to 100";

pub const FAMILIES: &[Family<Collatz>] = &[
    Family {
        name: "longest-orbits",
        defeats: "short arrays, and comparing every pair of terms",
        generate: |source| {
            Some(Starts { a: top(&RECORDS.longest, source), b: top(&RECORDS.longest, source) })
        },
    },
    Family {
        name: "highest-orbits",
        defeats: "32-bit integers, and tables indexed by value",
        generate: |source| {
            Some(Starts { a: top(&RECORDS.highest, source), b: top(&RECORDS.highest, source) })
        },
    },
    Family {
        name: "early-meetings",
        defeats: "mistakes when one start is on the other's sequence, or joins it early",
        generate: |source| {
            let a = top(&RECORDS.highest, source);
            Some(Starts { a, b: relative(a, source) })
        },
    },
];

pub const PLANT: Option<Plant<Collatz>> = Some(on_one_sequence);

pub const RELATIONS: &[Relation<Collatz>] =
    &[Relation { name: "swapping the starts swaps the steps", holds: swaps }];

/// Each start that beats all smaller ones, in rising order.
struct Records {
    longest: Vec<u32>,
    highest: Vec<u32>,
}

/// Each sequence is followed only until it falls below its start, so this takes milliseconds.
static RECORDS: LazyLock<Records> = LazyLock::new(|| {
    let mut lengths = vec![0_u16; LARGEST_START as usize + 1];
    let mut records = Records { longest: vec![1], highest: vec![1] };
    let (mut longest, mut highest) = (0, 1);
    for start in 2..=LARGEST_START {
        let (mut term, mut steps, mut peak) = (u64::from(start), 0, 0);
        while term >= start.into() {
            if term % 2 == 1 {
                (term, steps) = (3 * term + 1, steps + 1);
            }
            peak = peak.max(term);
            (term, steps) = (term >> term.trailing_zeros(), steps + term.trailing_zeros() as u16);
        }
        lengths[start as usize] = steps + lengths[term as usize];
        if lengths[start as usize] > longest {
            longest = lengths[start as usize];
            records.longest.push(start);
        }
        if peak > highest {
            highest = peak;
            records.highest.push(start);
        }
    }
    records
});

pub fn generate(source: &mut Source) -> Option<Starts> {
    if source.size() == Size::Tiny {
        return Some(Starts { a: source.int(1..=100), b: source.int(1..=100) });
    }
    let a = start(source);
    let b = if source.chance(1, 4) { relative(a, source) } else { start(source) };
    Some(if source.chance(1, 2) { Starts { a: b, b: a } } else { Starts { a, b } })
}

fn start(source: &mut Source) -> u32 {
    match source.branch(8) {
        0..=5 => source.int(1..=LARGEST_START),
        6 => RECORDS.longest[source.even(0..=RECORDS.longest.len() - 1)],
        _ => RECORDS.highest[source.even(0..=RECORDS.highest.len() - 1)],
    }
}

fn top(records: &[u32], source: &mut Source) -> u32 {
    records[records.len() - source.even(1..=6)]
}

/// A start whose sequence is likely to join that of `other` early: one of its terms, or a number
/// that leads to one.
fn relative(other: u32, source: &mut Source) -> u32 {
    let mut terms = sequence(other).filter(|&term| term <= LARGEST_START.into());
    let term = terms.nth(source.int(0..=30)).unwrap_or(1) as u32;
    let related = [term, 2 * term, term + 1, (term - 1) / 3, 4 * term + 1];
    source.pick(&related).clamp(1, LARGEST_START)
}

fn on_one_sequence(source: &mut Source) -> Option<(Starts, Meeting)> {
    let a = start(source);
    let terms: Vec<_> =
        (0..).zip(sequence(a)).filter(|&(_, term)| term <= LARGEST_START.into()).collect();
    let (steps_from_a, at) = terms[source.even(0..=terms.len() - 1)];
    Some((Starts { a, b: at as u32 }, Meeting { steps_from_a, steps_from_b: 0, at }))
}

fn swaps(
    starts: &Starts,
    meeting: &Meeting,
    solve: Solve<Collatz>,
    _: &mut Source,
) -> Result<(), String> {
    let Meeting { steps_from_a, steps_from_b, at } = solve(&Starts { a: starts.b, b: starts.a });
    expect_same(meeting, &Meeting { steps_from_a: steps_from_b, steps_from_b: steps_from_a, at })
}
