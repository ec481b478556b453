//! The exhaustive solutions: the rules, written literally, sharing only types with the solvers.
//!
//! Each module has `solve`; `steps`, an estimate of its work; and `REACH`, the same in words.

pub mod checkers;
pub mod checkers_gold;
pub mod clock;
pub mod collatz;
pub mod combat;
pub mod domino;
pub mod encryption;
pub mod expression;
pub mod gradient;
pub mod invasion;
pub mod mortgage;
pub mod polygon;
