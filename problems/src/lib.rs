//! What each catalogue problem is: its types, text format, limits, promises and checker.

pub mod checkers;
pub mod checkers_gold;
pub mod clock;
pub mod collatz;
pub mod combat;
mod data;
pub mod domino;
pub mod encryption;
pub mod expression;
pub mod gradient;
pub mod invasion;
pub mod mortgage;
pub mod polygon;

pub use data::{files, sources};
