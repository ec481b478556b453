//! The inputs that are known to defeat common algorithms. Each function says what it defeats.
//!
//! Any size is allowed, though a killer needs some room to work.

pub mod arrays;
pub mod graphs;
pub mod grids;
pub mod keys;
pub mod numbers;
pub mod points;
pub mod strings;
pub mod trees;
