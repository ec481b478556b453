//! What is wrong with a text, and where.

use std::fmt::{self, Write};
use std::ops::Range;

/// A mistake at one place in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw(Box<Details>);

// Boxed so that a reader's `Result` stays two words.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    span: Range<usize>,
    line: usize,
    column: usize,
    message: String,
    is_malformed: bool,
}

impl Flaw {
    #[cold]
    pub fn new(text: &[u8], span: Range<usize>, message: impl Into<String>) -> Self {
        let before = &text[..span.start.min(text.len())];
        let ends_line = |at: usize| {
            text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
        };
        let line = 1 + (0..before.len()).filter(|&at| ends_line(at)).count();
        let line_start = (0..before.len()).rfind(|&at| ends_line(at)).map_or(0, |at| at + 1);
        let column = 1 + String::from_utf8_lossy(&before[line_start..]).chars().count();
        Self(Box::new(Details { span, line, column, message: message.into(), is_malformed: false }))
    }

    #[must_use]
    pub(super) fn malformed(mut self) -> Self {
        self.0.is_malformed = true;
        self
    }

    /// Whether a token is missing, left over or of another kind, and not just past a limit or a promise.
    pub fn is_malformed(&self) -> bool {
        self.0.is_malformed
    }

    /// The bytes at fault.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        self.0.column
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}, column {}: {}", self.line(), self.column(), self.message())
    }
}

impl std::error::Error for Flaw {}

/// `bytes` as text that is safe on a terminal: all but newlines and visible characters is escaped.
pub fn printable(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | ' '..='~' => shown.push(character),
                '\0'..='\x7F' => drop(write!(shown, "{}", (character as u8).escape_ascii())),
                _ => shown.extend(character.escape_debug()),
            }
        }
        let _ = write!(shown, "{}", chunk.invalid().escape_ascii());
    }
    shown
}

/// A token in backticks, escaped and cut to a readable length.
pub fn quote(token: &[u8]) -> String {
    const LONGEST: usize = 40;
    let cut = if token.len() > LONGEST { "..." } else { "" };
    let shown = printable(&token[..token.len().min(LONGEST)]).replace('\n', "\\n");
    format!("`{shown}{cut}`")
}
