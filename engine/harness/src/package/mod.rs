//! Problem packages in the Kattis and ICPC formats.

mod check;
mod config;
mod destination;
#[cfg(test)]
#[allow(dead_code, reason = "it is exported as text, and compiled here only to be linted")]
mod judge;
mod programs;
mod sources;
mod statement;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use check::main_class;
pub use destination::{Destination, Protected};
use hardcase_core::{Fault, Judgement, Subject, Verdict, with_unix_lines};
pub use programs::Judge;
use serde_json::json;

use self::config::yaml;
use crate::build::Language;
use crate::disk::sha256;
use crate::suite::{Contender, Role, Row, Test};

const MOST_TRIED_ANSWERS: usize = 12;
/// A submission's main file, and what DOMjudge is told to start. It would guess otherwise.
const ENTRY_POINTS: [(&str, &str); 4] = [
    ("__main__.py", "__main__.py"),
    ("Main.java", "Main"),
    ("main.js", "main.js"),
    ("main.rs", "main.rs"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The legacy format.
    Kattis,
    /// Version 2025-09.
    Icpc,
    /// The legacy format in a zip.
    Domjudge,
}

/// What `problem.yaml` says beside the limits.
#[derive(Clone, Debug, Default)]
pub struct Credits {
    pub title: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub uuid: Option<String>,
}

pub struct Export<'a> {
    pub format: Format,
    pub subject: &'a Subject,
    pub credits: &'a Credits,
    pub validators: &'a [Judge],
    pub checker: Option<&'a Judge>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    pub tests: &'a [Test],
    pub right: &'a [&'a Contender],
    /// The programs that fail, each with its verdicts.
    pub failing: &'a [(&'a Contender, Row)],
    /// The class with `main`, of the Java program at a path.
    pub main_class: fn(&Path) -> Result<String, Fault>,
}

#[derive(Default)]
pub struct Package {
    files: BTreeMap<String, Vec<u8>>,
    programs: Vec<Placed>,
    /// Where the programs' files came from.
    origins: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// A program of the user's, in a package.
struct Placed {
    name: String,
    /// Its file or folder.
    place: String,
    language: Language,
    has_i64: bool,
    bytes: usize,
    duty: Duty,
}

/// What shows that a program works.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    Validate,
    Check,
    Answer,
    /// It fails some tests, but runs to its end on the one at this place, if on any.
    Finish(Option<usize>),
}

impl Package {
    fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), contents.into());
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }
}

impl Export<'_> {
    pub fn package(&self) -> Result<Package, Fault> {
        let (mut package, is_legacy) = (Package::default(), self.format != Format::Icpc);
        let title = statement::title(self.subject, self.credits);
        let folder = if is_legacy { "problem_statement" } else { "statement" };
        package.add(format!("{folder}/problem.en.tex"), statement::tex(self.subject, &title));
        let seconds = self.subject.time_limit.as_secs_f64();
        match self.format {
            Format::Kattis => package.add(".timelimit", format!("{seconds}\n")),
            Format::Domjudge => {
                package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"));
                self.add_plain_statement(&mut package);
            }
            Format::Icpc if self.checker.is_none() => {
                package.add("answer_validators/answers.py", self.answer_validator())
            }
            Format::Icpc => {}
        }
        self.add_tests(&mut package)?;
        // DOMjudge refuses a package with a second input validator.
        let at_once = if self.format == Format::Domjudge { usize::MAX } else { 1 };
        for (index, validators) in self.validators.chunks(at_once).enumerate() {
            let number = if index == 0 { String::new() } else { (index + 1).to_string() };
            let folder = format!("input_validators/validator{number}");
            self.add_judges(&mut package, validators, &folder, Duty::Validate)?;
        }
        if let Some(checker) = self.checker {
            let folder = if is_legacy { "output_validators/checker" } else { "output_validator" };
            self.add_judges(&mut package, std::slice::from_ref(checker), folder, Duty::Check)?;
        }
        self.add_submissions(&mut package)?;
        self.add_problem_yaml(&mut package, &title)?;
        Ok(package)
    }

    /// DOMjudge shows no TeX.
    fn add_plain_statement(&self, package: &mut Package) {
        if let Some(markdown) = self.subject.file("statement.md") {
            package.add("problem_statement/problem.txt", with_unix_lines(markdown));
        } else if self.subject.statement().is_some() {
            let advice = "DOMjudge does not read statement.tex; upload a PDF of it after the zip";
            package.warnings.push(advice.to_owned());
        }
    }

    fn add_submissions(&self, package: &mut Package) -> Result<(), Fault> {
        for contender in self.right {
            self.add_submission(package, contender, "accepted", Duty::Answer)?;
        }
        for (contender, row) in self.failing {
            let finishes = |&place: &usize| {
                row.cells[place]
                    .is_some_and(|cell| matches!(cell.verdict, None | Some(Verdict::WrongAnswer)))
            };
            let finished = (0..self.tests.len()).filter(finishes);
            let duty = Duty::Finish(finished.min_by_key(|&place| self.tests[place].input.len()));
            let folder = self.verdict_folder(row);
            // Otherwise a judge stops at the first failure, and never sees the worst.
            if self.format == Format::Kattis && failures(row).next() != Some(folder) {
                package.add("data/testdata.yaml", yaml(&json!({"on_reject": "continue"}))?);
            }
            self.add_submission(package, contender, folder.name(), duty)?;
        }
        let in_folders = package.paths().filter(|_| self.format == Format::Domjudge);
        let entries = in_folders.filter_map(|path| {
            let (folder, file) =
                path.rsplit_once('/').filter(|_| path.starts_with("submissions"))?;
            let entry = ENTRY_POINTS.iter().find(|(main, _)| *main == file)?.1;
            (folder.matches('/').count() == 2)
                .then(|| (format!("{folder}/"), json!({"entry_point": entry})))
        });
        let entries = serde_json::Map::from_iter(entries);
        if !entries.is_empty() {
            package.add("submissions.json", format!("{:#}\n", json!(entries)));
        }
        Ok(())
    }

    /// A judge's own comparison ignores letter case unless it is told not to.
    fn comparison(&self) -> Option<Vec<String>> {
        let tolerance = self
            .tolerance
            .into_iter()
            .flat_map(|it| ["float_tolerance".to_owned(), format!("{it:e}")]);
        let case = (!self.ignores_case).then(|| "case_sensitive".to_owned());
        self.checker.is_none().then(|| case.into_iter().chain(tolerance).collect())
    }

    /// What a checker minds, found by trying it. Tools otherwise take it to mind neither.
    fn sensitivities(&self) -> Vec<String> {
        type Change = fn(&[u8]) -> Vec<u8>;
        fn replaced(text: &[u8], old: u8, new: &[u8]) -> Vec<u8> {
            text.split(|&byte| byte == old).collect::<Vec<_>>().join(new)
        }
        let case: &[Change] = &[<[u8]>::to_ascii_lowercase, <[u8]>::to_ascii_uppercase];
        let space: &[Change] = &[
            |text| [b" ", text, b"\n"].concat(),
            |text| replaced(text, b' ', b"\n"),
            |text| replaced(text, b'\n', b" "),
            |text| replaced(text, b'\n', b" \r\n"),
        ];
        let minds = |changes: &[Change]| {
            self.tests.iter().take(MOST_TRIED_ANSWERS).any(|Test { input, answer, .. }| {
                changes.iter().any(|change| {
                    self.subject.checker.check(input, &change(&answer.answer), &answer.answer)
                        != Ok(Judgement::Right)
                })
            })
        };
        [("case_sensitive", case), ("space_change_sensitive", space)]
            .into_iter()
            .filter(|it| minds(it.1))
            .map(|it| it.0.to_owned())
            .collect()
    }

    fn add_tests(&self, package: &mut Package) -> Result<(), Fault> {
        let has_secret = self.tests.iter().any(|test| !test.is_sample());
        if !has_secret {
            let warning = "the samples are the only tests, so they are the secret ones too";
            package.warnings.push(warning.to_owned());
        }
        // Tools look here for the arguments of the outputs that they make up to try a checker.
        let mut folders = BTreeSet::from_iter(self.checker.map(|_| "data/valid_output"));
        for test in self.tests {
            let sample = test.is_sample().then_some("data/sample");
            let secret = (sample.is_none() || !has_secret).then_some("data/secret");
            for folder in sample.into_iter().chain(secret) {
                let (name, answer) = (&test.name, with_unix_lines(&test.answer.answer));
                package.add(format!("{folder}/{name}.in"), &test.input[..]);
                package.add(format!("{folder}/{name}.ans"), answer);
                folders.insert(folder);
            }
        }
        let flags = (self.format == Format::Icpc)
            .then(|| self.comparison().unwrap_or_else(|| self.sensitivities()));
        if let Some(flags) = flags.filter(|flags| !flags.is_empty()) {
            let group = yaml(&json!({"output_validator_args": flags}))?;
            for folder in folders {
                package.add(format!("{folder}/test_group.yaml"), group.as_str());
            }
        }
        Ok(())
    }

    /// With no checker, nothing else would notice a damaged answer file.
    fn answer_validator(&self) -> String {
        let pairs = self.tests.iter().map(|it| {
            format!("{} {}\n", sha256(&it.input), sha256(&with_unix_lines(&it.answer.answer)))
        });
        include_str!("answer_validator.py").replacen(
            "CHECKED = \"\"\"",
            &format!("CHECKED = \"\"\"\n{}", String::from_iter(pairs)),
            1,
        )
    }

    fn verdict_folder(&self, row: &Row) -> Failure {
        let first = failures(row).next().unwrap_or(Failure::Any);
        // What a wrong program does after a hang or a crash is seldom the same from one build to
        // the next.
        let is_sure = failures(row).all(|failure| failure == first)
            && (row.role == Role::Slow || first == Failure::WrongAnswer);
        match self.format {
            Format::Kattis => failures(row).max().unwrap_or(first),
            Format::Icpc if !is_sure => Failure::Any,
            Format::Icpc | Format::Domjudge => first,
        }
    }
}

/// From the mildest to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Failure {
    WrongAnswer,
    TimeLimit,
    Crash,
    Any,
}

impl Failure {
    fn name(self) -> &'static str {
        ["wrong_answer", "time_limit_exceeded", "run_time_error", "rejected"][self as usize]
    }
}

fn failures(row: &Row) -> impl Iterator<Item = Failure> {
    row.cells.iter().flatten().filter_map(|cell| cell.verdict).map(|verdict| match verdict {
        Verdict::WrongAnswer | Verdict::Unstable => Failure::WrongAnswer,
        Verdict::TimeLimit => Failure::TimeLimit,
        Verdict::Crash | Verdict::MemoryLimit | Verdict::OutputLimit => Failure::Crash,
    })
}
