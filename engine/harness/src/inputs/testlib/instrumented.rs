//! Builds a validator with our stream in the place of testlib's, and runs it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{Fault, Language};
use hardcase_disk::{entries, folder_of};
use hardcase_run::{Executable, Limits, Program, Request};

use super::wire::{ENUMS, Order, Outcome, Report};

const HEADERS: &str =
    "algorithm climits cmath csignal cstdio cstdlib cstring string type_traits vector";
const STREAM: [&str; 6] = [
    ENUMS,
    include_str!("tries.h"),
    include_str!("numbers.h"),
    include_str!("constraints.h"),
    include_str!("text.h"),
    include_str!("stream.h"),
];
/// Sites are known by their return addresses, so calls must stay as they were written. Most of
/// testlib is unused, and a whole program need not compile that.
const FLAGS: [&str; 4] = ["-Og", "-fno-omit-frame-pointer", "-fwhole-program", "-w"];
const MOST_FILES: usize = 32;
const MOST_WORDS: usize = 24;
const SAMPLE_BYTES: usize = 4_096;

/// A validator's own text, and how it reaches testlib.
pub struct Sources {
    text: String,
    /// As an `#include` must name it.
    testlib: String,
}

impl Sources {
    /// `None` unless it is C++ that includes testlib.h, perhaps through headers of its own.
    pub fn of(validator: &Executable) -> Option<Self> {
        validator.language.filter(|&language| language == Language::CPP)?;
        let path = std::path::absolute(validator.path()).ok()?;
        let mut files = if path.is_dir() { entries(&path) } else { vec![path] };
        files.retain(|file| Language::of(file) == Some(Language::CPP));
        let (mut text, mut testlib, mut next) = (String::new(), None, 0);
        while let Some(file) = files.get(next).filter(|_| next < MOST_FILES).cloned() {
            let own = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
            for name in own.lines().filter_map(included) {
                let beside = Some(folder_of(&file).join(name)).filter(|path| path.is_file());
                if Path::new(name).ends_with("testlib.h") {
                    testlib = testlib.or(Some(beside.unwrap_or_else(|| PathBuf::from(name))));
                } else {
                    files.extend(beside.filter(|path| !files.contains(path)));
                }
            }
            text.extend(
                own.lines().filter(|line| included(line).is_none()).flat_map(|line| [line, "\n"]),
            );
            next += 1;
        }
        Some(Self { text, testlib: testlib?.to_str()?.to_owned() })
    }

    /// Two alphabets, from the character literals and from the samples, and then short words.
    fn vocabulary(&self, samples: &[Vec<u8>]) -> Vec<String> {
        let is_word = |word: &&str| {
            (1..=16).contains(&word.len())
                && word.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\%".contains(&byte))
        };
        let quoted = self.text.as_bytes().windows(3).filter_map(|three| match three {
            [b'\'', letter, b'\''] if letter.is_ascii_graphic() => Some(char::from(*letter)),
            _ => None,
        });
        let heads = samples.iter().map(|sample| sample.get(..SAMPLE_BYTES).unwrap_or(sample));
        let samples = heads.filter_map(|head| str::from_utf8(head).ok());
        let tokens = samples.flat_map(str::split_whitespace);
        let tokens = tokens.filter(|token| token.parse::<f64>().is_err());
        let sampled = tokens.clone().flat_map(str::chars).filter(char::is_ascii_graphic);
        let mut words = vec![alphabet(quoted), alphabet(sampled)];
        // What is compared with, or listed, rather than the name of a read.
        let lines = self.text.lines().map(|line| line.split('"').collect::<Vec<_>>());
        let literals = lines.flat_map(|pieces| {
            let pairs = pieces.as_chunks::<2>().0.iter();
            let is_name =
                |before: &str| before.contains("read") && before.trim_end().ends_with([',', '(']);
            pairs.filter(|[before, _]| !is_name(before)).map(|[_, word]| *word).collect::<Vec<_>>()
        });
        for word in literals.chain(tokens).filter(is_word) {
            if words.len() < MOST_WORDS && !words[2..].iter().any(|known| known == word) {
                words.push(word.to_owned());
            }
        }
        words
    }
}

fn included(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#')?;
    rest.trim_start().strip_prefix("include")?.split(['"', '<', '>']).nth(1)
}

fn alphabet(letters: impl Iterator<Item = char>) -> String {
    let letters = BTreeSet::from_iter(letters);
    if letters.is_empty() { "a".to_owned() } else { letters.into_iter().collect() }
}

pub struct InstrumentedValidator {
    program: Program,
    pub vocabulary: Vec<String>,
}

impl InstrumentedValidator {
    pub fn build(
        validator: &Executable,
        arguments: &[String],
        sources: &Sources,
        samples: &[Vec<u8>],
    ) -> Result<Self, Fault> {
        let standard = HEADERS.split(' ').map(|header| format!("#include <{header}>\n"));
        let testlib = format!("#include \"{}\"\n", sources.testlib);
        let prelude = [testlib, standard.collect(), STREAM.concat()].concat();
        let executable = validator.with_prelude(&prelude, &FLAGS)?.with_arguments(arguments);
        let program = Program::new(executable, Limits::TRUSTED);
        Ok(Self { program, vocabulary: sources.vocabulary(samples) })
    }

    pub fn run(&self, order: &Order) -> Result<Report, Fault> {
        let files = &[("order", &order.encode(&self.vocabulary)[..]), ("report", &[])];
        // It keeps to its own time. This is for what the validator does before its first read.
        let time = Some(Duration::from_millis(2 * order.milliseconds as u64 + 5_000));
        let run =
            self.program.run(Request { files, collect: "report", time, ..Request::default() })?;
        let broken = if run.status.is_none() { Outcome::Slow } else { Outcome::Refused };
        let report = (run.exit == Ok(0)).then(|| Report::decode(&run.collected, run.stdout));
        Ok(report.flatten().unwrap_or_else(|| Report::of_nothing(broken)))
    }
}
