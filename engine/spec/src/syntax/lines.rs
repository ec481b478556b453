//! One line of input: its fields and arrays.

use super::formula::{Formula, Shape, formula};
use super::pattern::pattern;
use super::running::finish_line;
use super::scope::History;
use super::tokens::{MOST_PLACES, Token};
use super::{Parsed, Parser, Slip};
use crate::long;
use crate::program::{Assign, Content, Expr, Field, Form, Loop, Names, Passes, Span, Step, Type};
use crate::value::Operator;

type Name<'s> = Option<(&'s str, Span)>;

impl<'s> Parser<'s> {
    pub(super) fn line(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        loop {
            self.check_room(false)?;
            if self.tokens.text_ahead(0) == "if" && self.tokens.text_ahead(1) != ":" {
                let mut fork = vec![self.fork()?];
                finish_line(&mut fork);
                steps.append(&mut fork);
                return Ok(());
            } else if self.array_comes_next() {
                self.array(steps)?;
            } else {
                let name = self.label();
                steps.push(self.field(name, true)?);
            }
            if !self.tokens.accept(",") {
                steps.push(Step::EndLine);
                return Ok(());
            }
        }
    }

    /// How many tokens ahead the bracket that opens `steps` ahead is closed, and whether `marks`
    /// stand directly inside it.
    fn bracket(&self, steps: usize, marks: &[&str]) -> (usize, bool) {
        let (mut depth, mut marked) = (0, false);
        for ahead in steps.. {
            let text = self.tokens.text_ahead(ahead);
            depth += i32::from(matches!(text, "(" | "[")) - i32::from(matches!(text, ")" | "]"));
            marked |= depth == 1 && marks.contains(&text);
            if depth <= 0 || *self.tokens.kind_ahead(ahead) == Token::End {
                return (ahead, marked);
            }
        }
        (steps, marked)
    }

    /// As against a bound that starts with an element, such as `a[1]..9`.
    fn array_comes_next(&self) -> bool {
        let named = *self.tokens.kind_ahead(0) == Token::Name;
        self.tokens.text_ahead(named.into()) == "["
            && (!named
                || self.tokens.text_ahead(self.bracket(1, &[]).0 + 1) != ".."
                    && self.scope.find_anywhere(self.tokens.text_ahead(0)).is_none()
                || self.tokens.text_ahead(self.bracket(1, &[]).0 + 1) == ":")
    }

    /// `name:`, if it comes next.
    fn label(&mut self) -> Name<'s> {
        let labelled =
            *self.tokens.kind_ahead(0) == Token::Name && self.tokens.text_ahead(1) == ":";
        let name = labelled.then(|| (self.tokens.text_ahead(0), self.tokens.take()))?;
        self.tokens.take();
        Some(name)
    }

    fn field(&mut self, name: Name, may_end_line: bool) -> Parsed<Step> {
        let start = name.as_ref().map_or(self.tokens.span().start, |name| name.1.start);
        let mut form = match self.tokens.kind_ahead(0) {
            Token::Words(_) => self.words()?,
            Token::Pattern => {
                let span = self.tokens.take();
                let ends_line = may_end_line && self.tokens.text_ahead(0) != ",";
                Form::Pattern(pattern(&mut self.scope, self.tokens.text, span, ends_line)?)
            }
            _ if self.tokens.text_ahead(0) == "permutation" => {
                return Err(Slip::new(
                    self.tokens.span(),
                    "a permutation needs a length",
                    "write `p[n]: permutation`",
                ));
            }
            _ => self.range()?,
        };
        let may_be_short = self.most_places(&mut form)?;
        let names =
            if matches!(form, Form::Number { places: 0, .. }) { self.names()? } else { None };
        let (span, ends_line) =
            (self.tokens.span_from(start), may_end_line && self.tokens.text_ahead(0) != ",");
        if matches!(&form, Form::Words(words) if !ends_line && words.iter().any(String::is_empty)) {
            return Err(Slip::new(
                span,
                "an empty word must end its line",
                "`\"\"` alone is an empty line",
            ));
        }
        let mut step = self.field_of(name, form, span, ends_line)?;
        if let Step::Field(field) = &mut step {
            (field.may_be_short, field.names) = (may_be_short, names);
        }
        Ok(step)
    }

    /// Takes `as name`, if it comes next.
    pub(super) fn names(&mut self) -> Parsed<Option<Names>> {
        if !self.tokens.accept("as") {
            return Ok(None);
        }
        let (name, span) = (self.tokens.text_ahead(0), self.tokens.take());
        match self.scope.list(name) {
            Some(History { table, first, kind: kind @ (Type::Text | Type::Number(0)), .. }) => {
                Ok(Some(Names { array: table, first, are_text: kind == Type::Text }))
            }
            _ => Err(Slip::new(
                span,
                format!("`{name}` is no list of names"),
                "`as` takes an array of words or integers, or such a field that each pass of a loop has once",
            )),
        }
    }

    /// Takes `up to 3 places`, if it comes next.
    fn most_places(&mut self, form: &mut Form) -> Parsed<bool> {
        let hint = format!(
            "write `x: 0..100 up to 3 places`, with at most {MOST_PLACES}, and no fewer than the bounds have"
        );
        let Form::Number { places, .. } = form else { return Ok(false) };
        if !self.tokens.accept("up") {
            return Ok(false);
        }
        self.tokens.expect("to", &hint)?;
        let most = self.tokens.text_ahead(0).parse().ok();
        let most = most.filter(|most| ((*places).max(1)..=MOST_PLACES).contains(most));
        *places = most.ok_or_else(|| self.tokens.unexpected("a number of places", &hint))?;
        self.tokens.take();
        if self.tokens.accept("place") {
            Ok(true)
        } else {
            self.tokens.expect("places", &hint).map(|()| true)
        }
    }

    pub(super) fn field_of(
        &mut self,
        name: Name,
        form: Form,
        span: Span,
        ends_line: bool,
    ) -> Parsed<Step> {
        let kind = match form {
            Form::Number { places, .. } => Type::Number(places),
            Form::Long { .. } => Type::Long,
            _ => Type::Text,
        };
        let written = || format!("`{}`", &self.tokens.text[span.clone()]);
        let slot =
            self.scope.variable(name.as_ref().map_or_else(written, |name| name.0.to_owned()), kind);
        if let Some((name, span)) = name {
            self.scope.declare(name, span, slot, false)?;
            self.scope.enrol();
        }
        Ok(Step::Field(Field { slot, form, ends_line, may_be_short: false, names: None, span }))
    }

    fn words(&mut self) -> Parsed<Form> {
        let mut options = Vec::new();
        while options.is_empty() || self.tokens.accept("|") {
            let Token::Words(words) = self.tokens.kind_ahead(0).clone() else {
                return Err(self.tokens.unexpected("a word in quotes", "write `\"+\" | \"-\"`"));
            };
            options.push(self.spaced_words(words)?);
        }
        Ok(Form::Words(options))
    }

    /// Takes the token that holds `words`.
    pub(super) fn spaced_words(&mut self, words: String) -> Parsed<String> {
        let span = self.tokens.take();
        if !words.is_empty() && words.split(' ').any(str::is_empty) {
            return Err(Slip::new(
                span,
                "these words have a space too many",
                "put one space between words, or use a pattern",
            ));
        }
        Ok(words)
    }

    /// `lo..hi`, or one value.
    fn range(&mut self) -> Parsed<Form> {
        let low = formula(&mut self.tokens)?;
        let high = if self.tokens.accept("..") { formula(&mut self.tokens)? } else { low.clone() };
        let mut resolver = self.resolver();
        resolver.is_in_range = true;
        let (form, is_empty) = match (resolver.amount(&low)?, resolver.amount(&high)?) {
            ((lo, Type::Number(places)), (hi, Type::Number(more))) => {
                let is_empty = matches!((&lo, &hi), (Expr::Constant(lo), Expr::Constant(hi))
                    if lo.compare(*hi).is_ok_and(std::cmp::Ordering::is_gt));
                (Form::Number { lo, hi, places: places.max(more) }, is_empty)
            }
            (lo, hi) => {
                let (lo, hi) =
                    (resolver.lengthened(lo, &low.span)?, resolver.lengthened(hi, &high.span)?);
                let ends = resolver.digits(&lo).zip(resolver.digits(&hi));
                let is_empty = ends.is_some_and(|(lo, hi)| long::compare(lo, hi).is_gt());
                (Form::Long { lo, hi }, is_empty)
            }
        };
        let span = low.span.start..high.span.end;
        if is_empty {
            Err(Slip::new(span, "this range is empty", "the smaller end comes first"))
        } else {
            Ok(form)
        }
    }

    /// Checks that `array` starts where the one of its name has ended, and gives the length of both.
    fn continuation(&mut self, array: &Loop, name: &str, steps: &[Step]) -> Parsed<Assign> {
        let refuse = |hint: &str| {
            Slip::new(
                array.span.clone(),
                format!("this cannot go on with the array `{name}`"),
                hint,
            )
        };
        let own = self.scope.continued.as_ref().map(|entry| entry.slot);
        let earlier = steps.iter().find_map(|step| match step {
            Step::Loop(earlier) if earlier.body.fields().map(|field| field.slot).eq(own) => {
                Some(earlier)
            }
            _ => None,
        });
        let earlier = earlier.ok_or_else(|| refuse("its parts are single values, in one block"))?;
        let kinds = |part: &Loop| {
            Vec::from_iter(
                part.body.fields().map(|field| self.scope.program.variables[field.slot].kind),
            )
        };
        if kinds(earlier) != kinds(array) {
            return Err(refuse("its parts are single values of one type, with as many places"));
        }
        match (&earlier.passes, &array.passes) {
            (Passes::Counted { first, count }, Passes::Counted { first: next, .. })
                if matches!(next, Expr::Constant(_))
                    && first.clone().combine(Operator::Add, count.clone()) == *next => {}
            _ => {
                return Err(refuse(
                    "it starts at the next index, as in `x[1]: 1..9, x[i in 2..n]: x[i-1]..9`",
                ));
            }
        }
        let length = format!("len({name})");
        let before = self.scope.find(&length).map_or(earlier.length, |entry| entry.slot);
        self.scope.forget(&length);
        self.scope.program.variables[array.index].used = true;
        let value = Expr::of(before).combine(Operator::Add, Expr::of(array.length));
        Ok(Assign {
            slot: self.scope.variable(length, Type::Number(0)),
            value,
            is_first: true,
            span: array.span.clone(),
        })
    }

    fn array(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        const HINT: &str = "an array looks like `a[n]: 1..9` or `p[i in 2..n]: 1..i-1`; for a \
            matrix, `repeat` one";
        let start = self.tokens.span().start;
        let name = (self.tokens.text_ahead(0) != "[")
            .then(|| (self.tokens.text_ahead(0), self.tokens.take()));
        self.tokens.take();
        let head = self.head(start, false)?;
        self.tokens.expect("]", HINT)?;
        self.tokens.expect(":", HINT)?;
        let earlier = name.as_ref().and_then(|(name, _)| self.scope.find(name));
        let earlier = earlier.filter(|entry| entry.is_array && head.index.is_some()).cloned();
        self.scope.continued.clone_from(&earlier);
        let array = self.make_loop(head, |this, length| this.elements(name.clone(), length))?;
        let total =
            earlier.as_ref().map(|own| self.continuation(&array, &own.name, steps)).transpose()?;
        let (_, first) = earlier.and_then(|own| own.position).unwrap_or((0, array.first));
        let length = total.as_ref().map_or(array.length, |total| total.slot);

        let span = self.tokens.span_from(start);
        let names: Vec<_> =
            array.body.fields().map(|field| (self.element_name(field), field.slot)).collect();
        for (element, slot) in &names {
            self.scope.declare(element, span.clone(), *slot, true)?;
            self.scope.place_array((array.index, first));
            self.scope.declare(&format!("len({element})"), span.clone(), length, false)?;
        }
        self.scope.continued = None;
        let columns: Vec<_> = names
            .iter()
            .map(|it| Formula { shape: Shape::Name(&it.0), span: span.clone() })
            .collect();
        let mut promises =
            Vec::from_iter(matches!(array.content, Content::Permutation(_)).then_some("distinct"));
        steps.push(Step::Loop(Box::new(array)));
        steps.extend(total.map(Step::Assign));
        loop {
            let comma = usize::from(self.tokens.text_ahead(0) == ",");
            let promise = self.tokens.text_ahead(comma);
            if !matches!(promise, "distinct" | "sorted") || self.tokens.text_ahead(comma + 1) == ":"
            {
                break;
            }
            (0..=comma).for_each(|_| _ = self.tokens.take());
            promises.push(promise);
        }
        let span = self.tokens.span_from(start);
        promises.iter().try_for_each(|promise| {
            self.promise(
                &Formula { shape: Shape::Call(promise, columns.clone()), span: span.clone() },
                steps,
            )
        })
    }

    /// Promises are made by name, so an unnamed element gets one that nobody can type.
    fn element_name(&self, field: &Field) -> String {
        let name = &self.scope.program.variables[field.slot].name;
        if name.starts_with('`') { format!("#{}", field.slot) } else { name.clone() }
    }

    fn elements(&mut self, name: Name<'s>, length: usize) -> Parsed<(Vec<Step>, Content)> {
        let (mut steps, mut content) = (Vec::new(), Content::Rows);
        let span = self.tokens.span();
        if self.tokens.accept("permutation") {
            let base = self.base()?;
            let hi = Expr::of(length).combine(Operator::Add, Expr::int(base - 1));
            self.push_element(&mut steps, |this| {
                this.field_of(
                    name,
                    Form::Number { lo: Expr::int(base), hi, places: 0 },
                    span,
                    false,
                )
            })?;
            content = Content::Permutation(base);
        } else if self.tokens.text_ahead(0) == "(" && self.bracket(0, &[":", ",", "..", "|"]).1 {
            self.tokens.take();
            while steps.is_empty() || self.tokens.accept(",") {
                self.check_room(false)?;
                let name = self.label();
                self.push_element(&mut steps, |this| this.field(name, false))?;
            }
            self.tokens.expect(")", "tuples look like `t[k]: (a: 1..9, b: 1..9)`")?;
        } else {
            self.push_element(&mut steps, |this| this.field(name, false))?;
        }
        Ok((steps, content))
    }

    fn push_element(
        &mut self,
        steps: &mut Vec<Step>,
        read: impl FnOnce(&mut Self) -> Parsed<Step>,
    ) -> Parsed<()> {
        let step = read(self)?;
        if let Step::Field(field) = &step
            && let name = self.element_name(field)
            && name.starts_with('#')
        {
            self.scope.declare(&name, field.span.clone(), field.slot, false)?;
        }
        steps.push(step);
        Ok(())
    }
}
