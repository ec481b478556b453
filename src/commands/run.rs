//! `run`: a program on its samples.

use hardcase_core::Fault;
use hardcase_harness::Part;
use hardcase_package::{Location, TimeLimit, locate};

use super::{App, Result, Status};
use crate::args::Run;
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

fn run_at(app: &App, args: &Run, location: Location, tests: &mut Vec<Sampled>) -> Result<()> {
    let typed = location.problem.as_ref().map(|path| path.display().to_string());
    let problem =
        typed.as_deref().map(|typed| hardcase_harness::read(&app.context, typed, &[], None, false));
    let mut blueprint = location.blueprint(problem.transpose()?)?;
    blueprint.edit(&args.overrides.edits())?;
    if blueprint.examples.is_empty() {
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
    let assembly = app.assemble("", blueprint, &args.overrides, &parts, None)?;
    let entrant = assembly.entrant(&args.program, &args.compile.options()?)?;
    for example in &assembly.rig.subject.examples {
        let (trial, output) = assembly.run_example(&entrant, example)?;
        tests.push(Sampled { name: example.path.clone(), trial, output });
    }
    Ok(())
}
