//! What hardcase keeps between runs, in one folder that ignores itself.
//!
//! Every file is replaced whole, and is named after its contents or after the one process that
//! writes it. So a kill or a full disk loses nothing, and folders can be shared and joined.

mod findings;
pub mod hacks;
mod picture;
mod record;
mod runs;

use std::io;
use std::path::{Path, PathBuf};

pub use findings::{StoredFinding, safe_name};
use hardcase_core::Fault;
use hardcase_disk::{Loaded, RealPath, cannot_read, clear_litter, entries, sha256, write_whole};
pub use picture::Picture;
pub use record::{Conditions, FindingRecord, History};
pub use runs::{Ledger, Record, missing_shards, totals};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const FORMAT_VERSION: u32 = 1;
/// These hold a folder for each target or search, whose files are named after what they are of.
const CORPORA: [&str; 3] = ["corpus", "choices", "hacks"];

#[derive(Clone, Debug)]
pub struct Store {
    pub root: PathBuf,
}

/// Every stored JSON object says which version of its format it has.
#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    pub contents: T,
}

impl<T> From<T> for Versioned<T> {
    fn from(contents: T) -> Self {
        Self { version: FORMAT_VERSION, contents }
    }
}

impl Store {
    /// Removes what a killed run left here, and among temporary files.
    pub fn clear_litter(&self) {
        let targets = CORPORA.into_iter().flat_map(|kind| entries(&self.root.join(kind)));
        let kinds = ["", "findings", "runs", "audits", "slowest", "suites"]
            .map(|kind| self.root.join(kind));
        kinds
            .into_iter()
            .chain(targets)
            .chain([std::env::temp_dir()])
            .for_each(|folder| clear_litter(&folder));
    }

    /// A folder of the state, made if need be.
    pub(crate) fn folder(&self, name: impl AsRef<Path>) -> Result<PathBuf, Fault> {
        let folder = self.root.join(name);
        // A folder that holds other things is not hardcase's to hide.
        let is_new =
            std::fs::read_dir(&self.root).map_or(true, |mut entries| entries.next().is_none());
        std::fs::create_dir_all(&folder).map_err(|error| self.unwritable(error))?;
        is_new
            .then(|| self.write(&self.root.join(".gitignore"), b"*\n"))
            .transpose()
            .map(|_| folder)
    }

    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        write_whole(path, bytes).map_err(|error| self.unwritable(error))
    }

    pub(crate) fn unwritable(&self, error: io::Error) -> Fault {
        let root = self.root.display();
        Fault::new(format!("cannot write to {root}: {error}; all that was stored is still whole"))
    }

    /// The latest audit of each problem, as `audit --json` gives it.
    pub fn audits(&self) -> Result<Vec<Value>, Fault> {
        entries(&self.root.join("audits")).iter().map(|path| load(path)).collect()
    }

    pub fn keep_audit(&self, problem: &str, audit: &Value) -> Result<(), Fault> {
        self.write(
            &self.folder("audits")?.join(format!("{}.json", safe_name(problem))),
            &to_json(audit),
        )
    }

    /// Notes that a suite of `problem` has been built in `folder`.
    pub fn keep_suite(&self, problem: &str, folder: &Path) -> Result<(), Fault> {
        let folder = folder.real().map_err(cannot_read(folder))?.display().to_string();
        let name = format!("{}-{}.json", safe_name(problem), &sha256(folder.as_bytes())[..8]);
        self.write(&self.folder("suites")?.join(name), &to_json(&json!({ "folder": folder })))
    }

    /// The folders that suites have been built in.
    pub fn suites(&self) -> Vec<PathBuf> {
        let notes =
            entries(&self.root.join("suites")).into_iter().flat_map(|path| load::<Value>(&path));
        notes.filter_map(|note| Some(note["folder"].as_str()?.into())).collect()
    }

    pub fn keep_slowest(&self, input: &[u8]) -> Result<PathBuf, Fault> {
        let path = self.folder("slowest")?.join(format!("{}.in", &sha256(input)[..12]));
        self.write(&path, input).map(|()| path)
    }

    /// The state in `folder`, or in its `.hardcase`.
    pub fn found_in(folder: &Path) -> Result<Self, PathBuf> {
        let root = Some(folder.join(".hardcase"))
            .filter(|inner| inner.is_dir())
            .unwrap_or(folder.to_owned());
        let has_state =
            ["runs", "findings", "audits", "hacks"].iter().any(|kind| root.join(kind).is_dir());
        if has_state { Ok(Self { root }) } else { Err(root) }
    }

    /// Takes in `other`. Order and repeats make no difference.
    pub fn join(&self, other: &Self) -> Result<(), Fault> {
        let copy = |path: &Path, replaces: &dyn Fn(&Path) -> Result<bool, Fault>| {
            let within = path.strip_prefix(&other.root).unwrap_or(path);
            let ours =
                self.folder(within.parent().unwrap_or(within)).map(|_| self.root.join(within))?;
            if !ours.exists() || replaces(&ours)? {
                self.write(&ours, &Loaded::raw(path)?.bytes)
            } else {
                Ok(())
            }
        };
        for path in entries(&other.root.join("runs")) {
            let saves = load::<Ledger>(&path)?.saves;
            copy(&path, &|ours| Ok(saves > load::<Ledger>(ours)?.saves))?;
        }
        // Of two audits of one problem neither is the better, so any rule that ignores order will do.
        for path in entries(&other.root.join("audits")) {
            copy(&path, &|ours| Ok(Loaded::raw(&path)?.bytes > Loaded::raw(ours)?.bytes))?;
        }
        for kept in other.findings()? {
            let FindingRecord { problem, problem_path, program, .. } = &kept.record;
            let is_taken = StoredFinding::load(&self.path_of(&kept.name()))
                .is_ok_and(|ours| !ours.record.is_about(problem, problem_path.as_deref(), program));
            let name = if is_taken { kept.record.own_name() } else { kept.name() };
            self.keep_as(&name, kept.record)?;
        }
        let targets = CORPORA.iter().flat_map(|kind| entries(&other.root.join(kind)));
        targets.flat_map(|target| entries(&target)).try_for_each(|path| copy(&path, &|_| Ok(false)))
    }
}

pub(crate) fn to_json(contents: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Versioned::from(contents)).expect("it is plain data")
}

/// A stored JSON object, of a version that this hardcase knows.
pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    let damaged = |error| Fault::new(format!("cannot use {}: {error}", path.display()));
    let json: Value = serde_json::from_slice(&Loaded::text(path)?.bytes).map_err(damaged)?;
    if json["version"] != FORMAT_VERSION {
        let (path, version) = (path.display(), &json["version"]);
        return Err(Fault::new(format!(
            "{path} is of version {version}, and this hardcase reads {FORMAT_VERSION}"
        )));
    }
    serde_json::from_value(json).map_err(damaged)
}
