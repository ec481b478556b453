//! What differs by system, behind one interface.

pub(crate) mod allocator;
#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
pub(crate) mod signals;
pub(crate) mod sys;
pub(crate) mod tree;

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::sandbox::Access;

thread_local! {
    static IS_DEDICATED: Cell<bool> = const { Cell::new(false) };
}

/// For a thread that only runs programs until it ends. It then keeps its core from one short run
/// to the next, which saves a tenth of their time.
pub fn dedicate_thread() {
    IS_DEDICATED.set(true);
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

    pub(crate) fn os(self) -> &'static dyn Os {
        match self {
            #[cfg(target_os = "linux")]
            Self::Native => &linux::Linux,
            _ => &portable::Portable,
        }
    }
}

/// What a confined program can do all the same, on this machine.
#[derive(Clone, Debug)]
pub struct Gaps {
    pub missing: Vec<&'static str>,
    /// Whether files or the network are among that.
    pub is_serious: bool,
}

pub(crate) struct Process {
    pid: i32,
    parent: i32,
    group: i32,
    /// Whether it runs, or waits only for a core.
    runnable: bool,
    cpu: Duration,
    /// Resident bytes.
    memory: u64,
}

/// What a thread does at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doing {
    /// It runs, or will again by itself.
    Busy,
    /// It waits for input, for as long as that takes.
    Reading,
    /// The same from another file than its standard input, which a child of its own may be about to write to.
    ReadingElsewhere,
    /// It waits for a lock, a child or the like.
    Blocked,
}

pub(crate) trait Os: Sync {
    /// All that there are now.
    fn processes(&self) -> io::Result<Vec<Process>>;

    /// How often a long run is looked at.
    fn poll(&self) -> Duration;

    /// Calls `run`, which starts a child and waits for it. Says whether that left others behind.
    fn leaves_strays(&self, run: &mut dyn FnMut()) -> io::Result<bool>;

    /// A regular file with no name.
    fn stream_file(&self) -> io::Result<File>;

    /// Where a few small files are quickest to make.
    fn place_for_small_files(&self) -> PathBuf {
        std::env::temp_dir()
    }

    /// The path that starts this program again.
    fn own_executable(&self) -> PathBuf {
        std::env::current_exe().unwrap_or_default()
    }

    /// `None` if that cannot be known.
    fn threads(&self, _pid: i32) -> Option<Vec<Doing>> {
        None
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

    /// Makes orphans below this process its own children. It lasts across `exec`, but not `fork`,
    /// and is safe to call between the two.
    fn adopt_orphans(&self) {}

    /// Calls `run` with this thread and `server` on one core, or else with both free to use any.
    /// `core` is the one that the server is held to.
    fn place(&self, _server: u32, _core: &mut Option<usize>, _share: bool, run: &mut dyn FnMut()) {
        run();
    }

    /// Gives this thread all its cores again. Whatever it starts would inherit the one.
    fn free_thread(&self) {}
}
