//! A function for each command. What it returns is also the command's JSON.

pub mod audit;
pub mod fuzz;
pub mod hack;
pub mod inputs;
pub mod problems;
pub mod report;
pub mod run;
pub mod shrink;
pub mod slowest;
pub mod state;
pub mod stress;
pub mod suites;
pub mod test;
pub mod verify;

mod findings;
mod home;
pub(crate) mod json;
mod secret;
mod shell;
mod slips;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use findings::OnHang;
use hardcase_core::{BuiltIn, Fault, Size, Strictness, Subject};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, Edits};
use hardcase_run::BuildOptions;
pub use json::text;
pub use shell::{program_name, shell_line};

use crate::search::Budget;
use crate::store::Store;
use crate::{Context, Event, Needs, Part, Task};

type Result<T> = std::result::Result<T, Fault>;

/// What every command works with.
#[derive(Clone)]
pub struct Workspace {
    pub catalogue: Vec<BuiltIn>,
    pub context: Context,
    pub store: Store,
}

/// A problem as the user has named it, with what replaces its own settings.
#[derive(Clone)]
pub struct Problem {
    pub typed: String,
    pub edits: Edits,
    pub starts_plainly: bool,
    /// What gives the same again, for the command that reproduces a finding.
    pub flags: Vec<String>,
}

/// How the programs under test are built.
pub struct Compiling {
    pub options: BuildOptions,
    /// As in a [`Problem`].
    pub flags: Vec<String>,
}

/// How long to search, and on which inputs.
#[derive(Clone, Copy)]
pub struct Searching {
    pub seed: u64,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub size: Option<Size>,
}

impl Searching {
    /// `usual`, unless the user set a budget. Only a time that was asked for bounds shrinking.
    fn budget(&self, usual: Duration) -> Budget {
        let time = self.time.or(self.cases.is_none().then_some(usual));
        Budget { cases: self.cases, time, least_cases: 1, bounds_shrinking: self.time.is_some() }
    }

    /// The flags that give the same inputs again, up to the one numbered `index`.
    fn flags(&self, index: u64) -> Vec<String> {
        let words =
            ["--seed".into(), self.seed.to_string(), "--cases".into(), (index + 1).to_string()];
        words.into_iter().chain(self.size.map(|size| format!("--size={}", size.name()))).collect()
    }
}

impl Problem {
    fn uses_stored_tests(&self) -> bool {
        !self.edits.no_stored
    }

    /// The line that runs the command `name` on it, with `words` ahead of its flags.
    pub fn command(&self, name: &str, words: impl IntoIterator<Item = String>) -> String {
        let start = [name.to_owned(), self.typed.clone()].into_iter();
        shell_line(start.chain(words).chain(self.flags.clone()))
    }

    /// The same, for a command that builds programs.
    fn command_with(&self, name: &str, words: Vec<String>, compiling: &Compiling) -> String {
        let flags = [&self.flags[..], &compiling.flags].concat();
        Self { flags, ..self.clone() }.command(name, words)
    }
}

impl Workspace {
    fn built_in(&self, name: &str) -> Option<&BuiltIn> {
        hardcase_package::in_catalogue(name, &self.catalogue)
    }

    /// Only a command that makes inputs has a use for a package's secret tests.
    fn open(&self, problem: &Problem, needs: Needs) -> Result<Task> {
        let needs_all_tests = needs.parts.contains(&Part::Generator) && problem.uses_stored_tests();
        self.assemble(problem, self.read(problem, needs.named, needs_all_tests)?, needs)
    }

    /// `named` are the other files on the command line.
    fn read(
        &self,
        problem: &Problem,
        named: &[PathBuf],
        needs_all_tests: bool,
    ) -> Result<Blueprint> {
        let Problem { typed, edits, .. } = problem;
        let program = named.first().or(edits.solution.as_ref());
        let program = program.map(PathBuf::as_path).filter(|path| path.is_file());
        if self.built_in(typed).is_some() && Path::new(typed).is_dir() {
            self.context.warn(&format!(
                "the folder {typed} holds no problem, so this is the catalogue's; `catalogue:{typed}` says so"
            ));
        }
        let is_stated = edits.statement.is_some();
        let mut blueprint = crate::read(
            &self.context,
            typed,
            &self.catalogue,
            program,
            is_stated,
            needs_all_tests,
        )?;
        blueprint.edit(edits)?;
        Ok(blueprint)
    }

    fn assemble(&self, problem: &Problem, blueprint: Blueprint, needs: Needs) -> Result<Task> {
        let Edits { solution, oracle, checker, interactor, validator, statement, .. } =
            &problem.edits;
        let discarded = self.store.discarded(&blueprint.name);
        let parts =
            [solution, oracle, checker, interactor, validator, statement].into_iter().flatten();
        let named = Vec::from_iter(parts.chain(needs.named).cloned());
        let needs = Needs {
            starts_plainly: problem.starts_plainly,
            named: &named,
            discarded: &discarded,
            ..needs
        };
        let built_in = self.built_in(&problem.typed).map(|built_in| (built_in.subject)());
        Task::new(&self.context, blueprint, built_in, needs)
    }

    fn tell_sources(&self, task: &Task) {
        self.context.sink.tell(Event::Sources(&task.sources));
    }

    /// An input that must be valid. Programs are to get it as a judge would give it, so it comes
    /// back in the exact layout, however it was saved.
    fn validated(&self, subject: &Subject, mut input: Loaded) -> Result<Loaded> {
        let Some(validator) = &subject.validator else {
            input.bytes.retain(|&byte| byte != b'\r');
            return Ok(input);
        };
        if let Ok(warnings) = validator.validate(&input.bytes, Strictness::Strict)? {
            self.context.sink.tell(Event::Validated(&input, &Ok(warnings)));
            return Ok(input);
        }
        match validator.validate(&input.bytes, Strictness::Lenient)? {
            Ok(warnings) => self.context.sink.tell(Event::Validated(&input, &Ok(warnings))),
            Err(flaw) => return Err(input.fault(flaw, None)),
        }
        input.bytes = validator.tidy(&input.bytes).unwrap_or(input.bytes);
        Ok(input)
    }
}
