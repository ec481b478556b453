//! The counts of each campaign and shard. A process has a file of its own, which only grows.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use hardcase_harness::Shard;
use hardcase_harness::disk::{entries, write_whole};
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, folder, load, unwritable};
use crate::error::Result;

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
pub struct Run {
    version: u32,
    id: String,
    /// How many times it has been saved. Of two copies, the later one wins.
    pub saves: u64,
    pub command: String,
    /// From 1, and out of how many.
    pub shard: (u64, u64),
    pub problems: BTreeMap<String, Record>,
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs())
}

impl Run {
    pub fn new(command: &str, shard: Shard) -> Self {
        let id = format!("{}-{:016x}", now(), RandomState::new().hash_one(std::process::id()));
        Self {
            version: FORMAT_VERSION,
            id,
            saves: 0,
            command: command.to_owned(),
            shard: (shard.index + 1, shard.count),
            problems: BTreeMap::new(),
        }
    }

    pub fn all(root: &Path) -> Result<Vec<Self>> {
        entries(&root.join("runs")).iter().map(|path| load(path)).collect()
    }

    /// For a shard of `verify` or `stress`: each problem's name, cases and seconds.
    pub fn note_shard<'a>(
        command: &str,
        shard: Option<Shard>,
        counts: impl IntoIterator<Item = (&'a str, u64, f64)>,
    ) -> Result<()> {
        let Some(mut run) = shard.map(|shard| Self::new(command, shard)) else { return Ok(()) };
        run.problems.extend(counts.into_iter().map(|(name, cases, seconds)| {
            (name.to_owned(), Record { cases, seconds, ..Record::default() })
        }));
        run.save()
    }

    pub fn save(&mut self) -> Result<()> {
        self.saves += 1;
        let json = serde_json::to_vec(self).expect("a run is plain data");
        folder("runs")
            .and_then(|runs| write_whole(&runs.join(format!("{}.json", self.id)), &json))
            .map_err(unwritable)
    }
}

/// Each problem's counts over all of `runs`.
pub fn totals(runs: &[Run]) -> BTreeMap<String, Record> {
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
            Run { problems: [("p".into(), record)].into(), ..Run::new("fuzz", Shard::default()) }
        };
        let totals = totals(&[run(&[(1.0, 5), (1.01, 6), (4.0, 9)]), run(&[(1.0, 9), (2.0, 11)])]);
        assert_eq!(totals["p"].coverage, [(1.0, 6), (4.0, 9), (12.0, 11)]);
    }
}
