//! `audit`: how strong is this suite?

use std::path::PathBuf;
use std::time::Instant;

use hardcase_core::{ExampleKind, Fault};
use hardcase_harness::Part;
use hardcase_harness::search::Caveat;
use hardcase_package::Blueprint;
use serde_json::{Value, json};

use super::contest::Outcome;
use super::verify::has_a_jury;
use super::{App, Result, Status};
use crate::args::Audit;
use crate::ui::{AuditView, BAD, plain, shell_line};

struct Examined {
    page: String,
    json: Value,
    counts: Vec<u64>,
    /// A line for each test or program that is not as it should be.
    troubles: Vec<String>,
    caveats: Vec<Caveat>,
    has_a_jury: bool,
}

pub fn run(app: &App, args: &Audit) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&args.choice.problem));
    problem_set.refuse("a folder of tests", args.folder.is_some())?;
    problem_set.refuse("--against", !args.targets.against.is_empty())?;
    let round = problem_set.run(app, |typed| audit(app, args, typed))?;
    let pointer =
        if round.done().any(|one| one.has_a_jury) { pointer(args) } else { String::new() };
    if round.needs_a_table() {
        return Ok(round.show_table(app, args.targets.seed, json!({}), &pointer));
    }
    for one in round.done() {
        app.console.result(|| format!("{}{pointer}", one.page), || one.json());
    }
    Ok(round.status(app))
}

fn audit(app: &App, args: &Audit, typed: &str) -> Result<Examined> {
    let task = app.open_named(typed, &args.choice.overrides, Part::ALL)?;
    let folder = args.folder.clone().or_else(|| own_tests(&task.blueprint));
    let folder = folder.ok_or_else(|| Fault::new("say which folder of tests to audit"))?;
    let suite_task = app.suite_task(&task, &args.targets, !args.no_mutants, false)?;
    let failed_self_tests = task.failed_self_tests()?;
    failed_self_tests.iter().for_each(|failure| app.console.warn(failure));

    let started = Instant::now();
    let audited = suite_task.audit(&folder)?;
    let weaknesses = task
        .weaknesses(&folder)
        .or_else(|fault| app.context.is_cancelled().then(Vec::new).ok_or(fault))?;
    let view = AuditView::new(&suite_task, &audited, &weaknesses, started.elapsed().as_secs_f64());
    let json = view.json();
    if app.context.is_cancelled() {
        app.console.warn("interrupted: only the programs that had finished are shown");
    } else if let Err(fault) = app.store.keep_audit(&task.blueprint.name, &json) {
        app.console.warn(&format!("cannot store the audit for `report`: {fault}"));
    }
    let troubles = view.troubles().into_iter().chain(failed_self_tests);
    Ok(Examined {
        page: view.render(),
        json,
        counts: view.counts().map(|count| count as u64).into(),
        troubles: troubles.map(|trouble| format!("{typed}: {trouble}")).collect(),
        caveats: task.caveats.clone(),
        has_a_jury: has_a_jury(&task.blueprint),
    })
}

fn own_tests(blueprint: &Blueprint) -> Option<PathBuf> {
    let tests = blueprint.folder.as_ref().map(|folder| folder.join(ExampleKind::Own.folder()));
    blueprint.data.clone().or(tests.filter(|tests| tests.is_dir()))
}

fn pointer(args: &Audit) -> String {
    let words = ["verify".to_owned(), args.choice.problem.clone()];
    let command = plain(&shell_line(words.into_iter().chain(args.choice.overrides.flags())));
    format!(
        "To search for inputs that these tests miss, on which right programs disagree: {command}\n"
    )
}

impl Outcome for Examined {
    const COUNTS: &[&str] = &AuditView::COUNTS;

    fn counts(&self) -> Vec<u64> {
        self.counts.clone()
    }

    fn has_finding(&self) -> bool {
        !self.troubles.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self) -> String {
        let line = |trouble: &String| format!("{BAD}finding{BAD:#}: {}\n", plain(trouble));
        self.troubles.iter().map(line).collect()
    }

    fn json(&self) -> Value {
        self.json.clone()
    }
}
