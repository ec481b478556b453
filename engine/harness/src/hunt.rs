//! Judges programs on numbered inputs, in parallel, until each has failed or the budget is spent.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use hardcase_core::{
    Answerer, Example, Fault, Finding, Generator, Method, Odometer, Outcome, Patience, Provenance,
    Recipe, Reference, Reply, Schedule, Size, Source, Strictness, Subject, derive_seed,
};
use rustc_hash::FxHashSet;

use crate::interrupt::interrupted;
use crate::lock;
use crate::tally::{Tally, fingerprint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// The samples and regressions, then random inputs without end.
    Random { seed: u64, schedule: Schedule },
    /// Every distinct input of size tiny.
    Exhaustive,
}

/// One of `count` parts of a search, which has the inputs whose numbers leave `index` over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

pub struct Hunt<'a> {
    pub subject: &'a Subject,
    pub programs: &'a [&'a dyn Answerer],
    pub inputs: Inputs,
    pub shard: Shard,
    pub jobs: usize,
    pub most_cases: Option<u64>,
    pub time: Option<Duration>,
    /// This many inputs are judged even if that takes longer than `time`.
    pub least_cases: u64,
    /// Told the number of inputs so far, a few times a second.
    pub watch: &'a dyn Fn(u64),
}

/// A failure, as first found.
#[derive(Clone, Debug)]
pub struct Found {
    /// The input's number, from 0.
    pub index: u64,
    pub finding: Finding,
    pub provenance: Option<Provenance>,
    /// The sample or regression that it was, if any.
    pub path: Option<String>,
}

#[derive(Debug)]
pub struct Report {
    pub tally: Tally,
    /// For each program, its failure with the lowest number.
    pub found: Vec<Option<Found>>,
    /// Whether the inputs ran out.
    pub finished: bool,
    pub elapsed: Duration,
}

struct Job {
    index: u64,
    /// Of a program's failures, the one of least rank is reported. It is the index, except that a
    /// full-size input that came out of turn ranks after the first small ones.
    rank: u64,
    input: Vec<u8>,
    known: Option<Reference>,
    size: Option<Size>,
    provenance: Option<Provenance>,
    path: Option<String>,
}

/// What the workers share.
struct Board<'a> {
    subject: &'a Subject,
    generator: &'a dyn Generator,
    families: usize,
    /// The stored inputs, each with its number.
    examples: Vec<(u64, Example<'a>)>,
    programs: &'a [&'a dyn Answerer],
    inputs: Inputs,
    shard: Shard,
    next: AtomicU64,
    /// No input with this number or a later one is started.
    end: AtomicU64,
    deadline: Option<Instant>,
    least_cases: u64,
    /// For each program, the least rank of its failures.
    failed_at: Vec<AtomicU64>,
    found: Mutex<Vec<Option<Found>>>,
    fault: Mutex<Option<(u64, Fault)>>,
    /// `None` once it has run out.
    enumeration: Mutex<Option<(Odometer, FxHashSet<u64>)>>,
}

impl<'a> Hunt<'a> {
    /// With one job, and no end.
    pub fn new(subject: &'a Subject, programs: &'a [&'a dyn Answerer], inputs: Inputs) -> Self {
        let (shard, watch) = (Shard::default(), &|_| {});
        Self {
            subject,
            programs,
            inputs,
            shard,
            jobs: 1,
            most_cases: None,
            time: None,
            least_cases: 1,
            watch,
        }
    }

    /// Stored inputs come first. A regression or test that is too large for the oracle waits for the first
    /// small inputs, so that a time limit there does not hide a plain wrong answer.
    fn numbered_examples(&self) -> Vec<(u64, Example<'_>)> {
        let Inputs::Random { schedule, .. } = self.inputs else { return Vec::new() };
        let is_large = |example: &Example| {
            let reply =
                self.subject.oracle.as_ref().map(|it| it.answer(example.input, Patience::Little));
            reply == Some(Ok(Reply::OutOfReach))
        };
        let (large, small): (Vec<_>, _) = ["regressions", "tests"]
            .into_iter()
            .flat_map(|kind| self.subject.examples(kind))
            .partition(is_large);
        let early = [self.subject.examples("samples"), small].concat();
        let later = early.len() as u64 + schedule.first_small_inputs();
        (0..).zip(early).chain((later..).zip(large)).collect()
    }

    pub fn run(&self) -> Result<Report, Fault> {
        let started = Instant::now();
        let generator = self.subject.require_generator()?;
        let board = Board {
            subject: self.subject,
            generator,
            families: generator.families().len(),
            examples: self.numbered_examples(),
            programs: self.programs,
            inputs: self.inputs,
            shard: self.shard,
            next: AtomicU64::new(0),
            end: AtomicU64::new(self.most_cases.unwrap_or(u64::MAX)),
            deadline: self.time.and_then(|time| started.checked_add(time)),
            least_cases: self.least_cases,
            failed_at: self.programs.iter().map(|_| AtomicU64::new(u64::MAX)).collect(),
            found: Mutex::new(vec![None; self.programs.len()]),
            fault: Mutex::new(None),
            enumeration: Mutex::new(Some(Default::default())),
        };
        let tally = std::thread::scope(|scope| {
            let (done, tallies) = mpsc::channel();
            for _ in 0..self.jobs.max(1) {
                let (done, board) = (done.clone(), &board);
                scope.spawn(move || done.send(board.work()).is_ok());
            }
            drop(done);
            let mut total: Option<Tally> = None;
            loop {
                match tallies.recv_timeout(Duration::from_millis(100)) {
                    Ok(tally) => total = Some(total.into_iter().fold(tally, Tally::merge)),
                    Err(mpsc::RecvTimeoutError::Timeout) => (self.watch)(board.next.load(Relaxed)),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return total.unwrap_or_default(),
                }
            }
        });
        // A fault past every failure would not have been met with one job.
        if let Some((index, fault)) = lock(&board.fault).take()
            && !interrupted()
            && board.failed_at.iter().any(|failed_at| failed_at.load(Relaxed) >= index)
        {
            return Err(fault);
        }
        let found = std::mem::take(&mut *lock(&board.found));
        let finished = lock(&board.enumeration).is_none();
        Ok(Report { tally, found, finished, elapsed: started.elapsed() })
    }
}

impl Board<'_> {
    fn work(&self) -> Tally {
        let mut tally = Tally::default();
        while let Some((index, job)) = self.next_job(&mut tally) {
            if let Err(fault) = job.and_then(|job| self.judge(job, &mut tally)) {
                self.end.fetch_min(index, Relaxed);
                let mut first = lock(&self.fault);
                if first.as_ref().is_none_or(|&(earlier, _)| index < earlier) {
                    *first = Some((index, fault));
                }
            }
        }
        tally
    }

    fn claim(&self) -> Option<u64> {
        let index = self
            .next
            .fetch_add(1, Relaxed)
            .saturating_mul(self.shard.count)
            .saturating_add(self.shard.index);
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let wanted = index < self.end.load(Relaxed) && !(late && index >= self.least_cases);
        (wanted && !interrupted()).then_some(index)
    }

    fn next_job(&self, tally: &mut Tally) -> Option<(u64, Result<Job, Fault>)> {
        let Inputs::Random { seed, schedule } = self.inputs else { return self.next_enumerated() };
        let index = self.claim()?;
        let stored_before = self.examples.partition_point(|&(number, _)| number < index);
        if let Some((_, example)) = self.examples.get(stored_before).filter(|it| it.0 == index) {
            let (known, path) = (example.reference(), Some(example.path.to_owned()));
            let input = example.input.to_vec();
            return Some((
                index,
                Ok(Job { index, rank: index, input, known, size: None, provenance: None, path }),
            ));
        }
        let place = index - stored_before as u64;
        let (size, recipe) = schedule.slot(place, self.families);
        let provenance = Provenance { seed: derive_seed(seed, place), size, recipe };
        let mut source = Source::random(provenance.seed, size);
        let job = self.generator.require(&mut source, recipe).map(|made| Job {
            index,
            rank: index
                + if schedule.is_scout(place) { schedule.first_small_inputs() - place } else { 0 },
            known: made.reference(),
            input: made.input,
            size: self.generator.knows_sizes().then_some(size),
            provenance: Some(provenance),
            path: None,
        });
        tally.discards += source.discards();
        Some((index, job))
    }

    fn next_enumerated(&self) -> Option<(u64, Result<Job, Fault>)> {
        let mut enumeration = lock(&self.enumeration);
        let (odometer, seen) = enumeration.as_mut()?;
        let input = loop {
            match odometer.turn(|source| self.generator.generate(source, Recipe::default())) {
                Some(Ok(Some(made))) if seen.insert(fingerprint(&made.input)) => {
                    if (seen.len() as u64 - 1) % self.shard.count == self.shard.index {
                        break Ok(made.input);
                    }
                }
                Some(Ok(_)) if self.deadline.is_none_or(|end| Instant::now() < end) => {}
                Some(Ok(_)) => return None,
                Some(Err(fault)) => break Err(fault),
                None => return enumeration.take().and(None),
            }
        };
        let Some(index) = self.claim() else {
            // This input will never be judged, so the rest running out must not count as finishing.
            *odometer = Odometer::new();
            seen.clear();
            return None;
        };
        let size = Some(Size::Tiny);
        Some((
            index,
            input.map(|input| Job {
                index,
                rank: index,
                input,
                known: None,
                size,
                provenance: None,
                path: None,
            }),
        ))
    }

    fn judge(&self, mut job: Job, tally: &mut Tally) -> Result<(), Fault> {
        match (&job.path, &self.subject.validator) {
            (None, _) => self.subject.require_fair(&job.input).map_err(|fault| {
                let Some(Method::Family(place)) = job.provenance.map(|it| it.recipe.method) else {
                    return fault;
                };
                let family = &self.generator.families()[place].name;
                Fault { message: format!("in the family {family}, {fault}"), ..fault }
            })?,
            (Some(path), Some(validator)) => {
                let invalid =
                    |flaw| Fault::new(format!("{path} is invalid: {flaw}")).on(&job.input);
                validator.validate(&job.input, Strictness::Lenient)?.map_err(invalid)?;
            }
            (Some(_), None) => {}
        }
        if self.programs.len() > 1 && job.known.is_none() {
            job.known = self.subject.reference(&job.input)?;
        }
        tally.count_input(self.subject, &job.input, job.size);
        let mut counted = false;
        for (place, program) in self.programs.iter().enumerate() {
            let failed_at = self.failed_at[place].load(Relaxed);
            let failed_before =
                || lock(&self.found)[place].as_ref().is_some_and(|best| best.index < job.index);
            if failed_at < job.rank || (failed_at == job.rank && failed_before()) {
                continue;
            }
            match self.subject.judge(*program, &job.input, job.known.clone())? {
                Outcome::Failed(finding) => self.record(place, &job, *finding),
                passed => counted = counted || tally.count_pass(&passed),
            }
        }
        Ok(())
    }

    fn record(&self, program: usize, job: &Job, finding: Finding) {
        let mut found = lock(&self.found);
        let rank = self.failed_at[program].fetch_min(job.rank, Relaxed);
        if found[program].as_ref().is_none_or(|best| (job.rank, job.index) < (rank, best.index)) {
            let (index, provenance, path) = (job.index, job.provenance, job.path.clone());
            found[program] = Some(Found { index, finding, provenance, path });
        }
        let last_failure = self.failed_at.iter().map(|at| at.load(Relaxed)).max();
        self.end.fetch_min(last_failure.unwrap_or(u64::MAX), Relaxed);
    }
}
