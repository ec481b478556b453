#[path = "../../src/example.rs"]
mod example;

#[test]
fn a_right_solver_is_verified() {
    hardcase::assert_verified::<example::BestStretch>();
}

#[test]
#[should_panic(expected = "input:\n0+7\nEND\n")]
fn a_wrong_one_fails_with_its_smallest_input() {
    hardcase::assert_verified::<crate::canary::problem::Canary<true>>();
}
