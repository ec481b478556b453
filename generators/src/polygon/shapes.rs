//! Shapes of about a given number of vertices: never fewer than 3, nor more than the limit.
//! They may lie anywhere, but are never wider or higher than the limits.

use hardcase_core::Source;
use hardcase_problems::polygon::{Path, Point, turn};

pub type Shape = fn(&mut Source, usize) -> Path;

/// The shapes that are simple by construction.
pub const SIMPLE: &[Shape] = &[monotone, star, comb, rectilinear, spiral];

/// How far coordinates range. Close quarters make ties and collinear points.
fn reach(source: &mut Source) -> i32 {
    let most = source.scale([2, 5, 40, 14_999]);
    source.count(1..=most)
}

/// Teeth of uneven length on a spine at the left. One vertical line cuts all but the spine.
pub fn comb(source: &mut Source, vertices: usize) -> Path {
    let (ragged, last) = (reach(source) / 4 + 1, vertices as i32 - 1);
    let mut vertex = 0;
    let teeth = source.repeat(vertices - 2, |source| {
        vertex += 1;
        Point { x: source.even(1..=ragged) + vertex % 2 * ragged, y: vertex / 2 }
    });
    [&[Point { x: 0, y: 0 }], &teeth[..], &[Point { x: 0, y: (last + 1) / 2 }]].concat()
}

/// A corridor that winds outwards with its corners on the axes, and its other wall back.
pub fn spiral(_: &mut Source, vertices: usize) -> Path {
    let corner = |step: usize, wall: i32| {
        let (radius, (x, y)) =
            (step as i32 / 4 * 2 + wall, [(1, 0), (0, 1), (-1, 0), (0, -1)][step % 4]);
        Point { x: x * radius, y: y * radius }
    };
    let inner = (0..vertices.div_ceil(2)).map(|step| corner(step, 1));
    inner.chain((0..vertices / 2).rev().map(|step| corner(step, 2))).collect()
}

/// Points in order of their direction from the origin, which the first three surround.
pub fn star(source: &mut Source, vertices: usize) -> Path {
    const ORIGIN: Point = Point { x: 0, y: 0 };
    let reach = reach(source);
    let mut path = Path::with_capacity(vertices);
    for (x, y) in [(1, 0), (-1, 1), (0, -1)] {
        let radius = source.even(1..=reach);
        path.push(Point { x: x * radius, y: y * radius });
    }
    path.extend(scattered(source, vertices - 3, reach).into_iter().filter(|&it| it != ORIGIN));
    let by_direction =
        |a: Point, b: Point| (a < ORIGIN).cmp(&(b < ORIGIN)).then(0.cmp(&turn(ORIGIN, a, b)));
    path.sort_by(|&a, &b| by_direction(a, b));
    path.dedup_by(|a, b| by_direction(*a, *b).is_eq());
    path
}

/// A floor and a ceiling that wander together, and never meet.
pub fn monotone(source: &mut Source, vertices: usize) -> Path {
    let (reach, mut x) = (reach(source).min(2_000), 0);
    let columns = source.repeat(vertices.div_ceil(2), |source| {
        x += 1;
        let y = source.even(0..=reach);
        [Point { x, y }, Point { x, y: y + source.even(1..=reach) }]
    });
    let ceiling = columns[..vertices / 2].iter().rev().map(|column| column[1]);
    columns.iter().map(|column| column[0]).chain(ceiling).collect()
}

/// Bars above and below an axis. Neighbours of equal length leave a straight-through vertex.
pub fn rectilinear(source: &mut Source, vertices: usize) -> Path {
    let reach = reach(source);
    let mut outline = |sign: i32| {
        let mut x = 0;
        let bars = source.repeat((vertices / 4).max(1), |source| {
            x += 1;
            let y = sign * source.even(1..=reach);
            [Point { x: x - 1, y }, Point { x, y }]
        });
        bars.into_flattened()
    };
    let mut path = outline(-1);
    path.extend(outline(1).into_iter().rev());
    path.dedup();
    path
}

/// Random points, with every proper crossing undone. Touches may remain.
pub fn untangled(source: &mut Source, vertices: usize) -> Path {
    let reach = reach(source) + 1;
    let mut path = scattered(source, vertices, reach);
    path.sort_unstable();
    path.dedup();
    if path.len() < 3 {
        return spiral(source, vertices);
    }
    source.shuffle(&mut path);
    // Each reversal shortens the path, so this ends.
    while uncross(&mut path) {}
    path
}

/// One pass over the pairs of edges. Says whether any crossed.
fn uncross(path: &mut Path) -> bool {
    let splits = |from, to, a, b| turn(from, to, a).signum() * turn(from, to, b).signum() < 0;
    let mut changed = false;
    for second in 2..path.len() {
        for first in 0..second - 1 {
            let [a, b, c, d] =
                [first, first + 1, second, (second + 1) % path.len()].map(|it| path[it]);
            if splits(a, b, c, d) && splits(c, d, a, b) {
                path[first + 1..=second].reverse();
                changed = true;
            }
        }
    }
    changed
}

fn scattered(source: &mut Source, points: usize, reach: i32) -> Path {
    source.repeat(points, |source| Point {
        x: source.even(-reach..=reach),
        y: source.even(-reach..=reach),
    })
}
