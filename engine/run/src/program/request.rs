//! What goes into one run, and what comes out.

use std::process::ExitStatus;
use std::time::Duration;

use hardcase_core::{Observed, Reply, Verdict, decode};

use super::END_KEPT;
use super::verdict::with_stderr;
use crate::os::{Crash, crash_of};

/// The folder that a judge's program leaves its findings in.
pub const FEEDBACK: &str = "feedback/";
/// The files in that folder, by name.
pub type Feedback = std::collections::BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    pub stdin: &'a [u8],
    /// At most 23 bytes, for an executable that was set up to take one.
    pub argument: &'a str,
    /// Put in its folder before the run.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read from its folder after the run.
    pub collect: &'a str,
    /// Instead of the program's own time limit.
    pub time: Option<Duration>,
    /// With this, its folder has a [`FEEDBACK`] folder, which is read after the run.
    pub feedback: Option<&'a Feedback>,
    /// Even if the program has a warm start.
    pub starts_plainly: bool,
    /// Chooses among the program's [hash seeds](super::Program::hash_seeds).
    pub hash_seed: u64,
}

impl<'a> Request<'a> {
    pub fn reading(stdin: &'a [u8]) -> Self {
        Self { stdin, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    /// Only its end after a signal, and nothing after a limit.
    pub stdout: Vec<u8>,
    /// Its end.
    pub stderr: String,
    pub collected: Vec<u8>,
    pub feedback: Feedback,
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    /// The exit code, or how it failed to have one.
    pub exit: Result<i32, (Verdict, String)>,
    pub cpu: Duration,
    pub memory: u64,
    /// Whether it was given some input, and read none of it. A warm run that succeeds may not say.
    pub ignored_its_input: bool,
    /// The exception that ended a thread while the program went on.
    pub(super) dead_thread: Option<String>,
}

impl Run {
    /// The output of a run that exited with 0, read as a file of it would be.
    pub fn into_output(self) -> Result<Vec<u8>, (Verdict, String)> {
        match self.exit.clone()? {
            0 => Ok(decode(self.stdout)),
            code => Err((Verdict::Crash, self.describe_exit(code))),
        }
    }

    pub fn into_reply(self) -> Reply {
        match self.into_output() {
            Ok(output) => Reply::Answered { output, label: None, warnings: Vec::new() },
            Err((verdict, reason)) => Reply::Failed { verdict, reason },
        }
    }

    pub fn observed(&self) -> Observed {
        let stderr = self.stderr.clone();
        let printed = &self.stdout[self.stdout.len().saturating_sub(END_KEPT as usize)..];
        let stdout =
            String::from_utf8_lossy(if self.exit == Ok(0) { &[] } else { printed }).into_owned();
        Observed { cpu: self.cpu, memory: self.memory, stderr, stdout, ..Observed::default() }
    }

    /// As a failed assertion ends C and C++.
    pub fn aborted(&self) -> bool {
        self.crash() == Some(Crash::Abort)
    }

    pub(super) fn crash(&self) -> Option<Crash> {
        self.status.and_then(crash_of).map(|(crash, _)| crash)
    }

    pub fn describe_exit(&self, code: i32) -> String {
        with_stderr(format!("exit code {code}"), &self.stderr)
    }

    /// The reason that a checker or validator gave, wherever it put it.
    pub fn last_words(&self) -> Option<String> {
        const LONGEST: usize = 1_000;
        let stderr = self.stderr.rsplit("\nAssertionError: ").next().unwrap_or_default();
        let message = self.feedback.get("judgemessage.txt").map_or(&[][..], Vec::as_slice);
        let places = [message, stderr.as_bytes(), &self.stdout];
        let words = places.into_iter().map(<[u8]>::trim_ascii).find(|words| !words.is_empty())?;
        Some(String::from_utf8_lossy(&words[words.len().saturating_sub(LONGEST)..]).into_owned())
    }
}
