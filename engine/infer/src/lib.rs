//! Learns a spec from tests, by asking a validator, and from a statement.
//!
//! `search` finds the structure, and `observe` all that the tests keep. Then `promises` and `bounds`
//! ask the validator how much of that is so, and `drawing` what they cannot see. With none, `caution` stays near the tests.
//! `stated` puts what a statement says in place of that.

mod arrangements;
mod ask;
mod bounds;
mod build;
mod caution;
mod chance;
mod drawing;
mod format;
mod graphs;
mod kinds;
mod ladder;
mod learn;
mod lines;
mod names;
mod observe;
mod polish;
mod print;
mod promises;
mod read;
mod references;
mod search;
mod shape;
mod stated;
mod table;
mod tally;
mod term;
mod tidy;

use hardcase_core::Fault;
use hardcase_spec::Spec;

pub use chance::Chance;
pub use stated::{Reading, read};

use ask::Asker;
use tidy::tidy;

pub const MOST_TESTS: usize = 5_000;
pub const MOST_BYTES_STUDIED: usize = 32 << 20;
pub const MOST_QUESTIONS: usize = 1_500;
/// Of more than 64 KiB.
pub const MOST_LARGE_QUESTIONS: usize = 80;
/// The smallest tests are studied first, up to this much. The rest are only checked.
const FIRST_BYTES: usize = 1 << 20;
const MOST_ROUNDS: usize = 8;

/// Whether a validator accepts an input.
pub type Accepts<'v> = &'v dyn Fn(&[u8]) -> bool;

#[derive(Debug)]
pub struct Inferred {
    pub text: String,
    pub spec: Spec,
    /// Set where no validator could say whether some promise is so.
    pub chance: Option<Chance>,
}

/// A spec that accepts all the tests, with their white space mended. The same tests and answers
/// give the same spec. Its fields take their names from the first list in `names` that has one for
/// each, in order.
pub fn infer(
    tests: &[&[u8]],
    validator: Option<Accepts>,
    names: &[Vec<String>],
) -> Result<Inferred, Fault> {
    if !(1..=MOST_TESTS).contains(&tests.len()) {
        let count = tests.len();
        return Err(Fault::new(format!(
            "a format is inferred from 1 to {MOST_TESTS} tests, not {count}"
        )));
    }
    let mut tests = tests.to_vec();
    tests.sort_by_key(|&test| (test.len(), test));
    tests.dedup();
    let asker = validator.map(Asker::new);
    let spaces_are_data =
        asker.as_ref().map_or(Ok(false), |asker| spaces_are_data(&tests, asker))?;
    let mut bytes = 0;
    let first = tests.iter().take_while(|test| {
        bytes += test.len();
        bytes <= FIRST_BYTES
    });
    let mut rest = tests.split_off(first.count().max(1));
    let mut studied =
        tests.iter().map(|test| tidy(test, spaces_are_data)).collect::<Result<Vec<_>, _>>()?;
    for round in 1..=MOST_ROUNDS {
        let inferred = learn::learn(&studied, studied.len() + rest.len(), asker.as_ref(), names)?;
        // The largest are the likeliest to reach the true bounds.
        let refused =
            (0..rest.len()).rev().filter(|&test| !learn::accepts(&inferred.spec, rest[test]));
        let refused = Vec::from_iter(refused.take(round));
        if refused.is_empty() {
            return Ok(inferred);
        }
        for test in refused {
            studied.push(tidy(rest.remove(test), spaces_are_data)?);
        }
        studied.sort_by_key(String::len);
        if studied.iter().map(String::len).sum::<usize>() > 2 * MOST_BYTES_STUDIED {
            break;
        }
    }
    Err(Fault::new("the tests are too many and too unlike for the limits: infer from fewer"))
}

/// As in a map that is drawn with spaces: the validator refuses a test once they are mended.
fn spaces_are_data(tests: &[&[u8]], asker: &Asker) -> Result<bool, Fault> {
    for test in tests.iter().take(8).filter(|test| test.len() <= ask::LARGE) {
        let (mended, kept) = (tidy(test, false)?, tidy(test, true)?);
        if mended != kept
            && [mended, kept].map(|text| asker.ask(text.as_bytes())) == [Some(false), Some(true)]
        {
            return Ok(true);
        }
    }
    Ok(false)
}
