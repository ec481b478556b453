//! The solver of `checkers` needs no promise and takes linear time, so it serves here too.

pub use crate::checkers::solve;
