//! The command line. A flag means the same wherever it appears, so each is declared once.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use hardcase_core::{Fault, Size};
use hardcase_harness::{BuildOptions, CheckerStyle};

use crate::units::{checker_style, duration, memory, tolerance};

#[derive(Debug, Parser)]
#[command(
    version,
    about = "Finds the smallest input that breaks a contest solution",
    after_help = "Exit status: 0 nothing wrong, 1 a finding, 2 the job could not be done."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object on stdout
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the catalogue
    #[command(after_help = "Example: hardcase list")]
    List,
    /// Show a problem's rules, limits, families and samples
    #[command(after_help = "Example: hardcase show checkers")]
    Show(Target),
    /// Print the answer to an input
    #[command(after_help = "Example: echo '1+1*0' | hardcase solve expression")]
    Solve(Solve),
    /// Check inputs against the limits and promises
    #[command(after_help = "Example: hardcase validate invasion tests/*.in --strict")]
    Validate(Validate),
    /// Say whether an output is right
    #[command(after_help = "Example: hardcase check checkers-gold board.in mine.out")]
    Check(Check),
    /// Print one generated input
    #[command(after_help = "Example: hardcase gen invasion --size max --seed 7")]
    Gen(Gen),
    /// Check solvers against their oracles
    #[command(after_help = "Example: hardcase verify expression --time 1m")]
    Verify(Verify),
    /// Find an input on which a program fails, and shrink it
    #[command(after_help = "Example: hardcase stress polygon mine.cpp")]
    Stress(Stress),
    /// Shrink an input on which a program is known to fail
    #[command(after_help = "Example: hardcase shrink invasion mine.py big.in --save small.in")]
    Shrink(Shrink),
    /// Write a small problem folder to start from
    #[command(after_help = "Example: hardcase init my-problem")]
    Init {
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub struct Target {
    /// A catalogue name, a problem folder, a .spec file or a generator program
    pub problem: String,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl Overrides {
    /// The flags that give these again.
    pub fn flags(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let values = [
            ("solution", path(&self.solution)),
            ("oracle", path(&self.oracle)),
            ("checker", path(&self.checker)),
            ("validator", path(&self.validator)),
            ("checker-style", self.checker_style.map(|style| format!("{style:?}").to_lowercase())),
            ("tolerance", self.tolerance.map(|tolerance| format!("{tolerance:e}"))),
            ("time-limit", self.time_limit.map(|time| time.as_secs_f64().to_string())),
            ("memory-limit", self.memory_limit.map(|bytes| format!("{}K", bytes >> 10))),
        ];
        values
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
            .collect()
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
    /// Reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    pub validator: Option<PathBuf>,
    /// The checker's convention: testlib or kattis [default: testlib]
    #[arg(long, value_name = "STYLE", value_parser = checker_style)]
    pub checker_style: Option<CheckerStyle>,
    /// Numbers this close count as equal, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// CPU time for one run, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Memory for one run, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory_limit: Option<u64>,
}

#[derive(Debug, clap::Args)]
pub struct Compile {
    /// More flags for the compiler, such as "-O0 -DLOCAL"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Build C and C++ with ASan, UBSan and the checked standard library
    #[arg(long)]
    sanitize: bool,
    /// Start the program afresh for each run
    #[arg(long)]
    pub no_fork_server: bool,
}

impl Compile {
    pub fn options(&self) -> Result<BuildOptions, Fault> {
        let split = |line: &String| {
            shlex::split(line)
                .ok_or_else(|| Fault::new(format!("a quote in `{line}` is not closed")))
        };
        let flags = self.flags.iter().map(split).collect::<Result<Vec<_>, _>>()?.concat();
        Ok(BuildOptions { flags, sanitize: self.sanitize })
    }

    /// The flags that give this build again.
    pub fn flags(&self) -> Vec<String> {
        let switches = [("--sanitize", self.sanitize), ("--no-fork-server", self.no_fork_server)];
        let switches = switches.into_iter().filter(|it| it.1).map(|it| it.0.to_owned());
        self.flags.iter().map(|flags| format!("--flags={flags}")).chain(switches).collect()
    }
}

#[derive(Debug, clap::Args)]
pub struct Stress {
    #[command(flatten)]
    pub target: Target,
    /// Source files in C, C++, Rust, Python, Java or JavaScript, or executables
    #[arg(required = true, value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// Write the failing input here
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Debug, clap::Args)]
pub struct Shrink {
    #[command(flatten)]
    pub target: Target,
    /// A source file or an executable
    pub program: PathBuf,
    /// The input that it fails on; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// Write the shrunk input here
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    pub target: Target,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Use the exhaustive oracle
    #[arg(long)]
    pub brute: bool,
    /// Follow the answer with an account of it
    #[arg(long, conflicts_with = "brute")]
    pub explain: bool,
}

#[derive(Debug, clap::Args)]
pub struct Validate {
    #[command(flatten)]
    pub target: Target,
    /// The inputs; `-` is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check every space and newline too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Debug, clap::Args)]
pub struct Check {
    #[command(flatten)]
    pub target: Target,
    pub input: PathBuf,
    /// The output to judge; `-` is standard input
    #[arg(default_value = "-")]
    pub output: PathBuf,
    /// The reference answer, instead of working one out
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct Gen {
    #[command(flatten)]
    pub target: Target,
    /// A named kind of hard input; `show` lists them
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// [default: small, or max with --family]
    #[arg(long, value_parser = size())]
    pub size: Option<Size>,
    /// The same seed gives the same input
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// The problems; all of the catalogue if none is named
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Try every input of a tiny domain
    #[arg(long, conflicts_with = "size")]
    pub exhaustive: bool,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub search: Search,
}

/// How long to search, and how.
#[derive(Debug, clap::Args)]
pub struct Search {
    /// The same seed gives the same finding [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this long, such as 30s or 8h [default: a few seconds]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Stop after this many input files
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Inputs to judge at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Generate only inputs of this size
    #[arg(long, value_parser = size())]
    pub size: Option<Size>,
}

impl Search {
    /// Fresh seeds are short enough to type, and to survive JSON readers that use doubles.
    pub fn choose_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32)
    }

    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }

    /// The time to search for: `usual`, unless the user set a budget.
    pub fn time_or(&self, usual: Duration) -> Option<Duration> {
        self.time.or(self.cases.is_none().then_some(usual))
    }
}

fn size() -> impl TypedValueParser<Value = Size> {
    PossibleValuesParser::new(Size::ALL.map(Size::name)).try_map(|name| {
        Size::ALL.into_iter().find(|size| size.name() == name).ok_or("no such size")
    })
}
