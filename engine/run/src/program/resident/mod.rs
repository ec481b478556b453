//! Runs that share one process, which is put back as it was in between.
//!
//! Such a run is only an attempt. Unless it ends by itself, soon and within the limits, it is thrown
//! away and made again in a process of its own.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Verdict};

use hardcase_disk::Scratch;

use super::server::{End, Ended, Server, ServerKind};
use super::{Limits, Program, Request, Run, verdict};
use crate::Start;
use crate::build::resident_class;
use crate::executable::Resident;

pub(crate) const RESET_C: &str = concat!(include_str!("snapshot.c"), include_str!("reset.c"));
pub(crate) const RESIDENT_JAVA: &str = include_str!("HardcaseResident.java");
const RESIDENT_JS: &str = include_str!("resident.js");

/// On a longer input, the start of a process is a small part of the run.
const LONGEST_INPUT: usize = 64 << 10;
/// A program that is run only a few times gains nothing.
const FIRST_RUNS: u64 = 8;
/// How long a run is waited for.
const PATIENCE: Duration = Duration::from_millis(500);
/// Runs 1, 4, 16 and so on are compared with plain ones, and in the end one in this many.
const COMPARED_ONE_IN: u64 = 4_096;

/// How a program has fared.
#[derive(Default)]
pub(super) struct Record {
    asked: AtomicU64,
    runs: AtomicU64,
    wasted_microseconds: AtomicU64,
    is_over: AtomicBool,
}

impl Resident {
    /// About what a run saves, in microseconds.
    fn saving(&self) -> u64 {
        match self {
            Self::Reset { kind: "python", .. } => 1_500,
            Self::Reset { .. } => 200,
            Self::Java | Self::Node => 30_000,
        }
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
        let Some(kind) = self.resident_for(request) else { return Ok(None) };
        let (record, started) = (&self.record, Instant::now());
        let attempt = self.attempt_resident(kind, request);
        record.is_over.fetch_or(attempt.is_err(), Relaxed);
        let Ok(Some(run)) = attempt else {
            // A failure that is quick to come still costs a new process.
            let wasted = started.elapsed().as_micros() as u64 + 20 * kind.saving();
            record.wasted_microseconds.fetch_add(wasted, Relaxed);
            return Ok(None);
        };
        let number = record.runs.fetch_add(1, Relaxed) + 1;
        if !number.is_multiple_of(COMPARED_ONE_IN) && 4_u64.pow(number.ilog(4)) != number {
            return Ok(Some(run));
        }
        let plain = self.run(Request { starts_plainly: true, ..request })?;
        // A crash's words hold addresses.
        let is_same = (&plain.stdout, plain.status) == (&run.stdout, run.status)
            && plain.collected == run.collected;
        record.is_over.fetch_or(!is_same, Relaxed);
        Ok(Some(plain))
    }

    fn resident_for(&self, request: Request) -> Option<&Resident> {
        let (kind, record) = (self.executable.start.resident.as_ref()?, &self.record);
        let uses_files = !request.files.is_empty()
            || !request.collect.is_empty()
            || request.feedback.is_some()
            || self.files.input.is_some()
            || self.files.output.is_some();
        // A probe shares its file by a mapping.
        let can_have_files = matches!(kind, Resident::Reset { .. }) && !self.executable.has_probe();
        let is_fit = self.is_resident()
            && (can_have_files || !uses_files)
            && !request.starts_plainly
            && Start::current() == Start::Warm
            && request.stdin.len() <= LONGEST_INPUT
            && request.files.iter().all(|(_, contents)| contents.len() <= LONGEST_INPUT);
        let asked = is_fit.then(|| record.asked.fetch_add(1, Relaxed))?;
        // Failed attempts may cost a part of what the others save, or would have.
        let allowance = kind.saving() * (40 + self.resident_runs() / 2 + asked / 4);
        let is_worth_it = record.wasted_microseconds.load(Relaxed) <= allowance;
        // Python takes as long to start in either way.
        let first_runs = if self.executable.start.takes_hooks { 1 } else { FIRST_RUNS };
        (asked >= first_runs && is_worth_it).then_some(kind)
    }

    fn attempt_resident(&self, kind: &Resident, request: Request) -> io::Result<Option<Run>> {
        let hash_seed = self.hash_seed_for(request.hash_seed);
        let idle = self.take_idle(ServerKind::Resident, false, hash_seed);
        let mut server = idle.map_or_else(|| self.start_resident(kind, hash_seed), Ok)?;
        self.furnish(&mut server, request)?;
        let allowed = self.allowance(request);
        let patience = if matches!(kind, Resident::Reset { .. }) { PATIENCE } else { 2 * PATIENCE };
        let brief = Limits { time: patience.min(allowed.time / 2), ..allowed };
        let ended = server.run_briefly(request.argument, brief)?;
        let is_final = |ended: &Ended| match verdict::failure(ended, allowed, "") {
            Some((Verdict::Crash, _)) => server.is_reset && matches!(ended.end, End::Exited(_)),
            failure => failure.is_none(),
        };
        let ended = ended.filter(is_final);
        ended.map(|ended| self.conclude(server, request, ended, allowed)).transpose()
    }

    fn start_resident(&self, kind: &Resident, hash_seed: u64) -> io::Result<Server> {
        let (executable, host) = (&self.executable, &self.executable.host);
        let failed = |fault: Fault| io::Error::other(fault.message);
        let (mut words, mut preload) = (executable.command_line(self.limits), None);
        let before: Vec<OsString> = match kind {
            Resident::Reset { .. } => Vec::new(),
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
        if let Resident::Reset { library, kind } = kind {
            command.env("HARDCASE_RESET", kind);
            self.tell_python(&mut command, (*kind == "python").then_some("reset"), hash_seed)?;
            preload = Some(library.as_path());
        }
        let scratch = Scratch::inside(&host.os().place_for_small_files())?;
        let mut server = Server::start(
            executable,
            command,
            scratch,
            executable.stack(self.limits),
            preload,
            false,
        )?;
        (server.server_kind, server.hash_seed) = (ServerKind::Resident, hash_seed);
        if preload.is_some() {
            server.is_reset = true;
            server.stdout.go_by_position();
            server.stderr.go_by_position();
        }
        Ok(server)
    }
}
