#![no_main]

use hardcase_catalogue::Collatz;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Collatz>| case.assert_agrees());
