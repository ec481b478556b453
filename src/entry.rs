//! The whole command line, as a function.

use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use clap::Parser;
use hardcase_core::{BuiltIn, Fault, Problem};

use crate::args::Args;
use crate::commands::{App, Status};
use crate::ui::Console;

/// As a main thread has, for a solver's recursion.
const STACK_BYTES: usize = 8 << 20;
/// What Rust's own `main` exits with after a panic.
const PANICKED: u8 = 101;

/// A problem, ready for [`main`].
#[derive(Clone)]
pub struct Subject(BuiltIn);

impl Subject {
    pub fn of<P: Problem>() -> Self {
        Self(BuiltIn::of::<P>())
    }

    /// Under another name than its rules', as for a second solver of one problem.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self(BuiltIn { name: name.to_owned(), ..self.0 })
    }
}

/// The twelve built-in problems.
#[cfg(feature = "catalogue")]
pub fn catalogue() -> Vec<Subject> {
    hardcase_catalogue::built_ins().into_iter().map(Subject).collect()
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
    if let Some(status) = hardcase_run::serve_if_asked() {
        return status;
    }
    let args = Args::parse();
    hardcase_run::Allocator::report_as_json(args.json);
    let (console, (ended, ending)) = (Arc::new(Console::new(args.json)), mpsc::channel());
    let catalogue = problems.into_iter().map(|Subject(built_in)| built_in).collect();
    let Ok(app) = App::new(catalogue, console.clone(), &args, ended.clone())
        .inspect_err(|fault| console.fail(fault))
    else {
        return ExitCode::from(Status::Failed as u8);
    };
    // A solver in this process cannot be stopped, so if one hangs, its thread is left behind.
    let command = move || _ = ended.send(app.run(args.command));
    if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(command) {
        console.fail(&Fault::new(format!("hardcase is out of memory or of threads: {error}")));
        return ExitCode::from(Status::Failed as u8);
    }
    let status =
        ending.recv().map(|status| if console.lost_a_result() { Status::Failed } else { status });
    ExitCode::from(status.map_or(PANICKED, |status| status as u8))
}
