//! Starts a program afresh for each run, in a job of its own.

use std::fs::File;
use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use super::sys::{self, Job};
use super::{Pipes, Windows};
use crate::Limits;
use crate::os::{Exit, Os, Ready, Setup, Usage, Waits, placeholder};

/// Pipes cannot be waited for together. They are asked without a pause for this long, and then with one.
const BRIEF: Duration = Duration::from_millis(1);
/// For a process that has been killed to let go of its files.
const DYING: Duration = Duration::from_secs(5);

pub(crate) struct Runner {
    pub(crate) pipes: Option<Pipes>,
    pattern: Command,
    streams: [File; 3],
    running: Option<(Job, Child)>,
}

impl Runner {
    pub(crate) fn start(Setup { command, streams, talks, .. }: Setup) -> io::Result<Self> {
        let pipes = talks.then(Pipes::new).transpose()?;
        Ok(Self { pipes, pattern: command, streams, running: None })
    }

    pub(crate) fn id(&self) -> u32 {
        self.running.as_ref().map_or(0, |(_, child)| child.id())
    }

    pub(crate) fn begin(&mut self, argument: &str, limits: Limits) -> io::Result<()> {
        let (pattern, [stdin, stdout, stderr]) = (&self.pattern, &self.streams);
        let mut command = Command::new(pattern.get_program());
        let filled = |word| if word == &*placeholder() { argument.as_ref() } else { word };
        command.args(pattern.get_args().map(filled)).env_clear();
        command.envs(pattern.get_envs().filter_map(|(name, value)| Some((name, value?))));
        pattern.get_current_dir().map(|folder| command.current_dir(folder));
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        self.pipes.iter().try_for_each(|pipes| pipes.connect(&mut command))?;
        self.running = Some(Job::start(&mut command, Some(limits))?);
        Ok(())
    }

    fn ends_within(&self, wait: Duration) -> bool {
        self.running.as_ref().is_none_or(|(_, child)| sys::ends_within(child, wait))
    }

    /// Waits a moment for it. Whatever it has left running is ended.
    pub(crate) fn exit(&mut self) -> io::Result<Option<Exit>> {
        let has_ended = self.ends_within(Windows.poll());
        let Some((job, child)) = self.running.as_mut().filter(|_| has_ended) else {
            return Ok(None);
        };
        let (status, memory) = (child.wait()?, sys::peak_memory(child));
        let exit = Exit { status, cpu: job.cpu(), memory, left_traces: false };
        self.stop();
        Ok(Some(exit))
    }

    /// Whether it runs shows only in its CPU time.
    pub(crate) fn usage(&self) -> io::Result<Usage> {
        let Some((job, _)) = &self.running else { return Ok(Usage::default()) };
        let members = job.members();
        Ok(Usage {
            processes: members.len(),
            cpu: job.cpu(),
            memory: members.iter().map(sys::peak_memory).max().unwrap_or(0),
            runnable: false,
            waits: Waits::Perhaps,
        })
    }

    pub(crate) fn own_memory(&self) -> io::Result<u64> {
        self.usage().map(|usage| usage.memory)
    }

    pub(crate) fn stop(&mut self) {
        if let Some((job, _)) = self.running.take() {
            let members = job.members();
            job.end();
            members.iter().for_each(|member| _ = sys::ends_within(member, DYING));
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Nothing tells when a pipe has room, so that is taken to be so after each pause.
pub(crate) fn wait_for(awaited: &[(&Runner, Ready)], wait: Duration) -> io::Result<Vec<bool>> {
    let started = Instant::now();
    loop {
        let has_paused = started.elapsed() > BRIEF;
        let is_so = |&(runner, ready): &(&Runner, Ready)| match (ready, &runner.pipes) {
            (Ready::Spoke, Some(pipes)) => pipes.is_silent().map(|is_silent| !is_silent),
            (Ready::HasRoom, _) => Ok(has_paused),
            _ => Ok(runner.ends_within(Duration::ZERO)),
        };
        let all = awaited.iter().map(is_so).collect::<io::Result<Vec<_>>>()?;
        if all.contains(&true) || started.elapsed() >= wait {
            return Ok(all);
        }
        if has_paused { std::thread::sleep(BRIEF) } else { std::thread::yield_now() }
    }
}
