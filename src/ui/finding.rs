//! A finding, shown like a compiler error.

use std::fmt::Write;

use hardcase_core::{Shrunk, Subject, printable};
use serde_json::{Value, json};

use super::{BAD, HEADING, NOTE, grouped, plain, text};

const MOST_LINES: usize = 40;
const WIDEST_LINE: usize = 160;

/// A finding with all that is needed to show it.
pub struct Exhibit<'a> {
    pub subject: &'a Subject,
    pub program: String,
    pub shrunk: Shrunk,
    /// The sample or regression that it was first seen on.
    pub first_seen_on: Option<String>,
    pub reproduce: String,
    pub notes: Vec<String>,
    /// Where its input was written.
    pub saved: Option<String>,
}

impl Exhibit<'_> {
    pub fn render(&self) -> String {
        let Shrunk { finding, original_bytes, runs } = &self.shrunk;
        let (program, problem) = (plain(&self.program), plain(&self.subject.name));
        let verdict = finding.verdict.name();
        let mut shown =
            format!("{BAD}{verdict}{BAD:#}{HEADING}: {program}, on {problem}{HEADING:#}\n");

        let mut title = format!("input, {} bytes", grouped(finding.input.len() as u64));
        if *original_bytes > finding.input.len() {
            let (from, runs) = (grouped(*original_bytes as u64), grouped(*runs));
            let _ = write!(title, " (shrunk from {from} in {runs} runs)");
        }
        shown += &excerpt(&title, &finding.input, 0);
        if let Some(picture) =
            self.subject.validator.as_ref().and_then(|it| it.draw(&finding.input))
        {
            shown += &excerpt("drawn", picture.as_bytes(), 0);
        }
        let focus = self.first_differing_line();
        if let Some(expected) = &finding.expected {
            shown +=
                &excerpt(&format!("expected ({})", expected.basis.name()), &expected.answer, focus);
        }
        if let Some(actual) = &finding.actual {
            shown += &excerpt("actual", actual, focus);
        }
        let notes = [("why", &finding.reason)].into_iter();
        let notes = notes.chain(self.notes.iter().map(|note| ("note", note)));
        let notes = notes.chain(self.first_seen_on.iter().map(|path| ("first seen on", path)));
        let notes = notes.chain(self.saved.iter().map(|path| ("saved", path)));
        for (label, note) in notes.chain([("reproduce", &self.reproduce)]) {
            let note = plain(note.trim_end()).replace('\n', "\n    ");
            let _ = writeln!(shown, "  {NOTE}={NOTE:#} {HEADING}{label}{HEADING:#}: {note}");
        }
        shown
    }

    pub fn expected(&self) -> Option<&[u8]> {
        self.shrunk.finding.expected.as_ref().map(|expected| &expected.answer[..])
    }

    pub fn json(&self) -> Value {
        let Shrunk { finding, original_bytes, runs } = &self.shrunk;
        json!({
            "problem": self.subject.name,
            "program": self.program,
            "verdict": finding.verdict.name(),
            "reason": finding.reason,
            "input": text(&finding.input),
            "expected": finding.expected.as_ref().map(|expected| text(&expected.answer)),
            "basis": finding.expected.as_ref().map(|expected| expected.basis.name()),
            "actual": finding.actual.as_deref().map(text),
            "original_bytes": original_bytes,
            "shrink_runs": runs,
            "first_seen_on": self.first_seen_on,
            "notes": self.notes,
            "saved": self.saved,
            "reproduce": self.reproduce,
        })
    }

    fn first_differing_line(&self) -> usize {
        let finding = &self.shrunk.finding;
        let (Some(expected), Some(actual)) = (&finding.expected, &finding.actual) else { return 0 };
        let pairs = lines(&expected.answer).zip(lines(actual));
        pairs.take_while(|(a, b)| a.trim_ascii_end() == b.trim_ascii_end()).count()
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// A titled block of someone's text: escaped, and cut to a screenful that includes line `focus`.
pub fn excerpt(title: &str, bytes: &[u8], focus: usize) -> String {
    let total = lines(bytes).count();
    let skipped = focus.saturating_sub(MOST_LINES / 2).min(total.saturating_sub(MOST_LINES));
    let mut shown =
        format!("  {HEADING}{title}{HEADING:#}:{}\n", if total == 0 { " nothing" } else { "" });
    let omit = |shown: &mut String, count: usize| {
        if count > 0 {
            let _ = writeln!(shown, "  {NOTE}:{NOTE:#} ({} more lines)", grouped(count as u64));
        }
    };
    omit(&mut shown, skipped);
    for line in lines(bytes).skip(skipped).take(MOST_LINES) {
        let cut = if line.len() > WIDEST_LINE { " ..." } else { "" };
        let line = printable(&line[..line.len().min(WIDEST_LINE)]);
        let _ = writeln!(shown, "  {NOTE}|{NOTE:#} {line}{cut}");
    }
    omit(&mut shown, total.saturating_sub(skipped + MOST_LINES));
    shown
}
