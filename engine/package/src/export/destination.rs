//! Where a package goes: what it may replace, and how it gets there whole or not at all.

use std::fs::{self, File};
use std::io;

use std::path::{Path, PathBuf};

use hardcase_core::{Cancel, Fault};
use hardcase_disk::{RealPath, cannot_write, entries, folder_of, try_lock};

use super::checksums::foreign_files;
use super::{Format, Package};
use crate::Blueprint;
use crate::guard::{Loss, has_ending_among, loss};

/// The sole right to export to one place. It is held as a lock on a hidden folder beside that
/// place, where the drafts lie.
pub struct Destination {
    path: PathBuf,
    force: bool,
    /// What not even force may touch.
    protected: Vec<PathBuf>,
    /// No package goes into one of these.
    parts: Vec<PathBuf>,
    drafts: PathBuf,
    /// The folders above `path` that were made for it, innermost first.
    made: Vec<PathBuf>,
    _lock: File,
}

impl Destination {
    /// Refuses `path` before any work is done for it, and clears up after an export that was killed.
    pub fn claim(
        path: &Path,
        force: bool,
        blueprint: &Blueprint,
        also_protected: &[PathBuf],
    ) -> Result<Self, Fault> {
        let refusal = |why: &str| Fault::new(format!("{} {why}", path.display()));
        let (parent, name) = (folder_of(path), path.file_name().ok_or_else(|| refusal(HOLDS))?);
        let missing = parent.ancestors().take_while(|folder| !folder.exists());
        let made = missing.map(Path::to_owned).collect();
        let drafts = parent.join(format!(".hardcase-export-{}", name.display()));
        let lock = fs::create_dir_all(&drafts)
            .and_then(|()| try_lock(&drafts))
            .map_err(cannot_write(path))?;
        let _lock = lock.ok_or_else(|| refusal("is being written by another export"))?;
        let (protected, parts) =
            ([own_paths(blueprint), also_protected.to_vec()].concat(), blueprint.parts.clone());
        let claimed =
            Self { path: path.with_file_name(name), force, protected, parts, drafts, made, _lock };
        claimed.clear().map_err(cannot_write(path))?;
        claimed.check(&[]).map(|()| claimed)
    }

    /// A folder for other drafts, which goes when this does.
    pub fn scratch(&self) -> PathBuf {
        self.drafts.join("scratch")
    }

    pub fn write(&self, package: &Package, format: Format, cancel: &Cancel) -> Result<(), Fault> {
        let (new, trouble) = (self.drafts.join("new"), cannot_write(&self.path));
        let is_zip =
            format.writer.is_zip || (format.writer.may_zip && has_ending_among(&self.path, "zip"));
        let written =
            if is_zip { package.write_zip(&new) } else { package.write_folder(&new, |_| true) };
        written.map_err(trouble)?;
        cancel.check()?;
        self.check(&package.origins)?;
        if self.path.exists() {
            fs::rename(&self.path, self.drafts.join("old")).map_err(trouble)?;
        }
        fs::rename(&new, &self.path).map_err(trouble)
    }

    /// Removes the drafts. An old package that was moved away, but not replaced, comes back.
    fn clear(&self) -> io::Result<()> {
        let [old, new] = ["old", "new"].map(|name| self.drafts.join(name));
        if old.exists() && new.exists() && !self.path.exists() {
            fs::rename(&old, &self.path)?;
        }
        [old, new, self.scratch()].iter().filter(|draft| draft.exists()).try_for_each(|draft| {
            if draft.is_dir() { fs::remove_dir_all(draft) } else { fs::remove_file(draft) }
        })
    }

    fn check(&self, sources: &[PathBuf]) -> Result<(), Fault> {
        let (path, place) = (&self.path, resolved(&self.path));
        let read = [&self.protected, sources].concat();
        let loss = loss(path, &read);
        let why = if loss == Some(Loss::Read) || read.iter().any(|own| resolved(own) == place) {
            HOLDS.to_owned()
        } else if let Some(folder) = self.parts.iter().find(|own| place.starts_with(resolved(own)))
        {
            format!("would be read as part of {}; choose another place", folder.display())
        } else if path.is_symlink() {
            "is a symbolic link; name the place itself".to_owned()
        } else if !path.exists() || fs::read_dir(path).is_ok_and(|mut all| all.next().is_none()) {
            return Ok(());
        } else if let Some(why) = why_it_must_stay(path) {
            format!("exists already, and --force replaces only what an export wrote: {why}")
        } else if self.force {
            return Ok(());
        } else {
            "exists already; --force replaces it".to_owned()
        };
        Err(Fault::new(format!("{} {why}", path.display())))
    }
}

const HOLDS: &str = "holds the problem or the working folder; choose another place";

impl Drop for Destination {
    fn drop(&mut self) {
        let _ = self.clear();
        for folder in [&self.drafts].into_iter().chain(&self.made) {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// What the problem is made of, and the working folder.
fn own_paths(blueprint: &Blueprint) -> Vec<PathBuf> {
    let named = blueprint.paths().chain(blueprint.folder.as_deref()).chain([Path::new(".")]);
    // Any of these may be a link to somewhere else.
    let within = blueprint.parts.iter().flat_map(|part| entries(part));
    let links = blueprint.folder.iter().flat_map(|folder| entries(folder));
    named.map(PathBuf::from).chain(within).chain(links.filter(|path| path.is_symlink())).collect()
}

/// Without symbolic links, even if its last part does not exist.
fn resolved(path: &Path) -> PathBuf {
    let beside = || Some(folder_of(path).real().ok()?.join(path.file_name()?));
    path.real().ok().or_else(beside).unwrap_or_default()
}

fn why_it_must_stay(path: &Path) -> Option<String> {
    const MOST_NAMED: usize = 10;
    let foreign = match foreign_files(path) {
        Ok(foreign) if foreign.is_empty() => return None,
        Ok(foreign) => foreign,
        Err(error) => return Some(format!("it cannot be read ({error})")),
    };
    let (named, rest) = foreign.split_at(foreign.len().min(MOST_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!(
        "it would lose {}{more}, which no export is known to have written as they are now. Move \
         them away, or choose another place",
        named.join(", ")
    ))
}
