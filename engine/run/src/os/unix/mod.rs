//! Linux, and more plainly any other Unix.

#[cfg(target_os = "linux")]
mod confine;
mod janitor;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod pipes;
mod portable;
mod runner;
mod sys;
mod tree;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};

use hardcase_core::Cancel;
pub use janitor::Janitor;
pub(crate) use pipes::Pipes;
pub(crate) use runner::{Runner, wait_for};
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
pub(crate) use sys::{address_space_limit, stack_ceiling};
use tree::{Doing, Process};

use super::{Crash, Os, System};
use crate::Host;

const LAUNCHER: &str = "--internal-launcher";
const JANITOR: &str = "--internal-janitor";

/// Between the paths of a list.
pub(crate) const SEPARATOR: &str = ":";
/// What every build of C or C++ gets.
pub(crate) const C_FLAGS: &[&str] = &["-pthread"];
/// The variables that no program starts without, beyond the usual ones.
pub(crate) const SYSTEM_VARIABLES: &str = "";
pub(crate) const SYSTEM_SETTINGS: &[(&str, &str)] = &[("LANG", "C.UTF-8")];
pub(crate) const SCRATCH_VARIABLES: &[&str] = &["TMPDIR"];
/// What Python may be called, beyond its usual names.
pub(crate) const PYTHON_LAUNCHERS: &[&str] = &[];

/// How processes are found and kept together.
trait Unix: Os {
    /// All that there are now.
    fn processes(&self) -> io::Result<Vec<Process>>;

    /// Calls `run`, which starts a child and waits for it. Says whether that left others behind.
    fn leaves_strays(&self, run: &mut dyn FnMut()) -> io::Result<bool>;

    /// `None` if that cannot be known.
    fn threads(&self, _pid: i32) -> Option<Vec<Doing>> {
        None
    }

    /// Makes orphans below this process its own children. It lasts across `exec`, but not `fork`,
    /// and is safe to call between the two.
    fn adopt_orphans(&self) {}

    /// Gives this thread all its cores again. Whatever it starts would inherit the one.
    fn free_thread(&self) {}
}

impl System {
    pub(crate) fn os(self) -> &'static dyn Os {
        self.unix()
    }

    fn unix(self) -> &'static dyn Unix {
        match self {
            #[cfg(target_os = "linux")]
            Self::Native => &linux::Linux,
            _ => &portable::Portable,
        }
    }
}

/// Ctrl-C asks for an orderly stop. A second one ends the process, and the janitor cleans up.
pub fn catch_interrupts(cancel: &Cancel) {
    let _ = signal_hook::flag::register_conditional_default(SIGINT, cancel.flag());
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = signal_hook::flag::register(signal, cancel.flag());
    }
}

/// Does the job of the helper that `role` names, if this system has such a one.
pub(crate) fn serve(role: &str, system: System, words: Vec<OsString>) -> Option<io::Result<()>> {
    match role {
        LAUNCHER => Some(launcher::serve(system.unix(), words)),
        JANITOR => Some(janitor::serve(system.unix())),
        _ => None,
    }
}

/// What a [`Runner`] is given to start `program` afresh for each run.
pub(crate) fn launcher(host: &Host, program: &OsStr) -> Command {
    let mut command = host.helper(LAUNCHER);
    command.arg(program);
    command
}

/// A command that lists of processes show as hardcase's.
pub(crate) fn own_command(path: &Path) -> Command {
    let mut command = Command::new(path);
    command.arg0("hardcase");
    command
}

pub(crate) fn lower_priority() -> io::Result<()> {
    Ok(rustix::process::nice(10).map(drop)?)
}

/// With what to tell the program's author. `None` if it exited, with whatever code.
pub(crate) fn crash_of(status: ExitStatus) -> Option<(Crash, String)> {
    let signal = status.signal()?;
    let crash = match signal {
        libc::SIGSEGV => Crash::BadAccess,
        libc::SIGABRT => Crash::Abort,
        libc::SIGXFSZ => Crash::WroteTooMuch,
        _ => Crash::Other,
    };
    let name = signal_hook::low_level::signal_name(signal);
    Some((crash, format!("killed by {}", name.map_or(format!("signal {signal}"), str::to_owned))))
}

pub(crate) fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    file.read_exact_at(bytes, place)
}

pub(crate) fn write_at_start(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)
}

/// What a program printed, as it would have on a judge.
pub(crate) fn as_on_a_judge(printed: Vec<u8>) -> Vec<u8> {
    printed
}

/// A name for `path` that any compiler can open.
pub(crate) fn for_a_compiler(path: &Path) -> PathBuf {
    path.to_owned()
}

/// The stack is a limit of the process here, so a built program needs no change.
pub(crate) fn enlarge_stack(_program: &Path) -> io::Result<()> {
    Ok(())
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
