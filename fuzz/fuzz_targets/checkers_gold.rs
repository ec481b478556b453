#![no_main]

use hardcase_catalogue::CheckersGold;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<CheckersGold>| case.assert_agrees());
