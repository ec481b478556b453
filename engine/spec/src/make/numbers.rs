//! Drawing a number: a size that leaves room for the rest, or a plain value.

use std::ops::RangeInclusive;

use hardcase_core::{Fill, Size, Source};

use super::direction::Direction;
use super::estimate::{Guess, Measure, last_that_fits};
use super::families::{Values, colliding_key};
use super::plan::Role;
use super::{Made, Maker, PACKED_CASES, Why, fail};
use crate::program::{Expr, Field, Slot, Step, TableId, Type};

/// By size: the greatest count, and how far above its least one a count may go in any case.
const GREATEST_COUNT: [(i128, i128); 4] = [(3, 1), (8, 3), (200, 20), (i128::MAX, 0)];
const MODEST: i128 = 12;

/// A choice in any range. One wider than 64 bits takes two choices.
pub fn draw(lo: i128, hi: i128, mut choose: impl FnMut(RangeInclusive<i64>) -> i64) -> i128 {
    if let (Ok(lo), Ok(hi)) = (i64::try_from(lo), i64::try_from(hi)) {
        return choose(lo..=hi).into();
    }
    const BITS: u32 = 63;
    let high = |value: i128| (value >> BITS).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let base = i128::from(choose(high(lo)..=high(hi))) << BITS;
    let low = |value: i128| value.saturating_sub(base).clamp(0, i64::MAX.into()) as i64;
    (base + i128::from(choose(low(lo)..=low(hi)))).clamp(lo, hi)
}

/// The part of the range that lies within `reach` of its value nearest to zero.
fn near_zero((lo, hi): (i128, i128), reach: i128) -> (i128, i128) {
    let zero = 0.clamp(lo, hi);
    (lo.max(zero.saturating_sub(reach)), hi.min(zero.saturating_add(reach)))
}

impl<'p> Maker<'p> {
    #[inline]
    pub(super) fn number(
        &mut self,
        field: &Field,
        (lo, hi): (i128, i128),
        rest: &'p [Step],
        source: &mut Source,
    ) -> Made<i128> {
        if lo > hi {
            return fail(&field.span, Why::EmptyRange);
        }
        self.draws += u64::from(lo < hi);
        let (slot, is_full) = (field.slot, self.size == Size::Max);
        let role = match is_full {
            true => self.plan.role_at_full_size(slot, self.style.is_some()),
            false => self.plan.roles[slot],
        };
        let (direction, is_whole) =
            (self.plan.directions[slot], self.program.variables[slot].kind == Type::Number(0));
        let value = match role {
            // As `k` is in `a[n-k]`.
            Role::Size if is_full && !direction.adds && direction.subtracts => {
                lo.saturating_add(hi.saturating_sub(self.count(lo, hi, false, source)))
            }
            Role::Size | Role::Cases => self.size(field, (lo, hi), rest, source),
            Role::Bound if is_full && is_whole && !direction.in_row && !self.is_alone(field) => {
                self.size(field, (lo, hi), rest, source)
            }
            Role::Bound
                if self.style.is_some() && self.frees_bounds() && !direction.allows_size =>
            {
                self.value(slot, (lo, hi), rest, source)
            }
            // Labels from a short range collide, and from a long one overflow.
            Role::Bound if self.style.is_some() && self.is_alone(field) => self.scaled(lo, hi),
            Role::Bound
                if self.size > Size::Tiny && source.chance(3, 4) && self.is_alone(field) =>
            {
                self.count(lo, self.scaled(lo, hi), false, source)
            }
            _ => self.value(slot, (lo, hi), rest, source),
        };
        Ok(self.settled(slot, value, (lo, hi), rest, source))
    }

    /// Whether it is no part of a sum, and has no decimal places.
    fn is_alone(&self, field: &Field) -> bool {
        let variable = &self.program.variables[field.slot];
        variable.feeds.is_empty() && variable.kind == Type::Number(0)
    }

    #[inline]
    fn value(
        &mut self,
        slot: Slot,
        (mut lo, mut hi): (i128, i128),
        rest: &'p [Step],
        source: &mut Source,
    ) -> i128 {
        for index in 1..self.ceilings.len() {
            if let Measure::Sum(table) = self.ceilings[index].measure
                && self.program.is_column(slot, table)
            {
                (lo, hi) = self.within_budget(index, table, slot, (lo, hi), rest);
            }
        }
        if let Some(style) = self.style.filter(|_| !self.spread) {
            let spread = draw(lo, hi, |range| source.even(range));
            let styled = self.styled(style.values.of(slot, self.plan), slot, (lo, hi), spread);
            return styled.filter(|value| (lo..=hi).contains(value)).unwrap_or(spread);
        }
        let (lo, hi) = match self.size {
            Size::Tiny => near_zero((lo, hi), if lo < 0 && hi > 0 { 1 } else { 2 }),
            _ if self.modest => near_zero((lo, hi), MODEST),
            _ => (lo, hi),
        };
        draw(lo, hi, |range| if self.spread { source.even(range) } else { source.int(range) })
    }

    fn within_budget(
        &mut self,
        index: usize,
        table: TableId,
        slot: Slot,
        (lo, hi): (i128, i128),
        rest: &'p [Step],
    ) -> (i128, i128) {
        match self.program.tables[table].terms[0].0 {
            // A count is mended afterwards, which spreads what it counts over the rows.
            Expr::Compare { .. } if self.size == Size::Max => (lo, hi),
            Expr::Abs(_) if lo < 0 && hi > 0 => {
                let reach = hi.max(lo.saturating_neg());
                let most = self.greatest_within(index, slot, (0, reach), rest, false);
                (lo.max(-most), hi.min(most))
            }
            _ => (lo, self.greatest_within(index, slot, (lo, hi), rest, false)),
        }
    }

    fn styled(
        &self,
        values: Values,
        slot: Slot,
        (lo, hi): (i128, i128),
        spread: i128,
    ) -> Option<i128> {
        let Direction { starts, ends, is_length, is_offset, .. } = self.plan.directions[slot];
        let (starts, ends) = (starts || is_offset, ends || is_length);
        // The ends of a short range need more of it, for rows to differ.
        let part =
            if self.size == Size::Max { (lo.abs_diff(hi) / 50).clamp(10, 1_000) } else { 1_000 };
        match values {
            Values::Smallest => Some(lo),
            Values::Largest => Some(hi),
            Values::Equal => Some(lo + (lo.abs_diff(hi) / 3 * 2) as i128),
            Values::Widest if starts && ends && self.size == Size::Max => None,
            Values::Widest if starts => Some(lo + (spread.abs_diff(lo) / part) as i128),
            Values::Widest if ends => Some(hi - (spread.abs_diff(hi) / part) as i128),
            _ => colliding_key(values, self.place.0, self.place.1, hi)
                .filter(|_| hi >= 1_000_000 && self.place.1 > 1),
        }
    }

    /// `hi`, or as much of it as suits the size.
    pub(super) fn scaled(&self, lo: i128, hi: i128) -> i128 {
        let (greatest, leeway) = GREATEST_COUNT[self.size as usize];
        hi.min(greatest.min(self.longest).max(lo.saturating_add(leeway)))
    }

    pub fn count(&mut self, lo: i128, hi: i128, of_cases: bool, source: &mut Source) -> i128 {
        self.draws += u64::from(lo < hi);
        let cases = match (self.fill, self.size) {
            _ if let Some(style) = self.style => {
                // The greatest sizes may break a promise together, as in `n*m % 2 == 1`.
                let slack = if self.size == Size::Max { (self.file_tries / 2).min(8) } else { 0 };
                let slack = if slack > 0 { source.even(0..=slack) } else { 0 };
                let most = hi.saturating_sub(slack.into()).max(lo);
                return if of_cases && !style.most_cases { 1.clamp(lo, hi) } else { most };
            }
            _ if !of_cases => return draw(lo, hi, |range| source.count(range)),
            (Fill::Full, Size::Max) => hi,
            (Fill::Full, _) => PACKED_CASES,
            (Fill::One, _) | (_, Size::Tiny) => 1,
            (_, Size::Small) => source.pick(&[1, 1, 1, 2, 2, 3, 5]),
            (_, Size::Medium) => source.count(1..=12),
            (Fill::Any, Size::Max) => source.pick(&[1, 2, 5, hi]),
        };
        cases.clamp(lo, hi)
    }

    fn size(
        &mut self,
        field: &Field,
        range: (i128, i128),
        rest: &'p [Step],
        source: &mut Source,
    ) -> i128 {
        let slot = field.slot;
        let (lo, mut hi) = self.workable(slot, range, rest);
        if self.plan.roles[slot] != Role::Cases || self.fill != Fill::Full {
            hi = self.scaled(lo, hi);
        }
        hi = self.most_rows(slot, hi, rest).map_or(hi, |most| most.clamp(lo, hi));
        // More edges than a tree has would hide its shape.
        if self.style.is_some_and(|style| style.tree.is_some())
            && let Some((vertices, _)) = self.plan.edge_counts.get(&slot)
            && let Ok(vertices) = self.state.whole(vertices)
        {
            hi = vertices.saturating_sub(1).clamp(lo, hi);
        }
        let mut line = rest.iter().map_while(|step| match step {
            Step::Field(field) => Some(self.plan.roles[field.slot] == Role::Size),
            Step::Require(_) => Some(false),
            _ => None,
        });
        let balanced = line.any(|is_size| is_size) && self.size > Size::Tiny && source.chance(1, 2);
        for index in 0..self.ceilings.len() {
            let most = self.greatest_within(index, slot, (lo, hi), rest, balanced);
            self.hold_down(index == 0 && most < hi, &field.span);
            hi = most;
        }
        self.count(lo, hi, self.plan.roles[slot] == Role::Cases, source)
    }

    /// The part of the range that leaves what follows possible, as far as can be told.
    fn workable(&mut self, slot: Slot, (lo, hi): (i128, i128), rest: &'p [Step]) -> (i128, i128) {
        let wanted = self.scaled(lo, hi);
        let mut fits = |value| {
            self.state.values[slot] = value;
            self.estimate(Measure::Misfits(slot), Guess::Least).of(rest) == 0
        };
        let ladder = (0..40).map(|power| lo.saturating_add(1 << power).min(hi));
        let Some(good) = [wanted, lo].into_iter().chain(ladder).find(|&value| fits(value)) else {
            return (lo, hi);
        };
        let least = if fits(lo) { lo } else { last_that_fits(good, lo, &mut fits) };
        (least, if fits(hi) { hi } else { last_that_fits(good, hi, &mut fits) })
    }

    /// The greatest value of the range that keeps the rest of the pass under ceiling `index`.
    fn greatest_within(
        &mut self,
        index: usize,
        slot: Slot,
        (lo, hi): (i128, i128),
        rest: &'p [Step],
        balanced: bool,
    ) -> i128 {
        let measure = self.ceilings[index].measure;
        let Some(room) = self.room(index, slot.saturating_sub(1)) else { return hi };
        let mut cost = |value| {
            self.state.values[slot] = value;
            let mut estimate =
                self.estimate(measure, if balanced { Guess::Near(value) } else { Guess::Least });
            estimate.term(slot).saturating_add(estimate.of(rest))
        };
        let most = cost(hi);
        if most <= room {
            return hi;
        }
        let least = cost(lo);
        if least > room {
            // Where the value makes no difference, holding it down would not help.
            return if least >= most { hi } else { lo };
        }
        // Most costs are linear, and then the first guess is right.
        let spare = room.saturating_sub(least).checked_mul(hi.saturating_sub(lo));
        let step = spare.map_or(0, |spare| spare / most.saturating_sub(least));
        let guess = lo.saturating_add(step).min(hi - 1);
        match (cost(guess) <= room, cost(guess + 1) <= room) {
            (true, false) => guess,
            (true, true) => last_that_fits(guess + 1, hi, |value| cost(value) <= room),
            (false, _) => last_that_fits(lo, guess, |value| cost(value) <= room),
        }
    }
}
