//! Which way each field should go for a file to be large, and for its ranges to be wide.

use super::plan::{Plan, Role};
use crate::program::{Content, Expr, Form, Passes, Program, Slot, Step};
use crate::value::{Operator, Relation};

#[derive(Clone, Copy, Debug, Default)]
pub struct Direction {
    /// Whether a range starts at it, and whether one ends at it.
    pub starts: bool,
    pub ends: bool,
    /// The same for a range that is given as a start and a length.
    pub is_offset: bool,
    pub is_length: bool,
    /// Whether it is in a loop whose passes are not cases.
    pub in_row: bool,
    /// Whether, as it grows, a size or a sum may grow, and whether some bound or count grows or falls.
    pub allows_size: bool,
    pub adds: bool,
    pub subtracts: bool,
}

/// The variables that a formula grows with, and those that it falls with.
fn signed(formula: &Expr) -> [Vec<Slot>; 2] {
    let Expr::Arithmetic(operator, sides) = formula else { return [formula.slots(), Vec::new()] };
    let ([rising, falling], mut right) = (signed(&sides[0]), signed(&sides[1]));
    if matches!(operator, Operator::Subtract | Operator::Divide | Operator::FloorDivide) {
        right.reverse();
    }
    [[rising, right[0].clone()].concat(), [falling, right[1].clone()].concat()]
}

impl Plan {
    pub(super) fn find_directions(&mut self, program: &Program) {
        let mut homes = vec![None; program.variables.len()];
        program.body.visit(&mut |step| {
            let Step::Loop(repeat) = step else { return };
            repeat.body.visit(&mut |step| {
                if let Step::Field(field) = step {
                    homes[field.slot] = Some(repeat.index);
                    self.directions[field.slot].in_row = !self.loops[repeat.index].holds_cases;
                }
            });
        });
        program.body.visit(&mut |step| match step {
            Step::Field(field) => match &field.form {
                Form::Number { hi, .. } => {
                    self.note_rising(hi, self.roles[field.slot] >= Role::Size);
                    self.note_range(&[field.slot], hi, &homes);
                }
                form => form.formulas().into_iter().for_each(|count| self.note_rising(count, true)),
            },
            Step::Loop(repeat) => {
                let (Passes::Counted { count, .. } | Passes::Open { most: count, .. }) =
                    &repeat.passes;
                self.note_rising(count, true);
                if let Content::Edges(graph) = &repeat.content {
                    self.note_rising(&graph.vertices, true);
                }
            }
            Step::Require(require)
                if let Expr::Compare { relation, sides, .. } = &require.promise =>
            {
                let (less, more) = match relation {
                    Relation::Less | Relation::AtMost => (&sides[0], &sides[1]),
                    Relation::Greater | Relation::AtLeast => (&sides[1], &sides[0]),
                    _ => return,
                };
                if less.as_table().is_some_and(|table| self.budgets[table].is_some())
                    || less.slots().iter().any(|&slot| self.roles[slot] >= Role::Size)
                {
                    self.note_rising(more, true);
                } else if signed(less)[1].is_empty() {
                    self.note_range(&less.slots(), more, &homes);
                }
            }
            _ => {}
        });
    }

    fn note_rising(&mut self, formula: &Expr, allows_size: bool) {
        let [rising, falling] = signed(formula);
        falling.into_iter().for_each(|slot| self.directions[slot].subtracts = true);
        for slot in rising {
            self.directions[slot].adds = true;
            self.directions[slot].allows_size |= allows_size;
        }
    }

    /// Two fields of one row, of which one is at most the other, are the ends of a range.
    fn note_range(&mut self, less: &[Slot], more: &Expr, homes: &[Option<Slot>]) {
        let is_own = |slot: Slot| self.directions[slot].in_row && self.roles[slot] < Role::Size;
        let falling = signed(more)[1].clone();
        // As in `len: 1..n-l+1`, and in `require l + len <= n`.
        let both = [&falling[..], less].concat();
        if let [start, length] = both[..]
            && homes[start] == homes[length]
            && is_own(start)
            && is_own(length)
            && !signed(more)[0].is_empty()
        {
            self.directions[start].is_offset = true;
            self.directions[length].is_length = true;
        }
        let &[start] = less else { return };
        let [rising, falling] = signed(more).map(|mut slots| {
            slots.retain(|&slot| homes[slot] == homes[start] && self.roles[slot] < Role::Size);
            slots
        });
        if let ([end], []) = (&rising[..], &falling[..])
            && self.directions[start].in_row
            // In `r: l..l+9`, it is `l` that starts the range.
            && !self.follows.contains(&(*end, start))
        {
            self.directions[start].starts = true;
            self.directions[*end].ends = true;
        }
    }

    /// Whether another field's range may depend on it.
    pub fn is_relied_on(&self, slot: Slot) -> bool {
        self.roles[slot] != Role::Value || self.directions[slot].starts
    }

    /// At full size a field is held high only if that makes the file or its values larger.
    pub fn role_at_full_size(&self, slot: Slot, is_family: bool) -> Role {
        let Direction { in_row, allows_size, adds, subtracts, .. } = self.directions[slot];
        match self.roles[slot] {
            Role::Bound if !allows_size && (in_row || !adds) => Role::Value,
            Role::Size if in_row && subtracts && !adds => Role::Value,
            Role::Value if allows_size && is_family => Role::Bound,
            role => role,
        }
    }
}
