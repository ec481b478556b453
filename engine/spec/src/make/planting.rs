//! Puts a problem's own words and numbers into an input, and near misses of them.

use hardcase_core::Source;

use super::Maker;
use super::plan::Role;
use crate::program::{Node, Slot};

/// A field keeps to this many words in a file, so that they recur and meet.
const MOST_WORDS: usize = 4;
/// A count is never planted above this.
const LONGEST_LIST: i128 = 2_500;

/// One character dropped, doubled, changed or swapped, or only a start or an end.
pub fn near_miss(word: &[u8], members: &[u8], source: &mut Source) -> Vec<u8> {
    let (mut word, last) = (word.to_vec(), word.len().saturating_sub(1));
    let (at, other) = (source.even(0..=last), members[source.even(0..=members.len() - 1)]);
    match source.even(0..=6) {
        _ if word.is_empty() => {}
        0 => drop(word.remove(at)),
        1 => word.insert(at, word[at]),
        2 => word[at] = other,
        3 => word.swap(at, last.min(at + 1)),
        4 => word.truncate(at.max(1)),
        5 => drop(word.drain(..at)),
        _ => word.push(other),
    }
    word
}

impl Maker<'_> {
    /// A literal in the range, one step from it, or a multiple of it.
    #[inline]
    pub(super) fn planted_number(
        &mut self,
        slot: Slot,
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> Option<i128> {
        let numbers = &self.literals.filter(|_| !self.spread)?.numbers;
        let is_a_count = self.plan.roles[slot] >= Role::Size;
        let hi = if is_a_count { hi.min(LONGEST_LIST) } else { hi };
        if numbers.is_empty()
            || !source.chance(1, if is_a_count { 6 } else { 2 })
            || (is_a_count && self.place.1 > 1)
        {
            return None;
        }
        self.draws += 1;
        let mut tries = (0..4).map(|_| {
            let number = numbers[source.even(0..=numbers.len() - 1)]
                .saturating_mul(source.pick(&[1, 1, 1, 1, 1, 2, 3, -1]));
            number.saturating_add(source.pick(&[0, 0, 0, 1, -1]))
        });
        tries.find(|number| (lo..=hi).contains(number))
    }

    /// To take the place of a drawn text of `length`: a word alone, or that much made of words.
    pub(super) fn planted_text(
        &mut self,
        slot: Slot,
        pattern: &Node,
        length: usize,
        source: &mut Source,
    ) -> Option<Vec<u8>> {
        let (literals, members) = (self.literals.filter(|_| !self.spread)?, pattern.members());
        let words = self.script.words.entry(slot).or_insert_with(|| {
            let mut fitting = literals.words.clone();
            fitting.retain(|word| word.iter().all(|byte| members.contains(byte)));
            source.shuffle(&mut fitting);
            fitting.truncate(source.even(1..=MOST_WORDS));
            fitting
        });
        let last = words.len().checked_sub(1).filter(|_| source.chance(7, 8))?;
        let piece = |source: &mut Source| {
            let word = &words[source.even(0..=last)];
            if source.chance(1, 4) { near_miss(word, &members, source) } else { word.clone() }
        };
        let pieces = if pattern.varies_in_length() {
            source.pick(&[1, 1, 1, 1, 2, 3, length])
        } else {
            2 * length
        };
        let mut text = source.repeat(pieces, piece).concat();
        if pieces >= length && pieces > 3 || !pattern.varies_in_length() {
            text.truncate(length);
        }
        Some(text)
    }
}
