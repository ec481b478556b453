//! The one rule for writing: output never takes the place of a user's source.

use std::io::Read;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::{RealPath, entries, folder_of, is_executable};

use crate::read::{READERS, is_package};
use crate::suite_dir::MANIFEST;

/// Of what people write and hardcase does not run: other languages, headers, specs, settings and
/// statements.
const SOURCE_ENDINGS: &str = "adb asm bash bat cbl clj cob cs ctd d dart erl ex f90 fs go groovy h \
    hh hpp hs hxx inc ini jl kt kts lisp lua m md ml nim pas php pl r rb scala scm sh spec \
    swift tcl tex toml ts typ vb viva yaml yml zig";
/// A source with any of these names makes a folder a problem's.
const MARKS: [&str; 6] = ["input", "hardcase", "problem", "generator", "solution", "oracle"];

/// Why output may not take a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    Source,
    /// It is or holds something that the command reads.
    Read,
    PartOfAProblem,
}

/// What replacing the file or folder at `path` would cost a command that reads `read`.
pub(crate) fn loss(path: &Path, read: &[PathBuf]) -> Option<Loss> {
    let real = path.real().ok().filter(|real| real.is_file() || real.is_dir())?;
    let is_within = |file: &PathBuf| file.real().is_ok_and(|file| file.starts_with(&real));
    let is_source = has_source_ending(path) || has_source_ending(&real) || is_program(&real);
    if real.is_file() && is_source {
        Some(Loss::Source)
    } else if read.iter().any(is_within) {
        Some(Loss::Read)
    } else {
        is_part_of_a_problem(&real).then_some(Loss::PartOfAProblem)
    }
}

/// Refuses a file that the user named for output, before any work is done for it. `read` are the
/// files that the command reads.
pub fn check_output(path: &Path, read: &[PathBuf]) -> Result<(), Fault> {
    let why = match loss(path, read) {
        _ if path.is_dir() => "it is a folder",
        _ if !folder_of(path).is_dir() => "its folder does not exist",
        Some(Loss::Source) => "it is a program or another source, which output never replaces",
        Some(Loss::Read) => "this command reads it, and output never replaces that",
        Some(Loss::PartOfAProblem) => "it is part of a problem, which output never replaces",
        None => return Ok(()),
    };
    Err(Fault::new(format!("cannot save to {}: {why}", path.display())))
}

pub(crate) fn has_ending_among(path: &Path, endings: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.split_whitespace().any(|ending| own.eq_ignore_ascii_case(ending))
}

pub(crate) fn has_source_ending(path: &Path) -> bool {
    Language::of(path).is_some() || has_ending_among(path, SOURCE_ENDINGS)
}

/// Some file systems call every file executable, so its first bytes decide.
pub(crate) fn is_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    let is_binary = start == *b"\x7FELF"
        || start.ends_with(b"\xED\xFE")
        || start == *b"MZ\x90\0"
        || start == *b"\xCA\xFE\xBA\xBE";
    read.is_ok() && (is_binary || (is_executable(path) && start.starts_with(b"#!")))
}

fn is_part_of_a_problem(path: &Path) -> bool {
    let is_mark = |file: &PathBuf| {
        has_source_ending(file) && MARKS.iter().any(|mark| file.file_stem() == Some(mark.as_ref()))
    };
    let is_owned = |folder: &Path| is_package(folder) || entries(folder).iter().any(is_mark);
    let is_part = |folder: &&Path| {
        READERS.iter().flat_map(|reader| reader.parts).any(|part| folder.ends_with(part))
    };
    let mut parts = path.ancestors().skip(1).filter(is_part);
    path.ends_with(MANIFEST) || parts.any(|part| is_owned(folder_of(part)))
}
