//! Integer types, and turning digits into them quickly.

/// Any built-in integer type, for values that fit in an `i64`.
pub trait Int: Copy + TryFrom<i64> + TryInto<i64> {}

impl<T: Copy + TryFrom<i64> + TryInto<i64>> Int for T {}

#[inline(always)]
pub(crate) fn widen<T: Int>(value: T) -> i64 {
    value.try_into().ok().expect("values and bounds must fit in an i64")
}

#[inline(always)]
pub(crate) fn narrow<T: Int>(value: i64) -> T {
    T::try_from(value).ok().expect("the value lies between two bounds of this type")
}

/// The value and length of the digits that `window` starts with, if there are 1 to 15 of them,
/// with no leading zero. Eight bytes are handled at once, with no branch for each digit.
#[inline(always)]
pub(crate) fn leading_digits(window: &[u8; 16]) -> Option<(i64, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
    let both = u128::from_le_bytes(*window);
    let (mut value, mut length) = digits_of_word(both as u64);
    if length == 8 {
        let (rest, more) = digits_of_word((both >> 64) as u64);
        value = value * POWERS.get(more)? + rest;
        length += more;
    }
    (length == 1 || (length > 1 && window[0] != b'0')).then_some((value as i64, length))
}

/// As [`leading_digits`], followed by a point and `places` digits, in units of the last place.
#[inline(always)]
pub(crate) fn leading_decimal(window: &[u8; 16], places: usize) -> Option<(i64, usize)> {
    let (whole, point) = leading_digits(window)?;
    let [b'.', rest @ ..] = &window[point..] else { return None };
    let value = rest.get(..places)?.iter().try_fold(whole, |value, digit| {
        digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
    })?;
    (places > 0).then_some((value, point + 1 + places))
}

#[inline(always)]
fn digits_of_word(word: u64) -> (u64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = word ^ (EACH * 0x30);
    let not_digits = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    let length = not_digits.trailing_zeros() / 8;
    let aligned = digits.unbounded_shl(64 - 8 * length);
    let pairs = (aligned.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(1 + (10_000 << 32)) >> 32, length as usize)
}

/// Reads `token` as a number of units of 10^-`places`, and says whether it is spelt the one exact
/// way: no `+`, leading zero or `-0`, and all the places. Values past `i128` saturate.
pub(crate) fn parse_scaled(token: &[u8], places: usize) -> Option<(i128, bool)> {
    let (negative, unsigned) = match token {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, token),
    };
    let (whole, fraction) = match unsigned.iter().position(|&byte| byte == b'.') {
        Some(point) if places > 0 => (&unsigned[..point], &unsigned[point + 1..]),
        _ => (unsigned, &[][..]),
    };
    let (kept, surplus) = fraction.split_at(fraction.len().min(places));
    if whole.len() + fraction.len() == 0
        || !whole.iter().chain(kept).all(u8::is_ascii_digit)
        || surplus.iter().any(|&byte| byte != b'0')
    {
        return None;
    }
    let digits = whole.iter().chain(kept).chain(std::iter::repeat_n(&b'0', places - kept.len()));
    let magnitude = digits.fold(0_i128, |value, digit| {
        value.saturating_mul(10).saturating_add(i128::from(digit - b'0'))
    });
    let exact = token[0] != b'+'
        && fraction.len() == places
        && matches!(whole, [_] | [b'1'..=b'9', ..])
        && !(negative && magnitude == 0);
    Some((if negative { -magnitude } else { magnitude }, exact))
}

/// Spells `value` units of 10^-`places`.
pub fn spell_scaled(value: i128, places: usize) -> String {
    let mut digits = format!("{:0width$}", value.unsigned_abs(), width = places + 1);
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    if value < 0 {
        digits.insert(0, '-');
    }
    digits
}

/// The same with no zeros at the end, beyond `least` places.
pub fn spell_short(mut value: i128, mut places: usize, least: usize) -> String {
    while places > least && value % 10 == 0 {
        (value, places) = (value / 10, places - 1);
    }
    spell_scaled(value, places)
}
