//! One king must jump every opponent, and at most one way to do so exists.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Empty,
    King,
    Opponent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub side: usize,
    /// Row by row. Pieces stand only where row + column is odd.
    pub squares: Vec<Square>,
}

/// A row and a column, counted from 0.
pub type Position = (usize, usize);

/// The squares that the winning king stands on, its start included. `None` is `impossible`.
pub type Jumps = Option<Vec<Position>>;
