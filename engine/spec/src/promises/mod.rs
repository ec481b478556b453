//! Promises that luck does not keep at full size. Each file says whether one holds, and how to make
//! it hold. None of them knows of specs.

pub mod brackets;
pub mod degrees;
pub mod disjoint;
pub mod polygon;
pub mod region;
