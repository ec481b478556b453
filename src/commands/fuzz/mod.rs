//! `fuzz`: a campaign that shares its time among targets, and can be stopped and resumed.

mod cargo;
mod folder;

use std::fmt::Write;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hardcase_core::derive_seed;
use hardcase_harness::{in_parallel, interrupted};
use serde_json::json;

use super::Status;
use crate::args::Fuzz;
use crate::error::Result;
use crate::open::Opener;
use crate::state::{self, Record, Run, findings::Kept};
use crate::ui::{BAD, Console, GOOD, Progress, Table, excerpt, grouped, plain};

/// Long enough to outweigh starting, and short enough that a kill loses few counts.
const SLICE: std::ops::RangeInclusive<u64> = 1..=60;
/// While its coverage grows, a target gets this many times the others' time.
const FAVOUR: u32 = 4;

trait Target: Sync {
    fn name(&self) -> &str;

    /// `None` if there is nothing left to try. `earlier` is what this run has met so far.
    fn run(&self, time: Duration, seed: u64, earlier: &Record) -> Result<Option<Slice>>;

    fn minimise(&self) -> Result<()> {
        Ok(())
    }
}

struct Slice {
    cases: u64,
    /// Each growth of coverage: when, and to how many edges.
    coverage: Vec<(Duration, u64)>,
    findings: Vec<Kept>,
}

/// Whose turn it is. The target that has been charged least goes next.
#[derive(Clone, Default)]
struct Account {
    charged: Duration,
    slices: u64,
    is_done: bool,
}

struct Campaign<'a> {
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
    error: Option<crate::error::Error>,
}

pub fn run(opener: &Opener, args: &Fuzz, console: &Console) -> Result<Status> {
    Run::all(state::root())?;
    let (shard, jobs) = (args.shard.unwrap_or_default(), args.jobs.count());
    let is_own = |name: &&String| {
        Path::new(name).exists() && !opener.catalogue.iter().any(|it| it.name == **name)
    };
    let (own, named): (Vec<_>, Vec<_>) = args.problems.iter().partition(is_own);
    let mut targets = own
        .iter()
        .map(|name| folder::target(opener, name, &args.overrides, jobs))
        .collect::<Result<Vec<_>>>()?;
    if own.is_empty() || !named.is_empty() {
        targets.extend(cargo::targets(args.fuzz_dir.as_deref(), &named)?);
    }
    // With fewer targets than shards, all take every target, and differ in their seeds.
    if targets.len() as u64 >= shard.count {
        targets =
            targets.into_iter().skip(shard.index as usize).step_by(shard.count as usize).collect();
    }

    let (started, seed) = (Instant::now(), crate::args::seed_or_fresh(args.seed));
    let slice = (args.time.as_secs() / 3).saturating_mul(jobs as u64) / targets.len().max(1) as u64;
    let books = Books {
        accounts: vec![Account::default(); targets.len()],
        run: Run::new("fuzz", shard),
        findings: Vec::new(),
        error: None,
    };
    let campaign = Campaign {
        targets: &targets,
        slice: Duration::from_secs(slice.clamp(*SLICE.start(), *SLICE.end())),
        deadline: started + args.time.min(Duration::from_secs(u32::MAX.into())),
        seed: derive_seed(seed, shard.index),
        books: books.into(),
    };
    let progress = Progress::new("fuzz", Some(args.time), None);
    std::thread::scope(|scope| {
        (0..jobs).for_each(|_| _ = scope.spawn(|| campaign.work(&progress)))
    });
    let Books { run, findings, error, .. } =
        campaign.books.into_inner().unwrap_or_else(|it| it.into_inner());
    error.filter(|_| !interrupted()).map_or(Ok(()), Err)?;
    progress.say("minimising the corpora");
    let minimised = in_parallel(jobs, &targets, |target| Ok(target.minimise()));
    minimised.into_iter().flatten().filter(|_| !interrupted()).try_for_each(|result| result)?;
    drop(progress);

    let totals = state::totals(&Run::all(state::root())?);
    let (cases, seconds) =
        (run.problems.values().map(|it| it.cases).sum::<u64>(), started.elapsed().as_secs_f64());
    let page = || {
        let mut table =
            Table::new(&["target", "cases", "cases/s", "edges", "findings", "cases in all"]);
        for (name, it) in &run.problems {
            let counts = [
                it.cases,
                (it.cases as f64 / it.seconds) as u64,
                it.edges(),
                it.hits.len() as u64,
                totals.get(name).map_or(0, |it| it.cases),
            ];
            table.row([name.clone()].into_iter().chain(counts.map(grouped)));
        }
        let mut page = table.render();
        for Kept { path, input, record } in &findings {
            let field = |name: &str| plain(record[name].as_str().unwrap_or_default());
            let title = format!(
                "{BAD}{}{BAD:#}: {}, on {}",
                field("verdict"),
                field("program"),
                field("problem")
            );
            let _ = write!(
                page,
                "\n{title}\n{}  = why: {}\n  = saved: {}\n",
                excerpt("input", input, 0),
                field("reason"),
                plain(&path.display().to_string())
            );
        }
        let style = if findings.is_empty() { GOOD } else { BAD };
        format!(
            "{page}\n{style}{} findings{style:#} in {} cases, {seconds:.1} s, seed {seed}\n",
            findings.len(),
            grouped(cases)
        )
    };
    console.result(page, || {
        let problems = run.problems.iter().map(|(name, it)| json!({ "name": name, "cases": it.cases, "seconds": it.seconds, "edges": it.edges(), "cases_in_all": totals.get(name).map(|it| it.cases) }));
        json!({ "seed": seed, "cases": cases, "seconds": seconds, "problems": Vec::from_iter(problems), "findings": Vec::from_iter(findings.iter().map(|it| &it.record)) })
    });
    Ok(Status::after_search(findings.iter().any(|it| it.record["meant_to_fail"] != true), true))
}

impl Campaign<'_> {
    fn books(&self) -> std::sync::MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(|it| it.into_inner())
    }

    fn work(&self, progress: &Progress) {
        while let Some((place, seed, earlier)) = self.next_turn() {
            let (started, target) = (Instant::now(), &self.targets[place]);
            let slice = target.run(
                self.slice.min(self.deadline.saturating_duration_since(started)),
                seed,
                &earlier,
            );
            let mut books = self.books();
            if let Err(error) =
                slice.and_then(|slice| self.enter(&mut books, place, slice, started.elapsed()))
            {
                books.error.get_or_insert(error);
            }
            progress.cases(books.run.problems.values().map(|it| it.cases).sum());
        }
    }

    fn next_turn(&self) -> Option<(usize, u64, Record)> {
        let mut books = self.books();
        let is_late = Instant::now() + self.slice.min(Duration::from_secs(1)) / 2 >= self.deadline
            && books.accounts.iter().any(|it| it.slices > 0);
        let is_over = interrupted() || books.error.is_some() || is_late;
        let open = books.accounts.iter_mut().enumerate().filter(|it| !it.1.is_done && !is_over);
        let (place, account) = open.min_by_key(|it| (it.1.slices > 0, it.1.charged))?;
        // A whole slice, even if a failure ends it at once: a broken target must not take every turn.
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
