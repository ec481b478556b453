//! Choose the blocks that leave the defender best off.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Creature {
    pub power: u16,
    pub toughness: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fight {
    pub attackers: Vec<Creature>,
    pub defenders: Vec<Creature>,
}

/// For each defender, the attacker that it blocks, counted from 0.
pub type Blocks = Vec<Option<u8>>;
