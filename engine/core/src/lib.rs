//! The heart of hardcase: what a problem is, where a generator's choices come from, how text is
//! read, and how a failing input is made small. It starts no processes.

mod bytes;
mod cancel;
mod case;
mod check;
mod example;
mod fault;
mod grader;
mod language;
mod native;
mod panics;
mod problem;
mod rules;
mod schedule;
mod shrink;
mod source;
mod standalone;
mod streams;
mod subject;
mod text;
mod trial;
mod verified;
mod watchdog;
mod witness;
mod words;

pub use bytes::{decode, fingerprint, with_plain_spaces, with_unix_lines};
pub use cancel::Cancel;
pub use case::Case;
pub use check::{Award, Judgement, compare_answers, compare_tokens_by};
pub use example::{Example, ExampleKind};
pub use fault::{Fault, Place};
pub use grader::Grader;
pub use language::{Grammar, Language, LanguageRow, SWITCH, Toolchain, Uncaught};
pub use native::{BuiltIn, RulesSource};
pub use problem::{
    AnswerOf, CaseOf, Family, File, Fill, Plant, Problem, Relation, RelationFn, Solve, expect_same,
};
pub use rules::{
    Cases, CheckFn, Figure, Rules, Total, halvings, read_cases, visit_cases, write_cases,
};
pub use schedule::Schedule;
pub use shrink::{
    Experiment, Outlined, Provenance, Shrinker, Shrunk, any_move, guess_outline, lengthened,
    shrink_choices, simplify_blindly, tidy_white_space, vary,
};
pub use source::{Choices, Odometer, Recording, Size, Source, derive_seed};
pub use standalone::standalone_source;
pub use streams::Streams;
pub use subject::{
    Answerer, Checker, FamilyInfo, Generated, Generator, Method, Patience, Recipe, Reply,
    Shortfall, ShortfallKind, Subject, Validator, Validity, Verdict,
};
pub use text::{
    Field, Flaw, Int, List, Number, Outline, Reader, Strictness, Writer, printable, quote,
    spell_scaled, spell_short,
};
pub use trial::{
    Basis, Batch, Finding, Mark, Observed, Outcome, Protocol, Reference, Trace, Trial,
};
pub use verified::assert_verified;
pub use watchdog::lock;
pub use witness::{FatalCall, Script};
pub use words::{counted, grouped};
