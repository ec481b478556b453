//! One module for each command.

mod audit;
mod build;
mod check;
mod completions;
mod export;
mod findings;
mod fuzz;
mod generate;
mod init;
mod lineup;
mod list;
mod merge;
mod promote;
mod report;
mod show;
mod shrink;
mod slowest;
mod solve;
mod stress;
mod test;
mod validate;
mod verify;

use hardcase_core::{Strictness, Subject};
use hardcase_harness::disk::{clear_litter, folder_of};
use hardcase_harness::{Caveat, Report, interrupted};

use crate::args::{Command, Overrides, Target};
use crate::error::Result;
use crate::files::Loaded;
use crate::guard::check_output;
use crate::open::{Opened, Opener, Part};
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
        match (saved, found, interrupted()) {
            (false, ..) => Self::Failed,
            (true, false, true) => Self::Interrupted,
            _ => Self::finding_if(found),
        }
    }
}

pub fn run(command: Command, catalogue: &[Subject], console: &Console) -> Result<Status> {
    let named = command.named_files();
    if let Some(path) = command.output() {
        check_output(path, &named)?;
        clear_litter(folder_of(path));
    }
    if !matches!(
        command,
        Command::Solve(_) | Command::Gen(_) | Command::Validate(_) | Command::Check(_)
    ) {
        crate::state::clear_all_litter();
    }
    let opener = Opener { catalogue, console, named: &named };
    let whole = |target: &Target| opener.open(&target.problem, &target.overrides, Part::ALL);
    let open = |target: &Target, needs: &[Part]| {
        opener.open(&target.problem, &target.overrides, needs).map(|opened| opened.subject)
    };
    let named_or_all = |names: &[String], overrides: &Overrides| {
        let all: Vec<_> = catalogue.iter().map(|subject| subject.name.clone()).collect();
        let names = if names.is_empty() { &all } else { names };
        let opened = names.iter().map(|name| {
            let mut opened = opener.open(name, overrides, Part::ALL)?;
            opened.subject = findings::exit_if_hung(opened.subject, console);
            Ok(opened)
        });
        opened.collect::<Result<Vec<_>>>()
    };
    match command {
        Command::List => Ok(list::run(catalogue, console)),
        Command::Completions { shell } => Ok(completions::run(shell, console)),
        Command::Init { folder } => init::run(&folder, console),
        Command::Show(target) => Ok(show::run(&open(&target, &[Part::Generator])?, console)),
        Command::Solve(args) => {
            let answerer = if args.brute { Part::Oracle } else { Part::Solution };
            solve::run(&open(&args.target, &[Part::Validator, answerer])?, &args, console)
        }
        Command::Validate(args) => {
            validate::run(&open(&args.target, &[Part::Validator])?, &args, console)
        }
        Command::Check(args) => {
            let needs = [Part::Validator, Part::Checker, Part::Solution, Part::Oracle];
            let needs = if args.answer.is_some() { &needs[..2] } else { &needs };
            check::run(&open(&args.target, needs)?.patient(), &args, console)
        }
        Command::Gen(args) => {
            generate::run(&open(&args.target, &[Part::Generator, Part::Validator])?, &args, console)
        }
        Command::Stress(args) => stress::run(&whole(&args.target)?, &args, console),
        Command::Shrink(args) => shrink::run(&whole(&args.target)?, &args, console),
        Command::Slowest(args) => {
            let Target { problem, overrides } = &args.target;
            let needs = [Part::Generator, Part::Validator];
            slowest::run(&opener.open(problem, overrides, &needs)?, &args, console)
        }
        Command::Build(args) => build::run(&whole(&args.target)?, &args, console),
        Command::Audit(args) => audit::run(&whole(&args.target)?, &args, console),
        Command::Export(args) => export::run(&whole(&args.target)?, &args, console),
        Command::Verify(args) => {
            verify::run(&named_or_all(&args.problems, &args.overrides)?, &args, console)
        }
        Command::Test(args) => {
            test::run(&named_or_all(&args.problems, &args.overrides)?, &args, console)
        }
        Command::Fuzz(args) => fuzz::run(&opener, &args, console),
        Command::Promote(args) => promote::run(&args, console),
        Command::Report { out } => report::run(catalogue, out.as_deref(), console),
        Command::Merge { folders } => merge::run(&folders, console),
    }
}

/// Reads an input that must be valid, and shows its warnings. Programs are to get it as a judge
/// would give it, so it comes back in the exact layout, however it was saved.
fn valid_input(subject: &Subject, path: &std::path::Path, console: &Console) -> Result<Loaded> {
    let mut input = Loaded::text(path)?;
    let Some(validator) = &subject.validator else {
        input.bytes.retain(|&byte| byte != b'\r');
        return Ok(input);
    };
    if let Ok(warnings) = validator.validate(&input.bytes, Strictness::Strict)? {
        console.warnings(&input, &warnings);
        return Ok(input);
    }
    match validator.validate(&input.bytes, Strictness::Lenient)? {
        Ok(warnings) => console.warnings(&input, &warnings),
        Err(flaw) => return Err(input.error(flaw)),
    }
    input.bytes = validator.tidy(&input.bytes).unwrap_or(input.bytes);
    Ok(input)
}

/// What a search's pass does not cover. It is an error if that is everything.
fn caveats_of(opened: &Opened, report: &Report) -> Result<Vec<Caveat>> {
    if !interrupted() {
        report.tally.require_evidence(&opened.subject)?;
    }
    Ok([report.tally.caveats(&opened.subject, report.finished), opened.caveats.clone()].concat())
}
