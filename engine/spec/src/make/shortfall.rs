//! Noticing that an input is less than the size or the family that was asked for.

use hardcase_core::Size;

use super::estimate::VALUE_WEIGHT;
use super::families::Values;
use super::{Failure, MOST_WASTE, Maker, Why};
use crate::program::Span;
use crate::value::Trouble;

/// Failures that waste no more than this came early, and so were not due to a family's values.
const EARLY_WASTE: i128 = 200;

/// However costly they are.
const FULL_SIZE_TRIES: u32 = 4;
/// A file that must weigh less than this is left to the medium size.
const LIGHTEST: i128 = 200 * VALUE_WEIGHT;

/// Each has the part of the spec that is the cause.
#[derive(Clone, Debug)]
pub enum Shortfall {
    Smaller(Span),
    /// To a file of about this many values.
    HeldDown(Span, i128),
    Values(Span),
    Family(Span),
}

impl Maker<'_> {
    pub(super) fn has_own_values(&self) -> bool {
        !self.spread
            && self
                .style
                .is_some_and(|style| style.values != Values::Spread || style.killer.is_some())
    }

    /// After a failure at `cause`, a family gives up its values, and in the end its sizes too.
    pub(super) fn give_way(&mut self, cause: &Span) {
        if self.has_own_values() && (self.size < Size::Max || self.waste > EARLY_WASTE) {
            self.style
                .iter_mut()
                .for_each(|style| (style.values, style.killer) = (Values::Spread, None));
            self.shortfall = Some(Shortfall::Values(cause.clone()));
        }
        if self.style.take_if(|_| self.waste > MOST_WASTE[self.size as usize] / 2).is_some() {
            self.shortfall = Some(Shortfall::Family(cause.clone()));
        }
    }

    /// Once a file has failed at full size for long enough, each try may weigh half of the last.
    /// A promise that is too costly to check takes it down faster.
    pub(super) fn lighter(&mut self, why: Why) -> Option<i128> {
        if why == Why::NoValue(Trouble::TooMuchWork) {
            let quarter = self.weight.min(self.ceilings[0].most) / 4;
            self.waste = if quarter > LIGHTEST { 0 } else { MOST_WASTE[self.size as usize] };
            return Some(quarter);
        }
        let patience = MOST_WASTE[Size::Max as usize] / 4;
        let half = self.weight.min(self.ceilings[0].most) / 2;
        if self.size < Size::Max || self.waste < patience || half <= LIGHTEST {
            return None;
        }
        self.waste = patience;
        (self.file_tries >= FULL_SIZE_TRIES).then_some(half)
    }

    /// Whether a family's bounds, once held at their greatest, may be what keeps failing.
    pub(super) fn frees_bounds(&self) -> bool {
        self.size == Size::Max && self.file_tries >= 2
    }

    pub(super) fn hold_down(&mut self, lacks_room: bool, span: &Span) {
        if lacks_room && self.size == Size::Max {
            self.held_down.get_or_insert_with(|| span.clone());
        }
    }

    pub(super) fn note_loss(&mut self, weight: i128, failure: &Failure) {
        if self.loss.as_ref().is_none_or(|(most, _)| weight > *most) {
            self.loss = Some((weight, failure.span.clone()));
        }
    }

    /// Of the finished file. A size that lacked room counts only if the file did fill up.
    pub(super) fn shortfall(&mut self) -> Option<Shortfall> {
        let most = self.ceilings[0].most;
        let lost = self.loss.take().filter(|(lost, _)| lost / 4 > self.weight);
        let held_down = self.held_down.take().filter(|_| self.weight > most / 10 * 9);
        (lost.map(|(_, span)| Shortfall::Smaller(span)))
            .or(self.shortfall.take())
            .or(held_down.map(|span| Shortfall::HeldDown(span, most / VALUE_WEIGHT)))
    }
}
