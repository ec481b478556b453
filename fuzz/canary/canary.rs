#![no_main]

#[path = "../../tests/canary/problem.rs"]
mod problem;

libfuzzer_sys::fuzz_target!(|case: hardcase_core::Case<problem::Canary>| case.assert_agrees());
