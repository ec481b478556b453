//! Valid and interesting inputs.
//!
//! Each module has `generate`, `TINY_DOMAIN`, `FAMILIES`, `PLANT` and `RELATIONS`, as described on
//! [`hardcase_core::Problem`].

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
