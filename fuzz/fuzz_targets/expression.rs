#![no_main]

use hardcase_catalogue::Expression;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Expression>| case.assert_agrees());
