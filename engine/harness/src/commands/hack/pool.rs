//! The inputs of the usual search, kept with their answers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use hardcase_core::{
    Answerer, Basis, Fault, Observed, Outcome, Patience, Protocol, Reference, Reply, Schedule,
    Subject, Trial, fingerprint, lock,
};

use crate::search::{Budget, Caveat, Harness, Mixed, Search, Submission};

/// Past this many bytes in all, only short inputs are kept.
const MOST_BYTES: usize = 400 << 20;
const SHORT: usize = 1 << 10;
const MOST_TESTS: usize = 200_000;

#[derive(Clone)]
pub(super) struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Reference,
}

#[derive(Default)]
struct Kept {
    tests: Vec<Test>,
    /// What the answer to each input so far rests on, by fingerprint.
    seen: HashMap<u64, Basis>,
    bytes: usize,
}

/// It stands in for both the program and its judge.
#[derive(Default)]
struct Keeper(Mutex<Kept>);

impl Answerer for Keeper {
    fn name(&self) -> String {
        String::new()
    }

    fn answer(&self, _: &[u8], _: Patience) -> Result<Reply, Fault> {
        Ok(Reply::OutOfReach)
    }
}

struct Keeping {
    keeper: Arc<Keeper>,
    real: Subject,
}

impl Protocol for Keeping {
    fn try_program(
        &self,
        _: &Subject,
        _: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let (key, kept) = (fingerprint(input), &self.keeper.0);
        let earlier = lock(kept).seen.get(&key).copied();
        let answer = match (earlier, known) {
            (Some(_), _) => None,
            // An input that the reference fails on is of no use, and the others still are.
            (None, known) => known.or_else(|| self.real.reference(input).ok()?),
        };
        let basis = earlier.or(answer.as_ref().map(|known| known.basis)).unwrap_or(Basis::Nothing);
        let mut kept = lock(kept);
        kept.seen.insert(key, basis);
        if let Some(answer) = answer.filter(|known| known.basis != Basis::Stored) {
            let bytes = input.len() + answer.answer.len();
            if kept.tests.len() < MOST_TESTS && (kept.bytes + bytes <= MOST_BYTES || bytes <= SHORT)
            {
                kept.bytes += bytes;
                kept.tests.push(Test {
                    name: "a generated input".to_owned(),
                    input: input.to_vec(),
                    answer,
                });
            }
        }
        Ok(Trial::new(Outcome::Passed { basis, label: None, is_blank: false }, Observed::default()))
    }
}

/// The tests, with what they do not cover.
pub(super) type Pool = (Vec<Test>, Vec<Caveat>);

pub(super) fn make(harness: &Harness, seed: u64, budget: Budget) -> Result<Pool, Fault> {
    let (keeper, real) = (Arc::new(Keeper::default()), &harness.subject);
    let keeping = |harness: &Harness| {
        let protocol = Arc::new(Keeping { keeper: keeper.clone(), real: real.clone() });
        let mut own = harness.with(Subject { protocol, ..harness.subject.clone() });
        own.context.jobs = 1;
        own
    };
    let mut own = keeping(harness);
    own.subject.examples.retain(|test| test.kind == hardcase_core::ExampleKind::Sample);
    let submissions = [Submission::in_process(keeper.clone())];
    let search = Search { budget, ..own.search("making inputs", &submissions) };
    let clock = budget.time.filter(|_| budget.cases.is_none());
    let report = Mixed::new(&own, &submissions, seed, Schedule::PROGRAM, clock)?.run(search)?;
    harness.context.cancel().check()?;
    let tests = std::mem::take(&mut lock(&keeper.0).tests);
    if tests.is_empty() {
        return Err(Fault::new(
            "no generated input got an answer that can be trusted, so nothing could be checked",
        ));
    }
    Ok((tests, report.tally.caveats(real, false)))
}
