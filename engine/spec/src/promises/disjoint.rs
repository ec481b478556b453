//! Intervals or boxes that share no point with another of their group.

use std::collections::BTreeMap;

use hardcase_core::Source;

/// Along the groups and then along two axes: the first and the last point.
pub type Extent = [[i128; 2]; 3];

/// The axis of each of a promise's terms, and the ends of it that the term gives.
pub fn places(terms: usize) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
    (0..terms).map(move |term| match term + 1 == terms && terms % 2 == 1 {
        true => (0, 0..2),
        false => (1 + term / 2, term % 2..term % 2 + 1),
    })
}

pub fn extent(terms: &[i128]) -> Extent {
    let mut extent = Extent::default();
    for ((axis, ends), &value) in places(terms.len()).zip(terms) {
        extent[axis][ends].fill(value);
    }
    extent
}

/// A sweep along the first axis. What it has met is disjoint along the second, or else has ended.
pub fn holds(mut boxes: Vec<Extent>) -> bool {
    boxes.retain(|extent| extent.iter().all(|[first, last]| first <= last));
    boxes.sort_unstable();
    boxes.chunk_by(|one, other| one[0] == other[0]).all(|group| {
        let mut met = BTreeMap::new();
        for &[_, [left, right], [bottom, top]] in group {
            while let Some((&start, &(end, reach))) = met.range(..=top).next_back()
                && end >= bottom
            {
                if reach >= left {
                    return false;
                }
                met.remove(&start);
            }
            met.insert(bottom, (top, right));
        }
        true
    })
}

/// How many of the `least` boxes fit along each axis.
fn slots(room: Extent, least: [i128; 3]) -> [i128; 3] {
    [0, 1, 2].map(|axis| ((room[axis][1] - room[axis][0] + 1) / least[axis]).max(0))
}

pub fn capacity(room: Extent, least: [i128; 3]) -> i128 {
    slots(room, least).into_iter().fold(1, i128::saturating_mul)
}

/// Cuts `room` into `count` cells, each of at least the `least` size. It must have that capacity.
pub fn cells(room: Extent, least: [i128; 3], count: usize, source: &mut Source) -> Vec<Extent> {
    let (mut cells, mut parts) = (Vec::with_capacity(count), vec![(room, count as i128)]);
    while let Some((room, count)) = parts.pop() {
        if count <= 1 {
            cells.extend((count == 1).then_some(room));
            continue;
        }
        let slots = slots(room, least);
        // Groups are parted first, so that their boxes overlap freely.
        let axis = match slots.map(|slots| slots > 1) {
            [true, ..] => 0,
            [_, true, true] => source.even(1..=2),
            [_, true, false] => 1,
            [_, false, _] => 2,
        };
        let cut = i128::from(source.even(1..=(slots[axis] - 1).min(i64::MAX.into()) as i64));
        let [mut one, mut other] = [room; 2];
        other[axis][0] += cut * least[axis];
        one[axis][1] = other[axis][0] - 1;
        let (fewest, most) = (count - capacity(other, least), capacity(one, least));
        let share = (count * cut / slots[axis]).clamp(fewest.max(1), most.min(count - 1));
        parts.extend([(other, count - share), (one, share)]);
    }
    cells
}
