//! Notices when a solver in this process does not return. A thread cannot be stopped, so all that
//! can be done is to name the input.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::subject::{Answerer, Fault, Patience, Reply, Subject, Verdict};
use crate::trial::Finding;

const TICK: Duration = Duration::from_millis(200);

/// What one thread's solver is working on.
#[derive(Default)]
struct Call {
    input: Vec<u8>,
    is_running: bool,
    /// When the watchdog first saw it. The solver's own thread never reads the clock.
    seen: Option<Instant>,
}

type Slot = Arc<Mutex<Call>>;

struct Guarded {
    this: Weak<Self>,
    solver: Arc<dyn Answerer>,
    slots: Mutex<Vec<Slot>>,
}

thread_local! {
    /// With the guard that knows of it. Jobs thus share no lock.
    static SLOT: RefCell<(Weak<Guarded>, Slot)> = RefCell::default();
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
            Arc::new_cyclic(|this| Guarded { this: this.clone(), solver, slots: Mutex::default() });
        let (watched, limit) = (Arc::downgrade(&guarded), self.time_limit);
        thread::spawn(move || first_hang(&watched, limit).map(on_hang));
        Self { solver: Some(guarded), ..self }
    }
}

fn first_hang(guarded: &Weak<Guarded>, limit: Duration) -> Option<Finding> {
    loop {
        thread::sleep(TICK);
        let slots = lock(&guarded.upgrade()?.slots).clone();
        for mut call in slots.iter().map(|slot| lock(slot)).filter(|call| call.is_running) {
            // An unoptimised build may be many times slower than a judge's on a large input.
            let allowed = limit.saturating_mul((3 + call.input.len() / 1_000).min(60) as u32);
            if call.seen.get_or_insert_with(Instant::now).elapsed() > allowed {
                return Some(Finding {
                    verdict: Verdict::TimeLimit,
                    reason: format!(
                        "it has not answered in {allowed:.1?}, so the input is not shrunk"
                    ),
                    input: call.input.clone(),
                    expected: None,
                    actual: None,
                });
            }
        }
    }
}

impl Guarded {
    fn slot(&self) -> Slot {
        SLOT.with_borrow_mut(|(guard, slot)| {
            if !guard.ptr_eq(&self.this) {
                (*guard, *slot) = (self.this.clone(), Slot::default());
                lock(&self.slots).push(slot.clone());
            }
            slot.clone()
        })
    }

    fn watch<T>(&self, input: &[u8], work: impl FnOnce() -> T) -> T {
        let slot = self.slot();
        let mut call = lock(&slot);
        input.clone_into(&mut call.input);
        (call.is_running, call.seen) = (true, None);
        drop(call);
        let result = work();
        lock(&slot).is_running = false;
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
