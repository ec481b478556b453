//! Kattis packages: the legacy format, version 2025-09, and DOMjudge's zip.

mod config;
mod data;
mod generators;
mod groups;
#[cfg(test)]
#[allow(dead_code, reason = "it is exported as text, and compiled here only to be linted")]
mod judge;
pub(crate) mod jury;
mod read;
mod roster;
mod scores;
mod submissions;
mod write;
pub(crate) mod yaml;

use crate::export::Writer;
use crate::read::Reader;

/// What the formats have at a package's root.
const ROOT: &str = "problem.yaml .timelimit domjudge-problem.ini submissions.json problem.pdf \
    problem.html problem.txt statement problem_statement attachments solution data generators \
    include submissions graders input_validators input_format_validators answer_validators \
    output_validator output_validators static_validator input_visualizer output_visualizer";
const DATA_ENDINGS: &str = "in ans out yaml desc hint interaction download statement png jpg svg";

pub const READER: Reader = Reader {
    knows: |path| path.join("problem.yaml").is_file(),
    read: read::read,
    parts: &[
        "data",
        "submissions",
        "include",
        "graders",
        "input_validators",
        "input_format_validators",
        "output_validator",
        "output_validators",
    ],
};

pub const LEGACY: Writer = Writer {
    name: "kattis",
    is_zip: false,
    may_zip: false,
    defines_online_judge: false,
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Legacy),
    lay_out: |export| write::lay_out(export, Dialect::Legacy),
    why_no_package,
};

pub const ICPC: Writer = Writer {
    name: "icpc",
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Icpc),
    lay_out: |export| write::lay_out(export, Dialect::Icpc),
    ..LEGACY
};

pub const DOMJUDGE: Writer = Writer {
    name: "domjudge",
    is_zip: true,
    may_zip: false,
    defines_online_judge: true,
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Domjudge),
    lay_out: |export| write::lay_out(export, Dialect::Domjudge),
    why_no_package,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Legacy,
    /// Version 2025-09.
    Icpc,
    /// Of the legacy format.
    Domjudge,
}

fn why_no_package(names: &[String]) -> Option<String> {
    if !names.iter().any(|name| name == "problem.yaml") {
        return Some("it has no problem.yaml".to_owned());
    }
    names.iter().find(|name| !belongs(name)).map(|name| format!("it holds {name}"))
}

fn belongs(name: &str) -> bool {
    let is_among = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
    let ending = name.rsplit('.').next().unwrap_or_default();
    match Vec::from_iter(name.split('/'))[..] {
        [.., ".DS_Store" | ".gitkeep"] => true,
        [root, ..] if !is_among(ROOT, root) || name.contains("/.") => false,
        [.., ""] => true,
        ["data", ..] => is_among(DATA_ENDINGS, ending) || name.contains(".files/"),
        ["submissions", file] => file == "submissions.yaml",
        ["submissions", _, _] => !is_among("md txt", ending),
        _ => ending != "spec",
    }
}
