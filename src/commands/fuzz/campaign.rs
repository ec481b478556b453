//! Deals time out among targets in slices, and stores the counts after each.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use hardcase_core::{derive_seed, lock};
use hardcase_harness::interrupted;

use crate::error::{Error, Result};
use crate::state::findings::Kept;
use crate::state::{Record, Run};
use crate::ui::Progress;

/// Long enough to outweigh starting, and short enough that a kill loses few counts.
const SLICE: std::ops::RangeInclusive<u64> = 1..=60;
/// While its coverage grows, a target gets this many times the others' time.
const FAVOUR: u32 = 4;

pub trait Target: Sync {
    fn name(&self) -> &str;

    /// `None` if there is nothing left to try. `earlier` is what this run has met so far.
    fn run(&self, time: Duration, seed: u64, earlier: &Record) -> Result<Option<Slice>>;

    fn minimise(&self) -> Result<()> {
        Ok(())
    }
}

pub struct Slice {
    pub cases: u64,
    /// Each growth of coverage: when, and to how many edges.
    pub coverage: Vec<(Duration, u64)>,
    pub findings: Vec<Kept>,
}

/// Whose turn it is. The target that has been charged least goes next.
#[derive(Clone, Default)]
struct Account {
    charged: Duration,
    slices: u64,
    is_done: bool,
}

pub struct Campaign<'a> {
    jobs: usize,
    targets: &'a [Box<dyn Target + 'a>],
    slice: Duration,
    deadline: Instant,
    seed: u64,
    books: Mutex<Books>,
}

struct Books {
    accounts: Vec<Account>,
    run: Run,
    findings: Vec<Kept>,
    /// Why the campaign cannot go on.
    error: Option<Error>,
}

impl<'a> Campaign<'a> {
    pub fn new(
        targets: &'a [Box<dyn Target + 'a>],
        run: Run,
        time: Duration,
        jobs: usize,
        seed: u64,
    ) -> Self {
        // A third of the time gives each target a turn, and leaves the rest for those that grow.
        let slice = (time.as_secs() / 3).saturating_mul(jobs as u64) / targets.len().max(1) as u64;
        let accounts = vec![Account::default(); targets.len()];
        Self {
            jobs,
            targets,
            slice: Duration::from_secs(slice.clamp(*SLICE.start(), *SLICE.end())),
            deadline: Instant::now() + time.min(Duration::from_secs(u32::MAX.into())),
            seed,
            books: Books { accounts, run, findings: Vec::new(), error: None }.into(),
        }
    }

    pub fn run(self, progress: &Progress) -> Result<(Run, Vec<Kept>)> {
        std::thread::scope(|scope| {
            (0..self.jobs).for_each(|_| _ = scope.spawn(|| self.work(progress)))
        });
        let books = self.books.into_inner().expect("a job's panic ends the scope");
        books.error.filter(|_| !interrupted()).map_or(Ok((books.run, books.findings)), Err)
    }

    fn work(&self, progress: &Progress) {
        while let Some((place, seed, earlier)) = self.next_turn() {
            let (started, target) = (Instant::now(), &self.targets[place]);
            let slice = target.run(
                self.slice.min(self.deadline.saturating_duration_since(started)),
                seed,
                &earlier,
            );
            let mut books = lock(&self.books);
            if let Err(error) =
                slice.and_then(|slice| self.enter(&mut books, place, slice, started.elapsed()))
            {
                books.error.get_or_insert(error);
            }
            progress.cases(books.run.problems.values().map(|it| it.cases).sum());
        }
    }

    fn next_turn(&self) -> Option<(usize, u64, Record)> {
        let mut books = lock(&self.books);
        let is_late = Instant::now() + self.slice.min(Duration::from_secs(1)) / 2 >= self.deadline
            && books.accounts.iter().any(|it| it.slices > 0);
        let is_over = interrupted() || books.error.is_some() || is_late;
        let open = books.accounts.iter_mut().enumerate().filter(|it| !it.1.is_done && !is_over);
        let (place, account) = open.min_by_key(|it| (it.1.slices > 0, it.1.charged))?;
        // A whole slice, even if a failure ends it at once: a broken target must not take every
        // turn.
        (account.charged, account.slices) = (account.charged + self.slice, account.slices + 1);
        let seed = derive_seed(derive_seed(self.seed, place as u64), account.slices);
        Some((
            place,
            seed,
            books.run.problems.get(self.targets[place].name()).cloned().unwrap_or_default(),
        ))
    }

    fn enter(
        &self,
        books: &mut Books,
        place: usize,
        slice: Option<Slice>,
        elapsed: Duration,
    ) -> Result<()> {
        let Some(slice) = slice else {
            books.accounts[place].is_done = true;
            return Ok(());
        };
        let record = books.run.problems.entry(self.targets[place].name().to_owned()).or_default();
        let edges_before = record.edges();
        for (time, edges) in slice.coverage {
            record.note_coverage(record.seconds + time.as_secs_f64(), edges);
        }
        if record.edges() > edges_before {
            books.accounts[place].charged -= self.slice - self.slice / FAVOUR;
        }
        record.cases += slice.cases;
        record.seconds += elapsed.as_secs_f64();
        for finding in slice.findings {
            *record.hits.entry(finding.name()).or_default() += 1;
            books.findings.retain(|it| it.path != finding.path);
            books.findings.push(finding);
        }
        books.run.save()
    }
}
