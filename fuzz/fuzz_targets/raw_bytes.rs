//! Readers and checkers must never panic. The first byte picks the problem.

#![no_main]

use std::sync::LazyLock;

use hardcase_core::{Judgement, Strictness, Subject, decode};

static SUBJECTS: LazyLock<Vec<Subject>> = LazyLock::new(hardcase_catalogue::subjects);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&first, bytes)) = data.split_first() else { return };
    let subject = &SUBJECTS[usize::from(first) % SUBJECTS.len()];
    let validator = subject.require_validator().unwrap();
    let strictly = validator.validate(bytes, Strictness::Strict).unwrap();
    let leniently = validator.validate(&decode(bytes.to_vec()), Strictness::Lenient).unwrap();
    assert!(leniently.is_ok() || strictly.is_err(), "only strict reading accepts it");

    let sample = &subject.examples[0];
    let judgement =
        subject.checker.check(&sample.input, bytes, sample.answer.as_ref().unwrap()).unwrap();
    assert!(!matches!(judgement, Judgement::BadReference(_)), "it beats the published answer");
});
