//! A source file: which tool builds it, and what its build depends on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;

use super::cache::{Key, stash};
use super::inputs::settings;
use super::tool::Tool;
use super::{BuildOptions, ForkServer, Language, java, native, python};

/// How a program is started.
pub(super) struct Start {
    pub(super) words: Vec<OsString>,
    pub(super) fork_server: Option<ForkServer>,
    pub(super) is_python_2: bool,
}

impl Start {
    pub(super) fn plain<T: Into<OsString>>(words: impl IntoIterator<Item = T>) -> Self {
        Self {
            words: words.into_iter().map(T::into).collect(),
            fork_server: None,
            is_python_2: false,
        }
    }
}

pub(super) struct Source {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) language: Language,
    pub(super) text: Vec<u8>,
}

impl Source {
    pub(super) fn build(&self, options: &BuildOptions) -> Result<Start, Fault> {
        match self.language {
            Language::C | Language::Cpp => native::compile_c(self, options).map(native::start),
            Language::Rust => native::compile_rust(self, options).map(native::start),
            Language::Java => java::compile(self, options),
            Language::Python => python::build(self),
            Language::JavaScript => {
                let node = Tool::find("NODE", &["node", "nodejs"])?;
                // Node checks a file, or takes it for a module, only by an ending in lower case.
                let ending = self.path.extension().unwrap_or_default().to_string_lossy();
                let known = match ending.to_lowercase() {
                    lower if lower == ending => self.path.clone(),
                    lower => stash(&format!("program.{lower}"), &self.text)?,
                };
                node.ask(&["--check".as_ref(), known.as_os_str()])?;
                let is_module = ending.eq_ignore_ascii_case("mjs");
                Ok(Start::plain([&node.path, if is_module { &known } else { &self.path }]))
            }
        }
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("/"))
    }

    /// Covers all that is known before the compiler has said what it read.
    pub(super) fn key(&self, options: &BuildOptions, tool: &Tool) -> Key {
        let (mut key, settings) = (Key::default(), settings());
        key.add(env!("CARGO_PKG_VERSION")).add(&self.text).add(tool.stamp());
        // The file's name is in its messages, so two copies are built apart.
        key.add(format!(
            "{:?} {options:?} {:?} {settings:?}",
            self.language,
            self.path.file_name()
        ));
        // Flags and settings may hold paths, and then the build cannot serve in another place.
        if !options.flags.is_empty() || !settings.is_empty() {
            key.add(format!("{:?} {:?}", self.folder(), std::env::current_dir().ok()));
        }
        key
    }
}
