//! The counts of each campaign and shard. A process has a file of its own, which only grows.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};

use hardcase_core::Fault;
use hardcase_disk::entries;
use serde::{Deserialize, Serialize};

use super::{Store, load, to_json};
use crate::search::Shard;

/// Growth within this share of the time so far counts as one step, which bounds the number of
/// steps.
const ONE_STEP: f64 = 0.05;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub cases: u64,
    pub seconds: f64,
    /// Each growth of coverage: after how many of the seconds, and to how many edges.
    pub coverage: Vec<(f64, u64)>,
    /// How often each stored finding was met.
    pub hits: BTreeMap<String, u64>,
}

impl Record {
    pub fn edges(&self) -> u64 {
        self.coverage.iter().map(|point| point.1).max().unwrap_or(0)
    }

    pub fn note_coverage(&mut self, seconds: f64, edges: u64) {
        match self.coverage.last_mut() {
            Some(last) if edges <= last.1 => {}
            Some(last) if seconds <= last.0 * (1.0 + ONE_STEP) => last.1 = edges,
            _ => self.coverage.push((seconds, edges)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ledger {
    id: String,
    /// How many times it has been saved. Of two copies, the later one wins.
    pub saves: u64,
    pub command: String,
    /// From 1, and out of how many.
    pub shard: (u64, u64),
    pub problems: BTreeMap<String, Record>,
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

impl Ledger {
    pub fn new(command: &str, shard: Shard) -> Self {
        let id = format!("{}-{:016x}", now(), RandomState::new().hash_one(std::process::id()));
        Self {
            id,
            saves: 0,
            command: command.to_owned(),
            shard: (shard.index + 1, shard.count),
            problems: BTreeMap::new(),
        }
    }
}

impl Store {
    pub fn ledgers(&self) -> Result<Vec<Ledger>, Fault> {
        entries(&self.root.join("runs")).iter().map(|path| load(path)).collect()
    }

    /// For a shard of `verify` or `stress`: each problem's name, cases and seconds.
    pub fn note_shard<'a>(
        &self,
        command: &str,
        shard: Shard,
        counts: impl IntoIterator<Item = (&'a str, u64, f64)>,
    ) -> Result<(), Fault> {
        let mut ledger = Ledger::new(command, shard);
        for (name, cases, seconds) in counts {
            ledger.problems.insert(name.to_owned(), Record { cases, seconds, ..Record::default() });
        }
        self.save(&mut ledger)
    }

    pub(crate) fn save(&self, ledger: &mut Ledger) -> Result<(), Fault> {
        ledger.saves += 1;
        self.write(&self.folder("runs")?.join(format!("{}.json", ledger.id)), &to_json(ledger))
    }
}

pub fn missing_shards(ledgers: &[Ledger]) -> Vec<String> {
    let mut seen = BTreeMap::<_, BTreeSet<_>>::new();
    for Ledger { command, shard: (number, count), .. } in ledgers {
        seen.entry((command, *count)).or_default().insert(number);
    }
    let missing = seen.iter().flat_map(|(&(command, count), seen)| {
        let numbers = (1..=count.min(10_000)).filter(|number| !seen.contains(number));
        numbers.map(move |number| format!("shard {number}/{count} of {command}"))
    });
    missing.collect()
}

/// Each problem's counts over all of `runs`.
pub fn totals(runs: &[Ledger]) -> BTreeMap<String, Record> {
    let mut totals = BTreeMap::<String, Record>::new();
    for (name, record) in runs.iter().flat_map(|run| &run.problems) {
        let total = totals.entry(name.clone()).or_default();
        for &(seconds, edges) in &record.coverage {
            total.note_coverage(total.seconds + seconds, edges);
        }
        (total.cases, total.seconds) =
            (total.cases.saturating_add(record.cases), total.seconds + record.seconds);

        record
            .hits
            .iter()
            .for_each(|(finding, hits)| *total.hits.entry(finding.clone()).or_default() += hits);
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_run_carries_the_curve_on() {
        let run = |coverage: &[(f64, u64)]| {
            let record = Record { seconds: 10.0, coverage: coverage.into(), ..Record::default() };
            Ledger {
                problems: [("p".into(), record)].into(),
                ..Ledger::new("fuzz", Shard::default())
            }
        };
        let totals = totals(&[run(&[(1.0, 5), (1.01, 6), (4.0, 9)]), run(&[(1.0, 9), (2.0, 11)])]);
        assert_eq!(totals["p"].coverage, [(1.0, 6), (4.0, 9), (12.0, 11)]);
    }
}
