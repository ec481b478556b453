//! Whether monthly payments clear a debt in time.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loan {
    pub debt: u32,
    pub payment: u32,
    pub years: u16,
    /// The yearly rate, in hundredths of a per cent.
    pub rate: u16,
}

pub type Repaid = bool;
