//! Formulas over long numbers, and over the pieces of a text.

use super::State;
use crate::long;
use crate::pieces::Substrings;
use crate::program::LongOperator;
use crate::value::{Ratio, Trouble, Worked};

impl State<'_> {
    pub(super) fn long(&mut self, operator: LongOperator, left: Ratio, right: Ratio) -> Worked {
        let one = self.text(left)?;
        let (sum, length) = match operator {
            LongOperator::Order => {
                return Ok((long::compare(one, self.text(right)?) as i128).into());
            }
            LongOperator::Remainder => {
                let rest = long::remainder(one, right.over)?;
                return self.spend(one.len() as u64 / 4).map(|()| rest.into());
            }
            LongOperator::Add => (long::add(one, self.text(right)?), one.len()),
            LongOperator::Subtract => {
                (long::add(one, &long::negated(self.text(right)?)), one.len())
            }
        };
        self.spend(length.max(sum.len()) as u64)?;
        Ok(self.store(&sum).into())
    }

    pub(super) fn pieces(&mut self, text: Ratio, whole: Ratio) -> Worked {
        let substrings = match self.substrings.take().filter(|&(of, _)| of == whole.over) {
            Some((_, known)) => known,
            None => {
                self.spend(self.text(whole)?.len() as u64)?;
                Substrings::of(self.text(whole)?)
            }
        };
        self.spend(self.text(text)?.len() as u64)?;
        let pieces = substrings.fewest_pieces(self.text(text)?);
        self.substrings = Some((whole.over, substrings));
        pieces.map(|pieces| (pieces as i128).into()).ok_or(Trouble::NoPieces)
    }
}
