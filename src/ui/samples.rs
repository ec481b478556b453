//! A program's runs on its samples, for people and as JSON.

use std::fmt::Write;

use hardcase_core::{Basis, Finding, Outcome, Trial};
use serde_json::{Value, json};

use super::difference::{difference, near_miss};
use super::finding::{dialogue, excerpt, labelled, streams};
use super::{BAD, GOOD, HEADING, Table, counted, plain, text};

pub struct Sampled {
    pub name: String,
    pub trial: Trial,
    /// If nothing could judge it.
    pub output: Option<Vec<u8>>,
}

pub struct RunView {
    pub program: String,
    pub tests: Vec<Sampled>,
    pub is_interrupted: bool,
}

impl Sampled {
    fn finding(&self) -> Option<&Finding> {
        if let Outcome::Failed(finding) = &self.trial.outcome { Some(finding) } else { None }
    }

    fn is_unchecked(&self) -> bool {
        matches!(self.trial.outcome, Outcome::Passed { basis: Basis::Nothing, .. })
    }

    fn verdict(&self) -> &'static str {
        let passed = if self.is_unchecked() { "unchecked" } else { "passed" };
        self.finding().map_or(passed, |finding| finding.verdict.name())
    }

    fn details(&self) -> String {
        let name = plain(&self.name);
        let Some(finding) = self.finding() else {
            let shown = self.output.as_ref().map(|output| excerpt("output", output, 0));
            return shown
                .map(|shown| {
                    format!("{HEADING}no answer to compare with: {name}{HEADING:#}\n{shown}\n")
                })
                .unwrap_or_default();
        };
        let mut shown =
            format!("{BAD}{}{BAD:#}{HEADING}: {name}{HEADING:#}\n", finding.verdict.name());
        shown += &excerpt("input", &finding.input, 0);
        shown.extend(
            finding.transcript.iter().map(|said| excerpt("dialogue", &dialogue(said), usize::MAX)),
        );
        let both =
            finding.expected.as_ref().map(|known| &known.answer).zip(finding.actual.as_ref());
        match both {
            Some((expected, actual)) => shown += &difference(expected, actual),
            None => shown.extend(finding.actual.iter().map(|actual| excerpt("actual", actual, 0))),
        }
        shown += &(streams(finding) + &labelled("why", &finding.reason));
        shown.extend(
            both.and_then(|(expected, actual)| near_miss(expected, actual))
                .map(|hint| labelled("hint", hint)),
        );
        shown + "\n"
    }

    fn json(&self) -> Value {
        let (finding, observed) = (self.finding(), &self.trial.observed);
        json!({
            "name": self.name,
            "verdict": self.verdict(),
            "cpu_seconds": observed.cpu.as_secs_f64(),
            "memory_bytes": observed.memory,
            "reason": finding.map(|finding| &finding.reason),
            "expected": finding.and_then(|finding| finding.expected.as_ref()).map(|known| text(&known.answer)),
            "actual": finding.and_then(|finding| finding.actual.as_deref()).or(self.output.as_deref()).map(text),
            "transcript": finding.and_then(|finding| finding.transcript.as_deref()).map(text),
            "stdout": finding.and_then(|finding| finding.stdout.as_ref()),
            "stderr": observed.stderr,
        })
    }
}

impl RunView {
    pub fn failed(&self) -> usize {
        self.tests.iter().filter_map(Sampled::finding).count()
    }

    fn unchecked(&self) -> usize {
        self.tests.iter().filter(|test| test.is_unchecked()).count()
    }

    fn passed(&self) -> usize {
        self.tests.len() - self.failed() - self.unchecked()
    }

    /// The table comes last, where it stays on the screen.
    pub fn page(&self) -> String {
        let mut table = Table::new(&["test", "verdict", "seconds", "MiB"]);
        for test in &self.tests {
            let (seconds, bytes) =
                (test.trial.observed.cpu.as_secs_f64(), test.trial.observed.memory);
            let mebibytes = format!("{:.1}", bytes as f64 / f64::from(1 << 20));
            table.row([
                test.name.clone(),
                test.verdict().to_owned(),
                format!("{seconds:.3}"),
                mebibytes,
            ]);
        }
        let mut page = String::from_iter(self.tests.iter().map(Sampled::details)) + &table.render();
        let (style, all) =
            (if self.failed() > 0 { BAD } else { GOOD }, counted(self.tests.len() as u64, "test"));
        let _ = write!(
            page,
            "{style}{} passed {} of {all}{style:#}",
            plain(&self.program),
            self.passed()
        );
        for (count, what) in [(self.failed(), "failed"), (self.unchecked(), "could not be checked")]
        {
            page.extend((count > 0).then(|| format!(", {count} {what}")));
        }
        page + if self.is_interrupted { ", interrupted\n" } else { "\n" }
    }

    pub fn json(&self) -> Value {
        json!({
            "program": self.program,
            "passed": self.passed(),
            "failed": self.failed(),
            "unchecked": self.unchecked(),
            "interrupted": self.is_interrupted,
            "tests": Vec::from_iter(self.tests.iter().map(Sampled::json)),
        })
    }
}
