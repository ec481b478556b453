#![no_main]

use hardcase_catalogue::Polygon;
use hardcase_core::Case;

libfuzzer_sys::fuzz_target!(|case: Case<Polygon>| case.assert_agrees());
