//! A problem as plain data, and the formats that it is read from and written to. It starts no
//! processes.

mod archive;
mod blueprint;
mod cms;
mod companion;
mod constants;
mod contest;
mod digest;
mod discover;
mod dmoj;
mod edit;
mod editors;
mod expectation;
mod export;
mod extras;
mod folder;
mod graders;
mod grading;
mod guard;
mod hydro;
mod judging;
mod kattis;
mod library_checker;
mod listing;
mod locate;
mod manifest;
mod per_test;
mod plan;
mod polygon;
mod read;
#[cfg(test)]
mod round_trip;
mod samples;
mod settings;
mod sidecar;
mod staging;
mod statement;
mod subtask;
pub mod suggest;
mod suite_dir;
#[cfg(test)]
mod tests;
pub mod units;
mod yaml;

pub use archive::{is_zip, unzip};
pub use blueprint::*;
pub use companion::{CompanionProblem, Delivery};
pub use constants::{Constants, fill_arguments};
pub use contest::{contest, is_problem};
pub use discover::{TestFiles, discover};
pub use edit::Edits;
pub use editors::Editor;
pub use expectation::Expectation;
pub use export::{Build, Destination, Duty, Entry, Export, Format, Package, Placed};
pub use extras::{Asset, Extras};
pub use grading::{Examiner, Grade, Group};
pub use guard::check_output;
pub use judging::{
    CheckerStyle, Comparison, Convention, Interactor, JudgeFile, OutputChecker, Scale, Spacing,
};
pub use locate::{Location, locate, problem_of};
pub use manifest::{Making, Manifest, ManifestEntry, RELEASE};
pub use per_test::PerTest;
pub use plan::{Call, Origin, Plan, Planned};
pub use read::{catalogue_name, in_catalogue, is_package, read, read_for};
pub use staging::Staging;
pub use statement::{Statement, TextKind, Version, Wording};
pub use subtask::{Subtask, TestGroup};
pub use suite_dir::{KILLER, SuiteDir, SuiteTest, is_built, load_test, suite_tests};
