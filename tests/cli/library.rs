#[path = "../../src/example.rs"]
mod example;

use example::BestStretch;
use hardcase::{File, Problem};

use crate::support::Desk;

#[test]
fn a_right_solver_is_verified() {
    hardcase::assert_verified::<BestStretch>();
}

#[test]
#[should_panic(expected = "input:\n0+7\nEND\n")]
fn a_wrong_one_fails_with_its_smallest_input() {
    hardcase::assert_verified::<crate::canary::problem::Canary<true>>();
}

/// The example, with a stored answer that its solver does not give.
struct Stored;
/// The example, with a solver that never returns from a -1.
struct Hanging;

macro_rules! like_the_example {
    ($name:ident, $solve:expr, $files:expr) => {
        impl Problem for $name {
            type Rules = BestStretch;

            fn generate(source: &mut hardcase::Source) -> Option<Vec<i64>> {
                BestStretch::generate(source)
            }

            fn solve(values: &Vec<i64>) -> i64 {
                $solve(values)
            }

            fn oracle(values: &Vec<i64>) -> i64 {
                BestStretch::oracle(values)
            }

            fn oracle_steps(values: &Vec<i64>) -> f64 {
                BestStretch::oracle_steps(values)
            }

            fn files() -> Vec<File> {
                $files()
            }
        }
    };
}

like_the_example!(Stored, BestStretch::solve, || {
    File::all_in(
        Desk::new()
            .write("regressions/1.in", "1\r\n5\r\n")
            .write("regressions/1.ans", "6\n")
            .path(""),
    )
});

like_the_example!(
    Hanging,
    |values: &Vec<i64>| {
        if values.contains(&-1) {
            loop {
                std::thread::park();
            }
        }
        BestStretch::solve(values)
    },
    Vec::new
);

#[test]
#[should_panic(expected = "first seen on: regressions/1.in")]
fn a_folder_of_regressions_is_replayed() {
    hardcase::assert_verified::<Stored>();
}

#[test]
#[should_panic(expected = "time limit: it has not answered")]
fn a_hang_fails_the_test() {
    hardcase::assert_verified::<Hanging>();
}
