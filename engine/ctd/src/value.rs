//! Exact numbers of any size, and text.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hardcase_core::{quote, spell_scaled};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::program::Operator;

pub const MOST_DIGITS: usize = 300_000;
const MOST_BITS: u64 = 996_578;
/// Fractions are reduced after each step, which costs far more.
pub const MOST_FLOAT_DIGITS: usize = 2_000;
const MOST_FLOAT_BITS: u64 = 16_384;
pub const MOST_PLACES: u32 = 18;

/// A number has one form: the first of its type that can hold it.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Big(Arc<BigInt>),
    /// A float with no zeros at its end.
    Decimal {
        units: i64,
        places: u32,
    },
    Fraction(Arc<BigRational>),
    Text(Arc<Vec<u8>>),
}

/// Why a script cannot go on, whatever the input's merits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Unset(String),
    Needs(&'static str),
    DivisionByZero,
    TooLarge,
    BadPattern(&'static str),
    OutOfSteps,
}

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset(name) => write!(out, "uses `{name}`, which is not set"),
            Self::Needs(what) => write!(out, "needs {what}"),
            Self::DivisionByZero => write!(out, "divides by zero"),
            Self::TooLarge => write!(
                out,
                "passes the limit of {MOST_DIGITS} digits, or {MOST_FLOAT_DIGITS} for a float"
            ),
            Self::BadPattern(why) => write!(out, "has a bad regex: {why}"),
            Self::OutOfSteps => write!(out, "passes the limit on steps"),
        }
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(Arc::new(number)), Self::Int)
    }
}

impl From<BigRational> for Value {
    fn from(number: BigRational) -> Self {
        let decimal = number.denom().to_i64().and_then(|below| {
            let places = (0..=MOST_PLACES).find(|&places| 10_i64.pow(places) % below == 0)?;
            let units = number.numer().to_i64()?.checked_mul(10_i64.pow(places) / below)?;
            Some(Self::Decimal { units, places })
        });
        decimal.unwrap_or_else(|| Self::Fraction(Arc::new(number)))
    }
}

pub fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

impl Value {
    pub fn text(bytes: &[u8]) -> Self {
        Self::Text(Arc::new(bytes.to_vec()))
    }

    pub fn decimal(mut units: i64, mut places: u32) -> Self {
        while places > 0 && units % 10 == 0 {
            (units, places) = (units / 10, places - 1);
        }
        Self::Decimal { units, places }
    }

    /// `token` is digits, perhaps after a minus.
    pub fn parse_integer(token: &[u8]) -> Result<Self, Trouble> {
        match token.len() {
            ..=18 => Ok(Self::Int(short_digits(token))),
            length if length > MOST_DIGITS + 1 => Err(Trouble::TooLarge),
            _ => Ok(BigInt::parse_bytes(token, 10).ok_or(Trouble::Needs("an integer"))?.into()),
        }
    }

    /// `token` is an integer, perhaps with decimals and an exponent.
    pub fn parse_float(token: &[u8]) -> Result<Self, Trouble> {
        let mut parts = token.splitn(2, |byte| byte.eq_ignore_ascii_case(&b'e'));
        let (digits, exponent) = (parts.next().unwrap_or_default(), parts.next());
        let places = digits.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
        if exponent.is_none() && digits.len() <= 18 {
            return Ok(Self::decimal(short_digits(digits), places as u32));
        }
        let exponent = exponent.map_or(Ok(0), |text| String::from_utf8_lossy(text).parse::<i32>());
        let exponent = exponent.map_err(|_| Trouble::TooLarge)?;
        if digits.len().max(exponent.unsigned_abs() as usize) > MOST_FLOAT_DIGITS {
            return Err(Trouble::TooLarge);
        }
        let digits = Vec::from_iter(digits.iter().copied().filter(|&byte| byte != b'.'));
        let units = BigInt::parse_bytes(&digits, 10).ok_or(Trouble::Needs("a number"))?;
        let scale = BigRational::from(BigInt::from(10)).pow(exponent - places as i32);
        Ok((scale * units).into())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_))
    }

    pub fn small(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub fn big(&self) -> Result<BigInt, Trouble> {
        match self {
            Self::Int(number) => Ok((*number).into()),
            Self::Big(number) => Ok((**number).clone()),
            _ => Err(Trouble::Needs("an integer")),
        }
    }

    pub fn fraction(&self) -> Result<BigRational, Trouble> {
        match self {
            Self::Decimal { units, places } => {
                Ok(BigRational::new((*units).into(), power_of_ten(*places)))
            }
            Self::Fraction(number) => Ok((**number).clone()),
            Self::Text(_) => Err(Trouble::Needs("a number")),
            _ => Ok(self.big()?.into()),
        }
    }

    pub fn bytes(&self) -> Result<&[u8], Trouble> {
        if let Self::Text(text) = self { Ok(text) } else { Err(Trouble::Needs("a string")) }
    }

    fn short(&self) -> Option<(i128, u32)> {
        match *self {
            Self::Int(number) => Some((number.into(), 0)),
            Self::Decimal { units, places } => Some((units.into(), places)),
            _ => None,
        }
    }

    /// In units of 10^-`places`, rounded up or down.
    pub fn units(&self, places: u32, up: bool) -> Result<Self, Trouble> {
        if let Some((units, own)) = self.short().filter(|_| places <= MOST_PLACES) {
            let (scaled, unit) = (units * 10_i128.pow(places), 10_i128.pow(own));
            let units = (scaled + if up { unit - 1 } else { 0 }).div_euclid(unit);
            return Ok(i64::try_from(units).map_or_else(|_| BigInt::from(units).into(), Self::Int));
        }
        if places == 0 && self.is_integer() {
            return Ok(self.clone());
        }
        let scaled = self.fraction()? * power_of_ten(places);
        Ok(if up { scaled.ceil() } else { scaled.floor() }.to_integer().into())
    }

    pub fn wide(&self) -> Option<i128> {
        match self {
            Self::Big(number) => number.to_i128(),
            _ => self.small().map(i128::from),
        }
    }

    fn bits(&self) -> u64 {
        match self {
            Self::Int(number) => (64 - number.unsigned_abs().leading_zeros()).into(),
            Self::Decimal { .. } => 64,
            Self::Big(number) => number.bits(),
            Self::Fraction(number) => number.numer().bits().max(number.denom().bits()),
            Self::Text(text) => text.len() as u64 * 8,
        }
    }

    /// About how many steps it takes to work with it.
    #[inline]
    pub fn cost(&self) -> u64 {
        match self {
            Self::Int(_) | Self::Decimal { .. } => 0,
            Self::Big(_) => 4 + self.bits() / 64 + (self.bits() / 256).pow(2),
            Self::Fraction(_) => self.bits() + (self.bits() / 16).pow(2),
            Self::Text(text) => text.len() as u64 / 32,
        }
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Result<Ordering, Trouble> {
        Ok(match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            _ if self.is_integer() && other.is_integer() => self.big()?.cmp(&other.big()?),
            _ => match self.short().zip(other.short()) {
                Some(((left, left_places), (right, right_places))) => {
                    (left * 10_i128.pow(right_places)).cmp(&(right * 10_i128.pow(left_places)))
                }
                None => {
                    let (left, right) = (self.fraction()?, other.fraction()?);
                    (left.numer() * right.denom()).cmp(&(right.numer() * left.denom()))
                }
            },
        })
    }

    #[inline]
    pub fn apply(&self, operator: Operator, other: &Self) -> Result<Self, Trouble> {
        let quick = self.small().zip(other.small()).and_then(|(left, right)| match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => left.checked_rem(right),
            Operator::Power => left.checked_pow(right.try_into().ok()?),
        });
        quick.map_or_else(|| self.apply_slowly(operator, other), |number| Ok(Self::Int(number)))
    }

    fn apply_slowly(&self, operator: Operator, other: &Self) -> Result<Self, Trouble> {
        let is_integer = self.is_integer() && other.is_integer();
        let most_bits = if is_integer { MOST_BITS } else { MOST_FLOAT_BITS };
        let (left, right) = (self.fraction()?, other.fraction()?);
        let result: Self = match operator {
            _ if self.bits().max(other.bits()) > most_bits => return Err(Trouble::TooLarge),
            Operator::Divide | Operator::Remainder if right.is_zero() => {
                return Err(Trouble::DivisionByZero);
            }
            Operator::Power => {
                let exponent = other.small().and_then(|number| u32::try_from(number).ok());
                let exponent = exponent.ok_or(Trouble::Needs("an exponent from 0 to 2^32-1"))?;
                let bits = left.numer().bits().max(left.denom().bits()) - 1;
                if bits * u64::from(exponent) > most_bits {
                    return Err(Trouble::TooLarge);
                }
                let (above, below) = (left.numer().pow(exponent), left.denom().pow(exponent));
                if is_integer { above.into() } else { BigRational::new_raw(above, below).into() }
            }
            Operator::Remainder => (self.big()? % other.big()?).into(),
            Operator::Add if is_integer => (left.numer() + right.numer()).into(),
            Operator::Subtract if is_integer => (left.numer() - right.numer()).into(),
            Operator::Multiply if is_integer => (left.numer() * right.numer()).into(),
            Operator::Divide if is_integer => (left.numer() / right.numer()).into(),
            Operator::Add => (left + right).into(),
            Operator::Subtract => (left - right).into(),
            Operator::Multiply => (left * right).into(),
            Operator::Divide => (left / right).into(),
        };
        if result.bits() > most_bits { Err(Trouble::TooLarge) } else { Ok(result) }
    }
}

fn short_digits(token: &[u8]) -> i64 {
    let digits = token.iter().filter(|byte| byte.is_ascii_digit());
    let magnitude = digits.fold(0, |number, digit| number * 10 + i64::from(digit - b'0'));
    if token.starts_with(b"-") { -magnitude } else { magnitude }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other) == Ok(Ordering::Equal)
    }
}

impl Eq for Value {}

/// An integer and the float that equals it hash alike.
impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Int(units) | Self::Decimal { units, .. } => units.hash(hasher),
            Self::Big(number) => number.hash(hasher),
            Self::Fraction(number) if number.is_integer() => number.numer().hash(hasher),
            Self::Fraction(number) => (number.numer(), number.denom()).hash(hasher),
            Self::Text(text) => text.hash(hasher),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(out),
            Self::Big(number) => match number.to_string() {
                digits if digits.len() <= 40 => out.write_str(&digits),
                digits => write!(out, "{}... ({} digits)", &digits[..10], digits.len()),
            },
            Self::Decimal { units, places } => {
                out.write_str(&spell_scaled((*units).into(), *places as usize))
            }
            Self::Fraction(number) => write!(out, "{:e}", number.to_f64().unwrap_or(f64::NAN)),
            Self::Text(text) => out.write_str(&quote(text)),
        }
    }
}
