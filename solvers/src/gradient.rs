//! Idea: a square is a gradient when all its 2 by 2 blocks are gradients of one slope, so one pass
//! serves all four directions. Each column keeps the height of its stack of such blocks, which
//! needs nothing from its neighbours and so vectorises. The best side grows by at most 1 a row, so
//! each row is searched for that one size, in leaps.
//!
//! Cost: O(N M) time, and one row of state.
//!
//! Tested against every square, and at full size by planted answers, symmetry and cropping.

use hardcase_problems::gradient::{Area, Picture};

pub fn solve(picture: &Picture) -> Area {
    let mut heights = vec![0; picture.columns - 1];
    let mut side = 1;
    for row in 1..picture.rows {
        // Every height starts at 0, so the row that stands in above the first is of no account.
        let rows = [row.saturating_sub(2), row - 1, row].map(|row| picture.row(row));
        stack_blocks(&mut heights, rows);
        // A square one pixel larger is `side` blocks wide.
        side += usize::from(holds_square(&heights, picture.row(row), side));
    }
    (side * side) as Area
}

/// Puts the blocks between `upper` and `lower` at the foot of the stacks. The loop has no branch.
fn stack_blocks(heights: &mut [u16], [above, upper, lower]: [&[u16]; 3]) {
    let blocks = heights.len();
    let (above, upper, lower) = (&above[..blocks], &upper[..=blocks], &lower[..=blocks]);
    let (upper_right, lower_right) = (&upper[1..][..blocks], &lower[1..][..blocks]);
    let step = |from: u16, to: u16| i32::from(to) - i32::from(from);
    for j in 0..blocks {
        let (down, across) = (step(upper[j], lower[j]), step(upper[j], upper_right[j]));
        let is_plane = step(lower[j], lower_right[j]) == across;
        let has_direction = (down == 0) | (across == 0) | (down == across) | (down == -across);
        let same_slope = step(above[j], upper[j]) == down;
        heights[j] = (heights[j] * u16::from(same_slope) + 1) * u16::from(is_plane & has_direction);
    }
}

/// Whether `size` stacks in a row are that high, and have one slope along their `foot`.
///
/// Each window is tested from its right end, and the next one starts past the fault.
fn holds_square(heights: &[u16], foot: &[u16], size: usize) -> bool {
    let too_low = |j: usize| usize::from(heights[j]) < size;
    let bends_after =
        |j: usize| u32::from(foot[j]) + u32::from(foot[j + 2]) != 2 * u32::from(foot[j + 1]);
    let mut start = 0;
    while start + size <= heights.len() {
        let last = start + size - 1;
        match (start..last + 1).rfind(|&j| too_low(j) || (j < last && bends_after(j))) {
            Some(fault) => start = fault + 1,
            None => return true,
        }
    }
    false
}
