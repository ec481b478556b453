#![no_main]

mod fatal;

libfuzzer_sys::fuzz_target!(|case: hardcase_core::Case<fatal::Fatal>| case.assert_agrees());
