//! Notices when a solver in this process does not return. A thread cannot be stopped, so all that
//! can be done is to name the input.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::fault::Fault;
use crate::subject::{Answerer, Patience, Reply, Subject, Verdict};
use crate::trial::Finding;

const TICK: Duration = Duration::from_millis(200);
/// More than there can be jobs.
const SLOTS: usize = 2_048;

/// What one thread's solver is working on.
#[derive(Default)]
struct Call {
    input: Vec<u8>,
    is_running: bool,
    /// When the watchdog first saw it. The solver's own thread never reads the clock.
    seen: Option<Instant>,
}

/// Apart from its neighbours in memory, as each is another thread's.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Call>);

struct Guarded {
    solver: Arc<dyn Answerer>,
    slots: Vec<Slot>,
}

/// Nothing here is left half-changed by a panic, so a poisoned lock is still good.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Subject {
    /// Calls `on_hang` from another thread if the solver takes far more than its time limit.
    #[must_use]
    pub fn guarded(self, on_hang: impl FnOnce(Finding) + Send + 'static) -> Self {
        let Some(solver) = self.solver.clone().filter(|it| !it.is_program()) else { return self };
        let guarded =
            Arc::new(Guarded { solver, slots: (0..SLOTS).map(|_| Slot::default()).collect() });
        let (watched, limit) = (Arc::downgrade(&guarded), self.time_limit);
        thread::spawn(move || first_hang(&watched, limit).map(on_hang));
        Self { solver: Some(guarded), ..self }
    }
}

fn first_hang(guarded: &Weak<Guarded>, limit: Duration) -> Option<Finding> {
    loop {
        thread::sleep(TICK);
        for mut call in
            guarded.upgrade()?.slots.iter().map(|slot| lock(&slot.0)).filter(|call| call.is_running)
        {
            // An unoptimised build may be many times slower than a judge's on a large input.
            let allowed = limit.saturating_mul((3 + call.input.len() / 1_000).min(60) as u32);
            if call.seen.get_or_insert_with(Instant::now).elapsed() > allowed {
                let reason =
                    format!("it has not answered in {allowed:.1?}, so the input is not shrunk");
                return Some(Finding::new(Verdict::TimeLimit, reason, call.input.clone()));
            }
        }
    }
}

impl Guarded {
    fn watch<T>(&self, input: &[u8], work: impl FnOnce() -> T) -> T {
        // Each thread starts from a slot of its own, so jobs share no lock.
        let own = rustc_hash::FxBuildHasher.hash_one(thread::current().id()) as usize % SLOTS;
        let mut calls =
            (own..).map(|place| &self.slots[place % SLOTS].0).map(|slot| (slot, lock(slot)));
        let (slot, mut call) = calls.find(|(_, call)| !call.is_running).expect("it cycles");
        input.clone_into(&mut call.input);
        (call.is_running, call.seen) = (true, None);
        drop(call);
        let result = work();
        lock(slot).is_running = false;
        result
    }
}

impl Answerer for Guarded {
    fn name(&self) -> String {
        self.solver.name()
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        self.watch(input, || self.solver.answer(input, patience))
    }

    fn check_relations(&self, input: &[u8]) -> Option<Result<(), (Verdict, String)>> {
        self.watch(input, || self.solver.check_relations(input))
    }
}
