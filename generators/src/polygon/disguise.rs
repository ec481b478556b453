//! Maps that keep the answer. Each is left out if the result would not fit the limits.

use hardcase_core::Source;
use hardcase_problems::polygon::{LARGEST_COORDINATE, Path, Point, bounds, mapped};

use super::touch::start_anywhere;

const WIDEST: i32 = LARGEST_COORDINATE - 1;

/// Puts grid points inside the edges, and makes a miss by one step a narrow one.
pub fn magnified(source: &mut Source, path: Path) -> Path {
    let (width, height) = extent(&path);
    let factor = source.pick(&[1, 2, 2, 3, 6, 100, WIDEST]).min(WIDEST / width.max(height));
    let low = bounds(&path).0;
    mapped(&path, |x, y| ((x - low.x) * factor, (y - low.y) * factor))
}

pub fn disguised(source: &mut Source, path: Path) -> Path {
    let mut path = match source.branch(6) {
        0 | 1 => path,
        2 => sheared(path, source.pick(&[1, -1, 2, -3])),
        3 => rotated(path, source.pick(&[(1, 1), (2, 1), (4, 3)])),
        4 => slivered(source, path),
        _ => stretched(&path),
    };
    let symmetry = source.even(0..=7);
    for Point { x, y } in &mut path {
        let (across, up) = if symmetry & 1 == 0 { (*x, *y) } else { (*y, *x) };
        *x = if symmetry & 2 == 0 { across } else { -across };
        *y = if symmetry & 4 == 0 { up } else { -up };
    }
    start_anywhere(source, &mut path);
    placed(source, path)
}

pub fn sheared(path: Path, slope: i32) -> Path {
    if_it_fits(mapped(&path, |x, y| (x, y + slope * x)), path)
}

/// Shears along each axis in turn. The area stays as it is while the length fills the range.
pub fn slivered(source: &mut Source, mut path: Path) -> Path {
    for last in [false, false, true] {
        let (low, (width, height)) = (bounds(&path).0, extent(&path));
        let steepest = (WIDEST - height) / width.max(1);
        let slope = if last { steepest } else { source.even(1..=30).min(steepest) };
        path = mapped(&path, |x, y| (y - low.y + slope * (x - low.x), x - low.x));
    }
    path
}

/// Moves the path inside the limits, often against them.
pub fn placed(source: &mut Source, mut path: Path) -> Path {
    let (low, high) = bounds(&path);
    let mut shift = |low: i32, high: i32| match source.branch(4) {
        0 | 1 => 1 - low,
        2 => LARGEST_COORDINATE - high,
        _ => 1 - low + source.even(0..=WIDEST - (high - low)),
    };
    let (right, up) = (shift(low.x, high.x), shift(low.y, high.y));
    for point in &mut path {
        *point = Point { x: point.x + right, y: point.y + up };
    }
    path
}

/// Turns by the angle of a vector, and magnifies by its length.
fn rotated(path: Path, (cos, sin): (i32, i32)) -> Path {
    if_it_fits(mapped(&path, |x, y| (cos * x - sin * y, sin * x + cos * y)), path)
}

fn stretched(path: &[Point]) -> Path {
    let (low, (width, height)) = (bounds(path).0, extent(path));
    let (across, up) = (WIDEST / width.max(1), WIDEST / height.max(1));
    mapped(path, |x, y| ((x - low.x) * across, (y - low.y) * up))
}

fn if_it_fits(changed: Path, original: Path) -> Path {
    let (width, height) = extent(&changed);
    if width.max(height) <= WIDEST { changed } else { original }
}

fn extent(path: &[Point]) -> (i32, i32) {
    let (low, high) = bounds(path);
    (high.x - low.x, high.y - low.y)
}
