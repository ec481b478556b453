//! Cover a grid of digits with a set of dominoes, and count the ways.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub rows: usize,
    pub columns: usize,
    pub tiles: Vec<(u8, u8)>,
    /// Row by row. `None` is `X`.
    pub cells: Vec<Option<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tilings {
    /// Any one tiling, row by row, as printed: `[`, `]`, `n`, `u` and `X`.
    pub example: Vec<u8>,
    /// How many more there are.
    pub others: u64,
}

/// `None` is `impossible`.
pub type Solution = Option<Tilings>;
