//! Finds the tests in someone's folder, under any of the usual namings.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use hardcase_core::Fault;

use crate::disk::cannot_read;

const ANSWER_ENDINGS: [&str; 6] = ["ans", "out", "a", "sol", "ok", "diff"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestFiles {
    /// The input's path below the folder.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// In order of name. Hidden files and folders are passed over.
pub fn discover(folder: &Path) -> Result<Vec<TestFiles>, Fault> {
    let (mut files, mut waiting, mut seen) =
        (BTreeSet::new(), vec![folder.to_owned()], HashSet::new());
    while let Some(next) = waiting.pop() {
        let unreadable = cannot_read(&next);
        // Links may lead round in a circle.
        if !seen.insert(next.canonicalize().map_err(unreadable)?) {
            continue;
        }
        for entry in std::fs::read_dir(&next).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            match path.file_name().unwrap_or_default().as_encoded_bytes() {
                [b'.', ..] | b"__MACOSX" => {}
                // A package keeps these to test its validators.
                b"invalid_input" | b"invalid_inputs" | b"invalid_answer" | b"invalid_output"
                | b"valid_output" => {}
                _ if path.is_dir() => waiting.push(path),
                _ => _ = files.insert(path),
            }
        }
    }
    let tests = files.iter().filter_map(|input| {
        let name = input.strip_prefix(folder).ok()?.to_string_lossy().into_owned();
        let (is_surely_input, answers) = answer_names(&name);
        let answer = answers
            .into_iter()
            .map(|name| folder.join(name))
            .find(|path| path != input && files.contains(path));
        (is_surely_input || answer.is_some()).then(|| TestFiles {
            name,
            input: input.clone(),
            answer,
        })
    });
    Ok(tests.collect())
}

/// Whether the name alone makes it an input, and what its answer may be called.
fn answer_names(name: &str) -> (bool, Vec<String>) {
    let file = name.rsplit('/').next().unwrap_or(name);
    let with_endings = |stem: &str| {
        Vec::from_iter(
            ANSWER_ENDINGS
                .iter()
                .flat_map(|it| [format!("{stem}.{it}"), format!("{stem}.{}", it.to_uppercase())]),
        )
    };
    // As in `input/input01.txt` beside `output/output01.txt`.
    let mirrored = [
        name.replace("input", "output"),
        name.replace("input", "answer"),
        name.replacen("in/", "out/", 1),
    ];
    match name.rsplit_once('.').filter(|_| file.contains('.')) {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("in") => {
            let elsewhere = mirrored
                .iter()
                .filter_map(|it| it.rsplit_once('.'))
                .flat_map(|it| with_endings(it.0));
            (true, with_endings(stem).into_iter().chain(elsewhere).collect())
        }
        Some((stem, "dat")) => (false, with_endings(stem)),
        Some(_) => (false, mirrored.to_vec()),
        None => (
            file.bytes().all(|it| it.is_ascii_digit()),
            [with_endings(name), mirrored.to_vec()].concat(),
        ),
    }
}
