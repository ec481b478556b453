//! Formulas, in TeX or in plain Unicode.

mod lexer;
mod parser;

pub use parser::{items, parse};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub indexes: Vec<Expr>,
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self { base: base.to_owned(), indexes: Vec::new() }
    }

    /// `a_i` for `a_1` and `a_n`, with the first index and the last, where one index tells them apart.
    pub(crate) fn spanning(&self, last: &Self) -> Option<(Self, Expr, Expr)> {
        let pairs = self.indexes.iter().zip(&last.indexes);
        let place = pairs.clone().position(|(one, other)| one != other)?;
        let mut any = last.clone();
        let letter = if place == 0 { "i" } else { "j" };
        any.indexes[place] = Expr::Leaf(Self::plain(letter));
        (self.base == last.base)
            .then(|| (any, self.indexes[place].clone(), last.indexes[place].clone()))
    }
}

/// A formula over names, or over whatever they turn out to stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr<Leaf = Name> {
    /// In units of its last place.
    Number {
        value: i128,
        places: u32,
    },
    Leaf(Leaf),
    /// One of `+ - * / % ^`.
    Binary(char, Box<Self>, Box<Self>),
    /// `abs`, `min`, `max`, `gcd`, `sum` over rows, `total` over the file, `and`, `or`, the sign of
    /// a relation, a `tuple`, a `set`, a `range`, or `dots`.
    Call(&'static str, Vec<Self>),
}

impl<Leaf> Expr<Leaf> {
    pub fn integer(value: i128) -> Self {
        Self::Number { value, places: 0 }
    }

    pub fn binary(operator: char, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// Folded into a constant that is already added.
    pub fn plus(self, step: i128) -> Self {
        match self {
            _ if step == 0 => self,
            Self::Number { value, places: 0 } => Self::integer(value.saturating_add(step)),
            Self::Binary(sign @ ('+' | '-'), left, right)
                if let Self::Number { value, places: 0 } = *right =>
            {
                left.plus(step.saturating_add(if sign == '+' { value } else { -value }))
            }
            _ => Self::binary(
                if step > 0 { '+' } else { '-' },
                self,
                Self::integer(step.saturating_abs()),
            ),
        }
    }

    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Number { .. } => Vec::new(),
            Self::Leaf(leaf) => vec![leaf],
            Self::Binary(_, left, right) => [left.leaves(), right.leaves()].concat(),
            Self::Call(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn try_map<New>(
        &self,
        map: &mut impl FnMut(&Leaf) -> Option<Expr<New>>,
    ) -> Option<Expr<New>> {
        Some(match self {
            &Self::Number { value, places } => Expr::Number { value, places },
            Self::Leaf(leaf) => map(leaf)?,
            Self::Binary(operator, left, right) => {
                Expr::binary(*operator, left.try_map(map)?, right.try_map(map)?)
            }
            Self::Call(function, parts) => Expr::Call(
                function,
                parts.iter().map(|part| part.try_map(map)).collect::<Option<_>>()?,
            ),
        })
    }

    /// Its value in units of its last place, and its places, if it is a constant within 128 bits.
    pub fn decimal(&self) -> Option<(i128, u32)> {
        let (operator, (a, own), (b, other)) = match self {
            &Self::Number { value, places } => return Some((value, places)),
            Self::Binary(operator, left, right) => (*operator, left.decimal()?, right.decimal()?),
            _ => return None,
        };
        let places = own.max(other);
        let scaled = |value: i128, has: u32| value.checked_mul(10_i128.checked_pow(places - has)?);
        let (mut value, mut places) = match operator {
            '+' => (scaled(a, own)?.checked_add(scaled(b, other)?)?, places),
            '-' => (scaled(a, own)?.checked_sub(scaled(b, other)?)?, places),
            '*' => (a.checked_mul(b)?, own + other),
            '/' if places == 0 => (a.checked_div_euclid(b)?, 0),
            '^' if places == 0 && b >= 0 => (a.checked_pow(b.try_into().ok()?)?, 0),
            '^' if places == 0 && a == 10 && b > -30 => (1, b.unsigned_abs() as u32),
            _ => return None,
        };
        while places > 0 && value % 10 == 0 {
            (value, places) = (value / 10, places - 1);
        }
        Some((value, places))
    }

    pub fn constant(&self) -> Option<i128> {
        self.decimal().and_then(|(value, places)| (places == 0).then_some(value))
    }

    pub(crate) fn is_dots(&self) -> bool {
        matches!(self, Self::Call("dots", _))
    }
}

impl Expr {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Leaf(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    In,
}

impl Relation {
    /// With its sides changed round.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            other => other,
        }
    }

    /// As a spec has it.
    pub fn sign(self) -> &'static str {
        ["<", "<=", "==", "!=", ">=", ">", "in"][self as usize]
    }

    pub fn is_rising(self) -> bool {
        matches!(self, Self::Less | Self::AtMost)
    }

    pub fn is_falling(self) -> bool {
        self.mirrored().is_rising()
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::Less | Self::Greater)
    }
}

/// Such as `1 <= n, m <= 100`: a relation stands between each group and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    pub groups: Vec<Vec<Expr>>,
    pub relations: Vec<Relation>,
}

/// With `a_1, a_2, ..., a_n` as `a_i`.
pub fn without_dots(list: &[Expr]) -> Option<Vec<Expr>> {
    if !list.iter().any(Expr::is_dots) {
        return Some(list.to_vec());
    }
    let mut kept = Vec::<Expr>::new();
    for expr in list.iter().filter(|expr| !expr.is_dots()) {
        let spans = |earlier: &Expr| {
            let mut lasts = expr.leaves().into_iter();
            earlier.try_map(&mut |first| Some(Expr::Leaf(first.spanning(lasts.next()?)?.0)))
        };
        match kept.iter().enumerate().find_map(|(at, earlier)| Some((at, spans(earlier)?))) {
            Some((at, any)) if !expr.leaves().is_empty() && !any.leaves().is_empty() => {
                kept[at] = any
            }
            _ if expr.leaves().is_empty() => return None,
            _ => kept.push(expr.clone()),
        }
    }
    Some(kept)
}
