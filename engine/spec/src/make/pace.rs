//! Passes that depend on the ones before must leave room for the ones after.
//!
//! A value that keeps rising, such as `x[i-1]+1..1e9`, would soon reach its limit, and so takes only
//! about its share of what is left. A `var` that must end at some value stays within reach of it.

use hardcase_core::Size;

use super::estimate::Estimate;
use super::gap::gap;
use super::plan::Plan;
use super::{Made, Maker, Why, fail, known};
use crate::program::{
    Assign, Block, Expr, Field, Form, Loop, Passes, Program, Slot, Step, Sweep, TableId,
};
use crate::value::{Operator, Relation};

/// Amounts are in units of the field's last place.
#[derive(Clone, Debug)]
pub struct StepBudget {
    rises: bool,
    /// The least that this field moves, and that the later ones of its pass do, and a whole pass.
    own: i128,
    later: i128,
    each_pass: i128,
    /// How many fields of a pass move.
    movers: i128,
    passes_left: Expr,
    /// Its earlier values, if a promise and not its range makes it move.
    promised: Option<TableId>,
    /// The field of the array's part before this one.
    head: Option<Slot>,
}

/// A promise after the loop, and the most that one pass can bring it nearer.
#[derive(Debug)]
pub struct Goal {
    promise: Expr,
    stride: i128,
}

/// The fields and the changes to a `var` of one pass, in any branch.
fn contents<'p>(block: &'p Block, fields: &mut Vec<&'p Field>, changes: &mut Vec<&'p Assign>) {
    for step in &block.steps {
        match step {
            Step::Field(field) => fields.push(field),
            Step::Assign(change) if !change.is_first => changes.push(change),
            _ => step.branches().iter().for_each(|branch| contents(branch, fields, changes)),
        }
    }
}

/// The constant that a formula adds.
fn addend(formula: &Expr, scale: i128) -> i128 {
    let farthest = |parts: &[Expr]| {
        parts.iter().map(|part| addend(part, scale)).max_by_key(|own| own.unsigned_abs())
    };
    match formula {
        Expr::Arithmetic(operator, sides) => match (operator, &sides[..]) {
            (Operator::Add, [Expr::Constant(more), rest] | [rest, Expr::Constant(more)]) => {
                addend(rest, scale).saturating_add(more.ceiling(scale).unwrap_or(0))
            }
            (Operator::Subtract, [rest, Expr::Constant(less)]) => {
                addend(rest, scale).saturating_sub(less.ceiling(scale).unwrap_or(0))
            }
            (Operator::Min | Operator::Max, sides) => farthest(sides).unwrap_or(0),
            _ => 0,
        },
        Expr::If(parts) => farthest(&parts[1..]).unwrap_or(0),
        _ => 0,
    }
}

/// For `all(i in .., x[i] > x[i-1])` and the like: whether `table` rises, and whether strictly.
fn trend(promise: &Expr, table: TableId) -> Option<(bool, bool)> {
    let Expr::Over { sweep: Sweep::All, index, parts } = promise else { return None };
    let Expr::Compare { relation, sides, .. } = &parts[2] else { return None };
    let [left, right] = sides.each_ref().map(|side| match side {
        Expr::Element { array, index: at, .. } if *array == table && at.slots() == [*index] => {
            Some(addend(at, 1))
        }
        _ => None,
    });
    let is_less = matches!(relation, Relation::Less | Relation::AtMost);
    let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
    let is_strict = matches!(relation, Relation::Less | Relation::Greater);
    (is_order && left?.abs_diff(right?) == 1).then_some((is_less == (left < right), is_strict))
}

impl Plan {
    pub(super) fn find_paces(&mut self, program: &Program, block: &Block) {
        for (place, step) in block.steps.iter().enumerate() {
            step.branches().iter().for_each(|branch| self.find_paces(program, branch));
            let Step::Loop(repeat) = step else { continue };
            let later = block.steps[place + 1..].iter().filter_map(|step| match step {
                Step::Require(require) => Some(&require.promise),
                _ => None,
            });
            let (later, mut fields, mut changes) = (Vec::from_iter(later), Vec::new(), Vec::new());
            contents(&repeat.body, &mut fields, &mut changes);
            self.pace_loop(program, repeat, &fields, &changes, &later);
            let goals = later
                .iter()
                .filter_map(|promise| goal(promise, repeat, &changes, &block.steps[place + 1..]));
            self.loops[repeat.index].goals = goals.collect();
            self.find_paces(program, &repeat.body);
        }
    }

    fn pace_loop(
        &mut self,
        program: &Program,
        repeat: &Loop,
        fields: &[&Field],
        changes: &[&Assign],
        later: &[&Expr],
    ) {
        // The field whose earlier value a formula stands for.
        let recalled = |part: &Expr| match *part {
            Expr::Element { array, .. } => fields
                .iter()
                .map(|field| field.slot)
                .find(|&slot| program.kept(slot) == Some(array)),
            Expr::Running { slot, .. } => changes
                .iter()
                .filter(|change| change.slot == slot && change.value.is_decided_by(Slot::MAX))
                .flat_map(|change| change.value.slots())
                .find(|&slot| slot > repeat.index),
            _ => None,
        };
        let (mut movers, mut last) = (Vec::<(Slot, bool, i128, Option<TableId>)>::new(), 0);
        for &&Field { slot, ref form, .. } in fields {
            let Form::Number { lo, hi, .. } = form else { continue };
            let (scale, kept) = (program.variables[slot].kind.scale(), program.kept(slot));
            let [from, to] = [lo, hi].map(|end| {
                let mut follows = movers.iter().any(|(own, ..)| end.slots().contains(own));
                end.visit(&mut |part| {
                    recalled(part)
                        .into_iter()
                        .for_each(|own| (follows, last) = (true, last.max(own)))
                });
                follows
            });
            let is_spent = |part: &Expr| {
                changes.iter().any(|change| {
                matches!(&change.value, Expr::Arithmetic(Operator::Subtract, sides) if sides[0] == *part && sides[1].as_slot() == Some(slot))
            })
            };
            let promised =
                kept.and_then(|table| later.iter().find_map(|promise| trend(promise, table)));
            movers.extend(match (from, to, lo, promised) {
                (true, false, ..) => Some((slot, true, addend(lo, scale), None)),
                (false, true, ..) => Some((slot, false, addend(hi, scale).saturating_neg(), None)),
                (false, false, Expr::Constant(least), _) if hi.has(is_spent) => {
                    last = last.max(slot);
                    Some((slot, true, least.ceiling(scale).unwrap_or(0), None))
                }
                (false, false, _, Some((rises, is_strict))) => {
                    last = last.max(slot);
                    Some((slot, rises, is_strict.into(), kept))
                }
                _ => None,
            });
        }
        movers.retain(|&(slot, ..)| slot <= last);
        // Fields that move apart from each other have a range each.
        let is_chain = movers.windows(2).all(|pair| {
            let mut own = fields.iter().filter(|field| field.slot == pair[1].0);
            own.any(|field| {
                field.form.formulas().iter().any(|end| end.slots().contains(&pair[0].0))
            })
        });
        let minus = |one: Expr, slot| one.combine(Operator::Subtract, Expr::of(slot));
        let passes_left = minus(
            Expr::of(repeat.length).combine(Operator::Add, Expr::of(repeat.first)),
            repeat.index,
        )
        .plus(-1);
        for chain in movers.chunks(if is_chain { movers.len().max(1) } else { 1 }) {
            let total = |part: &[(Slot, bool, i128, Option<TableId>)]| {
                part.iter().fold(0_i128, |sum, own| sum.saturating_add(own.2.max(0)))
            };
            for (place, &(slot, rises, own, promised)) in chain.iter().enumerate() {
                let head = (0..repeat.index).rfind(|&other| {
                    program.kept(slot).is_some() && program.kept(other) == program.kept(slot)
                });
                let (own, later, each_pass, movers) =
                    (own.max(0), total(&chain[place + 1..]), total(chain), chain.len() as i128);
                let pace = StepBudget {
                    rises,
                    own,
                    later,
                    each_pass,
                    movers,
                    passes_left: passes_left.clone(),
                    promised,
                    head,
                };
                if let (Some(head), Passes::Counted { count, .. }) = (head, &repeat.passes)
                    && count.is_decided_by(head)
                {
                    self.paces[head].get_or_insert(StepBudget {
                        passes_left: count.clone(),
                        promised: None,
                        head: None,
                        ..pace
                    });
                }
                self.paces[slot] = Some(pace);
                self.loops[repeat.index].loose = false;
            }
        }
    }
}

/// Of a constant, or of a choice among some.
fn greatest_size(formula: &Expr) -> Option<i128> {
    match formula {
        Expr::Constant(value) => value.over.checked_abs(),
        Expr::If(parts) => Some(greatest_size(&parts[1])?.max(greatest_size(&parts[2])?)),
        _ => None,
    }
}

fn goal(promise: &Expr, repeat: &Loop, changes: &[&Assign], after: &[Step]) -> Option<Goal> {
    let Expr::Compare { relation, sides, of_text: false } = promise else { return None };
    let Expr::Running { slot, scale: 1 } = sides[0] else { return None };
    let own =
        changes.iter().filter(|change| change.slot == slot).map(|change| match &change.value {
            Expr::Arithmetic(Operator::Add | Operator::Subtract, terms) if terms[0] == sides[0] => {
                greatest_size(&terms[1])
            }
            _ => None,
        });
    let stride = own.collect::<Option<Vec<_>>>()?.into_iter().max()?;
    let is_last =
        after.iter().all(|step| matches!(step, Step::Require(_) | Step::EndLine | Step::Field(_)));
    let is_clear =
        is_last && *relation != Relation::Unequal && sides[1].is_decided_by(repeat.first);
    is_clear.then(|| Goal { promise: promise.clone(), stride })
}

impl Maker<'_> {
    /// The part of its range that the field may take in this pass.
    #[inline]
    pub(super) fn paced(&mut self, field: &Field, (lo, hi): (i128, i128)) -> Made<(i128, i128)> {
        let Some(pace) = &self.plan.paces[field.slot] else { return Ok((lo, hi)) };
        // A falling value is a rising one in a mirror.
        let turn = |(lo, hi): (i128, i128)| {
            if pace.rises { (lo, hi) } else { (hi.saturating_neg(), lo.saturating_neg()) }
        };
        let (mut from, to) = turn((lo, hi));
        if let Some(&before) = pace.promised.and_then(|table| self.state.cells(table).last()) {
            from = from.max(turn((before, before)).0.saturating_add(pace.own));
        }
        let left = known(self.state.whole(&pace.passes_left), &field.span)?.max(0);
        let to = to.saturating_sub(left.saturating_mul(pace.each_pass)).saturating_sub(pace.later);
        if from > to {
            return fail(&field.span, Why::EmptyRange);
        }
        let spare = to.saturating_sub(from);
        let share = match self.size {
            // It may grow faster than was seen, as in `2*x[i-1]..1e18`.
            _ if self.file_tries % 2 == 1 && self.size > Size::Small => 1,
            Size::Tiny | Size::Small => spare,
            _ => (spare / (left.saturating_mul(pace.movers) / 2 + 1)).max(1),
        };
        Ok(turn((from, to.min(from.saturating_add(share)))))
    }

    #[inline]
    pub(super) fn stay_in_reach(&mut self, repeat: &Loop, passes_left: usize) -> Made {
        let is_lost = self.plan.loops[repeat.index].goals.iter().any(|Goal { promise, stride }| {
            gap(&mut self.state, promise, 1) > stride.saturating_mul(passes_left as i128)
        });
        if is_lost { fail(&repeat.span, Why::Broken) } else { Ok(()) }
    }
}

impl Estimate<'_, '_> {
    /// Whether so many passes take a rising value past its limit, if that can be told.
    pub(super) fn outruns_its_range(&mut self, repeat: &Loop, passes: i128) -> Option<bool> {
        let (field, pace) = repeat
            .body
            .fields()
            .find_map(|field| Some((field, self.plan.paces[field.slot].as_ref()?)))?;
        let Form::Number { lo, hi, places } = &field.form else { return None };
        let (scale, far) = (10_i128.pow(*places as u32), if pace.rises { hi } else { lo });
        (self.decides(&[far]) && passes > 0).then_some(())?;
        let mut end = |formula| self.state.work_out(formula).ok()?.floor(scale).ok();
        let room = match pace.head {
            Some(head) if pace.rises => {
                end(hi)?.checked_sub(self.state.values[head])?.checked_sub(pace.own)?
            }
            Some(_) => return None,
            None => end(hi)?.checked_sub(end(lo)?)?,
        };
        Some((passes - 1).saturating_mul(pace.each_pass).saturating_add(pace.later) > room)
    }
}
