//! Statements that read nothing themselves: `let`, `var`, a change to that, and `if`.

use super::formula::{Formula, Link, Shape, formula};
use super::resolve::mismatch;
use super::tokens::Token;
use super::{Parsed, Parser, Slip};
use crate::program::{Assign, Block, Expr, Fork, Step, Type};
use crate::value::Operator;

/// A longer formula is not put in the place of its name, where it could double with each `let`.
const MOST_INLINED: usize = 40;

impl Parser<'_> {
    /// Whether `name =`, `name +=` or `name -=` comes next.
    pub(super) fn change_comes_next(&self) -> bool {
        let sign = usize::from(matches!(self.tokens.text_ahead(1), "+" | "-"));
        *self.tokens.kind_ahead(0) == Token::Name && self.tokens.text_ahead(1 + sign) == "="
    }

    pub(super) fn declaration(&mut self) -> Parsed<Step> {
        const HINT: &str = "write `let m = n*(n-1)/2` or `var size = 0`";
        let (is_running, start) = (self.tokens.text_ahead(0) == "var", self.tokens.take().start);
        if *self.tokens.kind_ahead(0) != Token::Name {
            return Err(self.tokens.unexpected("a name", HINT));
        }
        let (name, place) = (self.tokens.text_ahead(0), self.tokens.take());
        self.tokens.expect("=", HINT)?;
        let written = formula(&mut self.tokens)?;
        let (value, kind) = self.resolver().any(&written)?;
        let slot = self.scope.variable(name, kind);
        self.scope.declare(name, place, slot, false)?;
        let mut parts = 0;
        value.visit(&mut |_| parts += 1);
        let is_exact = kind.scale() == 1 || parts == 1;
        if is_running {
            self.scope.program.running.push(slot);
        } else if is_exact && parts <= MOST_INLINED && value.is_decided_by(slot) {
            // The generator can then see which fields a size or a promise is about.
            self.scope.define(value.clone());
        }
        Ok(Step::Assign(Assign { slot, value, is_first: true, span: self.tokens.span_from(start) }))
    }

    pub(super) fn change(&mut self) -> Parsed<Step> {
        let (name, place) = (self.tokens.text_ahead(0), self.tokens.take());
        let slot = self.scope.find(name).map(|entry| entry.slot);
        let Some(slot) = slot.filter(|slot| self.scope.program.running.contains(slot)) else {
            let hint = format!(
                "a field looks like `{name}: 1..100`, and `var {name} = 0` makes one that changes"
            );
            return Err(Slip::new(place, format!("`{name}` is no `var`"), hint));
        };
        let signs = [("+", Operator::Add), ("-", Operator::Subtract)];
        let sign = signs.into_iter().find(|(sign, _)| self.tokens.accept(sign));
        self.tokens.take();
        let (mut written, span) = (formula(&mut self.tokens)?, self.tokens.span_from(place.start));
        if let Some((_, operator)) = sign {
            let sides = Box::new([Formula { shape: Shape::Name(name), span: place }, written]);
            written = Formula {
                shape: Shape::Join(Link::Arithmetic(operator), sides),
                span: span.clone(),
            };
        }
        let (value, found) = self.resolver().any(&written)?;
        match (self.scope.program.variables[slot].kind, found) {
            (Type::Number(places), Type::Number(own)) if own <= places => {}
            (kind, _) if kind == found => {}
            _ => return Err(mismatch(&span, &format!("what `{name}` started as"), found)),
        }
        Ok(Step::Assign(Assign { slot, value, is_first: false, span }))
    }

    pub(super) fn fork(&mut self) -> Parsed<Step> {
        let start = self.tokens.take().start;
        let written = formula(&mut self.tokens)?;
        let (condition, span): (Expr, _) =
            (self.resolver().truth(&written)?, self.tokens.span_from(start));
        self.scope.open(None);
        let then = Block { steps: self.braces(|_, _| Ok(()))?, tables: self.scope.close() };
        let reached_the_end = self.reached_the_end.take();
        self.scope.open(None);
        let steps = match self.tokens.accept_after_lines("else") {
            true if self.tokens.text_ahead(0) == "if" => vec![self.fork()?],
            true => self.braces(|_, _| Ok(()))?,
            false => Vec::new(),
        };
        let branches = [then, Block { steps, tables: self.scope.close() }];
        self.reached_the_end = reached_the_end.or(self.reached_the_end.take());
        Ok(Step::If(Box::new(Fork { condition, branches, span })))
    }
}

/// Makes sure that a line which goes on into `steps` ends in them.
pub(super) fn finish_line(steps: &mut Vec<Step>) {
    let first = steps.iter().position(|step| !matches!(step, Step::Require(_) | Step::Assign(_)));
    match first.map(|place| &mut steps[place]) {
        Some(Step::If(fork)) => {
            fork.branches.iter_mut().for_each(|own| finish_line(&mut own.steps))
        }
        Some(Step::Loop(array)) if matches!(array.body.steps.last(), Some(Step::Field(_))) => {}
        Some(Step::Loop(_)) | None => steps.insert(0, Step::EndLine),
        Some(_) => {}
    }
}
