//! The flags that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hardcase_core::{Fault, Size};
use hardcase_harness::commands::{Compiling, Problem, Searching};
use hardcase_harness::search::Shard;
use hardcase_package::units::{arguments, checker_style, duration, files, memory, tolerance};
use hardcase_package::{CheckerStyle, Edits};
use hardcase_run::BuildOptions;

#[derive(Debug, clap::Args)]
pub struct Choice {
    /// A catalogue name, a problem folder, a package or its zip, a .spec file, a statement or a generator program
    pub problem: String,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl Choice {
    pub fn problem(&self) -> Problem {
        self.overrides.on(&self.problem)
    }
}

/// Replacements for a problem's own settings.
#[derive(Debug, clap::Args)]
pub struct Overrides {
    /// The fast solution, which answers past the oracle's reach
    #[arg(long, value_name = "PROGRAM")]
    pub solution: Option<PathBuf>,
    /// The exhaustive solution
    #[arg(long, value_name = "PROGRAM")]
    pub oracle: Option<PathBuf>,
    /// Judges outputs, when several are right
    #[arg(long, value_name = "PROGRAM")]
    pub checker: Option<PathBuf>,
    /// Talks with each program, and gives the verdict
    #[arg(long, value_name = "PROGRAM")]
    pub interactor: Option<PathBuf>,
    /// Read the input's format from this .md, .tex, .html or .txt file, or with -, from a paste
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// Keep to the inputs of this subtask
    #[arg(long, value_name = "NAME")]
    pub subtask: Option<String>,
    /// Reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    pub validator: Option<PathBuf>,
    /// The generator's arguments, such as "50 99 {seed}" [default: only a seed]
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, value_parser = checked(arguments))]
    pub args: Option<String>,
    /// Programs may read NAME.in and write NAME.out; or give both names, as in input.txt,output.txt
    #[arg(id = "named_files", long = "files", value_name = "NAME", value_parser = checked(files))]
    pub files: Option<String>,
    /// The convention of the checker and the interactor: testlib or kattis [default: testlib]
    #[arg(long, value_name = "STYLE", value_parser = checker_style)]
    pub checker_style: Option<CheckerStyle>,
    /// Numbers this close count as equal, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Letter case does not count, so that `yes` passes for `YES`
    #[arg(long)]
    pub ignore_case: bool,
    /// Leave out stored tests, regressions and earlier findings, but keep the samples
    #[arg(long)]
    pub no_stored: bool,
    /// Start every program afresh for each run
    #[arg(long)]
    pub no_fork_server: bool,
    /// CPU time for one run, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Memory for one run, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory_limit: Option<u64>,
    /// These two are only for the command that reproduces a finding.
    #[arg(from_global)]
    allow: Vec<PathBuf>,
    #[arg(from_global)]
    no_sandbox: bool,
}

/// Keeps a flag as it was typed, for the command that reproduces a finding.
fn checked<T: 'static>(
    parse: fn(&str) -> Result<T, String>,
) -> impl TypedValueParser<Value = String> {
    move |text: &str| parse(text).map(|_| text.to_owned())
}

impl Overrides {
    pub fn on(&self, typed: &str) -> Problem {
        let (edits, flags) = (self.edits(), self.flags());
        Problem { typed: typed.to_owned(), edits, starts_plainly: self.no_fork_server, flags }
    }

    pub fn edits(&self) -> Edits {
        let &Self { checker_style, tolerance, ignore_case, time_limit, memory_limit, .. } = self;
        let [solution, oracle, checker, interactor, validator] =
            [&self.solution, &self.oracle, &self.checker, &self.interactor, &self.validator]
                .map(Clone::clone);
        Edits {
            no_stored: self.no_stored,
            arguments: self.args.as_deref().and_then(|text| arguments(text).ok()),
            files: self.files.as_deref().and_then(|text| files(text).ok()),
            solution,
            oracle,
            checker,
            interactor,
            statement: self.statement.clone(),
            subtask: self.subtask.clone(),
            validator,
            checker_style,
            tolerance,
            ignore_case,
            time_limit,
            memory_limit,
        }
    }

    /// The flags that give these again.
    fn flags(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let values = [
            ("solution", path(&self.solution)),
            ("oracle", path(&self.oracle)),
            ("checker", path(&self.checker)),
            ("interactor", path(&self.interactor)),
            ("statement", path(&self.statement)),
            ("args", self.args.clone()),
            ("files", self.files.clone()),
            ("subtask", self.subtask.clone()),
            ("validator", path(&self.validator)),
            ("checker-style", self.checker_style.map(|style| format!("{style:?}").to_lowercase())),
            ("tolerance", self.tolerance.map(|tolerance| format!("{tolerance:e}"))),
            ("time-limit", self.time_limit.map(|time| time.as_secs_f64().to_string())),
            ("memory-limit", self.memory_limit.map(|bytes| format!("{}K", bytes >> 10))),
        ];
        let valued =
            values.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
        let switches = [
            self.ignore_case.then_some("--ignore-case"),
            self.no_stored.then_some("--no-stored"),
            self.no_fork_server.then_some("--no-fork-server"),
            self.no_sandbox.then_some("--no-sandbox"),
        ];
        let allowed = self.allow.iter().map(|path| format!("--allow={}", path.display()));
        valued.chain(allowed).chain(switches.into_iter().flatten().map(str::to_owned)).collect()
    }
}

#[derive(Debug, clap::Args)]
pub struct Compile {
    /// More flags for the compiler, such as "-O0 -DLOCAL"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Build C and C++ with ASan, UBSan and the checked standard library
    #[arg(long)]
    sanitize: bool,
}

impl Compile {
    pub fn compiling(&self) -> Result<Compiling, Fault> {
        let split = |line: &String| {
            shlex::split(line)
                .ok_or_else(|| Fault::new(format!("a quote in `{line}` is not closed")))
        };
        let flags = self.flags.iter().map(split).collect::<Result<Vec<_>, _>>()?.concat();
        let options = BuildOptions { flags, sanitize: self.sanitize, ..BuildOptions::default() };
        let switches = self.sanitize.then(|| "--sanitize".to_owned());
        let flags = self.flags.iter().map(|flags| format!("--flags={flags}")).chain(switches);
        Ok(Compiling { options, flags: flags.collect() })
    }
}

#[derive(Debug, Default, clap::Args)]
pub struct Jobs {
    /// Inputs to judge at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }
}

/// How long to search, and how.
#[derive(Debug, clap::Args)]
pub struct Search {
    /// The same seed gives the same finding [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Search for this long, such as 30s or 8h; shrinking may add half as much [default: a few seconds]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Stop after this many input files
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Generate only inputs of this size
    #[arg(long, value_parser = size())]
    pub size: Option<Size>,
}

impl Search {
    pub fn searching(&self) -> Searching {
        let Self { seed, time, cases, size, .. } = *self;
        Searching { seed: seed_or_fresh(seed), time, cases, size }
    }
}

pub(super) fn size() -> impl TypedValueParser<Value = Size> {
    PossibleValuesParser::new(Size::ALL.map(Size::name))
        .try_map(|name| Size::named(&name).ok_or("no such size"))
}

/// Fresh seeds are short enough to type, and to survive JSON readers that use doubles.
pub fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32)
}

/// `2/8` is the second of eight.
pub(super) fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| {
        Some((index.trim().parse::<u64>().ok()?, count.trim().parse().ok()?))
    });
    let (index, count) = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write I/N, with I from 1 to N")?;
    Ok(Shard { index: index - 1, count })
}
