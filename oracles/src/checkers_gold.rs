//! The rules are those of `checkers`; only the limits differ.

pub use crate::checkers::{REACH, all_wins, solve, steps};
