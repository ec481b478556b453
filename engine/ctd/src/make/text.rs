//! Drawing text that matches a regex.

use hardcase_core::{Size, Source};

use super::repair::Spot;
use super::{Made, Maker, ensure};
use crate::pattern::{Class, Pattern};
use crate::program::{Command, Expr, Regex, Variable};
use crate::value::Value;

pub const BYTES_IN_A_VALUE: u64 = 8;
/// For `*` and `+`.
const MOST_REPEATS: usize = 100_000;

impl<'s> Maker<'s> {
    pub(super) fn text(
        &mut self,
        source: &mut Source,
        block: &'s [Command],
        place: usize,
        regex: &'s Regex,
        target: Option<&'s Variable>,
    ) -> Made {
        let (spot, start) = (Spot { block, place, target }, self.output.text.len());
        let pattern = self.state.pattern(regex)?;
        match &*pattern {
            Pattern::Repeat { item, least, most } if pattern.as_run().is_some() => {
                let is_it = |expr: &Expr| {
                    matches!(expr, Expr::Length(text)
                        if matches!(&**text, Expr::Variable(variable) if Some(variable) == target))
                };
                let most = most.map_or(i64::MAX, |most| most as i64);
                let [lo, hi] = self.narrowed(spot, [*least as i64, most], is_it)?;
                let hi = if hi == i64::MAX { lo.max(MOST_REPEATS as i64) } else { hi };
                self.items(source, item, [lo, hi])?;
            }
            pattern => self.pattern(source, pattern, [self.pass.place, self.pass.count])?,
        }
        self.spend(1)?;
        match target {
            Some(_) => self.keep(spot, Value::text(&self.output.text[start..])),
            None => Ok(()),
        }
    }

    fn pattern(&mut self, source: &mut Source, pattern: &Pattern, position: [usize; 2]) -> Made {
        self.state.steps.take(1)?;
        match pattern {
            Pattern::Start | Pattern::End => Ok(()),
            Pattern::Class(class) => self.character(source, class, position),
            Pattern::Sequence(items) => {
                items.iter().try_for_each(|item| self.pattern(source, item, position))
            }
            Pattern::Choice(options) => {
                let option = source.branch(options.len());
                self.pattern(source, &options[option], position)
            }
            Pattern::Repeat { item, least, most } => {
                let most = most.unwrap_or(MOST_REPEATS.max(*least));
                self.items(source, item, [*least as i64, most as i64])
            }
        }
    }

    fn character(&mut self, source: &mut Source, class: &Class, position: [usize; 2]) -> Made {
        let last = class.offered.len() as i64 - 1;
        let drawn = match last {
            0 => 0,
            _ => self.styled(source, [0, last], position, |source| {
                source.int(0..=if source.size() == Size::Tiny { 1 } else { last })
            }),
        };
        let (before, after) = class.offered.split_at(drawn as usize);
        let byte = after.iter().chain(before).find(|&&byte| self.output.next.bytes.has(byte));
        self.write(&[*byte.unwrap_or(&after[0])])?;
        self.spend(u64::from((self.output.text.len() as u64).is_multiple_of(BYTES_IN_A_VALUE)))
    }

    fn items(&mut self, source: &mut Source, item: &Pattern, [lo, hi]: [i64; 2]) -> Made {
        let each = if matches!(item, Pattern::Class(_)) { BYTES_IN_A_VALUE } else { 1 };
        let cost = |_: &mut Self, count: i64| count as u64 / each;
        let count = match hi - lo {
            0 => lo,
            1 => source.even(lo..=hi),
            _ => self.size(source, [lo, hi], cost),
        } as usize;
        ensure(count as u64 / each <= super::MOST_VALUES)?;
        let (outer, mut done, mut made) = (self.pass, 0, Ok(()));
        self.list(source, count, |maker, source| {
            if made.is_ok() {
                let share = outer.allowance.saturating_sub(maker.values) / (count - done) as u64;
                (maker.pass.allowance, maker.pass.count) = (maker.values + share, count);
                made = maker.pattern(source, item, [done, count]);
                done += 1;
            }
        });
        self.pass = outer;
        made
    }
}
