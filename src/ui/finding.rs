//! A finding, shown like a compiler error.

use std::fmt::Write;

use hardcase_core::{Finding, Verdict, printable};
use hardcase_harness::store::FindingRecord;

use super::{BAD, HEADING, NOTE, counted, grouped, plain};

const MOST_LINES: usize = 40;
const WIDEST_LINE: usize = 160;

pub fn render_record(record: &FindingRecord) -> String {
    let FindingRecord { problem, program, finding, history, saved, drawing, .. } = record;
    let (program, problem, verdict) = (plain(program), plain(problem), finding.verdict.name());
    let mut shown = format!("{BAD}{verdict}{BAD:#}{HEADING}: {program}, on {problem}{HEADING:#}\n");

    let mut title = format!("input, {}", counted(finding.input.len() as u64, "byte"));
    if let Some(history) =
        history.as_ref().filter(|history| history.original_bytes > finding.input.len())
    {
        let (from, runs) =
            (grouped(history.original_bytes as u64), counted(history.shrink_runs, "run"));
        let _ = write!(title, " (shrunk from {from} in {runs})");
    }
    shown += &excerpt(&title, &finding.input, 0);
    shown.extend(drawing.iter().map(|picture| excerpt("drawn", picture.as_bytes(), 0)));
    let focus = first_differing_line(finding);
    if let Some(transcript) = &finding.transcript {
        shown += &excerpt("dialogue", &dialogue(transcript), usize::MAX);
    }
    // An interactor's answer file is nothing that a program should print.
    if let Some(expected) = finding
        .expected
        .as_ref()
        .filter(|_| finding.transcript.is_none() || finding.actual.is_some())
    {
        shown +=
            &excerpt(&format!("expected ({})", expected.basis.name()), &expected.answer, focus);
    }
    shown.extend(finding.actual.iter().map(|actual| excerpt("actual", actual, focus)));
    shown += &streams(finding);

    let mut notes = vec![("why", &finding.reason)];
    if let Some(history) = history {
        notes.extend(history.notes.iter().map(|note| ("note", note)));
        notes.extend(history.first_seen_on.iter().map(|path| ("first seen on", path)));
    }
    notes.extend(saved.iter().map(|path| ("saved", path)));
    notes.extend(history.iter().map(|history| ("reproduce", &history.reproduce)));
    shown + &String::from_iter(notes.into_iter().map(|(label, note)| labelled(label, note)))
}

pub fn labelled(label: &str, note: &str) -> String {
    let note = plain(note.trim_end()).replace('\n', "\n    ");
    format!("  {NOTE}={NOTE:#} {HEADING}{label}{HEADING:#}: {note}\n")
}

/// The reason for a crash has the end of stderr already.
pub fn streams(finding: &Finding) -> String {
    let stderr = finding.stderr.as_ref().filter(|_| finding.verdict != Verdict::Crash);
    let both = [("stdout ends", finding.stdout.as_ref()), ("stderr ends", stderr)];
    both.into_iter()
        .filter_map(|(title, end)| Some(excerpt(title, end?.as_bytes(), usize::MAX)))
        .collect()
}

pub(super) fn omitted(lines: usize) -> String {
    let note = format!("  {NOTE}:{NOTE:#} ({})\n", counted(lines as u64, "more line"));
    if lines > 0 { note } else { String::new() }
}

/// A transcript with its speakers named.
pub fn dialogue(transcript: &[u8]) -> Vec<u8> {
    let lines = lines(transcript).flat_map(|line| match line {
        [b'<', words @ ..] => [b"judge:   ", words, b"\n"],
        [b'>', words @ ..] => [b"program: ", words, b"\n"],
        b"---" => [b"", &b"(the next pass)"[..], b"\n"],
        other => [b"", other, b"\n"],
    });
    lines.flatten().copied().collect()
}

fn first_differing_line(finding: &Finding) -> usize {
    let (Some(expected), Some(actual)) = (&finding.expected, &finding.actual) else { return 0 };
    let pairs = lines(&expected.answer).zip(lines(actual));
    pairs.take_while(|(a, b)| a.trim_ascii_end() == b.trim_ascii_end()).count()
}

pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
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
    shown += &omitted(skipped);
    for line in lines(bytes).skip(skipped).take(MOST_LINES) {
        let cut = if line.len() > WIDEST_LINE { " ..." } else { "" };
        let line = printable(&line[..line.len().min(WIDEST_LINE)]);
        let _ = writeln!(shown, "  {NOTE}|{NOTE:#} {line}{cut}");
    }
    shown + &omitted(total.saturating_sub(skipped + MOST_LINES))
}
