//! Numbers that are not written in a fixed width: long ones, and decimals of few places.

use std::ops::RangeInclusive;

use hardcase_core::{List, quote, spell_short};

use super::{Read, Walker};
use crate::long;
use crate::program::{Expr, Field};

impl<'p> Walker<'p, '_, '_> {
    pub(super) fn short_decimal(
        &mut self,
        field: &'p Field,
        places: usize,
        limits: RangeInclusive<i128>,
    ) -> Read<i128> {
        let (value, token) = self.input.short_decimal(self.name(field.slot), places, limits)?;
        let end = self.input.position();
        self.texts.iter_mut().for_each(|texts| texts.push((field, end - token.len()..end)));
        if let Some(copy) = &mut self.copy {
            let own = token
                .iter()
                .position(|&byte| byte == b'.')
                .map_or(0, |point| token.len() - point - 1);
            copy.word(spell_short(value, places, own));
        }
        Ok(value)
    }

    pub(super) fn long(&mut self, field: &'p Field, bounds: [&Expr; 2]) -> Read {
        let name = self.name(field.slot);
        let [lo, hi] = bounds.map(|bound| self.state.whole(bound));
        let (lo, hi) = (self.known(lo, name)?, self.known(hi, name)?);
        let (lo, hi) = (self.state.bytes(lo), self.state.bytes(hi));
        let wanted = std::fmt::from_fn(|out| {
            write!(out, "{name}, an integer from {} to {}", quote(lo), quote(hi))
        });
        let token = self.input.word(&wanted)?;
        let number = long::tidied(token).filter(|number| {
            let is_within = long::compare(lo, number).is_le() && long::compare(number, hi).is_le();
            is_within && (number == token || !self.input.is_strict())
        });
        let number = number.ok_or_else(|| self.input.refuse(&wanted))?;
        let (end, longest) = (self.input.position(), lo.len().max(hi.len()) as i128);
        let start = end - token.len();
        if self.input.is_outlined() {
            self.input.end_list(Some(List { count: None, bounds: (start..=end).collect() }));
            let length = number.len() as i128;
            self.input.measure(&format!("len({name})"), length, length..=longest);
        }
        self.copy.iter_mut().for_each(|copy| _ = copy.word(&number));
        self.texts.iter_mut().for_each(|texts| texts.push((field, start..end)));
        let set = self.state.set_text(field.slot, &number);
        self.note_site(field, start, (0, 0));
        self.known(set, name)
    }
}
