//! How far a promise is from holding, and moving a number that was just drawn until it does.

use hardcase_core::{Size, Source};

use super::Maker;
use super::estimate::last_that_fits;
use super::numbers::draw;
use super::plan::Role;
use crate::program::{Expr, Require, Slot, Step};
use crate::state::State;
use crate::value::{Operator, Relation, Worked};

/// How far on each side a value is sought for a promise such as `n % 6 == 0`.
const NEARBY: i128 = 64;

/// Zero if it holds. Numbers are compared in units of `1 / scale`.
pub fn gap(state: &mut State, promise: &Expr, scale: i128) -> i128 {
    match promise {
        Expr::And(sides) => {
            gap(state, &sides[0], scale).saturating_add(gap(state, &sides[1], scale))
        }
        Expr::Or(sides) => gap(state, &sides[0], scale).min(gap(state, &sides[1], scale)),
        Expr::Compare { relation, of_text: false, sides } => {
            distance(state, *relation, sides, scale).unwrap_or(i128::MAX)
        }
        _ => state.holds(promise).map_or(i128::MAX, |holds| (!holds).into()),
    }
}

fn distance(state: &mut State, relation: Relation, sides: &[Expr; 2], scale: i128) -> Worked<i128> {
    let apart = Operator::Subtract.apply(state.work_out(&sides[0])?, state.work_out(&sides[1])?)?;
    if relation.holds(apart.over.cmp(&0)) {
        return Ok(0);
    }
    let is_strict = matches!(relation, Relation::Less | Relation::Greater);
    Ok(apart.floor(scale)?.saturating_abs().saturating_add(is_strict.into()).max(1))
}

pub fn promises(steps: &[Step]) -> impl Iterator<Item = &Require> {
    steps.iter().map_while(|step| match step {
        Step::Require(require) => Some(require),
        _ => None,
    })
}

impl Maker<'_> {
    /// `value`, or else one that keeps the promises that it decides.
    #[inline]
    pub(super) fn settled(
        &mut self,
        slot: Slot,
        value: i128,
        (lo, hi): (i128, i128),
        rest: &[Step],
        source: &mut Source,
    ) -> i128 {
        if !matches!(rest.first(), Some(Step::Require(_))) {
            return value;
        }
        let is_pinned = self.plan.roles[slot] >= Role::Size || self.has_own_values();
        if !(is_pinned && self.size == Size::Max || self.is_stuck(source)) {
            return value;
        }
        let (state, scale) = (&mut self.state, self.program.variables[slot].kind.scale());
        let mut gap_at = |value| {
            state.values[slot] = value;
            let all = promises(rest).map(|require| &require.promise);
            let decided = all.filter(|promise| promise.is_decided_by(slot));
            decided.map(|promise| gap(state, promise, scale)).max().unwrap_or(0)
        };
        let apart = gap_at(value);
        if apart == 0 {
            return value;
        }
        let mut fits = |value| (lo..=hi).contains(&value) && gap_at(value) == 0;
        let end = [lo, hi].into_iter().find(|&end| fits(end));
        let edge = end.map(|end| last_that_fits(end, value, &mut fits));
        let free = end.zip(edge).filter(|_| !is_pinned);
        let anywhere = free.map(|(a, b)| draw(a.min(b), a.max(b), |range| source.even(range)));
        let steps = (1..=NEARBY).chain([apart]);
        let near = steps.flat_map(|step| [value.saturating_sub(step), value.saturating_add(step)]);
        anywhere.into_iter().chain(near).chain(edge).find(|&value| fits(value)).unwrap_or(value)
    }
}
