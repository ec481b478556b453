//! The one rule for writing: output never takes the place of a user's source.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hardcase_harness::Language;
use hardcase_harness::disk::folder_of;

use crate::error::{Error, Result};

/// Of what people write and hardcase does not run: other languages, headers, specs, settings and
/// statements.
const SOURCE_ENDINGS: &str = "adb asm bash bat cbl clj cob cs ctd d dart erl ex f90 fs go groovy h \
    hh hpp hs hxx inc ini jl kt kts lisp lua m md ml nim pas php pl py2 r rb scala scm sh spec \
    swift tcl tex toml ts typ vb viva yaml yml zig";
/// Any of these makes a folder a problem's.
const MARKS: [&str; 6] = ["input", "hardcase", "problem", "generator", "solution", "oracle"];
const PARTS: &str = "samples tests regressions right wrong slow data submissions include \
    input_validators input_format_validators output_validator output_validators";

pub fn has_source_ending(path: &Path) -> bool {
    let is_listed = |ending: &std::ffi::OsStr| {
        SOURCE_ENDINGS.split_whitespace().any(|listed| ending.eq_ignore_ascii_case(listed))
    };
    Language::of(path).is_some() || path.extension().is_some_and(is_listed)
}

/// Refuses a file that the user named for output, before any work is done for it. `read` are the
/// files that the command reads.
pub fn check_output(path: &Path, read: &[PathBuf]) -> Result<()> {
    let real = path.canonicalize().ok().filter(|real| real.is_file());
    let is_read =
        |real: &Path| read.iter().any(|file| file.canonicalize().is_ok_and(|file| file == real));
    let problem = match real.as_deref() {
        _ if path.is_dir() => "it is a folder",
        _ if !folder_of(path).is_dir() => "its folder does not exist",
        Some(real) if has_source_ending(path) || has_source_ending(real) || is_program(real) => {
            "it is a program or another source, which output never replaces"
        }
        Some(real) if is_read(real) => "this command reads it, and output never replaces that",
        Some(real) if is_part_of_a_problem(real) => {
            "it is part of a problem, which output never replaces"
        }
        _ => return Ok(()),
    };
    Err(Error::new(format!("cannot save to {}: {problem}", path.display())))
}

/// Some file systems call every file executable, so its first bytes decide.
fn is_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    let is_binary = start == *b"\x7FELF" || start.ends_with(b"\xED\xFE");
    let may_run = path.metadata().is_ok_and(|file| file.mode() & 0o111 != 0);
    read.is_ok() && (is_binary || (may_run && start.starts_with(b"#!")))
}

fn is_part_of_a_problem(path: &Path) -> bool {
    let is_mark = |file: &PathBuf| {
        has_source_ending(file)
            && MARKS.iter().any(|mark| file.file_stem().is_some_and(|stem| stem == *mark))
    };
    let mut parts = path
        .ancestors()
        .skip(1)
        .filter(|folder| PARTS.split_whitespace().any(|part| folder.ends_with(part)));
    let is_manifest = path.ends_with("manifest.json");
    is_manifest
        || parts.any(|part| hardcase_harness::disk::entries(folder_of(part)).iter().any(is_mark))
}
