//! A problem as plain data. Nothing here has been built or run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{Example, Fault, Grader, RulesSource, Streams};
use hardcase_disk::RealPath;

use crate::guard::has_ending_among;
use crate::listing::is_checktestdata;
use crate::{
    Asset, Call, CheckerStyle, Comparison, Constants, Expectation, Extras, Group, Interactor,
    OutputChecker, PerTest, Plan, Staging, Statement, Subtask,
};

pub const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    pub name: String,
    /// `None` for a built-in problem, a lone spec or a lone generator.
    pub folder: Option<PathBuf>,
    /// The folders where whatever lies is taken for a part of the problem.
    pub parts: Vec<PathBuf>,
    pub credits: Credits,
    pub statement: Statement,
    /// For contestants to download.
    pub attachments: Vec<Asset>,
    pub time_limit: TimeLimit,
    /// In bytes.
    pub memory_limit: u64,
    /// Whether a setting or a flag gave the limit of time, and that of memory.
    pub limits_were_set: [bool; 2],

    /// Of a built-in problem, whose parts in Rust fill each role that nothing here does.
    pub rules: Option<RulesSource>,
    pub spec: Option<PathBuf>,
    pub generator: Option<Maker>,
    /// In place of a lone seed, for a generator that is a program. `{seed}` stands for one.
    pub generator_arguments: Option<Vec<String>>,
    pub families: Vec<Family>,
    /// The families that a suite leaves out.
    pub without: Vec<String>,
    /// With those of the subtask that it has been narrowed to.
    pub constants: Constants,
    /// All must accept.
    pub validators: Vec<InputValidator>,
    /// Validators that hardcase cannot run, and only carries along.
    pub foreign_validators: Vec<Code>,
    /// All must accept. With none, tokens are compared.
    pub checkers: Vec<OutputChecker>,
    pub interactor: Option<Interactor>,
    /// These two are how a checker or an interactor that the user names is called.
    pub checker_style: CheckerStyle,
    pub checker_arguments: PerTest<Arguments>,
    pub comparison: PerTest<Comparison>,
    /// Whether the user gave a tolerance or ignore-case, which a checker makes moot.
    pub comparison_was_set: bool,
    /// The programs that could be the solution, best first. The first that builds is.
    pub solutions: Vec<Code>,
    /// A package's accepted programs, which a derived time limit comes from. No flag changes them.
    pub timed: Vec<Code>,
    pub oracle: Option<Code>,
    pub oracle_reach: Reach,
    /// By role. The solution is among them.
    pub submissions: Vec<ListedProgram>,
    /// Whether a submission that cannot be built is left out. Someone else's package may well need
    /// a toolchain that is not here.
    pub forgives_submissions: bool,
    pub staging: Staging,
    pub files: Streams,
    /// On the command line of each program that answers it.
    pub program_arguments: PerTest<Vec<String>>,

    pub subtasks: Vec<Subtask>,
    /// The place of the one that the problem has been narrowed to.
    pub subtask: Option<usize>,
    /// How the tests add up to a score, if there is one.
    pub grading: Option<Group>,
    /// For the groups that `grading` leaves to a program.
    pub grader: Option<Code>,
    pub expectations: Vec<Expectation>,

    /// The samples, the regressions and the setter's own tests, read already.
    pub examples: Vec<Example>,
    /// The folder of the tests that a judge uses, which may be too large to read at once.
    pub data: Option<PathBuf>,
    /// How to make `data`, until that has been done.
    pub plan: Option<Plan>,
    /// The runs of generators that its tests came from.
    pub calls: Vec<Call>,
    /// Whether `data` may be run and learned from. A derived time limit comes from it either way.
    pub uses_data: bool,
    /// Tests of the validators and checkers themselves.
    pub self_tests: Vec<SelfTest>,
    pub leftovers: Vec<Leftover>,
    pub extras: Extras,
}

impl Blueprint {
    /// With the usual limits, and nothing else.
    pub(crate) fn named(name: String) -> Self {
        Self { name, memory_limit: 256 << 20, uses_data: true, ..Self::default() }
    }

    /// Of its folder, or else of its lone spec or generator.
    pub fn real_path(&self) -> Option<PathBuf> {
        let lone = self
            .generator
            .as_ref()
            .map(|(Maker::Spec(path) | Maker::Program(Code { path, .. }))| path);
        self.folder.as_ref().or(self.spec.as_ref()).or(lone)?.real().ok()
    }

    pub fn right(&self) -> impl Iterator<Item = &Code> {
        let right = self.submissions.iter().filter(|listed| listed.role == Role::Right);
        right.map(|listed| &listed.code)
    }

    /// Names that stand for the standard streams are passed over.
    pub(crate) fn use_files(&mut self, input: &str, output: &str) -> Result<(), Fault> {
        let plain = |name: &str| match name {
            "" | "stdin" | "stdout" => Ok(None),
            _ => crate::units::file_name(name)
                .map(Some)
                .map_err(|why| Fault::new(format!("cannot use `{name}`: {why}"))),
        };
        self.files = Streams { input: plain(input)?, output: plain(output)? };
        Ok(())
    }

    pub(crate) fn has_passes(&self) -> bool {
        self.interactor.as_ref().is_some_and(|interactor| interactor.most_passes > 1)
    }

    /// The interactor, and then the checkers.
    pub fn judges(&self) -> impl Iterator<Item = &OutputChecker> {
        self.interactor.iter().map(|interactor| &interactor.judge).chain(&self.checkers)
    }

    /// Where its specs and programs lie on disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let makers = self.generator.iter().chain(self.families.iter().map(|own| &own.generator));
        let makers = makers.map(|(Maker::Spec(path) | Maker::Program(Code { path, .. }))| path);
        let codes = (self.validators.iter().map(|validator| &validator.code))
            .chain(self.judges().map(|judge| &judge.code))
            .chain(self.submissions.iter().map(|submission| &submission.code))
            .chain(&self.grader)
            .chain(&self.oracle)
            .filter(|code| self.folder.is_some() || code.staged.is_none());
        let graders = self.staging.graders.iter().map(|grader| &grader.path);
        let programs = codes.map(|code| &code.path).chain(graders);
        self.spec.iter().chain(makers).chain(programs).map(PathBuf::as_path)
    }
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Credits {
    pub title: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub rights_owner: Option<String>,
    pub uuid: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Stated(Duration),
    /// The least multiple of `resolution` that is `multiplier` times the slowest right run.
    Derived {
        multiplier: f64,
        resolution: Duration,
    },
}

impl Default for TimeLimit {
    fn default() -> Self {
        Self::Stated(USUAL_TIME_LIMIT)
    }
}

/// A program's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// What messages call it.
    pub name: String,
    /// A file or a folder. With `staged`, nothing need be there.
    pub path: PathBuf,
    /// What to build instead, where that differs from what lies on disk.
    pub staged: Option<Staged>,
    /// What it is built with, if it only supplies a function.
    pub grader: Option<Grader>,
}

impl Code {
    pub fn at(path: &Path) -> Self {
        Self { name: path.display().to_string(), path: path.to_owned(), staged: None, grader: None }
    }

    /// Such a script is not built: hardcase runs it itself.
    pub fn is_checktestdata(&self) -> bool {
        is_checktestdata(&self.path)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Staged {
    /// Shared, as a generator is named by each of its calls.
    pub files: Arc<BTreeMap<PathBuf, Vec<u8>>>,
    /// The one of them that is the program, or empty if they are a folder that is.
    pub entry: PathBuf,
}

#[derive(Clone, Debug)]
pub enum Maker {
    Spec(PathBuf),
    Program(Code),
}

impl Maker {
    pub(crate) fn at(path: &Path) -> Self {
        match has_ending_among(path, "spec") {
            true => Self::Spec(path.to_owned()),
            false => Self::Program(Code::at(path)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Family {
    pub name: String,
    pub defeats: String,
    pub generator: Maker,
    pub arguments: Option<Vec<String>>,
    /// How many of its tests a suite must have.
    pub count: Option<usize>,
    /// With none, it serves all that it fits.
    pub subtasks: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct InputValidator {
    pub code: Code,
    /// 42 always accepts. In a Kattis package nothing else does.
    pub accepts_with_0: bool,
    /// Whether it came with a package, whose groups then give it their arguments.
    pub is_packaged: bool,
    pub arguments: PerTest<Vec<String>>,
}

/// Arguments that may depend on a program's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub shared: Vec<String>,
    /// A name may lack its ending. The first that fits counts.
    pub named: Vec<(String, Vec<String>)>,
}

impl Arguments {
    pub(crate) fn of(&self, program: &Path) -> Vec<String> {
        let names = [program.file_name(), program.file_stem()];
        let own = self.named.iter().find(|(name, _)| names.contains(&Some(name.as_ref())));
        self.shared.iter().chain(own.into_iter().flat_map(|(_, own)| own)).cloned().collect()
    }
}

/// How large an input is, or may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reach {
    pub bytes: u64,
    /// The greatest magnitude of any integer in it.
    pub value: u64,
}

impl Default for Reach {
    fn default() -> Self {
        Self { bytes: u64::MAX, value: u64::MAX }
    }
}

#[derive(Clone, Debug)]
pub struct ListedProgram {
    pub role: Role,
    /// Its name is its path within the problem.
    pub code: Code,
}

/// What a suite should make of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Right,
    Wrong,
    Slow,
    /// It should earn some of the points, and not all.
    Partial,
    /// It should fail, in any way.
    Against,
    /// It may pass or time out, and is never wrong.
    Borderline,
}

impl Role {
    pub fn name(self) -> &'static str {
        ["right", "wrong", "slow", "partial", "against", "borderline"][self as usize]
    }

    /// Whether a suite should take points from it.
    pub fn must_fail(self) -> bool {
        !matches!(self, Self::Right | Self::Borderline)
    }
}

#[derive(Clone, Debug)]
pub enum SelfTest {
    InvalidInput(PathBuf),
    /// With no file at `answer`, the solution gives it.
    Output {
        input: PathBuf,
        answer: PathBuf,
        output: PathBuf,
        is_right: bool,
    },
}

/// Something in the problem's folder that plays no part.
#[derive(Clone, Debug)]
pub struct Leftover {
    pub path: PathBuf,
    /// If it should have played one: a sentence that names it, and says why it does not.
    pub complaint: Option<String>,
    /// Whether the complaint is that a part has another name than its role's.
    pub is_misnamed: bool,
}

impl Leftover {
    pub fn new(path: PathBuf, complaint: String) -> Self {
        Self { path, complaint: Some(complaint), is_misnamed: false }
    }
}
