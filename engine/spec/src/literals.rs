//! The words and numbers that a problem's programs, samples and statement mention.

use hardcase_core::Source;

/// Longer words are messages, and more of either only dilute the rest.
const LONGEST_WORD: usize = 40;
const MOST: usize = 400;

/// One that several sources have is listed as often, and so is drawn as often.
#[derive(Clone, Debug, Default)]
pub struct Literals {
    pub(crate) words: Vec<Vec<u8>>,
    pub(crate) numbers: Vec<i128>,
}

impl Literals {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.numbers.is_empty()
    }

    /// `text` with a word in place of a token, or of as many of its characters. It need not be valid.
    pub fn planted_in(&self, text: &[u8], source: &mut Source) -> Option<Vec<u8>> {
        let word = &self.words[source.even(0..=self.words.len().checked_sub(1)?)];
        let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let tokens = Vec::from_iter(tokens);
        let token = tokens[source.even(0..=tokens.len().checked_sub(1)?)];
        let start = token.as_ptr().addr() - text.as_ptr().addr();
        let (at, length) = match token.len().checked_sub(word.len()) {
            Some(room) if source.chance(3, 4) => (start + source.even(0..=room), word.len()),
            _ => (start, token.len()),
        };
        Some([&text[..at], word, &text[at + length..]].concat())
    }

    /// Each word of one source, such as a sample. Those that are numbers count as both.
    pub fn add<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        let mut new = Vec::new();
        for word in words.into_iter().filter(|word| (1..=LONGEST_WORD).contains(&word.len())) {
            if new.len() == MOST {
                break;
            }
            new.extend((!new.contains(&word)).then_some(word));
        }
        self.words.extend(new.iter().map(|word| word.as_bytes().to_vec()));
        // Any draw has the smallest numbers.
        let numbers = new.iter().filter_map(|word| word.parse::<i128>().ok());
        self.numbers.extend(numbers.filter(|number| number.unsigned_abs() > 2));
    }
}
