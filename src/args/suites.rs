//! The arguments of the commands for problem setters.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hardcase_harness::commands::suites::{Building, Targets};
use hardcase_package::Format;
use hardcase_package::units::duration;

use super::{Choice, Compile, Jobs, Search};

#[derive(Debug, clap::Args)]
pub struct Slowest {
    #[command(flatten)]
    pub choice: Choice,
    /// A source file or an executable
    pub program: PathBuf,
    /// Write the costliest input here
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Try only uniform random inputs, for comparison
    #[arg(long)]
    pub uniform: bool,
    /// Leave the families out, and search for patterns and by mutation alone
    #[arg(long, conflicts_with = "uniform")]
    pub no_families: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub compile: Compile,
}

/// What a suite is held against.
#[derive(Debug, clap::Args)]
pub struct SuiteTargets {
    /// A further program that the suite should kill
    #[arg(long, value_name = "PROGRAM")]
    pub against: Vec<PathBuf>,
    /// How many mutants to derive from the right programs
    #[arg(long, value_name = "N", default_value_t = 50)]
    pub most_mutants: usize,
    /// The same seed gives the same tests and mutants [default: 0, or for `build` that of the suite]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How long each search for a killer may take
    #[arg(long, value_parser = duration, default_value = "10s")]
    pub time: Duration,
    #[command(flatten)]
    pub jobs: Jobs,
}

impl SuiteTargets {
    pub fn with_mutants(&self, has_mutants: bool) -> Targets<'_> {
        let mutants = has_mutants.then_some(self.most_mutants);
        Targets { against: &self.against, mutants, seed: self.seed, time: self.time }
    }
}

/// How to build a suite.
#[derive(Debug, clap::Args)]
pub struct Suite {
    /// The most tests to write; samples, own tests and regressions are never left out [default: 40, or as in the suite]
    #[arg(long, visible_alias = "cases", value_name = "N")]
    pub most_tests: Option<usize>,
    /// Also kill mutants of the right programs
    #[arg(long)]
    pub mutants: bool,
    #[command(flatten)]
    pub targets: SuiteTargets,
}

impl Suite {
    pub fn building(&self, force: bool) -> Building<'_> {
        Building {
            targets: self.targets.with_mutants(self.mutants),
            most_tests: self.most_tests,
            force,
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct Build {
    #[command(flatten)]
    pub choice: Choice,
    /// The folder for the tests and their manifest, or for a folder of them for each problem of a contest [default: the problem's tests/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Build and number the suite anew, even if nothing has changed or another release made it
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub suite: Suite,
}

#[derive(Debug, clap::Args)]
pub struct Audit {
    #[command(flatten)]
    pub choice: Choice,
    /// The tests, at any depth, or a folder of suites for a contest [default: a package's data, or a folder's tests]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    pub suite: Option<PathBuf>,
    /// Leave mutants out
    #[arg(long, overrides_with = "mutants")]
    pub no_mutants: bool,
    /// The default
    #[arg(long, hide = true)]
    mutants: bool,
    #[command(flatten)]
    pub targets: SuiteTargets,
}

#[derive(Debug, clap::Args)]
pub struct Export {
    #[command(flatten)]
    pub choice: Choice,
    /// kattis is the legacy format, icpc is version 2025-09, and domjudge is a zip; so is polygon, if --out ends in .zip
    #[arg(long, value_parser = format())]
    pub format: Format,
    /// The package's folder or zip, or the folder for all the packages of a contest
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// Replace a package that is there
    #[arg(long)]
    pub force: bool,
    /// Take the tests in this folder as they are, and build none [default: a suite that was built in tests/]
    #[arg(long = "suite", value_name = "DIR", conflicts_with_all = ["most_tests", "mutants"])]
    pub built: Option<PathBuf>,
    #[command(flatten)]
    pub suite: Suite,
}

fn format() -> impl TypedValueParser<Value = Format> {
    let names = Vec::from_iter(Format::ALL.iter().map(|format| format.name()));
    let named = |name: String| Format::ALL.iter().copied().find(|format| format.name() == name);
    PossibleValuesParser::new(names).try_map(move |name| named(name).ok_or("no such format"))
}

#[derive(Debug, clap::Args)]
pub struct Report {
    /// Problems, or a contest, to audit for the page where they have changed [default: all that is stored]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Their suites, if not in tests/
    #[arg(long, value_name = "DIR", requires = "problems")]
    pub suite: Option<PathBuf>,
    /// Where to write it [default: report.html in the state folder]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
}
