#![no_main]

use hardcase_catalogue::Clock;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Clock>| case.assert_agrees());
