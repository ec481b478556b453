//! `run`: a program on its samples.

use std::path::{Path, PathBuf};

use clap::Parser;
use hardcase_core::Fault;
use hardcase_harness::Part;
use hardcase_harness::store::{Store, StoredFinding};
use hardcase_package::{Edits, Location, TimeLimit, is_zip, locate};

use super::{App, Result, Status};
use crate::args::{Args, Command, Run};
use crate::ui::{RunView, Sampled};

pub fn run(app: &App, args: &Run) -> Result<Status> {
    app.catch_interrupts();
    let (program, mut tests) = (args.program.display().to_string(), Vec::new());
    for location in locate(&args.program, &args.paths)? {
        let done = run_at(app, args, location, &mut tests);
        done.or_else(|fault| app.context.is_cancelled().then_some(()).ok_or(fault))?;
    }
    let view = RunView { program, tests, is_interrupted: app.context.is_cancelled() };
    app.console.result(|| view.page(), || view.json());
    Ok(app.status(view.failed() > 0))
}

/// The problem that a finding was judged under, if more than a spec or a generator, and the flags
/// that had a say in that. Both are in the command that reproduces it.
fn judged_under(app: &App, kept: &StoredFinding) -> Option<(Option<String>, Edits)> {
    let Some(history) = &kept.record.history else {
        return Some((Some(app.built_in(&kept.record.problem)?.name.clone()), Edits::default()));
    };
    let (typed, overrides) =
        match Args::try_parse_from(shlex::split(&history.reproduce)?).ok()?.command {
            Command::Stress(args) => (args.choice.problem, args.choice.overrides),
            Command::Shrink(args) => (args.choice.problem, args.choice.overrides),
            Command::Verify(mut args) => (args.problems.pop()?, args.overrides),
            _ => return None,
        };
    // Its paths start where it was typed, which is usually beside the state.
    let home = Store { root: kept.path.ancestors().nth(2)?.to_owned() }.home();
    let find =
        |path: PathBuf| Some(home.join(&path)).filter(|there| there.exists()).unwrap_or(path);
    let place = find(typed.clone().into());
    let problem = match app.built_in(&typed) {
        Some(_) => Some(typed),
        None => (place.is_dir() || is_zip(&place)).then(|| place.display().to_string()),
    };
    let edits = overrides.edits();
    let (checker, interactor) = (edits.checker.map(find), edits.interactor.map(find));
    let (solution, oracle, validator, arguments, subtask) = Default::default();
    Some((
        problem,
        Edits { checker, interactor, solution, oracle, validator, arguments, subtask, ..edits },
    ))
}

fn run_at(app: &App, args: &Run, location: Location, tests: &mut Vec<Sampled>) -> Result<()> {
    let program = args.program.display().to_string();
    let finding = location.lone_input().and_then(|input| app.store.finding_at(input, &program));
    let nearby =
        location.problem.as_deref().map(|path| Path::new(".").join(path).display().to_string());
    let (typed, edits) = match finding
        .as_ref()
        .filter(|_| !location.is_named)
        .and_then(|kept| judged_under(app, kept))
    {
        Some(then) => then,
        None => (nearby, Edits::default()),
    };
    let read = |typed| {
        hardcase_harness::read(&app.context, typed, &app.catalogue, Some(&args.program), false)
    };
    let (mut blueprint, meant) = location.blueprint(typed.as_deref().map(read).transpose()?)?;
    if let Some((test, kept)) = blueprint.examples.first_mut().zip(finding) {
        test.answer = kept.answer().map(|answer| answer.to_vec().into());
    }
    blueprint.edit(&edits)?;
    blueprint.edit(&args.overrides.edits())?;
    if meant.is_empty() {
        let why = blueprint.leftovers.iter().filter_map(|left| left.complaint.as_ref());
        let why = String::from_iter(why.map(|why| format!("; {why}")));
        return Err(Fault::new(format!("there is no test to run{why}")));
    }
    let lacks_answers = blueprint.examples.iter().any(|test| test.answer.is_none());
    // A contestant's own program may well be called `solution`, and must not answer for itself.
    blueprint
        .solutions
        .retain(|code| code.path.canonicalize().ok() != args.program.canonicalize().ok());
    let is_timed = matches!(blueprint.time_limit, TimeLimit::Derived { .. });
    let mut parts = vec![Part::Checker, Part::Interactor];
    parts.extend((lacks_answers || is_timed).then_some(Part::Solution));
    parts.extend(lacks_answers.then_some(Part::Oracle));
    let task =
        app.assemble(&typed.unwrap_or_default(), blueprint, &args.overrides, &parts, None)?;
    let submission = task.submission(&args.program, &args.compile.options()?)?;
    for example in task.harness.subject.examples.iter().filter(|test| meant.contains(&test.path)) {
        let (trial, output) = task.run_example(&submission, example)?;
        tests.push(Sampled { name: example.path.clone(), trial, output });
    }
    Ok(())
}
