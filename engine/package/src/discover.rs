//! Finds the tests in someone's folder, under any of the usual namings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{by_number, files_below};

const ANSWER_ENDINGS: [&str; 6] = ["ans", "out", "a", "sol", "ok", "diff"];
/// An archive's litter, and what a package keeps to test its validators.
const NO_TESTS: [&str; 6] = [
    "__MACOSX",
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_output",
    "valid_output",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestFiles {
    /// The input's path below the folder.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The tests in order of name, with 2 before 10, and the files that are no part of one.
/// Hidden files and folders are passed over.
pub fn discover(folder: &Path) -> Result<(Vec<TestFiles>, Vec<PathBuf>), Fault> {
    let is_aside = |path: &PathBuf| {
        let within = path.strip_prefix(folder).unwrap_or(path);
        within.iter().any(|part| NO_TESTS.iter().any(|name| part == *name))
    };
    Ok(tests_among(
        folder,
        files_below(folder)?.into_iter().filter(|path| !is_aside(path)).collect(),
    ))
}

pub(crate) fn tests_among(
    folder: &Path,
    mut files: BTreeSet<PathBuf>,
) -> (Vec<TestFiles>, Vec<PathBuf>) {
    let tests = files.iter().filter_map(|input| {
        let name = input.strip_prefix(folder).ok()?.to_string_lossy().into_owned();
        let (is_surely_input, answers) = answer_names(&name);
        let mut answers = answers.iter().map(|name| folder.join(name));
        let answer = answers.find(|path| path != input && files.contains(path));
        let is_test = is_surely_input || answer.is_some();
        is_test.then(|| TestFiles { name, input: input.clone(), answer })
    });
    let mut tests: Vec<_> = tests.collect();
    tests.sort_by(|one, other| by_number(&one.input, &other.input));
    for path in tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])) {
        files.remove(path);
    }
    (tests, files.into_iter().collect())
}

/// Whether the name alone makes it an input, and what its answer may be called.
fn answer_names(name: &str) -> (bool, Vec<String>) {
    let file = name.rsplit('/').next().unwrap_or(name);
    let with_endings = |stem: &str| {
        let endings = ANSWER_ENDINGS.iter().flat_map(|own| [own.to_string(), own.to_uppercase()]);
        Vec::from_iter(endings.map(|ending| format!("{stem}.{ending}")))
    };
    // As in `input/input01.txt` beside `output/output01.txt`.
    let mirrored = [
        name.replace("input", "output"),
        name.replace("input", "answer"),
        name.replacen("in/", "out/", 1),
    ];
    match name.rsplit_once('.').filter(|_| file.contains('.')) {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("in") => {
            let elsewhere = mirrored.iter().filter_map(|other| Some(other.rsplit_once('.')?.0));
            (true, [stem].into_iter().chain(elsewhere).flat_map(with_endings).collect())
        }
        Some((stem, "dat")) => (false, with_endings(stem)),
        Some(_) => (false, mirrored.to_vec()),
        None => (
            file.bytes().all(|byte| byte.is_ascii_digit()),
            [with_endings(name), mirrored.to_vec()].concat(),
        ),
    }
}
