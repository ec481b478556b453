//! Modes, links and locks on Unix.

use std::fs::{File, Metadata, Permissions, TryLockError};
use std::io;
use std::os::fd::AsFd;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::SystemTime;

use tempfile::Builder;

/// To the bits that `chmod` takes, and that archives store.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    std::fs::set_permissions(path, Permissions::from_mode(mode))
}

/// So that a draft has the mode of any new file.
pub(crate) fn as_usual(builder: &mut Builder) {
    builder.permissions(Permissions::from_mode(0o666));
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// In seconds and parts of one. No edit can keep the time of the last change of status.
pub fn changed(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

/// What tells the file from another that takes its place.
pub(crate) fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

/// A file or a folder.
pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

pub(crate) fn stdin_as_a_file() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// The sole right to a file or a folder, while the result lives. `None` if another has it.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(None),
        other => other?,
    }
    // Its last holder may have removed it just now.
    let locked = identity(&file.metadata()?);
    Ok(path.metadata().is_ok_and(|there| identity(&there) == locked).then_some(file))
}

/// The same, once it can be had. Some network file systems have no locks.
pub fn lock(path: &Path) -> io::Result<File> {
    File::open(path).inspect(|file| _ = file.lock())
}
