//! Arrangements that independent draws almost never give.

use std::cmp::Ordering;

use hardcase_core::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    AsDrawn,
    Sorted,
    Reversed,
    /// Sorted, but for one swap.
    NearlySorted,
    /// Sorted stretches.
    Runs,
    /// Rising, then falling.
    Peak,
    Equal,
    Periodic,
    /// Each item several times over.
    Blocks,
    Palindrome,
}

impl Order {
    pub fn draw(source: &mut Source) -> Self {
        use Order::{
            Blocks, Equal, NearlySorted, Palindrome, Peak, Periodic, Reversed, Runs, Sorted,
        };
        let orders =
            [Sorted, Reversed, NearlySorted, Runs, Peak, Equal, Periodic, Blocks, Palindrome];
        if source.chance(2, 5) { source.pick(&orders) } else { Self::AsDrawn }
    }

    /// Which of `count` items goes in each place. `None` leaves them as they are.
    pub fn places(
        self,
        count: usize,
        may_repeat: bool,
        source: &mut Source,
        compare: impl Fn(usize, usize) -> Ordering,
    ) -> Option<Vec<usize>> {
        let repeats =
            matches!(self, Self::Equal | Self::Periodic | Self::Blocks | Self::Palindrome);
        if self == Self::AsDrawn || count < 2 || (repeats && !may_repeat) {
            return None;
        }
        let stride = match self {
            Self::Runs | Self::Periodic | Self::Blocks => {
                let longest = source.pick(&[4, count]).min(count.div_ceil(2));
                source.even(2..=longest.max(2))
            }
            _ => count,
        };
        let mut places = Vec::from_iter((0..count).map(|place| match self {
            Self::Equal => 0,
            Self::Periodic => place % stride,
            Self::Blocks => place / stride,
            Self::Palindrome => place.min(count - 1 - place),
            _ => place,
        }));
        if !repeats {
            places.chunks_mut(stride).for_each(|run| run.sort_by(|&a, &b| compare(a, b)));
        }
        match self {
            Self::Reversed => places.reverse(),
            Self::NearlySorted => {
                places.swap(source.even(0..=count - 1), source.even(0..=count - 1))
            }
            Self::Peak => {
                let falling = places.iter().skip(1).step_by(2).rev();
                places = places.iter().step_by(2).chain(falling).copied().collect();
            }
            _ => {}
        }
        Some(places)
    }
}
