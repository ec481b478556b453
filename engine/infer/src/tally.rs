//! What the tokens of a structure's fields cost to describe.

use crate::shape::{Id, decimal};

const WORD: usize = 0;
const CLASSES: usize = 8;

/// How many of each field's tokens are words, decimals, and integers of each size.
#[derive(Default)]
pub struct Tally {
    fields: Vec<[u32; CLASSES]>,
    pub tokens: usize,
}

impl Tally {
    pub fn add(&mut self, id: Id, token: &str) {
        let is_digits = || token.bytes().all(|byte| byte.is_ascii_digit());
        let class = match decimal(token) {
            None if !is_digits() => WORD,
            Some((_, 1..)) => 1,
            Some((..0, _)) => 2,
            _ => 3 + token.len().max(1).ilog2().min(4) as usize,
        };
        if self.fields.len() <= id {
            self.fields.resize(id + 1, [0; CLASSES]);
        }
        self.fields[id][class] += 1;
        self.tokens += 1 + token.len() / 16;
    }

    /// A field whose tokens are unlike one another is dear. A long one counts as a short one does,
    /// or the search would put off reading it.
    pub fn bits(&self) -> f64 {
        let of_field = |classes: &[u32; CLASSES]| {
            let all = f64::from(classes.iter().sum::<u32>());
            let counts = classes.iter().filter(|&&count| count > 0).map(|&count| f64::from(count));
            let entropy: f64 = counts.map(|count| count / all * (all / count).log2()).sum();
            let is_mixed = classes[WORD] > 0 && f64::from(classes[WORD]) < all;
            entropy * all.min(12.0) * 0.3 + if is_mixed { 16.0 } else { 0.0 }
        };
        self.fields.iter().map(of_field).sum()
    }
}
