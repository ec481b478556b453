//! Compiled programs, kept by a hash of all that went into them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use sha2::{Digest, Sha256};

#[derive(Clone, Default)]
pub(super) struct Key(Sha256);

impl Key {
    pub(super) fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// The folder for this key. If there is none, `fill` makes its contents, which appear whole
    /// or not at all.
    pub(super) fn folder(
        &self,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let root = root()?;
        let name: String =
            self.0.clone().finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let folder = root.join(name);
        if !folder.is_dir() {
            let draft =
                tempfile::Builder::new().prefix("draft-").tempdir_in(&root).map_err(unwritable)?;
            fill(draft.path())?;
            // If this fails because another process was quicker, its result serves as well.
            std::fs::rename(draft.path(), &folder)
                .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
                .map_err(unwritable)?;
        }
        Ok(folder)
    }
}

pub(super) fn unwritable(error: std::io::Error) -> Fault {
    Fault::new(format!("cannot write to the cache: {error}; set HARDCASE_CACHE to another folder"))
}

fn root() -> Result<PathBuf, Fault> {
    let variable = |name| {
        std::env::var_os(name).filter(|value: &OsString| !value.is_empty()).map(PathBuf::from)
    };
    let root = variable("HARDCASE_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("hardcase")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/hardcase")))
        .ok_or_else(|| Fault::new("there is no home folder for the cache; set HARDCASE_CACHE"))?;
    std::fs::create_dir_all(&root).and_then(|()| root.canonicalize()).map_err(unwritable)
}

/// Gives a file that exists only in memory a path, in the cache.
pub fn stash(name: &str, contents: &[u8]) -> Result<PathBuf, Fault> {
    let write = |folder: &Path| std::fs::write(folder.join(name), contents).map_err(unwritable);
    Ok(Key::default().add(name).add(contents).folder(write)?.join(name))
}

/// Likewise a folder of files, each by its path within it.
pub fn stash_folder(
    files: &std::collections::BTreeMap<PathBuf, Vec<u8>>,
) -> Result<PathBuf, Fault> {
    let mut key = Key::default();
    files
        .iter()
        .for_each(|(name, text)| _ = key.add(name.as_os_str().as_encoded_bytes()).add(text));
    key.add("folder").folder(|folder| {
        let mut paths = files.iter().map(|(name, text)| (folder.join(name), text));
        let written = paths.try_for_each(|(path, text)| {
            std::fs::create_dir_all(crate::disk::folder_of(&path))?;
            std::fs::write(path, text)
        });
        written.map_err(unwritable)
    })
}
