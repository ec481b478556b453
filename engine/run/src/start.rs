//! Whether programs are started warm or afresh.

use std::cell::Cell;

thread_local! {
    static CURRENT: Cell<Start> = const { Cell::new(Start::Warm) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// By a fork, or in a process that is used again, where the program allows it.
    Warm,
    /// In a new process, as a judge does it.
    Fresh,
}

impl Start {
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Every program that `work` runs on this thread is started in this way. One trial runs a
    /// checker, a reference and more, all behind traits that know nothing of processes.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Start);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }

        let _outer = Restore(CURRENT.replace(self));
        work()
    }
}
