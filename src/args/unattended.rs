//! The arguments of the commands for nights and for CI.

use std::path::PathBuf;
use std::time::Duration;

use hardcase_harness::search::Shard;
use hardcase_package::units::duration;

use super::flags::shard;
use super::{Jobs, Overrides};

#[derive(Debug, clap::Args)]
pub struct Fuzz {
    /// cargo-fuzz targets or problem folders; all the targets if none is named
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Stop after this long, such as 30s or 8h
    #[arg(long, value_parser = duration, default_value = "1m")]
    pub time: Duration,
    /// Seeds the fuzzers [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Do part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// The cargo-fuzz crate [default: fuzz/, here or above]
    #[arg(long, value_name = "DIR")]
    pub fuzz_dir: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, clap::Args)]
pub struct Test {
    /// Problems, or folders of them; all of the catalogue if none is named
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Hold the programs to this suite, or to a folder of suites for a contest [default: one that was built in tests/]
    #[arg(long, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// Also write the results here, as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// The most that each search may take [default: as long as its fixed inputs need]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// The same seed gives the same checks
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Debug, clap::Args)]
pub struct Promote {
    /// A stored finding's .in or .json file
    pub finding: PathBuf,
    /// The problem's folder [default: problems/data/NAME]
    pub folder: Option<PathBuf>,
}
