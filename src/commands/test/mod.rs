//! `test`: the same quick checks on every commit.

mod ci;

use std::time::{Duration, Instant};

use hardcase_harness::checks::Check;
use hardcase_harness::commands::test::{Tested, test};
use hardcase_harness::search::Caveat;
use serde::Serialize;

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::Test;
use crate::ui::{BAD, GOOD, caveats_in_brief, counted, plain};

#[derive(Serialize)]
struct Total {
    seed: u64,
    seconds: f64,
    interrupted: bool,
    #[serde(flatten)]
    all: Tested,
}

pub fn run(app: &App, args: &Test) -> Result<Status> {
    app.workspace.mind_this_folder("test", &args.problems);
    let (problem_set, started) = (app.problem_set(&args.problems), Instant::now());
    let round = problem_set.run(app, |typed| {
        let (junit, problem) = (args.junit.clone(), typed.to_owned());
        let on_hang = app.on_hang(move |hang| {
            let checks = [failed(&problem, "the solver ends", &hang.finding.to_string())];
            junit.iter().for_each(|path| _ = ci::write_junit(path, &checks, false));
        });
        let suite = args.suite.as_ref().map(|folder| problem_set.place_in(folder, typed, ""));
        test(
            &app.workspace,
            &args.overrides.on(typed),
            suite.as_deref(),
            args.seed,
            args.time,
            on_hang,
        )
    })?;
    let total = Total {
        seed: args.seed,
        seconds: started.elapsed().as_secs_f64(),
        interrupted: app.is_cancelled(),
        all: Tested::new(
            round.done().flat_map(|one| one.checks.clone()).collect(),
            round.done().flat_map(|one| one.caveats.clone()).collect(),
        ),
    };
    let mut for_ci = total.all.checks.clone();
    for_ci.extend(
        round.faults().map(|(name, fault)| failed(name, "it can be checked", &fault.message)),
    );
    if let Some(path) = &args.junit {
        ci::write_junit(path, &for_ci, total.interrupted)?;
    }
    let mut annotations = String::new();
    if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        annotations
            .extend(for_ci.iter().filter(|check| check.failure.is_some()).map(ci::annotation));
    }
    if round.needs_a_table() {
        return Ok(round.show_table(app, args.seed, &total, &annotations));
    }
    app.console.result(|| page(&total, &annotations), &total);
    Ok(round.status(app))
}

fn page(Total { seconds, interrupted, all, .. }: &Total, annotations: &str) -> String {
    let lines = String::from_iter(all.checks.iter().map(line));
    let (failed, count) = (all.failed, counted(all.checks.len() as u64, "check"));
    let stop = if *interrupted { ", interrupted" } else { "" };
    let brief = caveats_in_brief(&all.caveats);
    format!("{lines}{annotations}{failed} of {count} failed, in {seconds:.1} s{stop}{brief}\n")
}

fn failed(problem: &str, name: &str, why: &str) -> Check {
    let (problem, name, failure) = (problem.to_owned(), name.to_owned(), Some(why.to_owned()));
    Check { problem, name, file: None, time: Duration::ZERO, failure }
}

impl Outcome for Tested {
    const COUNTS: &[&str] = &["checks", "failed"];

    fn counts(&self) -> Vec<u64> {
        vec![self.checks.len() as u64, self.failed as u64]
    }

    fn has_finding(&self) -> bool {
        self.failed > 0
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, _: &str) -> String {
        self.checks.iter().filter(|check| check.failure.is_some()).map(line).collect()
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
