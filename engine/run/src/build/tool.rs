//! Finding and calling compilers and interpreters.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use hardcase_core::Fault;
use hardcase_disk::stamp;

use crate::os::as_on_a_judge;

/// A compiler's words are cut here. Its first errors are the ones that matter.
const MOST_WORDS: usize = 8 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    pub(crate) path: PathBuf,
}

impl Tool {
    /// The tools that the environment `variable` names, or else all of `names` on the PATH.
    pub(super) fn all(variable: &str, names: &[&str]) -> impl Iterator<Item = Self> {
        let found = candidates(variable, names).into_iter().flat_map(which::which_all);
        found.flatten().map(|path| Self { path })
    }

    pub(super) fn find(variable: &str, names: &[&str]) -> Result<Self, Fault> {
        Self::all(variable, names).next().ok_or_else(|| {
            let why = format!("is not installed or not on the PATH; {variable} can name another, and `hardcase doctor` says how to get one");
            Fault::new(format!("`{}` {why}", candidates(variable, names)[0]))
        })
    }

    pub(super) fn named(name: &OsStr) -> Result<Self, Fault> {
        let missing =
            |_| Fault::new(format!("`{}` is not installed or not on the PATH", name.display()));
        which::which(name).map(|path| Self { path }).map_err(missing)
    }

    pub(super) fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// Something that changes when the tool does, without starting it.
    pub(super) fn stamp(&self) -> String {
        format!("{:?} {}", self.path, stamp(&self.path))
    }

    /// For an interpreter, which must behave as it will for a program.
    pub(super) fn ask_runtime(&self, arguments: &[&OsStr]) -> Result<String, Fault> {
        call(crate::environment::set(&mut self.command()).args(arguments))
    }

    pub(crate) fn ask(&self, arguments: &[&OsStr]) -> Result<String, Fault> {
        call(self.command().args(arguments))
    }
}

fn candidates(variable: &str, names: &[&str]) -> Vec<String> {
    let chosen = std::env::var(variable).ok().filter(|name| !name.is_empty());
    chosen.map_or_else(|| names.iter().map(|&name| name.to_owned()).collect(), |name| vec![name])
}

/// What a command wrote.
pub(super) struct Said {
    pub(super) out: String,
    pub(super) errors: String,
}

/// Runs `command` to its end, and gives its output, or its own words if it fails.
pub(super) fn call(command: &mut Command) -> Result<String, Fault> {
    Ok(call_with(command, |said| said.out + &said.errors)?.out)
}

/// The same, where only the `complaint` in what it said is for the user.
pub(super) fn call_with(
    command: &mut Command,
    complaint: impl FnOnce(Said) -> String,
) -> Result<Said, Fault> {
    let output = command.stdin(Stdio::null()).output();
    let name = Path::new(command.get_program()).display();
    let output = output.map_err(|error| Fault::new(format!("cannot run {name}: {error}")))?;
    let [out, errors] = [output.stdout, output.stderr]
        .map(|bytes| String::from_utf8_lossy(&as_on_a_judge(bytes)).into_owned());
    if output.status.success() {
        return Ok(Said { out, errors });
    }
    let words = complaint(Said { out, errors });
    let words = &words[..words.floor_char_boundary(MOST_WORDS)];
    let refusal = crate::sandbox::refusal_in(words).map(|why| format!("\n{why}"));
    Err(Fault::new(format!("{name} says:\n{}{}", words.trim_end(), refusal.unwrap_or_default())))
}
