//! The inputs that a search has judged, so that none is run twice.

use std::sync::{Condvar, Mutex, PoisonError};

use hardcase_core::{Outcome, lock};
use rustc_hash::FxHashMap;

/// Past this many, inputs are too varied for repeats to matter.
const MOST: usize = 200_000;

enum State {
    /// With whether another job waits for it. Waking nobody still costs a system call.
    Running(bool),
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
        let is_running = |states: &mut FxHashMap<_, _>| match states.get_mut(&key) {
            Some(State::Running(is_awaited)) => {
                *is_awaited = true;
                true
            }
            _ => false,
        };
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
            _ => states.insert(key, State::Running(false)),
        };
        drop(states);
        let judged = judge();
        let passed = judged.as_ref().ok().cloned().flatten();
        let state = passed.map_or(State::Unsettled(index), State::Passed);
        if matches!(lock(&self.states).insert(key, state), Some(State::Running(true))) {
            self.settled.notify_all();
        }
        judged
    }
}
