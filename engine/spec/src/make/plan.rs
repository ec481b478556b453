//! What the generator works out from a spec before it makes anything.

use rustc_hash::FxHashMap;

use super::aims::Aims;
use super::arranging::Arranged;
use super::direction::Direction;
use super::estimate::{Estimate, Guess, Measure, VALUE_WEIGHT};
use super::field_roles::FieldRoles;
use super::pace::{Goal, StepBudget};
use super::pieces::Collage;
use crate::program::{
    Block, Content, Expr, Fold, Form, GraphRules, Loop, Passes, Program, Slot, Step, TableId,
};
use crate::state::State;
use crate::value::{Operator, Relation};

/// A loop's pass must be able to hold this many values to count as a case.
const SMALLEST_CASE: i128 = 100 * VALUE_WEIGHT;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Value,
    /// The upper bound of another field, such as a number of towns.
    Bound,
    /// It decides how much follows.
    Size,
    /// The number of cases in the file.
    Cases,
}

/// `sum(term) <= most`.
#[derive(Debug)]
pub struct Budget {
    pub most: Expr,
    pub strictly: bool,
}

#[derive(Debug, Default)]
pub struct LoopPlan {
    /// Tables with a row for each pass, that are promised to be so.
    pub distinct: Option<TableId>,
    pub sorted: Option<TableId>,
    /// The tables that its passes add to.
    pub tables: Vec<TableId>,
    /// Whether its passes differ in size.
    pub elastic: bool,
    /// Whether its passes are valid in any order.
    pub loose: bool,
    pub holds_cases: bool,
    pub goals: Vec<Goal>,
    pub arranged: Vec<Arranged>,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub roles: Vec<Role>,
    /// For a number of edges: the graph's number of vertices and its rules.
    pub edge_counts: FxHashMap<Slot, (Expr, GraphRules)>,
    /// Each variable that a field's range starts from, and that field.
    pub follows: Vec<(Slot, Slot)>,
    pub directions: Vec<Direction>,
    pub paces: Vec<Option<StepBudget>>,
    pub collages: FxHashMap<Slot, Collage>,
    /// By the table that they limit.
    pub budgets: Vec<Option<Budget>>,
    /// By the slot of their index.
    pub loops: Vec<LoopPlan>,
    /// The weight of a file with one case of the greatest size.
    pub largest_case: i128,
    pub field_roles: FieldRoles,
    pub aims: Aims,
    /// The fields that are promised to be so.
    pub primes: Vec<Slot>,
    pub balanced: Vec<Slot>,
}

impl Plan {
    pub fn new(program: &Program) -> Self {
        let mut plan = Self {
            roles: vec![Role::Value; program.variables.len()],
            directions: vec![Direction::default(); program.variables.len()],
            paces: program.variables.iter().map(|_| None).collect(),
            budgets: program.tables.iter().map(|_| None).collect(),
            loops: program.variables.iter().map(|_| LoopPlan::default()).collect(),
            ..Self::default()
        };
        let mut promised = Vec::new();
        plan.note_promises(program, &program.body, &mut promised);
        program.body.visit(&mut |step| {
            plan.note_roles(step);
            match step {
                Step::Loop(repeat) => plan.note_promises(program, &repeat.body, &mut promised),
                Step::Require(require) => plan.note_collage(&require.promise),
                _ => step
                    .branches()
                    .iter()
                    .for_each(|own| plan.note_promises(program, own, &mut promised)),
            }
        });
        program.body.visit(&mut |step| {
            if let Step::Loop(repeat) = step {
                plan.loops[repeat.index] = plan.plan_loop(program, repeat, &promised);
            }
        });
        plan.find_paces(program, &program.body);
        plan.find_cases(program);
        plan.find_arrangements(program);
        plan.find_directions(program);
        plan.largest_case = plan.greatest_weight(program, &program.body.steps);
        plan.field_roles = FieldRoles::new(program, &plan);
        plan.aims = Aims::new(&plan.field_roles);
        plan
    }

    fn raise(&mut self, expr: &Expr, role: Role) {
        expr.slots().into_iter().for_each(|slot| self.roles[slot] = self.roles[slot].max(role));
    }

    fn note_roles(&mut self, step: &Step) {
        match step {
            Step::Field(field) => match &field.form {
                Form::Number { lo, hi, .. } => {
                    self.raise(hi, Role::Bound);
                    for start in lo.slots() {
                        self.follows.push((start, field.slot));
                        (self.directions[start].starts, self.directions[field.slot].ends) =
                            (true, true);
                    }
                }
                Form::Pattern(pattern) => {
                    for count in pattern.root.counts() {
                        self.raise(count, Role::Size);
                    }
                }
                Form::Words(_) | Form::Long { .. } => {}
            },
            Step::Loop(repeat) => {
                let (Passes::Counted { first: one, count: other }
                | Passes::Open { least: one, most: other, .. }) = &repeat.passes;
                [one, other].into_iter().for_each(|count| self.raise(count, Role::Size));
                if let Content::Edges(graph) = &repeat.content {
                    self.raise(&graph.vertices, Role::Size);
                    if let Some(slot @ 1..) = other.as_slot()
                        && graph.vertices.is_decided_by(slot - 1)
                    {
                        self.edge_counts.insert(slot, (graph.vertices.clone(), graph.rules));
                    }
                }
            }
            _ => {}
        }
    }

    /// Only a promise about a table of the block's own can be kept while the rows are made.
    fn note_promises(&mut self, program: &Program, block: &Block, promised: &mut Vec<TableId>) {
        let own = |expr: &Expr| match *expr {
            Expr::Aggregate(table) if program.tables[table].pure => {
                block.tables.contains(&table).then_some(table)
            }
            _ => None,
        };
        for step in &block.steps {
            let Step::Require(require) = step else { continue };
            promised.extend(own(&require.promise));
            let Expr::Compare { relation, sides, .. } = &require.promise else { continue };
            let (sum, most) = match relation {
                Relation::Less | Relation::AtMost | Relation::Equal => (&sides[0], &sides[1]),
                Relation::Greater | Relation::AtLeast => (&sides[1], &sides[0]),
                Relation::Unequal => continue,
            };
            if let Some(table) = own(sum)
                && program.tables[table].fold == Fold::With(Operator::Add)
            {
                let strictly = matches!(relation, Relation::Less | Relation::Greater);
                self.budgets[table] = Some(Budget { most: most.clone(), strictly });
            }
        }
    }

    fn plan_loop(&self, program: &Program, repeat: &Loop, promised: &[TableId]) -> LoopPlan {
        let fed_by = |slot: Slot| program.variables[slot].feeds.iter().map(|feed| feed.table);
        let mut plan = LoopPlan {
            tables: fed_by(repeat.index).collect(),
            loose: !program.variables[repeat.index].used,
            ..LoopPlan::default()
        };
        let mut row_tables: Vec<_> =
            repeat.body.fields().flat_map(|field| fed_by(field.slot)).collect();
        let kept = |tables: &[TableId], fold| {
            let mut kept = tables.iter().copied().filter(|table| promised.contains(table));
            kept.find(|&table| program.tables[table].fold == fold)
        };
        plan.sorted = kept(&row_tables, Fold::Sorted);
        let branches = repeat.body.steps.iter().flat_map(Step::branches);
        row_tables.extend(branches.flat_map(Block::fields).flat_map(|field| fed_by(field.slot)));
        plan.distinct =
            kept(&row_tables, Fold::Distinct).filter(|_| matches!(repeat.content, Content::Rows));
        repeat.body.visit(&mut |step| match step {
            Step::Field(field) => {
                plan.tables.extend(fed_by(field.slot));
                let varies = matches!(&field.form, Form::Pattern(it) if it.root.varies_in_length())
                    || matches!(field.form, Form::Long { .. });
                plan.elastic |= varies || self.roles[field.slot] == Role::Size;
                plan.loose &= self.roles[field.slot] != Role::Size;
            }
            Step::Assign(assign) => {
                plan.tables.extend(fed_by(assign.slot));
                plan.loose &= assign.is_first;
            }
            Step::Loop(inner) => {
                plan.tables.extend(fed_by(inner.index).chain(fed_by(inner.length)));
                plan.elastic |= matches!(inner.passes, Passes::Open { .. });
            }
            _ => {}
        });
        plan.tables.sort_unstable();
        plan.tables.dedup();
        plan
    }

    /// A file of cases is one loop, whose count matters nowhere else and whose passes can be large.
    fn find_cases(&mut self, program: &Program) {
        let steps = &program.body.steps;
        let mut loops =
            steps.iter().filter_map(|step| if let Step::Loop(it) = step { Some(it) } else { None });
        let (Some(repeat), None) = (loops.next(), loops.next()) else { return };
        let mut mentions = Vec::new();
        repeat.body.visit(&mut |step| match step {
            Step::Field(field) => {
                mentions.extend(field.form.formulas().into_iter().flat_map(Expr::slots))
            }
            Step::Loop(inner) if let Passes::Counted { count, .. } = &inner.passes => {
                mentions.extend(count.slots())
            }
            _ => {}
        });
        let is_alone = mentions.iter().all(|&slot| slot > repeat.index);
        let has_sizes = !self.loops[repeat.index].loose && self.loops[repeat.index].elastic;
        let weight = || self.greatest_weight(program, &repeat.body.steps);
        if is_alone && has_sizes && weight() >= SMALLEST_CASE {
            self.loops[repeat.index].holds_cases = true;
            if let Passes::Counted { count, .. } = &repeat.passes {
                self.raise(count, Role::Cases);
            }
        }
    }

    fn greatest_weight(&self, program: &Program, steps: &[Step]) -> i128 {
        let state = &mut State::new(program, 0);
        Estimate { program, plan: self, state, measure: Measure::Weight, guess: Guess::Greatest }
            .of(steps)
    }
}
