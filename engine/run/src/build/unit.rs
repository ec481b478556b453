//! A source file: which toolchain builds it, and what its build depends on.

use std::path::Path;
use std::process::Command;

use hardcase_core::{Fault, Language, Toolchain};
use hardcase_disk::folder_of;

use super::cache::Key;
use super::inputs::settings;
use super::tool::Tool;
use super::{
    BuildError, BuildOptions, Host, Launch, copied, graded, java, native, node, python, rust,
};

use crate::os::PYTHON_LAUNCHERS;

pub(super) struct Unit<'a> {
    pub(super) host: &'a Host,
    pub(super) options: &'a BuildOptions,
    pub(super) name: &'a str,
    /// Absolute.
    pub(super) path: &'a Path,
    /// The user's file, of which `path` may be an edited copy.
    pub(super) origin: &'a Path,
    pub(super) language: Language,
    pub(super) text: &'a [u8],
}

impl Unit<'_> {
    pub(super) fn build(&self) -> Result<Launch, BuildError> {
        if let Some(grader) = &self.options.grader {
            return graded::build(self, grader);
        }
        let own = self.host.languages()?.entry(self.path).map_or(&[][..], |own| &own.flags);
        let options =
            &BuildOptions { flags: [own, &self.options.flags].concat(), ..self.options.clone() };
        Unit { options, ..*self }.build_as_it_is()
    }

    fn build_as_it_is(&self) -> Result<Launch, BuildError> {
        let start = match self.language.toolchain {
            Toolchain::Cc { dialect, standards } => native::build_c(self, dialect, standards),
            Toolchain::Rustc => rust::build(self),
            Toolchain::Python => python::build(self),
            Toolchain::Jvm => java::build(self),
            Toolchain::Node => node::build(self),
            Toolchain::Go => copied::build_go(self),
            Toolchain::Kotlin => copied::build_kotlin(self),
        };
        // Ctrl-C ends the compiler too, which is no fault of the program's.
        self.host.cancel().check()?;
        start
    }

    pub(super) fn tool(&self) -> Result<Tool, Fault> {
        Tool::find(self.language.variable, &self.tool_names()?)
    }

    pub(super) fn tool_names(&self) -> Result<Vec<&str>, Fault> {
        let launchers = if self.language == Language::PYTHON { PYTHON_LAUNCHERS } else { &[] };
        let usual = || [self.language.tools, launchers].concat();
        Ok(self.chosen_tool()?.map_or_else(usual, |own| vec![own]))
    }

    /// In `languages.toml`.
    fn chosen_tool(&self) -> Result<Option<&str>, Fault> {
        Ok(self.host.languages()?.entry(self.path).and_then(|own| own.tool.as_deref()))
    }

    /// Keeps a compiler to the program's sources, and to `folder` for what it writes.
    pub(super) fn confine<'c>(
        &self,
        command: &'c mut Command,
        folder: &Path,
    ) -> Result<&'c mut Command, Fault> {
        self.host.confine_build(
            command,
            &self.host.sources_of(self.origin, self.options),
            folder,
        )?;
        Ok(command)
    }

    pub(super) fn folder(&self) -> &Path {
        folder_of(self.path)
    }

    /// Covers all that is known before the compiler has said what it read.
    pub(super) fn key(&self, tool: &Tool) -> Key {
        let (mut key, settings) = (Key::default(), settings());
        key.add(env!("CARGO_PKG_VERSION")).add(self.text).add(tool.stamp()).add(self.language.name);
        // The file's name is in its messages, so two copies are built apart.
        key.add(format!("{:?} {:?} {settings:?}", self.options, self.path.file_name()));
        // What was built with more rights may hold what a confined build could not read.
        key.add(self.host.sandbox.rights());
        // Flags and settings may hold paths, and then the build cannot serve in another place.
        if !self.options.flags.is_empty() || !settings.is_empty() {
            key.add(format!("{:?} {:?}", self.folder(), std::env::current_dir().ok()));
        }
        key
    }
}
