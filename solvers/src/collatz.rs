//! Idea: jump from odd term to odd term. Line the two walks up by their distance from 1, advance
//! both to the first odd term that they share, and back off the halvings that both made before it.
//!
//! Cost: two passes over a third of the terms, with no memory and no branch on parity.
//!
//! Tested against every pair of terms.

use hardcase_problems::collatz::{Meeting, Starts};

#[derive(Clone, Copy)]
struct Walk {
    odd: u64,
    steps: u32,
    /// The halvings that led straight to `odd`.
    halvings: u32,
}

impl Walk {
    fn halve(term: u64, steps: u32) -> Self {
        let halvings = term.trailing_zeros();
        Self { odd: term >> halvings, steps: steps + halvings, halvings }
    }

    fn next(self) -> Self {
        Self::halve(3 * self.odd + 1, self.steps + 1)
    }
}

pub fn solve(starts: &Starts) -> Meeting {
    let (mut a, mut b) = (Walk::halve(starts.a.into(), 0), Walk::halve(starts.b.into(), 0));
    let [left_a, left_b] = jumps_left([a, b]);
    (left_b..left_a).for_each(|_| a = a.next());
    (left_a..left_b).for_each(|_| b = b.next());
    while a.odd != b.odd {
        (a, b) = (a.next(), b.next());
    }
    let shared = a.halvings.min(b.halvings);
    Meeting { steps_from_a: a.steps - shared, steps_from_b: b.steps - shared, at: a.odd << shared }
}

/// Both walks go at once, so that their steps overlap in the processor. A walk stays at 1.
fn jumps_left(mut walks: [Walk; 2]) -> [u32; 2] {
    let mut jumps = [0; 2];
    while walks[0].odd | walks[1].odd > 1 {
        jumps = [0, 1].map(|side| jumps[side] + u32::from(walks[side].odd > 1));
        walks = walks.map(Walk::next);
    }
    jumps
}
