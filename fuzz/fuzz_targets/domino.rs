#![no_main]

use hardcase_catalogue::Domino;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Domino>| case.assert_agrees());
