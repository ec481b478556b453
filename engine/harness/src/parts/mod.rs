//! A user's programs as the parts of a [`Subject`](hardcase_core::Subject).

mod both_validators;
mod checker;
mod interactor;
mod jury;
mod learned_format;
mod oracle;
mod refereed;
mod ruling;
mod tokens;
mod validator;

pub(crate) use both_validators::BothValidators;
pub(crate) use checker::{AllCheckers, CheckerAlone, CheckerProgram, NO_ANSWER};
use hardcase_core::{Fault, Verdict};
use hardcase_run::Program;
pub(crate) use interactor::{InteractorProgram, UsualAnswer};
pub(crate) use jury::{Jury, OnlyAnswered, SkipOnOracleCrash};
pub(crate) use learned_format::LearnedFormat;
pub(crate) use oracle::OracleProgram;
pub(crate) use refereed::Refereed;
pub(crate) use tokens::TokenChecker;
pub(crate) use validator::ValidatorProgram;

/// Names a trusted program as the culprit.
pub(crate) fn blame(role: &str, program: &Program, (verdict, reason): (Verdict, String)) -> Fault {
    let (name, verdict) = (&program.executable().name, verdict.name());
    Fault::new(format!("the {role} {name} failed ({verdict}): {reason}"))
}
