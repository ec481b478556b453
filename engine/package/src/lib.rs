//! A problem as plain data, and the formats that it is read from and written to. It starts no
//! processes.

mod blueprint;
mod contest;
mod discover;
mod edit;
mod expectation;
mod export;
mod folder;
mod grading;
mod guard;
mod kattis;
mod listing;
mod per_test;
mod read;
mod samples;
mod settings;
mod shelf;
mod staging;
mod subtask;
pub mod suggest;
#[cfg(test)]
mod tests;
pub mod units;

pub use blueprint::*;
pub use contest::contest;
pub use discover::{TestFiles, discover};
pub use edit::Edits;
pub use expectation::Expectation;
pub use export::{Destination, Duty, Entry, Export, Format, Package, Placed};
pub use grading::{Examiner, Grade, Group};
pub use guard::check_output;
pub use per_test::PerTest;
pub use read::read;
pub use shelf::{KILLER, Shelf, SuiteTest};
pub use staging::Staging;
pub use subtask::{Subtask, TestGroup};
