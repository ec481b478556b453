//! A stored audit, as a table of programs against tests.

use maud::{Markup, html};
use serde_json::Value;

use super::words;

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn render(audit: &Value) -> Markup {
    let tests = items(&audit["columns"]);
    html! {
        h2 { "Audit of " (words(&audit["problem"])) }
        table.grid {
            tr {
                th { "Program" } th {}
                @for (number, test) in (1..).zip(tests) { th title=(words(test)) { (number) } }
            }
            @for program in items(&audit["programs"]) { (row(program, tests)) }
        }
        p.quiet { "Green passed; Wrong, Crash, Time, Memory, Output; blank was not run." }
    }
}

fn row(program: &Value, tests: &[Value]) -> Markup {
    let is_expected = program["as_expected"] == true;
    html! {
        tr {
            td { (words(&program["program"])) }
            td.good[is_expected].bad[!is_expected] {
                @match (program["role"] == "right", is_expected) {
                    _ if program["score"].is_number() => (format!("scores {}", program["score"].as_f64().unwrap_or(0.0))),
                    (true, true) => "passes",
                    (true, false) => "fails",
                    (false, true) => "killed",
                    (false, false) => "survives",
                }
            }
            @for (verdict, test) in items(&program["verdicts"]).iter().zip(tests) {
                @let title = format!("{}: {}", words(test), verdict.as_str().unwrap_or("not run"));
                @let initial = String::from_iter(words(verdict).to_uppercase().chars().take(1));
                @match verdict.as_str() {
                    None => td title=(title) {},
                    Some("passed") => td.passed title=(title) {},
                    Some(_) => td.failed title=(title) { (initial) },
                }
            }
        }
    }
}
