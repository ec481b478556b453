//! How far `hack` has come with each submission, and the tests that it has found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use hardcase_core::{Basis, Fault, Reference};
use hardcase_disk::{Loaded, entries};
use serde::{Deserialize, Serialize};

use super::{Store, load, to_json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    #[serde(rename = "exposed")]
    Exposed,
    #[serde(rename = "fails a stored test")]
    FailsAStoredTest,
    #[serde(rename = "cannot be built")]
    CannotBeBuilt,
    #[serde(rename = "passes")]
    Passes,
}

/// A verdict's name, if it came to one, and the reason.
type Failure = (Option<String>, String);

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub program: String,
    pub standing: Standing,
    pub cases: u64,
    /// These two are of one that is never searched.
    pub stored_test: Option<String>,
    pub failure: Option<Failure>,
    /// These two are by the hash of a killer.
    pub fails: BTreeMap<String, Failure>,
    tried: BTreeSet<String>,
}

impl Progress {
    pub fn new(program: &str) -> Self {
        let (cases, stored_test, failure, fails, tried) = Default::default();
        Self {
            program: program.to_owned(),
            standing: Standing::Passes,
            cases,
            stored_test,
            failure,
            fails,
            tried,
        }
    }

    pub fn has_tried(&self, killer: &str) -> bool {
        self.tried.contains(killer)
    }

    pub fn note(&mut self, killer: &str, failure: Option<Failure>) {
        self.tried.insert(killer.to_owned());
        if let Some(failure) = failure {
            self.standing = Standing::Exposed;
            self.fails.insert(killer.to_owned(), failure);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Killer {
    answered_by: String,
}

/// Those of one problem under one set of flags.
pub struct Hacks {
    store: Store,
    folder: PathBuf,
}

impl Store {
    pub(crate) fn hacks(&self, key: &str) -> Result<Hacks, Fault> {
        Ok(Hacks { store: self.clone(), folder: self.folder(format!("hacks/{}", &key[..16]))? })
    }

    /// Of every search that is stored.
    pub(crate) fn exposed(&self) -> Result<BTreeSet<String>, Fault> {
        let files =
            entries(&self.root.join("hacks")).into_iter().flat_map(|folder| entries(&folder));
        let all = files
            .filter(|path| path.extension() == Some("program".as_ref()))
            .map(|path| load::<Progress>(&path));
        let all = all.collect::<Result<Vec<_>, _>>()?.into_iter();
        Ok(all.filter(|own| own.standing == Standing::Exposed).map(|own| own.program).collect())
    }
}

impl Hacks {
    fn file(&self, name: &str, ending: &str) -> PathBuf {
        self.folder.join(name).with_extension(ending)
    }

    pub(crate) fn progress(&self, key: &str) -> Result<Option<Progress>, Fault> {
        Some(self.file(key, "program"))
            .filter(|path| path.exists())
            .map(|path| load(&path))
            .transpose()
    }

    pub(crate) fn keep(&self, key: &str, progress: &Progress) -> Result<(), Fault> {
        self.store.write(&self.file(key, "program"), &to_json(progress))
    }

    /// Its record comes last, so that a kill leaves none without its files.
    pub(crate) fn keep_killer(
        &self,
        hash: &str,
        input: &[u8],
        answer: &Reference,
    ) -> Result<(), Fault> {
        let record = to_json(&Killer { answered_by: answer.basis.name().to_owned() });
        let files = [("in", input), ("ans", &answer.answer), ("test", &record)];
        files
            .into_iter()
            .try_for_each(|(ending, bytes)| self.store.write(&self.file(hash, ending), bytes))
    }

    /// Each with its hash.
    pub(crate) fn killers(&self) -> Result<Vec<(String, Vec<u8>, Reference)>, Fault> {
        let records = entries(&self.folder)
            .into_iter()
            .filter(|path| path.extension() == Some("test".as_ref()));
        let all = records.map(|path| {
            let Killer { answered_by } = load(&path)?;
            let basis = Basis::ALL
                .into_iter()
                .find(|basis| basis.name() == answered_by)
                .unwrap_or(Basis::Solver);
            let read = |ending| Loaded::raw(&path.with_extension(ending)).map(|file| file.bytes);
            let hash = path.file_stem().unwrap_or_default().display().to_string();
            Ok((hash, read("in")?, Reference { answer: read("ans")?, basis }))
        });
        all.collect()
    }
}
