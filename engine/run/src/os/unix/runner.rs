//! One process that runs a program again and again, each time as a fresh child.
//!
//! There are three kinds: `fork_server.c` preloaded into a compiled program, `fork_server.py`, and the
//! [`launcher`](super::launcher) for anything else. The resident ones have no children. All speak one
//! protocol on a socket:
//!
//! - A request is 24 bytes: the argument that the run supplies, padded with zeros.
//! - A reply is four native `i64`s: the wait status, or minus `errno` if the program could not be
//!   started; CPU microseconds; peak KiB; and whether it left processes behind, or for a process
//!   that is reset whether it opened a file.
//! - The server sends one empty reply at the start, to say that it is ready.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::{Janitor, Pipes, Unix, sys, tree};
use crate::environment::ahead_of;
use crate::os::{Exit, OUTPUT_LIMIT, REQUEST, Ready, Setup, Usage};
use crate::{Executable, Limits};

const PRELOAD: &str = "./fork-server.so";
const START_UP: Duration = Duration::from_secs(30);

pub(crate) struct Runner {
    pub(crate) pipes: Option<Pipes>,
    os: &'static dyn Unix,
    process: Child,
    control: UnixStream,
    janitor: Arc<Janitor>,
    /// What it had started, once that has been killed.
    killed: Option<Vec<Pid>>,
}

impl Runner {
    pub(crate) fn start(setup: Setup) -> io::Result<Self> {
        let Setup { executable, mut command, scratch, streams, talks, stack, preload } = setup;
        let (Executable { host, access, .. }, [stdin, stdout, stderr]) = (executable, streams);
        let (os, janitor) = (host.system.unix(), host.janitor()?);
        os.adopt_orphans();
        os.free_thread();
        let (control, theirs) = UnixStream::pair()?;
        control.set_read_timeout(Some(os.poll()))?;
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        let pipes = talks.then(|| Pipes::connect(&mut command)).transpose()?;
        if let Some(library) = preload {
            // The loader would split the library's own path at a space.
            std::os::unix::fs::symlink(library, scratch.path().join(PRELOAD))?;
            command.env("LD_PRELOAD", ahead_of("LD_PRELOAD", [Path::new(PRELOAD)]));
            // Otherwise each run would look up its symbols anew.
            command.env("LD_BIND_NOW", "1");
        }
        let mut access = access.clone();
        access.read.extend(preload.into_iter().chain([host.helper_path()]).map(Path::to_owned));
        // In this order, since the control socket may take the number that the rules have.
        host.confine(&mut command, &access, scratch.path())?;
        sys::prepare_server(os, &mut command, &theirs, stack, OUTPUT_LIMIT + 1);
        let process = command.spawn()?;
        drop(theirs);
        janitor.tell(process.id(), Some(scratch.path()));
        let mut runner = Self { pipes, os, process, control, janitor, killed: None };
        let started = Instant::now();
        while runner.exit()?.is_none() {
            if host.cancel().is_cancelled() || started.elapsed() > START_UP {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        Ok(runner)
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }

    /// Whoever watches the run holds it to its limits.
    pub(crate) fn begin(&mut self, argument: &str, _: Limits) -> io::Result<()> {
        let mut request = [0; REQUEST];
        request[..argument.len()].copy_from_slice(argument.as_bytes());
        self.control.write_all(&request)
    }

    /// Waits a moment for it. The end of the file means that the run has killed its server.
    pub(crate) fn exit(&mut self) -> io::Result<Option<Exit>> {
        let mut words = [[0; 8]; 4];
        let is_early = |kind| matches!(kind, ErrorKind::WouldBlock | ErrorKind::TimedOut);
        match self.control.read_exact(words.as_flattened_mut()) {
            Err(error) if is_early(error.kind()) => return Ok(None),
            read => read?,
        }
        let [status, microseconds, kibibytes, traces] = words.map(i64::from_ne_bytes);
        if status < 0 {
            return Err(io::Error::from_raw_os_error(-status as i32));
        }
        Ok(Some(Exit {
            status: ExitStatus::from_raw(status as i32),
            cpu: Duration::from_micros(microseconds as u64),
            memory: kibibytes as u64 * 1024,
            left_traces: traces != 0,
        }))
    }

    pub(crate) fn usage(&self) -> io::Result<Usage> {
        tree::usage(self.os, self.id())
    }

    /// Resident bytes, for runs that have no process of their own.
    pub(crate) fn own_memory(&self) -> io::Result<u64> {
        tree::own_memory(self.os, self.id())
    }

    /// Kills it, with all that it started.
    pub(crate) fn stop(&mut self) {
        self.killed.get_or_insert_with(|| tree::kill(self.os, self.process.id()));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.stop();
        self.janitor.tell(self.id(), None);
        let _ = self.process.wait();
        tree::reap(self.killed.take().unwrap_or_default());
    }
}

/// Says of each whether it is so, once one is or `wait` has passed.
pub(crate) fn wait_for(awaited: &[(&Runner, Ready)], wait: Duration) -> io::Result<Vec<bool>> {
    let files = awaited.iter().map(|&(runner, ready)| match (ready, &runner.pipes) {
        (Ready::Spoke, Some(pipes)) => PollFd::new(&pipes.output, PollFlags::IN),
        (Ready::HasRoom, Some(Pipes { input: Some(input), .. })) => {
            PollFd::new(input, PollFlags::OUT)
        }
        _ => PollFd::from_borrowed_fd(runner.control.as_fd(), PollFlags::IN),
    });
    let mut files = Vec::from_iter(files);
    match poll(&mut files, Timespec::try_from(wait).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(files.iter().map(|file| !file.revents().is_empty()).collect())
}
