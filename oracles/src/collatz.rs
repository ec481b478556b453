//! Compares every term of one sequence with every term of the other.

use std::iter;

use hardcase_problems::collatz::{Meeting, Starts};

pub const REACH: &str = "any pair of starts, a few hundred pairs at a time";

pub fn solve(starts: &Starts) -> Meeting {
    let from_b: Vec<u64> = sequence(starts.b).collect();
    (0..)
        .zip(sequence(starts.a))
        .find_map(|(steps_from_a, at)| {
            let steps_from_b = from_b.iter().position(|&term| term == at)? as u32;
            Some(Meeting { steps_from_a, steps_from_b, at })
        })
        .expect("both sequences end at 1")
}

fn sequence(start: u32) -> impl Iterator<Item = u64> {
    iter::successors(Some(start.into()), |&term| match term {
        1 => None,
        _ if term % 2 == 0 => Some(term / 2),
        _ => Some(3 * term + 1),
    })
}

/// Estimated nanoseconds.
pub fn steps(starts: &Starts) -> f64 {
    let [a, b] = [starts.a, starts.b].map(|start| sequence(start).count() as f64);
    300.0 + 10.0 * (a + b) + a * b
}
