//! Draws and judges in parallel, until each submission has failed or the budget is spent.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::{Duration, Instant};

use hardcase_core::{
    Fault, Finding, Outcome, Patience, Trial, Verdict, counted, derive_seed, fingerprint, lock,
};
use hardcase_run::Start;

use super::repeats::Repeats;
use super::{Checked, Draw, Origin, Report, Search, Strategy, Submission, Tally, Tried, Turn, Use};
use crate::context::Event;

/// After a time limit, this many more inputs may still show a wrong answer. Only short ones are run,
/// under a short limit, and only until it has been passed so often.
const AFTER_A_TIME_LIMIT: u64 = 400;
const SHORT_INPUT: usize = 4 << 10;
const MOST_SHORT_TIMEOUTS: u64 = 6;
/// A reference that fails ends the search once it has done so this often and on most inputs, or once
/// its failures have taken this long.
const MOST_FAILURES: u64 = 30;
const TIME_FOR_FAILURES: Duration = Duration::from_secs(6);

/// The inputs that the reference has failed on.
#[derive(Default)]
struct Unanswered {
    first: Option<(u64, Fault)>,
    count: u64,
    time: Duration,
}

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
    unanswered: Mutex<Unanswered>,
    repeats: Repeats,
    /// Each submission with a short time limit, once it has passed the real one.
    hurried: Vec<OnceLock<Option<Submission>>>,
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
            unanswered: Mutex::default(),
            repeats: Repeats::default(),
            hurried: self.submissions.iter().map(|_| OnceLock::new()).collect(),
        };
        let mut tally = Tally::default();
        while board.is_wanted(strategy, board.next.load(Relaxed)) {
            let alive = self
                .submissions
                .iter()
                .zip(&board.ranks)
                .filter(|(_, rank)| rank.load(Relaxed) == u64::MAX);
            strategy.plan_round(
                board.next.load(Relaxed),
                &Vec::from_iter(alive.map(|(submission, _)| submission)),
            );
            tally = board.play_round(strategy, tally);
            let mut tried = std::mem::take(&mut *lock(&board.tried));
            tried.sort_by_key(|&(index, _)| index);
            strategy.learn(tried.into_iter().map(|(_, tried)| tried).collect());
        }
        let suspects = std::mem::take(&mut *lock(&board.suspects));
        let Unanswered { first, count, .. } = std::mem::take(&mut *lock(&board.unanswered));
        if let Some((_, fault)) = first.filter(|_| !context.is_cancelled()) {
            if suspects.iter().all(Option::is_none) {
                return Err(fault);
            }
            context.warn(&format!("on {}, which went unchecked, {fault}", counted(count, "input")));
            tally.unanswered = count;
        }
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
            let started = Instant::now();
            let tried = self.try_input(strategy, &self.turn(index), &mut tally);
            strategy.note_time(index, started.elapsed(), *tried.as_ref().unwrap_or(&Use::New));
            if let Err(fault) = tried {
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
    ) -> Result<Use, Fault> {
        let Some(mut draw) = strategy.draw(turn)? else { return Ok(Use::Repeat) };
        let shortfall = draw.shortfall.as_ref().filter(|_| draw.checked == Checked::Yes);
        if let Some((provenance, shortfall)) = draw.provenance().zip(shortfall) {
            self.search.harness.note_shortfall(provenance.size, provenance.recipe, shortfall);
        }
        let programs = || self.search.submissions.iter().flat_map(|submission| &submission.program);
        let is_generated = strategy.is_endless() && !matches!(draw.origin, Origin::Stored(_));
        // A draw may repeat the very sample that the reference fails.
        if draw.known.is_none() && !self.search.harness.unsound.is_empty() {
            let sample = turn.subject.samples().find(|sample| *sample.input == *draw.input);
            draw.known = sample.and_then(|sample| sample.reference());
        }
        let (mut used, mut trials) = (Use::Repeat, Vec::new());
        let mut judge = |draw: &mut Draw| {
            used = Use::New;
            if draw.checked != Checked::Yes {
                if let Some(agreed) = self.agreement(strategy, turn, draw) {
                    trials = agreed;
                    return Ok(trials.iter().flatten().next().map(|trial| trial.outcome.clone()));
                }
                if !validate(turn, draw)? {
                    used = Use::Invalid;
                    return Ok(None);
                }
            }
            self.judge(strategy, turn, draw, is_generated, &mut trials)
        };
        let passed = if is_generated && programs().next().is_some() {
            // Under another hash seed, the same input is another test.
            let seeds = programs().map(|program| program.hash_seeds().end).max().unwrap_or(0);
            let key =
                derive_seed(fingerprint(&draw.input), derive_seed(0, turn.index) % seeds.max(1));
            self.repeats.once(key, turn.index, || judge(&mut draw))
        } else {
            judge(&mut draw)
        };
        let is_counted = match draw.checked {
            Checked::No { is_counted } => is_counted && matches!(passed, Ok(Some(_))),
            Checked::Yes | Checked::Sampled => true,
        };
        if is_counted {
            tally.count_input(turn.subject, &draw);
            passed.iter().flatten().for_each(|passed| _ = tally.count_pass(passed));
        }
        if draw.recording.is_some() && !trials.is_empty() {
            lock(&self.tried).push((turn.index, Tried { draw, trials }));
        }
        passed.map(|_| used)
    }

    /// The trials before the first solution alone, if all pass them.
    fn agreement(
        &self,
        strategy: &dyn Strategy,
        turn: &Turn,
        draw: &mut Draw,
    ) -> Option<Vec<Option<Trial>>> {
        let subject = &self.search.harness.unvalidated.as_ref()?.subject;
        let trials = self.trials(strategy, &Turn { subject, ..*turn }, draw).ok()?;
        trials.iter().flatten().all(|trial| trial.verdict().is_none()).then_some(trials)
    }

    /// Gives the first pass, if any.
    fn judge(
        &self,
        strategy: &dyn Strategy,
        turn: &Turn,
        draw: &mut Draw,
        is_generated: bool,
        trials: &mut Vec<Option<Trial>>,
    ) -> Result<Option<Outcome>, Fault> {
        let started = Instant::now();
        *trials = match self.trials(strategy, turn, draw) {
            Err(fault) if is_generated && turn.subject.reference(&draw.input).is_err() => {
                self.note_unanswered(turn.index, fault, started.elapsed());
                return Ok(None);
            }
            trials => trials?,
        };
        let mut passed = None;
        for (place, trial) in trials.iter().enumerate() {
            match trial.as_ref().map(|trial| &trial.outcome) {
                Some(Outcome::Failed(finding)) => {
                    let is_patient = strategy.is_endless()
                        && finding.verdict == Verdict::TimeLimit
                        && self.search.submissions[place].program.is_some();
                    let deference =
                        draw.deference.max(if is_patient { AFTER_A_TIME_LIMIT } else { 0 });
                    self.suspect(place, [turn.index, turn.index + deference], draw, finding);
                }
                outcome => passed = passed.or(outcome.cloned()),
            }
        }
        Ok(passed)
    }

    fn trials(
        &self,
        strategy: &dyn Strategy,
        turn: &Turn,
        draw: &mut Draw,
    ) -> Result<Vec<Option<Trial>>, Fault> {
        let submissions = self.search.submissions;
        if submissions.len() > 1 && draw.known.is_none() {
            draw.known = turn.subject.reference(&draw.input)?;
        }
        let trial = |(place, submission): (usize, &Submission)| {
            if !self.could_improve(place, turn.index, draw) {
                return Ok(None);
            }
            let has_timed_out = |best: &Unconfirmed| {
                best.finding.verdict == Verdict::TimeLimit && best.index < turn.index
            };
            let is_waiting = self.ranks[place].load(Relaxed) < u64::MAX
                && lock(&self.suspects)[place].as_ref().is_some_and(has_timed_out);
            let Some(hurried) = is_waiting
                .then(|| self.hurried[place].get_or_init(|| submission.hurried()).as_ref())
                .flatten()
            else {
                return strategy.attempt(turn, submission, draw).map(Some);
            };
            if hurried.program.iter().any(|program| program.timeouts() >= MOST_SHORT_TIMEOUTS) {
                self.settle_rank(place, turn.index);
                return Ok(None);
            }
            let trial = (draw.input.len() <= SHORT_INPUT)
                .then(|| strategy.attempt(turn, hurried, draw))
                .transpose()?;
            Ok(trial.filter(|trial| trial.verdict() != Some(Verdict::TimeLimit)))
        };
        submissions.iter().enumerate().map(trial).collect()
    }

    fn note_unanswered(&self, index: u64, fault: Fault, time: Duration) {
        let mut all = lock(&self.unanswered);
        (all.count, all.time) = (all.count + 1, all.time + time);
        if all.first.as_ref().is_none_or(|&(earlier, _)| index < earlier) {
            all.first = Some((index, fault));
        }
        if (all.count >= MOST_FAILURES && 10 * all.count > 9 * index)
            || all.time > TIME_FOR_FAILURES
        {
            self.end.fetch_min(index, Relaxed);
        }
    }

    /// Whether a failure on `draw` would take the place of the submission's suspect.
    fn could_improve(&self, submission: usize, index: u64, draw: &Draw) -> bool {
        let (rank, best) = (index + draw.deference, self.ranks[submission].load(Relaxed));
        rank < best
            || (rank == best
                && lock(&self.suspects)[submission].as_ref().is_none_or(|best| index < best.index))
    }

    fn suspect(&self, submission: usize, [index, rank]: [u64; 2], draw: &Draw, finding: &Finding) {
        let mut suspects = lock(&self.suspects);
        if suspects[submission].as_ref().is_none_or(|best| (rank, index) < (best.rank, best.index))
        {
            let (finding, origin) = (finding.clone(), draw.origin.clone());
            suspects[submission] = Some(Unconfirmed { index, rank, finding, origin });
            self.settle_rank(submission, rank);
        }
    }

    /// No input from `rank` on is tried on the submission.
    fn settle_rank(&self, submission: usize, rank: u64) {
        self.ranks[submission].fetch_min(rank, Relaxed);
        let last = self.ranks.iter().map(|rank| rank.load(Relaxed)).max();
        self.end.fetch_min(last.unwrap_or(u64::MAX), Relaxed);
    }
}

/// Says whether a draw that was made without the validators is valid, and makes it an ordinary one.
fn validate(Turn { subject, .. }: &Turn, draw: &mut Draw) -> Result<bool, Fault> {
    // Its choices may give another input, where validators have a say in what is drawn.
    let again = draw.provenance().map(|own| Draw::generate(subject, own.clone(), false));
    let is_same = again.transpose()?.flatten().is_some_and(|again| again.input == draw.input);
    if !subject.validator.iter().all(|format| is_same || format.passes(&draw.input, Patience::Much))
    {
        return Ok(false);
    }
    if let Some(size) = draw.provenance().map(|own| own.size).filter(|_| !is_same) {
        (draw.origin, draw.recording) = (Origin::Aimed(size), None);
    }
    (draw.checked, draw.known) = (Checked::Yes, None);
    Ok(true)
}
