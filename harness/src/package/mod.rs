//! Problem packages in the Kattis and ICPC formats.

#[cfg(test)]
#[allow(dead_code, reason = "it is exported as text, and compiled here only to be linted")]
mod judge;
mod programs;
mod statement;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use hardcase_core::{Fault, Judgement, Subject, Verdict, with_unix_lines};
pub use programs::Judge;
pub use write::check_destination;

use crate::disk::sha256;
use crate::suite::{Contender, Role, Row, Test};

/// In MiB. A judge refuses longer output unless it is told otherwise.
const USUAL_OUTPUT_LIMIT: usize = 8;
const MOST_TRIED_ANSWERS: usize = 12;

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
    pub tests: &'a [Test],
    pub right: &'a [&'a Contender],
    /// The programs that fail, each with its verdicts.
    pub failing: &'a [(&'a Contender, Row)],
}

/// Files by path.
#[derive(Default)]
pub struct Package(BTreeMap<String, Vec<u8>>);

impl Package {
    fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl Export<'_> {
    pub fn package(&self) -> Result<Package, Fault> {
        let (mut package, is_legacy) = (Package::default(), self.format != Format::Icpc);
        let title = statement::title(self.subject, self.credits);
        let folder = if is_legacy { "problem_statement" } else { "statement" };
        package.add(format!("{folder}/problem.en.tex"), statement::tex(self.subject, &title));
        package.add("problem.yaml", self.problem_yaml(&title));
        let seconds = self.subject.time_limit.as_secs_f64();
        match self.format {
            Format::Kattis => package.add(".timelimit", format!("{seconds}\n")),
            Format::Domjudge => {
                package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))
            }
            Format::Icpc if self.checker.is_none() => {
                package.add("answer_validators/answers.py", self.answer_validator())
            }
            Format::Icpc => {}
        }
        self.add_tests(&mut package);
        for (index, validator) in self.validators.iter().enumerate() {
            let name =
                if index == 0 { "validator".to_owned() } else { format!("validator{}", index + 1) };
            validator.add_to(&mut package, &format!("input_validators/{name}"))?;
        }
        let place = if is_legacy { "output_validators/checker" } else { "output_validator" };
        self.checker.map(|checker| checker.add_to(&mut package, place)).transpose()?;
        let failing =
            self.failing.iter().map(|(contender, row)| (*contender, self.verdict_folder(row)));
        for (contender, folder) in self.right.iter().map(|it| (*it, "accepted")).chain(failing) {
            programs::add_submission(&mut package, contender, &format!("submissions/{folder}"))?;
        }
        Ok(package)
    }

    /// A judge's own comparison ignores letter case unless it is told not to.
    fn comparison(&self) -> Option<Vec<String>> {
        let tolerance = self
            .tolerance
            .into_iter()
            .flat_map(|it| ["float_tolerance".to_owned(), format!("{it:e}")]);
        self.checker
            .is_none()
            .then(|| ["case_sensitive".to_owned()].into_iter().chain(tolerance).collect())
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

    fn problem_yaml(&self, title: &str) -> String {
        let Credits { author, source, license, uuid, .. } = self.credits.clone();
        let is_legacy = self.format != Format::Icpc;
        let fields = [
            ("problem_format_version", (!is_legacy).then(|| "2025-09".to_owned())),
            ("name", Some(title.to_owned())),
            ("uuid", uuid.or_else(|| Some(self.uuid(title)))),
            (if is_legacy { "author" } else { "credits" }, author),
            ("source", source),
            ("license", license.or(Some("unknown".to_owned()))),
            ("validation", self.checker.filter(|_| is_legacy).map(|_| "custom".to_owned())),
            (
                "validator_flags",
                self.comparison().filter(|_| is_legacy).map(|flags| flags.join(" ")),
            ),
        ];
        let mut yaml = String::from_iter(
            fields
                .into_iter()
                .filter_map(|(key, value)| Some(format!("{key}: {}\n", quoted(&value?)))),
        );
        let _ =
            writeln!(yaml, "limits:\n  memory: {}", self.subject.memory_limit.div_ceil(1 << 20));
        let output = self
            .tests
            .iter()
            .map(|test| (2 * test.answer.answer.len()).div_ceil(1 << 20))
            .max()
            .unwrap_or(0);
        if output > USUAL_OUTPUT_LIMIT {
            let _ = writeln!(yaml, "  output: {output}");
        }
        let seconds = self.subject.time_limit.as_secs_f64();
        yaml + &match is_legacy {
            // This format has no fixed limit. These are the later format's own margins.
            true => "  time_multiplier: 2\n  time_safety_margin: 1.5\n".to_owned(),
            false if seconds.fract() == 0.0 => format!("  time_limit: {seconds:?}\n"),
            false => format!("  time_limit: {seconds:?}\n  time_resolution: {seconds:?}\n"),
        }
    }

    /// From the title and the statement, so that every export of one problem has the same one.
    fn uuid(&self, title: &str) -> String {
        let statement = self.subject.statement();
        let hex = sha256(&[title.as_bytes(), statement.unwrap_or_default()].concat());
        format!(
            "{}-{}-8{}-a{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[12..15],
            &hex[15..18],
            &hex[18..30]
        )
    }

    fn add_tests(&self, package: &mut Package) {
        // Tools look here for the arguments of the outputs that they make up to try a checker.
        let mut folders = BTreeSet::from_iter(self.checker.map(|_| "data/valid_output"));
        for test in self.tests {
            let folder = if test.group == "sample" { "data/sample" } else { "data/secret" };
            package.add(format!("{folder}/{}.in", test.name), &test.input[..]);
            package
                .add(format!("{folder}/{}.ans", test.name), with_unix_lines(&test.answer.answer));
            folders.insert(folder);
        }
        let flags = (self.format == Format::Icpc)
            .then(|| self.comparison().unwrap_or_else(|| self.sensitivities()));
        let flags = Vec::from_iter(flags.iter().flatten().map(|flag| quoted(flag))).join(", ");
        for folder in folders.into_iter().filter(|_| !flags.is_empty()) {
            package.add(
                format!("{folder}/test_group.yaml"),
                format!("output_validator_args: [{flags}]\n"),
            );
        }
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

    /// Legacy judges go by the first failure, and later ones by all of them.
    fn verdict_folder(&self, row: &Row) -> &'static str {
        let mut folders = row.cells.iter().flatten().filter_map(|cell| cell.verdict).map(
            |verdict| match verdict {
                Verdict::WrongAnswer | Verdict::Unstable => "wrong_answer",
                Verdict::TimeLimit => "time_limit_exceeded",
                Verdict::Crash | Verdict::MemoryLimit | Verdict::OutputLimit => "run_time_error",
            },
        );
        let first = folders.next().unwrap_or("rejected");
        // What a wrong program does after a hang or a crash is seldom the same from one build to
        // the next.
        let is_sure =
            folders.all(|it| it == first) && (row.role == Role::Slow || first == "wrong_answer");
        if is_sure || self.format != Format::Icpc { first } else { "rejected" }
    }
}

/// As a YAML string that can hold anything.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("\\U{:08X}", u32::from(character)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
