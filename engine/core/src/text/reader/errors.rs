//! Errors and warnings.

use std::fmt::Display;
use std::ops::Range;

use super::{Flaw, Reader, describe, line_length};

/// More would repeat themselves, and each costs a scan for its line number.
const MOST_WARNINGS: usize = 10;

impl Reader<'_> {
    /// The bytes of the latest token.
    pub fn token_span(&self) -> Range<usize> {
        let token = &self.text[self.token..self.at];
        self.token..self.token + token.trim_ascii_end().len()
    }

    /// A flaw at any bytes of the text.
    pub fn flaw(&self, span: Range<usize>, message: impl Into<String>) -> Flaw {
        Flaw::new(self.text, span, message)
    }

    /// A flaw in the first line that has anything, from byte `start` on.
    #[doc(hidden)]
    pub fn flaw_from(&self, start: usize, message: impl Into<String>) -> Flaw {
        let start = self.after_blanks(start);
        self.flaw(start..start + line_length(&self.text[start..]), message)
    }

    /// The latest token is not the `wanted` one.
    #[cold]
    pub fn refuse(&self, wanted: impl Display) -> Flaw {
        let found = describe(&self.text[self.token_span()]);
        self.broken(format!("expected {wanted}, found {found}"))
    }

    /// The character at `offset` in the latest token is not the `wanted` one.
    #[cold]
    pub fn refuse_at(&self, offset: usize, wanted: impl Display) -> Flaw {
        let at = (self.token + offset).min(self.text.len());
        let first = self.text[at..].utf8_chunks().next().and_then(|c| c.valid().chars().next());
        let end = (at + first.map_or(1, char::len_utf8)).min(self.text.len());
        self.flaw(at..end, format!("expected {wanted}, found {}", describe(&self.text[at..end])))
    }

    /// A promise is broken, which shows at the latest token.
    #[cold]
    pub fn broken(&self, message: impl Into<String>) -> Flaw {
        self.flaw(self.token_span(), message)
    }

    /// The input is accepted, but no program should be judged on it.
    #[cold]
    pub fn warn(&mut self, message: impl Into<String>) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(self.broken(message));
        }
    }

    /// What comes next is not the `wanted` thing.
    #[cold]
    pub fn unexpected(&self, wanted: impl Display) -> Flaw {
        let end = self.word_end(self.at).max(self.at + 1).min(self.text.len());
        let found = describe(&self.text[self.at..end]);
        self.flaw(self.at..end, format!("expected {wanted}, found {found}")).malformed()
    }
}
