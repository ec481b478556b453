//! Which kind of input has which number. It depends on the number alone, never on the clock, so
//! the same seed gives the same finding with any number of jobs.

use crate::problem::Fill;
use crate::source::Size;
use crate::subject::{Method, Recipe};

/// Rounds of inputs, each from tiny up to max. A short run already reaches the limits, and a long
/// one is not spent on a few huge files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Inputs of each size in the first round.
    first: [u64; 4],
    /// And in each later one.
    later: [u64; 4],
    /// This many files of size max hold one case, before any holds more.
    single_cases: u64,
    /// The inputs with these numbers are of full size out of turn, for searches that end early.
    scouts: &'static [u64],
}

impl Schedule {
    /// For a solver in this process, where a small input takes microseconds.
    pub const IN_PROCESS: Self = Self {
        first: [200, 4_000, 24, 2],
        later: [0, 20_000, 120, 1],
        single_cases: 10,
        scouts: &[199],
    };
    /// For a program that takes up to a millisecond or two to start.
    pub const PROGRAM: Self = Self {
        first: [40, 700, 60, 2],
        later: [4, 380, 18, 1],
        single_cases: 4,
        scouts: &[10, 39, 250],
    };
    /// For a program that takes tens of milliseconds to start.
    pub const SLOW_START: Self =
        Self { first: [4, 40, 8, 2], later: [1, 24, 6, 1], single_cases: 3, scouts: &[6, 25] };

    /// Only inputs of one size.
    pub fn only(size: Size) -> Self {
        let counts = Size::ALL.map(|it| u64::from(it == size));
        Self { first: counts, later: counts, single_cases: 0, scouts: &[] }
    }

    /// The number of inputs that it takes to see every size.
    pub fn first_round(&self) -> u64 {
        self.first.iter().sum()
    }

    pub fn first_small_inputs(&self) -> u64 {
        self.first[Size::Tiny as usize] + self.first[Size::Small as usize]
    }

    /// Whether input `index` is of full size though small ones are still to come.
    pub fn is_scout(&self, index: u64) -> bool {
        self.scouts.contains(&index)
    }

    pub fn slot(&self, index: u64, families: usize) -> (Size, Recipe) {
        // A family is sure to be of full size, which a general input only is as a rule.
        if let Some(scout) = self.scouts.iter().position(|&scout| scout == index) {
            let method = if scout < families { Method::Family(scout) } else { Method::General };
            return (Size::Max, Recipe { method, fill: Fill::One });
        }
        let (size, turn) = self.locate(index);
        (size, self.recipe(size, turn, families))
    }

    /// The inputs of `size` in the first round, and in each later one.
    pub fn counts(&self, size: Size) -> [u64; 2] {
        [self.first[size as usize], self.later[size as usize]]
    }

    /// For the input of `size` that `turn` others of that size came before.
    pub fn recipe(&self, size: Size, turn: u64, families: usize) -> Recipe {
        let family = |every: u64| match families as u64 {
            0 => Method::General,
            families => Method::Family((turn / every % families) as usize),
        };
        let method = match size {
            Size::Small if turn % 32 == 15 => Method::Planted,
            Size::Small if turn % 32 == 31 => family(32),
            Size::Medium | Size::Max if turn % 8 == 1 => Method::Planted,
            Size::Medium | Size::Max if turn.is_multiple_of(2) && turn > 0 => family(2),
            _ => Method::General,
        };
        // A file of many full-size cases costs as much as all the rest, so few are.
        let fill = match turn.checked_sub(self.single_cases) {
            _ if size != Size::Max => Fill::Any,
            Some(turn) if turn % 25 == 2 => Fill::Full,
            Some(turn) if turn % 7 == 0 => Fill::Any,
            _ => Fill::One,
        };
        Recipe { method, fill }
    }

    /// The size of input `index`, and how many of that size came before it.
    fn locate(&self, index: u64) -> (Size, u64) {
        let length: u64 = self.later.iter().sum();
        let (counts, mut place, before) = match index.checked_sub(self.first_round()) {
            None => (self.first, index, [0; 4]),
            Some(rest) => {
                let before =
                    [0, 1, 2, 3].map(|size| self.first[size] + rest / length * self.later[size]);
                (self.later, rest % length, before)
            }
        };
        for size in [Size::Tiny, Size::Small, Size::Medium] {
            match place.checked_sub(counts[size as usize]) {
                Some(rest) => place = rest,
                None => return (size, before[size as usize] + place),
            }
        }
        (Size::Max, before[Size::Max as usize] + place)
    }
}
