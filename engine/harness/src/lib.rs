//! Builds and runs programs, and searches for inputs on which they fail. It knows no problem by
//! name.

mod build;
mod cargo_fuzz;
mod caveat;
mod confirm;
pub mod disk;
mod evolve;
mod hunt;
mod interrupt;
pub mod package;
mod parallel;
mod parts;
mod probe;
mod run;

pub mod suite;
mod tally;

use hardcase_core::lock;

pub use build::{BuildOptions, Executable, Language, Probe, stash, stash_folder};
pub use cargo_fuzz::{CargoFuzz, Failure};
pub use caveat::{Caveat, Uncovered, lax_checker};
pub use confirm::{Confirmation, confirm_and_shrink};
pub use evolve::{Corpus, Cost, Costliest, Guided, Slowest};
pub use hunt::{Found, Hunt, Inputs, Report, Shard};
pub use interrupt::interrupted;
pub use parallel::map as in_parallel;
pub use parts::{
    AllCheckers, Approved, BothValidators, Candid, CheckerProgram, CheckerStyle, Comparison,
    GeneratorProgram, OracleProgram, PerTest, Reach, Tidied, TokenChecker, ValidatorProgram,
    WithFamilies,
};
pub use run::{Limits, Program, Request, Run, serve_if_asked};

pub use tally::Tally;
