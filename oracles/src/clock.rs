//! Decides each cell of the face on its own.

use std::array;

use hardcase_problems::clock::{Face, SIDE, Time};

pub const REACH: &str = "every time of day";

/// The frame's distance from the centre.
const EDGE: i32 = SIDE as i32 / 2;

/// Each stroke, and the way to one of its two neighbours.
const STROKES: [(u8, i32, i32); 4] = [(b'-', 1, 0), (b'|', 0, 1), (b'/', 1, 1), (b'\\', 1, -1)];

pub fn solve(time: &Time) -> Face {
    let (hour, minute) = (f64::from(time.hour), f64::from(time.minute));
    let hour_hand = Hand::new(15, 30.0 * hour + minute / 2.0);
    let minute_hand = Hand::new(21, 6.0 * minute);
    let cell =
        |x, y| minute_hand.at(x, y).or_else(|| hour_hand.at(x, y)).unwrap_or_else(|| dial(x, y));
    array::from_fn(|row| array::from_fn(|column| cell(column as i32 - EDGE, EDGE - row as i32)))
}

/// The face without its hands. From the centre, x runs right and y runs up.
fn dial(x: i32, y: i32) -> u8 {
    let on_frame = x.abs() == EDGE || y.abs() == EDGE;
    match (x, y) {
        (0, 0) => b'*',
        (-1, 23) => b'1',
        (1, 23) => b'2',
        (23, 0) => b'3',
        (0, -23) => b'6',
        (-23, 0) => b'9',
        _ if on_frame && (x + EDGE) % 10 == 0 && (y + EDGE) % 10 == 0 => b'@',
        _ if on_frame => b'X',
        _ => b' ',
    }
}

struct Hand {
    length: i32,
    right: f64,
    up: f64,
}

impl Hand {
    fn new(length: i32, degrees: f64) -> Self {
        let (right, up) = degrees.to_radians().sin_cos();
        Self { length, right, up }
    }

    /// What the hand draws in this cell, if anything.
    fn at(&self, x: i32, y: i32) -> Option<u8> {
        // In integers, since a cell may be exactly at the hand's length.
        let within_length = (1..=self.length * self.length).contains(&(x * x + y * y));
        let ahead = f64::from(x) * self.right + f64::from(y) * self.up > 0.0;
        (within_length && ahead && self.is_on_line(x, y)).then(|| self.stroke(x, y))
    }

    fn stroke(&self, x: i32, y: i32) -> u8 {
        STROKES
            .iter()
            .find(|&&(_, dx, dy)| {
                self.is_on_line(x + dx, y + dy) && self.is_on_line(x - dx, y - dy)
            })
            .map_or(b'o', |&(stroke, ..)| stroke)
    }

    /// At exactly 45 degrees both rules give the diagonal, so rounding may pick either. No line
    /// passes midway between two cells: at these angles a slope is 0, 1, -1 or irrational.
    fn is_on_line(&self, x: i32, y: i32) -> bool {
        let (x, y) = (f64::from(x), f64::from(y));
        if self.right.abs() <= self.up.abs() {
            (x - y * self.right / self.up).abs() < 0.5
        } else {
            (y - x * self.up / self.right).abs() < 0.5
        }
    }
}

/// Estimated nanoseconds.
pub fn steps(_: &Time) -> f64 {
    12.0 * (SIDE * SIDE) as f64
}
