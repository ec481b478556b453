//! `build`: a hard suite.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use hardcase_harness::Part;
use hardcase_harness::search::Caveat;
use hardcase_harness::suite::{Built, RightFailure, Stage};
use hardcase_package::{Subtask, SuiteDir, SuiteTest};
use serde_json::{Value, json};

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::Build;
use crate::ui::{BAD, GOOD, Table, counted, excerpt, grouped, plain};

/// What `build` or `export` did for one problem.
pub(super) struct Written {
    pub page: String,
    pub json: Value,
    pub built: Built,
    /// For killers.
    pub has_searched: bool,
    /// How many were written.
    pub tests: usize,
    pub typed: String,
    pub caveats: Vec<Caveat>,
}

pub fn run(app: &App, args: &Build) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&args.choice.problem));
    problem_set.refuse("--against", !args.suite.targets.against.is_empty())?;
    let round = problem_set
        .run(app, |typed| build(app, args, typed, &problem_set.place_in(&args.out, typed, "")))?;
    Ok(round.show(app, args.suite.targets.seed, |one| one.page.clone()))
}

fn build(app: &App, args: &Build, typed: &str, out: &Path) -> Result<Written> {
    let task = app.open_named(typed, &args.choice.overrides, Part::ALL)?;
    task.harness.subject.require_reference()?;
    app.console.sources(&task.sources);
    let suite_task = app.suite_task(&task, &args.suite.targets, args.suite.mutants, true)?;
    let (suite_dir, started) = (SuiteDir::open(out)?, Instant::now());
    let mut built = suite_task.build(args.suite.most_tests(), &suite_dir.earlier_killers())?;
    let (tests, written) =
        (Vec::from_iter(built.tests.drain(..).map(SuiteTest::from)), built.failures.is_empty());
    if written {
        suite_dir.write(
            &task.blueprint.name,
            suite_task.seed,
            task.rules_hash(),
            &tests,
            app.context.cancel(),
        )?;
        if let Err(fault) = app.store.keep_suite(&task.blueprint.name, out) {
            app.console.warn(&format!("cannot note the suite for `export`: {fault}"));
        }
    }
    let seconds = started.elapsed().as_secs_f64();

    let page = {
        let mut page = table(&tests)
            + "\n"
            + &subtask_table(suite_task.stages(), &tests)
            + &troubles(&built, true);
        if !suite_task.mutants.is_empty() {
            let _ = writeln!(
                page,
                "{} of {} {} killed; `audit` shows the rest",
                suite_task.mutants.len() - built.surviving_mutants.len(),
                suite_task.mutants.len(),
                if suite_task.mutants.len() == 1 { "mutant is" } else { "mutants are" }
            );
        }
        let out = plain(&out.display().to_string());
        page + &match written {
            true => format!(
                "{GOOD}wrote {}{GOOD:#} to {out} in {seconds:.1} s, seed {}\n",
                counted(tests.len() as u64, "test"),
                suite_task.seed
            ),
            false => "nothing was written\n".to_owned(),
        }
    };
    let json = {
        let failure = |RightFailure { program, test, finding }: &RightFailure| {
            json!({
                "program": program,
                "test": test,
                "verdict": finding.verdict.name(),
                "reason": finding.reason,
            })
        };
        json!({
            "seed": suite_task.seed,
            "seconds": seconds,
            "written": written,
            "tests": Vec::from_iter(tests.iter().map(|test| &test.name)),
            "subtasks": Vec::from_iter(suite_task.stages().iter().map(|Stage { subtask, .. }| {
                json!({ "name": subtask.name, "points": subtask.points, "tests": members(subtask, &tests) })
            })),
            "survivors": built.survivors,
            "failures": Vec::from_iter(built.failures.iter().map(failure)),
            "left_out": Vec::from_iter(built.left_out.iter().map(failure)),
            "mutants": Vec::from_iter(suite_task.mutants.iter().map(|mutant| &mutant.id)),
            "surviving_mutants": built.surviving_mutants,
        })
    };
    let tests = if written { tests.len() } else { 0 };
    Ok(Written {
        page,
        json,
        built,
        has_searched: true,
        tests,
        typed: typed.to_owned(),
        caveats: task.caveats.clone(),
    })
}

impl Outcome for Written {
    const COUNTS: &[&str] = &["tests", "survive"];

    fn counts(&self) -> Vec<u64> {
        vec![self.tests as u64, self.built.survivors.len() as u64]
    }

    fn has_finding(&self) -> bool {
        let Built { failures, left_out, survivors, .. } = &self.built;
        !(failures.is_empty() && left_out.is_empty() && survivors.is_empty())
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self) -> String {
        let details =
            || format!("{}:\n{}", plain(&self.typed), troubles(&self.built, self.has_searched));
        self.has_finding().then(details).unwrap_or_default()
    }

    fn json(&self) -> Value {
        self.json.clone()
    }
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
pub(super) fn troubles(built: &Built, has_searched: bool) -> String {
    let left_out = built.left_out.iter().map(|own| (own, ", which is left out and may be illegal"));
    let failures = built.failures.iter().map(|own| (own, "")).chain(left_out);
    let failures = failures.map(|(RightFailure { program, test, finding }, fate)| {
        let what =
            plain(&format!("{program} should pass, but on {test}{fate}: {}", finding.reason));
        format!(
            "{BAD}{}{BAD:#}: {what}\n{}",
            finding.verdict.name(),
            excerpt("input", &finding.input, 0)
        )
    });
    let survivors =
        built.survivors.iter().map(|name| format!("{BAD}survives{BAD:#}: {}\n", plain(name)));
    let advice = match has_searched {
        true => {
            "Search for longer with --time, or write a family that defeats it. `audit` shows its times.\n"
        }
        false => {
            "No test was added. `build`, or `export` with --most-tests, searches for one that defeats it.\n"
        }
    };
    failures
        .chain(survivors)
        .chain((!built.survivors.is_empty()).then(|| advice.to_owned()))
        .collect()
}
