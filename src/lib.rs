//! Finds the input that breaks a contest solution, and makes it as small as it can be.
//!
//! Implement [`Rules`] and [`Problem`], and you get the whole command line from [`main`], a test
//! from [`assert_verified`], and inputs for cargo-fuzz and quickcheck from [`Case`].
//!
//! ```
#![doc = include_str!("example.rs")]
//!
//! hardcase::assert_verified::<BestStretch>();
//! ```

mod args;
mod commands;
mod error;
mod files;
mod open;
mod report;
mod state;
mod ui;
mod units;

use std::process::ExitCode;

use clap::Parser;
use commands::Status;
pub use hardcase_core::{
    Case, Cases, CheckFn, Family, Figure, Flaw, Judgement, Plant, Problem, Reader, Relation, Rules,
    Size, Solve, Source, Subject, Total, Writer, compare_answers, compare_tokens_by, expect_same,
};
use hardcase_core::{Fault, Shrinker, printable};
use hardcase_harness::{Hunt, Inputs, Schedule};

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
    let subject = Subject::of::<P>();
    let search = || {
        let (solver, schedule) = (subject.require_solver()?, Schedule::IN_PROCESS);
        let hunt = Hunt {
            subject: &subject,
            programs: &[solver],
            inputs: Inputs::Random { seed: 0, schedule },
            shard: Default::default(),
            jobs: 1,
            most_cases: Some(schedule.first_round() + subject.files.len() as u64),
            time: None,
            least_cases: 0,
            watch: &|_| {},
        };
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
