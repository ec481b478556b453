//! Kattis packages: the legacy format, version 2025-09, and DOMjudge's zip.

mod arguments;
mod config;
mod data;
mod extras;
mod generators;
mod groups;
#[cfg(test)]
#[allow(dead_code, reason = "it is exported as text, and compiled here only to be linted")]
mod judge;
pub(crate) mod jury;
mod read;
mod roster;
mod scores;
mod settings;
mod statement;
mod submissions;
mod write;

use crate::export::Writer;
use crate::read::Reader;

const INI: &str = "domjudge-problem.ini";

pub const READER: Reader = Reader {
    knows: |path| path.join("problem.yaml").is_file() || path.join(INI).is_file(),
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
    has_program_arguments: false,
    has_graders: false,
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Legacy),
    lay_out: |export| write::lay_out(export, Dialect::Legacy),
};

pub const ICPC: Writer = Writer {
    name: "icpc",
    has_program_arguments: true,
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Icpc),
    lay_out: |export| write::lay_out(export, Dialect::Icpc),
    ..LEGACY
};

pub const DOMJUDGE: Writer = Writer {
    name: "domjudge",
    is_zip: true,
    may_zip: false,
    defines_online_judge: true,
    has_program_arguments: false,
    has_graders: false,
    refuse_early: |blueprint, out| write::refuse_early(blueprint, out, Dialect::Domjudge),
    lay_out: |export| write::lay_out(export, Dialect::Domjudge),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Legacy,
    /// Version 2025-09.
    Icpc,
    /// Of the legacy format.
    Domjudge,
}
