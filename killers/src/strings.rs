//! Words over the first letters of the alphabet, and the substrings that are worth comparing.

use std::collections::HashMap;

use hardcase_core::Source;

/// From this length on, a block of Thue-Morse and its complement collide modulo 2^64.
const THUE_MORSE_BLOCK: usize = 1024;
/// The length of each word of a [`colliding_pair`].
pub const COLLIDING_LENGTH: usize = 128;

const USUAL_MODULI: [i64; 4] = [1_000_000_007, 998_244_353, 1_000_000_009, 2_147_483_647];
const USUAL_BASES: [i64; 24] = [
    31,
    131,
    257,
    911_382_323,
    13_331,
    233,
    29,
    37,
    53,
    26,
    27,
    256,
    137,
    127,
    101,
    311,
    313,
    1_331,
    911,
    1_009,
    10_007,
    100_003,
    1_000_003,
    19_260_817,
];

fn word(length: usize, letter: impl Fn(usize) -> u32) -> Vec<u8> {
    (0..length).map(|place| b'a' + letter(place) as u8).collect()
}

/// Defeats a polynomial hash modulo 2^64 with any odd base.
pub fn thue_morse(length: usize) -> Vec<u8> {
    word(length, |place| place.count_ones() % 2)
}

/// The complement in whole blocks, which has the same hash as [`thue_morse`] of that length.
pub fn thue_morse_twin(length: usize) -> Vec<u8> {
    let blocks = length - length % THUE_MORSE_BLOCK;
    word(length, |place| (place.count_ones() + u32::from(place < blocks)) % 2)
}

/// Defeats a failure link that is followed only once, and suffix sorts that stop doubling early.
pub fn fibonacci(length: usize) -> Vec<u8> {
    let (mut word, mut earlier) = (b"ab".to_vec(), 1);
    while word.len() < length {
        let current = word.len();
        word.extend_from_within(..earlier);
        earlier = current;
    }
    word.truncate(length);
    word
}

/// `abacabadabacaba`: defeats bounds on nested borders and nested palindromes.
pub fn zimin(length: usize) -> Vec<u8> {
    word(length, |place| (place + 1).trailing_zeros().min(25))
}

/// `aaa…ab`: defeats a search that starts over after each mismatch.
pub fn long_borders(length: usize) -> Vec<u8> {
    word(length, |place| u32::from(place + 1 == length))
}

/// `aaa…b…aaa`, with the `b` at `shift` past the middle. Defeats comparing from either end or at a
/// few places, and an even base modulo 2^64.
pub fn one_middle_difference(length: usize, shift: usize) -> Vec<u8> {
    word(length, |place| u32::from(place == (length / 2 + shift) % length))
}

/// Runs of `a`, each closed by a `b`: defeats checking each match again, and missing overlaps.
pub fn periodic(length: usize, period: usize) -> Vec<u8> {
    word(length, |place| u32::from(period > 1 && place % period == period - 1))
}

/// Two words with the same hash, when letter `i` is multiplied by `base^i`. Reverse both for a hash
/// by Horner's rule. Close powers are paired until 16 small differences are left, of which two sets
/// have the same sum if the modulus has about 32 bits.
pub fn colliding_pair(base: i64, modulus: i64) -> Option<[Vec<u8>; 2]> {
    let next =
        |&power: &i64| Some((i128::from(power) * i128::from(base) % i128::from(modulus)) as i64);
    let powers = std::iter::successors(Some(1), next).take(COLLIDING_LENGTH);
    let mut sums =
        Vec::from_iter(powers.zip(0..).map(|(power, place)| (power, vec![(place, true)])));
    while sums.len() > 16 {
        sums.sort();
        let differences = sums.as_chunks().0.iter().map(|[(less, taken), (more, added)]| {
            let taken = taken.iter().map(|&(place, is_added): &(usize, bool)| (place, !is_added));
            (more - less, taken.chain(added.iter().copied()).collect())
        });
        sums = differences.collect();
    }
    sums.sort();
    let members =
        |set: u16| sums.iter().enumerate().filter(move |(place, _)| set >> place & 1 == 1);
    let total = |set| members(set).map(|(_, (sum, _))| sum).sum::<i64>();
    let mut seen = HashMap::new();
    let (one, other) = (0..=u16::MAX).find_map(|set| Some((set, seen.insert(total(set), set)?)))?;
    let mut pair = [(); 2].map(|()| vec![b'a'; COLLIDING_LENGTH]);
    for (set, is_turned) in [(one & !other, false), (other & !one, true)] {
        for &(place, is_added) in members(set).flat_map(|(_, (_, terms))| terms) {
            pair[usize::from(is_added != is_turned)][place] = b'b';
        }
    }
    Some(pair)
}

/// Defeats one hash with a fixed, usual base and modulus. Words `2i` and `2i + 1` collide.
pub fn colliding_word(index: usize) -> Vec<u8> {
    let (side, is_horner, hash) = (index % 2, (index / 2).is_multiple_of(2), index / 4);
    let base = USUAL_BASES[hash / USUAL_MODULI.len() % USUAL_BASES.len()];
    let pair = colliding_pair(base, USUAL_MODULI[hash % USUAL_MODULI.len()]);
    let mut word = pair.map_or(vec![b'a'; COLLIDING_LENGTH], |pair| pair[side].clone());
    if is_horner {
        word.reverse();
    }
    word
}

/// All of [`colliding_word`], end to end and over again.
pub fn colliding_words(length: usize) -> Vec<u8> {
    let count = length.div_ceil(COLLIDING_LENGTH).min(4 * USUAL_BASES.len() * USUAL_MODULI.len());
    Vec::from_iter((0..count).flat_map(colliding_word)).into_iter().cycle().take(length).collect()
}

/// Two substrings of one length, from places that count from 0.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub starts: [usize; 2],
    pub length: usize,
}

/// Blocks of a power of two: in Thue-Morse, half are equal and the rest only seem so.
pub fn aligned_blocks(text: usize, source: &mut Source) -> Probe {
    let most = (text / 2).max(1).ilog2();
    let length = 1 << source.even(most.min(THUE_MORSE_BLOCK.ilog2())..=most);
    Probe { starts: [(); 2].map(|()| source.even(0..=(text / length).max(1) - 1) * length), length }
}

/// Long stretches that lie a multiple of `period` apart, so that they agree for long.
pub fn long_overlaps(text: usize, period: usize, source: &mut Source) -> Probe {
    let length = source.even(text / 4..=text / 2).max(1);
    let first = source.even(0..=text.saturating_sub(length));
    let last = text.saturating_sub(length + first % period) / period;
    Probe { starts: [first, first % period + source.even(0..=last) * period], length }
}

/// A word of [`colliding_words`] with its partner, or now and then with itself.
pub fn partners(text: usize, source: &mut Source) -> Probe {
    let first = 2 * source.even(0..=(text / (2 * COLLIDING_LENGTH)).max(1) - 1);
    let words = [first, first + usize::from(source.chance(3, 4))];
    Probe { starts: words.map(|word| word * COLLIDING_LENGTH), length: COLLIDING_LENGTH }
}
