//! `build`: a hard suite.

use std::fmt::Write;
use std::time::Instant;

use hardcase_harness::Part;
use hardcase_harness::suite::{Built, RightFailure, Stage};
use hardcase_package::{Shelf, Subtask, SuiteTest};
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Build;
use crate::ui::{BAD, GOOD, Table, excerpt, grouped, plain};

pub fn run(app: &App, args: &Build) -> Result<Status> {
    let assembly = app.open(&args.choice, Part::ALL)?;
    assembly.rig.subject.require_reference()?;
    app.console.sources(&assembly.sources);
    let arena = app.arena(&assembly, &args.suite.opponents, args.suite.mutants, true)?;
    let (shelf, started) = (Shelf::open(&args.out)?, Instant::now());
    let mut built = arena.build(args.suite.most_tests, &shelf.earlier_killers())?;
    let (tests, written) =
        (Vec::from_iter(built.tests.drain(..).map(SuiteTest::from)), built.failures.is_empty());
    if written {
        shelf.write(&assembly.blueprint.name, arena.seed, &tests, app.context.cancel())?;
    }
    let seconds = started.elapsed().as_secs_f64();

    let page = || {
        let mut page =
            table(&tests) + "\n" + &subtask_table(arena.stages(), &tests) + &troubles(&built);
        if !arena.mutants.is_empty() {
            let _ = writeln!(
                page,
                "{} of {} mutants are killed; `audit` shows the rest",
                arena.mutants.len() - built.surviving_mutants.len(),
                arena.mutants.len()
            );
        }
        let out = plain(&args.out.display().to_string());
        page + &match written {
            true => format!(
                "{GOOD}wrote {} tests{GOOD:#} to {out} in {seconds:.1} s, seed {}\n",
                tests.len(),
                arena.seed
            ),
            false => "nothing was written\n".to_owned(),
        }
    };
    app.console.result(page, || {
        let failures = built.failures.iter().map(|RightFailure { program, test, finding }| {
            json!({
                "program": program,
                "test": test,
                "verdict": finding.verdict.name(),
                "reason": finding.reason,
            })
        });
        json!({
            "seed": arena.seed,
            "seconds": seconds,
            "written": written,
            "tests": Vec::from_iter(tests.iter().map(|test| &test.name)),
            "subtasks": Vec::from_iter(arena.stages().iter().map(|Stage { subtask, .. }| {
                json!({ "name": subtask.name, "points": subtask.points, "tests": members(subtask, &tests) })
            })),
            "survivors": built.survivors,
            "failures": Vec::from_iter(failures),
            "mutants": Vec::from_iter(arena.mutants.iter().map(|mutant| &mutant.id)),
            "surviving_mutants": built.surviving_mutants,
        })
    });
    Ok(app.status(!written || !built.survivors.is_empty()))
}

fn table(tests: &[SuiteTest]) -> String {
    let mut table = Table::new(&["test", "bytes", "answered by", "why"]);
    for SuiteTest { name, input, answer, why, .. } in tests {
        let more = (why.len() > 2).then(|| format!("{} more", why.len() - 2));
        let why = Vec::from_iter(why.iter().take(2).cloned().chain(more)).join("; ");
        table.row([name.clone(), grouped(input.len() as u64), answer.basis.name().to_owned(), why]);
    }
    table.render()
}

fn members<'a>(subtask: &Subtask, tests: &'a [SuiteTest]) -> Vec<&'a String> {
    let members = tests.iter().filter(|test| test.subtasks.contains(&subtask.name));
    members.map(|test| &test.name).collect()
}

fn subtask_table(stages: &[Stage], tests: &[SuiteTest]) -> String {
    let mut table = Table::new(&["subtask", "points", "tests"]);
    for Stage { subtask, .. } in stages {
        let points = subtask.points.map(|points| points.to_string()).unwrap_or_default();
        table.row([subtask.name.clone(), points, members(subtask, tests).len().to_string()]);
    }
    if stages.is_empty() { String::new() } else { table.render() + "\n" }
}

/// Right programs that fail, and others that do not.
pub(super) fn troubles(built: &Built) -> String {
    let failures = built.failures.iter().map(|RightFailure { program, test, finding }| {
        let what = plain(&format!("{program} should pass, but on {test}: {}", finding.reason));
        format!(
            "{BAD}{}{BAD:#}: {what}\n{}",
            finding.verdict.name(),
            excerpt("input", &finding.input, 0)
        )
    });
    let survivors =
        built.survivors.iter().map(|name| format!("{BAD}survives{BAD:#}: {}\n", plain(name)));
    let advice = "Search for longer with --time, or write a family that defeats it. `audit` shows its times.\n";
    failures
        .chain(survivors)
        .chain((!built.survivors.is_empty()).then(|| advice.to_owned()))
        .collect()
}
