//! The main program of a problem whose contestants write only a function.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grader {
    pub path: PathBuf,
    /// What a judge puts ahead of each program in C or C++.
    pub header: Option<PathBuf>,
    /// The name by which one in Python imports the program, if it does.
    pub module: Option<String>,
}
