//! `verify`: solvers against oracles, planted answers and relations, or right programs against
//! each other.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Fault, Schedule, Size};
use hardcase_harness::search::{
    Caveat, Exhaustive, Harness, Report, Scheduled, Search, Submission, Tally, Uncovered,
};
use hardcase_harness::store::FindingRecord;
use hardcase_harness::{Part, Task};
use hardcase_package::{Blueprint, Code};
use serde_json::{Value, json};

use super::contest::Outcome;
use super::{App, Result, Status, secret};
use crate::args::Verify;
use crate::ui::{
    BAD, GOOD, Table, caveat_lines, caveats_in_brief, caveats_json, counted, grouped, plain,
    record_json, render_record, shell_line, sources_line, tally_json,
};

/// Shared among the problems.
const USUAL_TIME: Duration = Duration::from_secs(3);
/// For each problem, in case its tiny domain is not tiny.
const USUAL_TIME_TO_ENUMERATE: Duration = Duration::from_secs(60);

struct Verified {
    name: String,
    report: Report,
    /// Stated when the run was exhaustive.
    domain: Option<String>,
    records: Vec<FindingRecord>,
    sources: Vec<String>,
    caveats: Vec<Caveat>,
}

pub fn run(app: &App, args: &Verify) -> Result<Status> {
    app.mind_this_folder("verify", &args.problems);
    let (problem_set, seed) = (app.problem_set(&args.problems), args.search.choose_seed());
    let mut seconds = 0.0;
    let round = problem_set.run(app, |typed| {
        let (task, started) = (open(app, args, typed)?, Instant::now());
        let mut one = verify(&task, typed, args, seed, problem_set.len() as u32)?;
        app.save(&mut one.records, None);
        seconds += started.elapsed().as_secs_f64();
        Ok(one)
    })?;
    let verified = Vec::from_iter(round.done());
    let counts = verified
        .iter()
        .map(|one| (&*one.name, one.report.tally.cases, one.report.elapsed.as_secs_f64()));
    args.shard.map(|shard| app.store.note_shard("verify", shard, counts)).transpose()?;
    let cases: u64 = verified.iter().map(|one| one.report.tally.cases).sum();
    let records = || verified.iter().flat_map(|one| &one.records);
    let caveats = Vec::from_iter(verified.iter().flat_map(|one| one.named_caveats()));
    let sources = Vec::from_iter(verified.iter().flat_map(|one| &one.sources));
    let is_finished =
        verified.len() == problem_set.len() && verified.iter().all(|one| one.report.finished);
    let json = json!({
        "seed": seed,
        "cases": cases,
        "seconds": seconds,
        "finished": args.exhaustive.then_some(is_finished),
        "problems": Vec::from_iter(verified.iter().map(|one| one.json())),
        "sources": sources,
        "caveats": caveats_json(&caveats),
        "findings": Vec::from_iter(records().map(record_json)),
    });
    if round.needs_a_table() {
        return Ok(round.show_table(app, seed, json, ""));
    }

    let page = || {
        let mut page = if args.exhaustive { exhaustive_table(&verified) } else { table(&verified) };
        page.extend(verified.iter().map(|one| one.sources_line(problem_set.len() > 1)));
        page += &caveat_lines(&caveats);
        page.extend(records().map(|record| format!("\n{}", render_record(record))));
        let _ = match verified.iter().filter(|one| one.has_finding()).count() {
            0 => write!(page, "\n{GOOD}no disagreement{GOOD:#}"),
            failed => write!(page, "\n{BAD}{failed} of {} failed{BAD:#}", verified.len()),
        };
        let seed = if args.exhaustive { String::new() } else { format!(", seed {seed}") };
        let seed = seed + if app.context.is_cancelled() { ", interrupted" } else { "" };
        format!(
            "{page} in {}, {seconds:.1} s{seed}{}\n",
            counted(cases, "case"),
            caveats_in_brief(&caveats)
        )
    };
    app.console.result(page, || json);
    Ok(round.status(app))
}

fn open(app: &App, args: &Verify, typed: &str) -> Result<Task> {
    let mut blueprint = app.read(typed, &args.overrides)?;
    if has_a_jury(&blueprint) {
        blueprint.seat_right_programs();
    }
    // An enumeration runs no stored test.
    blueprint.uses_data &= !args.exhaustive;
    let mut task = app.assemble(typed, blueprint, &args.overrides, Part::ALL, None)?;
    task.adopt_valid_data()?;
    app.watch_for_a_hang(&mut task, |_| {});
    Ok(task)
}

/// Whether, for want of an oracle, its right programs are set against each other.
pub fn has_a_jury(blueprint: &Blueprint) -> bool {
    blueprint.folder.is_some() && blueprint.oracle.is_none() && blueprint.right().count() > 1
}

fn on_trial(task: &Task) -> Result<(Vec<Submission>, Harness)> {
    let (submissions, harness) = match has_a_jury(&task.blueprint) {
        true => task.jury_on_trial()?,
        false => {
            task.solution_on_trial().map(|(submission, harness)| (vec![submission], harness))?
        }
    };
    harness.subject.require_generator()?;
    // A package's only accepted program can still crash, or pass a limit.
    let is_alone = harness.subject.oracle.is_none() && submissions.len() < 2;
    if is_alone && harness.subject.protocol.needs_a_reference() && task.blueprint.timed.is_empty() {
        return Err(harness
            .subject
            .lacks("oracle, and no second right program that runs", "--oracle"));
    }
    Ok((submissions, harness))
}

fn absentees(Task { blueprint, .. }: &Task, submissions: &[Submission]) -> Option<Caveat> {
    let is_absent =
        |code: &&Code| submissions.iter().all(|submission| submission.name() != code.name);
    let names =
        Vec::from_iter(blueprint.solutions.iter().filter(is_absent).map(|code| &*code.name));
    let message = format!("these right programs do not run here: {}", names.join(", "));
    (has_a_jury(blueprint) && !names.is_empty()).then(|| Uncovered::FilesLeftOut.because(message))
}

fn verify(task: &Task, typed: &str, args: &Verify, seed: u64, sharers: u32) -> Result<Verified> {
    let (submissions, harness) = on_trial(task)?;
    let (subject, name) = (&harness.subject, harness.subject.name.clone());
    let generator = subject.require_generator()?;
    let no_domain = || Fault::new(format!("the inputs of {name} cannot be enumerated"));
    let domain =
        args.exhaustive.then(|| generator.tiny_domain().ok_or_else(no_domain)).transpose()?;
    let suited =
        if submissions.len() > 1 { Submission::schedule(&submissions) } else { task.schedule() };
    let schedule = args.search.size.map_or(suited, Schedule::only);
    let usual = if args.exhaustive { USUAL_TIME_TO_ENUMERATE * sharers } else { USUAL_TIME };
    let mut budget = secret::make_room(task, args.search.budget(usual), schedule);
    budget.time = budget.time.map(|time| time / sharers);
    let shard = args.shard.unwrap_or_default();
    let mut search = Search { budget, shard, ..harness.search(&name, &submissions) };
    let mut report = if args.exhaustive {
        search.run(&mut Exhaustive::new(shard))?
    } else {
        let mut scheduled = Scheduled::new(subject, seed, schedule)?;
        // Left to itself, a run always gets as far as full-size inputs.
        if args.search.time.is_none() && task.is_in_process() {
            search.budget.least_cases = scheduled.first_round();
        }
        search.run(&mut scheduled)?
    };
    // No juror is its own reference, though the first is also the solution.
    let alone = if submissions.len() == 1 { &submissions[..] } else { &[] };
    let mut caveats = task.caveats_of(&report, alone)?;
    caveats.extend(
        secret::unreached(task, &report, shard).into_iter().chain(absentees(task, &submissions)),
    );
    let records =
        submissions.iter().zip(report.found.drain(..)).filter_map(|(submission, found)| {
            let found = found?;
            let inputs = match args.exhaustive {
                true => vec!["--exhaustive".to_owned()],
                false => args.search.flags(seed, found.index),
            };
            let words = ["verify".to_owned(), typed.to_owned()].into_iter().chain(inputs);
            let again = shell_line(words.chain(args.overrides.flags()));
            Some(FindingRecord::new(subject, submission.name(), found, again))
        });
    let (records, sources) = (records.collect(), task.sources.clone());
    Ok(Verified { name, report, domain, records, sources, caveats })
}

fn rate(report: &Report) -> f64 {
    report.tally.cases as f64 / report.elapsed.as_secs_f64()
}

fn mix(tally: &Tally) -> String {
    let total: u64 = tally.mix().iter().map(|(_, count)| count).sum();
    let share = |(label, count)| format!("{:.0}% {label}", 100.0 * count as f64 / total as f64);
    tally.mix().into_iter().map(share).collect::<Vec<_>>().join(", ")
}

fn table(verified: &[&Verified]) -> String {
    let used = |basis: &Basis| verified.iter().any(|one| one.report.tally.resting_on(*basis) > 0);
    let bases: Vec<_> = Basis::ALL.into_iter().filter(used).collect();
    let names = Vec::from_iter(bases.iter().map(|basis| basis.name()));
    let headings = [&["problem", "cases", "distinct"], &names[..], &["max", "cases/s", "answers"]];
    let mut table = Table::new(&headings.concat());
    for Verified { name, report, .. } in verified {
        let tally = &report.tally;
        let about = if tally.distinct_is_exact() { "" } else { "~" };
        let mut row = vec![name.clone(), grouped(tally.cases)];
        row.push(format!("{about}{}", grouped(tally.distinct())));
        row.extend(bases.iter().map(|&basis| grouped(tally.resting_on(basis))));
        row.extend([grouped(tally.of_size(Size::Max)), grouped(rate(report) as u64), mix(tally)]);
        table.row(row);
    }
    let discards: u64 = verified.iter().map(|one| one.report.tally.discards).sum();
    let note = (discards > 0)
        .then(|| format!("The generators discarded {}.\n", counted(discards, "draw")));
    table.render() + &note.unwrap_or_default()
}

fn exhaustive_table(verified: &[&Verified]) -> String {
    let mut table = Table::new(&["problem", "inputs", "finished", "domain"]);
    for Verified { name, report, domain, .. } in verified {
        let finished = if report.finished { "yes" } else { "no" }.to_owned();
        let domain = plain(domain.as_deref().unwrap_or_default());
        table.row([name.clone(), grouped(report.tally.cases), finished, domain]);
    }
    table.render()
}

impl Verified {
    fn named_caveats(&self) -> Vec<Caveat> {
        let named =
            |caveat: &Caveat| caveat.kind.because(format!("{}: {}", self.name, caveat.message));
        self.caveats.iter().map(named).collect()
    }

    fn sources_line(&self, is_named: bool) -> String {
        match is_named && !self.sources.is_empty() {
            true => sources_line(&[format!("{}: {}", self.name, self.sources.join("; "))]),
            false => sources_line(&self.sources),
        }
    }
}

impl Outcome for Verified {
    const COUNTS: &[&str] = &["cases", "distinct", "max", "findings"];

    fn counts(&self) -> Vec<u64> {
        let tally = &self.report.tally;
        vec![tally.cases, tally.distinct(), tally.of_size(Size::Max), self.records.len() as u64]
    }

    fn has_finding(&self) -> bool {
        !self.records.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self) -> String {
        let findings = self.records.iter().map(|record| render_record(record) + "\n");
        String::from_iter(findings)
            + &caveat_lines(&self.named_caveats())
            + &self.sources_line(true)
    }

    fn json(&self) -> Value {
        let Self { name, report, domain, records, sources, caveats } = self;
        let mut json = tally_json(&report.tally);
        json["name"] = name.clone().into();
        json["passed"] = records.is_empty().into();
        json["seconds"] = report.elapsed.as_secs_f64().into();
        json["cases_per_second"] = rate(report).into();
        json["sources"] = json!(sources);
        json["caveats"] = caveats_json(caveats);
        json["domain"] = domain.clone().into();
        json["finished"] = domain.as_ref().map(|_| report.finished).into();
        json
    }
}
