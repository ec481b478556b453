//! The counts of each campaign and shard. A process has a file of its own, which only grows.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use hardcase_harness::Shard;
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, entries, folder, load, unwritable, write_whole};
use crate::error::Result;

const MOST_POINTS: usize = 400;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub cases: u64,
    pub seconds: f64,
    /// Unix time, and the edges covered by then.
    pub coverage: Vec<(u64, u64)>,
    /// How often each stored finding was met.
    pub hits: BTreeMap<String, u64>,
}

impl Record {
    pub fn edges(&self) -> u64 {
        self.coverage.iter().map(|point| point.1).max().unwrap_or(0)
    }

    pub fn note_coverage(&mut self, edges: u64) {
        if self.coverage.len() >= MOST_POINTS {
            self.coverage = self.coverage.iter().copied().step_by(2).collect();
        }
        self.coverage.push((now(), edges));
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
        (total.cases, total.seconds) =
            (total.cases.saturating_add(record.cases), total.seconds + record.seconds);
        total.coverage.extend(&record.coverage);
        record
            .hits
            .iter()
            .for_each(|(finding, hits)| *total.hits.entry(finding.clone()).or_default() += hits);
    }
    totals
}
