//! Orders of the ranks from 0, and queries on them.
//!
//! Each quicksort killer follows the sort, and gives every pivot the greatest rank that is left.

use std::collections::VecDeque;

use hardcase_core::Source;

/// `places` lists where the ranks stand, the least first.
fn ranks(places: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
    let mut ranks = vec![0; places.len()];
    places.enumerate().for_each(|(rank, place)| ranks[place] = rank);
    ranks
}

/// Defeats quicksort and quickselect with the pivot at `(l + r) / 2`.
pub fn against_middle_pivot(count: usize) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    (1..count).rev().for_each(|last| places.swap(last / 2, last));
    ranks(places.into_iter())
}

/// Defeats the median of the first, middle and last, where the partition scans from both ends.
pub fn against_median_of_three(count: usize) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    (2..count).rev().step_by(2).for_each(|last| places.swap(last / 2, last - 1));
    ranks(places.into_iter())
}

/// The same where the partition keeps the order of the smaller values, as Lomuto's does.
pub fn against_stable_median(count: usize) -> Vec<usize> {
    let mut front = Vec::from_iter(0..count.div_ceil(2));
    let (mut back, mut taken) = (VecDeque::from_iter(front.len()..count), Vec::new());
    while let Some(last) = back.pop_back() {
        taken.push(last);
        taken.extend(front.pop());
    }
    ranks(Vec::from_iter(front.into_iter().chain(taken.into_iter().rev())).into_iter())
}

/// About root `count` values, each about that often: defeats a split into frequent and rare values.
/// They are steps of a power of two in `0..=most`, so that two lists have values in common.
pub fn root_many_values(most: u64, count: usize, source: &mut Source) -> Vec<u64> {
    let kinds = (count.isqrt().next_power_of_two() as u64).min(most.saturating_add(1));
    let step = 1 << (most / kinds).max(1).ilog2();
    source.repeat(count, |source| source.even(0..=kinds as i64 - 1) as u64 * step)
}

/// Ranges in `0..length` whose right ends swing while the left ones creep on: defeats Mo's algorithm
/// with a bad order or block size.
pub fn zigzag_ranges(length: usize, count: usize, source: &mut Source) -> Vec<[usize; 2]> {
    let last = length.max(1) - 1;
    let mut ranges = Vec::from_iter((0..count).map(|turn| {
        let (start, reach) = (turn * (last / 2) / count, source.even(0..=last / 16));
        [start, if turn % 2 == 0 { start + reach } else { last - reach }]
    }));
    source.shuffle(&mut ranges);
    ranges
}
