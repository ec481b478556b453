//! Compiled programs, kept by a hash of all that went into them.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use hardcase_core::Fault;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::inputs::Inputs;
use crate::disk::{entries, write_whole};

const DRAFT: &str = "draft-";
/// How many lists of inputs are remembered for one key.
const MOST_LISTS: usize = 8;
/// Files' times advance in steps of up to this.
const CLOCK_TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Default)]
pub(super) struct Key(Sha256);

impl Key {
    pub(super) fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    fn place(&self) -> Result<PathBuf, Fault> {
        let hash = self.0.clone().finalize();
        Ok(root()?.join(hash[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
    }

    /// The folder for this key. If there is none, `fill` makes its contents, which appear whole
    /// or not at all.
    pub(super) fn folder(
        &self,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let folder = self.place()?;
        if !folder.is_dir() {
            let draft = Draft::new()?;
            fill(draft.folder.path())?;
            draft.keep_as(&folder)?;
        }
        Ok(folder)
    }

    /// The same, for a build that only afterwards can say what it read. Its folder is named after
    /// the state of those inputs too, with the ones below `base` taken as relative to it.
    pub(super) fn build(
        &self,
        base: &Path,
        fill: impl FnOnce(&Path) -> Result<Inputs, Fault>,
    ) -> Result<PathBuf, Fault> {
        let index = self.place()?.with_extension("json");
        let stored = std::fs::read(&index).unwrap_or_default();
        let mut lists: Vec<Inputs> = serde_json::from_slice(&stored).unwrap_or_default();
        for inputs in &lists {
            let folder = inputs.add_state(self.clone(), base).place()?;
            if folder.is_dir() {
                return Ok(folder);
            }
        }
        // A file that was saved just now must not seem to have changed during the build.
        std::thread::sleep(CLOCK_TICK);
        let draft = Draft::new()?;
        let started = draft.lock.metadata().map_err(unwritable)?;
        let inputs = fill(draft.folder.path())?.portable(base, draft.folder.path());
        let mut key = inputs.add_state(self.clone(), base);
        if inputs.are_older_than(&started, base) {
            lists.retain(|list| *list != inputs);
            lists.insert(0, inputs);
            lists.truncate(MOST_LISTS);
            // JSON refuses a path that is not UTF-8. Such a build is made again each time.
            write_whole(&index, &serde_json::to_vec(&lists).unwrap_or_default())
                .map_err(unwritable)?;
        } else {
            // Nobody knows which version the compiler saw, so no later run may find this build.
            key.add(draft.folder.path().as_os_str().as_encoded_bytes());
        }
        let folder = key.place()?;
        draft.keep_as(&folder).map(|()| folder)
    }
}

/// A folder that is being filled. One that nobody has locked was left by a kill.
struct Draft {
    folder: TempDir,
    lock: File,
}

impl Draft {
    fn new() -> Result<Self, Fault> {
        let root = root()?;
        // Where locks do not work, the sweep cannot take one either.
        let locked = |path: &Path| File::open(path).inspect(|file| _ = file.lock_shared());
        let _no_sweep = locked(&root).map_err(unwritable)?;
        let folder = TempDir::with_prefix_in(DRAFT, root).map_err(unwritable)?;
        Ok(Self { lock: locked(folder.path()).map_err(unwritable)?, folder })
    }

    fn keep_as(self, folder: &Path) -> Result<(), Fault> {
        // If this fails because another process was quicker, its result serves as well.
        std::fs::rename(self.folder.path(), folder)
            .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
            .map_err(unwritable)
    }

    fn sweep(root: &Path) {
        let claim = |path: &Path| File::open(path).ok().filter(|file| file.try_lock().is_ok());
        let Some(_no_new_drafts) = claim(root) else { return };
        for path in entries(root) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // The cache may have been pointed at a folder that holds other things too.
            let is_draft = name.strip_prefix(DRAFT).is_some_and(|random| random.len() == 6);
            if is_draft && claim(&path).is_some() {
                let _ = std::fs::remove_dir_all(&path);
            }
        }
    }
}

pub(super) fn unwritable(error: io::Error) -> Fault {
    Fault::new(format!("cannot write to the cache: {error}; set HARDCASE_CACHE to another folder"))
}

fn root() -> Result<PathBuf, Fault> {
    static SWEEP: Once = Once::new();
    let variable = |name| {
        std::env::var_os(name).filter(|value: &OsString| !value.is_empty()).map(PathBuf::from)
    };
    let root = variable("HARDCASE_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("hardcase")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/hardcase")))
        .ok_or_else(|| Fault::new("there is no home folder for the cache; set HARDCASE_CACHE"))?;
    let root = std::fs::create_dir_all(&root).and_then(|()| root.canonicalize());
    root.inspect(|root| SWEEP.call_once(|| Draft::sweep(root))).map_err(unwritable)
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
