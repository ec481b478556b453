//! `stress`: find an input on which a program fails, and shrink it.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Fault, Schedule, Size};
use hardcase_harness::search::{
    Caveat, Guided, Report, Scheduled, Search, Submission, Tally, Uncovered,
};
use hardcase_harness::store::FindingRecord;
use hardcase_harness::{Fate, Part, Retried, Task};
use hardcase_package::{ListedProgram, Role};
use hardcase_run::Probe;
use serde_json::{Value, json};

use super::contest::Outcome;
use super::{App, Result, Status, earlier, secret};
use crate::args::Stress;
use crate::ui::{
    GOOD, caveat_lines, caveats_in_brief, caveats_json, counted, grouped, plain, record_json,
    render_record, shell_line, sources_line, tally_json,
};

const USUAL_TIME: Duration = Duration::from_secs(5);
const USUAL_GUIDED_TIME: Duration = Duration::from_secs(20);

struct Stressed {
    name: String,
    seed: u64,
    seconds: f64,
    tally: Tally,
    records: Vec<FindingRecord>,
    passed: Vec<String>,
    earlier: Vec<Retried>,
    sources: Vec<String>,
    caveats: Vec<Caveat>,
    was_interrupted: bool,
    status: Status,
}

pub fn run(app: &App, args: &Stress) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&args.choice.problem));
    problem_set.refuse("a program", !args.programs.is_empty())?;
    problem_set.refuse("--save", args.save.is_some())?;
    let seed = args.search.choose_seed();
    let round = problem_set.run(app, |typed| stress(app, args, typed, seed))?;
    let counts = round.done().map(|one| (&*one.name, one.tally.cases, one.seconds));
    args.shard.map(|shard| app.store.note_shard("stress", shard, counts)).transpose()?;
    let Some(one) = round.done().next().filter(|_| !round.needs_a_table()) else {
        let findings = round.done().flat_map(|one| &one.records).map(record_json);
        return Ok(round.show_table(
            app,
            seed,
            json!({ "findings": Vec::from_iter(findings) }),
            "",
        ));
    };
    app.console.result(|| one.page(), || one.json());
    Ok(one.status)
}

fn stress(app: &App, args: &Stress, typed: &str, seed: u64) -> Result<Stressed> {
    let (task, all) = prepare(app, args, typed)?;
    let (subject, started) = (&task.harness.subject, Instant::now());
    let conditions = task.conditions(&args.compile.options()?);
    // Whoever asks for certain inputs gets only those.
    let retries =
        !args.choice.overrides.no_stored && args.search.size.is_none() && args.shard.is_none();
    let (mut earlier, mut records, mut submissions) = (Vec::new(), Vec::new(), Vec::new());
    for submission in &all {
        let retried =
            if retries { task.retry(&app.store, submission, &conditions)? } else { Vec::new() };
        app.console.announce(&earlier::lines(&submission.name(), &retried));
        match earlier::still_failing(&task, submission.name(), &retried) {
            Some(record) => records.push(record),
            None => submissions.push(submission.clone()),
        }
        earlier.extend(retried);
    }
    let schedule = args.search.size.map_or(Submission::schedule(&submissions), Schedule::only);
    let report = match submissions.is_empty() {
        true => Report::of_failures(records.iter().map(|record| &record.finding.input[..])),
        false => search(&task, args, &submissions, seed, schedule)?,
    };
    let seconds = started.elapsed().as_secs_f64();

    let mut passed = Vec::new();
    for (submission, found) in submissions.iter().zip(report.found.clone()) {
        let Some(found) = found else {
            passed.push(submission.name());
            continue;
        };
        // Where the other programs decided the inputs, this one needs their company.
        let needs_company =
            args.guided || (schedule == Schedule::SLOW_START && !submission.starts_slowly());
        let programs = match needs_company {
            // A built-in problem's own lie nowhere on disk.
            _ if args.programs.is_empty() && task.blueprint.folder.is_none() => Vec::new(),
            true => submissions.iter().map(Submission::name).collect(),
            false => vec![submission.name()],
        };
        let flags = args.search.flags(seed, found.index).into_iter();
        let flags = flags.chain(args.guided.then(|| "--guided".to_owned()));
        let again = command(args, ["stress", typed], programs.into_iter().chain(flags));
        records.push(FindingRecord::new(subject, submission.name(), found, again));
    }
    records.sort_by_key(|record| {
        all.iter().position(|submission| submission.name() == record.program)
    });
    records.iter_mut().for_each(|record| record.conditions = Some(conditions.clone()));
    let status = app.save(&mut records, args.save.as_deref());
    // No seed makes such an input again, so the command starts from its file.
    let is_repeatable = subject.require_generator()?.is_repeatable();
    for FindingRecord { program, saved, history, .. } in
        records.iter_mut().filter(|_| !is_repeatable)
    {
        if let Some((saved, history)) = saved.clone().zip(history.as_mut()) {
            history.reproduce = command(args, ["shrink", typed], [program.clone(), saved]);
        }
    }
    let mut caveats = task.caveats_of(&report, &submissions)?;
    caveats.extend(secret::unreached(&task, &report, args.shard.unwrap_or_default()));
    Ok(Stressed {
        name: subject.name.clone(),
        seed,
        seconds,
        tally: report.tally,
        records,
        passed,
        earlier,
        sources: task.sources.clone(),
        caveats,
        was_interrupted: app.context.is_cancelled(),
        status,
    })
}

fn search(
    task: &Task,
    args: &Stress,
    submissions: &[Submission],
    seed: u64,
    schedule: Schedule,
) -> Result<Report> {
    let budget = args.search.budget(if args.guided { USUAL_GUIDED_TIME } else { USUAL_TIME });
    let search = Search {
        budget: secret::make_room(task, budget, schedule),
        shard: args.shard.unwrap_or_default(),
        ..task.harness.search("stress", submissions)
    };
    let mut scheduled = Scheduled::new(&task.harness.subject, seed, schedule)?;
    match args.guided {
        true => search.run(&mut Guided::new(scheduled, seed, args.search.size)),
        false => search.run(&mut scheduled),
    }
}

/// Opens the problem, and builds the programs to try.
fn prepare(app: &App, args: &Stress, typed: &str) -> Result<(Task, Vec<Submission>)> {
    let (overrides, options) = (&args.choice.overrides, args.compile.options()?);
    let blueprint = app.read(typed, overrides)?;
    app.check_stress(typed, &blueprint, &args.programs)?;
    let has_wrong = blueprint.submissions.iter().any(is_wrong);
    if args.programs.is_empty() && !has_wrong {
        let name = &blueprint.name;
        return Err(Fault::new(format!("{name} has no wrong programs of its own; name a PROGRAM")));
    }
    let mut task = app.assemble(typed, blueprint, overrides, Part::ALL, None)?;
    task.harness.subject.require_generator()?;
    let submissions = match &args.programs[..] {
        [] => own_wrong_programs(app, args, &mut task)?,
        named => named.iter().map(|path| task.submission(path, &options)).collect::<Result<_>>()?,
    };
    let probed =
        |submission| if args.guided { with_probe(app, &submission) } else { Ok(submission) };
    let submissions = submissions.into_iter().map(probed).collect::<Result<_>>()?;
    task.adopt_valid_data()?;
    Ok((task, submissions))
}

fn is_wrong(listed: &ListedProgram) -> bool {
    matches!(listed.role, Role::Wrong | Role::Partial | Role::Against)
}

fn own_wrong_programs(app: &App, args: &Stress, task: &mut Task) -> Result<Vec<Submission>> {
    task.blueprint.submissions.retain(is_wrong);
    if task.blueprint.folder.is_none() {
        if !args.compile.flags().is_empty() {
            app.console.warn("a built-in problem's programs are built with the usual flags");
        }
        return Ok(task
            .labelled_programs(&[])?
            .into_iter()
            .map(|wrong| wrong.submission)
            .collect());
    }
    let (options, mut submissions) = (args.compile.options()?, Vec::new());
    for wrong in &task.blueprint.submissions {
        match task.submission(&wrong.code.path, &options) {
            Ok(submission) => submissions.push(submission),
            Err(fault) if task.blueprint.forgives_submissions => {
                app.context.cancel().check()?;
                let left_out = format!("{} is left out", wrong.code.name);
                app.console.warn(&format!("{left_out}: {fault}"));
                let message = format!("{left_out}: it cannot be built");
                task.caveats.push(Uncovered::FilesLeftOut.because(message));
            }
            Err(fault) => return Err(fault),
        }
    }
    let none = || Fault::new(format!("no wrong program of {} can be built", task.blueprint.name));
    Some(submissions).filter(|submissions| !submissions.is_empty()).ok_or_else(none)
}

fn with_probe(app: &App, submission: &Submission) -> Result<Submission> {
    let submission = submission.with_probe(Probe::Coverage)?;
    if submission.probed.is_none() {
        app.console
            .warn(&format!("only C and C++ can guide a search, so {} does not", submission.name()));
    }
    Ok(submission)
}

fn command(args: &Stress, start: [&str; 2], words: impl IntoIterator<Item = String>) -> String {
    let flags = args.choice.overrides.flags().into_iter().chain(args.compile.flags());
    shell_line(start.map(str::to_owned).into_iter().chain(words).chain(flags))
}

impl Stressed {
    fn page(&self) -> String {
        let Self { seed, seconds, .. } = self;
        let stop = if self.was_interrupted { ", interrupted" } else { "" };
        let (details, brief) = (self.details(), caveats_in_brief(&self.caveats));
        format!("{details}{} in {seconds:.1} s, seed {seed}{stop}{brief}\n", summary(&self.tally))
    }
}

impl Outcome for Stressed {
    const COUNTS: &[&str] = &["programs", "exposed", "cases"];

    fn counts(&self) -> Vec<u64> {
        let exposed = self.records.len() as u64;
        vec![exposed + self.passed.len() as u64, exposed, self.tally.cases]
    }

    fn has_finding(&self) -> bool {
        !self.records.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self) -> String {
        let mut page: String =
            self.records.iter().map(|record| render_record(record) + "\n").collect();
        for name in &self.passed {
            let fixed = self
                .earlier
                .iter()
                .filter(|own| matches!(own.fate, Fate::Fixed) && own.record.program == *name);
            let fixed = Some(fixed.count() as u64).filter(|&count| count > 0);
            let fixed =
                fixed.map(|count| format!(", with {} fixed", counted(count, "earlier finding")));
            let _ = writeln!(
                page,
                "{GOOD}no failure found{GOOD:#}: {}{}",
                plain(name),
                fixed.unwrap_or_default()
            );
        }
        page + &caveat_lines(&self.caveats) + &sources_line(&self.sources)
    }

    fn json(&self) -> Value {
        let mut json = tally_json(&self.tally);
        json["seed"] = self.seed.into();
        json["seconds"] = self.seconds.into();
        json["interrupted"] = self.was_interrupted.into();
        json["passed"] = json!(self.passed);
        json["earlier"] = self.earlier.iter().map(earlier::json).collect();
        json["sources"] = json!(self.sources);
        json["caveats"] = caveats_json(&self.caveats);
        json["findings"] = self.records.iter().map(record_json).collect();
        json
    }
}

/// What is in the brackets adds up to the cases.
fn summary(tally: &Tally) -> String {
    let passes = Basis::ALL.map(|basis| (tally.resting_on(basis), basis.name()));
    let failed = tally.cases.saturating_sub(passes.iter().map(|(count, _)| count).sum());
    let counts = passes.into_iter().chain([(failed, "failed")]).filter(|&(count, _)| count > 0);
    let details =
        Vec::from_iter(counts.map(|(count, name)| format!("{} {name}", grouped(count)))).join(", ");
    let details = if details.is_empty() { details } else { format!(" ({details})") };
    let largest = Some(tally.of_size(Size::Max)).filter(|&count| count > 0);
    let largest = largest.map(|count| format!(", {} of them at size max,", grouped(count)));
    format!("{}{details}{}", counted(tally.cases, "case"), largest.unwrap_or_default())
}
