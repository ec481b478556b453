//! How the answers of a suite's large tests differ. If they hardly do, those tests check only speed.

use std::collections::BTreeMap;

use hardcase_core::{counted, quote};

use super::Test;
use crate::search::answers::{is_trivial, tokens};

/// A test is large if it has a tenth of the longest one's bytes, and at least this many.
pub(super) const LARGE: usize = 1_000;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Spread {
    pub tests: usize,
    pub different: usize,
    /// The start of the commonest answer, and how many tests have that answer.
    pub commonest: String,
    pub commonest_tests: usize,
    /// Those whose answer is none, one, or about a count of the input.
    pub trivial: usize,
    /// What a program could print for any large input, and pass.
    pub warning: Option<String>,
}

impl Spread {
    /// `None` if there is no large test, or no answer to compare.
    pub(super) fn of(tests: &[Test]) -> Option<Self> {
        let least = (tests.iter().map(|test| test.input.len()).max()? / 10).max(LARGE);
        let large = Vec::from_iter(tests.iter().filter(|test| test.input.len() >= least));
        let mut counts = BTreeMap::<&[u8], usize>::new();
        large
            .iter()
            .for_each(|test| *counts.entry(test.answer.answer.trim_ascii()).or_default() += 1);
        let (&commonest, &commonest_tests) =
            counts.iter().rev().max_by_key(|(_, count)| **count)?;
        let first = tokens(commonest).next()?;
        let trivial =
            large.iter().filter(|test| is_trivial(&test.input, &test.answer.answer)).count();
        let all = counted(large.len() as u64, "large test");
        let warning = if counts.len() == 1 {
            Some(format!("the constant answer {} passes the {all}", quote(commonest)))
        } else if counts.keys().all(|answer| tokens(answer).all(|token| token == first)) {
            Some(format!(
                "the constant answer {}, once for each query or case, passes the {all}",
                quote(first)
            ))
        } else {
            (trivial == large.len()).then(|| format!("the answer is trivial on each of the {all}: 0, 1, -1 or about a number of the first line"))
        };
        let commonest = quote(commonest);
        Some(Self {
            tests: large.len(),
            different: counts.len(),
            commonest,
            commonest_tests,
            trivial,
            warning,
        })
    }
}
