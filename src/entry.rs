//! The whole command line, as a function.

use std::process::ExitCode;

use clap::Parser;
use hardcase_core::Problem;

use crate::commands::{self, Status};
use crate::{args, state, ui};

/// A problem, ready for [`main`].
#[derive(Clone)]
pub struct Subject(hardcase_core::Subject);

impl Subject {
    pub fn of<P: Problem>() -> Self {
        Self(hardcase_core::Subject::of::<P>())
    }

    /// Under another name than its rules', as for a second solver of one problem.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self(hardcase_core::Subject { name: name.to_owned(), ..self.0 })
    }
}

/// The twelve built-in problems.
#[cfg(feature = "catalogue")]
pub fn catalogue() -> Vec<Subject> {
    hardcase_catalogue::subjects().into_iter().map(Subject).collect()
}

/// Runs the whole command line with `problems` as its catalogue, and gives its exit status.
///
/// Call it first thing in `main`: hardcase starts its own executable again to run programs.
///
/// ```no_run
/// # mod stretch { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/example.rs")); }
/// # use stretch::BestStretch;
/// fn main() -> std::process::ExitCode {
///     hardcase::main(vec![hardcase::Subject::of::<BestStretch>()])
/// }
/// ```
pub fn main(problems: Vec<Subject>) -> ExitCode {
    hardcase_harness::serve_if_asked();
    let problems: Vec<_> = problems.into_iter().map(|it| it.0).collect();
    let args = args::Args::parse();
    args.state.into_iter().for_each(state::keep_in);
    let console = ui::Console::new(args.json);
    let status = commands::run(args.command, &problems, &console).unwrap_or_else(|error| {
        console.fail(&error);
        if hardcase_harness::interrupted() { Status::Interrupted } else { Status::Failed }
    });
    ExitCode::from(status as u8)
}
