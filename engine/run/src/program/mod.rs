//! Running other people's programs under a judge's limits.

mod capture;
mod dialogue;
mod exception;
mod hash_seed;

mod machine;
mod probe;
mod referee;
mod request;
mod resident;
mod server;
mod transcript;
mod verdict;
mod watch;

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use dialogue::Dialogue;
pub use exception::Exception;
use hardcase_core::{Fault, Streams, Verdict, lock};
use hardcase_disk::Scratch;
pub use hash_seed::Seeded;
pub use probe::{EDGES, Probed, Setting};
pub use referee::{Played, Referee};
pub use request::{FEEDBACK, Feedback, Request, Run};
pub(crate) use resident::{RESET_C, RESIDENT_JAVA};
use server::{End, Ended, Server, ServerKind};
pub use transcript::Transcript;

use crate::environment::ahead_of;
use crate::executable::ForkServer;
use crate::os::{self, OUTPUT_LIMIT};
use crate::{Executable, Probe, Start};

pub(crate) const FORK_SERVER_C: &str = include_str!("fork_server.c");
const FORK_SERVER_PY: &str = include_str!("fork_server.py");
const END_KEPT: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Of CPU time, and also of time spent asleep.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

impl Limits {
    /// For generators, validators, checkers and oracles.
    pub const TRUSTED: Self = Self { time: Duration::from_secs(30), memory: 1 << 30 };

    /// The same, with no less memory and stack than a solution, which has `memory`.
    pub fn trusted_beside(memory: u64) -> Self {
        Self { memory: memory.max(Self::TRUSTED.memory), ..Self::TRUSTED }
    }
}

/// What a program is given on its command line for an input.
pub type Arguments = Arc<dyn Fn(&[u8]) -> Vec<String> + Send + Sync>;

/// An executable with its limits, ready to be run from any number of threads.
pub struct Program {
    executable: Arc<Executable>,
    limits: Limits,
    fork_server: AtomicBool,
    referee: Option<Arc<dyn Referee>>,
    files: Streams,
    arguments: Option<Arguments>,
    /// Whether only its exit code says if it crashed. Otherwise its answers are relied on, so a
    /// thread that dies makes the run a crash.
    is_submission: bool,
    /// In place of one that changes from run to run.
    hash_seed: Option<u64>,
    runtime_failure: OnceLock<Option<String>>,
    idle: Mutex<Vec<Server>>,
    record: resident::Record,
    answers: AtomicU64,
    timeouts: AtomicU64,
    printed_a_bom: AtomicBool,
}

impl Program {
    pub fn new(executable: Executable, limits: Limits) -> Self {
        let fork_server = executable.start.is_warm();
        Self::sharing(Arc::new(executable), limits, fork_server)
    }

    fn sharing(executable: Arc<Executable>, limits: Limits, fork_server: bool) -> Self {
        Self {
            executable,
            limits,
            fork_server: fork_server.into(),
            referee: None,
            files: Streams::default(),
            arguments: None,
            is_submission: false,
            hash_seed: None,
            runtime_failure: OnceLock::new(),
            idle: Mutex::default(),
            record: resident::Record::default(),
            answers: 0.into(),
            timeouts: 0.into(),
            printed_a_bom: false.into(),
        }
    }

    fn like_this(&self, executable: Arc<Executable>, limits: Limits, fork_server: bool) -> Self {
        let (referee, files) = (self.referee.clone(), self.files.clone());
        let Self { is_submission, hash_seed, .. } = *self;
        Self {
            referee,
            files,
            arguments: self.arguments.clone(),
            is_submission,
            hash_seed,
            ..Self::sharing(executable, limits, fork_server)
        }
    }

    /// The same program, which has crashed only where a judge would say so.
    #[must_use]
    pub fn submitted(self) -> Self {
        Self { is_submission: true, ..self }
    }

    /// The same program, which finds its input in a file too, and may leave its output in one.
    #[must_use]
    pub fn through(self, files: &Streams) -> Self {
        Self { files: files.clone(), ..self }
    }

    /// The same program, which some inputs give arguments.
    #[must_use]
    pub fn given(self, arguments: Option<Arguments>) -> Self {
        Self { arguments, ..self }
    }

    /// The program that `input` starts, if that is not this one. A warm process has its arguments
    /// already, so it starts afresh.
    fn started_for(&self, input: &[u8]) -> Option<Self> {
        let words = Some(self.arguments.as_ref()?(input)).filter(|words| !words.is_empty())?;
        let executable = Executable::clone(&self.executable).plain().with_arguments(words);
        Some(self.like_this(Arc::new(executable), self.limits, false).given(None))
    }

    /// The same program, whose answers are given before `referee`.
    #[must_use]
    pub fn before(&self, referee: Option<Arc<dyn Referee>>) -> Self {
        Self { referee, ..self.with_time_limit(self.limits.time) }
    }

    /// Another program, under the same limits and before the same referee.
    #[must_use]
    pub fn sibling(&self, executable: Executable) -> Self {
        let fork_server = executable.start.is_warm();
        self.like_this(Arc::new(executable), self.limits, fork_server)
    }

    /// The same program, started afresh for each run.
    #[must_use]
    pub fn plain(&self) -> Self {
        self.like_this(Arc::clone(&self.executable), self.limits, false)
    }

    #[must_use]
    pub fn with_time_limit(&self, time: Duration) -> Self {
        let limits = Limits { time, ..self.limits };
        self.like_this(Arc::clone(&self.executable), limits, self.uses_fork_server())
    }

    /// The same program, built again with a probe. `None` if its language takes none.
    pub fn with_probe(&self, probe: Probe) -> Result<Option<Self>, Fault> {
        let built = self.executable.with_probe(probe)?;
        Ok(built.map(|built| self.like_this(Arc::new(built), self.limits, self.uses_fork_server())))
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
    pub fn timeouts(&self) -> u64 {
        self.timeouts.load(Relaxed)
    }

    /// Whether any output has begun with a byte-order mark.
    pub fn printed_a_bom(&self) -> bool {
        self.printed_a_bom.load(Relaxed)
    }

    pub fn run(&self, request: Request) -> Result<Run, Fault> {
        if let Some(program) = self.started_for(request.stdin) {
            return program.run(request);
        }
        if let Some(run) = self.run_resident(request)? {
            return self.unless_refused(run);
        }
        self.unless_the_machines_fault(self.run_once(request)?)
    }

    fn run_once(&self, request: Request) -> Result<Run, Fault> {
        self.attempt(|| {
            let (mut server, allowed) = self.engage(request, false)?;
            let ended = server.run(request.argument, allowed)?;
            self.conclude(server, request, ended, allowed)
        })
    }

    /// Warm runs share an address layout, which could hide a failure. So the answers whose number
    /// is a square come from plain runs: many at first, and too few later to slow the search.
    fn is_due_a_plain_run(&self) -> bool {
        let number = self.answers.fetch_add(1, Relaxed) + 1;
        let step = match self.executable.start.fork_server {
            None => return false,
            Some(ForkServer::Python) if number > 256 => 32,
            Some(ForkServer::Python) => 4,
            Some(ForkServer::Preloaded(_)) if number > 1_024 => 16,
            Some(ForkServer::Preloaded(_)) => 1,
        };
        number.isqrt().pow(2) == number && number.isqrt().is_multiple_of(step)
    }

    fn attempt<T>(&self, work: impl FnOnce() -> io::Result<T>) -> Result<T, Fault> {
        let result = work();
        self.executable.host.cancel().check()?;
        result.map_err(|error| Fault::new(format!("cannot run {}: {error}", self.executable.name)))
    }

    fn take_idle(&self, server_kind: ServerKind, talks: bool, hash_seed: u64) -> Option<Server> {
        let mut idle = lock(&self.idle);
        let fits = |server: &Server| {
            (server.server_kind, server.runner.pipes.is_some(), server.hash_seed)
                == (server_kind, talks, hash_seed)
        };
        idle.iter().rposition(fits).map(|place| idle.remove(place))
    }

    /// A server that is ready for `request`, and the limits to hold the run to.
    fn engage(&self, request: Request, talks: bool) -> io::Result<(Server, Limits)> {
        let forks = self.uses_fork_server() && self.executable.start.fork_server.is_some();
        let warm = forks && !request.starts_plainly && Start::current() == Start::Warm;
        let server_kind = if warm { ServerKind::Forking } else { ServerKind::Plain };
        let hash_seed = self.hash_seed_for(request.hash_seed);
        let idle = self.take_idle(server_kind, talks, hash_seed);
        let mut server =
            match idle.map_or_else(|| self.start_server(server_kind, talks, hash_seed), Ok) {
                Err(_) if warm => {
                    self.fork_server.store(false, Relaxed);
                    return self.engage(request, talks);
                }
                server => server?,
            };
        self.furnish(&mut server, request)?;
        Ok((server, self.allowance(request)))
    }

    /// Gives `server` the streams and the files of `request`, and no others.
    fn furnish(&self, server: &mut Server, request: Request) -> io::Result<()> {
        let talks = server.runner.pipes.is_some();
        server.set_streams(request.stdin)?;
        server.empty_folder()?;
        let input =
            self.files.input.as_deref().filter(|_| !talks).map(|name| (name, request.stdin));
        server.may_have_files |= request.feedback.is_some();
        for (name, contents) in request.files.iter().chain(&input) {
            server.may_have_files = true;
            std::fs::write(server.folder().join(name), contents)?;
        }
        if let Some(feedback) = request.feedback {
            let folder = server.folder().join(FEEDBACK);
            std::fs::create_dir(&folder)?;
            feedback.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
        }
        Ok(())
    }

    fn allowance(&self, request: Request) -> Limits {
        let time = request.time.unwrap_or(self.limits.time);
        self.executable.allowance(Limits { time, ..self.limits })
    }

    fn conclude(
        &self,
        mut server: Server,
        request: Request,
        ended: Ended,
        allowed: Limits,
    ) -> io::Result<Run> {
        // Hidden files too, since a validator may count its passes in one.
        let left = request.feedback.and_then(|_| server.folder().join(FEEDBACK).read_dir().ok());
        let feedback = Feedback::from_iter(left.into_iter().flatten().filter_map(|entry| {
            let path = entry.ok()?.path();
            Some((path.file_name()?.to_str()?.to_owned(), std::fs::read(&path).ok()?))
        }));
        let collected = match request.collect {
            "" => Vec::new(),
            name => std::fs::read(server.folder().join(name)).unwrap_or_default(),
        };
        let status = if let End::Exited(status) = ended.end { Some(status) } else { None };
        let code = status.and_then(|status| status.code());
        let stderr = String::from_utf8_lossy(&server.stderr.tail(END_KEPT)?).into_owned();
        let mut exit =
            verdict::failure(&ended, allowed, &stderr).map_or(Ok(code.unwrap_or(0)), Err);
        let dead_thread = match exit {
            // The trace of a stack overflow pushes its own heading out of the end.
            Ok(code) if !self.is_submission && !stderr.is_empty() => exception::dead_thread(
                &String::from_utf8_lossy(&server.stderr.tail(OUTPUT_LIMIT)?),
                code,
            ),
            _ => None,
        };
        if let (Some(words), Ok(code @ (0 | 42))) = (&dead_thread, &exit) {
            let why = format!("a thread of it died, though it exited with {code}: {words}");
            exit = Err((Verdict::Crash, why));
        }
        let written = self.files.output.as_ref().map(|name| server.folder().join(name));
        let stdout = match written.filter(|path| path.is_file()) {
            _ if matches!(exit, Err((Verdict::Crash, _))) => server.stdout.tail(END_KEPT)?,
            _ if exit.is_err() => Vec::new(),
            Some(path) => os::as_on_a_judge(std::fs::read(path)?),
            None => server.stdout.tail(OUTPUT_LIMIT)?,
        };
        let is_slow = matches!(exit, Err((Verdict::TimeLimit, _))) && ended.end != End::Deadlocked;
        self.timeouts.fetch_add(is_slow.into(), Relaxed);
        let has_bom =
            matches!(stdout[..], [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        self.printed_a_bom.fetch_or(has_bom, Relaxed);
        let is_asked = !request.stdin.is_empty() && (!server.is_reset || exit != Ok(0));
        let ignored_its_input = is_asked && server.input_is_unread()?;
        if server.reusable {
            lock(&self.idle).push(server);
        }
        let (cpu, memory) = (ended.cpu, ended.memory);
        Ok(Run {
            stdout,
            stderr,
            collected,
            feedback,
            status,
            exit,
            cpu,
            memory,
            ignored_its_input,
            dead_thread,
        })
    }

    fn start_server(
        &self,
        server_kind: ServerKind,
        talks: bool,
        hash_seed: u64,
    ) -> io::Result<Server> {
        let warm = server_kind == ServerKind::Forking;
        let (executable, host) = (&self.executable, &self.executable.host);
        let words = executable.command_line(self.limits);
        let mut command =
            if warm { Command::new(&words[0]) } else { os::launcher(host, &words[0]) };
        crate::environment::set(&mut command).args(&words[1..]);
        let (preload, python) = match executable.start.fork_server.as_ref().filter(|_| warm) {
            Some(ForkServer::Preloaded(library)) => (Some(library.as_path()), None),
            Some(ForkServer::Python) => (None, Some("fork")),
            None => (None, None),
        };
        self.tell_python(&mut command, python, hash_seed)?;
        let mut server = Server::start(
            executable,
            command,
            Scratch::new()?,
            executable.stack(self.limits),
            preload,
            talks,
        )?;
        (server.server_kind, server.hash_seed) = (server_kind, hash_seed);
        Ok(server)
    }

    /// `server` is the kind that fork_server.py is to be, if any.
    fn tell_python(
        &self,
        command: &mut Command,
        server: Option<&str>,
        hash_seed: u64,
    ) -> io::Result<()> {
        let executable = &self.executable;
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            command.env("PYTHONHASHSEED", hash_seed.to_string());
        }
        command.envs(server.map(|server| ("HARDCASE_SERVER", server)));
        command.envs(executable.hook.map(|hook| ("HARDCASE_HOOK", hook)));
        let customize = (server.is_some() || executable.hook.is_some())
            .then(|| executable.host.stash("sitecustomize.py", FORK_SERVER_PY.as_bytes()))
            .transpose()
            .map_err(|fault| io::Error::other(fault.message))?;
        let folders = [customize.as_deref().and_then(Path::parent), executable.modules.as_deref()];
        if folders != [None, None] {
            command.env("PYTHONPATH", ahead_of("PYTHONPATH", folders.into_iter().flatten()));
        }
        Ok(())
    }
}
