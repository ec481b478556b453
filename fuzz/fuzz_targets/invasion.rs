#![no_main]

use hardcase_catalogue::Invasion;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Invasion>| case.assert_agrees());
