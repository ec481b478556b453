//! Tests every pair of edges.

use hardcase_problems::polygon::{IsSimple, Path, Point};

pub const REACH: &str = "polygons of up to about 700 vertices";

type Edge = (Point, Point);

pub fn solve(path: &Path) -> IsSimple {
    let n = path.len();
    let edge = |i: usize| (path[i], path[if i + 1 == n { 0 } else { i + 1 }]);
    let clash = |i: usize, j: usize| {
        if j == i + 1 {
            doubles_back(edge(i), edge(j))
        } else if (i, j) == (0, n - 1) {
            doubles_back(edge(j), edge(i))
        } else {
            share_a_point(edge(i), edge(j))
        }
    };
    n >= 3
        && (0..n).map(edge).all(|(from, to)| from != to)
        && !(0..n).any(|j| (0..j).any(|i| clash(i, j)))
}

/// Whether an edge and the next share more than their common vertex.
fn doubles_back(first: Edge, next: Edge) -> bool {
    lies_on(first, next.1) || lies_on(next, first.0)
}

fn share_a_point(a: Edge, b: Edge) -> bool {
    let separates = |edge, (p, q): Edge| side(edge, p) * side(edge, q) < 0;
    let holds_an_end = |edge, (p, q): Edge| lies_on(edge, p) || lies_on(edge, q);
    (separates(a, b) && separates(b, a)) || holds_an_end(a, b) || holds_an_end(b, a)
}

fn lies_on((from, to): Edge, point: Point) -> bool {
    let between = |a: i32, b: i32, value| (a.min(b)..=a.max(b)).contains(&value);
    side((from, to), point) == 0 && between(from.x, to.x, point.x) && between(from.y, to.y, point.y)
}

/// 1 to the left of the edge's line, -1 to the right, and 0 on it.
fn side((from, to): Edge, point: Point) -> i64 {
    let offset = |p: Point| (i64::from(p.x - from.x), i64::from(p.y - from.y));
    let ((ax, ay), (bx, by)) = (offset(to), offset(point));
    (ax * by - ay * bx).signum()
}

/// Estimated nanoseconds.
pub fn steps(path: &Path) -> f64 {
    let edges = path.len() as f64;
    let pairs = edges * (edges + 1.0) / 2.0;
    20.0 + 20.0 * pairs
}
