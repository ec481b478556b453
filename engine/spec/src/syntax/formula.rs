//! The grammar of formulas. Names mean nothing yet.

use super::tokens::{Token, Tokens};
use super::{MOST_NESTING, Parsed, Slip};
use crate::program::Span;
use crate::value::{Operator, Relation};

const MOST_TERMS: usize = 200;

#[derive(Clone, Debug)]
pub struct Formula<'s> {
    pub shape: Shape<'s>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Shape<'s> {
    Number {
        value: i128,
        places: usize,
    },
    Long(Vec<u8>),
    Words(String),
    Name(&'s str),
    Index(&'s str, Box<Formula<'s>>),
    /// A character of an element, as in `s[i][j]`.
    Character(Box<[Formula<'s>; 2]>),
    /// A function, the name of its index, that one's first and last value, and the term.
    Over(&'s str, &'s str, Box<[Formula<'s>; 3]>),
    Call(&'s str, Vec<Formula<'s>>),
    Not(Box<Formula<'s>>),
    Join(Link, Box<[Formula<'s>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Or,
    And,
    Compare(Relation),
    Arithmetic(Operator),
}

const COMPARISON: u8 = 4;
const SIGN: u8 = 7;

/// The link that a token stands for, and how tightly it binds.
fn link(text: &str) -> Option<(Link, u8)> {
    Some(match text {
        "or" => (Link::Or, 1),
        "and" => (Link::And, 2),
        "+" => (Link::Arithmetic(Operator::Add), 5),
        "-" => (Link::Arithmetic(Operator::Subtract), 5),
        "*" => (Link::Arithmetic(Operator::Multiply), 6),
        "/" => (Link::Arithmetic(Operator::Divide), 6),
        "%" => (Link::Arithmetic(Operator::Remainder), 6),
        "^" => (Link::Arithmetic(Operator::Power), 8),
        _ => (Link::Compare(Relation::SYMBOLS.iter().find(|it| it.0 == text)?.1), COMPARISON),
    })
}

pub fn formula<'s>(tokens: &mut Tokens<'s>) -> Parsed<Formula<'s>> {
    Grammar { tokens, terms: 0 }.binding(0, 0)
}

fn join<'s>(link: Link, left: Formula<'s>, right: Formula<'s>) -> Formula<'s> {
    Formula {
        span: left.span.start..right.span.end,
        shape: Shape::Join(link, Box::new([left, right])),
    }
}

struct Grammar<'t, 's> {
    tokens: &'t mut Tokens<'s>,
    terms: usize,
}

impl<'s> Grammar<'_, 's> {
    /// A formula whose links all bind more tightly than `looser`.
    fn binding(&mut self, looser: u8, depth: usize) -> Parsed<Formula<'s>> {
        let mut left = self.term(depth)?;
        // The right side of the latest comparison, which `a < b < c` uses twice.
        let mut shared: Option<(Formula, usize)> = None;
        while let Some((link, binds)) = link(self.tokens.text_ahead(0)).filter(|it| it.1 > looser) {
            self.tokens.take();
            let before = self.terms;
            let right = self.binding(binds.min(SIGN), depth + 1)?;
            let next = (binds == COMPARISON).then(|| (right.clone(), self.terms - before));
            left = match std::mem::replace(&mut shared, next).filter(|_| binds == COMPARISON) {
                Some((middle, terms)) => {
                    self.terms += terms;
                    join(Link::And, left, join(link, middle, right))
                }
                None => join(link, left, right),
            };
        }
        Ok(left)
    }

    fn term(&mut self, depth: usize) -> Parsed<Formula<'s>> {
        self.terms += 1;
        if depth > MOST_NESTING || self.terms > MOST_TERMS {
            let hint =
                format!("the limits are {MOST_TERMS} terms and {MOST_NESTING} levels of nesting");
            return Err(Slip::new(
                self.tokens.span(),
                "this formula is too long or too deep",
                hint,
            ));
        }
        let (kind, text, start) = (
            self.tokens.kind_ahead(0).clone(),
            self.tokens.text_ahead(0),
            self.tokens.span().start,
        );
        let missing = self
            .tokens
            .unexpected("a number or a name", "a range looks like `1..n` or `-1e9..1e9`");
        self.tokens.take();
        let shape = match (kind, text) {
            (Token::Number { value, places }, _) => Shape::Number { value, places },
            (Token::Long(digits), _) => Shape::Long(digits),
            (Token::Words(words), _) => Shape::Words(words),
            (_, "not") => Shape::Not(Box::new(self.binding(COMPARISON - 1, depth + 1)?)),
            (_, "-" | "+") => {
                let zero =
                    Formula { shape: Shape::Number { value: 0, places: 0 }, span: start..start };
                let operator = if text == "-" { Operator::Subtract } else { Operator::Add };
                return Ok(join(Link::Arithmetic(operator), zero, self.binding(SIGN, depth + 1)?));
            }
            (_, "(") => self.until(")", depth)?.shape,
            (Token::Name, _) if self.tokens.accept("[") => {
                let shape = Shape::Index(text, Box::new(self.until("]", depth)?));
                let element = Formula { shape, span: self.tokens.span_from(start) };
                match self.tokens.accept("[") {
                    true => Shape::Character(Box::new([element, self.until("]", depth)?])),
                    false => element.shape,
                }
            }
            (Token::Name, _) if self.tokens.text_ahead(2) == "in" && self.tokens.accept("(") => {
                const HINT: &str = "write `all(i in 2..n, a[i] != a[i-1])`";
                let index = self.tokens.text_ahead(0);
                (0..2).for_each(|_| _ = self.tokens.take());
                let from = self.binding(0, depth + 1)?;
                let to =
                    self.tokens.expect("..", HINT).and_then(|()| self.binding(0, depth + 1))?;
                self.tokens.expect(",", HINT)?;
                Shape::Over(text, index, Box::new([from, to, self.until(")", depth)?]))
            }
            (Token::Name, _) if self.tokens.accept("(") => {
                let mut arguments = vec![self.binding(0, depth + 1)?];
                while self.tokens.accept(",") {
                    arguments.push(self.binding(0, depth + 1)?);
                }
                self.tokens.expect(")", "close the bracket")?;
                Shape::Call(text, arguments)
            }
            (Token::Name, _) => Shape::Name(text),
            _ => return Err(missing),
        };
        Ok(Formula { shape, span: self.tokens.span_from(start) })
    }

    fn until(&mut self, closer: &str, depth: usize) -> Parsed<Formula<'s>> {
        let inner = self.binding(0, depth + 1)?;
        self.tokens.expect(closer, "close the bracket").map(|()| inner)
    }
}
