//! Finds the input that breaks a contest solution, and makes it as small as it can be.
//!
//! Implement [`Rules`] and [`Problem`], and you get a test from [`assert_verified`], inputs for
//! cargo-fuzz and quickcheck from [`Case`], and the whole command line from `main`.
//!
//! | Feature | Adds |
//! |---|---|
//! | None | All that tests and fuzz targets need |
//! | `command` | `main` and `Subject` |
//! | `catalogue`, the default | Those, and `catalogue`, the built-in problems |
//!
//! ```
#![doc = include_str!("example.rs")]
//!
//! hardcase::assert_verified::<BestStretch>();
//! ```

#[cfg(feature = "command")]
mod args;
#[cfg(feature = "command")]
mod commands;
#[cfg(feature = "command")]
mod entry;
#[cfg(feature = "command")]
mod report;
#[cfg(feature = "command")]
mod ui;

#[cfg(feature = "catalogue")]
pub use entry::catalogue;
#[cfg(feature = "command")]
pub use entry::{Subject, main};
pub use hardcase_core::{
    AnswerOf, Case, CaseOf, Cases, CheckFn, Family, Figure, File, Flaw, Int, Judgement, Plant,
    Problem, Reader, Relation, RelationFn, Rules, Size, Solve, Source, Strictness, Total, Writer,
    assert_verified, compare_answers, compare_tokens_by, expect_same, halvings,
};
pub use hardcase_killers as killers;
