//! Holds a run that is still going to its limits.

use std::time::{Duration, Instant};

use super::Limits;
use super::server::{End, Ended};
use crate::os::{MOST_PROCESSES, Usage, Waits};

pub(super) struct Watch {
    pub(super) limits: Limits,
    usage: Usage,
    started: Instant,
    looked: Instant,
    /// The time between the last two looks, if it has neither run nor waited for a core since.
    pause: Option<Duration>,
    /// The pauses that it is to blame for. A busy machine adds nothing to them.
    idle: Duration,
}

impl Watch {
    pub(super) fn new(limits: Limits) -> Self {
        let (now, usage) = (Instant::now(), Usage::default());
        Self { limits, usage, started: now, looked: now, pause: None, idle: Duration::ZERO }
    }

    pub(super) fn note(&mut self, usage: Usage) -> Option<End> {
        let before = std::mem::replace(&mut self.usage, usage);
        let waited = std::mem::replace(&mut self.looked, Instant::now()).elapsed();
        self.pause = (!usage.runnable && usage.cpu <= before.cpu).then_some(waited);
        let Limits { time, memory } = self.limits;
        // The margin lets a stack overflow end in its own signal, just past the limit.
        if usage.memory > memory.saturating_add(memory / 8) {
            Some(End::UsedTooMuchMemory)
        } else if usage.processes > MOST_PROCESSES {
            Some(End::ForkedTooMuch)
        } else {
            let is_late =
                (self.started.elapsed() / 20).saturating_sub(time) > Duration::from_secs(1);
            (usage.cpu > time || is_late).then_some(End::UsedTooMuchTime)
        }
    }

    /// Counts the pause that the last look saw, unless it `is_excused`.
    pub(super) fn rest(&mut self, is_excused: bool) -> Option<End> {
        self.idle += self.pause.filter(|_| !is_excused).unwrap_or_default();
        (self.idle > self.limits.time).then_some(End::Idled)
    }

    pub(super) fn is_active(&self) -> bool {
        self.pause.is_none()
    }

    pub(super) fn waits(&self) -> Waits {
        self.usage.waits
    }

    /// Of a run that has to be stopped.
    pub(super) fn ended(&self, end: End) -> Ended {
        Ended { end, cpu: self.usage.cpu, memory: self.usage.memory }
    }
}
