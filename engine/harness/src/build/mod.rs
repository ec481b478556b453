//! From a source file to something that can be run.

mod cache;
mod folder;
mod inputs;
mod java;
mod native;
mod python;
mod source;
mod tool;

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, decode};

use crate::interrupt::catch_interrupts;
use crate::run::{Limits, placeholder};

pub use cache::{stash, stash_folder};
use source::{Source, Start};

/// What a runtime takes for itself, beyond the heap that it is told to keep to.
const RUNTIME_MEMORY: u64 = 160 << 20;
/// Each new thread reserves as much as the limit on the stack, and the system refuses too much.
const LARGEST_STACK: u64 = 4 << 30;
/// The same for Java and Node, which start many threads.
const LARGEST_RUNTIME_STACK: u64 = 1 << 30;
/// They reserve tables in proportion to their heap.
const LARGEST_HEAP: u64 = 64 << 30;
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
        let ending = path.extension()?.to_str()?;
        Some(match ending.to_ascii_lowercase().as_str() {
            "c" if ending == "C" => Self::Cpp,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "py" | "py2" | "py3" => Self::Python,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }

    /// A Python 2 script needs no ending, since its shebang may name an interpreter that is gone.
    fn of_file(path: &Path) -> Option<Self> {
        Self::of(path).or_else(|| {
            let mut head = [0; 128];
            let length =
                path.is_file().then(|| std::fs::File::open(path)?.read(&mut head))?.ok()?;
            python::asks_for(&head[..length], 2).then_some(Self::Python)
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ForkServer {
    /// The library that holds it.
    Preloaded(PathBuf),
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
    /// Python code whose `start` is called before each run.
    pub(crate) hook: Option<&'static str>,
    words: Vec<OsString>,
    is_python_2: bool,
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
        let language = Language::of_file(&path);
        let start = match language {
            None if file.is_file() && file.permissions().mode() & 0o111 != 0 => {
                Start::plain([path])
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
        Ok(Self::new(name, language, start, options))
    }

    fn new(
        name: String,
        language: Option<Language>,
        Start { words, fork_server, is_python_2 }: Start,
        options: &BuildOptions,
    ) -> Self {
        let is_c = matches!(language, Some(Language::C | Language::Cpp));
        let (sanitized, has_probe) =
            (is_c && options.sanitize, is_c && options.probe != Probe::None);
        Self {
            name,
            language,
            fork_server,
            has_probe,
            modules: None,
            hook: None,
            words,
            is_python_2,
            sanitized,
        }
    }

    /// The C, C++ or Python at `path`, as if it held `text`.
    pub(crate) fn build_edited(
        path: &Path,
        text: Vec<u8>,
        options: &BuildOptions,
    ) -> Result<Self, Fault> {
        let (name, language) =
            (path.display().to_string(), Language::of_file(path).unwrap_or(Language::Cpp));
        let path = std::path::absolute(path)
            .map_err(|error| Fault::new(format!("cannot read {name}: {error}")))?;
        let modules = path.parent().filter(|_| language == Language::Python).map(Path::to_owned);
        let mutant = Path::new("mutant").with_extension(path.extension().unwrap_or_default());
        let path = if modules.is_some() { stash(&mutant.to_string_lossy(), &text)? } else { path };
        let start = Source { name: name.clone(), path, language, text }.build(options)?;
        Ok(Self { modules, ..Self::new(name, Some(language), start, options) })
    }

    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn lacks_python_2(fault: &Fault) -> bool {
        fault.message.contains("this is Python 2")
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

    /// `None` unless it is Python 3.
    pub(crate) fn with_hook(&self, hook: &'static str) -> Option<Self> {
        let takes_one = self.language == Some(Language::Python) && !self.is_python_2;
        takes_one.then(|| Self { hook: Some(hook), ..self.clone() })
    }

    /// Whether each run takes tens of milliseconds before it does anything.
    pub fn starts_slowly(&self) -> bool {
        matches!(self.language, Some(Language::Java | Language::JavaScript))
    }

    /// The limits that a run is held to, with room for what is not the program's own use.
    pub(crate) fn allowance(&self, Limits { time, memory }: Limits) -> Limits {
        match self.language {
            _ if self.sanitized => Limits {
                time: time.saturating_mul(10),
                memory: memory.saturating_mul(3).saturating_add(2 * RUNTIME_MEMORY),
            },
            Some(Language::Java | Language::JavaScript) => {
                Limits { time, memory: memory.saturating_add(RUNTIME_MEMORY) }
            }
            _ => Limits { time, memory },
        }
    }

    /// The system's limit on the stack.
    pub(crate) fn stack(&self, limits: Limits) -> u64 {
        let most = if self.starts_slowly() { LARGEST_RUNTIME_STACK } else { LARGEST_STACK };
        self.allowance(limits).memory.min(most)
    }

    pub(crate) fn command_line(&self, limits: Limits) -> Vec<OsString> {
        let mebibytes = (limits.memory.min(LARGEST_HEAP) >> 20).max(16);
        let options = match self.language {
            Some(Language::Java) => {
                let stack = mebibytes.min(512);
                format!(
                    "-Xmx{mebibytes}m -Xss{stack}m -XX:+UseSerialGC -XX:-UsePerfData \
                     -DONLINE_JUDGE=true"
                )
            }
            Some(Language::JavaScript) => {
                // Node must notice an overflow before the system does.
                let stack = (self.stack(limits) >> 10) / 2;
                format!("--max-old-space-size={mebibytes} --stack-size={stack}")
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
            // Contest programs free nothing, and the fork server is loaded first.
            ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:verify_asan_link_order=0"),
        ];
        let unset = settings.into_iter().filter(|(name, _)| std::env::var_os(name).is_none());
        // A backtrace would push the panic's own message out of the end of stderr.
        unset.chain([("RUST_BACKTRACE", "0")])
    }
}
