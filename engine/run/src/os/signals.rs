//! Ctrl-C: hearing it, and passing it on.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use hardcase_core::Cancel;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// Ctrl-C asks for an orderly stop. A second one ends the process, and the janitor cleans up.
pub fn catch_interrupts(cancel: &Cancel) {
    let _ = signal_hook::flag::register_conditional_default(SIGINT, cancel.flag());
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = signal_hook::flag::register(signal, cancel.flag());
    }
}

/// A process with all that it starts. The terminal's Ctrl-C does not reach them.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { leader: command.process_group(0).spawn()? })
    }

    pub fn interrupt(&self) {
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::INT);
    }

    pub fn kill(&self) {
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
    }
}
