//! Pictures painted in layers: a background, patches that are gradients or nearly so, blemishes.

use std::ops::Range;

use hardcase_core::{Family, Plant, Relation, Size, Solve, Source, expect_same};
use hardcase_problems::gradient::{Area, Gradient, LONGEST_SIDE, Picture};

pub const TINY_DOMAIN: &str = "1 to 3 rows and 1 to 3 columns of shades from 0 to 2";

pub const FAMILIES: &[Family<Gradient>] = &[
    Family {
        name: "patchwork",
        defeats: "slow input, and a missing direction: gradients overlap on a ground of noise",
        generate: |source| {
            let frame = Frame::largest(source);
            let mut picture = noise(source, &frame, 0, u16::MAX);
            source.list(1..=most_patches(source), |source| add_patch(source, &mut picture));
            Some(picture)
        },
    },
    Family {
        name: "one-pixel-off",
        defeats: "growing a square from every pixel, and leaving a corner unchecked",
        generate: |source| {
            let frame = Frame::largest(source);
            let mut picture = filled(source, &frame, Paint::Gradient);
            blemish(source, &mut picture, &frame);
            Some(picture)
        },
    },
    Family {
        name: "tilted-plane",
        defeats: "accepting any plane, whatever its direction",
        generate: |source| Some(patched(source, Paint::Tilted)),
    },
    Family {
        name: "wrap-around",
        defeats: "16-bit differences: the shades are a gradient only modulo 65,536",
        generate: |source| Some(patched(source, Paint::Wrapped)),
    },
    Family {
        name: "creases",
        defeats: "joining neighbouring gradients whose K differs",
        generate: |source| Some(patched(source, Paint::Creased)),
    },
    Family {
        name: "strips",
        defeats: "assuming three rows and columns, and clearing a full table for each picture",
        generate: |source| {
            let (thin, long) = (source.even(1..=2), longest(source));
            let (rows, columns) = if source.chance(1, 2) { (long, thin) } else { (thin, long) };
            Some(layered(source, &Frame::new(rows, columns)))
        },
    },
];

pub const PLANT: Option<Plant<Gradient>> = Some(lone_gradient);

pub const RELATIONS: &[Relation<Gradient>] = &[
    Relation { name: "a quarter turn of the negative changes nothing", holds: same_when_turned },
    Relation { name: "a row and a column less cost the side 0 or 1", holds: close_when_cropped },
];

const WHITE: i32 = u16::MAX as i32;
/// The steps down and across, for K = 1.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

pub fn generate(source: &mut Source) -> Option<Picture> {
    let longest = longest(source);
    if source.size() == Size::Tiny {
        let (rows, columns) = (source.count(1..=longest), source.count(1..=longest));
        let shades = source.repeat(rows * columns, |source| source.int(0..=2));
        return Some(Picture { rows, columns, shades });
    }
    // Thin pictures have few answers, so most are kept from being thin.
    let shortest = if source.chance(3, 4) { 3 } else { 1 };
    let frame = Frame::new(source.count(shortest..=longest), source.count(shortest..=longest));
    Some(layered(source, &frame))
}

fn longest(source: &Source) -> usize {
    source.scale([3, 6, 40, LONGEST_SIDE])
}

fn most_patches(source: &Source) -> usize {
    source.scale([1, 2, 5, 12])
}

/// A rectangle of pixels.
struct Frame {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Frame {
    fn new(rows: usize, columns: usize) -> Self {
        Self { rows: 0..rows, columns: 0..columns }
    }

    fn largest(source: &Source) -> Self {
        Self::new(longest(source), longest(source))
    }

    /// Often a square, and often at an edge.
    fn within(source: &mut Source, rows: usize, columns: usize) -> Self {
        let height = source.even(rows.min(2)..=rows);
        let width =
            if source.chance(1, 2) { source.even(1..=columns) } else { height.min(columns) };
        let (top, left) = (source.int(0..=rows - height), source.int(0..=columns - width));
        Self { rows: top..top + height, columns: left..left + width }
    }

    /// The most steps down and across.
    fn reach(&self) -> (i32, i32) {
        (self.rows.len() as i32 - 1, self.columns.len() as i32 - 1)
    }

    /// Paints by offsets from the frame's corner. Shades wrap around.
    fn paint(&self, picture: &mut Picture, shade: impl Fn(i32, i32) -> i32) {
        for (i, row) in (0..).zip(self.rows.clone()) {
            let pixels = &mut picture.shades[row * picture.columns..][self.columns.clone()];
            for (j, pixel) in pixels.iter_mut().enumerate() {
                *pixel = shade(i, j as i32) as u16;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Plane {
    corner: i32,
    down: i32,
    across: i32,
}

impl Plane {
    /// A multiple of `direction` that keeps to the shades all over `frame`, and often only just.
    fn fitting(source: &mut Source, frame: &Frame, direction: (i32, i32)) -> Self {
        let (height, width) = frame.reach();
        let steps = direction.0.abs() * height + direction.1.abs() * width;
        let steepest = WHITE / steps.max(1);
        let k = match source.branch(3) {
            0 => source.even(-2..=2),
            1 => source.int(-steepest..=steepest),
            _ => source.pick(&[steepest, -steepest]),
        };
        let (down, across) = (k * direction.0, k * direction.1);
        let darkest = source.int(0..=WHITE - k.abs() * steps);
        Self { corner: darkest - (down * height).min(0) - (across * width).min(0), down, across }
    }

    fn gradient(source: &mut Source, frame: &Frame) -> Self {
        let direction = DIRECTIONS[source.even(0..=3)];
        Self::fitting(source, frame, direction)
    }

    fn at(self, i: i32, j: i32) -> i32 {
        self.corner + self.down * i + self.across * j
    }
}

#[derive(Clone, Copy)]
enum Paint {
    Gradient,
    /// A plane in none of the four directions.
    Tilted,
    /// A gradient that runs past black or white, and comes in at the other end.
    Wrapped,
    /// Two gradients that meet along a line.
    Creased,
}

impl Paint {
    fn any(source: &mut Source) -> Self {
        use Paint::{Creased, Gradient, Tilted, Wrapped};
        source.pick(&[Gradient, Gradient, Gradient, Tilted, Wrapped, Creased])
    }

    fn apply(self, source: &mut Source, picture: &mut Picture, frame: &Frame) {
        let plane = match self {
            Self::Gradient => Plane::gradient(source, frame),
            Self::Tilted => {
                let direction = source.pick(&[(1, 2), (2, 1), (1, -2), (2, -1), (2, 3), (4, -3)]);
                Plane::fitting(source, frame, direction)
            }
            Self::Wrapped => wrapping(source, frame),
            Self::Creased => return crease(source, picture, frame),
        };
        frame.paint(picture, |i, j| plane.at(i, j));
    }
}

/// A gradient that is black or white at some pixel of `frame`, so it wraps beside that pixel.
fn wrapping(source: &mut Source, frame: &Frame) -> Plane {
    let (down, across) = DIRECTIONS[source.even(0..=3)];
    let k = source.pick(&[1, -1, 3, -16, 1 << 14, 1 << 15]);
    let slope = Plane { corner: 0, down: k * down, across: k * across };
    let (height, width) = frame.reach();
    let (i, j) = (source.even(0..=height), source.even(0..=width));
    Plane { corner: source.pick(&[0, WHITE]) - slope.at(i, j), ..slope }
}

/// K changes past a line of equal shades.
fn crease(source: &mut Source, picture: &mut Picture, frame: &Frame) {
    let (down, across) = DIRECTIONS[source.even(0..=3)];
    let (height, width) = frame.reach();
    let line = down * source.even(0..=height) + across * source.even(0..=width);
    let k = source.even(-3..=3);
    let other_k = k + source.pick(&[1, -1, 2, -2]);
    frame.paint(picture, |i, j| {
        let past = down * i + across * j - line;
        WHITE / 2 + past * if past < 0 { k } else { other_k }
    });
}

fn layered(source: &mut Source, frame: &Frame) -> Picture {
    let mut picture = match source.branch(4) {
        0 | 1 => {
            let paint = Paint::any(source);
            filled(source, frame, paint)
        }
        2 => {
            let spread = source.even(1..=4);
            let darkest = source.pick(&[0, u16::MAX - spread]);
            noise(source, frame, darkest, darkest + spread)
        }
        _ => noise(source, frame, 0, u16::MAX),
    };
    source.list(0..=most_patches(source), |source| add_patch(source, &mut picture));
    if source.chance(1, 3) {
        blemish(source, &mut picture, frame);
    }
    picture
}

fn filled(source: &mut Source, frame: &Frame, paint: Paint) -> Picture {
    let mut picture = Picture::from_fn(frame.rows.len(), frame.columns.len(), |_, _| 0);
    paint.apply(source, &mut picture, frame);
    picture
}

/// A largest picture in `paint`, with a true gradient in its top left quarter at most.
fn patched(source: &mut Source, paint: Paint) -> Picture {
    let mut picture = filled(source, &Frame::largest(source), paint);
    let frame = Frame::within(source, picture.rows / 2, picture.columns / 2);
    Paint::Gradient.apply(source, &mut picture, &frame);
    picture
}

fn noise(source: &mut Source, frame: &Frame, darkest: u16, lightest: u16) -> Picture {
    let (rows, columns) = (frame.rows.len(), frame.columns.len());
    let shades = source.repeat(rows * columns, |source| source.even(darkest..=lightest));
    Picture { rows, columns, shades }
}

fn add_patch(source: &mut Source, picture: &mut Picture) {
    let frame = Frame::within(source, picture.rows, picture.columns);
    Paint::any(source).apply(source, picture, &frame);
    if source.chance(1, 3) {
        blemish(source, picture, &frame);
    }
}

/// Changes one bit of one pixel of `frame`, most often at the far corner.
fn blemish(source: &mut Source, picture: &mut Picture, frame: &Frame) {
    let (top, bottom) = (frame.rows.start, frame.rows.end - 1);
    let (left, right) = (frame.columns.start, frame.columns.end - 1);
    let (row, column) = match source.branch(3) {
        0 => (bottom, right),
        1 => source.pick(&[(top, left), (top, right), (bottom, left), (bottom, right)]),
        _ => (source.even(top..=bottom), source.even(left..=right)),
    };
    picture.shades[row * picture.columns + column] ^= source.pick(&[1, 1, 2, 1 << 8, 1 << 15]);
}

/// One gradient, in noise whose lowest bits give every other 2 by 2 block an odd sum. A block of a
/// plane has an even sum, so no square of 2 or more pixels a side reaches outside the gradient.
fn lone_gradient(source: &mut Source) -> Option<(Picture, Area)> {
    let (rows, columns) = (source.count(1..=longest(source)), source.count(1..=longest(source)));
    let frame = Frame::within(source, rows, columns);
    let plane = Plane::gradient(source, &frame);
    let (height, width) = frame.reach();
    // With no noise, the pixels around the gradient are off by 1 at most.
    let loudest = source.pick(&[0, u16::MAX]);
    let noise = noise(source, &Frame::new(rows, columns), 0, loudest);
    let picture = Picture::from_fn(rows, columns, |row, column| {
        let (i, j) =
            (row as i32 - frame.rows.start as i32, column as i32 - frame.columns.start as i32);
        let (near_i, near_j) = (i.clamp(0, height), j.clamp(0, width));
        // Over a block, i j has an odd sum; the second product cancels that inside the frame only.
        let parity = (i * j - near_i * near_j) as u16 & 1;
        let high_bits = if (i, j) == (near_i, near_j) { 0 } else { noise.row(row)[column] & !1 };
        plane.at(i, j) as u16 ^ parity ^ high_bits
    });
    Some((picture, (height.min(width) as Area + 1).pow(2)))
}

fn same_when_turned(
    picture: &Picture,
    area: &Area,
    solve: Solve<Gradient>,
    _: &mut Source,
) -> Result<(), String> {
    let turned = Picture::from_fn(picture.columns, picture.rows, |i, j| {
        u16::MAX - picture.row(picture.rows - 1 - j)[i]
    });
    expect_same(area, &solve(&turned))
}

fn close_when_cropped(
    picture: &Picture,
    area: &Area,
    solve: Solve<Gradient>,
    _: &mut Source,
) -> Result<(), String> {
    let rest = |length: usize| usize::from(length > 1)..length;
    let cropped = picture.cropped(rest(picture.rows), rest(picture.columns));
    match (area.isqrt(), solve(&cropped).isqrt()) {
        (before, after) if (after..=after + 1).contains(&before) => Ok(()),
        (before, after) => Err(format!("the side went from {before} to {after}")),
    }
}
