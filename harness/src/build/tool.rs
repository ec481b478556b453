//! Finding and calling compilers and interpreters.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use hardcase_core::Fault;

use crate::interrupt::stop_if_interrupted;

/// A compiler's words are cut here. Its first errors are the ones that matter.
const MOST_WORDS: usize = 8 << 10;

pub(super) struct Tool {
    pub(super) path: PathBuf,
}

impl Tool {
    /// The tool named by the environment `variable`, or else the first of `names` on the PATH.
    pub(super) fn find(variable: &str, names: &[&str]) -> Result<Self, Fault> {
        let chosen = std::env::var(variable).ok().filter(|name| !name.is_empty());
        let names = chosen.as_deref().map_or(names.to_vec(), |name| vec![name]);
        let found = names.iter().find_map(|name| which::which(name).ok());
        found.map(|path| Self { path }).ok_or_else(|| {
            Fault::new(format!(
                "`{}` is not installed or not on the PATH; {variable} can name another",
                names[0]
            ))
        })
    }

    pub(super) fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// Something that changes when the tool does, without starting it.
    pub(super) fn stamp(&self) -> String {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let file = path.metadata().ok();
        format!("{path:?} {:?}", file.map(|file| (file.len(), file.modified().ok())))
    }

    pub(super) fn ask(&self, arguments: &[&OsStr]) -> Result<String, Fault> {
        call(self.command().args(arguments))
    }
}

/// Runs `command` to its end, and gives its output, or its own words if it fails.
pub(super) fn call(command: &mut Command) -> Result<String, Fault> {
    let output = command.stdin(Stdio::null()).output();
    stop_if_interrupted()?;
    let name = Path::new(command.get_program()).display();
    let output = output.map_err(|error| Fault::new(format!("cannot run {name}: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let words = [output.stdout, output.stderr].concat();
    let words = String::from_utf8_lossy(&words[..words.len().min(MOST_WORDS)]);
    Err(Fault::new(format!("{name} says:\n{}", words.trim_end())))
}
