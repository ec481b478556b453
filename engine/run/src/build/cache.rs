//! Compiled programs, kept by a hash of all that went into them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use hardcase_core::Fault;
use hardcase_disk::{RealPath, Scratch, clear_litter, files_below, write_file, write_whole};
use sha2::{Digest, Sha256};

use super::inputs::Inputs;
use super::trim::{note_use, trim};
use crate::Host;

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

    pub(super) fn place(&self, root: &Path) -> PathBuf {
        let hash = self.0.clone().finalize();
        root.join(hash[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    }
}

#[derive(Debug)]
pub(crate) struct Cache {
    root: Option<PathBuf>,
    swept: Once,
}

impl Cache {
    pub(crate) fn new(root: Option<PathBuf>) -> Self {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = root
            .or_else(|| variable("HARDCASE_CACHE"))
            .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("hardcase")))
            .or_else(|| Some(std::env::home_dir()?.join(".cache/hardcase")));
        Self { root, swept: Once::new() }
    }

    /// It is made at each use, since it may be deleted at any time.
    pub(crate) fn root(&self) -> Result<PathBuf, Fault> {
        let homeless = || Fault::new("there is no home folder for the cache; set HARDCASE_CACHE");
        let root = self.root.as_ref().ok_or_else(homeless)?;
        let root = std::fs::create_dir_all(root).and_then(|()| root.real());
        root.inspect(|root| {
            self.swept.call_once(|| {
                clear_litter(root);
                trim(root);
            })
        })
        .map_err(unwritable)
    }

    /// The folder for `key`. If there is none, `fill` makes its contents, which appear whole
    /// or not at all.
    pub(super) fn folder(
        &self,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let root = self.root()?;
        let folder = key.place(&root);
        if !folder.is_dir() {
            let draft = Scratch::inside(&root).map_err(unwritable)?;
            fill(draft.path())?;
            keep(draft, &folder)?;
        }
        note_use(&folder);
        Ok(folder)
    }

    /// An earlier [`build`](Self::build) that is still current, with its inputs.
    pub(super) fn find(&self, key: &Key, base: &Path) -> Result<Option<(PathBuf, Inputs)>, Fault> {
        let root = self.root()?;
        let index = key.place(&root).with_extension("json");
        let mut placed = lists_in(&index)
            .into_iter()
            .map(|inputs| (inputs.add_state(key.clone(), base).place(&root), inputs));
        let found = placed.find(|(folder, _)| folder.is_dir());
        Ok(found
            .inspect(|(folder, _)| [folder, &index].into_iter().for_each(|entry| note_use(entry))))
    }

    /// The same, for a build that only afterwards can say what it read. Its folder is named after
    /// the state of those inputs too, with the ones below `base` taken as relative to it.
    pub(super) fn build(
        &self,
        key: &Key,
        base: &Path,
        fill: impl FnOnce(&Path) -> Result<Inputs, Fault>,
    ) -> Result<PathBuf, Fault> {
        let root = self.root()?;
        let index = key.place(&root).with_extension("json");
        if let Some((folder, _)) = self.find(key, base)? {
            return Ok(folder);
        }
        // A file that was saved just now must not seem to have changed during the build.
        std::thread::sleep(CLOCK_TICK);
        let draft = Scratch::inside(&root).map_err(unwritable)?;
        let started = draft.path().metadata().map_err(unwritable)?;
        let inputs = fill(draft.path())?.portable(base, draft.path());
        let mut key = inputs.add_state(key.clone(), base);
        if inputs.are_older_than(&started, base) {
            let mut lists = lists_in(&index);
            lists.retain(|list| *list != inputs);
            lists.insert(0, inputs);
            lists.truncate(MOST_LISTS);
            // JSON refuses a path that is not UTF-8. Such a build is made again each time.
            write_whole(&index, &serde_json::to_vec(&lists).unwrap_or_default())
                .map_err(unwritable)?;
        } else {
            // Nobody knows which version the compiler saw, so no later run may find this build.
            key.add(draft.path().as_os_str().as_encoded_bytes());
        }
        let folder = key.place(&root);
        keep(draft, &folder).map(|()| folder)
    }

    /// For what has to be made again each time. Its folder is named after what it holds.
    pub(super) fn by_result(
        &self,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let (root, mut key) = (self.root()?, Key::default());
        let draft = Scratch::inside(&root).map_err(unwritable)?;
        fill(draft.path())?;
        for path in files_below(draft.path())? {
            let name = path.strip_prefix(draft.path()).unwrap_or(&path);
            key.add(name.as_os_str().as_encoded_bytes())
                .add(std::fs::read(&path).map_err(unwritable)?);
        }
        let folder = key.add("result").place(&root);
        keep(draft, &folder)?;
        note_use(&folder);
        Ok(folder)
    }
}

fn lists_in(index: &Path) -> Vec<Inputs> {
    serde_json::from_slice(&std::fs::read(index).unwrap_or_default()).unwrap_or_default()
}

fn keep(draft: Scratch, folder: &Path) -> Result<(), Fault> {
    // If this fails because another process was quicker, its result serves as well.
    std::fs::rename(draft.path(), folder)
        .or_else(|error| folder.is_dir().then_some(()).ok_or(error))
        .map_err(unwritable)
}

pub(super) fn unwritable(error: io::Error) -> Fault {
    Fault::new(format!("cannot write to the cache: {error}; set HARDCASE_CACHE to another folder"))
}

impl Host {
    /// What `work` gave when this build of hardcase was last asked with this `key`.
    pub fn remembered<'a>(
        &self,
        key: impl Iterator<Item = &'a [u8]>,
        work: impl FnOnce() -> Result<String, Fault>,
    ) -> Result<String, Fault> {
        let built = self.os().own_executable().metadata().and_then(|own| own.modified());
        let key = key.map(<[u8]>::to_vec).chain([format!("{built:?}").into()]);
        let keep = |folder: &Path| {
            write_file(&folder.join("text"), work()?.as_bytes()).map_err(unwritable)
        };
        std::fs::read_to_string(self.kept_folder(key, keep)?.join("text")).map_err(unwritable)
    }

    /// The folder in the cache that `fill` filled when it was first asked for with this `key`.
    pub fn kept_folder(
        &self,
        key: impl IntoIterator<Item: AsRef<[u8]>>,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let mut hash = Key::default();
        key.into_iter().fold(hash.add(env!("CARGO_PKG_VERSION")), |hash, part| hash.add(part));
        self.cache.folder(&hash, |folder| fill(folder).and_then(|()| self.cancel().check()))
    }

    /// Gives a file that exists only in memory a path, in the cache.
    pub fn stash(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Fault> {
        Ok(self.stash_folder(&[(name.into(), contents.to_vec())].into())?.join(name))
    }

    /// Likewise a folder of files, each by its path within it.
    pub fn stash_folder(&self, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<PathBuf, Fault> {
        let mut key = Key::default();
        for (name, text) in files {
            key.add(name.as_os_str().as_encoded_bytes()).add(text);
        }
        self.cache.folder(key.add("folder"), |folder| {
            let written =
                files.iter().try_for_each(|(name, text)| write_file(&folder.join(name), text));
            written.map_err(unwritable)
        })
    }
}
