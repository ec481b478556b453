#![no_main]

use hardcase_catalogue::Encryption;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Encryption>| case.assert_agrees());
