//! Keeps a promise such as `pieces(t, s) <= k`, by cutting `t` out of `s`.

use hardcase_core::Source;

use super::plan::Plan;
use super::{Made, Maker, Why, fail, known};
use crate::program::{Expr, Field, Node, Slot};
use crate::read::matching::matches;
use crate::value::Relation;

#[derive(Debug)]
pub struct Collage {
    whole: Expr,
    most: Expr,
    is_exact: bool,
}

impl Plan {
    pub(super) fn note_collage(&mut self, promise: &Expr) {
        let Expr::Compare { relation, sides, .. } = promise else { return };
        let Expr::Pieces(texts) = &sides[0] else { return };
        let most = match relation {
            Relation::Less => sides[1].clone().plus(-1),
            Relation::AtMost | Relation::Equal => sides[1].clone(),
            _ => return,
        };
        let is_known = |slot: &Slot| {
            [&texts[1], &most].iter().all(|own| own.slots().iter().all(|other| other < slot))
        };
        if let Some(slot) = texts[0].as_slot().filter(is_known) {
            let (whole, is_exact) = (texts[1].clone(), *relation == Relation::Equal);
            self.collages.insert(slot, Collage { whole, most, is_exact });
        }
    }
}

impl Maker<'_> {
    /// Replaces the text from `start` on by a collage that is as long, or as long as it can be.
    pub(super) fn cut_from_pieces(
        &mut self,
        field: &Field,
        pattern: &Node,
        start: usize,
        source: &mut Source,
    ) -> Made {
        let Some(Collage { whole, most, is_exact }) = self.plan.collages.get(&field.slot) else {
            return Ok(());
        };
        let (whole, most) = (
            known(self.state.whole(whole), &field.span)?,
            known(self.state.whole(most), &field.span)?,
        );
        let (available, most) =
            (self.state.bytes(whole).len(), most.clamp(0, isize::MAX as i128) as usize);
        let mut left = (self.out.len() - start).min(available.saturating_mul(most));
        self.out.truncate(start);
        let (fewest, most) = (left.div_ceil(available.max(1)), most.min(left));
        let mut pieces = if *is_exact { most } else { source.count(fewest..=most) };
        source.repeat(pieces, |source| {
            pieces -= 1;
            let (shortest, longest) =
                (left.saturating_sub(pieces * available).max(1), available.min(left - pieces));
            let length = source.even(shortest..=(2 * left / (pieces + 1)).clamp(shortest, longest));
            self.out
                .extend(&self.state.bytes(whole)[source.int(0..=available - length)..][..length]);
            left -= length;
        });
        let matched = known(matches(pattern, &self.out[start..], &mut self.state), &field.span)?;
        matched.or_else(|_| fail(&field.span, Why::Broken))
    }
}
