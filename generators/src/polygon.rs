//! A simple shape is magnified, perhaps given one touch or a near miss, and then disguised by
//! maps that keep the answer.

mod disguise;
mod shapes;
mod touch;

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::polygon::{
    IsSimple, LARGEST_COORDINATE, MOST_VERTICES, Path, Point, Polygon, mapped,
};

use disguise::{disguised, magnified, placed, sheared, slivered};
use shapes::{SIMPLE, Shape, comb, monotone, rectilinear, spiral, star, untangled};
use touch::{near_miss, touch};

pub const TINY_DOMAIN: &str = "3 to 5 points on a 3 by 3 grid, none equal to the next one round";

pub const FAMILIES: &[Family<Polygon>] = &[
    Family {
        name: "comb",
        defeats: "all pairs, bounding boxes and a list as the sweep line: it cuts every edge",
        generate: |source| Some(hard(source, comb, |_, path| sheared(path, 1))),
    },
    Family {
        name: "spiral",
        defeats: "unbalanced trees and pruning along either axis: long edges nest around a centre",
        generate: |source| Some(hard(source, spiral, |_, path| path)),
    },
    Family {
        name: "star",
        defeats: "grids of buckets: long edges of every slope crowd towards one point",
        generate: |source| Some(hard(source, star, |_, path| path)),
    },
    Family {
        name: "rectilinear",
        defeats: "slopes and careless ties: vertical edges and straight-through vertices",
        generate: |source| Some(hard(source, rectilinear, |_, path| path)),
    },
    Family {
        name: "sliver",
        defeats: "floats and tolerances: all points are nearly on one long line",
        generate: |source| Some(hard(source, monotone, slivered)),
    },
];

pub const PLANT: Option<Plant<Polygon>> = Some(planted);

pub const RELATIONS: &[Relation<Polygon>] = &[
    Relation { name: "going backwards from any vertex changes nothing", holds: same_backwards },
    Relation { name: "a quarter turn changes nothing", holds: same_when_turned },
];

/// Untangling takes cubic time.
const MOST_UNTANGLED: usize = 60;

pub fn generate(source: &mut Source) -> Option<Path> {
    if source.size() == Size::Tiny {
        return Some(tiny(source));
    }
    let vertices = vertices(source);
    let shape = match vertices <= MOST_UNTANGLED && source.chance(1, 3) {
        true => untangled,
        false => source.pick(SIMPLE),
    };
    let path = shape(source, vertices);
    let mut path = magnified(source, path);
    match source.even(0..=12) {
        0..=2 => {}
        3..=5 => near_miss(source, &mut path),
        6..=9 => drop(touch(source, &mut path)),
        _ => reorder(source, &mut path),
    }
    Some(disguised(source, path))
}

/// Visits a stretch of the vertices in another order, which usually makes a few edges cross.
fn reorder(source: &mut Source, path: &mut Path) {
    let length = source.int(2..=path.len());
    let from = source.even(0..=path.len() - length);
    let stretch = &mut path[from..from + length];
    match source.branch(3) {
        0 => stretch.reverse(),
        1 => stretch.rotate_left(1),
        _ => source.shuffle(stretch),
    }
}

fn tiny(source: &mut Source) -> Path {
    let vertices = source.count(3..=5);
    let mut path = Path::new();
    for vertex in 1..=vertices {
        let barred = [path.last(), path.first().filter(|_| vertex == vertices)];
        let grid = (0..9).map(|cell| Point { x: 1 + cell / 3, y: 1 + cell % 3 });
        let free: Path = grid.filter(|point| !barred.contains(&Some(point))).collect();
        path.push(free[source.even(0..=free.len() - 1)]);
    }
    path
}

fn most_vertices(source: &Source) -> usize {
    source.scale([5, 10, 300, MOST_VERTICES])
}

fn vertices(source: &mut Source) -> usize {
    match source.size() {
        Size::Small => source.even(3..=most_vertices(source)),
        Size::Medium if source.chance(1, 2) => source.even(10..=MOST_UNTANGLED),
        _ => source.count(3..=most_vertices(source)),
    }
}

/// Mostly simple, since a touch lets a program stop early.
fn hard(source: &mut Source, shape: Shape, distort: fn(&mut Source, Path) -> Path) -> Path {
    let mut path = shape(source, most_vertices(source));
    match source.even(0..=7) {
        0..=4 => {}
        5 => near_miss(source, &mut path),
        _ => drop(touch(source, &mut path)),
    }
    let path = distort(source, path);
    placed(source, path)
}

fn planted(source: &mut Source) -> Option<(Path, IsSimple)> {
    let vertices = vertices(source);
    let path = source.pick(SIMPLE)(source, vertices);
    let mut path = magnified(source, path);
    let touched = source.chance(1, 2) && touch(source, &mut path);
    Some((disguised(source, path), !touched))
}

fn same_backwards(
    path: &Path,
    simple: &IsSimple,
    solve: Solve<Polygon>,
    source: &mut Source,
) -> Result<(), String> {
    let mut backwards: Path = path.iter().rev().copied().collect();
    backwards.rotate_left(source.even(0..=path.len() - 1));
    expect_same(simple, &solve(&backwards))
}

fn same_when_turned(
    path: &Path,
    simple: &IsSimple,
    solve: Solve<Polygon>,
    _: &mut Source,
) -> Result<(), String> {
    expect_same(simple, &solve(&mapped(path, |x, y| (LARGEST_COORDINATE + 1 - y, x))))
}
