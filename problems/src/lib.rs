//! What each catalogue problem is: its types, text format, limits, promises and checker.

pub mod checkers;
pub mod checkers_gold;
mod data;
pub mod expression;
pub mod invasion;

pub use data::files;
