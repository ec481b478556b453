//! One process that runs a program again and again, each time as a fresh child.
//!
//! There are three kinds: `fork_server.c` preloaded into a compiled program, `fork_server.py`, and the
//! [`launcher`](super::launcher) for anything else. The [resident](super::resident) ones have no
//! children. All speak one protocol on a socket:
//!
//! - A request is 24 bytes: the argument that the run supplies, padded with zeros.
//! - A reply is four native `i64`s: the wait status, or minus `errno` if the program could not be
//!   started; CPU microseconds; peak KiB; and whether it left processes behind, or for a process
//!   that is reset whether it opened a file.
//! - The server sends one empty reply at the start, to say that it is ready.
//!
//! Standard streams are regular files that both sides hold open. So nothing can deadlock on a full
//! pipe, and a program may `fstat` or `mmap` its input. Only a server for dialogues has a [`Line`].

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hardcase_disk::Scratch;

use super::capture::Capture;
use super::line::Line;
use super::watch::Watch;
use super::{Limits, ahead_of};
use crate::os::{sys, tree};
use crate::{Executable, Host, Janitor};

pub(super) const REQUEST: usize = 24;
pub(super) const OUTPUT_LIMIT: u64 = 64 << 20;
pub(super) const MOST_PROCESSES: usize = 200;
/// A run wakes a process three times. The scheduler sends each to an idle core, and in a virtual
/// machine waking that core can take longer than the whole run. So after a run shorter than this,
/// the next stays on the core of the thread that waits for it.
pub(super) const SHORT_RUN: Duration = Duration::from_millis(10);
/// One run in this many is free all the same, which lets the scheduler part jobs that share a core.
const FREE_ONE_IN: u32 = 64;
const PRELOAD: &str = "./fork-server.so";
const START_UP: Duration = Duration::from_secs(30);

/// Stands for the argument that each request supplies, and leaves room for it.
pub(crate) fn placeholder() -> String {
    "_".repeat(REQUEST - 1)
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Exited(ExitStatus),
    UsedTooMuchTime,
    Idled,
    UsedTooMuchMemory,
    WroteTooMuch,
    ForkedTooMuch,
    KilledItsServer,
    /// It and its interactor each waited for the other.
    Deadlocked,
    /// The other side of its dialogue had settled the verdict.
    Dismissed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ended {
    pub(super) end: End,
    pub(super) cpu: Duration,
    pub(super) memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ServerKind {
    Plain,
    Forking,
    Resident,
}

pub(super) struct Server {
    process: Child,
    pub(super) control: UnixStream,
    pub(super) line: Option<Line>,
    pub(super) server_kind: ServerKind,
    pub(super) hash_seed: u64,
    stdin: File,
    input_length: usize,
    pub(super) stdout: Capture,
    pub(super) stderr: Capture,
    /// False once something may still be running.
    pub(super) reusable: bool,
    /// Whether its memory is put back after each run. It then says when it has used its folder.
    pub(super) is_reset: bool,
    pub(super) may_have_files: bool,
    scratch: Scratch,
    janitor: Arc<Janitor>,
    host: Host,
    short_runs: u32,
    core: Option<usize>,
    /// What it had started, once that has been killed.
    killed: Option<Vec<rustix::process::Pid>>,
}

impl Server {
    pub(super) fn start(
        Executable { host, access, .. }: &Executable,
        mut command: Command,
        scratch: Scratch,
        stack: u64,
        preload: Option<&Path>,
        talks: bool,
    ) -> io::Result<Self> {
        let os = host.os();
        os.adopt_orphans();
        os.free_thread();
        let janitor = host.janitor()?;
        let (stdin, stdout, stderr) = (os.stream_file()?, os.stream_file()?, os.stream_file()?);
        let (control, theirs) = UnixStream::pair()?;
        control.set_read_timeout(Some(os.poll()))?;
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let line = talks.then(|| Line::connect(&mut command)).transpose()?;
        command.current_dir(scratch.path()).env("TMPDIR", scratch.path());
        if let Some(library) = preload {
            // The loader would split the library's own path at a space.
            std::os::unix::fs::symlink(library, scratch.path().join(PRELOAD))?;
            command.env("LD_PRELOAD", ahead_of("LD_PRELOAD", [Path::new(PRELOAD)]));
            // Otherwise each run would look up its symbols anew.
            command.env("LD_BIND_NOW", "1");
        }
        sys::prepare_server(os, &mut command, &theirs, stack, OUTPUT_LIMIT + 1);
        let mut access = access.clone();
        access.read.extend(preload.into_iter().chain([host.helper_path()]).map(Path::to_owned));
        host.confine(&mut command, &access, scratch.path())?;
        let process = command.spawn()?;
        drop(theirs);
        janitor.tell(process.id(), Some(scratch.path()));
        let (stdout, stderr) = [stdout, stderr].map(Capture::new).into();
        let mut server = Self {
            process,
            control,
            line,
            server_kind: ServerKind::Plain,
            hash_seed: 0,
            killed: None,
            stdin,
            input_length: 0,
            stdout,
            stderr,
            reusable: true,
            is_reset: false,
            may_have_files: true,
            scratch,
            janitor,
            host: host.clone(),
            short_runs: 0,
            core: None,
        };
        let started = Instant::now();
        while server.reply()?.is_none() {
            if started.elapsed() > START_UP {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        Ok(server)
    }

    /// The folder that runs start in.
    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub(super) fn set_streams(&mut self, input: &[u8]) -> io::Result<()> {
        self.stdin.write_all_at(input, 0)?;
        if input.len() < std::mem::replace(&mut self.input_length, input.len())
            || self.server_kind != ServerKind::Resident
        {
            self.stdin.set_len(input.len() as u64)?;
        }
        self.stdin.rewind()?;
        self.stdout.clear()?;
        self.stderr.clear()
    }

    pub(super) fn empty_folder(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.may_have_files, !self.is_reset) {
            return Ok(());
        }
        for entry in std::fs::read_dir(self.folder())? {
            let path = entry?.path();
            std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path))?;
        }
        Ok(())
    }

    /// Runs share the file's position with this process.
    pub(super) fn input_is_unread(&mut self) -> io::Result<bool> {
        Ok(self.stdin.stream_position()? == 0)
    }

    pub(super) fn run(&mut self, argument: &str, limits: Limits) -> io::Result<Ended> {
        let ended = self.placed(self.shares_a_core(), |server| {
            server.begin(argument)?;
            let mut watch = Watch::new(limits);
            loop {
                if let Some(ended) = server.ended(&watch)? {
                    return io::Result::Ok(ended);
                }
                if let Some(end) = server.look(&mut watch)?.or_else(|| watch.rest(false)) {
                    return Ok(watch.ended(end));
                }
            }
        })?;
        self.note_pace(ended.cpu < SHORT_RUN);
        Ok(ended)
    }

    /// `None` if it has not ended in about that time, or has grown past `memory`.
    pub(super) fn run_briefly(
        &mut self,
        argument: &str,
        Limits { time, memory }: Limits,
    ) -> io::Result<Option<Ended>> {
        let (watch, started) = (Watch::new(Limits::TRUSTED), Instant::now());
        let ended = self.placed(self.shares_a_core(), |server| {
            server.begin(argument)?;
            loop {
                match server.ended(&watch)? {
                    None if started.elapsed() < time && server.memory()? <= memory => {}
                    ended => return io::Result::Ok(ended),
                }
            }
        })?;
        self.note_pace(started.elapsed() < SHORT_RUN);
        Ok(ended)
    }

    fn memory(&self) -> io::Result<u64> {
        tree::own_memory(self.host.os(), self.process.id())
    }

    pub(super) fn shares_a_core(&self) -> bool {
        self.short_runs > 0
    }

    pub(super) fn note_pace(&mut self, was_short: bool) {
        self.short_runs = if was_short { (self.short_runs + 1) % FREE_ONE_IN } else { 0 };
    }

    /// Does `work` with this thread and the server `together` on one core, or else free.
    pub(super) fn placed<T>(&mut self, together: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let (os, server, mut core) = (self.host.os(), self.process.id(), self.core);
        let (mut work, mut result) = (Some(work), None);
        os.place(server, &mut core, together, &mut || result = work.take().map(|work| work(self)));
        self.core = core;
        result.expect("a system calls the run that it places")
    }

    pub(super) fn begin(&mut self, argument: &str) -> io::Result<()> {
        let mut request = [0; REQUEST];
        request[..argument.len()].copy_from_slice(argument.as_bytes());
        self.reusable = false;
        self.control.write_all(&request)
    }

    /// Waits a moment for the run to end by itself.
    pub(super) fn ended(&mut self, watch: &Watch) -> io::Result<Option<Ended>> {
        match self.reply() {
            Ok(Some([status, ..])) if status < 0 => {
                Err(io::Error::from_raw_os_error(-status as i32))
            }
            Ok(Some([status, microseconds, kibibytes, traces])) => {
                self.reusable = traces == 0 || self.is_reset;
                self.may_have_files |= traces != 0;
                self.stdout.note_end()?;
                self.stderr.note_end()?;
                let end = match self.overflowed()? {
                    true => End::WroteTooMuch,
                    false => End::Exited(ExitStatus::from_raw(status as i32)),
                };
                let cpu = Duration::from_micros(microseconds as u64);
                Ok(Some(Ended { end, cpu, memory: kibibytes as u64 * 1024 }))
            }
            Ok(None) => Ok(None),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Ok(Some(watch.ended(End::KilledItsServer)))
            }
            Err(error) => Err(error),
        }
    }

    /// The limit that a run has passed, other than by sleeping.
    pub(super) fn look(&self, watch: &mut Watch) -> io::Result<Option<End>> {
        let usage = tree::usage(self.host.os(), self.process.id())?;
        Ok(self.overflowed()?.then_some(End::WroteTooMuch).or(watch.note(usage)))
    }

    /// Kills it, with all that it started.
    pub(super) fn stop(&mut self) {
        self.reusable = false;
        self.killed.get_or_insert_with(|| tree::kill(self.host.os(), self.process.id()));
    }

    fn overflowed(&self) -> io::Result<bool> {
        Ok(self.stdout.length()?.max(self.stderr.length()?) > OUTPUT_LIMIT)
    }

    /// `None` if there is none yet.
    fn reply(&mut self) -> io::Result<Option<[i64; 4]>> {
        if self.host.cancel().is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        let mut words = [[0; 8]; 4];
        let is_early = |kind| matches!(kind, ErrorKind::WouldBlock | ErrorKind::TimedOut);
        match self.control.read_exact(words.as_flattened_mut()) {
            Err(error) if is_early(error.kind()) => Ok(None),
            read => read.map(|()| Some(words.map(i64::from_ne_bytes))),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
        self.janitor.tell(self.process.id(), None);
        let _ = self.process.wait();
        tree::reap(self.killed.take().unwrap_or_default());
    }
}
