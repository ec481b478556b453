//! Draws and judges in parallel, until each submission has failed or the budget is spent.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Finding, Outcome, lock};

use hardcase_run::Start;

use super::{Draw, Origin, Report, Search, Strategy, Tally, Tried, Turn};
use crate::context::Event;

/// A failure, as first seen.
#[derive(Clone, Debug)]
pub(super) struct Unconfirmed {
    pub(super) index: u64,
    /// Of a submission's failures, the one of least rank and then of least index is kept.
    rank: u64,
    pub(super) finding: Finding,
    pub(super) origin: Origin,
}

/// What the jobs share.
struct Board<'a> {
    search: &'a Search<'a>,
    deadline: Option<Instant>,
    /// The next input of this shard.
    next: AtomicU64,
    /// No input with this number or a later one is started.
    end: AtomicU64,
    /// For each submission, the rank of its suspect.
    ranks: Vec<AtomicU64>,
    suspects: Mutex<Vec<Option<Unconfirmed>>>,
    fault: Mutex<Option<(u64, Fault)>>,
    tried: Mutex<Vec<(u64, Tried)>>,
}

impl Search<'_> {
    /// From input `from` on, with a budget that has been running since `started`.
    pub(super) fn judge(
        &self,
        strategy: &mut dyn Strategy,
        from: u64,
        started: Instant,
    ) -> Result<(Report, Vec<Option<Unconfirmed>>), Fault> {
        let (context, shard) = (&self.harness.context, self.shard);
        let _activity = context.begin(self.title, self.budget);
        let board = Board {
            search: self,
            deadline: self.budget.time.and_then(|time| started.checked_add(time)),
            next: (from.saturating_sub(shard.index).next_multiple_of(shard.count) + shard.index)
                .into(),
            end: self.budget.cases.unwrap_or(u64::MAX).into(),
            ranks: self.submissions.iter().map(|_| u64::MAX.into()).collect(),
            suspects: vec![None; self.submissions.len()].into(),
            fault: Mutex::default(),
            tried: Mutex::default(),
        };
        let mut tally = Tally::default();
        while board.is_wanted(strategy, board.next.load(Relaxed)) {
            tally = board.play_round(strategy, tally);
            let mut tried = std::mem::take(&mut *lock(&board.tried));
            tried.sort_by_key(|&(index, _)| index);
            strategy.learn(tried.into_iter().map(|(_, tried)| tried).collect());
        }
        let suspects = std::mem::take(&mut *lock(&board.suspects));
        // A fault past every failure would not have been met with one job.
        if let Some((index, fault)) = lock(&board.fault).take()
            && !context.is_cancelled()
            && suspects
                .iter()
                .any(|suspect| suspect.as_ref().is_none_or(|seen| seen.index >= index))
        {
            return Err(fault);
        }
        let finished = strategy.length().is_some_and(|length| length <= board.next.load(Relaxed))
            && suspects.iter().any(Option::is_none)
            && !context.is_cancelled();
        Ok((Report { tally, found: Vec::new(), finished, elapsed: started.elapsed() }, suspects))
    }
}

impl Board<'_> {
    fn turn(&self, index: u64) -> Turn<'_> {
        let harness = self.search.harness;
        // The first input is always judged.
        let is_free = index < self.search.budget.least_cases.max(1);
        let deadline = self.deadline.filter(|_| !is_free);
        Turn { subject: &harness.subject, index, deadline, cancel: harness.context.cancel() }
    }

    fn is_wanted(&self, strategy: &dyn Strategy, index: u64) -> bool {
        index < self.end.load(Relaxed)
            && strategy.length().is_none_or(|length| index < length)
            && !self.turn(index).must_stop()
    }

    fn play_round(&self, strategy: &dyn Strategy, mut total: Tally) -> Tally {
        let (context, round_end) =
            (&self.search.harness.context, strategy.round_end(self.next.load(Relaxed)));
        let start = Start::current();
        std::thread::scope(|scope| {
            let (done, tallies) = mpsc::channel();
            for _ in 0..context.jobs.max(1) {
                let (done, tally) = (done.clone(), total.continuation());
                let work = move || self.work(strategy, round_end, tally);
                scope.spawn(move || done.send(start.during(work)).is_ok());
            }
            drop(done);
            loop {
                match tallies.recv_timeout(Duration::from_millis(100)) {
                    Ok(tally) => total = total.merge(tally),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return total,
                }
                let cases = self.next.load(Relaxed) / self.search.shard.count;
                context.sink.tell(Event::Judged { cases });
            }
        })
    }

    fn work(&self, strategy: &dyn Strategy, round_end: u64, mut tally: Tally) -> Tally {
        hardcase_run::dedicate_thread();
        let claim = |index: u64| {
            let is_wanted = index < round_end && self.is_wanted(strategy, index);
            is_wanted.then(|| index.saturating_add(self.search.shard.count))
        };
        while let Ok(index) = self.next.fetch_update(Relaxed, Relaxed, claim) {
            if let Err(fault) = self.try_input(strategy, &self.turn(index), &mut tally) {
                self.end.fetch_min(index, Relaxed);
                let mut first = lock(&self.fault);
                if first.as_ref().is_none_or(|&(earlier, _)| index < earlier) {
                    *first = Some((index, fault));
                }
            }
        }
        tally
    }

    fn try_input(
        &self,
        strategy: &dyn Strategy,
        turn: &Turn,
        tally: &mut Tally,
    ) -> Result<(), Fault> {
        let (submissions, subject) = (self.search.submissions, turn.subject);
        let Some(mut draw) = strategy.draw(turn)? else { return Ok(()) };
        if submissions.len() > 1 && draw.known.is_none() {
            draw.known = subject.reference(&draw.input)?;
        }
        tally.count_input(subject, &draw);
        if let Some((provenance, shortfall)) = draw.provenance().zip(draw.shortfall.as_ref()) {
            self.search.harness.note_shortfall(provenance.size, provenance.recipe, shortfall);
        }
        let (mut trials, mut is_counted) = (Vec::new(), false);
        for (place, submission) in submissions.iter().enumerate() {
            let trial = self
                .could_improve(place, turn.index, &draw)
                .then(|| strategy.attempt(turn, submission, &draw));
            let trial = trial.transpose()?;
            match trial.as_ref().map(|trial| &trial.outcome) {
                Some(Outcome::Failed(finding)) => self.suspect(place, turn.index, &draw, finding),
                Some(passed) => is_counted = is_counted || tally.count_pass(passed),
                None => {}
            }
            trials.extend(draw.recording.is_some().then_some(trial));
        }
        if draw.recording.is_some() {
            lock(&self.tried).push((turn.index, Tried { draw, trials }));
        }
        Ok(())
    }

    /// Whether a failure on `draw` would take the place of the submission's suspect.
    fn could_improve(&self, submission: usize, index: u64, draw: &Draw) -> bool {
        let rank = index + draw.deference;
        rank < self.ranks[submission].load(Relaxed)
            || lock(&self.suspects)[submission]
                .as_ref()
                .is_none_or(|best| (rank, index) < (best.rank, best.index))
    }

    fn suspect(&self, submission: usize, index: u64, draw: &Draw, finding: &Finding) {
        let (mut suspects, rank) = (lock(&self.suspects), index + draw.deference);
        if suspects[submission].as_ref().is_none_or(|best| (rank, index) < (best.rank, best.index))
        {
            let (finding, origin) = (finding.clone(), draw.origin.clone());
            suspects[submission] = Some(Unconfirmed { index, rank, finding, origin });
            self.ranks[submission].store(rank, Relaxed);
        }
        let last = self.ranks.iter().map(|rank| rank.load(Relaxed)).max();
        self.end.fetch_min(last.unwrap_or(u64::MAX), Relaxed);
    }
}
