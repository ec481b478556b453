//! One module for each command.

mod check;
mod findings;
mod generate;
mod list;
mod show;
mod shrink;
mod solve;
mod stress;
mod validate;
mod verify;

use hardcase_core::{Strictness, Subject};

use crate::args::{Command, Target};
use crate::error::Result;
use crate::files::Loaded;
use crate::lookup;
use crate::ui::Console;

/// How a command ends, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    Finding = 1,
    Failed = 2,
    /// Stopped early with nothing found, which is not the same as nothing wrong.
    Interrupted = 130,
}

impl Status {
    fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Clean }
    }

    fn after_search(found: bool, saved: bool) -> Self {
        match (saved, found, hardcase_harness::interrupted()) {
            (false, ..) => Self::Failed,
            (true, false, true) => Self::Interrupted,
            _ => Self::finding_if(found),
        }
    }
}

pub fn run(command: Command, catalogue: &[Subject], console: &Console) -> Result<Status> {
    let open = |target: &Target| lookup::problem(catalogue, &target.problem, &target.overrides);
    match command {
        Command::List => Ok(list::run(catalogue, console)),
        Command::Show(target) => Ok(show::run(&open(&target)?, console)),
        Command::Solve(args) => solve::run(&open(&args.target)?, &args, console),
        Command::Validate(args) => validate::run(&open(&args.target)?, &args, console),
        Command::Check(args) => check::run(&open(&args.target)?, &args, console),
        Command::Gen(args) => generate::run(&open(&args.target)?, &args, console),
        Command::Stress(args) => stress::run(&open(&args.target)?, &args, console),
        Command::Shrink(args) => shrink::run(&open(&args.target)?, &args, console),
        Command::Verify(args) => {
            let named =
                args.problems.iter().map(|name| lookup::problem(catalogue, name, &args.overrides));
            let named = named.collect::<Result<Vec<_>>>()?;
            verify::run(if named.is_empty() { catalogue } else { &named }, &args, console)
        }
    }
}

/// Reads an input that must be valid, and shows its warnings.
fn valid_input(subject: &Subject, path: &std::path::Path, console: &Console) -> Result<Loaded> {
    let input = Loaded::text(path)?;
    if let Some(validator) = &subject.validator {
        match validator.validate(&input.bytes, Strictness::Lenient)? {
            Ok(warnings) => console.warnings(&input, &warnings),
            Err(flaw) => return Err(input.error(flaw)),
        }
    }
    Ok(input)
}
