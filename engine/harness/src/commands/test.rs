//! `test`: the same quick checks on every commit.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{OnHang, Problem, Result, Workspace, home};
use crate::checks::Check;
use crate::search::Caveat;
use crate::{Needs, Part};

#[derive(Serialize)]
pub struct Tested {
    pub failed: usize,
    pub checks: Vec<Check>,
    pub caveats: Vec<Caveat>,
}

impl Tested {
    pub fn new(checks: Vec<Check>, caveats: Vec<Caveat>) -> Self {
        Self {
            failed: checks.iter().filter(|check| check.failure.is_some()).count(),
            checks,
            caveats,
        }
    }
}

/// `time` is for each search. After Ctrl-C, it gives the checks that were done.
pub fn test(
    workspace: &Workspace,
    problem: &Problem,
    suite: Option<&Path>,
    seed: u64,
    time: Option<Duration>,
    on_hang: OnHang,
) -> Result<Tested> {
    let (mut checks, mut caveats) = (Vec::new(), Vec::new());
    let work = || {
        let blueprint = workspace.read(problem, &[], problem.uses_stored_tests())?;
        workspace.check_test(&problem.typed, &blueprint)?;
        let takes_one = suite.is_some() || problem.uses_stored_tests();
        let suite =
            if takes_one { home::ready(workspace, problem, &blueprint, suite)? } else { None };
        // What CI passes must not rest on a guessed format.
        let needs = Needs { may_guess: false, is_for_a_suite: true, ..Needs::of(Part::ALL) };
        let mut task = workspace.assemble(problem, blueprint, needs)?;
        let invalid = task.adopt_valid_data()?;
        workspace.watch_for_a_hang(&mut task, on_hang);
        caveats.clone_from(&task.caveats);
        task.check(&invalid, suite.as_deref(), seed, time, &mut checks)
    };
    workspace.context.unless_cancelled(work())?;
    Ok(Tested::new(checks, caveats))
}
