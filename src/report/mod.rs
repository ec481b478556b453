//! One HTML page of what was found. It loads nothing, and has no script.

mod audit;
mod coverage;
mod pictures;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::red_cells;
use hardcase_core::BuiltIn;
use hardcase_harness::store::{FindingRecord, Picture, Record, StoredFinding};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use crate::ui::{counted, dialogue, grouped, plain, text};

const LONGEST_TEXT: usize = 4_000;

pub struct Page<'a> {
    pub catalogue: &'a [BuiltIn],
    pub totals: BTreeMap<String, Record>,
    pub findings: Vec<StoredFinding>,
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
                    @if !self.audits.is_empty() { (audit::summary(&self.audits)) }
                    @if !self.totals.is_empty() || !self.findings.is_empty() { (self.problems()) }
                    @if !self.findings.is_empty() { h2 { "Findings" } }
                    @for finding in &self.findings { (self.finding(finding)) }
                    @for (number, stored) in self.audits.iter().enumerate() { (audit::render(number, stored)) }
                }
            }
        };
        page.into_string()
    }

    fn problems(&self) -> Markup {
        let audited = self.audits.iter().filter_map(|audit| audit["problem"].as_str());
        let named = self.findings.iter().map(|kept| &*kept.record.problem).chain(audited);
        let names = BTreeSet::from_iter(self.totals.keys().map(String::as_str).chain(named));
        html! {
            h2 { "Searches" }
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
        let own = self.findings.iter().filter(|kept| kept.record.problem == name);
        let failures = own.filter(|kept| kept.record.meant_to_fail != Some(true));
        let (fixed, open): (Vec<_>, Vec<_>) = failures.partition(|kept| kept.record.fixed);
        let failures = open.len();
        let record = self.totals.get(name);
        html! {
            tr {
                td { (plain(name)) }
                @match (failures, record) {
                    (0, _) if !fixed.is_empty() => td.good { (counted(fixed.len() as u64, "finding")) " fixed" },
                    (0, Some(_)) => td.good { "no failure found" },
                    (0, None) => td { "not fuzzed" },
                    _ => td.bad { (counted(failures as u64, "finding")) },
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

    fn finding(&self, StoredFinding { record, path, .. }: &StoredFinding) -> Markup {
        let FindingRecord { problem, program, finding, pictures, .. } = record;
        // A fuzz target gives only text, which can be drawn if its problem is built in.
        let pictures = pictures.clone().or_else(|| {
            let built_in = self.catalogue.iter().find(|built_in| built_in.name == *problem)?;
            Some(Picture::all_of(&(built_in.subject)(), &finding.input))
        });
        let dialogue = finding.transcript.as_deref().map(|lines| text(&dialogue(lines)));
        let expected =
            finding.expected.as_ref().filter(|_| dialogue.is_none() || finding.actual.is_some());
        let expected = expected.map(|known| text(&known.answer));
        html! {
            section {
                h3 {
                    @if record.fixed { span.good { "fixed" } ", was " (finding.verdict.name()) }
                    @else { span.bad { (finding.verdict.name()) } }
                    ": " (plain(program)) ", on " (plain(problem))
                }
                p { (plain(&finding.reason)) }
                .row {
                    @for picture in pictures.iter().flatten() { (pictures::render(picture)) }
                    (block("Input", Some(&text(&finding.input))))
                    (block("Dialogue", dialogue.as_deref()))
                    (block("Expected", expected.as_deref()))
                    (block("Actual", finding.actual.as_deref().map(text).as_deref()))
                    (block("End of stdout", finding.stdout.as_deref()))
                    (block("End of stderr", finding.stderr.as_deref()))
                }
                p.quiet { (plain(&path.display().to_string())) }
            }
        }
    }
}
