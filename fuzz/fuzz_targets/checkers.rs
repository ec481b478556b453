#![no_main]

use hardcase_catalogue::Checkers;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Checkers>| case.assert_agrees());
