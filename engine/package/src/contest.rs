//! A folder of problems.

use std::path::{Path, PathBuf};

use hardcase_core::BuiltIn;
use hardcase_disk::entries;

use crate::read::is_package;
use crate::{archive, folder};

/// What shows that a folder is meant for a problem, even one that cannot be read.
const MARKS: [&str; 4] = ["input.spec", "hardcase.toml", "data/sample", "data/secret"];

/// The problems of a folder that is none itself, one or two levels down and in order of name.
pub fn contest(typed: &str, catalogue: &[BuiltIn]) -> Option<Vec<PathBuf>> {
    let path = Path::new(typed);
    if crate::in_catalogue(typed, catalogue).is_some() || is_problem(path) {
        return None;
    }
    let problems = folders_in(path).flat_map(|inner| match is_problem(&inner) {
        true => vec![inner],
        false => folders_in(&inner).filter(|innermost| is_problem(innermost)).collect(),
    });
    let mut problems = Vec::from_iter(problems);
    // Beside problem folders, a zip is more likely an export of one.
    if problems.is_empty() {
        problems.extend(entries(path).into_iter().filter(|inner| archive::is_zip(inner)));
    }
    Some(problems).filter(|problems| !problems.is_empty())
}

pub(crate) fn is_marked(path: &Path) -> bool {
    is_package(path) || MARKS.iter().any(|mark| path.join(mark).exists())
}

pub fn is_problem(path: &Path) -> bool {
    is_marked(path) || folder::holds_a_problem(path)
}

fn folders_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(path).into_iter().filter(|inner| inner.is_dir())
}
