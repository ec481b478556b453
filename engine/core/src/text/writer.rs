//! Writes text in the exact layout that strict reading accepts.

use super::number::spell_scaled;
use super::{Int, widen};

/// Collects lines of tokens, with one space between tokens.
///
/// ```
/// # use hardcase_core as hardcase;
/// let mut out = hardcase::Writer::default();
/// out.line([2, -7]);
/// out.word("rate").decimal(505, 2).end_line();
/// assert_eq!(out.into_bytes(), b"2 -7\nrate 5.05\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
    mid_line: bool,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), mid_line: false }
    }

    #[inline]
    pub fn int<T: Int>(&mut self, value: T) -> &mut Self {
        self.word("").glue_int(value)
    }

    /// `value` units of the last of `places` decimal places.
    #[inline]
    pub fn decimal(&mut self, value: i128, places: usize) -> &mut Self {
        let (Ok(value @ 0..), 1..=9) = (i64::try_from(value), places) else {
            return self.word(spell_scaled(value, places));
        };
        let one = 10_i64.pow(places as u32);
        // A leading 1 keeps the fraction's zeros, and then gives its place to the point.
        self.int(value / one).glue_int(one + value % one);
        let point = self.bytes.len() - places - 1;
        self.bytes[point] = b'.';
        self
    }

    #[inline]
    pub fn word(&mut self, word: impl AsRef<[u8]>) -> &mut Self {
        if std::mem::replace(&mut self.mid_line, true) {
            self.bytes.push(b' ');
        }
        self.glue(word)
    }

    /// Adds `text` with no space before it.
    #[inline]
    pub fn glue(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.bytes.extend_from_slice(text.as_ref());
        self
    }

    /// Adds an integer with no space before it.
    #[inline]
    pub fn glue_int<T: Int>(&mut self, value: T) -> &mut Self {
        let value = widen(value);
        if value < 0 {
            self.bytes.push(b'-');
        }
        let mut rest = value.unsigned_abs();
        let length = rest.checked_ilog10().unwrap_or(0) as usize + 1;
        let mut digits = [0; 20];
        for digit in digits[..length].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        // A copy of fixed length is a few instructions; one of varying length is a call.
        let end = self.bytes.len() + length;
        self.bytes.extend_from_slice(&digits);
        self.bytes.truncate(end);
        self
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.mid_line = false;
    }

    /// A whole line of integers.
    #[inline]
    pub fn line<T: Int>(&mut self, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.int(value);
        }
        self.end_line();
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
