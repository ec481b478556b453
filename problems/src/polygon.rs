//! Whether a closed path is a simple polygon.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// The vertices in order. The last is joined to the first.
pub type Path = Vec<Point>;

pub type IsSimple = bool;
