//! From a spec's characters to its tokens.

use hardcase_core::quote;

use super::{Parsed, Slip};
use crate::long;
use crate::program::Span;

const SYMBOLS: [&str; 23] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", ",", ":", "|",
];
pub const MOST_PLACES: usize = 18;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Name,
    /// In units of its last place.
    Number {
        value: i128,
        places: usize,
    },
    /// An integer past 128 bits.
    Long(Vec<u8>),
    Words(String),
    Pattern,
    Symbol,
    NewLine,
    End,
}

pub struct Tokens<'s> {
    pub text: &'s str,
    tokens: Vec<(Token, Span)>,
    at: usize,
}

impl<'s> Tokens<'s> {
    /// The tokens in the bytes `part` of `text`.
    pub fn new(text: &'s str, part: Span) -> Parsed<Self> {
        let mut this = Self { text, tokens: Vec::new(), at: 0 };
        let (mut at, mut open, mut digits) = (part.start, 0_usize, 0);
        while let Some(first) = text[at..part.end].chars().next() {
            let rest = &text[at..part.end];
            let run =
                |goes_on: fn(char) -> bool| rest.find(|it| !goes_on(it)).unwrap_or(rest.len());
            refuse_other_notations(&text[..at], rest)?;
            let (token, length) = match first {
                '#' => (None, run(|it| !matches!(it, '\n' | '\r'))),
                // A line goes on while a bracket is open.
                '\n' | '\r' => ((open == 0).then_some(Token::NewLine), 1),
                _ if first.is_whitespace() => (None, first.len_utf8()),
                '0'..='9' => number(rest, at).map(|(token, length)| (Some(token), length))?,
                '"' => words(rest, at).map(|(token, length)| (Some(token), length))?,
                '/' if !this.follows_a_value() => (Some(Token::Pattern), pattern_length(rest, at)?),
                _ if first.is_alphabetic() || first == '_' => {
                    (Some(Token::Name), run(|it| it.is_alphanumeric() || it == '_'))
                }
                _ => (Some(Token::Symbol), symbol_length(rest, first, at)?),
            };
            if let Some(Token::Long(number)) = &token {
                digits += number.len();
                if digits > 8 * long::MOST_DIGITS {
                    return Err(too_many_digits(at..at + length));
                }
            }
            open = (open + usize::from(matches!(first, '(' | '[')))
                .saturating_sub(matches!(first, ')' | ']').into());
            this.tokens.extend(token.map(|token| (token, at..at + length)));
            at += length;
        }
        let end = part.start + text[part].trim_end().len();
        this.tokens.push((Token::End, end..end));
        Ok(this)
    }

    fn follows_a_value(&self) -> bool {
        self.tokens.last().is_some_and(|(token, span)| {
            matches!(token, Token::Name | Token::Number { .. } | Token::Long(_))
                || matches!(&self.text[span.clone()], ")" | "]")
        })
    }

    fn ahead(&self, steps: usize) -> &(Token, Span) {
        &self.tokens[(self.at + steps).min(self.tokens.len() - 1)]
    }

    pub fn kind_ahead(&self, steps: usize) -> &Token {
        &self.ahead(steps).0
    }

    pub fn text_ahead(&self, steps: usize) -> &'s str {
        &self.text[self.ahead(steps).1.clone()]
    }

    pub fn span(&self) -> Span {
        self.ahead(0).1.clone()
    }

    /// From `start` to the end of the latest token taken.
    pub fn span_from(&self, start: usize) -> Span {
        start..self.tokens[self.at.saturating_sub(1)].1.end.max(start)
    }

    pub fn take(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.text_ahead(0) == text;
        self.at += usize::from(found);
        found
    }

    /// Like `accept`, on this line or the next that has anything.
    pub fn accept_after_lines(&mut self, text: &str) -> bool {
        let blank = (0..).take_while(|&steps| *self.kind_ahead(steps) == Token::NewLine).count();
        let found = self.text_ahead(blank) == text;
        self.at += if found { blank + 1 } else { 0 };
        found
    }

    pub fn expect(&mut self, text: &str, hint: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), hint)) }
    }

    pub fn unexpected(&self, wanted: &str, hint: &str) -> Slip {
        let found = match self.kind_ahead(0) {
            Token::NewLine => "the end of the line".to_owned(),
            Token::End => "the end of the file".to_owned(),
            _ => quote(self.text_ahead(0).as_bytes()),
        };
        Slip::new(self.span(), format!("expected {wanted}, found {found}"), hint)
    }
}

pub fn too_many_digits(span: Span) -> Slip {
    Slip::new(span, "this spec's numbers have too many digits in all", "name a long one with `let`")
}

/// Habits from elsewhere that would be misread, or draw a misleading error.
fn refuse_other_notations(before: &str, rest: &str) -> Parsed<()> {
    let is_digit = |it: char| it.is_ascii_digit();
    let (message, hint) = match rest.as_bytes() {
        [b',', b'0', b'0'..=b'9', b'0'..=b'9', ..] if before.ends_with(is_digit) => {
            ("a comma starts another field", "write a number as `200000`, `200_000` or `2e5`")
        }
        [b'*', b'*', ..] => ("unexpected `**`", "a power is written `10^9`"),
        [b'/', b'/', ..] => ("unexpected `//`", "`#` starts a comment, and `/` divides and floors"),
        [b'[', from, b'-', to, b']' | b'0'..=b'9' | b'A'..=b'Z', ..]
            if from.is_ascii() && from < to && before.trim_end().ends_with(':') =>
        {
            ("a pattern needs slashes", "write it as `/[a-z]{1,n}/`")
        }
        _ => return Ok(()),
    };
    Err(Slip::new(before.len()..before.len() + 2, message, hint))
}

fn symbol_length(rest: &str, first: char, at: usize) -> Parsed<usize> {
    let hint = match first {
        '&' | '!' => "write `and`, `or` and `not`",
        '\'' | '“' | '”' => "words go in straight double quotes, as in \"YES\"",
        '.' | '…' => "a range has two dots, and a decimal starts with a digit: `0.5..1.5`",
        ';' => "each line of input has its own line here",
        _ => "a field looks like `n: 1..100`, and `#` starts a comment",
    };
    let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
    symbol.map(|symbol| symbol.len()).ok_or_else(|| {
        let span = at..at + first.len_utf8();
        Slip::new(span, format!("unexpected {}", quote(first.to_string().as_bytes())), hint)
    })
}

fn number(rest: &str, at: usize) -> Parsed<(Token, usize)> {
    let digits_from = |from: usize| {
        rest.as_bytes()[from..].iter().take_while(|it| it.is_ascii_digit() || **it == b'_').count()
    };
    // The length of `marks` and the digits after them, if there are both.
    let part = |from: usize, marks: &[&str]| {
        let mark = marks.iter().find(|mark| rest[from..].starts_with(**mark))?;
        Some(digits_from(from + mark.len()))
            .filter(|&digits| digits > 0)
            .map(|digits| mark.len() + digits)
    };
    let point = digits_from(0);
    let mantissa = point + part(point, &["."]).unwrap_or(0);
    let length = mantissa + part(mantissa, &["e-", "e+", "e", "E-", "E+", "E"]).unwrap_or(0);
    let scaled = || {
        let mut value: i128 = rest[..mantissa].replace(['.', '_'], "").parse().ok()?;
        let exponent: i16 =
            if length > mantissa { rest[mantissa + 1..length].parse().ok()? } else { 0 };
        let mut places = rest[point..mantissa].bytes().filter(u8::is_ascii_digit).count() as i32
            - i32::from(exponent);
        // `2.5e5` and `1.50e1` are integers; `1.0` is not.
        while exponent > 0 && places > 0 && value % 10 == 0 {
            (value, places) = (value / 10, places - 1);
        }
        let value = value.checked_mul(10_i128.checked_pow((-places).max(0) as u32)?)?;
        Some(Token::Number { value, places: places.max(0) as usize })
            .filter(|_| places <= MOST_PLACES as i32)
    };
    let long = || {
        let exponent = rest.get(mantissa + 1..length).map_or(Ok(0), str::parse::<usize>).ok()?;
        let places = rest[point..mantissa].bytes().filter(u8::is_ascii_digit).count();
        let digits = long::tidied(rest[..mantissa].replace(['.', '_'], "").as_bytes())?;
        let zeros = exponent.checked_sub(places).filter(|&zeros| zeros < long::MOST_DIGITS)?;
        long::tidied(&[digits, vec![b'0'; zeros]].concat()).map(Token::Long)
    };
    let hint = format!(
        "an integer may have {} digits, and a decimal 128 bits and {MOST_PLACES} places",
        long::MOST_DIGITS
    );
    let refusal = || Slip::new(at..at + length, "this number has too many digits", hint);
    Ok((scaled().or_else(long).ok_or_else(refusal)?, length))
}

fn words(rest: &str, at: usize) -> Parsed<(Token, usize)> {
    let (mut words, mut characters) = (String::new(), rest.char_indices().skip(1));
    while let Some((place, character)) = characters.next() {
        match character {
            '"' => return Ok((Token::Words(words), place + 1)),
            '\\' if rest[place + 1..].starts_with(['"', '\\']) => {
                words.extend(characters.next().map(|it| it.1))
            }
            _ if character.is_control() => break,
            _ => words.push(character),
        }
    }
    Err(Slip::new(
        at..at + 1,
        "this quote is not closed",
        "close it on the same line, with no tabs inside",
    ))
}

/// A slash inside a class or a count does not end a pattern.
fn pattern_length(rest: &str, at: usize) -> Parsed<usize> {
    let (mut closer, mut escaped) = (None, false);
    for (place, character) in rest.char_indices().skip(1) {
        match (character, closer) {
            ('\n' | '\r', _) => break,
            _ if std::mem::take(&mut escaped) => {}
            ('\\', _) => escaped = true,
            ('/', None) => return Ok(place + 1),
            ('[', None) => closer = Some(']'),
            ('{', None) => closer = Some('}'),
            _ if closer == Some(character) => closer = None,
            _ => {}
        }
    }
    let hint =
        format!("close it with `{}` on the same line, as in /[a-z]{{1,n}}/", closer.unwrap_or('/'));
    Err(Slip::new(at..at + 1, "this pattern is not closed", hint))
}
