#![no_main]

use hardcase_catalogue::Gradient;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Gradient>| case.assert_agrees());
