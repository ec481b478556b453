#![no_main]

use hardcase_catalogue::Mortgage;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Mortgage>| case.assert_agrees());
