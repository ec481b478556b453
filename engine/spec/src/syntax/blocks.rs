//! Statements: `repeat`, `either`, `tree`, `graph` and `require`.

use super::formula::{Formula, Link, Shape, formula};
use super::tokens::Token;
use super::{MOST_NAMES, MOST_NESTING, Parsed, Parser, Slip};
use crate::program::{
    Block, Content, Expr, Form, Graph, GraphRules, Loop, Passes, Require, Slot, Span, Step, Type,
};
use crate::value::Operator;

/// What comes before a loop's body.
pub struct Head<'s> {
    pub index: Option<(&'s str, Span)>,
    pub passes: Passes,
    pub start: usize,
}

impl<'s> Parser<'s> {
    /// Adds statements to `steps`, up to a `}` or the end.
    pub(super) fn steps(&mut self, mut steps: Vec<Step>) -> Parsed<Vec<Step>> {
        loop {
            let (first, second) = (self.tokens.text_ahead(0), self.tokens.text_ahead(1));
            match self.tokens.kind_ahead(0) {
                Token::End => return Ok(steps),
                _ if first == "}" => return Ok(steps),
                Token::NewLine => drop(self.tokens.take()),
                _ => {
                    let is_change = self.change_comes_next();
                    self.check_room(
                        is_change || matches!(first, "require" | "let" | "var" | "if"),
                    )?;
                    match first {
                        _ if second == ":" || second == "[" => self.line(&mut steps)?,
                        "require" => self.require(&mut steps)?,
                        "let" | "var" => steps.push(self.declaration()?),
                        "if" => steps.push(self.fork()?),
                        _ if is_change => steps.push(self.change()?),
                        "repeat" => steps.push(self.repeat()?),
                        "either" => steps.push(self.either()?),
                        "tree" | "graph" if second == "(" => steps.push(self.graph()?),
                        _ => self.line(&mut steps)?,
                    }
                    self.end_statement()?;
                }
            }
        }
    }

    pub(super) fn check_room(&self, reads_nothing: bool) -> Parsed<()> {
        if self.scope.program.variables.len() > MOST_NAMES {
            let hint = format!(
                "the limit is {MOST_NAMES}, where a loop counts as three; use arrays and `repeat`"
            );
            return Err(Slip::new(self.tokens.span(), "this spec has too many fields", hint));
        }
        match self.reached_the_end.clone().filter(|_| !reads_nothing) {
            Some(span) => Err(Slip::new(
                span,
                "this `repeat` reads to the end of the file, but more follows",
                "end it with `until \"END\"`, or give it a count",
            )),
            None => Ok(()),
        }
    }

    fn end_statement(&self) -> Parsed<()> {
        if matches!(self.tokens.kind_ahead(0), Token::NewLine | Token::End)
            || self.tokens.text_ahead(0) == "}"
        {
            return Ok(());
        }
        Err(self.tokens.unexpected(
            "the end of the line",
            "fields on one line have commas between them, and a product needs its `*`",
        ))
    }

    /// `{ ... }`, in a scope that is already open. `opening` reads what must come first.
    pub(super) fn braces(
        &mut self,
        opening: impl FnOnce(&mut Self, &mut Vec<Step>) -> Parsed<()>,
    ) -> Parsed<Vec<Step>> {
        let open = self.tokens.span();
        if !self.tokens.accept_after_lines("{") {
            return Err(self.tokens.unexpected("`{`", "the lines of a block go in braces"));
        }
        if self.scope.depth() > MOST_NESTING + 1 {
            let hint = format!("the limit is {MOST_NESTING}");
            return Err(Slip::new(open, "blocks are nested too deeply", hint));
        }
        let mut steps = Vec::new();
        opening(self, &mut steps)?;
        let fixed = steps.len().min(2);
        let mut steps = self.steps(steps)?;
        self.place_clauses(&mut steps, fixed)?;
        if !self.tokens.accept("}") {
            return Err(Slip::new(open, "this block is not closed", "add a `}`"));
        }
        Ok(steps)
    }

    /// `i in a..b`, `n`, or if `may_be_open`, `lo..hi`.
    pub(super) fn head(&mut self, start: usize, may_be_open: bool) -> Parsed<Head<'s>> {
        if self.tokens.text_ahead(1) == "in" {
            let index = Some((self.tokens.text_ahead(0), self.tokens.take()));
            self.tokens.take();
            let first = self.integer()?;
            self.tokens.expect("..", "an index looks like `i in 1..n`")?;
            let before = first.clone().plus(-1);
            let count = match (self.integer()?, before) {
                (last, Expr::Constant(zero)) if zero.over == 0 => last,
                (last, before) => last.combine(Operator::Subtract, before),
            };
            return Ok(Head { index, passes: Passes::Counted { first, count }, start });
        }
        let count = self.integer()?;
        let passes = match may_be_open && self.tokens.accept("..") {
            true => Passes::Open { least: count, most: self.integer()?, terminator: None },
            false => Passes::Counted { first: Expr::int(1), count },
        };
        Ok(Head { index: None, passes, start })
    }

    /// Opens the loop's scope around `body`, which is given the slot of its length.
    pub(super) fn make_loop(
        &mut self,
        head: Head,
        body: impl FnOnce(&mut Self, Slot) -> Parsed<(Vec<Step>, Content)>,
    ) -> Parsed<Loop> {
        let span = self.tokens.span_from(head.start);
        let [first, length, index] = ["the first index", "the length", "the index"]
            .map(|name| self.scope.variable(name, Type::Number(0)));
        self.scope.open(Some((index, first)));
        if let Some((name, span)) = head.index {
            self.scope.declare(name, span, index, false)?;
        }
        let (steps, content) = body(self, length)?;
        let body = Block { steps, tables: self.scope.close() };
        Ok(Loop { index, first, length, passes: head.passes, content, body, span })
    }

    fn repeat(&mut self) -> Parsed<Step> {
        let start = self.tokens.take().start;
        let head = self.head(start, true)?;
        let mut repeat =
            self.make_loop(head, |this, _| Ok((this.braces(|_, _| Ok(()))?, Content::Rows)))?;
        self.check_room(self.reached_the_end.is_none())?;
        if self.tokens.accept_after_lines("until") {
            let Token::Words(words) = self.tokens.kind_ahead(0).clone() else {
                let hint = "write `until \"0 0\"`";
                return Err(self.tokens.unexpected("the last line, in quotes", hint));
            };
            let terminator = Some(self.spaced_words(words)?);
            repeat.passes = match repeat.passes {
                Passes::Open { least, most, .. } => Passes::Open { least, most, terminator },
                Passes::Counted { first: Expr::Constant(first), count } if first.over == 1 => {
                    Passes::Open { least: count.clone(), most: count, terminator }
                }
                Passes::Counted { .. } => {
                    let hint = "write `repeat 1..100 { ... } until \"END\"`";
                    return Err(Slip::new(repeat.span, "`until` needs a range of counts", hint));
                }
            };
        } else if matches!(repeat.passes, Passes::Open { .. }) {
            self.reached_the_end = Some(repeat.span.clone());
        }
        if matches!(repeat.passes, Passes::Open { .. })
            && !repeat.body.steps.iter().any(Step::reads)
        {
            return Err(Slip::new(
                repeat.span,
                "this `repeat` reads nothing, so its passes cannot be counted",
                "put the lines to repeat between the braces",
            ));
        }
        Ok(Step::Loop(Box::new(repeat)))
    }

    fn either(&mut self) -> Parsed<Step> {
        let mut branches: Vec<Block> = Vec::new();
        let mut reached_the_end = None;
        let mut span = self.tokens.take();
        loop {
            self.scope.open(None);
            let steps = self.braces(|_, _| Ok(()))?;
            let branch = Block { steps, tables: self.scope.close() };
            reached_the_end = reached_the_end.or(self.reached_the_end.take());
            let Some(Step::Field(first)) =
                branch.steps.first().filter(|_| !branch.first_words().is_empty())
            else {
                let hint = "write `either { \"1\", ... } or { \"2\", ... }`";
                return Err(Slip::new(span, "this branch does not start with a word", hint));
            };
            let clash =
                |a: &String, b: &String| a.split(' ').zip(b.split(' ')).all(|(a, b)| a == b);
            let mut taken = branches.iter().flat_map(Block::first_words);
            if taken.any(|earlier| branch.first_words().iter().any(|new| clash(new, earlier))) {
                return Err(Slip::new(
                    first.span.clone(),
                    "an earlier branch starts with the same word",
                    "the first word must tell the branches apart",
                ));
            }
            branches.push(branch);
            if !self.tokens.accept_after_lines("or") {
                self.reached_the_end = reached_the_end;
                return Ok(Step::Either(branches));
            }
            span = self.tokens.span();
        }
    }

    fn graph(&mut self) -> Parsed<Step> {
        const HINT: &str = "write `tree(n) { u, v }` or `graph(n, m) { u, v }`";
        let (is_tree, start) = (self.tokens.text_ahead(0) == "tree", self.tokens.take().start);
        self.tokens.take();
        let vertices = self.integer()?;
        let count = if is_tree {
            vertices.clone().plus(-1)
        } else {
            self.tokens.expect(",", HINT).and_then(|()| self.integer())?
        };
        self.tokens.expect(")", HINT)?;
        let head =
            Head { index: None, passes: Passes::Counted { first: Expr::int(1), count }, start };
        let (mut rules, mut base) =
            (GraphRules { connected: is_tree, acyclic: is_tree, ..GraphRules::default() }, 1);
        let (mut degree, mut depth, mut names) = (None, None, None);
        while *self.tokens.kind_ahead(0) == Token::Name {
            let flag = match self.tokens.text_ahead(0) {
                word @ ("degree" | "depth") if is_tree || word == "degree" => {
                    self.tokens.take();
                    *if word == "degree" { &mut degree } else { &mut depth } =
                        Some(self.integer()?);
                    self.tokens.accept(",");
                    continue;
                }
                "as" => {
                    names = self.names()?;
                    continue;
                }
                "from" => {
                    base = self.base()?;
                    continue;
                }
                _ if is_tree => {
                    let hint = "a tree takes `from 0`, `degree 3`, `depth 20` and `as name`; use `graph` for the rest";
                    return Err(self.tokens.unexpected("`{`", hint));
                }
                "directed" => &mut rules.directed,
                "loops" => &mut rules.loops,
                "multi" => &mut rules.multi,
                "connected" => &mut rules.connected,
                "acyclic" => &mut rules.acyclic,
                _ => {
                    let hint = "a graph may be directed, loops, multi, connected, acyclic, from 0, degree 3 or as name";
                    return Err(self.tokens.unexpected("`{`", hint));
                }
            };
            *flag = true;
            self.tokens.take();
            self.tokens.accept(",");
        }
        let ends = |this: &mut Self, steps: &mut Vec<Step>| {
            while *this.tokens.kind_ahead(0) == Token::NewLine {
                this.tokens.take();
            }
            for is_first in [true, false] {
                if *this.tokens.kind_ahead(0) != Token::Name || this.tokens.text_ahead(1) == ":" {
                    return Err(this.tokens.unexpected("a bare name for the end of an edge", HINT));
                }
                let name = Some((this.tokens.text_ahead(0), this.tokens.take()));
                let (lo, hi) = (Expr::int(base), vertices.clone().plus(base - 1));
                let form = Form::Number { lo, hi, places: 0 };
                steps.push(this.field_of(name, form, this.tokens.span_from(start), false)?);
                if let Some(Step::Field(end)) = steps.last_mut() {
                    end.names = names;
                }
                is_first.then(|| this.tokens.expect(",", HINT)).transpose()?;
            }
            if this.tokens.accept(",") {
                this.line(steps)?
            } else {
                steps.push(Step::EndLine)
            }
            this.end_statement()
        };
        let edges = self.make_loop(head, |this, _| Ok((this.braces(ends)?, Content::Rows)))?;
        self.check_room(self.reached_the_end.is_none())?;
        let content = Content::Edges(Graph { vertices, base, rules, degree, depth });
        Ok(Step::Loop(Box::new(Loop { content, ..edges })))
    }

    /// `from 0` or `from 1`, if it comes next.
    pub(super) fn base(&mut self) -> Parsed<i128> {
        if !self.tokens.accept("from") {
            return Ok(1);
        }
        let base = ["0", "1"].iter().position(|base| self.tokens.accept(base));
        base.map(|base| base as i128)
            .ok_or_else(|| self.tokens.unexpected("0 or 1", "write `from 0`"))
    }

    fn require(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        self.tokens.take();
        let whole = formula(&mut self.tokens)?;
        self.promise(&whole, steps)
    }

    /// Each side of an `and` is a promise of its own, and is checked as early as it can be.
    pub(super) fn promise(&mut self, formula: &Formula, steps: &mut Vec<Step>) -> Parsed<()> {
        if let Shape::Join(Link::And, sides) = &formula.shape {
            return sides.iter().try_for_each(|side| self.promise(side, steps));
        }
        let promise = self.resolver().truth(formula)?;
        let is_ready = |step: &Step| match step {
            Step::Field(field) => promise.is_decided_by(field.slot),
            _ => false,
        };
        let mut place = steps.iter().position(is_ready).map_or(steps.len(), |field| field + 1);
        place += steps[place..].iter().take_while(|step| matches!(step, Step::Require(_))).count();
        let words =
            self.tokens.text[formula.span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        steps.insert(place, Step::Require(Require { promise, span: formula.span.clone(), words }));
        Ok(())
    }
}
