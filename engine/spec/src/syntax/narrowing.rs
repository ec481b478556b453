//! One more promise, such as a subtask's, which is written apart from the spec.
//!
//! Each side of an `and` finds its own place. A constant limit on a field narrows that field's
//! range, and so is kept by construction. Anything else is required in the block that its names
//! belong to.

use super::formula::{Formula, Link, Shape, formula};
use super::tokens::{Token, Tokens};
use super::{Parsed, Parser, Slip};
use crate::program::{Content, Expr, Form, Node, Span, Step, Type, Variable};
use crate::value::{Operator, Ratio, Relation};

pub(super) struct Clause<'s> {
    formula: Formula<'s>,
    /// The number of variables that there were when it was last given a place.
    placed_at: Option<usize>,
}

/// `name`, or its length or magnitude, against a constant.
struct Limit<'s> {
    name: &'s str,
    measure: Option<&'s str>,
    relation: Relation,
    value: Ratio,
    /// Whether narrowing the range says all that the clause does.
    is_whole: bool,
}

/// The clauses in the bytes `part` of `text`.
pub(super) fn clauses(text: &str, part: Span) -> Parsed<Vec<Clause<'_>>> {
    let mut tokens = Tokens::new(text, part)?;
    let (mut open, mut clauses) = (vec![formula(&mut tokens)?], Vec::new());
    while *tokens.kind_ahead(0) == Token::NewLine {
        tokens.take();
    }
    if *tokens.kind_ahead(0) != Token::End {
        return Err(tokens.unexpected("the end of the formula", "join promises with `and`"));
    }
    while let Some(formula) = open.pop() {
        match formula.shape {
            Shape::Join(Link::And, sides) => open.extend(sides.into_iter().rev()),
            _ => clauses.push(Clause { formula, placed_at: None }),
        }
    }
    Ok(clauses)
}

/// Each name with its place, and whether an aggregate goes over it.
fn mentions<'s>(formula: &Formula<'s>, in_rows: bool, all: &mut Vec<(&'s str, Span, bool)>) {
    let one = std::slice::from_ref;
    let (name, inner, in_rows): (_, &[Formula], _) = match &formula.shape {
        Shape::Number { .. } | Shape::Long(_) | Shape::Words(_) => return,
        Shape::Over(_, index, parts) => {
            let mut own = Vec::new();
            parts.iter().for_each(|part| mentions(part, in_rows, &mut own));
            // The fields of a loop are indexed after it, where only an aggregate sees them.
            let is_indexed = |span: &Span, name: &str| span.len() > name.len() + 2;
            let own = own.into_iter().filter(|(name, ..)| name != index);
            return all.extend(
                own.map(|(name, span, rows)| (name, span.clone(), rows || is_indexed(&span, name))),
            );
        }
        Shape::Name(name) => (Some(*name), &[], in_rows),
        Shape::Index(name, index) => (Some(*name), one(index), in_rows),
        Shape::Not(inner) => (None, one(inner), in_rows),
        Shape::Join(_, sides) | Shape::Character(sides) => (None, &sides[..], in_rows),
        Shape::Call(function, arguments) => {
            let is_plain = matches!(*function, "abs" | "prime" | "len" | "if" | "pieces")
                || (matches!(*function, "min" | "max" | "gcd" | "count") && arguments.len() > 1);
            (None, &arguments[..], in_rows || !is_plain)
        }
    };
    all.extend(name.map(|name| (name, formula.span.clone(), in_rows)));
    inner.iter().for_each(|inner| mentions(inner, in_rows, all));
}

impl<'s> Parser<'s> {
    /// Adds the clauses that belong at the end of the block whose `steps` these are.
    /// The first `fixed` steps read the ends of an edge, whose range is their graph's.
    pub(super) fn place_clauses(&mut self, steps: &mut Vec<Step>, fixed: usize) -> Parsed<()> {
        let mut clauses = std::mem::take(&mut self.clauses);
        for clause in &mut clauses {
            let limit = self.limit(&clause.formula);
            let is_said = limit.is_some_and(|limit| {
                narrow(&mut steps[fixed..], &self.scope.program.variables, &limit) && limit.is_whole
            });
            if is_said || self.belongs_here(clause) {
                (!is_said).then(|| self.promise(&clause.formula, steps)).transpose()?;
                clause.placed_at = Some(self.scope.program.variables.len());
            }
        }
        self.clauses = clauses;
        Ok(())
    }

    /// At the end of the spec, says why a clause has found no place.
    pub(super) fn require_places(&mut self) -> Parsed<()> {
        let Some(clause) = self.clauses.iter().find(|clause| clause.placed_at.is_none()) else {
            return Ok(());
        };
        let (formula, mut names) = (clause.formula.clone(), Vec::new());
        mentions(&formula, false, &mut names);
        let unknown = names.into_iter().find(|(name, ..)| self.scope.find_anywhere(name).is_none());
        unknown.map_or(Ok(()), |(name, span, _)| Err(self.scope.unknown(name, span)))?;
        self.resolver().truth(&formula)?;
        let hint = "a subtask's promise is about the spec's names, as in `n <= 200`";
        Err(Slip::new(formula.span, "this says nothing of the input", hint))
    }

    fn belongs_here(&self, clause: &Clause) -> bool {
        let mut names = Vec::new();
        mentions(&clause.formula, false, &mut names);
        let [mut is_new, mut has_bare, mut needs_more_rows, mut is_unfinished] = [false; 4];
        for (name, _, in_rows) in names {
            let visible = self.scope.find(name);
            let Some(entry) = visible.or(self.scope.find_anywhere(name).filter(|_| in_rows)) else {
                return false;
            };
            is_new |= clause.placed_at.is_none_or(|known| entry.slot >= known);
            has_bare |= !in_rows;
            needs_more_rows |= in_rows && visible.is_some_and(|entry| !entry.is_array);
            is_unfinished |= in_rows
                && visible.is_some_and(|entry| {
                    !entry.is_array && self.scope.program.variables[entry.slot].kind != Type::Text
                });
        }
        if matches!(clause.formula.shape, Shape::Over(..)) {
            return is_new && !is_unfinished;
        }
        // `sum(n)` goes over the cases, and so belongs outside the block that reads `n`.
        is_new && (has_bare || !needs_more_rows || self.scope.depth() == 1)
    }

    fn limit(&mut self, formula: &Formula<'s>) -> Option<Limit<'s>> {
        let Shape::Join(Link::Compare(relation), sides) = &formula.shape else { return None };
        let mut constant = |side: &Formula| {
            let mut names = Vec::new();
            mentions(side, false, &mut names);
            match names.is_empty().then(|| self.resolver().number(side))? {
                Ok((Expr::Constant(value), _)) => Some(value),
                _ => None,
            }
        };
        let (mut side, mut relation, value) = match constant(&sides[1]) {
            Some(value) => (&sides[0], *relation, value),
            None => (&sides[1], mirrored(*relation), constant(&sides[0])?),
        };
        let mut unwrap = |functions: &[&str]| match &side.shape {
            Shape::Call(function, inner) if functions.contains(function) && inner.len() == 1 => {
                side = &inner[0];
                Some(*function)
            }
            _ => None,
        };
        let (extreme, measure) = (unwrap(&["max", "min"]), unwrap(&["abs", "len"]));
        let is_whole = measure != Some("len") && (extreme.is_none() || relation != Relation::Equal);
        relation = match (extreme, relation) {
            (None, _) => relation,
            (Some("max"), Relation::Equal) => Relation::AtMost,
            (Some("min"), Relation::Equal) => Relation::AtLeast,
            (Some("max"), Relation::Less | Relation::AtMost) => relation,
            (Some("min"), Relation::Greater | Relation::AtLeast) => relation,
            _ => return None,
        };
        let is_upper = matches!(relation, Relation::Less | Relation::AtMost);
        let Shape::Name(name) = side.shape else { return None };
        (relation != Relation::Unequal && (measure != Some("abs") || is_upper)).then_some(Limit {
            name,
            measure,
            relation,
            value,
            is_whole,
        })
    }
}

fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
        same => same,
    }
}

/// Narrows the fields of that name among `steps` and in their arrays. Says whether there were any.
fn narrow(steps: &mut [Step], variables: &[Variable], limit: &Limit) -> bool {
    let mut is_found = false;
    for step in steps {
        is_found |= match step {
            Step::Field(field) if variables[field.slot].name == limit.name => {
                limit.apply(&mut field.form).is_some()
            }
            Step::Loop(array) if matches!(array.content, Content::Rows) => {
                let is_array = array.body.steps.iter().all(|step| !matches!(step, Step::EndLine));
                is_array && narrow(&mut array.body.steps, variables, limit)
            }
            _ => false,
        };
    }
    is_found
}

impl Limit<'_> {
    fn apply(&self, form: &mut Form) -> Option<()> {
        let join = |end: &mut Expr, operator, over, under| {
            *end = end.clone().combine(operator, Expr::Constant(Ratio { over, under }));
        };
        let (lo, hi, unit) = match form {
            Form::Number { lo, hi, places } if self.measure != Some("len") => {
                (lo, hi, 10_i128.pow(*places as u32))
            }
            Form::Pattern(pattern) if self.measure == Some("len") => {
                let root = match &mut pattern.root {
                    Node::Sequence(nodes) if nodes.len() == 1 => &mut nodes[0],
                    root => root,
                };
                let Node::Repeat { node, least, most } = root else { return None };
                // An exact length is some other field's to narrow.
                (matches!(**node, Node::Class(_)) && most.as_ref() != Some(least)).then_some(())?;
                (least, most.get_or_insert(Expr::int(i64::MAX.into())), 1)
            }
            _ => return None,
        };
        let units = self.value.over.checked_mul(unit)?;
        let floor = units.div_euclid(self.value.under);
        let ceiling = floor + i128::from(units % self.value.under != 0);
        let (least, most) = match self.relation {
            Relation::Less => (None, Some(ceiling.checked_sub(1)?)),
            Relation::AtMost => (None, Some(floor)),
            Relation::Greater => (Some(floor.checked_add(1)?), None),
            Relation::AtLeast => (Some(ceiling), None),
            _ => (Some(ceiling), Some(floor)),
        };
        let least = if self.measure == Some("abs") { most?.checked_neg() } else { least };
        least.into_iter().for_each(|least| join(lo, Operator::Max, least, unit));
        most.into_iter().for_each(|most| join(hi, Operator::Min, most, unit));
        Some(())
    }
}
