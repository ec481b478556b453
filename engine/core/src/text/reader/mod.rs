//! The one reader behind every input format and checker.

mod errors;
mod layout;
mod structure;

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use super::number::{leading_decimal, leading_digits, parse_scaled, spell_scaled, spell_short};
use super::{Flaw, Int, Number, Outline, narrow, quote, widen};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Any white space separates tokens.
    Lenient,
    /// One space between tokens, `\n` after each line, and one spelling for each number.
    Strict,
}

/// Reads tokens and checks their limits. A format is described once, line by line, and the same
/// description reads leniently, validates strictly and tells the shrinker where the lists are.
///
/// ```
/// # use hardcase_core as hardcase;
/// use hardcase::{Flaw, Reader, Strictness};
///
/// fn weights(input: &mut Reader) -> Result<Vec<u32>, Flaw> {
///     let n = input.int("N", 1..=100)?;
///     input.end_line()?;
///     let weights = input.repeat("N", n, |input| input.int("a weight", 1..=9))?;
///     input.end_line()?;
///     Ok(weights)
/// }
///
/// assert_eq!(weights(&mut Reader::new(b"2\r\n 4\t7", Strictness::Lenient)), Ok(vec![4, 7]));
/// assert_eq!(
///     weights(&mut Reader::new(b"2\n4 70\n", Strictness::Strict)).unwrap_err().to_string(),
///     "line 2, column 3: expected a weight, an integer from 1 to 9, found `70`",
/// );
/// ```
#[derive(Debug)]
pub struct Reader<'text> {
    text: &'text [u8],
    at: usize,
    /// Where the latest token starts.
    token: usize,
    mid_line: bool,
    strict: bool,
    extra_spaces: bool,
    may_allow_spaces: bool,
    warnings: Vec<Flaw>,
    outline: Option<Box<Outline>>,
}

/// Starting and finishing.
impl<'text> Reader<'text> {
    pub fn new(text: &'text [u8], strictness: Strictness) -> Self {
        Self {
            text,
            at: 0,
            token: 0,
            mid_line: false,
            strict: strictness == Strictness::Strict,
            extra_spaces: false,
            may_allow_spaces: true,
            warnings: Vec::new(),
            outline: None,
        }
    }

    /// Also keeps an [`Outline`] of what is read.
    #[must_use]
    #[doc(hidden)]
    pub fn outlined(mut self) -> Self {
        self.outline = Some(Box::default());
        self
    }

    /// Strict about spaces even where the format is not, as a judge's own data should be.
    #[must_use]
    #[doc(hidden)]
    pub fn single_spaced(self) -> Self {
        Self { may_allow_spaces: false, ..self }
    }

    /// Requires that nothing is left, and gives the warnings.
    pub fn finish(&mut self) -> Result<Vec<Flaw>, Flaw> {
        if !self.strict {
            self.at = self.after_blanks(self.at);
        }
        if self.at < self.text.len() {
            return Err(self.unexpected("the end of the file"));
        }
        Ok(std::mem::take(&mut self.warnings))
    }

    #[doc(hidden)]
    pub fn into_outline(self) -> Outline {
        self.outline.map(|outline| *outline).unwrap_or_default()
    }
}

/// Tokens.
impl<'text> Reader<'text> {
    /// An integer within `limits`. Errors call it `name`.
    #[inline(always)]
    pub fn int<T: Int>(&mut self, name: &str, limits: RangeInclusive<T>) -> Result<T, Flaw> {
        let (lo, hi) = (widen(*limits.start()), widen(*limits.end()));
        // A clean file takes this path in either mode; anything unusual takes the careful one.
        let start = self.at + usize::from(self.mid_line);
        let quick = self.text.get(start..).and_then(<[u8]>::first_chunk).and_then(|window| {
            let (value, length) = leading_digits(window)?;
            (is_blank(window[length % 16]) && (lo..=hi).contains(&value)).then_some((value, length))
        });
        if let Some((value, length)) = quick.filter(|_| self.may_hurry()) {
            (self.token, self.at, self.mid_line) = (start, start + length, true);
            return Ok(narrow(value));
        }
        self.careful_number(name, 0, lo.into()..=hi.into()).map(|value| narrow(value as i64))
    }

    #[inline(always)]
    fn may_hurry(&self) -> bool {
        (!self.mid_line || self.text[self.at] == b' ') && self.outline.is_none()
    }

    /// A number with `places` decimal places, in units of the last place, like its `limits`.
    #[inline(always)]
    pub fn decimal(
        &mut self,
        name: &str,
        places: usize,
        limits: RangeInclusive<i128>,
    ) -> Result<i128, Flaw> {
        let start = self.at + usize::from(self.mid_line);
        let quick = self.text.get(start..).and_then(<[u8]>::first_chunk).and_then(|window| {
            let (value, length) = leading_decimal(window, places)?;
            (is_blank(*window.get(length)?) && limits.contains(&value.into()))
                .then_some((value, length))
        });
        if let Some((value, length)) = quick.filter(|_| self.may_hurry()) {
            (self.token, self.at, self.mid_line) = (start, start + length, true);
            return Ok(value.into());
        }
        self.careful_number(name, places, limits)
    }

    #[inline(never)]
    fn careful_number(
        &mut self,
        name: &str,
        places: usize,
        limits: RangeInclusive<i128>,
    ) -> Result<i128, Flaw> {
        let wanted = Wanted { name, places, limits, may_be_short: false };
        self.word(&wanted)?;
        self.number_at(self.token..self.at, &wanted)
    }

    /// The same with up to `places`, and its token.
    #[doc(hidden)]
    pub fn short_decimal(
        &mut self,
        name: &str,
        places: usize,
        limits: RangeInclusive<i128>,
    ) -> Result<(i128, &'text [u8]), Flaw> {
        let wanted = Wanted { name, places, limits, may_be_short: true };
        let token = self.word(&wanted)?;
        Ok((self.number_at(self.token..self.at, &wanted)?, token))
    }

    /// An integer that is only the bytes `part` of the latest token.
    #[inline]
    pub fn int_within<T: Int>(
        &mut self,
        name: &str,
        part: Range<usize>,
        limits: RangeInclusive<T>,
    ) -> Result<T, Flaw> {
        let (lo, hi) = (widen(*limits.start()), widen(*limits.end()));
        let span = self.token + part.start..self.token + part.end;
        let quick = self.text[span.start..].first_chunk().and_then(leading_digits);
        let fits =
            |(value, length): &(i64, usize)| *length == span.len() && (lo..=hi).contains(value);
        if let Some((value, _)) = quick.filter(fits).filter(|_| self.outline.is_none()) {
            return Ok(narrow(value));
        }
        let wanted = Wanted { name, places: 0, limits: lo.into()..=hi.into(), may_be_short: false };
        if part.is_empty() {
            return Err(self.refuse_at(part.start, wanted));
        }
        self.number_at(span, &wanted).map(|value| narrow(value as i64))
    }

    fn number_at(&mut self, span: Range<usize>, wanted: &Wanted) -> Result<i128, Flaw> {
        let Wanted { name, places, ref limits, may_be_short } = *wanted;
        let token = &self.text[span.clone()];
        let refuse = |wanted: &dyn Display| {
            self.flaw(span.clone(), format!("expected {wanted}, found {}", describe(token)))
        };
        let (value, exact) =
            parse_scaled(token, places).ok_or_else(|| refuse(wanted).malformed())?;
        if !limits.contains(&value) {
            return Err(refuse(wanted));
        }
        if self.strict && !exact {
            let own = token.rsplit(|&byte| byte == b'.').next().filter(|_| token.contains(&b'.'));
            let least = if may_be_short { own.map_or(0, <[u8]>::len) } else { places };
            let spelling = spell_short(value, places, least);
            if spelling.as_bytes() != token {
                return Err(refuse(&format_args!("{name} written as `{spelling}`")));
            }
        }
        if let Some(outline) = &mut self.outline {
            let (lo, hi) = (*limits.start(), *limits.end());
            outline
                .add_number(name, Number { span, value, lo, hi, places, may_be_short, field: 0 });
        }
        Ok(value)
    }

    /// The next run of characters with no white space.
    pub fn word(&mut self, wanted: impl Display) -> Result<&'text [u8], Flaw> {
        self.start_token(&wanted)?;
        self.at = self.word_end(self.at);
        Ok(&self.text[self.token..self.at])
    }

    /// The rest of the line, spaces and all. Lenient reading skips empty lines and trims both ends.
    pub fn rest_of_line(&mut self, wanted: impl Display) -> Result<&'text [u8], Flaw> {
        if self.strict && !self.mid_line && self.text.get(self.at) == Some(&b' ') {
            (self.token, self.mid_line) = (self.at, true);
        } else {
            self.start_token(&wanted)?;
        }
        let rest = &self.text[self.at..];
        let line = &rest[..line_length(rest)];
        let line = if self.strict { line } else { line.trim_ascii_end() };
        self.at += line.len();
        Ok(line)
    }

    /// Takes the space-separated `words` if they come next.
    #[inline]
    pub fn accept(&mut self, words: &str) -> Result<bool, Flaw> {
        if !self.comes_next(words) {
            return Ok(false);
        }
        for word in words.split(' ') {
            self.word(format_args!("`{word}`"))?;
        }
        Ok(true)
    }

    /// Whether the space-separated `words` come next, after any white space.
    #[inline]
    pub fn comes_next(&self, words: &str) -> bool {
        let mut at = self.after_blanks(self.at);
        self.text.get(at) == words.as_bytes().first()
            && words.split(' ').all(|word| {
                let start = self.after_blanks(at);
                at = self.word_end(start);
                &self.text[start..at] == word.as_bytes()
            })
    }

    /// Whether only white space is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.after_blanks(self.at) == self.text.len()
    }

    fn start_token(&mut self, wanted: &dyn Display) -> Result<(), Flaw> {
        if !self.strict {
            let next = self.after_blanks(self.at);
            // At the end, point just past the last token rather than at trailing blank lines.
            if next == self.text.len() {
                let end = self.text.trim_ascii_end().len();
                let message = format!("expected {wanted}, found the end of the file");
                return Err(self.flaw(end..end, message).malformed());
            }
            self.at = next;
        } else {
            if self.mid_line && self.text.get(self.at) != Some(&b' ') {
                return Err(self.unexpected(format_args!("a space and then {wanted}")));
            }
            self.at += usize::from(self.mid_line);
            self.skip_extra_spaces();
            if self.text.get(self.at).is_none_or(|&byte| is_blank(byte)) {
                return Err(self.unexpected(wanted));
            }
        }
        (self.token, self.mid_line) = (self.at, true);
        Ok(())
    }

    #[inline]
    fn after_blanks(&self, from: usize) -> usize {
        from + self.text[from..].iter().take_while(|&&byte| is_blank(byte)).count()
    }

    #[inline]
    fn word_end(&self, from: usize) -> usize {
        from + self.text[from..].iter().take_while(|&&byte| !is_blank(byte)).count()
    }
}

/// A number that should come next.
struct Wanted<'name> {
    name: &'name str,
    places: usize,
    may_be_short: bool,
    limits: RangeInclusive<i128>,
}

impl Display for Wanted<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [lo, hi] =
            [self.limits.start(), self.limits.end()].map(|&n| spell_scaled(n, self.places));
        let kind = if self.places == 0 { "an integer" } else { "a decimal" };
        write!(out, "{}, {kind} from {lo} to {hi}", self.name)
    }
}

#[inline(always)]
fn is_blank(byte: u8) -> bool {
    const BLANKS: u64 = 1 << b' ' | 1 << b'\n' | 1 << b'\r' | 1 << b'\t' | 1 << 0x0C;
    byte <= b' ' && BLANKS >> byte & 1 == 1
}

fn describe(found: &[u8]) -> String {
    match found {
        [] => "the end of the file".into(),
        [b'\n'] => "the end of the line".into(),
        [b'\r'] => "a carriage return".into(),
        [b'\t'] => "a tab".into(),
        [b' '] => "a space".into(),
        [0xEF, 0xBB, 0xBF, ..] => "a byte-order mark".into(),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "a UTF-16 byte-order mark".into(),
        _ => quote(found),
    }
}

fn line_length(text: &[u8]) -> usize {
    let ends = |byte: &u8| matches!(byte, b'\n' | b'\r');
    // With no early exit inside a block, its 32 bytes are tested at once.
    let blocks = text.as_chunks::<32>().0.iter();
    let clear =
        32 * blocks.take_while(|block| !block.iter().fold(false, |any, it| any | ends(it))).count();
    clear + text[clear..].iter().take_while(|byte| !ends(byte)).count()
}
