//! A cargo-fuzz target in a campaign.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hardcase_harness::CargoFuzz;
use serde_json::json;

use super::{Slice, Target};
use crate::error::Result;
use crate::open::suggest;
use crate::state::{self, Record, findings, unwritable};
use crate::ui::Progress;

/// A corpus that outgrows this is minimised at once, rather than at the end.
const MOST_FILES: usize = 5_000;
/// A hang takes seconds to shrink, so after this many of one cause they are only counted.
const MOST_SHRUNK: u64 = 3;

struct Fuzzer {
    cargo: Arc<CargoFuzz>,
    name: String,
    corpus: PathBuf,
}

/// Builds the `named` targets, or all.
pub(super) fn targets<'a>(
    folder: Option<&Path>,
    named: &[&String],
) -> Result<Vec<Box<dyn Target + 'a>>> {
    let cargo = Arc::new(CargoFuzz::find(folder)?);
    let all = cargo.targets()?;
    let find = |name: &&String| {
        let known = all.iter().find(|it| it.replace('_', "-") == name.replace('_', "-"));
        known.cloned().ok_or_else(|| {
            suggest::unknown("fuzz target", &Vec::from_iter(all.iter().map(String::as_str)), name)
        })
    };
    let names = if named.is_empty() {
        all.clone()
    } else {
        named.iter().map(find).collect::<Result<_>>()?
    };
    let _progress = Progress::waiting("building the fuzz targets");
    if named.is_empty() {
        cargo.build(None)?
    } else {
        names.iter().try_for_each(|name| cargo.build(Some(name)))?
    }
    let targets = names.into_iter().map(|name| {
        let corpus = state::folder(&format!("corpus/{name}"))
            .and_then(std::path::absolute)
            .map_err(unwritable)?;
        Ok(Box::new(Fuzzer { cargo: cargo.clone(), name, corpus }) as Box<dyn Target>)
    });
    targets.collect()
}

fn scratch() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("hardcase-").tempdir().map_err(unwritable)
}

impl Target for Fuzzer {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, time: Duration, seed: u64, earlier: &Record) -> Result<Option<Slice>> {
        let scratch = scratch()?;
        let fuzzed = self.cargo.fuzz(&self.name, &self.corpus, scratch.path(), time, seed)?;
        let mut slice = Slice { cases: fuzzed.cases, edges: fuzzed.edges, findings: Vec::new() };
        if let Some(failure) = fuzzed.failure {
            let (basis, expected) = failure.expected.clone().unzip();
            let mut record = json!({
                "problem": self.name, "program": "the solver", "verdict": failure.verdict.name(), "reason": failure.reason,
                "expected": expected, "basis": basis, "actual": failure.actual,
            });
            let cause = findings::cause(&record);
            let known = earlier
                .hits
                .get(&cause)
                .is_some_and(|&hits| hits >= MOST_SHRUNK)
                .then(|| findings::stored(&cause))
                .flatten();
            slice.findings.push(match known {
                Some(kept) => kept,
                None => {
                    let input = failure.input.clone().map_or_else(
                        || self.cargo.text_of(&self.name, &failure, scratch.path()),
                        Ok,
                    )?;
                    record["input"] = input.as_str().into();
                    findings::keep(&cause, input.as_bytes(), record).map_err(unwritable)?
                }
            });
        }
        if state::entries(&self.corpus).len() > MOST_FILES {
            self.minimise()?;
        }
        Ok(Some(slice))
    }

    /// Two at once could each remove what the other keeps, so the second leaves it.
    fn minimise(&self) -> Result<()> {
        let lock = std::fs::File::open(&self.corpus).map_err(unwritable)?;
        if lock.try_lock().is_ok() {
            self.cargo.minimise(&self.name, &self.corpus, scratch()?.path())?;
        }
        Ok(())
    }
}
