//! A program that is ready to start, and how to start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Grader, Language, decode};

use crate::os::placeholder;
use crate::sandbox::Access;
use crate::{BuildOptions, Host, Limits, Probe};

/// What a runtime takes for itself, beyond the heap that it is told to keep to.
const RUNTIME_MEMORY: u64 = 160 << 20;
/// Each new thread reserves as much as the limit on the stack, and the system refuses too much.
const LARGEST_STACK: u64 = 4 << 30;
/// The same for Java and Node, which start many threads.
const LARGEST_RUNTIME_STACK: u64 = 1 << 30;
/// They reserve tables in proportion to their heap.
const LARGEST_HEAP: u64 = 64 << 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ForkServer {
    /// The library that holds it.
    Preloaded(PathBuf),
    Python,
}

/// What can make many runs in one process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Resident {
    /// The library that puts its memory back, and what that is told of the language.
    Reset {
        library: PathBuf,
        kind: &'static str,
    },
    Java,
    Node,
}

/// A virtual machine with a heap of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Runtime {
    /// Given that heap in MiB, and the system's limit on the stack in bytes.
    pub(crate) options: fn(u64, u64) -> String,
    /// The arguments that make it start and end, with no program.
    pub(crate) idle: &'static [&'static str],
}

/// What a toolchain makes of a source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub(crate) words: Vec<OsString>,
    pub(crate) fork_server: Option<ForkServer>,
    pub(crate) resident: Option<Resident>,
    pub(crate) takes_hooks: bool,
    pub(crate) minds_hash_seed: bool,
    pub(crate) runtime: Option<Runtime>,
}

impl Launch {
    pub(crate) fn is_warm(&self) -> bool {
        self.fork_server.is_some() || self.resident.is_some()
    }

    pub(crate) fn plain<T: Into<OsString>>(words: impl IntoIterator<Item = T>) -> Self {
        Self { words: words.into_iter().map(T::into).collect(), ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Executable {
    /// As the user wrote it.
    pub name: String,
    /// `None` for a file that was executable already.
    pub language: Option<Language>,
    pub(crate) host: Host,
    pub(crate) path: PathBuf,
    pub(crate) options: BuildOptions,
    /// What was built in place of the file's own text.
    pub(crate) edited: Option<Vec<u8>>,
    pub(crate) start: Launch,
    pub(crate) access: Access,
    /// A file that it names, and will be refused without a word.
    pub(crate) closed_file: Option<PathBuf>,
    /// Where a Python program's own modules are, if not beside it.
    pub(crate) modules: Option<PathBuf>,
    /// Python code whose `start` is called before each run.
    pub(crate) hook: Option<&'static str>,
}

impl Executable {
    /// The file or folder that it was built from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn grader(&self) -> Option<Grader> {
        self.options.grader.clone()
    }

    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The same program, started afresh for each run.
    #[must_use]
    pub fn plain(mut self) -> Self {
        (self.start.fork_server, self.start.resident) = (None, None);
        self
    }

    /// Of a Java program.
    pub fn main_class(&self) -> String {
        self.start.words.last().map(|class| class.display().to_string()).unwrap_or_default()
    }

    #[must_use]
    pub fn with_arguments(mut self, more: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.start.words.extend(more.into_iter().map(Into::into));
        self
    }

    /// The same program, which may read `path` too.
    #[must_use]
    pub fn reading(mut self, path: &Path) -> Self {
        self.access.read.push(path.to_owned());
        self
    }

    /// Lets each run supply the next argument.
    #[must_use]
    pub fn taking_an_argument(self) -> Self {
        self.with_arguments([placeholder()])
    }

    /// It changes with all that a compiler has read.
    pub fn identity(&self) -> String {
        format!("{:?}", self.start.words)
    }

    /// `None` unless it is Python 3.
    pub fn with_hook(&self, hook: &'static str) -> Option<Self> {
        self.start.takes_hooks.then(|| Self { hook: Some(hook), ..self.clone() })
    }

    /// The text that it was built from, if that is one file of C or C++.
    pub fn source(&self) -> Option<Vec<u8>> {
        self.language.filter(|language| language.is_c())?;
        self.edited.clone().or_else(|| std::fs::read(&self.path).ok().map(decode))
    }

    /// C or C++ built again with `header` included first, and from `text` if that is given. It has
    /// the same arguments, and starts in the same way.
    pub fn with_header(&self, header: &str, text: Option<Vec<u8>>) -> Result<Self, Fault> {
        let header = self.host.stash("hardcase.h", header.as_bytes())?;
        let mut options = self.options.clone();
        options.flags.extend(["-include".to_owned(), header.display().to_string()]);
        let built = match text.or_else(|| self.edited.clone()) {
            Some(text) => self.host.build_edited(&self.path, text, &options)?,
            None => self.host.build(&self.path, &options)?,
        };
        let built = built.named(&self.name).with_arguments(&self.start.words[1..]);
        Ok(if self.start.fork_server.is_some() { built } else { built.plain() })
    }

    /// Whether each run takes tens of milliseconds before it does anything.
    pub fn starts_slowly(&self) -> bool {
        self.language.is_some_and(|language| language.starts_slowly)
    }

    pub fn has_probe(&self) -> bool {
        self.takes_probes() && self.options.probe != Probe::None
    }

    fn takes_probes(&self) -> bool {
        self.language.is_some_and(|language| language.takes_probes)
    }

    pub(crate) fn with_probe(&self, probe: Probe) -> Result<Option<Self>, Fault> {
        let options = BuildOptions { probe, ..self.options.clone() };
        let built = match &self.edited {
            _ if !self.takes_probes() => return Ok(None),
            Some(text) => self.host.build_edited(&self.path, text.clone(), &options)?,
            None => self.host.build(&self.path, &options)?,
        };
        Ok(Some(built.named(&self.name)))
    }

    /// The same C or C++, built again with `prelude` ahead of its text and with more `flags`. It
    /// has no arguments.
    pub fn with_prelude(&self, prelude: &str, flags: &[&str]) -> Result<Self, Fault> {
        let header = self.host.stash("prelude.h", prelude.as_bytes())?.display().to_string();
        let mut flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
        flags.splice(..0, self.options.flags.clone());
        flags.extend(["-include".to_owned(), header]);
        let options = BuildOptions { flags, ..BuildOptions::default() };
        let built = self.host.build(&self.path, &options)?.named(&self.name);
        Ok(if self.start.fork_server.is_some() { built } else { built.plain() })
    }

    /// The limits that a run is held to, with room for what is not the program's own use.
    pub(crate) fn allowance(&self, Limits { time, memory }: Limits) -> Limits {
        if self.options.sanitize && self.language.is_some_and(Language::is_c) {
            let memory = memory.saturating_mul(3).saturating_add(2 * RUNTIME_MEMORY);
            return Limits { time: time.saturating_mul(10), memory };
        }
        let runtime = self.start.runtime.map_or(0, |_| RUNTIME_MEMORY);
        Limits { time, memory: memory.saturating_add(runtime) }
    }

    /// The system's limit on the stack.
    pub(crate) fn stack(&self, limits: Limits) -> u64 {
        let most = self.start.runtime.map_or(LARGEST_STACK, |_| LARGEST_RUNTIME_STACK);
        self.allowance(limits).memory.min(most)
    }

    pub(crate) fn command_line(&self, limits: Limits) -> Vec<OsString> {
        let heap = (limits.memory.min(LARGEST_HEAP) >> 20).max(16);
        let options = self.start.runtime.map(|runtime| (runtime.options)(heap, self.stack(limits)));
        let mut words = self.start.words.clone();
        words.splice(1..1, options.unwrap_or_default().split_whitespace().map(OsString::from));
        words
    }

    /// Its runtime, with the same options and nothing to do.
    pub(crate) fn idle_runtime(&self) -> Option<Self> {
        let runtime = self.start.runtime?;
        let words = [self.start.words[0].clone()]
            .into_iter()
            .chain(runtime.idle.iter().map(OsString::from));
        Some(Self {
            start: Launch { runtime: Some(runtime), ..Launch::plain(words) },
            ..self.clone()
        })
    }
}
