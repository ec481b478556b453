//! Drawing an integer of any length: first its length, and then its digits.

use hardcase_core::{Size, Source};

use super::families::Values;
use super::text::Alphabet;
use super::{Made, Maker, Why, fail, known};
use crate::long::{compare, joined, split};
use crate::program::{Expr, Field};

impl Maker<'_> {
    /// With no more than `longest` characters, if the range allows.
    pub(super) fn long(
        &mut self,
        field: &Field,
        bounds: [&Expr; 2],
        longest: i128,
        alphabet: Alphabet,
        is_key: bool,
        source: &mut Source,
    ) -> Made {
        let [lo, hi] =
            bounds.map(|bound| self.state.whole(bound).map(|own| self.state.bytes(own).to_vec()));
        let (lo, hi) = (known(lo, &field.span)?, known(hi, &field.span)?);
        if compare(&lo, &hi).is_gt() {
            return fail(&field.span, Why::EmptyRange);
        }
        let end = match self.style.filter(|_| !self.spread && !is_key).map(|style| style.values) {
            Some(Values::Smallest) => Some(&lo),
            Some(Values::Largest) => Some(&hi),
            _ => None,
        };
        if let Some(end) = end.filter(|end| self.size == Size::Max && end.len() as i128 <= longest)
        {
            self.out.extend(end);
            return Ok(());
        }
        let (is_negative, least, most) = match (split(&lo), split(&hi)) {
            ((true, most), (true, least)) => (true, least, most),
            ((true, most), _) if source.chance(1, 2) => (true, &b"0"[..], most),
            ((true, _), (_, most)) => (false, &b"0"[..], most),
            ((_, least), (_, most)) => (false, least, most),
        };
        let shortest = least.len() as i128;
        let room = longest.saturating_sub(is_negative.into()).clamp(shortest, most.len() as i128);
        let mut length = match is_key {
            true => source.even(shortest..=room),
            false => self.count(shortest, self.scaled(shortest, room), false, source),
        } as usize;
        // A bound such as 10^1000 is the only number of its length.
        let is_alone =
            length == most.len() && most[0] == b'1' && most[1..].iter().all(|&digit| digit == b'0');
        if is_alone
            && !is_key
            && length > least.len()
            && (self.style.is_some() || source.chance(7, 8))
        {
            length -= 1;
        }
        let (mut on_least, mut on_most, mut place) =
            (length == least.len(), length == most.len(), 0);
        let digits = source.repeat(length, |source| {
            let from = if on_least { least[place] } else { b'0' + u8::from(place == 0) };
            let to = if on_most { most[place] } else { b'9' };
            let digit = alphabet.character(
                &b"0123456789"[usize::from(from - b'0')..=usize::from(to - b'0')],
                source,
            );
            (on_least, on_most, place) =
                (on_least && digit == from, on_most && digit == to, place + 1);
            digit
        });
        self.out.extend(joined(is_negative, &digits));
        Ok(())
    }
}
