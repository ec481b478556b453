//! A package's secret tests come first in a search, and can take all of its time.

use hardcase_harness::Assembly;
use hardcase_harness::search::{Budget, Caveat, Report, Search, Uncovered};

const LEAST_NEW_INPUTS: u64 = 100;

/// Of a package that has secret tests, with its samples.
fn count(assembly: &Assembly) -> Option<u64> {
    let all = assembly.rig.subject.examples.len();
    (all > assembly.blueprint.examples.len()).then_some(all as u64)
}

/// Unless the user has set a time, the search gets through them and some way beyond.
pub fn with_room(budget: Budget, assembly: &Assembly) -> Budget {
    let stored = count(assembly).filter(|_| !budget.bounds_shrinking);
    let least_cases = stored.map_or(budget.least_cases, |stored| stored + LEAST_NEW_INPUTS);
    Budget { least_cases, ..budget }
}

/// If some program has passed without getting beyond them.
pub fn unreached(assembly: &Assembly, search: &Search, report: &Report) -> Option<Caveat> {
    let (stored, reached) = (count(assembly)?, report.tally.cases * search.shard.count);
    let message = format!(
        "the search ended within the {stored} stored tests; give it longer, or --no-stored"
    );
    let has_a_pass = report.found.iter().any(Option::is_none);
    (has_a_pass && reached <= stored).then(|| Uncovered::FewCases.because(message))
}
