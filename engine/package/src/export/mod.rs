//! Writing a problem as a package, in whatever format.

mod destination;
mod package;
pub(crate) mod program;
pub(crate) mod sources;
pub(crate) mod statement;

use std::path::Path;

pub use destination::Destination;
use hardcase_core::{Checker, Fault, Verdict};
pub use package::{Duty, Package, Placed};

use crate::{Blueprint, Code, Role, Submission, SuiteTest, TimeLimit, kattis};

#[derive(Debug)]
pub(crate) struct Writer {
    pub name: &'static str,
    pub is_zip: bool,
    pub defines_online_judge: bool,
    pub refuse_early: fn(&Blueprint, &Path) -> Result<Vec<String>, Fault>,
    pub lay_out: fn(&Export) -> Result<Package, Fault>,
    /// Of a folder or zip that holds these paths. A folder's ends in `/`.
    pub why_no_package: fn(&[String]) -> Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    writer: &'static Writer,
}

impl Format {
    pub const ALL: [Self; 3] = [
        Self { writer: &kattis::LEGACY },
        Self { writer: &kattis::ICPC },
        Self { writer: &kattis::DOMJUDGE },
    ];

    pub fn name(self) -> &'static str {
        self.writer.name
    }

    /// Whether its judges compile submissions with `-DONLINE_JUDGE`.
    pub fn defines_online_judge(self) -> bool {
        self.writer.defines_online_judge
    }

    /// The errors and warnings that need no suite.
    pub fn refuse_early(self, blueprint: &Blueprint, out: &Path) -> Result<Vec<String>, Fault> {
        if let Some(checker) = blueprint.checkers.iter().find(|own| own.code.is_executable()) {
            return Err(program::no_source(&checker.code));
        }
        let mut warnings = (self.writer.refuse_early)(blueprint, out)?;
        if blueprint.statement.text().is_none() {
            let bare =
                "there is no statement.md or statement.tex, so the statement is only a title";
            warnings.push(bare.to_owned());
        }
        Ok(warnings)
    }

    pub fn lay_out(self, export: &Export) -> Result<Package, Fault> {
        (self.writer.lay_out)(export)
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

/// All that a package is made from.
pub struct Export<'a> {
    /// Its time limit must be a stated one.
    pub blueprint: &'a Blueprint,
    /// The spec, as Python that exits with 42 or 43.
    pub spec_validator: Option<String>,
    pub tests: &'a [SuiteTest],
    pub entries: &'a [Entry],
    pub checker: &'a dyn Checker,
    /// The class with `main`, of a Java program.
    pub main_class: &'a dyn Fn(&Code) -> Result<String, Fault>,
}

pub struct Entry {
    pub submission: Submission,
    /// One for each test, if it was run there; `Some(None)` is a pass. A right program has none.
    pub verdicts: Vec<Option<Option<Verdict>>>,
}

impl Export<'_> {
    pub(crate) fn seconds(&self) -> Result<f64, Fault> {
        match self.blueprint.time_limit {
            TimeLimit::Stated(limit) => Ok(limit.as_secs_f64()),
            TimeLimit::Derived { .. } => Err(Fault::new("a package needs a stated time limit")),
        }
    }

    pub(crate) fn has_checker(&self) -> bool {
        let Blueprint { checkers, rules, .. } = self.blueprint;
        !checkers.is_empty() || rules.as_ref().is_some_and(|rules| rules.has_checker)
    }

    pub(crate) fn duty(&self, entry: &Entry) -> Duty {
        if entry.submission.role == Role::Right {
            return Duty::Answer;
        }
        let finished = (0..entry.verdicts.len()).filter(|&place| {
            matches!(entry.verdicts[place], Some(None | Some(Verdict::WrongAnswer)))
        });
        Duty::Finish(finished.min_by_key(|&place| self.tests[place].input.len()))
    }
}
