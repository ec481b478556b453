//! Bases appear one by one; count the towns that are still far from all of them.

/// Towns are counted from 0 here, and from 1 in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Road {
    pub from: u16,
    pub to: u16,
    pub length: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Country {
    pub towns: usize,
    pub roads: Vec<Road>,
    /// In the order in which they are built.
    pub bases: Vec<u16>,
    /// A town is safe at this distance from every base, or more.
    pub safe_distance: u8,
}

/// The number of safe towns after each base.
pub type SafeCounts = Vec<u32>;
