//! A cargo-fuzz target in a campaign.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hardcase_core::Finding;
use hardcase_harness::disk::entries;
use hardcase_harness::{CargoFuzz, Failure};
use serde_json::json;

use super::campaign::{Slice, Target};
use crate::error::Result;
use crate::open::suggest;
use crate::state::findings::{self, Kept};
use crate::state::{self, Record, unwritable};
use crate::ui::{Progress, text};

/// A corpus that outgrows this is minimised at once, rather than at the end.
const MOST_FILES: usize = 5_000;
/// A hang takes seconds to shrink, so after this many of one cause they are only counted.
const MOST_SHRUNK: u64 = 2;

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

impl Fuzzer {
    fn keep(&self, failure: Failure, earlier: &Record) -> Result<Kept> {
        let Finding { verdict, reason, input, expected, actual } = &failure.finding;
        let answer = expected.as_ref().map(|known| &known.answer[..]);
        let record = json!({
            "problem": self.name,
            "program": "the solver",
            "verdict": verdict.name(),
            "reason": reason,
            "expected": answer.map(text),
            "basis": expected.as_ref().map(|known| known.basis.name()),
            "actual": actual.as_deref().map(text),
        });
        let cause = findings::cause(&record);
        let keep = |input: &[u8]| {
            let mut record = record.clone();
            record["input"] = String::from_utf8_lossy(input).into();
            findings::keep(&cause, input, answer, record).map_err(unwritable)
        };
        // It is stored first, so that a kill while it is being shrunk does not lose it.
        let kept = keep(input)?;
        match failure
            .fatal_call
            .filter(|_| earlier.hits.get(&cause).is_none_or(|&hits| hits < MOST_SHRUNK))
        {
            Some(call) => keep(&self.cargo.shrink_fatal(&self.name, &call.input, *verdict)?),
            None => Ok(kept),
        }
    }
}

impl Target for Fuzzer {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, time: Duration, seed: u64, earlier: &Record) -> Result<Option<Slice>> {
        let fuzzed = self.cargo.fuzz(&self.name, &self.corpus, time, seed)?;
        let findings = fuzzed.failure.map(|failure| self.keep(failure, earlier)).transpose()?;
        let slice = Slice {
            cases: fuzzed.cases,
            coverage: fuzzed.coverage,
            findings: Vec::from_iter(findings),
        };
        if entries(&self.corpus).len() > MOST_FILES {
            self.minimise()?;
        }
        Ok(Some(slice))
    }

    /// Two at once could each remove what the other keeps, so the second leaves it.
    fn minimise(&self) -> Result<()> {
        let lock = std::fs::File::open(&self.corpus).map_err(unwritable)?;
        if lock.try_lock().is_ok() {
            self.cargo.minimise(&self.name, &self.corpus)?;
        }
        Ok(())
    }
}
