//! Test suites: building a hard one, and measuring how hard one is.

mod aimed;
mod audit;
mod build;
mod choice;
mod gaps;
mod given;
mod killers;
mod margins;
mod merit;
mod mutants;
mod pool;
mod recipes;
mod score;
mod spread;
mod stages;
mod stale;
mod table;
mod vetting;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use audit::{Audited, Survivor, TestReport};
pub use build::Built;
pub use gaps::Gap;
use hardcase_core::{Basis, Fault, Finding, Reference, Verdict};
use hardcase_package::{Family, ListedProgram, Role, SuiteTest};
use hardcase_run::Start;
pub use margins::Margins;
pub use mutants::{Mutant, make_mutants};
pub use score::{Score, SubtaskScore};
pub use spread::Spread;
pub use stages::{Scoring, Stage};
pub use table::{Cell, Row};
pub use vetting::RightFailure;

use crate::search::{Harness, Submission, only_silence};

pub(crate) const USUAL_MOST_TESTS: usize = 40;

#[derive(Clone, Debug)]
pub struct Test {
    /// Its file's name, without the ending.
    pub name: String,
    /// Whether someone has given it that name, which it then keeps.
    is_named: bool,
    pub input: Vec<u8>,
    pub answer: Reference,
    /// The kind of test, such as "sample" or a family's name.
    pub group: String,
    pub origin: String,
    pub why: Vec<Reason>,
    /// Whether it is one of the problem's own samples. A family may have any name.
    pub is_sample: bool,
    /// The names of all that it counts for.
    pub subtasks: Vec<String>,
    /// Which of a build's draws it is, if any.
    recipe: Option<String>,
    /// The place of the stage that judges it, where a package's groups judge differently.
    judged_in: Option<usize>,
    /// What the solver took to give the answer.
    solver_time: Option<Duration>,
    /// The slowest of the right programs, once all have passed it.
    vetted: OnceLock<(Duration, String)>,
}

impl Test {
    fn new(input: Vec<u8>, answer: Reference) -> Self {
        let (name, group, origin, why, subtasks, judged_in) = Default::default();
        Self {
            name,
            is_named: false,
            input,
            answer,
            group,
            origin,
            why,
            is_sample: false,
            subtasks,
            recipe: None,
            judged_in,
            solver_time: None,
            vetted: OnceLock::new(),
        }
    }

    fn must_stay(&self) -> bool {
        self.serves(Purpose::Stored) || self.serves(Purpose::Ordered)
    }

    fn serves(&self, purpose: Purpose) -> bool {
        self.why.iter().any(|reason| reason.purpose == purpose)
    }
}

impl From<Test> for SuiteTest {
    fn from(
        Test { name, input, answer, group, origin, why, is_sample, subtasks, recipe, .. }: Test,
    ) -> Self {
        let why = why.into_iter().map(|reason| reason.words).collect();
        Self { name, group, origin, why, input, answer, is_sample, subtasks, recipe }
    }
}

/// Why a test is in a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    purpose: Purpose,
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    /// Someone put it there, so it is never left out.
    Stored,
    /// Someone asked for so many of its family, so it is never left out either.
    Ordered,
    /// It is a family's, at full size.
    Family,
    /// It reaches a limit, or is the simplest or a largest input.
    Extreme,
    /// It is one more kind of input or answer, and the first to make room.
    Variety,
    KillsProgram,
    KillsMutant,
}

impl Purpose {
    fn because(self, words: impl Into<String>) -> Reason {
        Reason { purpose: self, words: words.into() }
    }
}

#[derive(Clone)]
pub struct LabelledProgram {
    pub listed: ListedProgram,
    pub submission: Submission,
}

impl LabelledProgram {
    pub fn role(&self) -> Role {
        self.listed.role
    }
}

/// What building and auditing both work with.
pub struct SuiteTask<'a> {
    pub harness: &'a Harness,
    pub scoring: Option<Arc<Scoring>>,
    /// Those that the problem declares.
    pub families: &'a [Family],
    pub labelled_programs: Vec<LabelledProgram>,
    pub mutants: Vec<Arc<Mutant>>,
    pub seed: u64,
    /// For each search for a killer.
    pub search_time: Duration,
}

impl SuiteTask<'_> {
    /// An interactor's answer files say nothing of what a program must do.
    fn spread(&self, tests: &[Test]) -> Option<Spread> {
        Spread::of(tests).filter(|_| !self.harness.has_a_referee)
    }

    fn require_some_answer(&self, tests: &[Test]) -> Result<(), Fault> {
        let is_blank = |test: &Test| test.answer.answer.trim_ascii().is_empty();
        let are_computed = tests.iter().any(|test| test.answer.basis != Basis::Stored);
        let mut programs = self.labelled_programs.iter().flat_map(|own| &own.submission.program);
        let are_compared = self.harness.subject.protocol.needs_a_reference()
            && !programs.any(|own| own.has_a_referee());
        if are_computed && are_compared && tests.iter().all(is_blank) {
            Err(only_silence())
        } else {
            Ok(())
        }
    }

    /// A time limit is not confirmed, as that would cost all of it again.
    fn failure(&self, program: &Submission, test: &Test) -> Result<Option<Finding>, Fault> {
        let (judge, known) = (self.harness.judge(), Some(test.answer.clone()));
        let mut trial = judge.trial(&*program.answerer, &test.input, known.clone(), Start::Warm)?;
        if program.program.is_some()
            && trial.verdict().is_some_and(|verdict| verdict != Verdict::TimeLimit)
        {
            trial = judge.verdict(&*program.answerer, &test.input, known)?;
        }
        Ok(trial.into_finding())
    }

    /// The place in `tests` of the first that `program` fails, trying them in the given order.
    fn first_killer(
        &self,
        program: &Submission,
        tests: &[Test],
        order: &[usize],
    ) -> Result<Option<usize>, Fault> {
        for &place in order {
            if self.failure(program, &tests[place])?.is_some() {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

/// The places of `tests`, shortest first.
fn by_length(tests: &[Test]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..tests.len());
    order.sort_by_key(|&place| tests[place].input.len());
    order
}
