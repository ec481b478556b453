//! Small things that all who use files need.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use sha2::{Digest, Sha256};

/// What is in `folder`, in order of name, without drafts and what editors and archives leave.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let all = std::fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let all = all.map_err(cannot_read(folder))?.into_iter();
    let shown = all.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|it| it.path()).collect();
    paths.sort();
    Ok(paths)
}

/// As [`list`], where a missing folder is an empty one.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    list(folder).unwrap_or_default()
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot read {}: {error}", path.display()))
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot write {}: {error}", path.display()))
}

/// It is removed when dropped.
pub(crate) fn scratch_folder() -> Result<tempfile::TempDir, Fault> {
    tempfile::Builder::new()
        .prefix("hardcase-")
        .tempdir()
        .map_err(cannot_write(&std::env::temp_dir()))
}

/// Replaces `path` whole or not at all. A device or a pipe is just written to.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        return std::fs::write(path, bytes);
    }
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut draft = tempfile::Builder::new().permissions(usual).tempfile_in(folder_of(path))?;
    draft.write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Stored files are named after their contents, or checked against them.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
