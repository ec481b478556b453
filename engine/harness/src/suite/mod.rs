//! Test suites: building a hard one, and measuring how hard one is.

mod audit;
mod build;
mod choice;
mod discover;
mod gaps;
mod killers;
mod manifest;
mod mutants;
mod pool;
mod table;

use std::path::PathBuf;

pub use audit::{Audit, Audited, Given, Survivor, TestReport};
pub use build::{Build, Built};
pub use discover::{TestFiles, discover};
pub use gaps::Gap;
use hardcase_core::{Answerer, Basis, Fault, Finding, Outcome, Reference, Subject};
pub use manifest::{Shelf, is_built};
pub use mutants::{Mutant, make_mutants};
pub use table::{Cell, Row};

use crate::caveat::only_silence;
use crate::run::Program;

#[derive(Clone, Debug)]
pub struct Test {
    /// Its file's name, without the ending.
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Reference,
    /// The kind of test, such as "sample" or a family's name.
    pub group: String,
    pub origin: String,
    pub why: Vec<Reason>,
}

impl Test {
    /// Whether it is one of the problem's own samples. A family may have any name.
    pub fn is_sample(&self) -> bool {
        self.serves(Purpose::Stored) && std::path::Path::new(&self.origin).starts_with("samples")
    }

    fn serves(&self, purpose: Purpose) -> bool {
        self.why.iter().any(|reason| reason.purpose == purpose)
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

/// The group of the tests that a search found.
const KILLER: &str = "killer";

/// What a suite should make of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Right,
    Wrong,
    Slow,
    /// It should fail, in any way.
    Against,
}

impl Role {
    pub fn name(self) -> &'static str {
        ["right", "wrong", "slow", "against"][self as usize]
    }
}

pub struct Contender {
    pub role: Role,
    pub path: PathBuf,
    pub program: Program,
}

/// What building and auditing both work with.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub subject: &'a Subject,
    /// The same, with no warm starts.
    pub plain: &'a Subject,
    pub contenders: &'a [Contender],
    pub mutants: &'a [Mutant],
    pub seed: u64,
    pub jobs: usize,
    /// Told what is being done.
    pub watch: &'a (dyn Fn(&str) + Sync),
}

impl Arena<'_> {
    fn failure(&self, program: &dyn Answerer, test: &Test) -> Result<Option<Finding>, Fault> {
        self.subject
            .judge(program, &test.input, Some(test.answer.clone()))
            .map(Outcome::into_finding)
    }

    /// Whether a plain run, judged plainly, fails too. A right program is not blamed on less.
    fn fails_plainly(&self, program: &Program, test: &Test) -> Result<Option<Finding>, Fault> {
        Arena { subject: self.plain, ..*self }.failure(&program.plain(), test)
    }

    /// The place in `tests` of the first that `program` fails, trying them in the given order.
    fn first_killer(
        &self,
        program: &dyn Answerer,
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

fn require_some_answer(tests: &[Test]) -> Result<(), Fault> {
    let is_blank = |test: &Test| test.answer.answer.trim_ascii().is_empty();
    let are_computed = tests.iter().any(|test| test.answer.basis != Basis::Stored);
    if are_computed && tests.iter().all(is_blank) { Err(only_silence()) } else { Ok(()) }
}

/// The places of `tests`, shortest first.
fn by_length(tests: &[Test]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..tests.len());
    order.sort_by_key(|&place| tests[place].input.len());
    order
}
