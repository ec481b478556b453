//! A flaw in a file, shown as a compiler would.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use hardcase_core::{Flaw, printable};

use super::plain;

/// Bytes shown on each side of the flaw.
const CONTEXT: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

pub fn render(severity: Severity, file: &str, text: &[u8], flaw: &Flaw) -> String {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let start = flaw.span().start.min(text.len());
    let before = text[..start].rsplit(is_break).next().unwrap_or_default();
    let rest = text[start..].split(is_break).next().unwrap_or_default();
    let (marked, after) = rest.split_at(flaw.span().len().min(rest.len()).min(CONTEXT));

    // Escaping changes widths and a line can be megabytes long, so the snippet is built in pieces
    // and the true place is given beside it.
    let dots = |part: &[u8]| if part.len() > CONTEXT { "..." } else { "" };
    let lead =
        dots(before).to_owned() + &printable(&before[before.len().saturating_sub(CONTEXT)..]);
    let marked = printable(marked);
    let line =
        format!("{lead}{marked}{}{}", printable(&after[..after.len().min(CONTEXT)]), dots(after));

    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let place = Origin::path(plain(file)).line(flaw.line()).char_column(flaw.column());
    let caret = AnnotationKind::Primary.span(lead.len()..lead.len() + marked.len());
    let report = Group::with_title(level.primary_title(plain(flaw.message())))
        .element(place)
        .element(Snippet::source(line).line_start(flaw.line()).annotation(caret));
    let rendered = Renderer::styled().term_width(1_000).render(&[report]);
    // A snippet with no path of its own is introduced by an empty `:::` line.
    let lines = rendered.lines().enumerate().filter(|(at, line)| *at != 3 || !line.contains(":::"));
    lines.map(|(_, line)| format!("{line}\n")).collect()
}
