//! A user's programs as the parts of a [`Subject`](hardcase_core::Subject).

mod backwards;
mod brink;
mod c_recorder;
mod calls;
mod checker;
mod combined;
mod copies;
mod generator;
mod interactor;
mod jury;
mod learned;
mod mutator;
mod oracle;
mod refereed;
mod ruling;
mod tokens;
mod validator;

pub(crate) use backwards::Backwards;
pub(crate) use brink::Brink;
pub(crate) use calls::Calls;
pub(crate) use checker::{AllCheckers, CheckerAlone, CheckerProgram, NO_ANSWER};
pub(crate) use combined::{AnyOf, Approved, BothValidators, Tidied, WithFamilies};
pub(crate) use copies::Copies;
pub(crate) use generator::GeneratorProgram;
pub use generator::reads_its_input;
use hardcase_core::{Fault, Verdict};
use hardcase_run::Program;
pub(crate) use interactor::{InteractorProgram, UsualAnswer};
pub(crate) use jury::{Jury, OnlyAnswered, Wary};
pub(crate) use learned::{Blend, LearnedFormat, Strand};
pub(crate) use mutator::{Gridded, Mutator};
pub(crate) use oracle::OracleProgram;
pub(crate) use refereed::Refereed;
pub(crate) use tokens::TokenChecker;
pub(crate) use validator::ValidatorProgram;

/// Names a trusted program as the culprit.
pub(crate) fn blame(role: &str, program: &Program, (verdict, reason): (Verdict, String)) -> Fault {
    let (name, verdict) = (&program.executable().name, verdict.name());
    Fault::new(format!("the {role} {name} failed ({verdict}): {reason}"))
}
