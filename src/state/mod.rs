//! What hardcase keeps between runs, in one folder that ignores itself.
//!
//! Every file is replaced whole, and is named after its contents or after the one process that
//! writes it. So a kill or a full disk loses nothing, and folders can be shared and joined.

pub mod findings;
mod runs;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hardcase_harness::disk::{clear_litter, entries, write_whole};
pub use runs::{Record, Run, totals};

use crate::error::{Error, Result};

pub const FORMAT_VERSION: u32 = 1;

static ROOT: OnceLock<PathBuf> = OnceLock::new();

pub fn keep_in(folder: PathBuf) {
    ROOT.get_or_init(|| folder);
}

pub fn root() -> &'static Path {
    ROOT.get().map_or(Path::new(".hardcase"), PathBuf::as_path)
}

/// Removes what a killed run left in the state, and among temporary files.
pub fn clear_all_litter() {
    let targets = ["corpus", "choices"].into_iter().flat_map(|kind| entries(&root().join(kind)));
    let kinds = ["", "findings", "runs", "audits", "slowest"].map(|kind| root().join(kind));
    kinds
        .into_iter()
        .chain(targets)
        .chain([std::env::temp_dir()])
        .for_each(|folder| clear_litter(&folder));
}

/// A folder of the state, made if need be.
pub fn folder(name: &str) -> io::Result<PathBuf> {
    let (folder, ignore) = (root().join(name), root().join(".gitignore"));
    // A folder that holds other things is not hardcase's to hide.
    let is_new = std::fs::read_dir(root()).map_or(true, |mut entries| entries.next().is_none());
    std::fs::create_dir_all(&folder)?;
    is_new.then(|| write_whole(&ignore, b"*\n")).transpose().map(|_| folder)
}

pub fn unwritable(error: io::Error) -> Error {
    Error::new(format!(
        "cannot write to {}: {error}; all that was stored is still whole",
        root().display()
    ))
}

/// A stored JSON object, of a version that this hardcase knows.
pub fn load<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let damaged = |error| Error::new(format!("cannot use {}: {error}", path.display()));
    let json: serde_json::Value =
        serde_json::from_slice(&crate::files::Loaded::text(path)?.bytes).map_err(damaged)?;
    if json["version"] != FORMAT_VERSION {
        return Err(Error::new(format!(
            "{} is of version {}, and this hardcase reads {FORMAT_VERSION}",
            path.display(),
            json["version"]
        )));
    }
    serde_json::from_value(json).map_err(damaged)
}
