//! A script's words, numbers, strings and signs.

use hardcase_core::Flaw;

use crate::program::Span;
use crate::value::Value;

#[derive(Debug)]
pub struct Token {
    pub span: Span,
    /// Of a number or a string.
    pub value: Option<Value>,
}

/// The last token is empty.
pub fn tokens(text: &[u8]) -> Result<Vec<Token>, Flaw> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&first) = text.get(at) {
        let rest = &text[at..];
        let run = |belongs: fn(&u8) -> bool| rest.iter().take_while(|byte| belongs(byte)).count();
        let (length, value) = match first {
            b'#' => (run(|&byte| byte != b'\n'), None),
            b'a'..=b'z' => (run(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()), None),
            b'A'..=b'Z' => (run(u8::is_ascii_uppercase), None),
            b'0'..=b'9' => number(text, at)?,
            b'"' => string(text, at)?,
            _ => match rest {
                [b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                    (2, None)
                }
                _ => (1, None),
            },
        };
        if first != b'#' && !first.is_ascii_whitespace() {
            tokens.push(Token { span: at..at + length, value });
        }
        at += length;
    }
    tokens.push(Token { span: at..at, value: None });
    Ok(tokens)
}

pub fn end_of_digits(text: &[u8], from: usize) -> usize {
    from + text.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count()
}

fn number(text: &[u8], start: usize) -> Result<(usize, Option<Value>), Flaw> {
    let whole = end_of_digits(text, start);
    let mut end =
        if text.get(whole) == Some(&b'.') { end_of_digits(text, whole + 1) } else { whole };
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
        text[end..]
    {
        end = end_of_digits(text, end + 2);
    }
    let (token, flaw) = (&text[start..end], |why: String| Flaw::new(text, start..end, why));
    if end == whole && token.len() > 1 && token[0] == b'0' {
        // checktestdata would take it for octal.
        return Err(flaw("an integer cannot start with 0".into()));
    }
    let value = if end == whole { Value::parse_integer(token) } else { Value::parse_float(token) };
    Ok((token.len(), Some(value.map_err(|trouble| flaw(format!("this number {trouble}")))?)))
}

fn string(text: &[u8], start: usize) -> Result<(usize, Option<Value>), Flaw> {
    let (mut bytes, mut at) = (Vec::new(), start + 1);
    loop {
        let (length, byte) = match text[at..] {
            [] => return Err(Flaw::new(text, start..start + 1, "this string is not closed")),
            [b'"', ..] => return Ok((at + 1 - start, Some(Value::text(&bytes)))),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = text[at + 1..].iter().take(3);
                let digits = digits.take_while(|digit| (b'0'..=b'7').contains(digit));
                let length = 1 + digits.clone().count();
                let code = digits.fold(0, |code, digit| code * 8 + u32::from(digit - b'0'));
                let too_high = |_| Flaw::new(text, at..at + length, "this escape is past \\377");
                (length, Some(u8::try_from(code).map_err(too_high)?))
            }
            [b'\\', b'\r', b'\n', ..] => (3, None),
            [b'\\', b'\n', ..] => (2, None),
            [b'\\', b'n', ..] | [b'\r', b'\n', ..] => (2, Some(b'\n')),
            [b'\\', b't', ..] => (2, Some(b'\t')),
            [b'\\', b'r', ..] => (2, Some(b'\r')),
            [b'\\', b'b', ..] => (2, Some(8)),
            [b'\\', b'f', ..] => (2, Some(12)),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (2, Some(byte)),
            [byte, ..] => (1, Some(byte)),
        };
        bytes.extend(byte);
        at += length;
    }
}
