//! A dry run of what is still to be made, which shows how large a size may be.
//!
//! It takes every pass of a loop to be alike, and more of anything to cost more. Where that is
//! false the estimate is only a poor guide: whatever is made is still checked.

use super::plan::{Plan, Role};
use crate::program::{Assign, Expr, Field, Form, Loop, Node, Passes, Program, Slot, Step, TableId};
use crate::state::State;
use crate::value::{Relation, Text, Worked};

/// A number weighs as much as this many characters of text.
pub const VALUE_WEIGHT: i128 = 8;
/// The most that `*` and `+` repeat.
pub const MOST_REPEATS: i128 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Weight,
    Sum(TableId),
    /// The promises that the variables up to this one already rule out.
    Misfits(Slot),
}

/// What the fields that are still to come are taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Least,
    /// Sizes are as near to this as they can be, which makes a matrix square.
    Near(i128),
    /// With one case.
    Greatest,
}

pub struct Estimate<'a, 'p> {
    pub program: &'p Program,
    pub plan: &'p Plan,
    pub state: &'a mut State<'p>,
    pub measure: Measure,
    pub guess: Guess,
}

impl Estimate<'_, '_> {
    pub fn of(&mut self, steps: &[Step]) -> i128 {
        let is_greatest = self.guess == Guess::Greatest;
        steps.iter().fold(0, |total: i128, step| {
            total.saturating_add(match step {
                Step::Field(field) => self.field(field).unwrap_or(0),
                Step::Loop(repeat) => self.repeat(repeat).unwrap_or(0),
                Step::Either(_) | Step::If(_) => extreme(
                    step.branches().iter().map(|branch| self.of(&branch.steps)),
                    is_greatest,
                ),
                Step::Assign(assign) if assign.is_first => self.declaration(assign).unwrap_or(0),
                Step::Assign(_) => 0,
                Step::Require(require) => self.misfit(&require.promise).into(),
                Step::EndLine => (self.measure == Measure::Weight).into(),
            })
        })
    }

    /// A change to a `var` is left out, since the real one may be in use.
    fn declaration(&mut self, &Assign { slot, ref value, .. }: &Assign) -> Worked<i128> {
        let scale = self.program.variables[slot].kind.scale();
        self.state.values[slot] = self.state.work_out(value)?.floor(scale)?;
        Ok(self.term(slot))
    }

    /// Only an inequality is likely to hold on one side of some value and not on the other.
    fn misfit(&mut self, promise: &Expr) -> bool {
        let Expr::Compare { relation, .. } = promise else { return false };
        let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
        is_order && self.decides(&[promise]) && self.state.holds(promise) != Ok(true)
    }

    pub fn decides(&self, formulas: &[&Expr]) -> bool {
        matches!(self.measure, Measure::Misfits(known)
                    if formulas.iter().all(|it| it.is_decided_by(known)))
    }

    fn field(&mut self, field: &Field) -> Worked<i128> {
        let (value, weight) = match &field.form {
            Form::Number { lo, hi, places } => {
                let (least, most) = self.plan.range(self.state, field.slot, lo, hi, *places)?;
                if matches!(self.measure, Measure::Misfits(_)) && least > most {
                    let vertices = self.plan.edge_counts.get(&field.slot).map_or(lo, |it| &it.0);
                    return Ok(self.decides(&[lo, hi, vertices]).into());
                }
                let value = match (self.guess, self.plan.roles[field.slot]) {
                    (Guess::Greatest, Role::Cases) => 1.min(most).max(least),
                    (Guess::Greatest, _) => most,
                    (Guess::Near(size), Role::Size) => size.min(most).max(least),
                    (_, Role::Value) if matches!(self.measure, Measure::Sum(_)) => {
                        self.cheapest(field.slot, least, most.max(least))
                    }
                    _ => least,
                };
                (value, VALUE_WEIGHT)
            }
            Form::Long { lo, hi } => {
                let [lo, hi] = [lo, hi].map(|end| match end {
                    Expr::Constant(digits) => Text::unpack(digits.over).length as i128,
                    _ => 1,
                });
                let length = if self.guess == Guess::Greatest { lo.max(hi) } else { 1 };
                (unknown_text(length), length.max(VALUE_WEIGHT))
            }
            Form::Words(options) => (
                unknown_text(options.iter().map(String::len).min().unwrap_or(0) as i128),
                VALUE_WEIGHT,
            ),
            Form::Pattern(pattern) => {
                let length = text_length(&pattern.root, self.state, self.guess == Guess::Greatest)?;
                (unknown_text(length), length.max(VALUE_WEIGHT))
            }
        };
        self.state.values[field.slot] = value;
        Ok(if self.measure == Measure::Weight { weight } else { self.term(field.slot) })
    }

    /// The least value does not always add the least, as in `count(a, 0)` or `sum(abs(a))`.
    fn cheapest(&mut self, slot: Slot, lo: i128, hi: i128) -> i128 {
        let cost = |&value: &i128| {
            self.state.values[slot] = value;
            self.term(slot)
        };
        let candidates = [lo, hi, 0.clamp(lo, hi), hi.min(lo.saturating_add(1))];
        candidates.into_iter().min_by_key(cost).unwrap_or(lo)
    }

    /// What the variable's value adds to the sum that is measured.
    pub fn term(&mut self, slot: Slot) -> i128 {
        let mut feeds = self.program.variables[slot].feeds.iter();
        let feed = feeds.find(|feed| self.measure == Measure::Sum(feed.table));
        let Some(feed) = feed else { return 0 };
        let scale = self.program.scale_of(feed.table);
        self.state.term_of(feed).and_then(|term| term.ceiling(scale)).unwrap_or(0)
    }

    fn repeat(&mut self, repeat: &Loop) -> Worked<i128> {
        let plan = &self.plan.loops[repeat.index];
        let (first, count) = match &repeat.passes {
            Passes::Counted { first, count } => (self.state.whole(first)?, count),
            Passes::Open { most, .. } if self.guess == Guess::Greatest && !plan.holds_cases => {
                (1, most)
            }
            Passes::Open { least, .. } => (1, least),
        };
        let passes = self.state.whole(count)?.max(i128::from(self.guess == Guess::Greatest));
        for (slot, value) in [(repeat.index, first), (repeat.first, first), (repeat.length, passes)]
        {
            self.state.values[slot] = value;
        }
        if plan.distinct.is_some()
            && self.decides(&[count])
            && self.distinct_rows(repeat).is_some_and(|most| passes > most)
        {
            return Ok(1);
        }
        if self.decides(&[count]) && self.outruns_its_range(repeat, passes) == Some(true) {
            return Ok(1);
        }
        // Unless the count is known, a body that cannot be made may still be left out.
        if passes == 0 || (matches!(self.measure, Measure::Misfits(_)) && !self.decides(&[count])) {
            return Ok(self.term(repeat.length));
        }
        Ok(self.pass(repeat).saturating_mul(passes).saturating_add(self.term(repeat.length)))
    }

    pub fn pass(&mut self, repeat: &Loop) -> i128 {
        let body = self.of(&repeat.body.steps).saturating_add(self.term(repeat.index));
        if self.measure == Measure::Weight { body.max(1) } else { body }
    }

    /// At most how many different rows there are, if that is already decided.
    fn distinct_rows(&mut self, repeat: &Loop) -> Option<i128> {
        let table = self.plan.loops[repeat.index].distinct?;
        let mut rows = None;
        for field in repeat.body.fields().filter(|field| self.program.is_column(field.slot, table))
        {
            let Form::Number { lo, hi, places } = &field.form else { return None };
            let (lo, hi) =
                self.decides(&[lo, hi]).then(|| self.state.bounds(lo, hi, *places).ok())??;
            let values = hi.saturating_sub(lo).saturating_add(1);
            rows = Some(values.saturating_mul(rows.unwrap_or(1)));
        }
        rows
    }
}

impl Plan {
    /// A field's own range, narrowed to what its graph can have if it is a number of edges.
    #[inline]
    pub fn range(
        &self,
        state: &mut State,
        slot: Slot,
        lo: &Expr,
        hi: &Expr,
        places: usize,
    ) -> Worked<(i128, i128)> {
        let (lo, hi) = state.bounds(lo, hi, places)?;
        let graph = (self.roles[slot] == Role::Size).then(|| self.edge_counts.get(&slot)).flatten();
        let Some((vertices, rules)) = graph else { return Ok((lo, hi)) };
        let (least, most) = rules.edge_counts(state.whole(vertices)?);
        Ok((lo.max(least), hi.min(most)))
    }
}

/// It lies outside the store, so that it has a length but no characters to count.
pub fn unknown_text(length: i128) -> i128 {
    Text { start: usize::MAX / 4, length: length.min(isize::MAX as i128) as usize }.pack()
}

fn extreme(values: impl Iterator<Item = i128>, greatest: bool) -> i128 {
    if greatest { values.max() } else { values.min() }.unwrap_or(0)
}

/// The least or the greatest length of a match.
pub fn text_length(node: &Node, state: &mut State, greatest: bool) -> Worked<i128> {
    Ok(match node {
        Node::Literal(bytes) => bytes.len() as i128,
        Node::Class(_) => 1,
        Node::Sequence(nodes) => nodes.iter().try_fold(0_i128, |sum, it| {
            Ok(sum.saturating_add(text_length(it, state, greatest)?))
        })?,
        Node::Choice(nodes) => {
            let each = nodes.iter().map(|node| text_length(node, state, greatest));
            extreme(each.collect::<Worked<Vec<_>>>()?.into_iter(), greatest)
        }
        Node::Repeat { node, least, most } => {
            let count = if greatest { most.as_ref() } else { Some(least) };
            let count = count.map_or(Ok(MOST_REPEATS), |count| state.whole(count));
            count?.max(0).saturating_mul(text_length(node, state, greatest)?)
        }
    })
}

/// The last value of `lo..=hi` that `fits`, given that `lo` does and `hi` does not.
pub fn last_that_fits(mut lo: i128, mut hi: i128, mut fits: impl FnMut(i128) -> bool) -> i128 {
    while lo.abs_diff(hi) > 1 {
        let middle = lo.midpoint(hi);
        *if fits(middle) { &mut lo } else { &mut hi } = middle;
    }
    lo
}
