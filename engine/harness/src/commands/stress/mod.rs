//! `stress`: find an input on which a program fails, and shrink it.

mod early;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Schedule};
use hardcase_package::{ListedProgram, Role, TimeLimit};
use hardcase_run::Probe;
use serde::Serialize;

use super::findings::editors_of;
use super::{Compiling, Problem, Result, Searching, Workspace, json, secret, shell_line};
use crate::search::{
    Budget, Caveat, Confirmed, Guided, Harness, Mixed, Report, Scheduled, Search, Shard,
    Submission, Tally, Uncovered,
};
use crate::store::{FindingRecord, History};
use crate::{Event, Fate, Needs, Part, Retried, Task};

const USUAL_TIME: Duration = Duration::from_secs(5);
const USUAL_GUIDED_TIME: Duration = Duration::from_secs(20);

pub struct Options<'a> {
    /// With none, the problem's own wrong programs are tried.
    pub programs: &'a [PathBuf],
    pub compiling: Compiling,
    pub searching: Searching,
    pub save: Option<&'a Path>,
    pub to_editor: bool,
    pub is_guided: bool,
    pub shard: Option<Shard>,
}

#[derive(Serialize)]
pub struct Stressed {
    #[serde(skip)]
    pub name: String,
    pub seed: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(serialize_with = "json::findings")]
    pub findings: Vec<FindingRecord>,
    /// The editors' files that have them.
    pub added: Vec<String>,
    pub passed: Vec<String>,
    pub earlier: Vec<Earlier>,
    pub sources: Vec<String>,
    pub caveats: Vec<Caveat>,
    pub interrupted: bool,
    /// Whether the files that were asked for were written.
    #[serde(skip)]
    pub is_saved: bool,
}

/// What came of a finding of an earlier run.
#[derive(Serialize)]
pub struct Earlier {
    pub program: String,
    pub saved: Option<String>,
    pub result: Retrial,
}

#[derive(Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Retrial {
    Fixed,
    Fails,
    Unknown,
}

pub fn stress(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Stressed> {
    let Options { compiling, searching, shard, .. } = options;
    let editors = editors_of(options.programs, options.to_editor)?;
    let (Prepared { task, submissions: all, is_hurried }, early) =
        early::open(workspace, problem, options)?;
    let (subject, started) = (&task.harness.subject, Instant::now());
    let conditions = task.conditions(&compiling.options);
    // Whoever asks for certain inputs gets only those.
    let retries =
        problem.uses_stored_tests() && !is_hurried && searching.size.is_none() && shard.is_none();
    let (mut earlier, mut findings, mut submissions) = (Vec::new(), Vec::new(), Vec::new());
    for submission in &all {
        let retried = if retries {
            task.retry(&workspace.store, submission, &conditions)?
        } else {
            Vec::new()
        };
        workspace.context.sink.tell(Event::Retried(&submission.name(), &retried));
        match still_failing(&task, submission.name(), &retried) {
            Some(record) => findings.push(record),
            None => submissions.push(submission.clone()),
        }
        earlier.extend(retried.into_iter().map(Earlier::from));
    }
    let schedule = searching.size.map_or(Submission::schedule(&submissions), Schedule::only);
    let loose = task.without_chance();
    let (report, seconds) = match early {
        Some(early) if is_hurried => {
            let seconds = early.elapsed.as_secs_f64();
            (early, seconds)
        }
        _ if submissions.is_empty() => {
            let inputs = findings.iter().map(|record| &record.finding.input[..]);
            (Report::of_failures(inputs), started.elapsed().as_secs_f64())
        }
        early => {
            let mut report = search(&task, loose.as_ref(), options, &submissions, schedule)?;
            for (own, early) in all.iter().zip(early.into_iter().flat_map(|early| early.found)) {
                let place = submissions.iter().position(|tried| tried.name() == own.name());
                if let Some(found @ None) = place.map(|place| &mut report.found[place]) {
                    *found = early;
                }
            }
            (report, started.elapsed().as_secs_f64())
        }
    };

    let (mut passed, mut by_clock) = (Vec::new(), Vec::new());
    for (submission, found) in submissions.iter().zip(report.found.clone()) {
        let Some(found) = found else {
            passed.push(submission.name());
            continue;
        };
        // Where the other programs decided the inputs, this one needs their company.
        let needs_company = options.is_guided
            || found.index >= schedule.first_round()
            || (schedule == Schedule::SLOW_START && !submission.starts_slowly());
        let mut words = if options.programs.is_empty() && task.blueprint.folder.is_none() {
            // A built-in problem's own lie nowhere on disk.
            Vec::new()
        } else if needs_company {
            submissions.iter().map(Submission::name).collect()
        } else {
            vec![submission.name()]
        };
        // Each of two searches has half of the cases.
        words.extend(searching.flags(if loose.is_some() {
            2 * found.index + 1
        } else {
            found.index
        }));
        words.extend(options.is_guided.then(|| "--guided".to_owned()));
        let again = problem.command_with("stress", words, compiling);
        by_clock.extend(found.is_by_clock.then(|| submission.name()));
        findings.push(FindingRecord::new(subject, submission.name(), found, again));
    }
    findings.sort_by_key(|record| all.iter().position(|tried| tried.name() == record.program));
    for record in &mut findings {
        let lacks_a_limit =
            is_hurried && matches!(task.blueprint.time_limit, TimeLimit::Derived { .. });
        record.conditions = (!lacks_a_limit).then(|| conditions.clone());
        let note = task.note_on(&record.finding.input);
        record.history.iter_mut().for_each(|history| history.notes.extend(note.clone()));
    }
    let added = workspace.send_to(&editors, &findings);
    let is_saved = workspace.save(&mut findings, options.save) && added.is_some();
    let is_repeatable = subject.require_generator()?.is_repeatable();
    for FindingRecord { program, saved, history, .. } in &mut findings {
        // No seed makes such an input again, so the command starts from its file.
        if let (Some(saved), Some(history)) = (saved, history)
            && (!is_repeatable || (by_clock.contains(program) && Path::new(program).exists()))
        {
            let words = vec![program.clone(), saved.clone()];
            history.reproduce = problem.command_with("shrink", words, compiling);
        }
    }
    let mut caveats = task.caveats_of(&report, &submissions)?;
    caveats.extend(secret::unreached(&task, &report, shard.unwrap_or_default()));
    Ok(Stressed {
        name: subject.name.clone(),
        seed: searching.seed,
        seconds,
        tally: report.tally,
        findings,
        added: added.unwrap_or_default(),
        passed,
        earlier,
        sources: task.sources.clone(),
        caveats,
        interrupted: workspace.context.is_cancelled(),
        is_saved,
    })
}

impl From<Retried> for Earlier {
    fn from(Retried { record, fate }: Retried) -> Self {
        let result = match fate {
            Fate::Fixed => Retrial::Fixed,
            Fate::Fails(_) => Retrial::Fails,
            Fate::Unknown(_) => Retrial::Unknown,
        };
        Self { program: record.program, saved: record.saved, result }
    }
}

/// The finding as it is now, if the program still fails one. It keeps the history of its search.
fn still_failing(task: &Task, program: String, retried: &[Retried]) -> Option<FindingRecord> {
    let Retried { record: earlier, fate: Fate::Fails(found) } = retried.last()? else {
        return None;
    };
    let mut found = Confirmed::clone(found);
    let note = if earlier.fixed {
        "this was fixed once, and fails again"
    } else {
        "an earlier run found this, and it is not fixed"
    };
    found.notes.push(note.to_owned());
    let words =
        ["shrink", &earlier.problem, &program, earlier.saved.as_deref().unwrap_or_default()];
    let again = shell_line(words.map(str::to_owned));
    let mut now = FindingRecord::new(&task.harness.subject, program, found, again);
    if let (Some(history), Some(first)) = (&mut now.history, &earlier.history) {
        *history = History { notes: history.notes.clone(), ..first.clone() };
    }
    Some(now)
}

/// Within the promises that the samples may keep by luck, and then in `loose`, without them.
fn search(
    task: &Task,
    loose: Option<&Harness>,
    &Options { searching, is_guided, shard, .. }: &Options,
    submissions: &[Submission],
    schedule: Schedule,
) -> Result<Report> {
    let budget = searching.budget(if is_guided { USUAL_GUIDED_TIME } else { USUAL_TIME });
    let budget = secret::make_room(task, budget, schedule);
    let run = |harness: &Harness, submissions: &[Submission], budget| {
        let search = Search {
            budget,
            shard: shard.unwrap_or_default(),
            ..harness.search("stress", submissions)
        };
        let scheduled = || Scheduled::new(&harness.subject, searching.seed, schedule);
        if is_guided {
            search.run(&mut Guided::new(scheduled()?, searching.seed, searching.size))
        } else if searching.size.is_some() || shard.is_some() {
            search.run(&mut scheduled()?)
        } else {
            // A count of inputs would be used up by those that a clock leaves out.
            let clock = budget.time.filter(|_| budget.cases.is_none());
            Mixed::new(harness, submissions, searching.seed, schedule, clock)?.run(search)
        }
    };
    let Some(loose) = loose else { return run(&task.harness, submissions, budget) };
    let half = Budget {
        cases: budget.cases.map(|all| all.div_ceil(2)),
        time: budget.time.map(|all| all / 2),
        ..budget
    };
    let mut report = run(&task.harness, submissions, half)?;
    let passed = submissions.iter().zip(&report.found).filter(|(_, found)| found.is_none());
    let passed = Vec::from_iter(passed.map(|(submission, _)| submission.clone()));
    let rest = Budget { cases: budget.cases.map(|all| all / 2), ..half };
    if passed.is_empty() || rest.cases == Some(0) || task.harness.context.is_cancelled() {
        return Ok(report);
    }
    let second = run(loose, &passed, rest)?;
    let open = report.found.iter_mut().filter(|found| found.is_none());
    open.zip(second.found).for_each(|(first, later)| *first = later);
    let (tally, elapsed) = (report.tally.merge(second.tally), report.elapsed + second.elapsed);
    Ok(Report { tally, elapsed, finished: second.finished, ..report })
}

struct Prepared {
    task: Task,
    submissions: Vec<Submission>,
    is_hurried: bool,
}

/// Opens the problem, and builds the programs to try.
fn prepare(
    workspace: &Workspace,
    problem: &Problem,
    &Options { programs, ref compiling, is_guided, .. }: &Options,
    hurries: bool,
) -> Result<Prepared> {
    let blueprint = workspace.read(problem, programs, problem.uses_stored_tests() && !hurries)?;
    workspace.check_stress(&problem.typed, &blueprint, programs)?;
    if programs.is_empty() && !blueprint.submissions.iter().any(is_wrong) {
        let name = &blueprint.name;
        return Err(Fault::new(format!("{name} has no wrong programs of its own; name a PROGRAM")));
    }
    let needs = Needs { hurries, ..Needs::of(Part::ALL).to_try(programs, &compiling.options) };
    let mut task = workspace.assemble(problem, blueprint, needs)?;
    task.harness.subject.require_generator()?;
    let mut submissions = if programs.is_empty() {
        own_wrong_programs(workspace, compiling, &mut task)?
    } else {
        let built = programs.iter().map(|path| task.submission(path, &compiling.options));
        built.collect::<Result<_>>()?
    };
    if is_guided {
        for submission in &mut submissions {
            *submission = submission.with_probe(Probe::Coverage)?;
            if submission.probed.is_none() {
                let name = submission.name();
                let words = format!("only C and C++ can guide a search, so {name} does not");
                workspace.context.warn(&words);
            }
        }
    }
    if !hurries {
        task.adopt_valid_data()?;
    }
    Ok(Prepared { task, submissions, is_hurried: hurries })
}

fn is_wrong(listed: &ListedProgram) -> bool {
    matches!(listed.role, Role::Wrong | Role::Partial | Role::Against)
}

fn own_wrong_programs(
    Workspace { context, .. }: &Workspace,
    compiling: &Compiling,
    task: &mut Task,
) -> Result<Vec<Submission>> {
    task.blueprint.submissions.retain(is_wrong);
    if task.blueprint.folder.is_none() {
        if !compiling.flags.is_empty() {
            context.warn("a built-in problem's programs are built with the usual flags");
        }
        return Ok(task
            .labelled_programs(&[])?
            .into_iter()
            .map(|wrong| wrong.submission)
            .collect());
    }
    let mut submissions = Vec::new();
    for wrong in &task.blueprint.submissions {
        match task.submission(&wrong.code.path, &compiling.options) {
            Ok(submission) => submissions.push(submission),
            Err(fault) if task.blueprint.forgives_submissions => {
                context.cancel().check()?;
                let left_out = format!("{} is left out", wrong.code.name);
                context.warn(&format!("{left_out}: {fault}"));
                let message = format!("{left_out}: it cannot be built");
                task.caveats.push(Uncovered::FilesLeftOut.because(message));
            }
            Err(fault) => return Err(fault),
        }
    }
    if submissions.is_empty() {
        return Err(Fault::new(format!(
            "no wrong program of {} can be built",
            task.blueprint.name
        )));
    }
    Ok(submissions)
}
