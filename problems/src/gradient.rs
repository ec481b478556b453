//! The largest square of a picture that is a gradient.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub shades: Vec<u16>,
}

pub type Area = u32;
