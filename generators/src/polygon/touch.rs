//! Spoils a path by the shortest move of a vertex, so that there is often just one touch.

use hardcase_core::Source;
use hardcase_problems::polygon::{Path, Point, bounds, gcd, turn};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    OnEdge,
    VisitedTwice,
    DoublingBack,
    Overlap,
}

/// Makes the path touch itself. If there is no room for that, leaves it and gives false.
pub fn touch(source: &mut Source, path: &mut Path) -> bool {
    use Touch::{DoublingBack, OnEdge, Overlap, VisitedTwice};
    let kind = source.pick(&[OnEdge, OnEdge, OnEdge, VisitedTwice, DoublingBack, Overlap]);
    start_anywhere(source, path);
    let edges = if kind == DoublingBack { 1..2 } else { 1..path.len() - 1 };
    let Some((edge, point)) = landing(path, 0, edges, kind == VisitedTwice) else { return false };
    path[0] = point;
    if kind == Overlap
        && edge > 1
        && let Some((_, point)) = landing(path, 1, edge..edge + 1, false)
    {
        path[1] = point;
    }
    true
}

/// Moves a vertex to one step short of an edge or another vertex, or now and then one step past.
pub fn near_miss(source: &mut Source, path: &mut Path) {
    start_anywhere(source, path);
    let last = path.len() - 1;
    let Some((_, Point { x, y })) = landing(path, 0, 1..last, source.chance(1, 4)) else { return };
    let back = if source.chance(1, 5) { -1 } else { 1 };
    let (low, high) = bounds(path);
    let point = Point {
        x: (x + back * (path[0].x - x).signum()).clamp(low.x, high.x),
        y: (y + back * (path[0].y - y).signum()).clamp(low.y, high.y),
    };
    if point != path[1] && point != path[last] {
        path[0] = point;
    }
}

pub fn start_anywhere(source: &mut Source, path: &mut Path) {
    let start = source.even(0..=path.len() - 1);
    path.rotate_left(start);
    if source.chance(1, 2) {
        path.reverse();
    }
}

/// The grid point on one of `edges` that is nearest to `vertex`, with its edge. It is never at a
/// neighbour of the vertex, which would make an open input.
fn landing(
    path: &[Point],
    vertex: usize,
    edges: std::ops::Range<usize>,
    ends_only: bool,
) -> Option<(usize, Point)> {
    let point = path[vertex];
    let neighbours = [path[vertex + 1], path[(vertex + path.len() - 1) % path.len()]];
    let (mut best, mut least) = (None, i64::from(i32::MAX));
    for edge in edges {
        let (from, to) = (path[edge], path[edge + 1]);
        // No point of an edge is nearer than its line.
        if i64::from(turn(from, to, point)).pow(2) >= least * squared_distance(from, to) {
            continue;
        }
        let candidates = if ends_only { [from, to] } else { grid_points_near(from, to, point) };
        for candidate in candidates.into_iter().filter(|it| !neighbours.contains(it)) {
            let distance = squared_distance(point, candidate);
            if distance < least {
                (best, least) = (Some((edge, candidate)), distance);
            }
        }
    }
    best
}

/// The two consecutive grid points of an edge that are nearest to `point`.
fn grid_points_near(from: Point, to: Point, point: Point) -> [Point; 2] {
    let steps = gcd(to.x - from.x, to.y - from.y);
    let (dx, dy) = ((to.x - from.x) / steps, (to.y - from.y) / steps);
    let along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
    let step = along.clamp(0, steps - 1);
    [step, step + 1].map(|step| Point { x: from.x + step * dx, y: from.y + step * dy })
}

fn squared_distance(a: Point, b: Point) -> i64 {
    i64::from(a.x - b.x).pow(2) + i64::from(a.y - b.y).pow(2)
}
