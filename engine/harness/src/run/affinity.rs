//! Keeps a short run on the core of the thread that waits for it.
//!
//! A run wakes a process three times. The scheduler sends each to an idle core, and in a virtual
//! machine waking that core can take longer than the whole run.

use std::time::Duration;

/// After a longer run, the next is free to use any core.
const SHORT_RUN: Duration = Duration::from_millis(10);
/// So is one run in this many, which lets the scheduler part jobs that share a core.
const FREE_ONE_IN: u32 = 64;

#[derive(Default)]
pub(super) struct Affinity {
    short_runs: u32,
    /// The core that the server is held to.
    core: Option<usize>,
}

impl Affinity {
    pub(super) fn note_run(&mut self, cpu: Duration) {
        self.short_runs = if cpu < SHORT_RUN { (self.short_runs + 1) % FREE_ONE_IN } else { 0 };
    }

    /// It is only for speed, so a refusal changes nothing.
    #[cfg(target_os = "linux")]
    pub(super) fn around<T>(&mut self, server: u32, run: impl FnOnce() -> T) -> T {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

        let Ok(all) = sched_getaffinity(None) else { return run() };
        let core = (self.short_runs > 0).then(sched_getcpu).filter(|&it| it < CpuSet::MAX_CPU);
        let cores = core.map_or(all, |core| {
            let mut one = CpuSet::new();
            one.set(core);
            one
        });
        if std::mem::replace(&mut self.core, core) != core {
            let _ = sched_setaffinity(rustix::process::Pid::from_raw(server as i32), &cores);
        }
        let _ = sched_setaffinity(None, &cores);
        let result = run();
        // Whatever this thread starts next would inherit the one core.
        let _ = sched_setaffinity(None, &all);
        result
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn around<T>(&mut self, _: u32, run: impl FnOnce() -> T) -> T {
        run()
    }
}
