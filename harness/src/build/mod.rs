//! From a source file to something that can be run.

mod cache;
mod folder;
mod java;
mod native;
mod source;
mod tool;

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, decode};

use crate::interrupt::catch_interrupts;
use crate::run::{Limits, placeholder};

pub use cache::{stash, stash_folder};
pub(crate) use source::named_files;
use source::{Source, Start};

/// What a runtime takes for itself, beyond the heap that it is told to keep to.
const RUNTIME_MEMORY: u64 = 160 << 20;
const LARGEST_SOURCE: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    JavaScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" | "C" => Self::Cpp,
            "rs" => Self::Rust,
            "py" | "py3" => Self::Python,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// For the compiler, after hardcase's own.
    pub flags: Vec<String>,
    pub sanitize: bool,
    pub probe: Probe,
}

/// What is built into C or C++ to look inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Probe {
    #[default]
    None,
    /// A count of executed blocks.
    Blocks,
    /// That, the edges taken and the constants compared with.
    Coverage,
    /// The switch that turns a mutant on.
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ForkServer {
    Linked,
    Python,
}

/// A program that is ready to start.
#[derive(Clone, Debug)]
pub struct Executable {
    /// As the user wrote it.
    pub name: String,
    /// `None` for a file that was executable already.
    pub language: Option<Language>,
    pub(crate) fork_server: Option<ForkServer>,
    pub(crate) has_probe: bool,
    /// Where a Python program's own modules are, if not beside it.
    pub(crate) modules: Option<PathBuf>,
    words: Vec<OsString>,
    sanitized: bool,
}

impl Executable {
    /// Compiles `path` unless that is cached, or checks its syntax if it is interpreted.
    pub fn build(path: &Path, options: &BuildOptions) -> Result<Self, Fault> {
        catch_interrupts();
        let name = path.display().to_string();
        let is_command = name.split_once(' ').is_some_and(|it| Path::new(it.1).is_file());
        let hint = if is_command { "; give only the program's file, not a command" } else { "" };
        let unreadable = |error| Fault::new(format!("cannot read {name}: {error}{hint}"));
        let (file, path) =
            (path.metadata().map_err(unreadable)?, std::path::absolute(path).map_err(unreadable)?);
        if file.is_dir() {
            return folder::build(&path, options).map(|built| built.named(&name));
        }
        let language = Language::of(&path);
        let (words, fork_server) = match language {
            None if file.is_file() && file.permissions().mode() & 0o111 != 0 => {
                (vec![path.into()], None)
            }
            None => {
                let known = ".c, .cpp, .rs, .py, .java or .js";
                let hint = "a spec's name ends in .spec, and it comes before any program";
                return Err(Fault::new(format!(
                    "{name} is neither executable nor a {known} file ({hint})"
                )));
            }
            Some(_) if file.len() > LARGEST_SOURCE => {
                return Err(Fault::new(format!(
                    "{name} is past the limit of {} MiB",
                    LARGEST_SOURCE >> 20
                )));
            }
            Some(language) => {
                let text = decode(std::fs::read(&path).map_err(unreadable)?);
                let source = Source { name: name.clone(), path, language, text };
                source
                    .build(options)
                    .map_err(|error| Fault::new(format!("cannot build {name}: {error}")))?
            }
        };
        Ok(Self::new(name, language, (words, fork_server), options))
    }

    fn new(
        name: String,
        language: Option<Language>,
        (words, fork_server): Start,
        options: &BuildOptions,
    ) -> Self {
        let is_c = matches!(language, Some(Language::C | Language::Cpp));
        let (sanitized, has_probe) =
            (is_c && options.sanitize, is_c && options.probe != Probe::None);
        Self { name, language, fork_server, has_probe, modules: None, words, sanitized }
    }

    /// The C, C++ or Python at `path`, as if it held `text`.
    pub(crate) fn build_edited(
        path: &Path,
        text: Vec<u8>,
        options: &BuildOptions,
    ) -> Result<Self, Fault> {
        let (name, language) =
            (path.display().to_string(), Language::of(path).unwrap_or(Language::Cpp));
        let path = std::path::absolute(path)
            .map_err(|error| Fault::new(format!("cannot read {name}: {error}")))?;
        let modules = path.parent().filter(|_| language == Language::Python).map(Path::to_owned);
        let path = if modules.is_some() { stash("mutant.py", &text)? } else { path };
        let start = Source { name: name.clone(), path, language, text }.build(options)?;
        Ok(Self { modules, ..Self::new(name, Some(language), start, options) })
    }

    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn lacks_python_2(fault: &Fault) -> bool {
        fault.message.contains("Python 2")
    }

    /// The same program, started afresh for each run.
    #[must_use]
    pub fn plain(self) -> Self {
        Self { fork_server: None, ..self }
    }

    /// Of a Java program.
    pub(crate) fn main_class(&self) -> String {
        self.words.last().map(|class| class.display().to_string()).unwrap_or_default()
    }

    pub(crate) fn with_arguments<T: Into<OsString>>(
        mut self,
        more: impl IntoIterator<Item = T>,
    ) -> Self {
        self.words.extend(more.into_iter().map(T::into));
        self
    }

    /// Lets each run supply the first argument.
    pub(crate) fn taking_an_argument(self) -> Self {
        self.with_arguments([placeholder()])
    }

    /// For a Python program: `script` runs in its place, with each run's argument and then the
    /// program's path.
    pub(crate) fn run_by_script(&self, script: &str) -> Result<Self, Fault> {
        let mut wrapped = self.clone();
        let wrapper = stash("hardcase_wrapper.py", script.as_bytes())?;
        let program = std::mem::replace(&mut wrapped.words[1], wrapper.into());
        Ok(wrapped.taking_an_argument().with_arguments([program]))
    }

    /// Whether each run takes tens of milliseconds before it does anything.
    pub fn starts_slowly(&self) -> bool {
        matches!(self.language, Some(Language::Java | Language::JavaScript))
    }

    /// The limits that a run is held to, with room for what is not the program's own use.
    pub(crate) fn allowance(&self, Limits { time, memory }: Limits) -> Limits {
        match self.language {
            _ if self.sanitized => {
                Limits { time: time.saturating_mul(10), memory: 3 * memory + 2 * RUNTIME_MEMORY }
            }
            Some(Language::Java | Language::JavaScript) => {
                Limits { time, memory: memory + RUNTIME_MEMORY }
            }
            _ => Limits { time, memory },
        }
    }

    pub(crate) fn command_line(&self, limits: Limits) -> Vec<OsString> {
        let mebibytes = (limits.memory >> 20).max(16);
        let options = match self.language {
            Some(Language::Java) => {
                let stack = mebibytes.min(512);
                format!(
                    "-Xmx{mebibytes}m -Xss{stack}m -XX:+UseSerialGC -XX:-UsePerfData \
                     -DONLINE_JUDGE=true"
                )
            }
            Some(Language::JavaScript) => {
                format!("--max-old-space-size={mebibytes} --stack-size={}", mebibytes * 512)
            }
            _ => String::new(),
        };
        let mut words = self.words.clone();
        words.splice(1..1, options.split_whitespace().map(OsString::from));
        words
    }

    /// Settings that the user has not made otherwise.
    pub(crate) fn environment(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let settings = [
            // The order of a set must not depend on which job ran it.
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            // Contest programs free nothing.
            ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0"),
        ];
        let unset = settings.into_iter().filter(|(name, _)| std::env::var_os(name).is_none());
        // A backtrace would push the panic's own message out of the end of stderr.
        unset.chain([("RUST_BACKTRACE", "0")])
    }
}
