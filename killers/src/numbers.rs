//! Numbers up to `most`, the most telling first. A list may be shorter than the `count` asked for.

/// Each is the least that passes Miller-Rabin for some well-known set of bases: the first primes,
/// 2, 7 and 61, and so on.
const LEAST_FOR_THEIR_BASES: [u64; 17] = [
    3_825_123_056_546_413_051,
    341_550_071_728_321,
    3_474_749_660_383,
    2_152_302_898_747,
    3_215_031_751,
    25_326_001,
    46_856_248_255_981,
    1_122_004_669_633,
    4_759_123_141,
    118_670_087_467,
    1_373_653,
    9_080_191,
    19_471_033,
    170_584_961,
    2_047,
    121,
    781,
];
/// The bases that are enough for 64 bits, and those that are enough for 32.
const USUAL_BASES: [u64; 9] = [1_795_265_022, 9_780_504, 450_775, 28_178, 9_375, 325, 61, 7, 2];
const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
const USUAL_MODULI: [u64; 4] = [1_000_000_007, 998_244_353, 1_000_000_009, 1_000_003];

/// Whether odd `number` passes one round of Miller-Rabin.
fn passes(number: u64, base: u64) -> bool {
    let times =
        |one: u64, other: u64| (u128::from(one) * u128::from(other) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
        if odd >> bit & 1 == 1 { times(times(power, power), base) } else { times(power, power) }
    });
    let mut squares =
        std::iter::successors(Some(power), |&power| Some(times(power, power))).take(twos as usize);
    power == 1 || squares.any(|square| square == number - 1)
}

pub fn is_prime(number: u64) -> bool {
    let enough = if number >> 32 == 0 { 5 } else { 12 };
    match SMALL_PRIMES.into_iter().find(|&prime| number.is_multiple_of(prime)) {
        Some(prime) => number == prime,
        None => number > 1 && SMALL_PRIMES[..enough].iter().all(|&base| passes(number, base)),
    }
}

/// Defeats trial division, and products that overflow.
pub fn large_primes(most: u64, count: usize) -> Vec<u64> {
    (2..=most).rev().filter(|&number| is_prime(number)).take(count).collect()
}

/// Defeats `i * i < n`, a rounded square root, and Pollard's rho with no check for squares.
pub fn prime_squares(most: u64, count: usize) -> Vec<u64> {
    large_primes(most.isqrt(), count).into_iter().map(|prime| prime * prime).collect()
}

/// Two large factors: defeats trial division that stops at a cube root, and slow factoring.
pub fn semiprimes(most: u64, count: usize) -> Vec<u64> {
    let lesser = large_primes(most.isqrt() / 8 * 7, count);
    let greater = large_primes(lesser.first().map_or(0, |prime| most / prime), count);
    lesser.into_iter().zip(greater).map(|(one, other)| one * other).collect()
}

/// Defeats Fermat's test. Three of each four have no small factor: they are Chernick's.
pub fn carmichael(most: u64, count: usize) -> Vec<u64> {
    let factors = (1..=((most / 1_296) as f64).cbrt() as u64 + 1)
        .rev()
        .map(|k| [6 * k + 1, 12 * k + 1, 18 * k + 1]);
    let products = factors.filter(|factors| factors.iter().all(|&factor| is_prime(factor)));
    let large = products.filter_map(|factors| factors.into_iter().try_fold(1, u64::checked_mul));
    let large = large.filter(|&number| number <= most).take(count - count / 4);
    let small =
        [561, 1_105, 2_465, 2_821, 6_601, 8_911].into_iter().filter(|&number| number <= most);
    large.chain(small).take(count).collect()
}

/// Defeats Miller-Rabin with too few bases. After the famous ones come products `p (2p - 1)`, for
/// which a quarter of all bases lie, so that few random rounds fail too.
pub fn strong_pseudoprimes(most: u64, count: usize) -> Vec<u64> {
    let factors = (3..=(most / 2).isqrt()).rev().filter(|factor| factor % 4 == 3);
    let made = factors.filter(|&factor| is_prime(factor) && is_prime(2 * factor - 1));
    let famous = LEAST_FOR_THEIR_BASES.into_iter().filter(|&number| number <= most);
    famous.chain(made.map(|factor| factor * (2 * factor - 1))).take(count).collect()
}

/// Defeats Miller-Rabin where a base is a multiple of the number. The primes come first.
pub fn divisors_of_bases(most: u64, count: usize) -> Vec<u64> {
    let divisors = USUAL_BASES.into_iter().flat_map(|base| {
        let small = (1..=base.isqrt()).filter(move |&divisor| base.is_multiple_of(divisor));
        small.flat_map(move |divisor| [divisor, base / divisor])
    });
    let mut all =
        Vec::from_iter(divisors.chain(SMALL_PRIMES).chain([0]).filter(|&number| number <= most));
    all.sort_by_key(|&number| std::cmp::Reverse((is_prime(number), number)));
    all.dedup();
    all.truncate(count);
    all
}

/// Those with the most divisors: defeats work for each pair of divisors, and short arrays of them.
pub fn highly_composite(most: u64, count: usize) -> Vec<u64> {
    // Each has its number of divisors, its value and its last exponent, which the next cannot pass.
    let mut all = vec![(1_u64, 1_u64, u64::BITS)];
    let mut latest = 0;
    for prime in SMALL_PRIMES {
        for place in std::mem::replace(&mut latest, all.len())..all.len() {
            let (divisors, value, last) = all[place];
            all.extend((1..=last).map_while(|exponent| {
                let value = value
                    .checked_mul(prime.checked_pow(exponent)?)
                    .filter(|&value| value <= most)?;
                Some((divisors * u64::from(exponent + 1), value, exponent))
            }));
        }
    }
    all.sort_unstable_by_key(|&(divisors, value, _)| (std::cmp::Reverse(divisors), value));
    all.into_iter().take(count.min(20)).map(|(_, value, _)| value).collect()
}

/// On both sides of a square, the usual moduli and the powers of two and ten: defeats rounded roots
/// and logarithms, a missing reduction, and a type that is one bit short.
pub fn near_powers(most: u64, count: usize) -> Vec<u64> {
    let powers =
        |base: u64| (1..=most.max(1).ilog(base)).rev().map(move |exponent| base.pow(exponent));
    let moduli = USUAL_MODULI.into_iter().flat_map(|modulus| [modulus, most / modulus * modulus]);
    let centres = [most.isqrt().pow(2)].into_iter().chain(powers(2).take(2)).chain(moduli);
    let centres = centres.chain(powers(2).skip(2)).chain(powers(10));
    let near =
        centres.flat_map(|centre| [centre.saturating_sub(1), centre, centre.saturating_add(1)]);
    near.filter(|&number| number <= most).take(count).collect()
}

/// Several lists in one, taking from each in turn.
pub fn interleaved(lists: &[Vec<u64>]) -> Vec<u64> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest)
        .flat_map(|place| lists.iter().filter_map(move |list| list.get(place).copied()))
        .collect()
}
