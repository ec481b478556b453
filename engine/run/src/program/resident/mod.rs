//! Runs that share one process, which is put back as it was in between.
//!
//! Such a run is only an attempt. Unless it ends by itself, soon and within the limits, it is thrown
//! away and made again in a process of its own.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hardcase_core::Fault;

use super::server::{Server, ServerKind};
use super::{Program, Request, Run, verdict};
use crate::Start;
use crate::build::resident_class;
use crate::executable::{ForkServer, Resident};

pub(crate) const RESET_C: &str = include_str!("reset.c");
pub(crate) const RESIDENT_JAVA: &str = include_str!("HardcaseResident.java");
const RESIDENT_JS: &str = include_str!("resident.js");

/// On a longer input, the start of a process is a small part of the run.
const LONGEST_INPUT: usize = 64 << 10;
/// A program that is run only a few times gains nothing.
const FIRST_RUNS: u64 = 8;
/// Runs 1, 4, 16 and so on are compared with plain ones, and in the end one in this many.
const COMPARED_ONE_IN: u64 = 1_024;

/// How a program has fared.
#[derive(Default)]
pub(super) struct Record {
    asked: AtomicU64,
    runs: AtomicU64,
    wasted_microseconds: AtomicU64,
    is_over: AtomicBool,
}

impl Resident {
    /// How long a run is waited for, and about what it saves.
    fn times(self) -> [Duration; 2] {
        let microseconds = match self {
            Self::Native { .. } => [100_000, 200],
            Self::Java | Self::Node => [1_000_000, 30_000],
        };
        microseconds.map(Duration::from_micros)
    }
}

impl Program {
    /// Whether its short runs share a process, as far as is known yet.
    pub fn is_resident(&self) -> bool {
        self.executable.start.resident.is_some()
            && self.uses_fork_server()
            && !self.record.is_over.load(Relaxed)
    }

    /// How many runs have shared a process.
    pub fn resident_runs(&self) -> u64 {
        self.record.runs.load(Relaxed)
    }

    /// `None` if the run must be made in another way.
    pub(super) fn run_resident(&self, request: Request) -> Result<Option<Run>, Fault> {
        let uses_files = !request.files.is_empty()
            || !request.collect.is_empty()
            || request.feedback.is_some()
            || self.files.input.is_some()
            || self.files.output.is_some();
        let is_fit = self.is_resident()
            && !uses_files
            && !request.starts_plainly
            && Start::current() == Start::Warm
            && request.stdin.len() <= LONGEST_INPUT;
        let (record, started) = (&self.record, Instant::now());
        let Some(kind) = self
            .executable
            .start
            .resident
            .filter(|_| is_fit && record.asked.fetch_add(1, Relaxed) >= FIRST_RUNS)
        else {
            return Ok(None);
        };
        let Ok(Some(run)) = self
            .attempt_resident(kind, request)
            .inspect_err(|_| record.is_over.store(true, Relaxed))
        else {
            // A failure that is quick to come still costs a new process.
            let ([patience, saving], runs) = (kind.times(), self.resident_runs());
            let wasted = started.elapsed().max(patience / 10).as_micros() as u64;
            let wasted = record.wasted_microseconds.fetch_add(wasted, Relaxed) + wasted;
            record.is_over.fetch_or(
                u128::from(wasted)
                    > (patience / 4).as_micros() + saving.as_micros() * u128::from(runs) / 2,
                Relaxed,
            );
            return Ok(None);
        };
        let number = record.runs.fetch_add(1, Relaxed) + 1;
        if !number.is_multiple_of(COMPARED_ONE_IN) && 4_u64.pow(number.ilog(4)) != number {
            return Ok(Some(run));
        }
        let plain = self.run(Request { starts_plainly: true, ..request })?;
        record.is_over.fetch_or((&plain.stdout, &plain.exit) != (&run.stdout, &run.exit), Relaxed);
        Ok(Some(plain))
    }

    fn attempt_resident(&self, kind: Resident, request: Request) -> io::Result<Option<Run>> {
        let idle = self.take_idle(ServerKind::Resident, false, 0);
        let mut server = idle.map_or_else(|| self.start_resident(kind), Ok)?;
        server.set_streams(request.stdin)?;
        // The filter lets a compiled program make no file.
        if !matches!(kind, Resident::Native { .. }) {
            server.empty_folder()?;
        }
        let allowed = self.allowance(request);
        let ended = server.run_briefly(request.argument, kind.times()[0].min(allowed.time / 2))?;
        let ended = ended.filter(|ended| verdict::failure(ended, allowed, "").is_none());
        ended.map(|ended| self.conclude(server, request, ended, allowed)).transpose()
    }

    fn start_resident(&self, kind: Resident) -> io::Result<Server> {
        let (executable, host) = (&self.executable, &self.executable.host);
        let failed = |fault: Fault| io::Error::other(fault.message);
        let (mut words, mut preload) = (executable.command_line(self.limits), None);
        let before: Vec<OsString> = match kind {
            Resident::Native { .. } => Vec::new(),
            Resident::Node => {
                vec![host.stash("resident.cjs", RESIDENT_JS.as_bytes()).map_err(failed)?.into()]
            }
            Resident::Java => {
                let options =
                    ["--add-opens=java.base/java.io=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-cp"];
                let own = [resident_class(host).map_err(failed)?.into(), "HardcaseResident".into()];
                options.map(OsString::from).into_iter().chain(own).collect()
            }
        };
        let after_options = words.len() + 1 - executable.start.words.len();
        words.splice(after_options..after_options, before);
        let mut command = Command::new(&words[0]);
        crate::environment::set(&mut command).args(&words[1..]);
        if let (Resident::Native { is_rust }, Some(ForkServer::Preloaded(library))) =
            (kind, &executable.start.fork_server)
        {
            command.env("HARDCASE_RESET", if is_rust { "rust" } else { "c" });
            preload = Some(library.as_path());
        }
        let mut server =
            Server::start(host, command, executable.stack(self.limits), preload, false)?;
        server.server_kind = ServerKind::Resident;
        if preload.is_some() {
            server.stdout.go_by_position();
            server.stderr.go_by_position();
        }
        Ok(server)
    }
}
