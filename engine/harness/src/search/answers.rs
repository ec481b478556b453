//! What an answer is like, in a few coarse ways.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

pub(crate) fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether it is only one number, over and over: none, one, or about a count on the input's first line.
pub(crate) fn is_trivial(input: &[u8], answer: &[u8]) -> bool {
    let Some(first) = tokens(answer).next() else { return false };
    let line = input.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut landmarks = tokens(line).take(4).filter_map(number).chain([0.0]);
    tokens(answer).all(|token| token == first)
        && number(first).is_some_and(|value| landmarks.any(|own| (value - own).abs() <= 1.0))
}

/// Answers of one kind start with the same words and with numbers of the same sign and size, and
/// are about as long.
pub(super) fn kind(answer: &[u8]) -> u64 {
    #[derive(Hash)]
    enum Token<'a> {
        Number(bool, i32),
        Word(&'a [u8]),
        Text(u32),
    }
    let start = tokens(answer).take(2).map(|token| match number(token) {
        Some(value) => {
            Token::Number(value < 0.0, (value.abs().log2().max(-1.0) as i32 + 2).isqrt())
        }
        None if token.len() < 4 || token.iter().all(u8::is_ascii_uppercase) => Token::Word(token),
        None => Token::Text(token.len().ilog2()),
    });
    FxBuildHasher.hash_one((Vec::from_iter(start), tokens(answer).count().checked_ilog2()))
}
