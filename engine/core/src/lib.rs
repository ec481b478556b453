//! The heart of hardcase: what a problem is, where a generator's choices come from, how text is
//! read, and how a failing input is made small. It starts no processes.

mod case;
mod check;
mod native;
mod panics;
mod problem;
mod rules;
mod schedule;
mod shrink;
mod source;
mod standalone;
mod subject;
mod text;
mod trial;
mod verified;
mod watchdog;
mod witness;

pub use case::Case;
pub use check::{Judgement, compare_answers, compare_tokens_by};
pub use problem::{
    AnswerOf, CaseOf, Family, File, Fill, Plant, Problem, Relation, RelationFn, Solve, expect_same,
};
pub use rules::{Cases, CheckFn, Figure, Rules, Total, read_cases, visit_cases, write_cases};
pub use schedule::Schedule;
pub use shrink::{
    Experiment, Provenance, Shrinker, Shrunk, guess_outline, shrink_choices, simplify_blindly,
    tidy_white_space,
};
pub use source::{Foreign, Odometer, Recording, Size, Source, derive_seed};
pub use standalone::standalone_source;
pub use subject::{
    Answerer, Checker, Example, FamilyInfo, Fault, Generated, Generator, Method, Patience, Recipe,
    Reply, Subject, Validator, Validity, Verdict,
};
pub use text::{
    Field, Flaw, Int, List, Number, Outline, Reader, Strictness, Writer, decode, printable, quote,
    spell_scaled, with_unix_lines,
};
pub use trial::{Basis, Finding, Outcome, Reference};
pub use verified::assert_verified;
pub use watchdog::lock;
pub use witness::{FatalCall, Script};
