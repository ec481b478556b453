//! From a source file to something that can be run.

mod cache;
mod copied;
mod folder;
mod graded;
mod inputs;
mod java;
mod languages;
mod native;
mod node;
pub(crate) mod precompiled;
mod python;
mod rust;
mod tool;
mod trim;
mod unit;

use std::path::Path;

pub(crate) use cache::Cache;
use hardcase_core::{Fault, Grader, Language, decode};
use hardcase_disk::{RealPath, cannot_read, is_executable};
pub(crate) use inputs::SETTINGS as COMPILER_SETTINGS;
pub(crate) use java::resident_class;
pub(crate) use languages::Languages;
pub(crate) use python::Pythons;
pub(crate) use tool::Tool;
use unit::Unit;

use crate::executable::Launch;
use crate::{Executable, Host};

/// What a compiler's output is called.
const PROGRAM: &str = if cfg!(windows) { "program.exe" } else { "program" };
const LARGEST_SOURCE: u64 = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// For the compiler, after hardcase's own.
    pub flags: Vec<String>,
    pub sanitize: bool,
    pub probe: Probe,
    pub grader: Option<Grader>,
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
pub struct BuildError {
    pub fault: Fault,
    /// The program may be sound, but it is in a language that few machines have, and this one lacks.
    pub lacks_a_tool: bool,
}

impl From<Fault> for BuildError {
    fn from(fault: Fault) -> Self {
        Self { fault, lacks_a_tool: false }
    }
}

impl From<BuildError> for Fault {
    fn from(error: BuildError) -> Self {
        error.fault
    }
}

impl Host {
    /// Compiles `path` unless that is cached, or checks its syntax if it is interpreted.
    pub fn build(&self, path: &Path, options: &BuildOptions) -> Result<Executable, BuildError> {
        let name = path.display().to_string();
        let is_command = name.split_once(' ').is_some_and(|(_, rest)| Path::new(rest).is_file());
        let hint = if is_command { "; give only the program's file, not a command" } else { "" };
        let unreadable = |error| Fault::new(format!("cannot read {name}: {error}{hint}"));
        let file = path.metadata().map_err(unreadable)?;
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let refuse = |why: String| Err(Fault::new(format!("{name} is {why}")).into());
        let (language, start) = match language_of(path) {
            _ if file.is_dir() => {
                let built = folder::build(self, &absolute, options)?;
                (built.language, built.start)
            }
            _ if let Some(own) = self.languages()?.entry(path).filter(|own| own.has_commands()) => {
                let built = own.build(self, &absolute, options);
                self.cancel().check()?;
                (None, built.map_err(|fault| fault.after(format!("cannot build {name}: ")))?)
            }
            None if is_executable(path) => (None, Launch::plain([absolute])),
            None => {
                let [others @ .., last] = Language::ALL.map(|language| language.endings[0]);
                let hint = "a spec's name ends in .spec, and it comes before any program; languages.toml can add a language";
                let others = others.join(", .");
                return refuse(format!(
                    "neither executable nor a .{others} or .{last} file ({hint})"
                ));
            }
            Some(_) if file.len() > LARGEST_SOURCE => {
                return refuse(format!("past the limit of {} MiB", LARGEST_SOURCE >> 20));
            }
            Some(language) => {
                let text = &decode(std::fs::read(path).map_err(unreadable)?);
                let unit = Unit {
                    host: self,
                    options,
                    name: &name,
                    path: &absolute,
                    origin: path,
                    language,
                    text,
                };
                let explain = |error: BuildError| BuildError {
                    fault: error.fault.after(format!("cannot build {name}: ")),
                    ..error
                };
                (Some(language), unit.build().map_err(explain)?)
            }
        };
        Ok(self.executable(path, options, language, start))
    }

    /// The C, C++ or Python at `path`, as if it held `text`.
    pub fn build_edited(
        &self,
        path: &Path,
        text: Vec<u8>,
        options: &BuildOptions,
    ) -> Result<Executable, Fault> {
        let (name, language) =
            (&path.display().to_string(), language_of(path).unwrap_or(Language::CPP));
        let mut file = std::path::absolute(path).map_err(cannot_read(path))?;
        // An interpreter reads the file itself.
        let modules = file.parent().filter(|_| !language.is_native).map(Path::to_owned);
        if modules.is_some() {
            let mutant = Path::new("mutant").with_extension(path.extension().unwrap_or_default());
            file = self.stash(&mutant.to_string_lossy(), &text)?;
        }
        let start =
            Unit { host: self, options, name, path: &file, origin: path, language, text: &text }
                .build()?;
        let built = self.executable(path, options, Some(language), start);
        Ok(Executable { modules: built.modules.clone().or(modules), edited: Some(text), ..built })
    }

    /// The compiler or interpreter that a program in `language` would get.
    pub(crate) fn tool_for(&self, language: Language) -> Result<Tool, Fault> {
        let (options, path) = (&BuildOptions::default(), language.main_file.as_ref());
        let unit = Unit { host: self, options, name: "", path, origin: path, language, text: b"" };
        if language == Language::PYTHON { self.pythons.three(&unit) } else { unit.tool() }
    }

    fn executable(
        &self,
        path: &Path,
        options: &BuildOptions,
        language: Option<Language>,
        mut start: Launch,
    ) -> Executable {
        start.resident.take_if(|_| !self.os().has_fork_servers());
        start.minds_hash_seed =
            std::env::var_os("PYTHONHASHSEED").is_none() && python::minds_hash_seed(path, &start);
        let access = self.files_of(path, options, language, &start);
        let closed_file =
            language.filter(|own| own.is_c()).and_then(|_| self.closed_file(path, &start, &access));
        let (host, options) = (self.clone(), options.clone());
        let (name, path) = (path.display().to_string(), path.to_owned());
        // Its helpers lie beside it.
        let grader = options.grader.as_ref().filter(|_| start.takes_hooks);
        let modules = grader.and_then(|grader| Some(grader.path.real().ok()?.parent()?.to_owned()));
        let (edited, hook) = (None, None);
        Executable {
            name,
            language,
            host,
            path,
            options,
            edited,
            start,
            access,
            closed_file,
            modules,
            hook,
        }
    }
}

/// A Python 2 script needs no ending, since its shebang may name an interpreter that is gone.
fn language_of(path: &Path) -> Option<Language> {
    Language::of(path)
        .or_else(|| python::asks_for(&python::head(path)?, 2).then_some(Language::PYTHON))
}
