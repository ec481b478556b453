//! Where two Collatz sequences first meet.

use std::time::Duration;

use hardcase_core::{Cases, Flaw, Reader, Rules, Writer};

pub const LARGEST_START: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starts {
    pub a: u32,
    pub b: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub steps_from_a: u32,
    pub steps_from_b: u32,
    pub at: u64,
}

pub struct Collatz;

impl Rules for Collatz {
    type Case = Starts;
    type Answer = Meeting;

    const NAME: &'static str = "collatz";
    const CASES: Cases = Cases::Until { terminator: "0 0", most: 1_500 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Starts, Flaw> {
        let a = input.int("A", 1..=LARGEST_START)?;
        let b = input.int("B", 1..=LARGEST_START)?;
        input.end_line()?;
        Ok(Starts { a, b })
    }

    fn write(starts: &Starts, out: &mut Writer) {
        out.line([starts.a, starts.b]);
    }

    fn write_answer(starts: &Starts, meeting: &Meeting, out: &mut Writer) {
        out.int(starts.a).word("needs").int(meeting.steps_from_a).word("steps,");
        out.int(starts.b).word("needs").int(meeting.steps_from_b).word("steps,");
        out.word("they meet at").int(meeting.at).end_line();
    }

    fn label(_: &Starts, meeting: &Meeting) -> Option<&'static str> {
        let direct = meeting.steps_from_a.min(meeting.steps_from_b) == 0;
        Some(if direct { "one reaches the other" } else { "they meet later" })
    }

    /// Nearby starts have unrelated sequences, so the useful steps are along a sequence.
    fn simplify(&Starts { a, b }: &Starts, take: &mut dyn FnMut(Starts) -> bool) -> bool {
        let lower_terms = |start: u32| {
            let mut terms: Vec<_> = sequence(start).filter(|&term| term < start.into()).collect();
            terms.sort_unstable();
            terms.into_iter().take(40).map(|term| term as u32)
        };
        lower_terms(a).any(|a| take(Starts { a, b }))
            || lower_terms(b).any(|b| take(Starts { a, b }))
    }
}

/// The terms from `start` down to 1.
pub fn sequence(start: u32) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(u64::from(start)), |&term| {
        (term > 1).then_some(if term % 2 == 0 { term / 2 } else { 3 * term + 1 })
    })
}
