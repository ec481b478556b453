//! Deals time out among targets in slices, and stores the counts after each.

mod cargo;
mod folder;

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use cargo::cargo_targets;
pub use folder::folder_target;
use hardcase_core::{Fault, derive_seed, lock};

use crate::context::{Context, Event};
use crate::search::{Budget, Shard};
use crate::store::{Ledger, Store, StoredFinding};

/// Long enough to outweigh starting, and short enough that a kill loses few counts.
const SLICE: std::ops::RangeInclusive<u64> = 1..=60;
/// While its coverage grows, a target gets this many times the others' time.
const FAVOUR: u32 = 4;

pub trait Target: Sync {
    fn name(&self) -> &str;

    /// `None` if there is nothing left to try.
    fn run(&self, time: Duration, seed: u64) -> Result<Option<Slice>, Fault>;

    fn minimise(&self) -> Result<(), Fault> {
        Ok(())
    }
}

pub struct Slice {
    pub cases: u64,
    /// Each growth of coverage: when, and to how many edges.
    pub coverage: Vec<(Duration, u64)>,
    pub findings: Vec<StoredFinding>,
}

/// Whose turn it is. The target that has been charged least goes next.
#[derive(Clone, Default)]
struct Account {
    charged: Duration,
    slices: u64,
    is_done: bool,
}

struct Campaign<'a> {
    context: &'a Context,
    store: &'a Store,
    targets: &'a [Box<dyn Target>],
    slice: Duration,
    deadline: Instant,
    seed: u64,
    books: Mutex<Books>,
}

struct Books {
    accounts: Vec<Account>,
    ledger: Ledger,
    findings: Vec<StoredFinding>,
    /// Why the campaign cannot go on.
    fault: Option<Fault>,
}

/// Fuzzes this shard's part of `targets`, and gives its counts and the findings that it met.
pub fn run(
    context: &Context,
    store: &Store,
    mut targets: Vec<Box<dyn Target>>,
    shard: Shard,
    time: Duration,
    seed: u64,
) -> Result<(Ledger, Vec<StoredFinding>), Fault> {
    // With fewer targets than shards, all take every target, and differ in their seeds.
    if targets.len() as u64 >= shard.count {
        targets =
            targets.into_iter().skip(shard.index as usize).step_by(shard.count as usize).collect();
    }
    let _activity = context.begin("fuzz", Budget::of_time(time));
    // A third of the time gives each target a turn, and leaves the rest for those that grow.
    let slice =
        (time.as_secs() / 3).saturating_mul(context.jobs as u64) / targets.len().max(1) as u64;
    let accounts = vec![Account::default(); targets.len()];
    let campaign = Campaign {
        context,
        store,
        targets: &targets,
        slice: Duration::from_secs(slice.clamp(*SLICE.start(), *SLICE.end())),
        deadline: Instant::now() + time.min(Duration::from_secs(u32::MAX.into())),
        seed: derive_seed(seed, shard.index),
        books: Books {
            accounts,
            ledger: Ledger::new("fuzz", shard),
            findings: Vec::new(),
            fault: None,
        }
        .into(),
    };
    std::thread::scope(|scope| (0..context.jobs).for_each(|_| _ = scope.spawn(|| campaign.work())));
    let books = campaign.books.into_inner().expect("a job's panic ends the scope");
    context.say("minimising the corpora");
    let minimised =
        books.fault.map_or_else(|| context.map(&targets, |target| target.minimise()), Err);
    context.unless_cancelled(minimised)?;
    Ok((books.ledger, books.findings))
}

impl Campaign<'_> {
    fn work(&self) {
        while let Some((place, seed)) = self.next_turn() {
            let (started, target) = (Instant::now(), &self.targets[place]);
            let slice =
                target.run(self.slice.min(self.deadline.saturating_duration_since(started)), seed);
            let mut books = lock(&self.books);
            if let Err(fault) =
                slice.and_then(|slice| self.enter(&mut books, place, slice, started.elapsed()))
            {
                books.fault.get_or_insert(fault);
            }
            let cases = books.ledger.problems.values().map(|record| record.cases).sum();
            self.context.sink.tell(Event::Judged { cases });
        }
    }

    fn next_turn(&self) -> Option<(usize, u64)> {
        let mut books = lock(&self.books);
        let is_late = Instant::now() + self.slice.min(Duration::from_secs(1)) / 2 >= self.deadline
            && books.accounts.iter().any(|account| account.slices > 0);
        let is_over = self.context.is_cancelled() || books.fault.is_some() || is_late;
        let open = books
            .accounts
            .iter_mut()
            .enumerate()
            .filter(|(_, account)| !account.is_done && !is_over);
        let (place, account) =
            open.min_by_key(|(_, account)| (account.slices > 0, account.charged))?;
        // A whole slice, even if a failure ends it at once: a broken target must not take every
        // turn.
        (account.charged, account.slices) = (account.charged + self.slice, account.slices + 1);
        let seed = derive_seed(derive_seed(self.seed, place as u64), account.slices);
        Some((place, seed))
    }

    fn enter(
        &self,
        books: &mut Books,
        place: usize,
        slice: Option<Slice>,
        elapsed: Duration,
    ) -> Result<(), Fault> {
        let Some(slice) = slice else {
            books.accounts[place].is_done = true;
            return Ok(());
        };
        let record =
            books.ledger.problems.entry(self.targets[place].name().to_owned()).or_default();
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
            books.findings.retain(|kept| kept.path != finding.path);
            books.findings.push(finding);
        }
        self.store.save(&mut books.ledger)
    }
}
