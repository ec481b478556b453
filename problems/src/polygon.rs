//! Whether a closed path is a simple polygon.

use std::time::Duration;

use hardcase_core::{Cases, Figure, Flaw, Reader, Rules, Writer};

pub const MOST_VERTICES: usize = 40_000;
pub const LARGEST_COORDINATE: i32 = 30_000;
/// The most rows, columns and vertices that a picture has.
const LARGEST_PICTURE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// The vertices in order. The last is joined to the first.
pub type Path = Vec<Point>;

pub type IsSimple = bool;

pub struct Polygon;

impl Rules for Polygon {
    type Case = Path;
    type Answer = IsSimple;

    const NAME: &'static str = "polygon";
    const CASES: Cases = Cases::Until { terminator: "0", most: 25 };
    const TIME_LIMIT: Duration = Duration::from_secs(10);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Path, Flaw> {
        let n = input.int("N", 1..=MOST_VERTICES)?;
        if n < 3 {
            input.warn("the statement leaves open whether fewer than 3 points are a polygon");
        }
        input.end_line()?;
        let mut previous = None;
        let path = input.repeat("N", n, |input| {
            let x = input.int("X", 1..=LARGEST_COORDINATE)?;
            let point = Point { x, y: input.int("Y", 1..=LARGEST_COORDINATE)? };
            if previous.replace(point) == Some(point) {
                input.warn("the statement leaves open whether a point may follow itself");
            }
            input.end_line()?;
            Ok(point)
        })?;
        if n >= 3 && path[0] == path[n - 1] {
            input.warn("the statement leaves open whether the last point may repeat the first");
        }
        Ok(path)
    }

    fn write(path: &Path, out: &mut Writer) {
        out.line([path.len()]);
        for point in path {
            out.line([point.x, point.y]);
        }
    }

    fn write_answer(_: &Path, &simple: &IsSimple, out: &mut Writer) {
        out.word(if simple { "YES" } else { "NO" }).end_line();
    }

    fn label(_: &Path, &simple: &IsSimple) -> Option<&'static str> {
        Some(if simple { "yes" } else { "no" })
    }

    fn figure(path: &Path) -> Option<Figure> {
        let points = (1..)
            .zip(path)
            .map(|(number, it): (usize, _)| ([it.x, it.y].map(f64::from), number.to_string()));
        let lines = (0..path.len()).map(|at| ([at, (at + 1) % path.len()], String::new()));
        (path.len() <= LARGEST_PICTURE).then(|| Figure::Points {
            points: points.collect(),
            lines: lines.collect(),
            directed: false,
        })
    }

    fn draw(path: &Path) -> Option<String> {
        let (low, high) = bounds(path);
        let extent = (high.x - low.x).max(high.y - low.y) as usize + 1;
        if extent.max(path.len()) > LARGEST_PICTURE {
            return None;
        }
        let width = high.x.to_string().len().max(2) + 1;
        let row = |margin: String, cell: &dyn Fn(i32) -> String| {
            let cells = (low.x..=high.x).map(|x| format!("{:>width$}", cell(x)));
            format!("{margin:>5}{}\n", cells.collect::<String>())
        };
        let rows = (low.y..=high.y).rev();
        let rows = rows.map(|y| row(y.to_string(), &|x| mark(path, Point { x, y })));
        let columns = row(String::new(), &|x| x.to_string());
        let key = "a, b, c...: the vertices in order; +: inside an edge";
        Some(format!("{}{columns}{key}\n", rows.collect::<String>()))
    }

    fn simplify(path: &Path, take: &mut dyn FnMut(Path) -> bool) -> bool {
        let moves: [fn(&Path) -> Path; 12] = [
            |path| ranked(&swapped(&ranked(&swapped(path)))),
            |path| divided(&swapped(&divided(&swapped(path)))),
            |path| path.clone(),
            |path| mapped(path, |x, y| (x / 16, y / 16)),
            |path| mapped(path, |x, y| (x / 2, y / 2)),
            |path| ranked(path),
            |path| swapped(&ranked(&swapped(path))),
            |path| unsheared(path),
            |path| swapped(&unsheared(&swapped(path))),
            |path| swapped(path),
            |path| mapped(path, |x, y| (-x, y)),
            |path| mapped(path, |x, y| (x, -y)),
        ];
        // Only lighter paths are offered, so that moves which undo each other cannot loop.
        let weight = |path: &Path| path.iter().map(|it| i64::from(it.x + it.y)).sum::<i64>();
        let offers = moves.iter().map(|change| cornered(&change(path)));
        offers.filter(|offer| (weight(offer), offer) < (weight(path), path)).any(take)
    }
}

/// Positive if `point` is left of the line through `from` and `to`, and 0 if it is on it.
/// Within the limits it fits 32 bits.
#[inline]
pub fn turn(from: Point, to: Point, point: Point) -> i32 {
    (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)
}

/// The lower left and upper right corners of the box around `path`.
pub fn bounds(path: &[Point]) -> (Point, Point) {
    let first = path.first().copied().unwrap_or(Point { x: 1, y: 1 });
    path.iter().fold((first, first), |(low, high), &Point { x, y }| {
        (Point { x: low.x.min(x), y: low.y.min(y) }, Point { x: high.x.max(x), y: high.y.max(y) })
    })
}

pub fn mapped(path: &[Point], map: impl Fn(i32, i32) -> (i32, i32)) -> Path {
    path.iter().map(|point| map(point.x, point.y)).map(|(x, y)| Point { x, y }).collect()
}

pub fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn swapped(path: &[Point]) -> Path {
    mapped(path, |x, y| (y, x))
}

/// Translated until both coordinates start at 1.
fn cornered(path: &[Point]) -> Path {
    let low = bounds(path).0;
    mapped(path, |x, y| (x - low.x + 1, y - low.y + 1))
}

/// Each X becomes its rank among them.
fn ranked(path: &[Point]) -> Path {
    let mut columns: Vec<_> = path.iter().map(|point| point.x).collect();
    columns.sort_unstable();
    columns.dedup();
    mapped(path, |x, y| (columns.partition_point(|&column| column < x) as i32, y))
}

/// Scaled down along X as far as is exact.
fn divided(path: &[Point]) -> Path {
    let left = bounds(path).0.x;
    let step = path.iter().fold(0, |step, point| gcd(point.x - left, step)).max(1);
    mapped(path, |x, y| ((x - left) / step, y))
}

/// Sheared so that the line between the outermost points is nearly level. Every touch survives.
fn unsheared(path: &[Point]) -> Path {
    let (Some(left), Some(right)) = (path.iter().min(), path.iter().max()) else { return vec![] };
    let run = (right.x - left.x).max(1);
    let slope = (right.y - left.y + run / 2).div_euclid(run);
    mapped(path, |x, y| (x, y - slope * (x - left.x)))
}

/// The letters of the vertices at `point`, and a `+` if an edge runs through it.
fn mark(path: &[Point], point: Point) -> String {
    let letters = path.iter().zip('a'..).filter(|&(&vertex, _)| vertex == point);
    let mut mark: String = letters.map(|(_, letter)| letter).collect();
    let inside = |(&from, &to): (&Point, &Point)| {
        turn(from, to, point) == 0 && from.min(to) < point && point < from.max(to)
    };
    if path.iter().zip(path.iter().cycle().skip(1)).any(inside) {
        mark.push('+');
    }
    if mark.is_empty() { ".".into() } else { mark }
}
