//! The command line. A flag means the same wherever it appears, so each is declared once.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use hardcase_core::Size;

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
}

#[derive(Debug, clap::Args)]
pub struct Target {
    /// A catalogue name
    pub problem: String,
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

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    parsed.and_then(
        |time| if time.is_zero() { Err("it must be above zero".into()) } else { Ok(time) },
    )
}
