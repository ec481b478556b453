//! Every distinct input of size tiny.

use std::sync::{Mutex, OnceLock};

use hardcase_core::{Fault, Odometer, fingerprint, lock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draw, Origin, Shard, Strategy, Turn};

#[derive(Default)]
pub struct Exhaustive {
    shard: Shard,
    progress: Mutex<Progress>,
    length: OnceLock<u64>,
}

#[derive(Default)]
struct Progress {
    odometer: Odometer,
    seen: FxHashSet<u64>,
    /// By number: this shard's inputs that no job has taken yet.
    waiting: FxHashMap<u64, Vec<u8>>,
}

impl Exhaustive {
    pub fn new(shard: Shard) -> Self {
        Self { shard, ..Self::default() }
    }
}

impl Strategy for Exhaustive {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault> {
        let generator = turn.subject.require_generator()?;
        let mut progress = lock(&self.progress);
        let Progress { odometer, seen, waiting } = &mut *progress;
        // It looks one ahead, so as to know of the end when the last input is taken.
        while seen.len() as u64 <= turn.index + self.shard.count && self.length().is_none() {
            let number = seen.len() as u64;
            match odometer.turn(|source| generator.enumerate(source)).transpose()? {
                None => _ = self.length.set(number),
                Some(Some(made)) if seen.insert(fingerprint(&made.input)) => {
                    waiting.extend(
                        (number % self.shard.count == self.shard.index)
                            .then_some((number, made.input)),
                    );
                }
                Some(_) if turn.must_stop() => break,
                Some(_) => {}
            }
        }
        let input = waiting.remove(&turn.index);
        drop(progress);
        let Some(input) = input else { return Ok(None) };
        turn.subject.require_fair(&input)?;
        Ok(Some(Draw::new(input, None, Origin::Enumerated)))
    }

    fn length(&self) -> Option<u64> {
        self.length.get().copied()
    }

    fn restart(&mut self) {
        *self = Self::new(self.shard);
    }
}
