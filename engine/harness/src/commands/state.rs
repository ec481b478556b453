//! The commands about the state folder: `merge`, `promote` and `discard`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, sha256};
use serde::Serialize;

use super::problems::Files;
use super::{Result, Workspace};
use crate::store::{Record, Store, StoredFinding, missing_shards, safe_name, totals};

#[derive(Serialize)]
pub struct Merged {
    pub cases: u64,
    pub runs: usize,
    pub missing: Vec<String>,
    /// The files of those that are not fixed.
    pub findings: Vec<String>,
    /// The submissions that `hack` has.
    pub exposed: Vec<String>,
    #[serde(skip)]
    pub totals: BTreeMap<String, Record>,
}

pub fn merge(Workspace { context, store, .. }: &Workspace, folders: &[PathBuf]) -> Result<Merged> {
    let mut others = Vec::new();
    for folder in folders {
        match Store::found_in(folder) {
            Ok(other) => others.push(other),
            Err(root) => {
                context.warn(&format!("{} holds no state, and is left out", root.display()))
            }
        }
    }
    if others.is_empty() {
        return Err(Fault::new("there is nothing to merge"));
    }
    others.iter().try_for_each(|other| store.join(other))?;
    let runs = store.ledgers()?;
    let (totals, missing) = (totals(&runs), missing_shards(&runs));
    missing.iter().for_each(|shard| context.warn(&format!("{shard} is missing")));
    let open = store.findings()?.into_iter().filter(|stored| !stored.record.fixed);
    Ok(Merged {
        cases: totals.values().map(|record| record.cases).sum(),
        runs: runs.len(),
        missing,
        findings: open.map(|stored| stored.path.display().to_string()).collect(),
        exposed: store.exposed()?.into_iter().collect(),
        totals,
    })
}

pub fn promote(workspace: &Workspace, finding: &Path, folder: Option<&Path>) -> Result<Files> {
    let stored = StoredFinding::load(finding)?;
    let built_in = Path::new("problems/data").join(safe_name(&stored.record.problem));
    let place = folder.unwrap_or(&built_in);
    if !place.is_dir() {
        let missing = match folder {
            Some(folder) => format!("{} is not a folder", folder.display()),
            None => "say which problem it is for".to_owned(),
        };
        return Err(Fault::new(format!(
            "{missing}: `promote FINDING FOLDER` writes to FOLDER/regressions"
        )));
    }
    let files = stored.promote(place)?;
    if files.len() == 1 && stored.record.finding.expected.is_some() {
        let words = "the stored answer is not exactly that of this input, so it is left out";
        workspace.context.warn(words);
    }
    Ok(Files::at(files))
}

/// Sets aside every finding with the input of `finding`.
pub fn discard(Workspace { store, .. }: &Workspace, finding: &Path) -> Result<Files> {
    let input = match StoredFinding::load(finding) {
        Ok(stored) => stored.record.finding.input,
        Err(_) => Loaded::raw(finding)?.bytes,
    };
    let files = store.discard(&input)?;
    if files.is_empty() {
        let shown = finding.display();
        return Err(Fault::new(format!("no stored finding has the input of {shown}")));
    }
    Ok(Files::at(files))
}

/// Stores a statement that is pasted on standard input, so that a command can name it again.
pub fn keep_paste(Workspace { store, .. }: &Workspace) -> Result<PathBuf> {
    let text = Loaded::text(Path::new("-"))?.bytes;
    if text.trim_ascii().is_empty() {
        return Err(Fault::new(
            "--statement - reads the statement from standard input, which was empty",
        ));
    }
    let path = store.folder("statements")?.join(format!("{}.txt", &sha256(&text)[..8]));
    store.write(&path, &text).map(|()| path)
}
