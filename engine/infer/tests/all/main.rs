mod arrangements;
mod limits;
mod markups;
mod property;
mod samples;
mod statements;
mod validators;

use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_infer::{Accepts, Inferred, infer};
use hardcase_spec::Spec;

fn parse(text: &str) -> Spec {
    Spec::parse("true.spec", text.as_bytes())
        .unwrap_or_else(|mistake| panic!("{text}\n{mistake:?}"))
}

fn accepts(spec: &Spec, input: &[u8]) -> bool {
    spec.validate(input, Strictness::Strict).unwrap().is_ok()
}

fn draw(spec: &Spec, seed: u64, size: Size) -> Vec<u8> {
    spec.require(&mut Source::random(seed, size), Recipe::default()).unwrap().input
}

fn inferred(tests: &[impl AsRef<[u8]>], validator: Option<Accepts>) -> Inferred {
    infer(&Vec::from_iter(tests.iter().map(AsRef::as_ref)), validator, &[]).unwrap()
}

/// Without the comments that have a line to themselves, or that say what a line rests on.
fn body(inferred: &Inferred) -> String {
    let lines = inferred.text.lines().filter(|line| !line.starts_with('#'));
    let lines = lines.flat_map(|line| line.split("  # from ").take(1));
    Vec::from_iter(lines.flat_map(|line| line.split("; from ").take(1))).join("\n")
}
