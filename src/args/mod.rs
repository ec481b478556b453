//! The command line. A flag means the same wherever it appears, so each is declared once.

mod flags;
mod suites;
mod unattended;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use flags::size;
pub use flags::{Compile, Jobs, Overrides, Search, seed_or_fresh};
use hardcase_core::Size;
use hardcase_harness::Shard;
pub use suites::{Audit, Build, Export, Opponents, Slowest, Suite};
pub use unattended::{Fuzz, Promote, Test};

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
    /// Where findings, corpora and counts are kept [default: .hardcase]
    #[arg(long, global = true, value_name = "DIR")]
    pub state: Option<PathBuf>,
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
    /// Search for the input that costs a program most
    #[command(after_help = "Example: hardcase slowest domino mine.cpp --time 1m --save slow.in")]
    Slowest(Slowest),
    /// Build a suite of tests that wrong and slow programs cannot pass
    #[command(after_help = "Example: hardcase build my-problem --out tests --mutants")]
    Build(Build),
    /// Say how strong a folder of tests is
    #[command(after_help = "Example: hardcase audit my-problem tests --against theirs.cpp")]
    Audit(Audit),
    /// Write a package that a judge imports
    #[command(after_help = "Example: hardcase export my-problem --format icpc --out myproblem")]
    Export(Export),
    /// Run a campaign that can be stopped and resumed
    #[command(after_help = "Example: hardcase fuzz --time 8h")]
    Fuzz(Fuzz),
    /// Replay samples and regressions, and check each program's verdict: the command for CI
    #[command(after_help = "Example: hardcase test my-problem --junit results.xml")]
    Test(Test),
    /// Write one HTML page of what was found
    #[command(after_help = "Example: hardcase report --out morning.html")]
    Report {
        /// [default: report.html in the state folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Make a stored finding a regression
    #[command(
        after_help = "Example: hardcase promote .hardcase/findings/sums-solution-1f2e3d4c.in sums"
    )]
    Promote(Promote),
    /// Join the state folders of shards into this one
    #[command(after_help = "Example: hardcase merge shards/* --state joined")]
    Merge {
        #[arg(required = true, value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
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
    /// Steer by the coverage of C and C++ programs
    #[arg(long)]
    pub guided: bool,
    /// Do part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = crate::units::shard, conflicts_with = "guided")]
    pub shard: Option<Shard>,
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
    /// Draw with no bias towards bounds, ties or shapes, for comparison
    #[arg(long)]
    pub uniform: bool,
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
    /// Do part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = crate::units::shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub search: Search,
}
