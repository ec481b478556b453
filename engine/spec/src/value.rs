//! Exact arithmetic.

use std::cmp::Ordering;

use serde::Serialize;

/// A number, a truth (0 or 1) or a packed [`Text`]. `under` is positive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    pub over: i128,
    pub under: i128,
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Overflow,
    DivisionByZero,
    BadExponent,
    BadDivisor,
    NoPieces,
    NoSuchIndex,
    NoRows,
    TooMuchWork,
}

impl Trouble {
    pub fn words(self) -> &'static str {
        match self {
            Self::Overflow => "a value does not fit in 128 bits",
            Self::DivisionByZero => "it divides by zero",
            Self::BadExponent => "an exponent is negative or not whole",
            Self::BadDivisor => "the divisor of a long number is negative or past 64 bits",
            Self::NoPieces => "the text has a character that the other lacks",
            Self::NoSuchIndex => "an index is out of range",
            Self::NoRows => "there are no values to go over",
            Self::TooMuchWork => "it takes too many steps",
        }
    }
}

pub type Worked<T = Ratio> = Result<T, Trouble>;

/// Where a string is in the state's store.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    pub start: usize,
    pub length: usize,
}

impl Text {
    pub fn pack(self) -> i128 {
        (self.start as i128) << 64 | self.length as i128
    }

    pub fn unpack(packed: i128) -> Self {
        Self { start: (packed >> 64) as usize, length: packed as u64 as usize }
    }
}

impl From<i128> for Ratio {
    fn from(over: i128) -> Self {
        Self { over, under: 1 }
    }
}

impl From<bool> for Ratio {
    fn from(truth: bool) -> Self {
        i128::from(truth).into()
    }
}

fn fits(result: Option<i128>) -> Worked<i128> {
    result.ok_or(Trouble::Overflow)
}

fn times(a: i128, b: i128) -> Worked<i128> {
    fits(a.checked_mul(b))
}

fn gcd(a: i128, b: i128) -> Worked<i128> {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    fits(a.try_into().ok())
}

impl Ratio {
    pub fn reduced(self) -> Worked {
        if self.under == 1 {
            return Ok(self);
        }
        let common = gcd(self.over, self.under)?;
        Ok(Self { over: self.over / common, under: self.under / common })
    }

    /// Rounded down, in units of `1 / scale`.
    #[inline]
    pub fn floor(self, scale: i128) -> Worked<i128> {
        if self.under == scale {
            Ok(self.over)
        } else {
            Ok(times(self.over, scale)?.div_euclid(self.under))
        }
    }

    #[inline]
    pub fn ceiling(self, scale: i128) -> Worked<i128> {
        if self.under == scale {
            return Ok(self.over);
        }
        let scaled = times(self.over, scale)?;
        Ok(scaled.div_euclid(self.under) + i128::from(scaled.rem_euclid(self.under) != 0))
    }

    pub fn compare(self, other: Self) -> Worked<Ordering> {
        self.align(other).map(|[a, b, _]| a.cmp(&b))
    }

    /// Both over one denominator, and then that.
    #[inline]
    fn align(self, other: Self) -> Worked<[i128; 3]> {
        if self.under == other.under {
            return Ok([self.over, other.over, self.under]);
        }
        let common = gcd(self.under, other.under)?;
        let (mine, theirs) = (other.under / common, self.under / common);
        Ok([times(self.over, mine)?, times(other.over, theirs)?, times(self.under, mine)?])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    /// With the sign of the divisor, to go with flooring.
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

impl Operator {
    #[inline]
    pub fn apply(self, left: Ratio, right: Ratio) -> Worked {
        let aligned = |work: fn(i128, i128) -> Worked<i128>| {
            let [a, b, under] = left.align(right)?;
            Ok(Ratio { over: work(a, b)?, under })
        };
        match self {
            Self::Add => aligned(|a, b| fits(a.checked_add(b))),
            Self::Subtract => aligned(|a, b| fits(a.checked_sub(b))),
            Self::Min => aligned(|a, b| Ok(a.min(b))),
            Self::Max => aligned(|a, b| Ok(a.max(b))),
            Self::Gcd => aligned(gcd),
            Self::Multiply => Ratio {
                over: times(left.over, right.over)?,
                under: times(left.under, right.under)?,
            }
            .reduced(),
            Self::Divide | Self::FloorDivide | Self::Remainder if right.over == 0 => {
                Err(Trouble::DivisionByZero)
            }
            Self::Remainder => aligned(|a, b| {
                let rest = a.wrapping_rem(b);
                Ok(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }),
            Self::Divide | Self::FloorDivide => {
                let [a, b, _] = left.align(right)?;
                let quotient = Ratio { over: times(a, b.signum())?, under: times(b, b.signum())? };
                if self == Self::Divide {
                    quotient.reduced()
                } else {
                    quotient.floor(1).map(Ratio::from)
                }
            }
            Self::Power => {
                let (base, Ratio { over: exponent @ 0.., under: 1 }) =
                    (left.reduced()?, right.reduced()?)
                else {
                    return Err(Trouble::BadExponent);
                };
                // Past 128, only whether it is odd can matter.
                let exponent = exponent.min(128 + exponent % 2) as u32;
                Ok(Ratio {
                    over: fits(base.over.checked_pow(exponent))?,
                    under: fits(base.under.checked_pow(exponent))?,
                })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub const SYMBOLS: [(&str, Self); 7] = [
        ("<", Self::Less),
        ("<=", Self::AtMost),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        (">=", Self::AtLeast),
        (">", Self::Greater),
        ("=", Self::Equal),
    ];

    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}
