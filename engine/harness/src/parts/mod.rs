//! A user's programs as the parts of a [`Subject`](hardcase_core::Subject).

mod checker;
mod combined;
mod exception;
mod generator;
mod oracle;
mod per_test;
mod tokens;
mod validator;

pub use checker::{CheckerProgram, CheckerStyle};
pub use combined::{Approved, BothValidators, Candid, Tidied, WithFamilies};
pub use generator::GeneratorProgram;
pub use oracle::{OracleProgram, Reach};
pub use per_test::{AllCheckers, PerTest};
pub use tokens::{Comparison, TokenChecker};
pub use validator::ValidatorProgram;

use hardcase_core::{Fault, Verdict};

use crate::run::Program;

/// Names a trusted program as the culprit.
fn blame(role: &str, program: &Program, (verdict, reason): (Verdict, String)) -> Fault {
    Fault::new(format!(
        "the {role} {} failed ({}): {reason}",
        program.executable().name,
        verdict.name()
    ))
}
