//! Finds the tests in someone's folder, under any of the usual namings.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::{by_number, files_below, folder_of, slashed};

use crate::guard::{has_ending_among, is_program};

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
    /// A file that is named like its missing answer, and why it is none.
    pub false_answer: Option<(PathBuf, String)>,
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

/// Those that lie directly in `folder`.
pub(crate) fn tests_in(folder: &Path) -> Vec<TestFiles> {
    tests_among(folder, hardcase_disk::entries(folder).into_iter().collect()).0
}

pub(crate) fn tests_among(
    folder: &Path,
    mut files: BTreeSet<PathBuf>,
) -> (Vec<TestFiles>, Vec<PathBuf>) {
    let sources = files.iter().filter(|path| Language::of(path).is_some());
    let sources =
        Vec::from_iter(sources.map(|path| (path, LazyCell::new(move || source_text(path)))));
    let objection = |answer: &Path| {
        if has_ending_among(answer, "ans a") {
            return None;
        }
        if is_program(answer) {
            return Some("it is a compiled program, and no answer".to_owned());
        }
        let mut beside =
            sources.iter().filter(|(source, _)| folder_of(source) == folder_of(answer));
        let (writer, _) = beside.find(|(_, text)| names_the_file(text, answer))?;
        let writer = writer.file_name()?.display();
        Some(format!(
            "{writer} may have written it; if it is the right answer, end its name in .ans or move the test to samples/"
        ))
    };
    let tests = files.iter().filter_map(|input| {
        let name = slashed(input.strip_prefix(folder).ok()?);
        let (is_surely_input, answers) = answer_names(&name);
        let answers = answers.iter().map(|name| folder.join(name));
        let mut false_answer = None;
        for answer in answers.filter(|path| path != input && files.contains(path)) {
            match objection(&answer) {
                None => {
                    return Some(TestFiles {
                        name,
                        input: input.clone(),
                        answer: Some(answer),
                        false_answer: None,
                    });
                }
                Some(why) => false_answer = Some((answer, why)),
            }
        }
        let is_test = is_surely_input || false_answer.is_some();
        is_test.then(|| TestFiles { name, input: input.clone(), answer: None, false_answer })
    });
    let mut tests: Vec<_> = tests.collect();
    drop(sources);
    tests.sort_by(|one, other| by_number(&one.input, &other.input));
    for path in tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])) {
        files.remove(path);
    }
    (tests, files.into_iter().collect())
}

/// With one kind of quote, so that a string is found in any language.
fn source_text(path: &Path) -> String {
    let text = hardcase_core::decode(std::fs::read(path).unwrap_or_default());
    String::from_utf8_lossy(&text).replace(['\'', '`'], "\"")
}

/// Whether a source has the name in a string, whole or as a stem and an ending.
fn names_the_file(source: &str, file: &Path) -> bool {
    let [name, stem, ending] = [file.file_name(), file.file_stem(), file.extension()]
        .map(|part| part.unwrap_or_default().display());
    let has = |string: String| source.contains(&string);
    has(format!("\"{name}\""))
        || has(format!("/{name}\""))
        || (has(format!("\"{stem}\"")) && has(format!(".{ending}\"")))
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
