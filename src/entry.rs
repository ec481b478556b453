//! The two ways into the harness: the whole command line, and one test.

use std::process::ExitCode;

use clap::Parser;
use hardcase_core::{Fault, Problem, Shrinker, printable};
use hardcase_harness::{Hunt, Inputs, Schedule};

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

/// The body of a `#[test]`: a short, seeded `verify` of problem `P`, from tiny up to full size.
///
/// # Panics
/// With the smallest failing input, if the solver is wrong; or if another part is at fault.
pub fn assert_verified<P: Problem>() {
    let subject = hardcase_core::Subject::of::<P>();
    let search = || {
        let (solver, schedule) = (subject.require_solver()?, Schedule::IN_PROCESS);
        let (programs, inputs) = ([solver], Inputs::Random { seed: 0, schedule });
        let most_cases = Some(subject.stored_inputs() + schedule.first_round());
        let hunt = Hunt { most_cases, ..Hunt::new(&subject, &programs, inputs) };
        let found = hunt.run()?.found.pop().flatten();
        Ok::<_, Fault>(
            found.map(|it| Shrinker::new(&subject, solver).shrink(it.finding, it.provenance)),
        )
    };
    match search() {
        Ok(None) => {}
        Ok(Some(shrunk)) => panic!("{}", shrunk.finding),
        Err(fault) => panic!("{fault}\n{}", printable(&fault.input.clone().unwrap_or_default())),
    }
}
