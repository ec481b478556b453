//! Python orders a set of strings by a seed that a judge draws anew for each run. One fixed seed
//! would hide a bug, and a random one would not show it twice, so runs use a few in turn.

use std::time::Duration;

use hardcase_core::{Answerer, Fault, Observed, Patience, Reply};

use super::Program;

/// Each costs a warm interpreter. Two strings keep their order under all of them once in 128 times.
pub(super) const HASH_SEEDS: u64 = 8;

/// A program under one seed, with the servers and the counts of all.
pub struct Seeded<'a> {
    program: &'a Program,
    seed: u64,
}

impl Program {
    /// The seeds that make a difference to it. There are none for most languages.
    pub fn hash_seeds(&self) -> std::ops::Range<u64> {
        let varies = self.executable.start.minds_hash_seed && self.hash_seed.is_none();
        0..if varies { HASH_SEEDS } else { 0 }
    }

    /// The same program, always with this seed.
    #[must_use]
    pub fn with_hash_seed(&self, seed: u64) -> Self {
        Self { hash_seed: Some(seed), ..self.with_time_limit(self.limits.time) }
    }

    /// For one run, with the seed whose turn this is.
    pub fn seeded(&self, turn: u64) -> Seeded<'_> {
        Seeded { program: self, seed: turn }
    }

    pub(super) fn hash_seed_for(&self, turn: u64) -> u64 {
        self.hash_seed.unwrap_or(turn % self.hash_seeds().end.max(1))
    }
}

impl Answerer for Seeded<'_> {
    fn name(&self) -> String {
        self.program.name()
    }

    fn is_program(&self) -> bool {
        true
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        self.observe(input).map(|(reply, _)| reply)
    }

    fn observe(&self, input: &[u8]) -> Result<(Reply, Observed), Fault> {
        self.confront(input, None)
    }

    fn observe_within(&self, input: &[u8], time: Duration) -> Result<(Reply, Observed), Fault> {
        self.program.with_time_limit(time).seeded(self.seed).observe(input)
    }

    fn confront(&self, input: &[u8], answer: Option<&[u8]>) -> Result<(Reply, Observed), Fault> {
        self.program.play_seeded(input, answer, self.seed)
    }
}
