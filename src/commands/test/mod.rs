//! `test`: the same quick checks on every commit.

mod ci;

use std::time::{Duration, Instant};

use hardcase_harness::Part;
use hardcase_harness::checks::Check;
use hardcase_harness::search::Caveat;
use serde_json::{Value, json};

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::Test;
use crate::ui::{BAD, GOOD, caveats_in_brief, caveats_json, counted, plain};

#[derive(Default)]
struct Tested {
    checks: Vec<Check>,
    caveats: Vec<Caveat>,
}

pub fn run(app: &App, args: &Test) -> Result<Status> {
    app.mind_this_folder("test", &args.problems);
    let (problem_set, started) = (app.problem_set(&args.problems), Instant::now());
    let round = problem_set.run(app, |typed| {
        let mut tested = Tested::default();
        let done = test(app, args, typed, &mut tested);
        done.or_else(|fault| app.context.is_cancelled().then_some(()).ok_or(fault)).map(|()| tested)
    })?;
    let all = Tested {
        checks: round.done().flat_map(|one| one.checks.clone()).collect(),
        caveats: round.done().flat_map(|one| one.caveats.clone()).collect(),
    };
    let broken = Vec::from_iter(
        round.faults().map(|(name, fault)| failed(name, "it can be checked", &fault.message)),
    );
    let (for_ci, is_interrupted) =
        ([&all.checks[..], &broken].concat(), app.context.is_cancelled());
    args.junit.as_deref().map(|path| ci::write_junit(path, &for_ci, is_interrupted)).transpose()?;
    let is_on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    let annotated = for_ci.iter().filter(|check| is_on_github && check.failure.is_some());
    let annotations = String::from_iter(annotated.map(ci::annotation));
    if round.needs_a_table() {
        return Ok(round.show_table(app, args.seed, all.json(), &annotations));
    }

    let seconds = started.elapsed().as_secs_f64();
    let page = || {
        let lines = String::from_iter(all.checks.iter().map(line));
        let (failed, count) = (all.failed().count(), counted(all.checks.len() as u64, "check"));
        let stop = if is_interrupted { ", interrupted" } else { "" };
        let brief = caveats_in_brief(&all.caveats);
        format!("{lines}{annotations}{failed} of {count} failed, in {seconds:.1} s{stop}{brief}\n")
    };
    app.console.result(page, || {
        let mut json = all.json();
        json["seed"] = args.seed.into();
        json["seconds"] = seconds.into();
        json["interrupted"] = is_interrupted.into();
        json
    });
    Ok(round.status(app))
}

fn test(app: &App, args: &Test, typed: &str, tested: &mut Tested) -> Result<()> {
    let blueprint = app.read(typed, &args.overrides)?;
    app.check_test(typed, &blueprint)?;
    let mut task = app.assemble(typed, blueprint, &args.overrides, Part::ALL, None)?;
    let invalid = task.adopt_valid_data()?;
    let (junit, problem) = (args.junit.clone(), typed.to_owned());
    app.watch_for_a_hang(&mut task, move |hang| {
        let checks = [failed(&problem, "the solver ends", &hang.finding.to_string())];
        junit.iter().for_each(|path| _ = ci::write_junit(path, &checks, false));
    });
    tested.caveats.clone_from(&task.caveats);
    task.check(&invalid, args.seed, args.time, &mut tested.checks)
}

fn failed(problem: &str, name: &str, why: &str) -> Check {
    let (problem, name, failure) = (problem.to_owned(), name.to_owned(), Some(why.to_owned()));
    Check { problem, name, file: None, time: Duration::ZERO, failure }
}

impl Tested {
    fn failed(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.failure.is_some())
    }
}

impl Outcome for Tested {
    const COUNTS: &[&str] = &["checks", "failed"];

    fn counts(&self) -> Vec<u64> {
        vec![self.checks.len() as u64, self.failed().count() as u64]
    }

    fn has_finding(&self) -> bool {
        self.failed().next().is_some()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self) -> String {
        self.failed().map(line).collect()
    }

    fn json(&self) -> Value {
        let checks = self.checks.iter().map(|Check { problem, name, failure, .. }| {
            json!({ "problem": problem, "name": name, "failure": failure })
        });
        json!({
            "failed": self.failed().count(),
            "caveats": caveats_json(&self.caveats),
            "checks": Vec::from_iter(checks),
        })
    }
}

fn line(Check { problem, name, failure, .. }: &Check) -> String {
    let Some(why) = failure else {
        return format!("{GOOD}ok{GOOD:#}      {}\n", plain(&format!("{problem}: {name}")));
    };
    // The bar keeps a program's output from being read as a workflow command.
    let words = plain(&format!("{problem}: {name}\n{}", why.trim_end())).replace('\n', "\n  | ");
    format!("{BAD}FAILED{BAD:#}  {words}\n")
}
