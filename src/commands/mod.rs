//! One module for each command.

mod check;
mod generate;
mod list;
mod show;
mod solve;
mod validate;
mod verify;

use hardcase_core::{Strictness, Subject};

use crate::args::{Command, Target};
use crate::error::Result;
use crate::files::Loaded;
use crate::lookup;
use crate::ui::Console;

/// How a command that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean,
    Finding,
}

impl Status {
    fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Clean }
    }
}

pub fn run(command: Command, catalogue: &[Subject], console: &Console) -> Result<Status> {
    let open = |target: &Target| lookup::problem(catalogue, &target.problem);
    match command {
        Command::List => Ok(list::run(catalogue, console)),
        Command::Show(target) => Ok(show::run(&open(&target)?, console)),
        Command::Solve(args) => solve::run(&open(&args.target)?, &args, console),
        Command::Validate(args) => validate::run(&open(&args.target)?, &args, console),
        Command::Check(args) => check::run(&open(&args.target)?, &args, console),
        Command::Gen(args) => generate::run(&open(&args.target)?, &args, console),
        Command::Verify(args) => {
            let named = args.problems.iter().map(|name| lookup::problem(catalogue, name));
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
