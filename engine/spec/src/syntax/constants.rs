//! A problem's named limits, written out where a spec uses them.

use std::collections::BTreeMap;

use super::tokens::{Token, Tokens};
use super::{Parsed, Slip};
use crate::program::Span;

pub type Constants = BTreeMap<String, String>;

#[derive(Default)]
pub struct Filled {
    pub text: Vec<u8>,
    /// Where each name stood, and the length of its value.
    edits: Vec<(Span, usize)>,
}

impl Filled {
    /// Fills those that stand from byte `start` on.
    pub fn new(bytes: &[u8], start: usize, constants: &Constants) -> Parsed<Self> {
        // The parser says what is wrong with any other text.
        let (Ok(text), false) = (str::from_utf8(bytes), constants.is_empty()) else {
            return Ok(Self { text: bytes.to_vec(), edits: Vec::new() });
        };
        let (mut filled, mut done) = (Self::default(), 0);
        for span in names(text, start..text.len())? {
            let Some(value) = constants.get(&text[span.clone()]) else { continue };
            if text[span.end..].trim_start_matches(' ').starts_with([':', '[']) {
                let message = "this is the name of a constant in hardcase.toml";
                return Err(Slip::new(span, message, "give the field another name"));
            }
            let value = if value.starts_with('-') { format!("({value})") } else { value.clone() };
            filled.text.extend([&text[done..span.start], &value].concat().bytes());
            done = span.end;
            filled.edits.push((span, value.len()));
        }
        filled.text.extend(text[done..].bytes());
        Ok(filled)
    }

    /// Where the byte at `place` came from.
    pub fn origin(&self, mut place: usize) -> usize {
        for (name, length) in &self.edits {
            if place <= name.start {
                break;
            }
            place = (place + name.len()).saturating_sub(*length).max(name.end);
        }
        place
    }
}

/// In formulas, and in the counts of patterns.
fn names(text: &str, part: Span) -> Parsed<Vec<Span>> {
    let (mut tokens, mut all) = (Tokens::new(text, part)?, Vec::new());
    loop {
        match (tokens.kind_ahead(0).clone(), tokens.take()) {
            (Token::End, _) => return Ok(all),
            (Token::Name, span) => all.push(span),
            (Token::Pattern, span) => {
                let pattern = &text[span.clone()];
                for (open, _) in pattern.match_indices('{') {
                    let length =
                        pattern[open..].find('}').filter(|_| !pattern[..open].ends_with('\\'));
                    let count =
                        length.map(|length| span.start + open + 1..span.start + open + length);
                    all.extend(count.and_then(|count| names(text, count).ok()).unwrap_or_default());
                }
                all.sort_by_key(|span| span.start);
                all.dedup();
            }
            _ => {}
        }
    }
}
