//! The optimised solutions. Each module has `solve`, for one case.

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
