//! The one search: draw an input, judge the programs, confirm a failure, shrink it.
//!
//! Input `i` depends only on the seed, on `i` and on earlier rounds, and a program's failure with
//! the lowest number is the one reported. So the number of jobs changes nothing but timing,
//! unless the strategy plans its rounds by the clock.

mod aimed;
pub(crate) mod answers;
mod boundary;
mod caveat;
mod confirm;
mod costliest;
mod exhaustive;
mod given;
mod guided;
mod mixed;
mod patterns;
mod repeats;
mod scheduled;
mod shortfalls;
mod sparing;
mod strategy;
mod tally;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use aimed::Aim;
pub use caveat::{Caveat, Uncovered};
pub(crate) use caveat::{lax_checker, only_silence};
pub use costliest::{Cost, Costliest, Leader, Means};
pub use exhaustive::Exhaustive;
pub use guided::Guided;
use hardcase_core::{Answerer, Fault, Schedule, Shrunk, Subject, Verdict};
use hardcase_run::{Probe, Program, Start};
use hardcase_spec::{Literals, Spec};
pub use mixed::Mixed;
pub use scheduled::Scheduled;
pub use sparing::Checked;
pub use strategy::{Draw, Origin, Strategy, Tried, Turn, Use};
pub use tally::Tally;

use crate::context::Context;
use crate::judge::{Judge, Unsound};
use shortfalls::Shortfalls;
use workers::Unconfirmed;

/// For a program that has passed the time limit, where each further try would cost all of that again.
const SHORT_LIMIT: Duration = Duration::from_millis(150);

/// A problem that is ready to be searched.
#[derive(Clone)]
pub struct Harness {
    pub context: Context,
    pub subject: Subject,
    /// The input's format, as it was written or learned.
    pub(crate) spec: Option<Arc<Spec>>,
    /// Whether its inputs are only known to pass a validator, which may not check every promise.
    pub(crate) is_learned: bool,
    /// The program that gives the solver's answers, unless several vote on them.
    pub(crate) solution: Option<Arc<Program>>,
    /// The same, or the first of those that vote.
    pub(crate) first_solution: Option<Arc<Program>>,
    pub(crate) literals: Arc<Literals>,
    pub(crate) has_a_referee: bool,
    pub(crate) unsound: Vec<Unsound>,
    pub(crate) shortfalls: Arc<Shortfalls>,
    /// The same without its own validators and its jury, if it has the former. It can only show that
    /// programs agree.
    pub(crate) unvalidated: Option<Arc<Self>>,
}

/// Something that is tried on inputs.
#[derive(Clone)]
pub struct Submission {
    pub answerer: Arc<dyn Answerer>,
    /// The same, if it is a user's program. Only those can behave differently from run to run.
    pub program: Option<Arc<Program>>,
    /// Its build with a probe, for a strategy that steers.
    pub probed: Option<Arc<Program>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// This many inputs are judged even if that takes longer than `time`.
    pub least_cases: u64,
    /// Whether shrinking ends with `time` too. It gets half of it in any case.
    pub bounds_shrinking: bool,
}

/// One of `count` parts of a search, which has the inputs whose numbers leave `index` over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub title: &'a str,
    pub harness: &'a Harness,
    pub submissions: &'a [Submission],
    pub budget: Budget,
    pub shard: Shard,
    /// The most runs that shrinking a failure may take, if fewer than usual.
    pub shrink_runs: fn(Verdict) -> u64,
}

/// A failure, confirmed and shrunk.
#[derive(Clone, Debug)]
pub struct Confirmed {
    /// The number, from 0, of the input that it was first seen on.
    pub index: u64,
    /// That input's name, if it is a stored one.
    pub first_seen_on: Option<String>,
    /// Whether the clock decided which input got that number.
    pub is_by_clock: bool,
    pub shrunk: Shrunk,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Report {
    pub tally: Tally,
    /// For each submission.
    pub found: Vec<Option<Confirmed>>,
    /// Whether the inputs ran out.
    pub finished: bool,
    /// Without confirming and shrinking.
    pub elapsed: Duration,
}

impl Report {
    /// In place of a search, where every submission has failed on one of `inputs` already.
    pub fn of_failures<'a>(inputs: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut tally = Tally::default();
        inputs.for_each(|input| tally.count_text(input));
        Self { tally, found: Vec::new(), finished: false, elapsed: Duration::ZERO }
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Budget {
    pub fn of_time(time: Duration) -> Self {
        Self { time: Some(time), bounds_shrinking: true, ..Self::default() }
    }
}

impl Harness {
    /// With no end, and the usual shrinking.
    pub fn search<'a>(&'a self, title: &'a str, submissions: &'a [Submission]) -> Search<'a> {
        let (budget, shard) = Default::default();
        Search { title, harness: self, submissions, budget, shard, shrink_runs: |_| u64::MAX }
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { subject: &self.subject, unsound: &self.unsound }
    }

    pub(crate) fn with(&self, subject: Subject) -> Self {
        Self { subject, unvalidated: None, ..self.clone() }
    }
}

impl Submission {
    pub fn in_process(answerer: Arc<dyn Answerer>) -> Self {
        Self { answerer, program: None, probed: None }
    }

    pub fn of(program: Arc<Program>) -> Self {
        Self { answerer: program.clone(), program: Some(program), probed: None }
    }

    pub fn name(&self) -> String {
        self.answerer.name()
    }

    /// `probed` stays `None` unless its language takes a probe.
    pub fn with_probe(&self, probe: Probe) -> Result<Self, Fault> {
        let probed = self.program.as_ref().map(|program| program.with_probe(probe)).transpose()?;
        Ok(Self { probed: probed.flatten().map(Arc::new), ..self.clone() })
    }

    #[must_use]
    pub fn plain(&self) -> Self {
        let plain = |program: &Arc<Program>| Arc::new(program.plain());
        let submission =
            self.program.as_ref().map_or(self.clone(), |program| Self::of(plain(program)));
        Self { probed: self.probed.as_ref().map(plain), ..submission }
    }

    /// The same with a short time limit, if it has one.
    pub(crate) fn hurried(&self) -> Option<Self> {
        let program = self.program.as_ref()?;
        let limit =
            if program.executable().starts_slowly() { 4 * SHORT_LIMIT } else { SHORT_LIMIT };
        Some(Self::of(Arc::new(program.with_time_limit(limit.min(program.limits().time)))))
    }

    /// The same under each hash seed that makes a difference to it, or else as it is.
    pub(crate) fn under_each_hash_seed(&self) -> Vec<Self> {
        let Some(program) =
            self.program.as_ref().filter(|program| !program.hash_seeds().is_empty())
        else {
            return vec![self.clone()];
        };
        program.hash_seeds().map(|seed| Self::of(Arc::new(program.with_hash_seed(seed)))).collect()
    }

    pub fn starts_slowly(&self) -> bool {
        self.program
            .as_ref()
            .is_some_and(|program| program.executable().starts_slowly() && !program.is_resident())
    }

    /// The order of inputs that suits a search over all of `submissions`.
    pub fn schedule(submissions: &[Self]) -> Schedule {
        if submissions.iter().any(Self::starts_slowly) {
            Schedule::SLOW_START
        } else {
            Schedule::PROGRAM
        }
    }
}

impl Search<'_> {
    /// After Ctrl-C, it gives what it has.
    pub fn run(&self, strategy: &mut dyn Strategy) -> Result<Report, Fault> {
        let started = Instant::now();
        let (mut report, suspects) = self.judge(strategy, 0, started)?;
        self.harness.warn_of_shortfalls();
        let suspects = Vec::from_iter(self.submissions.iter().zip(suspects));
        report.found = self.settle(&suspects, started)?;
        for (place, (submission, suspect)) in suspects.into_iter().enumerate() {
            if let (Some(suspect), None) = (suspect, &report.found[place]) {
                let (found, tally) = Start::Fresh
                    .during(|| self.try_plainly(strategy, submission, suspect, started))?;
                report.found[place] = found;
                report.tally = std::cmp::max_by_key(report.tally, tally, |tally| tally.cases);
            }
        }
        Ok(report)
    }

    /// For a failure that plain runs do not show: searches again with nothing but those.
    fn try_plainly(
        &self,
        strategy: &mut dyn Strategy,
        submission: &Submission,
        mut suspect: Unconfirmed,
        started: Instant,
    ) -> Result<(Option<Confirmed>, Tally), Fault> {
        let (harness, submissions) = (self.harness, [submission.plain()]);
        let search = Search { submissions: &submissions, ..*self };
        let (mut tally, mut from) = (Tally::default(), 0);
        strategy.restart();
        loop {
            harness.context.warn(&format!(
                "{} got `{}` on input {}, but not in a plain run; going on without the fork server",
                submission.name(),
                suspect.finding.verdict.name(),
                suspect.index + 1
            ));
            let (report, mut suspects) = search.judge(strategy, from, started)?;
            tally = tally.merge(report.tally);
            let Some(next) = suspects.pop().flatten() else { return Ok((None, tally)) };
            let found =
                search.settle(&[(&submissions[0], Some(next.clone()))], started)?.pop().flatten();
            if found.is_some() {
                return Ok((found, tally));
            }
            (from, suspect) = (next.index + 1, next);
        }
    }

    fn settle(
        &self,
        suspects: &[(&Submission, Option<Unconfirmed>)],
        started: Instant,
    ) -> Result<Vec<Option<Confirmed>>, Fault> {
        let time = self.budget.time.filter(|_| self.budget.bounds_shrinking);
        let time = time.map(|time| time.saturating_sub(started.elapsed()).max(time / 2));
        // Confirming a time limit takes up to two more runs, which must fit in too.
        let slow = suspects
            .iter()
            .flat_map(|(_, suspect)| suspect)
            .filter(|suspect| suspect.finding.verdict == Verdict::TimeLimit);
        let turns = slow.count().div_ceil(self.harness.context.jobs.max(1)) as u32;
        let time = time.map(|time| {
            time.saturating_sub(self.harness.subject.time_limit.saturating_mul(2 * turns))
        });
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let _activity = self.harness.context.begin("shrinking", Budget::default());
        self.harness.context.map_all(suspects, |(submission, suspect)| {
            let Some(suspect) = suspect else { return Ok(None) };
            let most_runs = (self.shrink_runs)(suspect.finding.verdict);
            confirm::settle(self.harness, submission, suspect, most_runs, deadline)
        })
    }
}
