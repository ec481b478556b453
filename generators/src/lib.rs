//! Valid and interesting inputs.
//!
//! Each module has `generate`, `TINY_DOMAIN`, `FAMILIES`, `PLANT` and `RELATIONS`, as described on
//! [`hardcase_core::Problem`].

pub mod checkers;
pub mod checkers_gold;
pub mod expression;
pub mod invasion;
