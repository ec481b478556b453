//! A place in an input, and the forms of its tokens.

use hardcase_core::quote;

use crate::program::Notation;
use crate::state::Ahead;
use crate::syntax::end_of_digits;

pub struct Cursor<'i> {
    pub input: &'i [u8],
    pub at: usize,
    /// The text so far in the exact layout. Only a lenient reading keeps it.
    pub copy: Option<Vec<u8>>,
}

/// A well-formed number.
pub struct Digits {
    pub length: usize,
    pub places: usize,
    pub has_exponent: bool,
}

impl<'i> Cursor<'i> {
    pub fn rest(&self) -> &'i [u8] {
        &self.input[self.at..]
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> &'i [u8] {
        let token = &self.rest()[..length];
        self.at += length;
        self.copy.iter_mut().for_each(|copy| copy.extend(token));
        token
    }

    /// How many bytes here a lenient reading may pass over.
    #[inline]
    fn blanks(&self) -> usize {
        let blanks = self.rest().iter().take_while(|byte| b" \t\r".contains(byte));
        if self.copy.is_some() { blanks.count() } else { 0 }
    }

    /// Returns whether there were any.
    #[inline]
    pub fn skip_blanks(&mut self) -> bool {
        let blanks = self.blanks();
        self.at += blanks;
        blanks > 0
    }

    /// Reads a space or a newline.
    #[inline]
    pub fn separator(&mut self, byte: u8) -> bool {
        let had_blanks = self.skip_blanks();
        let next = self.input.get(self.at).copied();
        self.at += usize::from(next == Some(byte));
        let Some(copy) = &mut self.copy else { return next == Some(byte) };
        copy.push(byte);
        matches!(next, None | Some(b'\n')) || (had_blanks && byte == b' ')
    }

    /// What stands here, in words, and its length.
    pub fn found(&self) -> (String, usize) {
        let length = self.rest().iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        match self.rest() {
            [] => ("the end of the file".into(), 0),
            [b' ', ..] => ("a space".into(), 1),
            [b'\n', ..] => ("the end of the line".into(), 1),
            [b'\r', ..] => ("a carriage return".into(), 1),
            rest => (quote(&rest[..length.max(1)]), length.max(1)),
        }
    }

    #[inline]
    pub fn integer(&self) -> Option<Digits> {
        let length =
            whole_part(self.rest(), 0, b"-").filter(|_| !self.rest().starts_with(b"-0"))?;
        Some(Digits { length, places: 0, has_exponent: false })
    }

    pub fn float(&self, notation: Notation, places_allowed: Option<[usize; 2]>) -> Option<Digits> {
        let text = self.rest();
        let (whole, mut places) = (whole_part(text, 0, b"-")?, 0);
        let mut length = whole;
        if text.get(whole) == Some(&b'.') {
            length = end_of_digits(text, whole + 1);
            places = Some(length - whole - 1).filter(|&places| places > 0)?;
        }
        let has_exponent =
            notation != Notation::Fixed && matches!(text[length..], [b'e' | b'E', ..]);
        if has_exponent {
            length = whole_part(text, length + 1, b"+-")?;
        }
        let is_normal = matches!(text, [b'1'..=b'9', b'.', ..] | [b'-', b'1'..=b'9', b'.', ..]);
        let fits = |[least, most]: [usize; 2]| {
            (least..=most).contains(&places) && (is_normal || !has_exponent)
        };
        ((has_exponent || notation != Notation::Scientific) && places_allowed.is_none_or(fits))
            .then_some(Digits { length, places, has_exponent })
    }
}

/// The end of an optional sign and digits, of which the first is no needless zero.
#[inline]
fn whole_part(text: &[u8], from: usize, signs: &[u8]) -> Option<usize> {
    let start = from + usize::from(signs.contains(text.get(from)?));
    let end = end_of_digits(text, start);
    (end == start + 1 || (end > start && text[start] != b'0')).then_some(end)
}

impl Ahead for Cursor<'_> {
    fn is_end(&mut self, _: bool) -> bool {
        self.rest().iter().all(|byte| self.copy.is_some() && byte.is_ascii_whitespace())
    }

    fn is_one_of(&mut self, bytes: &[u8], _: bool) -> bool {
        let next = match &self.copy {
            None => self.rest().first(),
            Some(copy) => match self.rest().get(self.blanks()) {
                None if copy.ends_with(b"\n") => None,
                None | Some(b'\n') => Some(&b'\n'),
                after if matches!(copy.last(), None | Some(b'\n')) => after,
                _ => self.rest().first(),
            },
        };
        next.is_some_and(|byte| bytes.contains(byte))
    }
}
