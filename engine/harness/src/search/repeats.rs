//! The inputs that a search has judged, so that none is run twice.

use std::sync::{Condvar, Mutex, PoisonError};

use hardcase_core::{Outcome, lock};
use rustc_hash::FxHashMap;

/// Past this many, inputs are too varied for repeats to matter.
const MOST: usize = 200_000;

enum State {
    Running,
    Passed(Outcome),
    /// The number of the input, where every program failed or none could be judged.
    Unsettled(u64),
}

#[derive(Default)]
pub(super) struct Repeats {
    states: Mutex<FxHashMap<u64, State>>,
    settled: Condvar,
}

impl Repeats {
    /// Calls `judge`, unless an input with the same `key` has been judged. Gives how it was passed.
    pub(super) fn once<E>(
        &self,
        key: u64,
        index: u64,
        judge: impl FnOnce() -> Result<Option<Outcome>, E>,
    ) -> Result<Option<Outcome>, E> {
        let is_running =
            |states: &mut FxHashMap<_, _>| matches!(states.get(&key), Some(State::Running));
        let mut states = self
            .settled
            .wait_while(lock(&self.states), is_running)
            .unwrap_or_else(PoisonError::into_inner);
        match states.get(&key) {
            Some(State::Passed(outcome)) => return Ok(Some(outcome.clone())),
            // A failure counts under the lowest number that its input has.
            Some(&State::Unsettled(earlier)) if earlier < index => return Ok(None),
            None if states.len() >= MOST => {
                drop(states);
                return judge();
            }
            _ => states.insert(key, State::Running),
        };
        drop(states);
        let judged = judge();
        let passed = judged.as_ref().ok().cloned().flatten();
        lock(&self.states).insert(key, passed.map_or(State::Unsettled(index), State::Passed));
        self.settled.notify_all();
        judged
    }
}
