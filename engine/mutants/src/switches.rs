//! Many C or C++ mutants in one program, which is then compiled only once.

use std::cmp::Reverse;

use hardcase_core::SWITCH;

use crate::{Kind, Mutant};

/// `source` with each switchable mutant behind its number. Its lines stay where they were.
pub fn with_switches(source: &str, mutants: &[(usize, &Mutant)]) -> String {
    // Insertions at one place: what ends there, then what starts there, outermost first.
    let mut insertions = Vec::new();
    for &(number, mutant) in mutants.iter().filter(|it| it.1.is_switchable) {
        let (span, replacement) = (&mutant.span, &mutant.replacement);
        let (open, close) = match mutant.kind {
            Kind::DroppedStatement => (format!("{{ if ({SWITCH} != {number}) "), " }"),
            _ => (format!("({SWITCH} == {number} ? ({replacement}) : ("), "))"),
        };
        insertions.push((span.start, true, Reverse(span.end), open));
        insertions.push((span.end, false, Reverse(span.start), close.to_owned()));
    }
    insertions.sort();
    let (mut switched, mut at) = (String::new(), 0);
    for (place, .., text) in insertions {
        switched.extend([&source[at..place], &text]);
        at = place;
    }
    switched + &source[at..]
}
