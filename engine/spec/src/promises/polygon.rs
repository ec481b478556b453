//! Simple and convex polygons, with exact arithmetic.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use hardcase_core::Source;
use hardcase_killers::points::convex_corners;

pub type Point = [i128; 2];

/// No coordinate is this far from zero, so that a cross product fits.
pub const REACH: i128 = 1 << 62;

/// `Greater` if the way from `a` over `b` to `c` turns left.
fn turn(a: Point, b: Point, c: Point) -> Ordering {
    ((b[0] - a[0]) * (c[1] - a[1])).cmp(&((b[1] - a[1]) * (c[0] - a[0])))
}

fn turn_at(corners: &[Point], at: usize) -> Ordering {
    let count = corners.len();
    turn(corners[(at + count - 1) % count], corners[at], corners[(at + 1) % count])
}

/// The turn at the least corner, which is the way that a simple polygon goes round.
pub fn direction(corners: &[Point]) -> Ordering {
    let least = (0..corners.len()).min_by_key(|&at| corners[at]);
    least.map_or(Ordering::Equal, |at| turn_at(corners, at))
}

/// With no three corners in a line.
pub fn is_convex(corners: &[Point]) -> bool {
    let (count, way) = (corners.len(), direction(corners));
    let rises = |at: usize| corners[at % count] < corners[(at + 1) % count];
    way.is_ne()
        && (0..count).all(|at| turn_at(corners, at) == way)
        && (0..count).filter(|&at| rises(at) != rises(at + 1)).count() == 2
}

/// Its lesser end first. Sides are ordered from bottom to top, where the later one starts.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side(Point, Point);

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 < other.0 {
            return other.cmp(self).reverse();
        }
        turn(other.0, other.1, self.0).then(turn(other.0, other.1, self.1))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Side {
    /// Whether they share more than a corner of both.
    fn meets(self, other: Self) -> bool {
        let inside = |side: Self, point| {
            side.0 < point && point < side.1 && turn(side.0, side.1, point).is_eq()
        };
        let touches = |side, by: Self| inside(side, by.0) || inside(side, by.1);
        let parts = |side: Self, by: Self| {
            let [one, two] = [by.0, by.1].map(|end| turn(side.0, side.1, end));
            one.is_ne() && one == two.reverse()
        };
        touches(self, other) || touches(other, self) || (parts(self, other) && parts(other, self))
    }
}

/// Shamos and Hoey's sweep: two sides that meet are neighbours at some time before they do.
pub fn is_simple(corners: &[Point]) -> bool {
    let count = corners.len();
    if count < 3 || BTreeSet::from_iter(corners).len() < count {
        return false;
    }
    let mut events = Vec::with_capacity(2 * count);
    for (at, &one) in corners.iter().enumerate() {
        let other = corners[(at + 1) % count];
        let side = Side(one.min(other), one.max(other));
        events.extend([(side.0, true, side), (side.1, false, side)]);
    }
    events.sort_by_key(|&(point, starts, _)| (point, starts));
    let mut open = BTreeSet::<Side>::new();
    events.into_iter().all(|(_, starts, side)| {
        if !starts {
            open.remove(&side);
        }
        let (below, above) =
            (open.range(..side).next_back().copied(), open.range(side..).next().copied());
        match starts {
            true => {
                below.into_iter().chain(above).all(|other| !side.meets(other)) && open.insert(side)
            }
            false => below.zip(above).is_none_or(|(below, above)| !below.meets(above)),
        }
    })
}

/// The most corners that `convex` gives within these widths, up to `count`.
pub fn most_corners(widths: [i64; 2], count: usize) -> usize {
    convex_corners(widths[0].min(widths[1]), count).len().min(count)
}

/// Some corners of a round polygon, stretched to the widths. `None` if so many do not fit.
pub fn convex(widths: [i64; 2], count: usize, source: &mut Source) -> Option<Vec<Point>> {
    let all = convex_corners(widths[0].min(widths[1]), count + source.even(0..=count.min(40) + 8));
    let width = all.iter().map(|corner| corner[0]).max()?;
    let mut places = Vec::from_iter(0..all.len());
    source.shuffle(&mut places);
    let places = places.get_mut(..count)?;
    places.sort_unstable();
    let stretch =
        |corner: [i64; 2]| [0, 1].map(|axis| i128::from(corner[axis] * (widths[axis] / width)));
    Some(places.iter().map(|&place| stretch(all[place])).collect())
}

/// Different random points, joined in a fan or in two chains. `None` if so many do not fit.
pub fn simple(widths: [i64; 2], count: usize, source: &mut Source) -> Option<Vec<Point>> {
    let [columns, rows] = widths.map(|width| i128::from(width) + 1);
    if count < 3 || count as i128 > columns * rows {
        return None;
    }
    let mut points = BTreeSet::new();
    source.repeat(count, |source| {
        points.insert(widths.map(|width| i128::from(source.even(0..=width))))
    });
    let mut spare = (0..).map(|cell| [cell / rows, cell % rows]);
    while points.len() < count {
        points.extend(spare.next());
    }
    let mut points = Vec::from_iter(points);
    let (first, last) = (points[0], points[count - 1]);
    if source.chance(1, 2) {
        points[1..].sort_by(|&one, &other| turn(first, other, one));
        // The last ray is walked back towards the first point.
        let end = points[count - 1];
        let ray =
            points[1..].iter().rev().take_while(|&&point| turn(first, end, point).is_eq()).count();
        points[count - ray..].reverse();
        return Some(points);
    }
    let has_upper = points.iter().any(|&point| turn(first, last, point).is_gt());
    let side = if has_upper { Ordering::Greater } else { Ordering::Less };
    let (back, mut forth): (Vec<_>, Vec<_>) =
        points.into_iter().partition(|&point| turn(first, last, point) == side);
    forth.extend(back.into_iter().rev());
    Some(forth)
}
