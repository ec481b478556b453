//! A cargo-fuzz target in a campaign.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hardcase_core::{Fault, lock};
use hardcase_disk::entries;
use hardcase_package::suggest;

use super::{Slice, Target};
use crate::cargo_fuzz::{CargoFuzz, Failure};
use crate::context::Context;
use crate::search::Budget;
use crate::store::{FindingRecord, Store, StoredFinding};

/// A corpus that outgrows this is minimised at once, rather than at the end.
const MOST_FILES: usize = 5_000;
/// A hang takes seconds to shrink, so after this many of one cause they are only counted.
const MOST_SHRUNK: u64 = 2;

struct Fuzzer {
    cargo: Arc<CargoFuzz>,
    store: Store,
    name: String,
    corpus: PathBuf,
    /// How often each cause has been met.
    causes: Mutex<HashMap<String, u64>>,
}

/// Builds the `named` targets of the fuzz crate in `folder`, or all.
pub fn cargo_targets(
    context: &Context,
    store: &Store,
    folder: Option<&Path>,
    named: &[&String],
) -> Result<Vec<Box<dyn Target>>, Fault> {
    let cargo = Arc::new(CargoFuzz::find(&context.host, folder)?);
    let all = cargo.targets()?;
    let find = |name: &&String| {
        let known = all.iter().find(|known| known.replace('_', "-") == name.replace('_', "-"));
        known.cloned().ok_or_else(|| {
            suggest::unknown("fuzz target", &Vec::from_iter(all.iter().map(String::as_str)), name)
        })
    };
    let chosen = named.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let _activity = context.begin("building the fuzz targets", Budget::default());
    chosen.is_empty().then(|| cargo.build(None)).transpose()?;
    chosen.iter().try_for_each(|name| cargo.build(Some(name)))?;
    let targets = if chosen.is_empty() { all } else { chosen }.into_iter().map(|name| {
        let corpus = std::path::absolute(store.folder(format!("corpus/{name}"))?)
            .map_err(|error| store.unwritable(error))?;
        Ok(Box::new(Fuzzer {
            cargo: cargo.clone(),
            store: store.clone(),
            name,
            corpus,
            causes: Mutex::default(),
        }) as _)
    });
    targets.collect()
}

impl Fuzzer {
    fn keep(&self, failure: Failure) -> Result<StoredFinding, Fault> {
        let mut record = FindingRecord::bare(&self.name, "the solver".to_owned(), failure.finding);
        let cause = record.cause();
        // It is stored first, so that a kill while it is being shrunk does not lose it.
        let kept = self.store.keep_as(&cause, record.clone())?;
        let times =
            *lock(&self.causes).entry(cause.clone()).and_modify(|times| *times += 1).or_insert(1);
        let Some(call) = failure.fatal_call.filter(|_| times <= MOST_SHRUNK) else {
            return Ok(kept);
        };
        record.finding.input =
            self.cargo.shrink_fatal(&self.name, &call.input, record.finding.verdict)?;
        self.store.keep_as(&cause, record)
    }
}

impl Target for Fuzzer {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, time: Duration, seed: u64) -> Result<Option<Slice>, Fault> {
        let fuzzed = self.cargo.fuzz(&self.name, &self.corpus, time, seed)?;
        let findings =
            Vec::from_iter(fuzzed.failure.map(|failure| self.keep(failure)).transpose()?);
        if entries(&self.corpus).len() > MOST_FILES {
            self.minimise()?;
        }
        Ok(Some(Slice { cases: fuzzed.cases, coverage: fuzzed.coverage, findings }))
    }

    /// Two at once could each remove what the other keeps, so the second leaves it.
    fn minimise(&self) -> Result<(), Fault> {
        let Ok(Some(_lock)) = hardcase_disk::try_lock(&self.corpus) else { return Ok(()) };
        self.cargo.minimise(&self.name, &self.corpus)
    }
}
