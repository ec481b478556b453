//! Small things that all who use files need.

use std::io;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;

/// What is in `folder`, in order of name and without hidden files. A missing folder is empty.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = all.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|it| it.path()).collect();
    paths.sort();
    paths
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot read {}: {error}", path.display()))
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Fault + Copy {
    move |error| Fault::new(format!("cannot write {}: {error}", path.display()))
}

/// It is removed when dropped.
pub fn scratch_folder() -> Result<tempfile::TempDir, Fault> {
    tempfile::Builder::new()
        .prefix("hardcase-")
        .tempdir()
        .map_err(cannot_write(&std::env::temp_dir()))
}
