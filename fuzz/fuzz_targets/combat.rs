#![no_main]

use hardcase_catalogue::Combat;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Combat>| case.assert_agrees());
