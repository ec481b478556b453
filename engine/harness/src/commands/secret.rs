//! A package's secret tests come early in a search, and can take all of its time.

use crate::Task;
use crate::search::{Budget, Caveat, Report, Shard, Uncovered};
use hardcase_core::{Basis, Schedule};

fn has_secret_tests(Task { blueprint, harness, .. }: &Task) -> bool {
    harness.subject.examples.len() > blueprint.examples.len()
}

/// Unless the user has set a time, the search gets through them. The large ones wait for the first
/// small inputs.
pub fn make_room(task: &Task, budget: Budget, schedule: Schedule) -> Budget {
    let least_cases = task.harness.subject.examples.len() as u64 + schedule.first_small_inputs();
    let must_wait = has_secret_tests(task) && !budget.bounds_shrinking;
    if must_wait { Budget { least_cases, ..budget } } else { budget }
}

/// If some program has passed a search that did not get through them.
pub fn unreached(task: &Task, report: &Report, shard: Shard) -> Option<Caveat> {
    let answered = task.harness.subject.examples.iter().filter(|test| test.answer.is_some());
    let (all, run) = (answered.count() as u64, report.tally.resting_on(Basis::Stored));
    let is_short = has_secret_tests(task) && shard.count == 1 && run < all;
    let message = format!("only {run} of the {all} stored tests were run");
    (is_short && report.found.iter().any(Option::is_none))
        .then(|| Uncovered::FewCases.because(message))
}
