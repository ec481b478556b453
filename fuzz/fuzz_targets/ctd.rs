//! checktestdata: a script, a NUL byte, and then bytes that serve as both choices and an input.

#![no_main]

use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_ctd::Script;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let (text, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Ok(script) = Script::parse("fuzzed.ctd", text) else { return };
    let _ = (script.validate(rest, Strictness::Lenient), script.outline(rest), script.to_spec());
    let made = script.generate(&mut Source::from_bytes(rest, Size::Small), Recipe::default());
    for input in made.ok().flatten().map(|made| made.input).into_iter().chain(script.tidy(rest)) {
        assert_eq!(
            script.validate(&input, Strictness::Strict),
            Ok(Ok(Vec::new())),
            "{}\n---\n{}",
            String::from_utf8_lossy(text),
            String::from_utf8_lossy(&input)
        );
    }
});
