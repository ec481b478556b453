//! One HTML page of what was found. It loads nothing, and has no script.

mod audit;
mod coverage;
mod pictures;

use std::collections::{BTreeMap, BTreeSet};

use hardcase_core::Subject;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use crate::state::Record;
use crate::state::findings::Kept;
use crate::ui::{Picture, grouped, plain};

const LONGEST_TEXT: usize = 4_000;

pub struct Page<'a> {
    pub catalogue: &'a [Subject],
    pub totals: BTreeMap<String, Record>,
    pub findings: Vec<Kept>,
    pub audits: Vec<Value>,
}

fn words(value: &Value) -> String {
    plain(value.as_str().unwrap_or_default())
}

fn block(title: &str, text: Option<&str>) -> Markup {
    html! {
        @if let Some(text) = text {
            @let end = text.floor_char_boundary(LONGEST_TEXT);
            figure {
                figcaption { (title) }
                pre { (plain(&text[..end])) @if end < text.len() { " ..." } }
            }
        }
    }
}

impl Page<'_> {
    pub fn render(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { "hardcase report" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { "hardcase report" }
                    (self.problems())
                    @if !self.findings.is_empty() { h2 { "Findings" } }
                    @for finding in &self.findings { (self.finding(finding)) }
                    @for stored in &self.audits { (audit::render(stored)) }
                }
            }
        };
        page.into_string()
    }

    fn problems(&self) -> Markup {
        let named = self
            .findings
            .iter()
            .map(|it| &it.record)
            .chain(&self.audits)
            .filter_map(|it| it["problem"].as_str());
        let names = BTreeSet::from_iter(self.totals.keys().map(String::as_str).chain(named));
        html! {
            table {
                tr {
                    th { "Problem" } th { "State" } th.number { "Cases" } th.number { "Edges" }
                    th colspan="2" { "Coverage over time (log scale)" }
                }
                @for name in names { (self.problem(name)) }
            }
        }
    }

    fn problem(&self, name: &str) -> Markup {
        let own = self.findings.iter().filter(|it| it.record["problem"] == name);
        let failures = own.filter(|it| it.record["meant_to_fail"] != true).count();
        let record = self.totals.get(name);
        html! {
            tr {
                td { (plain(name)) }
                @match (failures, record) {
                    (0, Some(_)) => td.good { "no failure found" },
                    (0, None) => td { "not fuzzed" },
                    (1, _) => td.bad { "1 finding" },
                    _ => td.bad { (failures) " findings" },
                }
                @if let Some(record) = record {
                    td.number { (grouped(record.cases)) }
                    @if record.edges() > 0 {
                        td.number { (grouped(record.edges())) }
                        (coverage::chart(record))
                    }
                }
            }
        }
    }

    fn finding(&self, Kept { input, record, path, .. }: &Kept) -> Markup {
        // A fuzz target gives only text, which can be drawn if its problem is built in.
        let pictures = match self.catalogue.iter().find(|it| record["problem"] == it.name) {
            Some(subject) if record["pictures"].is_null() => Picture::all_of(subject, input),
            _ => serde_json::from_value(record["pictures"].clone()).unwrap_or_default(),
        };
        html! {
            section {
                h3 {
                    span.bad { (words(&record["verdict"])) }
                    ": " (words(&record["program"])) ", on " (words(&record["problem"]))
                }
                p { (words(&record["reason"])) }
                .row {
                    @for picture in &pictures { (pictures::render(picture)) }
                    (block("Input", Some(&String::from_utf8_lossy(input))))
                    (block("Expected", record["expected"].as_str()))
                    (block("Actual", record["actual"].as_str()))
                }
                p.quiet { (plain(&path.display().to_string())) }
            }
        }
    }
}
