//! Expressions and tests.

use super::{Parsed, Parser};
use crate::program::{Expr, Name, Operator, Relation, Test, Variable};
use crate::value::Value;

const MOST_TERMS: usize = 400;
const MOST_NAMES: usize = 500;

const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: [(&str, Operator); 3] =
    [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

impl Parser<'_> {
    pub(super) fn name(&mut self) -> Parsed<Name> {
        if !self.word().first().is_some_and(u8::is_ascii_lowercase) {
            return Err(self.unexpected("a variable"));
        }
        let word = String::from_utf8_lossy(self.word()).into_owned();
        let name = place_in(&mut self.program.names, word);
        if name == MOST_NAMES {
            return Err(self.flaw(format!("a script may have up to {MOST_NAMES} variables")));
        }
        self.at += 1;
        Ok(name)
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let (name, mut indices) = (self.name()?, Vec::new());
        if self.accept("[") {
            indices = self.nested(|parser| parser.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Variable { name, indices })
    }

    pub(super) fn assignment(&mut self) -> Parsed<(Variable, Expr)> {
        let target = self.variable()?;
        self.expect("=")?;
        Ok((target, self.expr()?))
    }

    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.chain(&SUMS, |parser| parser.chain(&PRODUCTS, Self::power))
    }

    fn power(&mut self) -> Parsed<Expr> {
        self.chain(&[("^", Operator::Power)], Self::operand)
    }

    fn one_of<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs.iter().find(|(sign, _)| self.accept(sign)).map(|&(_, meaning)| meaning)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: impl Fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = self.one_of(operators) {
            let right = operand(self)?;
            left = self.join(operator, [left, right]);
        }
        Ok(left)
    }

    /// A mistake among constants is left for later, since that branch may never run.
    fn join(&mut self, operator: Operator, sides: [Expr; 2]) -> Expr {
        if let [Expr::Constant(left), Expr::Constant(right)] = &sides
            && self.steps.0 > 0
        {
            match self.steps.apply(left, operator, right) {
                Ok(value) => return Expr::Constant(value),
                Err(_) => self.steps.0 = 0,
            }
        }
        Expr::Binary(operator, Box::new(sides))
    }

    fn count_term(&mut self) -> Parsed<()> {
        self.terms += 1;
        match self.terms {
            ..=MOST_TERMS => Ok(()),
            _ => Err(self.flaw(format!("a command may have up to {MOST_TERMS} terms"))),
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        self.count_term()?;
        if let Some(value) = self.tokens[self.at].value.clone() {
            self.at += 1;
            Ok(Expr::Constant(value))
        } else if self.accept("-") {
            let negated = self.nested(Self::power)?;
            Ok(self.join(Operator::Subtract, [Expr::Constant(Value::Int(0)), negated]))
        } else if self.accept("STRLEN") {
            Ok(Expr::Length(Box::new(self.bracketed(Self::expr)?)))
        } else if self.word() == b"(" {
            self.bracketed(Self::expr)
        } else if self.word().first().is_some_and(u8::is_ascii_lowercase) {
            self.variable().map(Expr::Variable)
        } else {
            Err(self.unexpected("a value"))
        }
    }

    /// As in checktestdata, `&&` and `||` bind alike, from the left.
    pub(super) fn test(&mut self) -> Parsed<Test> {
        let mut left = self.simple_test()?;
        loop {
            left = if self.accept("&&") {
                Test::And(Box::new([left, self.simple_test()?]))
            } else if self.accept("||") {
                Test::Or(Box::new([left, self.simple_test()?]))
            } else {
                return Ok(left);
            }
        }
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        self.count_term()?;
        if self.accept("!") {
            // As in checktestdata, it takes in all that follows.
            Ok(Test::Not(Box::new(self.nested(Self::test)?)))
        } else if self.accept("ISEOF") {
            Ok(Test::IsEof)
        } else if self.accept("MATCH") {
            self.bracketed(Self::expr).map(Test::Match)
        } else if self.accept("UNIQUE") {
            let arrays = self.bracketed(|parser| parser.list(Self::name))?;
            Ok(Test::Unique(place_in(&mut self.program.tables, arrays)))
        } else if self.accept("INARRAY") {
            let (value, array) = self
                .bracketed(|parser| Ok((parser.before_comma(Self::expr)?, parser.variable()?)))?;
            Ok(Test::InArray(value, place_in(&mut self.program.tables, vec![array.name])))
        } else if self.opens_a_test() {
            self.bracketed(Self::test)
        } else {
            let (left, relation) = (self.expr()?, self.one_of(&Relation::SPELLINGS));
            let relation = relation.ok_or_else(|| self.unexpected("a comparison"))?;
            Ok(Test::Compare(relation, [left, self.expr()?]))
        }
    }

    /// Whether a bracket opens here that no operator follows.
    fn opens_a_test(&self) -> bool {
        let mut words = self.tokens[self.at..].iter().map(|token| &self.text[token.span.clone()]);
        let mut depth = 0;
        self.word() == b"("
            && words.any(|word| {
                depth += i32::from(word == b"(") - i32::from(word == b")");
                depth == 0
            })
            && matches!(words.next(), Some(b")" | b"," | b"&&" | b"||" | b""))
    }
}

fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
