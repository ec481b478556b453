//! What differs by system, behind one interface. `unix` and `windows` each offer the same names.

pub(crate) mod allocator;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use hardcase_core::Fault;
use hardcase_disk::Scratch;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

use crate::Executable;
use crate::sandbox::Access;

/// The bytes that the argument of a run has room for, with a zero after them.
pub(crate) const REQUEST: usize = 24;
pub(crate) const OUTPUT_LIMIT: u64 = 64 << 20;
pub(crate) const MOST_PROCESSES: usize = 200;

thread_local! {
    static IS_DEDICATED: Cell<bool> = const { Cell::new(false) };
}

/// Stands for the argument that each run supplies, and leaves room for it.
pub(crate) fn placeholder() -> String {
    "_".repeat(REQUEST - 1)
}

/// For a thread that only runs programs until it ends. It then keeps its core from one short run
/// to the next, which saves a tenth of their time.
pub fn dedicate_thread() {
    IS_DEDICATED.set(true);
}

/// Refuses `what` on Windows.
pub fn needs_unix(what: &str) -> Result<(), Fault> {
    let refusal = || Fault::new(format!("{what} needs Unix; on Windows, use hardcase in WSL"));
    cfg!(unix).then_some(()).ok_or_else(refusal)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// The best that there is for this machine.
    Native,
    /// Only what any Unix has.
    Portable,
}

impl System {
    pub(crate) fn name(self) -> &'static str {
        ["native", "portable"][self as usize]
    }

    pub(crate) fn named(name: Option<OsString>) -> Self {
        if name == Some(Self::Portable.name().into()) { Self::Portable } else { Self::Native }
    }
}

/// What a confined program can do all the same, on this machine.
#[derive(Clone, Debug)]
pub struct Gaps {
    pub missing: Vec<&'static str>,
    /// Whether files or the network are among that.
    pub is_serious: bool,
}

/// What a [`Runner`] is started with.
#[cfg_attr(windows, expect(dead_code, reason = "there a run has no server, and no sandbox"))]
pub(crate) struct Setup<'a> {
    pub(crate) executable: &'a Executable,
    pub(crate) command: Command,
    pub(crate) scratch: &'a Scratch,
    /// Standard input, output and error.
    pub(crate) streams: [File; 3],
    /// Whether it has [`Pipes`] in place of the first two.
    pub(crate) talks: bool,
    pub(crate) stack: u64,
    pub(crate) preload: Option<&'a Path>,
}

/// Of a run that has ended by itself.
pub(crate) struct Exit {
    pub(crate) status: ExitStatus,
    pub(crate) cpu: Duration,
    pub(crate) memory: u64,
    /// Processes, or if the run was reset in place, files.
    pub(crate) left_traces: bool,
}

/// Why the system ended a run, where that matters beyond its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crash {
    BadAccess,
    Abort,
    #[cfg_attr(windows, expect(dead_code, reason = "there the size of a file is only watched"))]
    WroteTooMuch,
    #[cfg_attr(unix, expect(dead_code, reason = "there the loader says so"))]
    CannotLoad,
    Other,
}

/// Of all that a run has started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) processes: usize,
    pub(crate) cpu: Duration,
    /// In bytes, of the largest process: forked ones share their pages.
    pub(crate) memory: u64,
    /// Whether any of it runs, or waits only for a core.
    pub(crate) runnable: bool,
    pub(crate) waits: Waits,
}

/// Whether it can go on only when it is given input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Waits {
    #[default]
    No,
    /// It does not run, and the system does not say why.
    Perhaps,
    /// One thread reads, and another might yet wake.
    Likely,
    Surely,
}

/// What one side of a dialogue is awaited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ready {
    Ended,
    Spoke,
    HasRoom,
}

pub(crate) trait Os: Sync {
    /// How often a long run is looked at.
    fn poll(&self) -> Duration;

    /// A regular file with no name.
    fn stream_file(&self) -> io::Result<File> {
        tempfile::tempfile()
    }

    /// Where a few small files are quickest to make.
    fn place_for_small_files(&self) -> PathBuf {
        std::env::temp_dir()
    }

    /// The path that starts this program again.
    fn own_executable(&self) -> PathBuf {
        std::env::current_exe().unwrap_or_default()
    }

    fn gaps(&self) -> Gaps {
        let missing = vec![
            "it can read and write all your files",
            "it can signal your other processes",
            "it can use the network",
        ];
        Gaps { missing, is_serious: true }
    }

    /// Keeps what `command` starts to `access`, but for the [gaps](Self::gaps).
    fn confine(&self, _command: &mut Command, _access: &Access) -> io::Result<()> {
        Ok(())
    }

    fn has_fork_servers(&self) -> bool {
        false
    }

    /// Calls `run` with this thread and `server` on one core, or else with both free to use any.
    /// `core` is the one that the server is held to.
    fn place(&self, _server: u32, _core: &mut Option<usize>, _share: bool, run: &mut dyn FnMut()) {
        run();
    }
}
