//! Runs a program again and again, with its streams and its folder.
//!
//! Standard streams are regular files that both sides hold open. So nothing can deadlock on a full
//! pipe, and a program may `fstat` or `mmap` its input. Only a server for dialogues has pipes.

use std::fs::File;
use std::io::{self, ErrorKind, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use hardcase_disk::Scratch;

use super::Limits;
use super::capture::Capture;
use super::watch::Watch;
use crate::os::{self, Exit, OUTPUT_LIMIT, Runner, SCRATCH_VARIABLES, Setup};
use crate::{Executable, Host};

/// A run wakes a process three times. The scheduler sends each to an idle core, and in a virtual
/// machine waking that core can take longer than the whole run. So after a run shorter than this,
/// the next stays on the core of the thread that waits for it.
pub(super) const SHORT_RUN: Duration = Duration::from_millis(10);
/// One run in this many is free all the same, which lets the scheduler part jobs that share a core.
const FREE_ONE_IN: u32 = 64;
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
    /// It comes before the folder, so that its processes have ended when that is removed.
    pub(super) runner: Runner,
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

    host: Host,
    short_runs: u32,
    core: Option<usize>,
}

impl Server {
    pub(super) fn start(
        executable: &Executable,
        mut command: Command,
        scratch: Scratch,
        stack: u64,
        preload: Option<&Path>,
        talks: bool,
    ) -> io::Result<Self> {
        let (host, os) = (&executable.host, executable.host.os());
        let (stdin, stdout, stderr) = (os.stream_file()?, os.stream_file()?, os.stream_file()?);
        let streams = [stdin.try_clone()?, stdout.try_clone()?, stderr.try_clone()?];
        command.current_dir(scratch.path());
        command.envs(SCRATCH_VARIABLES.iter().map(|name| (name, scratch.path())));
        let setup =
            Setup { executable, command, scratch: &scratch, streams, talks, stack, preload };
        let (stdout, stderr) = [stdout, stderr].map(Capture::new).into();
        Ok(Self {
            runner: Runner::start(setup)?,
            server_kind: ServerKind::Plain,
            hash_seed: 0,
            stdin,
            input_length: 0,
            stdout,
            stderr,
            reusable: true,
            is_reset: false,
            may_have_files: true,
            scratch,

            host: host.clone(),
            short_runs: 0,
            core: None,
        })
    }

    /// The folder that runs start in.
    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub(super) fn set_streams(&mut self, input: &[u8]) -> io::Result<()> {
        os::write_at_start(&self.stdin, input)?;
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
            server.begin(argument, limits)?;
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
            server.begin(argument, watch.limits)?;
            loop {
                match server.ended(&watch)? {
                    None if started.elapsed() < time && server.runner.own_memory()? <= memory => {}
                    ended => return io::Result::Ok(ended),
                }
            }
        })?;
        self.note_pace(started.elapsed() < SHORT_RUN);
        Ok(ended)
    }

    pub(super) fn shares_a_core(&self) -> bool {
        self.short_runs > 0
    }

    pub(super) fn note_pace(&mut self, was_short: bool) {
        self.short_runs = if was_short { (self.short_runs + 1) % FREE_ONE_IN } else { 0 };
    }

    /// Does `work` with this thread and the server `together` on one core, or else free.
    pub(super) fn placed<T>(&mut self, together: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let (os, server, mut core) = (self.host.os(), self.runner.id(), self.core);
        let (mut work, mut result) = (Some(work), None);
        os.place(server, &mut core, together, &mut || result = work.take().map(|work| work(self)));
        self.core = core;
        result.expect("a system calls the run that it places")
    }

    pub(super) fn begin(&mut self, argument: &str, limits: Limits) -> io::Result<()> {
        self.reusable = false;
        self.runner.begin(argument, limits)
    }

    /// Waits a moment for the run to end by itself.
    pub(super) fn ended(&mut self, watch: &Watch) -> io::Result<Option<Ended>> {
        if self.host.cancel().is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        match self.runner.exit() {
            Ok(Some(Exit { status, cpu, memory, left_traces })) => {
                self.reusable = !left_traces || self.is_reset;
                self.may_have_files |= left_traces;
                self.stdout.note_end()?;
                self.stderr.note_end()?;
                let end = if self.overflowed()? { End::WroteTooMuch } else { End::Exited(status) };
                // Not every system tells all of a process that has ended.
                let seen = watch.ended(end);
                Ok(Some(Ended { end, cpu: cpu.max(seen.cpu), memory: memory.max(seen.memory) }))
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
        let usage = self.runner.usage()?;
        Ok(self.overflowed()?.then_some(End::WroteTooMuch).or(watch.note(usage)))
    }

    /// Kills it, with all that it started.
    pub(super) fn stop(&mut self) {
        self.reusable = false;
        self.runner.stop();
    }

    fn overflowed(&self) -> io::Result<bool> {
        Ok(self.stdout.length()?.max(self.stderr.length()?) > OUTPUT_LIMIT)
    }
}
