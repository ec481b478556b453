//! One test binary for the whole catalogue, since linking one for each problem is slow.

#[macro_use]
mod standard;

mod checkers;
mod checkers_gold;
mod expression;
mod invasion;
