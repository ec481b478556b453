//! What differs by system about files. What differs about processes is in `hardcase-run`.

use std::fs::{Metadata, Permissions};
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// From the bits that `chmod` takes, and that archives store.
pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

pub fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// It changes whenever the file does.
pub fn stamp(path: &Path) -> String {
    let facts = path
        .metadata()
        .map(|file| (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
    format!("{:?}", facts.ok())
}
