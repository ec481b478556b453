//! Writing a problem as a package, in whatever format.

pub(crate) mod bands;
mod destination;
mod package;
pub(crate) mod program;
pub(crate) mod sources;
pub(crate) mod statement;

use std::path::Path;

pub use destination::Destination;
use hardcase_core::{Checker, Fault, Verdict};
pub use package::{Duty, Package, Placed};

use crate::{Blueprint, Code, Grade, Role, Submission, SuiteTest, TimeLimit, kattis};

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
        if let Some(judge) = blueprint.judges().find(|own| own.code.is_executable()) {
            return Err(program::no_source(&judge.code));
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
        let mut package = (self.writer.lay_out)(export)?;
        package.warnings.extend(export.warning_of_strays());
        Ok(package)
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
    /// The solution's dialogue on a test, if the problem has an interactor.
    pub transcript: &'a dyn Fn(&SuiteTest) -> Result<Option<Vec<u8>>, Fault>,
    /// The class with `main`, of a Java program.
    pub main_class: &'a dyn Fn(&Code) -> Result<String, Fault>,
}

pub struct Entry {
    pub submission: Submission,
    /// One for each test, if it was run there; `Some(None)` is a pass. A right program has none.
    pub verdicts: Vec<Option<Option<Verdict>>>,
    /// On all the tests, if the problem is scored.
    pub grade: Option<Grade>,
}

impl Export<'_> {
    pub(crate) fn seconds(&self) -> Result<f64, Fault> {
        match self.blueprint.time_limit {
            TimeLimit::Stated(limit) => Ok(limit.as_secs_f64()),
            TimeLimit::Derived { .. } => Err(Fault::new("a package needs a stated time limit")),
        }
    }

    pub(crate) fn has_checker(&self) -> bool {
        let rules = &self.blueprint.rules;
        self.blueprint.judges().next().is_some()
            || rules.as_ref().is_some_and(|rules| rules.has_checker)
    }

    pub(crate) fn duty(&self, entry: &Entry) -> Duty {
        if self.blueprint.interactor.is_some() {
            return Duty::Finish(None);
        }
        if entry.submission.role == Role::Right {
            return Duty::Answer;
        }
        let finished = (0..entry.verdicts.len()).filter(|&place| {
            matches!(entry.verdicts[place], Some(None | Some(Verdict::WrongAnswer)))
        });
        Duty::Finish(finished.min_by_key(|&place| self.tests[place].input.len()))
    }
}
