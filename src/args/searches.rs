//! The arguments of the commands that look for a failing input.

use std::path::PathBuf;
use std::time::Duration;

use hardcase_harness::search::Shard;
use hardcase_package::units::duration;

use super::flags::shard;
use super::{Choice, Compile, Jobs, Overrides, Search};

#[derive(Debug, clap::Args)]
pub struct Stress {
    #[command(flatten)]
    pub choice: Choice,
    /// Source files in C, C++, Rust, Go, Python, Java, Kotlin or JavaScript, or executables
    /// [default: the problem's wrong programs]. One program alone needs no PROBLEM before it
    #[arg(value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// Write the failing input here
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Add each finding to the tests that cph, CP Editor or oj keep for its program
    #[arg(long)]
    pub to_editor: bool,
    /// Steer by the coverage of C and C++ programs
    #[arg(long)]
    pub guided: bool,
    /// Do part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "guided")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Debug, clap::Args)]
pub struct Shrink {
    #[command(flatten)]
    pub choice: Choice,
    /// A source file or an executable
    pub program: PathBuf,
    /// The input that it fails on; `-` is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// Write the shrunk input here
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Add it to the tests that cph, CP Editor or oj keep for the program
    #[arg(long)]
    pub to_editor: bool,
    /// Stop shrinking after this long, such as 30s
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Problems, or folders of them; all of the catalogue if none is named
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Try every input of a tiny domain
    #[arg(long, conflicts_with = "size")]
    pub exhaustive: bool,
    /// Do part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Debug, clap::Args)]
pub struct Hack {
    #[command(flatten)]
    pub choice: Choice,
    /// The submissions, at any depth
    pub folder: PathBuf,
    /// The folder for the tests
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// How long to make inputs. Each submission then takes about as long [default: 5s]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Make this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Another seed starts a new search, and the same one goes on with what is stored
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Take part I of N of the submissions, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub compile: Compile,
}
