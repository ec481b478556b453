//! Validators, checkers and submissions as a judge wants them.
//!
//! The scripts hold no word of the user's: the main file always gets the same name.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Subject, decode, standalone_source, with_unix_lines};

use super::Package;
use crate::build::{BuildOptions, Executable, Language};
use crate::disk::cannot_read;
use crate::parts::CheckerStyle;
use crate::suite::Contender;

const HERE: &str = "here=$(dirname \"$0\")";

/// A program that a judge runs to validate inputs or to check outputs.
pub enum Judge {
    /// Python that follows the Kattis convention.
    Python(String),
    /// Likewise Rust.
    Rust(String),
    Validator(PathBuf),
    Checker(PathBuf, CheckerStyle),
}

impl Judge {
    /// The validator and any checker of a built-in problem, made from its own rules.
    pub fn from_rules(subject: &Subject) -> Option<(Self, Option<Self>)> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let rules = text(subject.file("rules/type")?);
        let modules = subject.files.iter().filter_map(|file| {
            Some((file.path.strip_prefix("rules/")?.strip_suffix(".rs")?, text(&file.contents)))
        });
        let modules = modules.chain([("judge", include_str!("judge.rs").to_owned())]);
        let source = standalone_source()
            + &String::from_iter(
                modules.map(|(name, text)| format!("\nmod {name} {{\n{text}}}\n")),
            );
        let with_main = |job| {
            Self::Rust(format!(
                "{source}\nfn main() -> std::process::ExitCode \
                 {{\n    judge::{job}::<{rules}>()\n}}\n"
            ))
        };
        Some((with_main("validate"), subject.file("rules/checker").map(|_| with_main("check"))))
    }

    pub(super) fn add_to(&self, package: &mut Package, folder: &str) -> Result<(), Fault> {
        let (path, call) = match self {
            Self::Python(text) => {
                package.add(format!("{folder}/main.py"), text.as_str());
                return Ok(());
            }
            Self::Rust(text) => {
                package.add(format!("{folder}/main.rs"), text.as_str());
                add_scripts(
                    package,
                    folder,
                    "rustc -O --edition 2024 -o program main.rs",
                    "exec \"$here/program\" \"$@\"",
                );
                return Ok(());
            }
            Self::Validator(path) => {
                (path, "START\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac")
            }
            Self::Checker(path, CheckerStyle::Kattis) => (path, "exec START \"$@\""),
            Self::Checker(path, CheckerStyle::Testlib) => (
                path,
                "output=$(mktemp \"$3/output.XXXXXX\") && cat >\"$output\" || exit 1\n\
                START \"$1\" \"$output\" \"$2\" >\"$3/judgemessage.txt\" 2>&1\n\
                status=$?\nrm -f \"$output\"\ncase $status in 0) exit 42 ;; 1 | 2 | 4 | 8) exit \
                43 ;; *) exit 1 ;; esac",
            ),
        };
        let (sources, language) = (Sources::read(path)?, Language::of(path));
        let (build, start) = match language {
            Some(Language::C) => {
                ("gcc -O2 -std=gnu17 -I. -o program main.c -lm", "\"$here/program\"".to_owned())
            }
            Some(Language::Cpp) => {
                ("g++ -O2 -std=gnu++20 -I. -o program main.cpp", "\"$here/program\"".to_owned())
            }
            Some(Language::Rust) => {
                ("rustc -O --edition 2021 -o program main.rs", "\"$here/program\"".to_owned())
            }
            Some(Language::Java) => {
                ("javac -d . ./*.java", format!("java -cp \"$here\" {}", sources.stem))
            }
            Some(Language::JavaScript) => {
                ("true", format!("node \"$here/main.{}\"", sources.ending))
            }
            _ => ("true", "python3 \"$here/main.py\"".to_owned()),
        };
        // Some tools go by the sources' endings rather than the scripts, and would skip the
        // wrapper.
        sources.add_to(package, folder, ".src");
        let build =
            format!("for file in *.src; do cp \"$file\" \"${{file%.src}}\"; done && {build}");
        add_scripts(package, folder, &build, &call.replace("START", &start));
        Ok(())
    }
}

fn add_scripts(package: &mut Package, folder: &str, build: &str, run: &str) {
    package.add(
        format!("{folder}/build"),
        format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" && {build}\n"),
    );
    package.add(format!("{folder}/run"), format!("#!/bin/sh\n{HERE}\n{run}\n"));
}

/// A program's main file, and the files beside it that it uses.
struct Sources {
    stem: String,
    ending: &'static str,
    main: Vec<u8>,
    others: Vec<(String, Vec<u8>)>,
}

impl Sources {
    fn read(path: &Path) -> Result<Self, Fault> {
        let read = |path: &Path| {
            let bytes = std::fs::read(path).map_err(cannot_read(path))?;
            Ok(with_unix_lines(&decode(bytes)))
        };
        let (mut stem, main) = ("main".to_owned(), read(path)?);
        let ending = match Language::of(path) {
            Some(Language::C) => "c",
            Some(Language::Cpp) => "cpp",
            Some(Language::Rust) => "rs",
            Some(Language::Python) => "py",
            Some(Language::JavaScript) if path.extension().is_some_and(|it| it == "mjs") => "mjs",
            Some(Language::JavaScript) => "js",
            Some(Language::Java) => {
                stem = safe_name(&Executable::build(path, &BuildOptions::default())?.main_class());
                "java"
            }
            None => {
                return Err(Fault::new(format!(
                    "a package holds source code, and {} is an executable",
                    path.display()
                )));
            }
        };
        let (mut others, mut waiting) = (Vec::<(String, Vec<u8>)>::new(), used_names(&main));
        while let Some(name) = waiting.pop() {
            let beside = path.with_file_name(&name);
            if !beside.is_file() || beside == path || others.iter().any(|it| it.0 == name) {
                continue;
            }
            if safe_name(&name) != name || name.starts_with("main.") {
                return Err(Fault::new(format!(
                    "{} uses {name}, but a package's program is one flat folder; put it beside \
                     it, under a plain name other than main",
                    path.display()
                )));
            }
            let text = read(&beside)?;
            waiting.extend(used_names(&text));
            others.push((name, text));
        }
        Ok(Self { stem, ending, main, others })
    }

    fn add_to(self, package: &mut Package, folder: &str, suffix: &str) {
        let files =
            self.others.into_iter().chain([(format!("{}.{}", self.stem, self.ending), self.main)]);
        files.for_each(|(name, text)| package.add(format!("{folder}/{name}{suffix}"), text));
    }
}

/// The files that a source may pull in.
fn used_names(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    let modules = text.lines().filter_map(|line| {
        line.trim().strip_prefix("import ").or(line.trim().strip_prefix("from "))
    });
    let modules = modules.flat_map(|rest| rest.split([',', ' '])).map(|name| format!("{name}.py"));
    text.lines().flat_map(crate::build::named_files).chain(modules).collect()
}

pub(super) fn add_submission(
    package: &mut Package,
    contender: &Contender,
    folder: &str,
) -> Result<(), Fault> {
    let sources = Sources::read(&contender.path)?;
    let stem = safe_name(&contender.path.file_stem().unwrap_or_default().to_string_lossy());
    let is_taken = |place: &String| {
        package
            .paths()
            .any(|path| path.strip_prefix(place).is_some_and(|rest| rest.starts_with(['.', '/'])))
    };
    let places = (1..).map(|number| {
        if number == 1 { format!("{folder}/{stem}") } else { format!("{folder}/{stem}_{number}") }
    });
    let place = places.into_iter().find(|place| !is_taken(place)).unwrap_or_default();
    match sources.others.is_empty() && sources.ending != "java" {
        true => package.add(format!("{place}.{}", sources.ending), sources.main),
        false => sources.add_to(package, &place, ""),
    }
    Ok(())
}

/// With only the characters that the format allows in a name.
fn safe_name(name: &str) -> String {
    let is_allowed = |at: usize, it: char| {
        it.is_ascii_alphanumeric() || it == '_' || (at > 0 && matches!(it, '.' | '-'))
    };
    name.char_indices()
        .take(100)
        .map(|(at, it)| if is_allowed(at, it) { it } else { '_' })
        .collect()
}
