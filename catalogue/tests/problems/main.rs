//! One test binary for the whole catalogue, since linking one for each problem is slow.

#[macro_use]
mod standard;

mod checkers;
mod checkers_gold;
mod clock;
mod collatz;
mod combat;
mod domino;
mod encryption;
mod expression;
mod gradient;
mod invasion;
mod mortgage;
mod polygon;
