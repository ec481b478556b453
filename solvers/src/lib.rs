//! The optimised solutions. Each module has `solve`, for one case.

pub mod checkers;
pub mod checkers_gold;
pub mod expression;
pub mod invasion;
