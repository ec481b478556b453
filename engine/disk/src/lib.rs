//! Small things that all who use files need.

mod loaded;
/// What differs by system about files. What differs about processes is in `hardcase-run`.
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
pub mod sources;

use std::fs::{File, Metadata};
use std::io::{self, Write};

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
pub use loaded::Loaded;
pub use os::{changed, is_executable, lock, set_mode, symlink, touch, try_lock};
use sha2::{Digest, Sha256};
use tempfile::Builder;

/// How the names of drafts and scratch folders start.
const LITTER: &str = ".hardcase-scratch-";

pub trait RealPath {
    /// Absolute and without links, in the form that other programs take: on Windows, `canonicalize` has its own.
    fn real(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// With `/` between its parts on any system, as in a package or a stored file.
pub fn slashed(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The same from `folder` on, if it lies there.
pub fn name_within(path: &Path, folder: impl AsRef<Path>) -> String {
    slashed(path.strip_prefix(folder).unwrap_or(path))
}

/// It changes whenever the file does.
pub fn stamp(path: &Path) -> String {
    path.metadata().as_ref().map(stamp_of).unwrap_or_default()
}

pub fn stamp_of(file: &Metadata) -> String {
    format!("{:?}", (os::identity(file), file.len(), changed(file)))
}

/// What is in `folder`, in order of name, without drafts and what editors and archives leave.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let all = std::fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let all = all.map_err(cannot_read(folder))?.into_iter();
    let mut paths = Vec::from_iter(all.map(|entry| entry.path()).filter(|path| !is_hidden(path)));
    paths.sort_by(|one, other| by_number(one, other));
    Ok(paths)
}

/// The order of names in which 2 comes before 10.
pub fn by_number(one: &Path, other: &Path) -> std::cmp::Ordering {
    numeric_sort::cmp(&one.to_string_lossy(), &other.to_string_lossy())
}

/// As [`list`], where a missing folder is an empty one.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    list(folder).unwrap_or_default()
}

/// The files at or below `path`, but for hidden ones.
pub fn files_below(path: &Path) -> Result<Vec<PathBuf>, Fault> {
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() => files.push(entry.into_path()),
            // Links may lead round in a circle.
            Err(error) if error.loop_ancestor().is_none() => Err(cannot_read(path)(error.into()))?,
            _ => {}
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot read {}: {error}", path.display()))
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot write {}: {error}", path.display()))
}

/// Removes the drafts and scratch folders in `folder` whose makers have died. A live one holds a
/// lock on its own.
pub fn clear_litter(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let is_ours = name.as_encoded_bytes().starts_with(LITTER.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir());
        if is_ours && let Ok(Some(_lock)) = try_lock(&path) {
            let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path));
        }
    }
}

/// Makes something that [`clear_litter`] leaves alone while the lock is held.
fn claim<T: AsRef<Path>>(make: impl Fn(&mut Builder) -> io::Result<T>) -> io::Result<(T, File)> {
    loop {
        let made = make(Builder::new().prefix(LITTER))?;
        // Where there are no locks, nothing is cleared either.
        let lock = lock(made.as_ref());
        // Another process may have cleared it before it was locked.
        if made.as_ref().exists() {
            return Ok((made, lock?));
        }
    }
}

/// A folder that is removed when dropped, or else by a later run.
pub struct Scratch {
    folder: tempfile::TempDir,
    _lock: File,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> io::Result<Self> {
        claim(|builder| builder.tempdir_in(parent)).map(|(folder, _lock)| Self { folder, _lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn scratch_folder() -> Result<Scratch, Fault> {
    Scratch::new().map_err(cannot_write(&std::env::temp_dir()))
}

/// Replaces the file at `path` whole or not at all. A device or a pipe is just written to.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        return std::fs::write(path, bytes);
    }

    let (mut draft, _lock) = claim(|builder| {
        os::as_usual(builder);
        builder.tempfile_in(folder_of(path))
    })?;
    draft.write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Makes the folders above it too.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(path)).and_then(|()| std::fs::write(path, contents))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Stored files are named after their contents, or checked against them.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether it is a folder that says for itself how it is built or run.
pub fn has_scripts(program: &Path) -> bool {
    ["build", "run"].iter().any(|script| program.join(script).is_file())
}
