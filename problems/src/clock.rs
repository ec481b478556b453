//! Draw the face of a clock in characters.

pub const SIDE: usize = 51;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    pub hour: u8,
    pub minute: u8,
}

/// The rows from the top, frame included.
pub type Face = [[u8; SIDE]; SIDE];
