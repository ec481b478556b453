//! Finds the input that breaks a contest solution, and makes it as small as it can be.

mod args;
mod commands;
mod error;
mod files;
mod findings;
mod lookup;
mod ui;

use std::process::ExitCode;

use clap::Parser;
use commands::Status;
pub use hardcase_core::{
    Case, Cases, CheckFn, Family, Flaw, Judgement, Plant, Problem, Reader, Relation, Rules, Size,
    Solve, Source, Subject, Total, Writer, compare_answers, compare_tokens_by, expect_same,
};

/// Runs the whole command line over `problems`, and gives its exit status.
pub fn main(problems: Vec<Subject>) -> ExitCode {
    hardcase_harness::serve_if_asked();
    let args = args::Args::parse();
    let console = ui::Console::new(args.json);
    let status = commands::run(args.command, &problems, &console).unwrap_or_else(|error| {
        console.fail(&error);
        if hardcase_harness::interrupted() { Status::Interrupted } else { Status::Failed }
    });
    ExitCode::from(status as u8)
}
