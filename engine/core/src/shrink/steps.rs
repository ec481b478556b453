//! Search patterns that both shrinkers use.

use std::ops::Range;

/// Walks `value` towards `target`. `take` tries a value, and says whether it was adopted.
pub(super) fn lower(value: i128, target: i128, mut take: impl FnMut(i128) -> bool) {
    let (sign, distance) = ((value - target).signum(), (value - target).abs());
    let mut take = |distance: i128| take(target + sign * distance);
    if (0..distance.min(3)).any(&mut take) || distance <= 3 {
        return;
    }
    // Probing first means that a value which is already least costs a few tries, not a search.
    let one_digit_fewer = 10_i128.pow(distance.ilog10()) - 1 - target.abs();
    let probes = [(distance / 2, 1), (one_digit_fewer, 1), (distance - 1, 1), (distance - 2, 2)];
    let Some((mut good, stride)) = probes.into_iter().find(|&(probe, _)| probe > 2 && take(probe))
    else {
        return;
    };
    let mut bad = 2;
    while good - bad > stride {
        // Find the order of magnitude first: most values can be far smaller than they are.
        let middle = match good / bad {
            8.. => bad << ((good / bad).ilog2() / 2),
            _ => bad.midpoint(good),
        };
        let middle = middle + (good - middle) % stride;
        *if middle < good && take(middle) { &mut good } else { &mut bad } = middle;
    }
}

/// Tries stretches of a list: all of it, then halves, and so on down to `finest` items.
///
/// `try_on` gives the list's new length if its edit was adopted.
pub(super) fn sweep(
    mut length: usize,
    finest: usize,
    mut try_on: impl FnMut(Range<usize>) -> Option<usize>,
) {
    let mut chunk = length;
    while chunk >= finest.max(1) {
        // From the back, so that an edit never moves the stretches still to come.
        let mut end = length;
        while end > 0 {
            let start = end.saturating_sub(chunk);
            length = try_on(start..end).unwrap_or(length);
            end = start.min(length);
        }
        chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2).min(length.div_ceil(2)) };
    }
}
