//! `verify`: solvers against oracles, planted answers and relations, or right programs against
//! each other.

use std::time::{Duration, Instant};

use hardcase_core::{Fault, Schedule};
use hardcase_package::{Blueprint, Code};
use serde::Serialize;

use super::{OnHang, Problem, Result, Searching, Workspace, secret};
use crate::search::{
    Caveat, Exhaustive, Harness, Mixed, Scheduled, Search, Shard, Submission, Tally, Uncovered,
};
use crate::store::FindingRecord;
use crate::{Needs, Part, Task};

/// Shared among the problems.
const USUAL_TIME: Duration = Duration::from_secs(3);
/// For each problem, in case its tiny domain is not tiny.
const USUAL_TIME_TO_ENUMERATE: Duration = Duration::from_secs(60);

pub struct Options {
    pub searching: Searching,
    pub is_exhaustive: bool,
    pub shard: Shard,
    /// How many problems share the time.
    pub sharers: u32,
}

#[derive(Serialize)]
pub struct Verified {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub passed: bool,
    /// Without confirming and shrinking.
    pub seconds: f64,
    pub cases_per_second: f64,
    /// These two are stated when the run was exhaustive.
    pub domain: Option<String>,
    pub finished: Option<bool>,
    pub sources: Vec<String>,
    pub caveats: Vec<Caveat>,
    #[serde(skip)]
    pub findings: Vec<FindingRecord>,
    #[serde(skip)]
    pub seconds_in_all: f64,
}

pub fn verify(
    workspace: &Workspace,
    problem: &Problem,
    &Options { searching, is_exhaustive, shard, sharers }: &Options,
    on_hang: OnHang,
) -> Result<Verified> {
    let mut blueprint = workspace.read(problem, &[], problem.uses_stored_tests())?;
    if has_a_jury(&blueprint) {
        blueprint.seat_right_programs();
    }
    // An enumeration runs no stored test.
    blueprint.uses_data &= !is_exhaustive;
    let mut task = workspace.assemble(problem, blueprint, Needs::of(Part::ALL))?;
    task.adopt_valid_data()?;
    workspace.watch_for_a_hang(&mut task, on_hang);

    let started = Instant::now();
    let (submissions, harness) = on_trial(&task)?;
    let (subject, name) = (&harness.subject, harness.subject.name.clone());
    let domain = if is_exhaustive { subject.require_generator()?.tiny_domain() } else { None };
    if is_exhaustive && domain.is_none() {
        return Err(Fault::new(format!("the inputs of {name} cannot be enumerated")));
    }
    let suited =
        if submissions.len() > 1 { Submission::schedule(&submissions) } else { task.schedule() };
    let schedule = searching.size.map_or(suited, Schedule::only);
    let usual = if is_exhaustive { USUAL_TIME_TO_ENUMERATE * sharers } else { USUAL_TIME };
    let mut budget = secret::make_room(&task, searching.budget(usual), schedule);
    budget.time = budget.time.map(|time| time / sharers);
    let mut search = Search { budget, shard, ..harness.search(&name, &submissions) };
    let report = if is_exhaustive {
        search.run(&mut Exhaustive::new(shard))?
    } else if !task.is_in_process() && searching.size.is_none() && shard.count == 1 {
        // With no clock, so that the seed gives a finding again.
        Mixed::new(&harness, &submissions, searching.seed, schedule, None)?.run(search)?
    } else {
        let mut scheduled = Scheduled::new(subject, searching.seed, schedule)?;
        // Left to itself, a run always gets as far as full-size inputs.
        if searching.time.is_none() && task.is_in_process() {
            search.budget.least_cases = scheduled.first_round();
        }
        search.run(&mut scheduled)?
    };
    // No member of a jury is its own reference, though the first is also the solution.
    let alone = if submissions.len() == 1 { &submissions[..] } else { &[] };
    let mut caveats = task.caveats_of(&report, alone)?;
    caveats.extend(secret::unreached(&task, &report, shard));
    caveats.extend(absentees(&task, &submissions));
    let mut findings = Vec::new();
    for (submission, found) in submissions.iter().zip(report.found) {
        let Some(found) = found else { continue };
        let inputs = if is_exhaustive {
            vec!["--exhaustive".to_owned()]
        } else {
            searching.flags(found.index)
        };
        let again = problem.command("verify", inputs);
        findings.push(FindingRecord::new(subject, submission.name(), found, again));
    }
    workspace.save(&mut findings, None);
    let seconds = report.elapsed.as_secs_f64();
    Ok(Verified {
        name,
        passed: findings.is_empty(),
        seconds,
        cases_per_second: report.tally.cases as f64 / seconds,
        tally: report.tally,
        domain,
        finished: is_exhaustive.then_some(report.finished),
        sources: task.sources.clone(),
        caveats,
        findings,
        seconds_in_all: started.elapsed().as_secs_f64(),
    })
}

/// Whether, for want of an oracle, its right programs are set against each other.
pub(super) fn has_a_jury(blueprint: &Blueprint) -> bool {
    blueprint.folder.is_some() && blueprint.oracle.is_none() && blueprint.right().count() > 1
}

fn on_trial(task: &Task) -> Result<(Vec<Submission>, Harness)> {
    let (submissions, harness) = if has_a_jury(&task.blueprint) {
        task.jury_on_trial()?
    } else {
        let (submission, harness) = task.solution_on_trial()?;
        (vec![submission], harness)
    };
    let subject = &harness.subject;
    subject.require_generator()?;
    // A package's only accepted program can still crash, or pass a limit.
    let is_alone = subject.oracle.is_none() && submissions.len() < 2;
    if is_alone && subject.protocol.needs_a_reference() && task.blueprint.timed.is_empty() {
        return Err(subject.lacks("oracle, and no second right program that runs", "--oracle"));
    }
    Ok((submissions, harness))
}

fn absentees(Task { blueprint, .. }: &Task, submissions: &[Submission]) -> Option<Caveat> {
    let is_absent = |code: &&Code| submissions.iter().all(|tried| tried.name() != code.name);
    let names =
        Vec::from_iter(blueprint.solutions.iter().filter(is_absent).map(|code| &*code.name));
    let message = format!("these right programs do not run here: {}", names.join(", "));
    (has_a_jury(blueprint) && !names.is_empty()).then(|| Uncovered::FilesLeftOut.because(message))
}
