//! Gives a formula's names their meaning, and checks its types.

use super::formula::{Formula, Link, Shape};
use super::scope::Scope;
use super::tokens::MOST_PLACES;
use super::{Parsed, Slip};
use crate::program::{Arrangement, Expr, Fold, LongOperator, Slot, Span, Table, Type};
use crate::value::{Operator, Ratio, Relation, Trouble};

pub(super) const INTEGER: Type = Type::Number(0);

/// Each function, with its numbers of arguments and an example.
const ARRANGEMENTS: [(&str, Arrangement, std::ops::RangeInclusive<usize>, &str); 6] = [
    (
        "disjoint",
        Arrangement::Disjoint,
        2..=5,
        "`disjoint(l, r)`, `disjoint(l, r, group)` or `disjoint(x1, x2, y1, y2)`",
    ),
    ("polygon", Arrangement::Polygon, 2..=2, "`polygon(x, y)`"),
    ("convex", Arrangement::Convex, 2..=2, "`convex(x, y)`"),
    ("clockwise", Arrangement::Clockwise, 2..=2, "`clockwise(x, y)`"),
    ("anticlockwise", Arrangement::Anticlockwise, 2..=2, "`anticlockwise(x, y)`"),
    ("connected", Arrangement::Connected, 2..=2, "`connected(s, \".S\")`, with the open cells"),
];

pub struct Resolver<'a> {
    pub(super) scope: &'a mut Scope,
    text: &'a str,
    /// Inside an aggregate: the names that stand for one row's values.
    pub(super) row: Option<Vec<(String, Slot)>>,
    /// Those of `all`, `any` and the like.
    pub(super) indexes: Vec<(String, Slot)>,
    pub(super) is_in_range: bool,
}

pub(super) fn mismatch(span: &Span, wanted: &str, found: Type) -> Slip {
    let (found, hint) = match found {
        Type::Number(0) => ("an integer", "compare it with something, as in `n > 0`"),
        Type::Number(_) => {
            ("a decimal", "counts and indexes are integers, and promises are comparisons")
        }
        Type::Text => ("text", "text can be compared with text, indexed, or measured with `len`"),
        Type::Long => (
            "a long number",
            "it can be compared, added, subtracted, taken `%` a shorter one, or measured with `len`",
        ),
        Type::Truth => ("a comparison", "a promise goes on a line of its own, after `require`"),
    };
    Slip::new(span.clone(), format!("expected {wanted}, found {found}"), hint)
}

impl<'a> Resolver<'a> {
    pub fn new(scope: &'a mut Scope, text: &'a str) -> Self {
        Self { scope, text, row: None, indexes: Vec::new(), is_in_range: false }
    }

    /// With its decimal places.
    pub fn number(&mut self, formula: &Formula) -> Parsed<(Expr, usize)> {
        match self.any(formula)? {
            (expr, Type::Number(places)) => Ok((expr, places)),
            (_, other) => Err(mismatch(&formula.span, "a number", other)),
        }
    }

    /// A number, which may be a long one.
    pub fn amount(&mut self, formula: &Formula) -> Parsed<(Expr, Type)> {
        match self.any(formula)? {
            own @ (_, Type::Number(_) | Type::Long) => Ok(own),
            (_, other) => Err(mismatch(&formula.span, "a number", other)),
        }
    }

    pub fn integer(&mut self, formula: &Formula) -> Parsed<Expr> {
        self.typed(formula, INTEGER, "an integer")
    }

    pub fn truth(&mut self, formula: &Formula) -> Parsed<Expr> {
        self.typed(formula, Type::Truth, "a comparison")
    }

    fn typed(&mut self, formula: &Formula, kind: Type, wanted: &str) -> Parsed<Expr> {
        let (expr, found) = self.any(formula)?;
        if found == kind { Ok(expr) } else { Err(mismatch(&formula.span, wanted, found)) }
    }

    pub fn any(&mut self, Formula { shape, span }: &Formula) -> Parsed<(Expr, Type)> {
        Ok(match shape {
            &Shape::Number { value, places } => {
                let kind = Type::Number(places);
                (Expr::Constant(Ratio { over: value, under: kind.scale() }), kind)
            }
            Shape::Long(digits) => (self.literal(digits, span)?, Type::Long),
            Shape::Words(words) => (self.literal(words.as_bytes(), span)?, Type::Text),
            Shape::Character(sides) => {
                let sides = [self.typed(&sides[0], Type::Text, "text")?, self.integer(&sides[1])?];
                (Expr::Character(Box::new(sides)), Type::Text)
            }
            Shape::Over(function, index, parts) => self.over(function, index, parts, span)?,
            Shape::Name(name) => self.name(name, span)?,
            Shape::Index(name, index) => self.index(name, index, span)?,
            Shape::Call(function, arguments) => self.call(function, arguments, span)?,
            Shape::Not(inner) => (Expr::Not(Box::new(self.truth(inner)?)), Type::Truth),
            Shape::Join(link, sides) => self.join(*link, sides, span)?,
        })
    }

    pub(super) fn name(&mut self, name: &str, span: &Span) -> Parsed<(Expr, Type)> {
        let mut own = self.indexes.iter().chain(self.row.iter().flatten());
        let in_row = own.find(|(own, _)| own == name).map(|&(_, slot)| slot);
        let slot = match (in_row, self.scope.find(name)) {
            (Some(slot), _) => slot,
            (None, Some(entry)) if let Some(formula) = &entry.formula => {
                return Ok((formula.clone(), self.scope.program.variables[entry.slot].kind));
            }
            (None, Some(entry)) if !entry.is_array => entry.slot,
            (None, Some(_)) => {
                let hint = format!(
                    "take one element, as in `{name}[1]`, or an aggregate, as in `max({name})`"
                );
                return Err(Slip::new(span.clone(), format!("`{name}` is an array"), hint));
            }
            (None, None) => return Err(self.scope.unknown(name, span.clone())),
        };
        let variable = &mut self.scope.program.variables[slot];
        variable.used = true;
        let (kind, scale) = (variable.kind, variable.kind.scale());
        let is_running = self.scope.program.running.contains(&slot);
        Ok((
            if is_running { Expr::Running { slot, scale } } else { Expr::Variable { slot, scale } },
            kind,
        ))
    }

    fn join(
        &mut self,
        link: Link,
        [left, right]: &[Formula; 2],
        span: &Span,
    ) -> Parsed<(Expr, Type)> {
        Ok(match link {
            Link::And => {
                (Expr::And(Box::new([self.truth(left)?, self.truth(right)?])), Type::Truth)
            }
            Link::Or => (Expr::Or(Box::new([self.truth(left)?, self.truth(right)?])), Type::Truth),
            Link::Compare(relation) => {
                let (mut a, kind) = self.any(left)?;
                let b = match kind {
                    Type::Text => self.typed(right, kind, "text")?,
                    Type::Truth => self.truth(right)?,
                    _ => match self.amount(right)? {
                        (b, Type::Number(_)) if kind != Type::Long => b,
                        b => {
                            let sides =
                                [self.lengthened((a, kind), span)?, self.lengthened(b, span)?];
                            a = Expr::Long(LongOperator::Order, Box::new(sides));
                            Expr::int(0)
                        }
                    },
                };
                let (of_text, sides) = (kind == Type::Text, Box::new([a, b]));
                (Expr::Compare { relation, of_text, sides }, Type::Truth)
            }
            Link::Arithmetic(operator) => {
                let ((a, places), (b, more)) = match (self.amount(left)?, self.amount(right)?) {
                    ((a, Type::Number(places)), (b, Type::Number(more))) => {
                        ((a, places), (b, more))
                    }
                    (a, b) => return self.long_arithmetic(operator, a, b, span),
                };
                let places = places.max(more).min(MOST_PLACES);
                let is_floored = operator == Operator::Divide && places == 0;
                let operator = if is_floored { Operator::FloorDivide } else { operator };
                if let (Expr::Constant(one), Expr::Constant(other)) = (&a, &b)
                    && let Err(trouble) = operator.apply(*one, *other)
                {
                    if trouble == Trouble::Overflow && places == 0 {
                        return self.long_arithmetic(operator, (a, INTEGER), (b, INTEGER), span);
                    }
                    return Err(Slip::new(span.clone(), "this has no value", trouble.words()));
                }
                (a.combine(operator, b), Type::Number(places))
            }
        })
    }
}

/// Functions.
impl Resolver<'_> {
    fn call(&mut self, function: &str, arguments: &[Formula], span: &Span) -> Parsed<(Expr, Type)> {
        let operator = match function {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            _ => Operator::Add,
        };
        let formula = |shape| Formula { shape, span: span.clone() };
        match (function, arguments) {
            ("abs", [one]) => self
                .number(one)
                .map(|(expr, places)| (Expr::Abs(Box::new(expr)), Type::Number(places))),
            ("prime", [one]) => match self.any(one)? {
                (number, INTEGER) => Ok((Expr::Prime(Box::new(number)), Type::Truth)),
                (_, other) => Err(mismatch(&one.span, "an integer", other)),
            },
            ("balanced", [one]) => {
                Ok((Expr::Balanced(Box::new(self.typed(one, Type::Text, "text")?)), Type::Truth))
            }
            _ if let Some(&(_, arrangement, ref counts, hint)) =
                ARRANGEMENTS.iter().find(|own| own.0 == function) =>
            {
                if !counts.contains(&arguments.len()) || self.row_names(arguments).is_empty() {
                    let message =
                        format!("`{function}` needs the right names of rows, after their loop");
                    return Err(Slip::new(span.clone(), message, format!("write {hint}")));
                }
                self.aggregate(function, Fold::Whole(arrangement), arguments, span)
            }
            ("len", [one]) if let Some(length) = self.array_length(one) => self.name(&length, span),
            ("len", [one]) => match self.any(one)? {
                (text, Type::Text | Type::Long) => Ok((Expr::Length(Box::new(text)), INTEGER)),
                (_, other) => Err(mismatch(&one.span, "text or an array", other)),
            },
            ("pieces", [text, whole]) => {
                let sides =
                    [self.typed(text, Type::Text, "text")?, self.typed(whole, Type::Text, "text")?];
                Ok((Expr::Pieces(Box::new(sides)), INTEGER))
            }
            ("if", [condition, then, otherwise]) => {
                let (condition, (a, kind), (b, other)) =
                    (self.truth(condition)?, self.any(then)?, self.any(otherwise)?);
                let kind = match (kind, other) {
                    (Type::Number(places), Type::Number(more)) => Type::Number(places.max(more)),
                    _ if kind == other => kind,
                    _ => {
                        return Err(mismatch(&otherwise.span, "the same type as before it", other));
                    }
                };
                Ok((Expr::If(Box::new([condition, a, b])), kind))
            }
            ("all" | "any", [one]) => {
                let broken = formula(Shape::Not(Box::new(one.clone())));
                let (counted, relation) = match function {
                    "all" => (broken, Relation::Equal),
                    _ => (formula(Shape::Not(Box::new(broken))), Relation::Greater),
                };
                let sides = Box::new([self.call("count", &[counted], span)?.0, Expr::int(0)]);
                Ok((Expr::Compare { relation, of_text: false, sides }, Type::Truth))
            }
            ("if" | "pieces" | "all" | "any", _) => Err(Slip::new(
                span.clone(),
                format!("`{function}` has the wrong number of arguments"),
                "write `if(i == 1, 0, 9)`, `pieces(t, s)`, `all(a > 0)` or `any(i in 1..n, a[i] == i)`",
            )),
            ("sum" | "count" | "min" | "max" | "gcd", [_]) => {
                self.aggregate(function, Fold::With(operator), arguments, span)
            }
            ("distinct", _) => self.aggregate(function, Fold::Distinct, arguments, span),
            ("sorted", _) => self.aggregate(function, Fold::Sorted, arguments, span),
            ("min" | "max" | "gcd", [first, rest @ ..]) => {
                let mut result = self.number(first)?;
                for argument in rest {
                    let (expr, places) = self.number(argument)?;
                    result = (result.0.combine(operator, expr), result.1.max(places));
                }
                Ok((result.0, Type::Number(result.1)))
            }
            ("count", [text, part]) if self.is_text(text) => {
                if self.row.is_none() && !self.row_names(arguments).is_empty() {
                    let in_one_row = formula(Shape::Call("count", arguments.to_vec()));
                    return self.call("sum", &[in_one_row], span);
                }
                let sides =
                    [self.typed(text, Type::Text, "text")?, self.typed(part, Type::Text, "text")?];
                Ok((Expr::Occurrences(Box::new(sides)), INTEGER))
            }
            ("count", [rows, value]) => {
                let sides = Box::new([rows.clone(), value.clone()]);
                let equal = Shape::Join(Link::Compare(Relation::Equal), sides);
                self.call("count", &[formula(equal)], span)
            }
            ("abs" | "prime" | "balanced" | "len" | "sum" | "count", _) => {
                let hint = if function == "count" { "it takes one or two" } else { "it takes one" };
                Err(Slip::new(span.clone(), format!("`{function}` has too many arguments"), hint))
            }
            _ => Err(Slip::new(
                span.clone(),
                format!("unknown function `{function}`"),
                "there are min, max, abs, gcd, prime, len, count, sum, distinct, sorted, all, any, if, pieces, \
                 balanced, disjoint, polygon, convex, clockwise, anticlockwise and connected",
            )),
        }
    }

    fn is_text(&self, formula: &Formula) -> bool {
        let (Shape::Name(name) | Shape::Index(name, _)) = formula.shape else {
            return matches!(formula.shape, Shape::Words(_));
        };
        let entry = self.scope.find_anywhere(name);
        entry.is_some_and(|entry| {
            matches!(self.scope.program.variables[entry.slot].kind, Type::Text | Type::Long)
        })
    }

    /// The name that `len(argument)` goes by, if it counts an array's elements. In an aggregate,
    /// the name of an array of text is one element.
    fn array_length(&self, argument: &Formula) -> Option<String> {
        let Shape::Name(name) = argument.shape else { return None };
        let is_element = self.row.is_some() && self.is_text(argument);
        (self.scope.find_anywhere(name)?.is_array && !is_element).then(|| format!("len({name})"))
    }

    /// The names in `formulas` that have a value for each row, leaving out inner aggregates.
    fn row_names(&self, formulas: &[Formula]) -> Vec<String> {
        let mut names = Vec::new();
        let one = std::slice::from_ref;
        for formula in formulas {
            let (name, inner): (Option<String>, &[Formula]) = match &formula.shape {
                Shape::Number { .. } | Shape::Long(_) | Shape::Words(_) | Shape::Over(..) => {
                    (None, &[])
                }
                Shape::Character(sides) => (None, &sides[1..]),
                Shape::Name(name) => (Some((*name).to_owned()), &[]),
                Shape::Index(name, index) => {
                    let is_each = self.scope.find(name).is_none() && self.is_text(formula);
                    (is_each.then(|| (*name).to_owned()), one(index))
                }
                Shape::Not(inner) => (None, one(inner)),
                Shape::Join(_, sides) => (None, &sides[..]),
                Shape::Call(function, arguments) => match (*function, &arguments[..]) {
                    ("len", [it]) if !self.is_text(it) => (self.array_length(it), &[]),
                    ("count", [text, _]) if self.is_text(text) => (None, arguments),
                    ("abs" | "prime" | "balanced" | "len" | "if" | "pieces", _)
                    | ("min" | "max" | "gcd", [_, _, ..]) => (None, arguments),
                    _ => (None, &[]),
                },
            };
            let varies = |name: &String| {
                let is_known = self.scope.find_anywhere(name).is_some()
                    && self.indexes.iter().all(|(own, _)| own != name);
                self.scope.find(name).map_or(is_known, |entry| entry.is_array)
            };
            for name in name.filter(varies).into_iter().chain(self.row_names(inner)) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }

    fn aggregate(
        &mut self,
        function: &str,
        fold: Fold,
        arguments: &[Formula],
        span: &Span,
    ) -> Parsed<(Expr, Type)> {
        let names = self.row_names(arguments);
        let rows = (!names.is_empty()).then(|| self.scope.rows(&names, span)).transpose()?;
        let start = self.scope.program.variables.len();
        let types = rows.iter().flat_map(|rows| rows.types.clone());
        let column = |(name, kind): (String, _)| (name.clone(), self.scope.variable(name, kind));
        let row: Vec<_> = names.into_iter().zip(types).map(column).collect();
        let columns = start..start + row.len();

        let outer = self.row.replace(row);
        let terms = arguments.iter().map(|argument| match (function, self.any(argument)?) {
            ("sum" | "count", (expr, Type::Truth)) => Ok((expr, INTEGER)),
            ("count", _) => Ok((Expr::int(1), INTEGER)),
            ("connected", term @ (_, Type::Text)) => Ok(term),
            ("connected", (_, other)) => Err(mismatch(&argument.span, "text", other)),
            ("distinct" | "sorted", term) | (_, term @ (_, Type::Number(_))) => Ok(term),
            (_, (_, other)) => Err(mismatch(&argument.span, "a number", other)),
        });
        let mut terms = terms.collect::<Parsed<Vec<_>>>()?;
        self.row = outer;

        let is_fold = matches!(fold, Fold::With(_));
        let Some(rows) = rows else {
            // One pass of the block that holds the names is a single row.
            return Ok(if is_fold { terms.remove(0) } else { (Expr::int(1), Type::Truth) });
        };
        let kind = if is_fold { terms[0].1 } else { Type::Truth };
        let pure = terms.iter().all(|(term, _)| {
            term.is_decided_by(columns.end) && term.slots().iter().all(|it| columns.contains(it))
        });
        let words = self.text[span.clone()].to_owned();
        let table = self.scope.add_table(rows, Table { fold, columns, terms, pure, words });
        Ok((Expr::Aggregate(table), kind))
    }
}
