//! Writing a problem as a package, in whatever format.

pub(crate) mod adapters;
pub(crate) mod checksums;
mod destination;
mod graders;
pub(crate) mod judges;
mod package;
pub(crate) mod program;
pub(crate) mod score_groups;
pub(crate) mod single;

pub(crate) mod statement;
pub(crate) mod stock;
pub(crate) mod unwritten;

use std::path::Path;

pub use destination::Destination;
use hardcase_core::{Checker, Fault, Streams, Verdict};
use hardcase_disk::Loaded;
pub(crate) use hardcase_disk::sources;
pub use package::{Duty, Package, Placed};

use crate::{
    Blueprint, Code, Grade, ListedProgram, Role, SelfTest, SuiteTest, TimeLimit, cms, dmoj, hydro,
    kattis, polygon,
};

#[derive(Debug)]
pub(crate) struct Writer {
    pub name: &'static str,
    pub is_zip: bool,
    /// Whether it is a zip if its name says so.
    pub may_zip: bool,
    pub defines_online_judge: bool,
    /// Whether a test can give a program arguments.
    pub has_program_arguments: bool,
    pub has_graders: bool,
    pub refuse_early: fn(&Blueprint, &Path) -> Result<Vec<String>, Fault>,
    pub lay_out: fn(&Export) -> Result<Package, Fault>,
}

impl Writer {
    /// What the judges share whose checkers follow testlib.
    pub(crate) const TESTLIB: Self = Self {
        name: "",
        is_zip: false,
        may_zip: false,
        defines_online_judge: true,
        has_program_arguments: false,
        has_graders: false,
        refuse_early: |blueprint, _| match blueprint.has_passes() {
            true => Err(Fault::new(format!(
                "{} has several passes, and this format has one; try --format icpc",
                blueprint.name
            ))),
            false => Ok(Vec::new()),
        },
        lay_out: |_| Ok(Package::default()),
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    writer: &'static Writer,
}

impl Format {
    /// How many times the slowest right run the limit should be, and how many times the limit a
    /// slow program should need. They are those of version 2025-09, which exports to the legacy
    /// format state too. Other judges set none.
    pub const MARGINS: (f64, f64) = (2.0, 1.5);

    pub const ALL: [Self; 7] = [
        Self { writer: &kattis::LEGACY },
        Self { writer: &kattis::ICPC },
        Self { writer: &kattis::DOMJUDGE },
        Self { writer: &polygon::WRITER },
        Self { writer: &dmoj::WRITER },
        Self { writer: &cms::WRITER },
        Self { writer: &hydro::WRITER },
    ];

    pub fn name(self) -> &'static str {
        self.writer.name
    }

    pub fn is_zip(self) -> bool {
        self.writer.is_zip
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
        if let Some(complaint) = blueprint.unknown_constants().first() {
            return Err(Fault::new(format!(
                "{complaint}; if those are braces of LaTeX, put a space between them"
            )));
        }
        let has_arguments = blueprint.program_arguments.all().iter().any(|words| !words.is_empty());
        if has_arguments && !self.writer.has_program_arguments {
            return Err(Fault::new(format!(
                "the tests of {} give programs `args`, and this format cannot; try --format icpc",
                blueprint.name
            )));
        }
        if let Some(grader) = blueprint.staging.graders.first().filter(|_| !self.writer.has_graders)
        {
            return Err(Fault::new(format!(
                "programs are built with {}, and this format has no graders; try --format cms, dmoj or polygon",
                grader.path.display()
            )));
        }
        let mut warnings = (self.writer.refuse_early)(blueprint, out)?;
        if blueprint.statement.text().is_none() && blueprint.statement.versions.is_empty() {
            let bare =
                "there is no statement.md or statement.tex, so the statement is only a title";
            warnings.push(bare.to_owned());
        }
        Ok(warnings)
    }

    pub fn lay_out(self, export: &Export) -> Result<Package, Fault> {
        let mut package = (self.writer.lay_out)(export)?;
        package.warnings.extend(export.warning_of_strays());
        export.warn_of_unwritten(&mut package);
        package.add_checksums();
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
    pub transcript: Ask<'a, SuiteTest, Option<Vec<u8>>>,
    /// The right output for an input.
    pub answer: Ask<'a, [u8], Vec<u8>>,
    /// The class with `main`, of a Java program.
    pub main_class: Ask<'a, Code, String>,
    /// The executable, if one is asked for.
    pub build: &'a dyn Fn(&Build) -> Result<Vec<u8>, Fault>,
}

/// A staged program in C or C++, to be built as a judge would.
pub struct Build<'a> {
    pub code: Code,
    /// Such as `c++14`.
    pub standard: &'a str,
    /// Whether a static executable is wanted, or only to know that it builds.
    pub links: bool,
}

/// A question that takes running a program, which this crate does not.
pub type Ask<'a, About, Answer> = &'a dyn Fn(&About) -> Result<Answer, Fault>;

pub struct Entry {
    pub submission: ListedProgram,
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

    /// Its input, and then its answer and its output if it has them.
    pub(crate) fn texts_of(&self, test: &SelfTest) -> Result<Vec<Vec<u8>>, Fault> {
        let read = |path| Loaded::raw(path).map(|file| file.bytes);
        match test {
            SelfTest::InvalidInput(input) => Ok(vec![read(input)?]),
            SelfTest::Output { input, answer, output, .. } => {
                let input = read(input)?;
                let answer = if answer.exists() { read(answer)? } else { (self.answer)(&input)? };
                Ok(vec![input, answer, read(output)?])
            }
        }
    }

    /// As version 2025-09 lays them out in `data`.
    pub(crate) fn add_self_tests(&self, package: &mut Package, folder: &str) -> Result<(), Fault> {
        for test in &self.blueprint.self_tests {
            let (kind, input) = match test {
                SelfTest::InvalidInput(input) => ("invalid_input", input),
                SelfTest::Output { input, is_right: true, .. } => ("valid_output", input),
                SelfTest::Output { input, .. } => ("invalid_output", input),
            };
            let stem = package.vacant(&format!("{folder}/{kind}/{}", sources::safe_stem(input)));
            for (ending, text) in ["in", "ans", "out"].into_iter().zip(self.texts_of(test)?) {
                package.add(format!("{stem}.{ending}"), text);
            }
        }
        Ok(())
    }

    pub(crate) fn has_checker(&self) -> bool {
        let rules = &self.blueprint.rules;
        self.blueprint.judges().next().is_some()
            || rules.as_ref().is_some_and(|rules| rules.has_checker)
    }

    pub(crate) fn duty(&self, entry: &Entry) -> Duty {
        if entry.submission.code.grader.is_some() {
            return Duty::Supply;
        }
        if self.blueprint.interactor.is_some() || self.blueprint.files != Streams::default() {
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
