//! The structure of an input: its lines, and which number counts which list.

/// A field or a loop. A loop's value is the number of its pass, from 1.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    Fixed(i128),
    Linear { of: Id, times: i128, plus: i128 },
    Sum(Id, Id),
    Difference { of: Id, less: Id, plus: i128 },
    Product(Id, Id),
    Pairs(Id),
    OrderedPairs(Id),
    Power { of: Id, plus: i128 },
}

impl Formula {
    pub fn offset(of: Id, plus: i128) -> Self {
        Self::Linear { of, times: 1, plus }
    }

    /// Saturates, as nothing so large can be a count or a bound.
    pub fn value(self, value_of: impl Fn(Id) -> i128) -> i128 {
        match self {
            Self::Fixed(value) => value,
            Self::Linear { of, times, plus } => {
                value_of(of).saturating_mul(times).saturating_add(plus)
            }
            Self::Sum(a, b) => value_of(a).saturating_add(value_of(b)),
            Self::Difference { of, less, plus } => {
                value_of(of).saturating_sub(value_of(less)).saturating_add(plus)
            }
            Self::Product(a, b) => value_of(a).saturating_mul(value_of(b)),
            Self::Pairs(of) => Self::OrderedPairs(of).value(value_of) / 2,
            Self::OrderedPairs(of) => value_of(of).saturating_mul(value_of(of).saturating_sub(1)),
            Self::Power { of, plus } => (1 << value_of(of).clamp(0, 100)) + plus,
        }
    }

    pub fn ids(self) -> impl Iterator<Item = Id> {
        let ids = match self {
            Self::Fixed(_) => [None, None],
            Self::Pairs(of) | Self::OrderedPairs(of) => [Some(of), None],
            Self::Linear { of, .. } | Self::Power { of, .. } => [Some(of), None],
            Self::Sum(a, b) | Self::Product(a, b) | Self::Difference { of: a, less: b, .. } => {
                [Some(a), Some(b)]
            }
        };
        ids.into_iter().flatten()
    }
}

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    One(Id),
    /// Of tuples, if it has several fields.
    Array {
        id: Id,
        count: Formula,
        fields: Vec<Id>,
    },
    /// The rest of a line, spaces included, after single fields only.
    Text(Id),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passes {
    Counted(Formula),
    /// To this last line, or to the end of the file.
    Open(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub word: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Line(Vec<Item>),
    /// One line, whose first word is the field `key`.
    Either {
        key: Id,
        branches: Vec<Branch>,
    },
    Repeat {
        id: Id,
        passes: Passes,
        body: Vec<Node>,
    },
}

/// The longest number, in digits. Sums and products of bounds must stay within 128 bits.
pub const MOST_DIGITS: usize = 30;

/// A number as a validator would want it: its value in units of its last place, and its places.
pub fn decimal(token: &str) -> Option<(i128, usize)> {
    let digits = token.strip_prefix('-').unwrap_or(token).as_bytes();
    let point = digits.iter().position(|&byte| byte == b'.').unwrap_or(digits.len());
    let (whole, fraction) = (&digits[..point], digits.get(point + 1..));
    if matches!((whole, fraction), ([] | [b'0', _, ..], _) | (_, Some([])))
        || digits.len() > MOST_DIGITS
    {
        return None;
    }
    let fraction = fraction.unwrap_or_default();
    let size = whole.iter().chain(fraction).try_fold(0, |size: i128, digit| {
        digit.is_ascii_digit().then(|| size * 10 + i128::from(digit - b'0'))
    })?;
    match token.starts_with('-') {
        true => (size > 0).then_some((-size, fraction.len())),
        false => Some((size, fraction.len())),
    }
}

pub fn integer(token: &str) -> Option<i128> {
    decimal(token).and_then(|(value, places)| (places == 0).then_some(value))
}
