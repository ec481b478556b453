//! The input language: a spec, a NUL byte, and then bytes that serve as both choices and an input.

#![no_main]

use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_spec::Spec;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let (text, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Ok(spec) = Spec::parse("fuzzed.spec", text) else { return };
    let _ = (spec.validate(rest, Strictness::Lenient), spec.outline(rest), spec.tidy(rest));
    if let Ok(Some(made)) =
        spec.generate(&mut Source::from_bytes(rest, Size::Small), Recipe::default())
        && let Ok(Err(flaw)) = spec.validate(&made.input, Strictness::Strict)
    {
        panic!(
            "{flaw}\n{}\n---\n{}",
            String::from_utf8_lossy(text),
            String::from_utf8_lossy(&made.input)
        );
    }
});
