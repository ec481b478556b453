//! Inference: tests with NUL bytes between them, with no validator and with a fickle one.

#![no_main]

use hardcase_core::{Strictness, Validator, fingerprint};
use hardcase_infer::{Accepts, infer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let tests = Vec::from_iter(data.split(|&byte| byte == 0).take(6));
    let fickle = |input: &[u8]| {
        tests.contains(&input) || (input.len() < 500 && !fingerprint(input).is_multiple_of(4))
    };
    let validator = data.len().is_multiple_of(4).then_some(&fickle as Accepts);
    let Ok(inferred) = infer(&tests, validator, &[]) else { return };
    // The spec is of tests whose white space has been mended.
    let is_tidy = |test: &&&[u8]| {
        let is_plain = |byte: &u8| byte.is_ascii_graphic() || b" \n".contains(byte);
        let is_loose = |pair: &[u8]| matches!(pair, b"  " | b" \n" | b"\n ");
        test.iter().all(is_plain)
            && test.ends_with(b"\n")
            && !test.starts_with(b" ")
            && !test.windows(2).any(is_loose)
    };
    for test in tests.iter().filter(is_tidy) {
        if let Ok(Err(flaw)) = inferred.spec.validate(test, Strictness::Lenient) {
            panic!("{flaw}\n{}\n---\n{}", inferred.text, String::from_utf8_lossy(test));
        }
    }
});
