//! Moving a number to where the assertions after it hold. That takes no choices.

use std::cmp::Ordering;

use hardcase_core::derive_seed;
use num_integer::Integer;

use super::loops::last_where;
use super::{Failure, Made, Maker, Shortfall, ensure};
use crate::program::{Action, Command, Expr, Test, Variable};
use crate::value::Value;

/// How many scattered numbers may break an assertion before the search ends.
const PROBES: u64 = 64;

/// A command that reads a value.
#[derive(Clone, Copy)]
pub struct Spot<'s> {
    pub block: &'s [Command],
    pub place: usize,
    pub target: Option<&'s Variable>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Fits,
    Repeats,
    Breaks,
}

impl<'s> Maker<'s> {
    fn guards(&self, spot: Spot<'s>) -> impl Iterator<Item = &'s Command> + use<'s> {
        let facts = &self.plan.facts[spot.block[spot.place].id];
        facts.guards.iter().map(move |&guard| &spot.block[guard])
    }

    pub(super) fn keep(&mut self, spot: Spot, value: Value) -> Made {
        let Some(target) = spot.target else { return Ok(()) };
        let repeats = self.repeats();
        self.state.assign(target, value)?;
        ensure(self.repeats() <= repeats)
    }

    /// `range` without what the next assertions plainly rule out for the expression that `is_it`.
    pub(super) fn narrowed(
        &mut self,
        spot: Spot<'s>,
        [mut lo, mut hi]: [i64; 2],
        is_it: impl Fn(&Expr) -> bool,
    ) -> Made<[i64; 2]> {
        let asserted = self.guards(spot).map_while(|guard| match &guard.action {
            Action::Assert(test) => Some(test.conjuncts()),
            _ => None,
        });
        for test in asserted.flatten() {
            let Test::Compare(relation, [left, right]) = test else { continue };
            for (side, other, above) in
                [(left, right, Ordering::Greater), (right, left, Ordering::Less)]
            {
                if is_it(side)
                    && spot.target.is_some_and(|target| !other.names().contains(&target.name))
                    && let Ok(Value::Int(limit)) = self.state.value(other)
                {
                    let gap = i64::from(!relation.holds(Ordering::Equal));
                    if !relation.holds(above) {
                        hi = hi.min(limit.saturating_sub(gap));
                    }
                    if !relation.holds(above.reverse()) {
                        lo = lo.max(limit.saturating_add(gap));
                    }
                }
            }
        }
        if lo <= hi { Ok([lo, hi]) } else { Err(Failure::Stuck(self.values)) }
    }

    fn fit(&mut self, spot: Spot<'s>, value: Value, steering: Option<(&Test, bool)>) -> Fit {
        let Some(target) = spot.target else { return Fit::Fits };
        let (mark, repeats) = (self.state.store.mark(), self.repeats());
        let holds = self.state.assign(target, value).is_ok()
            && self.guards(spot).all(|guard| self.silently(guard).is_ok())
            && steering.is_none_or(|(test, wish)| {
                self.state.holds(test, &mut self.output, wish).is_ok_and(|answer| answer == wish)
            });
        let fit = if self.repeats() > repeats {
            Fit::Repeats
        } else if holds {
            Fit::Fits
        } else {
            Fit::Breaks
        };
        self.state.store.undo(mark);
        fit
    }

    pub(super) fn repaired(
        &mut self,
        spot: Spot<'s>,
        range: [i64; 2],
        drawn: i64,
        as_value: impl Fn(i64) -> Value,
    ) -> Made<i64> {
        let facts = &self.plan.facts[spot.block[spot.place].id];
        let is_watched = |target: &Variable| !self.state.store.watchers(target.name).is_empty();
        if facts.guards.is_empty() && !facts.steers && !spot.target.is_some_and(is_watched) {
            return Ok(drawn);
        }
        let steering = self.pass.steering.filter(|_| facts.steers);
        let rows = self.values;
        let mut search = |steering| {
            search(range, drawn, rows, |number| self.fit(spot, as_value(number), steering))
        };
        let found = search(steering)
            .or_else(|failure| if steering.is_some() { search(None) } else { Err(failure) });
        let is_styled = |family: super::Family| family.value(range, [0, 1]).is_some();
        if found.as_ref().ok() != Some(&drawn)
            && self.pass.count > 1
            && self.family.is_some_and(is_styled)
        {
            self.admit(Shortfall::OtherValues(self.current.clone()));
        }
        self.state.steps.take(1)?;
        found
    }
}

/// Tries the neighbours, then the edge of what fits, then scattered numbers. Up to `rows` numbers
/// may be taken already.
fn search([lo, hi]: [i64; 2], drawn: i64, rows: u64, mut fit: impl FnMut(i64) -> Fit) -> Made<i64> {
    let first = fit(drawn);
    if first == Fit::Fits {
        return Ok(drawn);
    }
    let within = |number: &i64| (lo..=hi).contains(number);
    let mut fits = |number| fit(number) == Fit::Fits;
    let near = [1, -1, 2, -2, 3, -3, 4, -4, 5, -5].into_iter();
    let near = near.take(if first == Fit::Breaks { 10 } else { 2 });
    let mut near = near.filter_map(|step| drawn.checked_add(step)).filter(within);
    if let Some(found) = near.find(|&number| fits(number)) {
        return Ok(found);
    }
    let mut anchors =
        [lo, hi, 0, -1].into_iter().filter(|number| first == Fit::Breaks && within(number));
    if let Some(anchor) = anchors.find(|&number| fits(number)) {
        let edge = last_where(anchor, drawn, &mut fits);
        // Always the edge would make values all alike. One drawn on a bound stays extreme.
        let spread = derive_seed(drawn as u64, rows) % edge.abs_diff(anchor).saturating_add(1);
        let inside = edge.min(anchor).wrapping_add_unsigned(spread);
        return Ok(if drawn != lo && drawn != hi && fits(inside) { inside } else { edge });
    }
    let (width, start) = (u128::from(hi.abs_diff(lo)) + 1, derive_seed(drawn as u64, rows));
    // Such a stride visits the whole range. A fixed one would pile the taken numbers up.
    let mut stride = u128::from(derive_seed(start, 0)) % width;
    while stride.gcd(&width) != 1 {
        stride += 1;
    }
    let mut patience = PROBES;
    for step in 0..width.min(u128::from(rows + PROBES)) {
        let number = lo.wrapping_add_unsigned(((u128::from(start) + step * stride) % width) as u64);
        match fit(number) {
            Fit::Fits => return Ok(number),
            Fit::Breaks if patience == 0 => return Err(Failure::DeadEnd),
            Fit::Breaks => patience -= 1,
            Fit::Repeats => {}
        }
    }
    Err(if width <= u128::from(rows + PROBES) { Failure::Stuck(rows) } else { Failure::DeadEnd })
}
