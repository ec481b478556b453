//! Tests every pixel of every square against each of the four formulas.

use hardcase_problems::gradient::{Area, Picture};

pub const REACH: &str = "pictures of up to about 25 by 25";

/// What K is multiplied by, as the coefficients of i and j.
const FORMULAS: [(i64, i64); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

pub fn solve(picture: &Picture) -> Area {
    let mut largest = 0;
    for side in 1..=picture.rows.min(picture.columns) {
        for top in 0..=picture.rows - side {
            for left in 0..=picture.columns - side {
                let shade =
                    |i, j| i64::from(picture.shades[(top + i) * picture.columns + left + j]);
                if FORMULAS.iter().any(|&formula| follows(formula, side, shade)) {
                    largest = side;
                }
            }
        }
    }
    (largest * largest) as Area
}

/// The corner fixes S, and a neighbour of the corner fixes K.
fn follows((of_i, of_j): (i64, i64), side: usize, shade: impl Fn(usize, usize) -> i64) -> bool {
    let s = shade(0, 0);
    let k = match (side, of_i) {
        (1, _) => 0,
        (_, 0) => shade(0, 1) - s,
        _ => shade(1, 0) - s,
    };
    (0..side).all(|i| (0..side).all(|j| shade(i, j) == s + k * (of_i * i as i64 + of_j * j as i64)))
}

/// Estimated nanoseconds, if no test of a square ends early.
pub fn steps(picture: &Picture) -> f64 {
    let for_side = |side: usize| {
        let squares = (picture.rows - side + 1) * (picture.columns - side + 1);
        squares as f64 * (20.0 + 6.0 * (side * side) as f64)
    };
    20.0 + (1..=picture.rows.min(picture.columns)).map(for_side).sum::<f64>()
}
