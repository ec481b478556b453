//! Where two Collatz sequences first meet.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starts {
    pub a: u32,
    pub b: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub steps_from_a: u32,
    pub steps_from_b: u32,
    pub at: u64,
}
