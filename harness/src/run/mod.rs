//! Running other people's programs under a judge's limits. This is not a security sandbox.

mod affinity;
mod janitor;
mod launcher;
mod request;
mod server;
mod sys;
mod tree;
mod verdict;

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hardcase_core::{Answerer, Fault, Patience, Reply, Schedule, Subject, Verdict};

use crate::build::{BuildOptions, Executable, ForkServer, Language, Probe};
use crate::interrupt::{catch_interrupts, stop_if_interrupted};
use crate::lock;
pub(crate) use janitor::Janitor;
pub use request::{Request, Run};
pub(crate) use server::placeholder;
use server::{End, OUTPUT_LIMIT, Server};

pub(crate) const FORK_SERVER_C: &str = include_str!("fork_server.c");
const FORK_SERVER_PY: &str = include_str!("fork_server.py");
const STDERR_KEPT: u64 = 16 << 10;

/// First arguments that make hardcase one of its own helpers.
const LAUNCHER: &str = "--internal-launcher";
const JANITOR: &str = "--internal-janitor";

/// Must be called at the start of `main`. If this process was started as a helper, it does that
/// job and exits.
pub fn serve_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    let served = match arguments.next() {
        Some(role) if role == LAUNCHER => launcher::serve(arguments.collect()),
        Some(role) if role == JANITOR => janitor::serve(),
        _ => return,
    };
    std::process::exit(served.is_err().into());
}

fn helper_command(role: &str) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(role);
    Ok(command)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Of CPU time, and also of time spent asleep.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

impl Limits {
    /// For generators, validators, checkers and oracles.
    pub(crate) const TRUSTED: Self = Self { time: Duration::from_secs(30), memory: 1 << 30 };

    pub fn of(subject: &Subject) -> Self {
        Self { time: subject.time_limit, memory: subject.memory_limit }
    }
}

/// An executable with its limits, ready to be run from any number of threads.
pub struct Program {
    executable: Arc<Executable>,
    limits: Limits,
    fork_server: AtomicBool,
    idle: Mutex<Vec<Server>>,
    timeouts: AtomicU64,
}

impl Program {
    pub fn new(executable: Executable, limits: Limits) -> Self {
        catch_interrupts();
        let fork_server = executable.fork_server.is_some();
        Self::sharing(Arc::new(executable), limits, fork_server)
    }

    fn sharing(executable: Arc<Executable>, limits: Limits, fork_server: bool) -> Self {
        Self {
            executable,
            limits,
            fork_server: fork_server.into(),
            idle: Mutex::default(),
            timeouts: 0.into(),
        }
    }

    /// The same program, started afresh for each run.
    #[must_use]
    pub fn plain(&self) -> Self {
        Self::sharing(Arc::clone(&self.executable), self.limits, false)
    }

    #[must_use]
    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self::sharing(
            Arc::clone(&self.executable),
            Limits { time, ..self.limits },
            self.uses_fork_server(),
        )
    }

    /// The program at `path` again, built with a probe. `None` unless it is C or C++.
    pub fn with_probe(
        &self,
        path: &Path,
        probe: Probe,
        options: &BuildOptions,
    ) -> Result<Option<Self>, Fault> {
        if !matches!(self.executable.language, Some(Language::C | Language::Cpp)) {
            return Ok(None);
        }
        let built = Executable::build(path, &BuildOptions { probe, ..options.clone() })?
            .named(&self.executable.name);
        Ok(Some(Self::sharing(Arc::new(built), self.limits, self.uses_fork_server())))
    }

    /// The order of inputs that suits a search over all of `programs`.
    pub fn schedule<'a>(programs: impl IntoIterator<Item = &'a Self>) -> Schedule {
        let any_is_slow = programs.into_iter().any(|program| program.executable.starts_slowly());
        if any_is_slow { Schedule::SLOW_START } else { Schedule::PROGRAM }
    }

    pub fn executable(&self) -> &Executable {
        &self.executable
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn uses_fork_server(&self) -> bool {
        self.fork_server.load(Relaxed)
    }

    /// How many runs have met the time limit.
    pub(crate) fn timeouts(&self) -> u64 {
        self.timeouts.load(Relaxed)
    }

    pub fn run(&self, request: Request) -> Result<Run, Fault> {
        let run = self.try_run(request);
        stop_if_interrupted()?;
        run.map_err(|error| Fault::new(format!("cannot run {}: {error}", self.executable.name)))
    }

    fn try_run(&self, request: Request) -> io::Result<Run> {
        let idle = lock(&self.idle).pop();
        let mut server = idle.map_or_else(|| self.start_server(), Ok)?;
        let time = request.time.unwrap_or(self.limits.time);
        let allowed = self.executable.allowance(Limits { time, ..self.limits });
        server.prepare(request.stdin)?;
        for (name, contents) in request.files {
            std::fs::write(server.folder().join(name), contents)?;
        }
        let ended = server.run(request.argument, allowed)?;

        let collected = match request.collect {
            "" => Vec::new(),
            name => std::fs::read(server.folder().join(name)).unwrap_or_default(),
        };
        let status = if let End::Exited(status) = ended.end { Some(status) } else { None };
        let code = status.and_then(|status| status.code());
        let stderr = if code == Some(0) { Vec::new() } else { server.stderr.tail(STDERR_KEPT)? };
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        let exit = verdict::failure(&ended, allowed, &stderr).map_or(Ok(code.unwrap_or(0)), Err);
        let stdout = if exit.is_ok() { server.stdout.tail(OUTPUT_LIMIT)? } else { Vec::new() };
        self.timeouts.fetch_add(matches!(exit, Err((Verdict::TimeLimit, _))).into(), Relaxed);
        let ignored_its_input = code != Some(0) && server.input_is_unread()?;
        if server.reusable {
            lock(&self.idle).push(server);
        }
        let (cpu, memory) = (ended.cpu, ended.memory);
        Ok(Run { stdout, stderr, collected, status, exit, cpu, memory, ignored_its_input })
    }

    fn start_server(&self) -> io::Result<Server> {
        let words = self.executable.command_line(self.limits);
        let start = |mut command: Command| {
            command.envs(self.executable.environment());
            command.envs(self.executable.modules.iter().map(|folder| ("PYTHONPATH", folder)));
            Server::start(command, self.executable.allowance(self.limits))
        };
        if let Some(kind) = self.executable.fork_server.filter(|_| self.uses_fork_server()) {
            let mut command = Command::new(&words[0]);
            match kind {
                ForkServer::Linked => command.env("HARDCASE_FORK_SERVER", "1"),
                ForkServer::Python => command.args(["-c", FORK_SERVER_PY]),
            };
            command.args(&words[1..]);
            match start(command) {
                Ok(server) => return Ok(server),
                Err(_) => self.fork_server.store(false, Relaxed),
            }
        }
        let mut command = helper_command(LAUNCHER)?;
        command.args(words);
        start(command)
    }
}

impl Answerer for Program {
    fn name(&self) -> String {
        self.executable.name.clone()
    }

    fn is_program(&self) -> bool {
        true
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        self.run(Request::reading(input)).map(Run::into_reply)
    }
}
