//! Which kind of input has which number. It depends on the number alone, never on the clock, so
//! the same seed gives the same finding with any number of jobs.

use hardcase_core::{Fill, Method, Recipe, Size};

/// Rounds of inputs, each from tiny up to max. Cheap sizes get more inputs with each early round,
/// so a short run already reaches the limits and a long one is not spent on a few huge files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Inputs of each size in the first round.
    counts: [u64; 4],
    /// How many rounds double the small and medium counts.
    doublings: u64,
    /// Until this round, a file of size max holds one case.
    full_files_from: u64,
}

impl Schedule {
    /// For a solver in this process, where a small input takes microseconds.
    pub const IN_PROCESS: Self =
        Self { counts: [200, 4_000, 24, 2], doublings: 4, full_files_from: 4 };

    /// Only inputs of one size.
    pub fn only(size: Size) -> Self {
        Self { counts: Size::ALL.map(|it| u64::from(it == size)), doublings: 0, full_files_from: 0 }
    }

    /// The number of inputs that it takes to see every size.
    pub fn first_round(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub(crate) fn slot(&self, index: u64, families: usize) -> (Size, Recipe) {
        let (round, size, place) = self.locate(index);
        // How many inputs of this size came before, near enough to take turns by.
        let turn = round * self.counts[size as usize] + place;
        let family = |every: u64| match families as u64 {
            0 => Method::General,
            families => Method::Family((turn / every % families) as usize),
        };
        let method = match (size, turn % 4, turn % 32) {
            (Size::Small, _, 15) | (Size::Medium | Size::Max, 1, _) => Method::Planted,
            (Size::Small, _, 31) => family(32),
            (Size::Medium | Size::Max, 3, _) => family(4),
            _ => Method::General,
        };
        let one_case = size == Size::Max && round < self.full_files_from;
        (size, Recipe { method, fill: if one_case { Fill::One } else { Fill::Any } })
    }

    /// The round, the size and the place among that size's inputs in the round.
    fn locate(&self, mut index: u64) -> (u64, Size, u64) {
        let mut round = 0;
        loop {
            let [tiny, small, medium, max] = self.counts;
            let doubled = round.min(self.doublings);
            let counts = [tiny, small << doubled, medium << doubled, max];
            if round >= self.doublings {
                let length: u64 = counts.iter().sum();
                (round, index) = (round + index / length, index % length);
            }
            for (size, count) in Size::ALL.into_iter().zip(counts) {
                if index < count {
                    return (round, size, index);
                }
                index -= count;
            }
            round += 1;
        }
    }
}
