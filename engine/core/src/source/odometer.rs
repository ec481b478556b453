//! Every sequence of choices that a generator can make, one after another.

use super::{Size, Source};

/// Turns like an odometer: the last choice that can still grow does, and later ones start again.
///
/// ```
/// let mut odometer = hardcase_core::Odometer::new();
/// let mut lists = 0;
/// while odometer.turn(|source| source.list(0..=2, |source| source.int(-1..=1))).is_some() {
///     lists += 1;
/// }
/// assert_eq!(lists, 1 + 3 + 9);
/// ```
#[derive(Clone, Debug)]
pub struct Odometer {
    next: Option<Vec<i64>>,
}

impl Odometer {
    pub fn new() -> Self {
        Self { next: Some(Vec::new()) }
    }

    /// Runs `generate` on the next sequence at [`Size::Tiny`]. `None` once all have been tried.
    pub fn turn<T>(&mut self, generate: impl FnOnce(&mut Source) -> T) -> Option<T> {
        let mut source = Source::replay(self.next.take()?, Size::Tiny).recorded();
        let generated = generate(&mut source);
        let mut choices = source.into_recording().choices;
        while let Some(last) = choices.pop() {
            // Each wheel starts at its simplest value, wraps round, and stops before the start.
            let value = if last.value == last.hi { last.lo } else { last.value + 1 };
            if value != last.simplest() {
                self.next = Some(choices.iter().map(|kept| kept.value).chain([value]).collect());
                break;
            }
        }
        Some(generated)
    }
}

impl Default for Odometer {
    fn default() -> Self {
        Self::new()
    }
}
