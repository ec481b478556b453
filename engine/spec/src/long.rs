//! Integers of any length. They are kept as they are written, so that reading, comparing and adding
//! take linear time.

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::value::{Trouble, Worked};

/// Of a constant.
pub const MOST_DIGITS: usize = 2_000_000;
/// Of one that has to be multiplied out, not counting the zeros at its end.
const MOST_MULTIPLIED: usize = 200_000;

/// Whether it is negative, and its digits.
pub fn split(number: &[u8]) -> (bool, &[u8]) {
    number.strip_prefix(b"-").map_or((false, number), |digits| (true, digits))
}

/// With no leading zero, and no sign before a zero.
pub fn joined(is_negative: bool, digits: &[u8]) -> Vec<u8> {
    match digits.iter().position(|&digit| digit != b'0') {
        Some(start) => [&b"-"[..usize::from(is_negative)], &digits[start..]].concat(),
        None => b"0".to_vec(),
    }
}

/// The one exact spelling of `token`, if it is an integer.
pub fn tidied(token: &[u8]) -> Option<Vec<u8>> {
    let (is_negative, digits) = token.strip_prefix(b"+").map_or(split(token), |rest| (false, rest));
    let is_integer = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    is_integer.then(|| joined(is_negative, digits))
}

pub fn compare(one: &[u8], other: &[u8]) -> Ordering {
    let ((is_negative, a), (other_is_negative, b)) = (split(one), split(other));
    let by_size = (a.len(), a).cmp(&(b.len(), b));
    other_is_negative.cmp(&is_negative).then(if is_negative { by_size.reverse() } else { by_size })
}

pub fn negated(number: &[u8]) -> Vec<u8> {
    let (is_negative, digits) = split(number);
    joined(!is_negative, digits)
}

pub fn add(one: &[u8], other: &[u8]) -> Vec<u8> {
    let mut sides = [split(one), split(other)];
    sides.sort_by_key(|&(_, digits)| (digits.len(), digits));
    let [(lesser_is_negative, lesser), (is_negative, greater)] = sides;
    let sign = if lesser_is_negative == is_negative { 1 } else { -1 };
    let (mut digits, mut lesser, mut carry) = ([b"0", greater].concat(), lesser.iter().rev(), 0);
    for digit in digits.iter_mut().rev() {
        let more = lesser.next().map_or(0, |own| (own - b'0') as i8);
        let total = (*digit - b'0') as i8 + sign * more + carry;
        (*digit, carry) = (b'0' + total.rem_euclid(10) as u8, total.div_euclid(10));
    }
    joined(is_negative, &digits)
}

/// From 0 up, as for any other integer.
pub fn remainder(number: &[u8], divisor: i128) -> Worked<i128> {
    match divisor {
        0 => return Err(Trouble::DivisionByZero),
        1..=0xFFFF_FFFF_FFFF_FFFF => {}
        _ => return Err(Trouble::BadDivisor),
    }
    let (is_negative, digits) = split(number);
    let rest =
        digits.iter().fold(0, |rest, digit| (rest * 10 + i128::from(digit - b'0')) % divisor);
    Ok(if is_negative { (divisor - rest) % divisor } else { rest })
}

/// The product of each number raised to its exponent. `None` if that is too long.
pub fn product(powers: &[(&[u8], usize)]) -> Option<Vec<u8>> {
    let (mut product, mut zeros) = (BigInt::from(1), 0_usize);
    for &(number, exponent) in powers {
        let end = number.iter().rposition(|&digit| digit != b'0').map_or(1, |last| last + 1);
        let base = BigInt::parse_bytes(number.get(..end).filter(|_| end <= MOST_MULTIPLIED)?, 10)?;
        let bits = (base.bits().saturating_sub(1) as usize).checked_mul(exponent)?;
        (bits / 3 <= MOST_MULTIPLIED).then_some(())?;
        product *= base.pow(exponent.try_into().ok()?);
        zeros = zeros.checked_add((number.len() - end).checked_mul(exponent)?)?;
    }
    let digits = (zeros <= MOST_DIGITS).then(|| product.to_string() + &"0".repeat(zeros))?;
    tidied(digits.as_bytes()).filter(|digits| digits.len() <= MOST_DIGITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_short_integers() {
        let numbers = [-1000_i128, -999, -101, -10, -9, -1, 0, 1, 7, 10, 99, 100, 901, 1200];
        let spelt = |number: i128| number.to_string().into_bytes();
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            assert_eq!(compare(&spelt(a), &spelt(b)), a.cmp(&b));
            assert_eq!(add(&spelt(a), &negated(&spelt(b))), spelt(a - b));
            assert_eq!(product(&[(&spelt(a), 3), (&spelt(b), 1)]), Some(spelt(a.pow(3) * b)));
            assert_eq!(remainder(&spelt(a), b).ok(), (b > 0).then(|| a.rem_euclid(b)));
        }
    }
}
