//! The command line. A flag means the same wherever it appears, so each is declared once.

mod contests;
mod flags;
mod inputs;
mod searches;
mod suites;
mod unattended;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
pub use contests::{Listen, Run};
pub use flags::{Choice, Compile, Jobs, Overrides, Search, seed_or_fresh};
pub use inputs::{Check, Gen, Solve, Validate};
pub use searches::{Hack, Shrink, Stress, Verify};
pub use suites::{Audit, Build, Export, Report, Slowest};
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
    /// Let programs and builds read and write this file or folder too
    #[arg(long, global = true, value_name = "PATH")]
    pub allow: Vec<PathBuf>,
    /// Run programs and builds with all your rights
    #[arg(long, global = true)]
    pub no_sandbox: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run a program on its samples
    #[command(after_help = "Example: hardcase run a.cpp")]
    Run(Run),
    /// Find the wrong ones among many submissions, and the fewest small tests that reject them
    #[command(after_help = "Example: hardcase hack sums submissions --out hacks")]
    Hack(Hack),
    /// Write a folder for each problem that the Competitive Companion browser extension sends
    #[command(after_help = "Example: hardcase listen --once")]
    Listen(Listen),
    /// List the catalogue
    #[command(after_help = "Example: hardcase list")]
    List,
    /// Show a problem's rules, limits, families and samples
    #[command(after_help = "Example: hardcase show checkers")]
    Show(Choice),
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
    /// Print a spec, worked out from a problem's validators and tests
    #[command(after_help = "Example: hardcase infer theirs > theirs/input.spec")]
    Infer(Choice),
    /// Check solvers against their oracles, or right programs against each other
    #[command(after_help = "Example: hardcase verify expression --time 1m")]
    Verify(Verify),
    /// Find an input on which a program fails, and shrink it
    #[command(after_help = "Example: hardcase stress a.cpp --oracle brute.py")]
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
    Report(Report),
    /// Make a stored finding a regression
    #[command(
        after_help = "Example: hardcase promote .hardcase/findings/sums-solution-1f2e3d4c.in sums"
    )]
    Promote(Promote),
    /// Say that a finding's input is illegal, so that it is not tried again
    #[command(after_help = "Example: hardcase discard .hardcase/findings/sums-a-1f2e3d4c.in")]
    Discard {
        /// A stored finding's .in or .json file, or a copy of its input
        finding: PathBuf,
    },
    /// Join the state folders of shards into this one
    #[command(after_help = "Example: hardcase merge shards/* --state joined")]
    Merge {
        /// State folders, or folders that hold a .hardcase
        #[arg(required = true, value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
    /// Write a small problem folder to start from
    #[command(after_help = "Example: hardcase init my-problem")]
    Init {
        /// Where to write it
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Show the compilers, the sandbox, warm starts and the cache, with a remedy for what is missing
    #[command(after_help = "Example: hardcase doctor")]
    Doctor,
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = "Example: source <(hardcase completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The programs and inputs that its [output](Self::output) must not replace.
    pub fn named_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Stress(args) if args.programs.is_empty() => {
                vec![args.choice.problem.clone().into()]
            }
            Self::Stress(args) => args.programs.clone(),
            Self::Shrink(args) => vec![args.program.clone(), args.input.clone()],
            Self::Slowest(args) => vec![args.program.clone()],
            _ => Vec::new(),
        }
    }

    /// Of a command that searches, and so has something to show after Ctrl-C.
    pub fn jobs(&self) -> Option<&Jobs> {
        match self {
            Self::Verify(Verify { search, .. })
            | Self::Stress(Stress { search, .. })
            | Self::Slowest(Slowest { search, .. }) => Some(&search.jobs),
            Self::Build(Build { suite, .. }) | Self::Export(Export { suite, .. }) => {
                Some(&suite.targets.jobs)
            }
            Self::Audit(args) => Some(&args.targets.jobs),
            Self::Shrink(Shrink { jobs, .. })
            | Self::Fuzz(Fuzz { jobs, .. })
            | Self::Hack(Hack { jobs, .. })
            | Self::Report(Report { jobs, .. })
            | Self::Test(Test { jobs, .. }) => Some(jobs),
            _ => None,
        }
    }

    /// What `--statement` names, if it takes a problem.
    pub fn statement(&mut self) -> Option<&mut PathBuf> {
        let overrides = match self {
            Self::Show(choice)
            | Self::Infer(choice)
            | Self::Solve(Solve { choice, .. })
            | Self::Validate(Validate { choice, .. })
            | Self::Check(Check { choice, .. })
            | Self::Gen(Gen { choice, .. })
            | Self::Stress(Stress { choice, .. })
            | Self::Shrink(Shrink { choice, .. })
            | Self::Slowest(Slowest { choice, .. })
            | Self::Hack(Hack { choice, .. })
            | Self::Build(Build { choice, .. })
            | Self::Audit(Audit { choice, .. })
            | Self::Export(Export { choice, .. }) => &mut choice.overrides,
            Self::Run(Run { overrides, .. })
            | Self::Verify(Verify { overrides, .. })
            | Self::Test(Test { overrides, .. })
            | Self::Fuzz(Fuzz { overrides, .. }) => overrides,
            _ => return None,
        };
        overrides.statement.as_mut()
    }

    /// The file that the user has asked it to write.
    pub fn output(&self) -> Option<&PathBuf> {
        match self {
            Self::Stress(Stress { save, .. })
            | Self::Shrink(Shrink { save, .. })
            | Self::Slowest(Slowest { save, .. })
            | Self::Test(Test { junit: save, .. })
            | Self::Report(Report { out: save, .. }) => save.as_ref(),
            _ => None,
        }
    }
}
