//! Finds the input that breaks a contest solution, and makes it as small as it can be.

mod args;
mod commands;
mod error;
mod files;
mod lookup;
mod ui;

use std::process::ExitCode;

use clap::Parser;
pub use hardcase_core::{
    Case, Cases, CheckFn, Family, Flaw, Judgement, Plant, Problem, Reader, Relation, Rules, Size,
    Solve, Source, Subject, Total, Writer, compare_answers, compare_tokens_by, expect_same,
};

/// Runs the whole command line over `problems`, and gives its exit status.
pub fn main(problems: Vec<Subject>) -> ExitCode {
    let args = args::Args::parse();
    let console = ui::Console::new(args.json);
    match commands::run(args.command, &problems, &console) {
        Ok(commands::Status::Clean) => ExitCode::SUCCESS,
        Ok(commands::Status::Finding) => ExitCode::from(1),
        Err(error) => {
            console.fail(&error);
            ExitCode::from(2)
        }
    }
}
