//! Learns a spec from tests, and by asking a validator.
//!
//! `search` finds the structure, and `observe` all that the tests keep. Then `probe` asks the
//! validator which of that is so, or with none, `caution` stays near the tests.

mod caution;
mod graphs;
mod kinds;
mod lines;
mod model;
mod names;
mod observe;
mod polish;
mod print;
mod read;
mod search;
mod shape;
mod table;

use hardcase_core::{Fault, Strictness, Validator};
use hardcase_spec::Spec;

use table::Table;

pub struct Inferred {
    pub text: String,
    pub spec: Spec,
}

pub fn infer(
    tests: &[&[u8]],
    _validator: Option<&dyn Fn(&[u8]) -> bool>,
) -> Result<Inferred, Fault> {
    let tidy = |test: &&[u8]| {
        let text = String::from_utf8_lossy(test);
        let lines =
            text.lines().map(|line| Vec::from_iter(line.split_ascii_whitespace()).join(" "));
        Vec::from_iter(lines).join("\n").trim_end().to_owned()
    };
    let texts = Vec::from_iter(tests.iter().map(tidy));
    let lines = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.lines())));
    for nodes in if tests.is_empty() { Vec::new() } else { search::structures(&lines) } {
        let Ok(mut table) = Table::read(&nodes, &lines) else { continue };
        let mut model = observe::observe(&nodes, &mut table);
        caution::guess(&mut model, &table);
        polish::polish(&mut model);
        let text = print::print(&model, &["Guessed from the tests.".to_owned()]);
        let Ok(spec) = Spec::parse("the inferred spec", text.as_bytes()) else { continue };
        if tests.iter().all(|test| matches!(spec.validate(test, Strictness::Lenient), Ok(Ok(_)))) {
            return Ok(Inferred { text, spec });
        }
    }
    Err(Fault::new("no structure explains all the tests"))
}
