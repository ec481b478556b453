//! Ctrl-C asks for an orderly stop. A second one ends the process at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hardcase_core::Fault;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

static ASKED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Called before the first process is started. Until then there is nothing to clean up.
pub(crate) fn catch_interrupts() {
    ASKED.get_or_init(|| {
        let asked = Arc::new(AtomicBool::new(false));
        // Without a handler the signal ends the process, and the janitor cleans up.
        let _ = flag::register_conditional_default(SIGINT, Arc::clone(&asked));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let _ = flag::register(signal, Arc::clone(&asked));
        }
        asked
    });
}

pub fn interrupted() -> bool {
    ASKED.get().is_some_and(|asked| asked.load(Relaxed))
}

pub(crate) fn stop_if_interrupted() -> Result<(), Fault> {
    if interrupted() { Err(Fault::new("interrupted")) } else { Ok(()) }
}
