//! Learning a format and timing a jury can take a minute. Meanwhile small inputs are searched, from
//! what the tests alone show, and a wrong answer on one ends the wait.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use hardcase_core::{Schedule, Size, Verdict, lock};

use super::{Options, Prepared, USUAL_TIME, prepare};
use crate::commands::{Problem, Result, Workspace};
use crate::search::{Budget, Draw, Report, Scheduled, Search, Strategy, Submission, Turn};
use crate::{Context, Event};

/// Most problems are open this soon after their builds.
const WAIT: Duration = Duration::from_millis(1_200);

struct Until<'a> {
    inner: Scheduled,
    is_over: &'a (dyn Fn() -> bool + Sync),
}

impl Strategy for Until<'_> {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>> {
        self.inner.draw(turn)
    }

    fn length(&self) -> Option<u64> {
        (self.is_over)().then_some(0)
    }

    fn is_endless(&self) -> bool {
        true
    }
}

/// The problem, and what was found while it opened. If that is a failure of every program, the
/// problem is as the early search had it.
pub(super) fn open(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
) -> Result<(Prepared, Option<Report>)> {
    let Options { searching, shard, is_guided, .. } = options;
    // These ask for certain inputs.
    if searching.cases.is_some() || searching.size.is_some() || shard.is_some() || *is_guided {
        return Ok((prepare(workspace, problem, options, false)?, None));
    }
    let (host, built) = (workspace.context.host.child(), Arc::new(OnceLock::new()));
    let (outer, cancel, told) =
        (workspace.context.sink.clone(), host.cancel().clone(), built.clone());
    let sink = move |event: Event| match event {
        Event::Built => _ = told.set(Instant::now()),
        Event::Warning(_) if cancel.is_cancelled() => {}
        _ => outer.tell(event),
    };
    let context = Context { host, sink: Arc::new(sink), ..workspace.context };
    let whole = Workspace { context, ..workspace.clone() };
    std::thread::scope(|scope| {
        let opening = scope.spawn(|| prepare(&whole, problem, options, false));
        while !opening.is_finished() && built.get().is_none_or(|since| since.elapsed() < WAIT) {
            std::thread::sleep(Duration::from_millis(2));
        }
        let is_slow = !opening.is_finished();
        let early = is_slow.then(|| search(workspace, problem, options, &|| opening.is_finished()));
        let early = early.flatten();
        let is_enough =
            early.as_ref().is_some_and(|(_, report)| report.found.iter().all(Option::is_some));
        if is_enough {
            whole.context.cancel().cancel();
        }
        let opened = opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(match early {
            Some((hurried, report)) if is_enough => (hurried, Some(report)),
            early => (opened?, early.map(|(_, report)| report)),
        })
    })
}

/// `None` if nothing came of it. The whole search explains any trouble better.
fn search(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
    is_over: &(dyn Fn() -> bool + Sync),
) -> Option<(Prepared, Report)> {
    let (outer, warnings) = (workspace.context.sink.clone(), Arc::new(Mutex::new(Vec::new())));
    let held = Arc::clone(&warnings);
    let sink = move |event: Event| match event {
        Event::Warning(warning) => lock(&held).push(warning.to_owned()),
        _ => outer.tell(event),
    };
    let context = Context { sink: Arc::new(sink), jobs: 1, ..workspace.context.clone() };
    let prepared =
        prepare(&Workspace { context, ..workspace.clone() }, problem, options, true).ok()?;
    let (harness, submissions) = (&prepared.task.harness, &prepared.submissions);
    let is_open = |submission: &Submission| {
        let earlier = workspace.store.findings_of(&harness.subject, &submission.name());
        earlier.iter().any(|kept| !kept.record.fixed)
    };
    if submissions.iter().any(is_open) {
        return None;
    }
    let search = Search {
        budget: Budget { least_cases: 0, ..options.searching.budget(USUAL_TIME) },
        shrink_runs: |verdict| if verdict == Verdict::TimeLimit { 0 } else { u64::MAX },
        ..harness.search("stress, while the problem is learned", submissions)
    };
    let inner =
        Scheduled::new(&harness.subject, options.searching.seed, Schedule::only(Size::Small));
    let mut report = search.run(&mut Until { inner: inner.ok()?, is_over }).ok()?;
    for found in &mut report.found {
        // The time limit may not be known yet.
        found.take_if(|found| found.shrunk.finding.verdict == Verdict::TimeLimit);
        found.iter_mut().for_each(|found| found.is_by_clock = true);
    }
    report.found.iter().flatten().next()?;
    lock(&warnings).iter().for_each(|warning| workspace.context.warn(warning));
    Some((prepared, report))
}
