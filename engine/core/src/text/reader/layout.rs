//! Lines and white space.

use super::{Flaw, Reader, is_blank, line_length};

impl Reader<'_> {
    /// A line ends here. Only strict reading insists.
    #[inline(always)]
    pub fn end_line(&mut self) -> Result<(), Flaw> {
        if self.text.get(self.at) != Some(&b'\n') {
            return self.end_untidy_line();
        }
        (self.at, self.mid_line) = (self.at + 1, false);
        Ok(())
    }

    #[inline(never)]
    fn end_untidy_line(&mut self) -> Result<(), Flaw> {
        if self.strict {
            self.skip_extra_spaces();
            if self.text.get(self.at) != Some(&b'\n') {
                return Err(self.unexpected("the end of the line"));
            }
            self.at += 1;
        } else {
            // Only this line's end is taken, since an empty line after it may be data.
            let line = self.line_ahead();
            if line.iter().all(|&byte| is_blank(byte)) {
                self.at += line.len();
                let rest = &self.text[self.at..];
                self.at += if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
            }
        }
        self.mid_line = false;
        Ok(())
    }

    /// Takes the line that ends the input. Leniently, its absence is only a warning.
    pub fn terminator(&mut self, words: &str) -> Result<(), Flaw> {
        if self.accept(words)? {
            return self.end_line();
        }
        if self.strict || !self.at_end() {
            return Err(self.unexpected(format_args!("the last line, `{words}`")));
        }
        self.warn(format!("the last line, `{words}`, is missing"));
        Ok(())
    }

    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// The format allows an empty line here.
    pub fn allow_empty_line(&mut self) {
        self.at += usize::from(self.text.get(self.at) == Some(&b'\n'));
    }

    /// From here on, the format allows more spaces before, between and after tokens.
    pub fn allow_extra_spaces(&mut self) {
        self.extra_spaces = self.may_allow_spaces;
    }

    pub(super) fn skip_extra_spaces(&mut self) {
        while self.extra_spaces && self.text.get(self.at) == Some(&b' ') {
            self.at += 1;
        }
    }
}

/// Lines as they are, for formats in which white space can be data.
impl<'text> Reader<'text> {
    #[doc(hidden)]
    pub fn position(&self) -> usize {
        self.at
    }

    #[doc(hidden)]
    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.at
    }

    #[doc(hidden)]
    pub fn is_mid_line(&self) -> bool {
        self.mid_line
    }

    /// Like [`at_end`](Self::at_end), but strictly an empty line is something.
    #[doc(hidden)]
    pub fn is_used_up(&self) -> bool {
        if self.strict { self.bytes_left() == 0 } else { self.at_end() }
    }

    /// What is left of this line.
    pub fn line_ahead(&self) -> &'text [u8] {
        let rest = &self.text[self.at..];
        &rest[..line_length(rest)]
    }

    /// Whether the next line is the space-separated `words`, and no more.
    pub fn line_is(&self, words: &str) -> bool {
        let start =
            if self.strict || words.is_empty() { self.at } else { self.after_blanks(self.at) };
        let line = &self.text[start..][..line_length(&self.text[start..])];
        if self.strict {
            return line == words.as_bytes();
        }
        line.split(|&byte| is_blank(byte))
            .filter(|it| !it.is_empty())
            .eq(words.split_whitespace().map(str::as_bytes))
    }

    /// Skips some bytes, and takes the next `length` as a token.
    #[doc(hidden)]
    pub fn take_bytes(&mut self, skip: usize, length: usize) {
        self.token = self.at + skip;
        (self.at, self.mid_line) = (self.token + length, true);
    }
}
