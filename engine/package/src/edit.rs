//! What flags change in a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{ExampleKind, Fault, Streams};
use hardcase_disk::RealPath;

use crate::{
    Blueprint, CheckerStyle, Code, Comparison, InputValidator, Interactor, ListedProgram, Maker,
    OutputChecker, PerTest, Role, TimeLimit, Wording,
};

#[derive(Clone, Debug, Default)]
pub struct Edits {
    pub solution: Option<PathBuf>,
    pub oracle: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    pub subtask: Option<String>,
    /// It replaces a folder's, and adds to a package's.
    pub validator: Option<PathBuf>,
    pub checker_style: Option<CheckerStyle>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// Leaves out every stored test but the samples.
    pub no_stored: bool,
    pub arguments: Option<Vec<String>>,
    pub files: Option<Streams>,
}

impl Blueprint {
    pub fn edit(&mut self, edits: &Edits) -> Result<(), Fault> {
        edits.subtask.iter().try_for_each(|name| self.narrow(name))?;
        if let Some(path) = &edits.statement {
            self.statement.wording = Some(Wording::at(path)?);
            self.fill_statement();
        }
        self.time_limit = edits.time_limit.map_or(self.time_limit, TimeLimit::Stated);
        self.memory_limit = edits.memory_limit.unwrap_or(self.memory_limit);
        self.limits_were_set[0] |= edits.time_limit.is_some();
        self.limits_were_set[1] |= edits.memory_limit.is_some();
        if let Some(path) = &edits.oracle {
            self.oracle = Some(Code { grader: self.staging.grader_for(path), ..Code::at(path) });
        }
        if let Some(path) = &edits.validator {
            let (code, arguments) = (Code::at(path), PerTest::default());
            self.validators.retain(|validator| validator.is_packaged);
            self.validators.insert(
                0,
                InputValidator { code, accepts_with_0: true, is_packaged: false, arguments },
            );
        }
        if let Some(arguments) = &edits.arguments {
            if !matches!(self.generator, Some(Maker::Program(_))) {
                return Err(Fault::new(format!(
                    "--args is for a generator program, and {} has none",
                    self.name
                )));
            }
            self.generator_arguments = Some(arguments.clone());
        }
        edits.files.iter().for_each(|files| self.files.clone_from(files));
        if edits.no_stored {
            self.examples.retain(|example| example.kind == ExampleKind::Sample);
            self.uses_data = false;
        }
        self.checker_style = edits.checker_style.unwrap_or(self.checker_style);
        if let Some(path) = &edits.checker {
            self.checkers = vec![self.checker(Code::at(path))];
        }
        if let Some(path) = &edits.interactor {
            let most_passes = self.interactor.as_ref().map_or(1, |old| old.most_passes);
            let judge = self.checker(Code::at(path));
            self.interactor = Some(Interactor { judge, is_live: true, most_passes });
        }
        if let Some(style) = edits.checker_style {
            let interactor = self.interactor.iter_mut().map(|interactor| &mut interactor.judge);
            self.checkers
                .iter_mut()
                .chain(interactor)
                .for_each(|judge| judge.convention = style.into());
        }
        if [&edits.validator, &edits.checker, &edits.interactor].iter().any(|own| own.is_some()) {
            self.fill_programs()?;
        }
        self.comparison_was_set |= edits.tolerance.is_some() || edits.ignore_case;
        self.comparison = self.comparison.map(|own| Comparison {
            absolute: edits.tolerance.or(own.absolute),
            relative: edits.tolerance.or(own.relative),
            ignores_case: edits.ignore_case || own.ignores_case,
            spacing: own.spacing,
        });
        edits.solution.as_deref().map_or(Ok(()), |path| self.set_solution(path))
    }

    /// Gives every right program the standing of a package's accepted ones, and so a vote.
    pub fn seat_right_programs(&mut self) {
        let is_new = |code: &&Code| self.solutions.iter().all(|seated| seated.path != code.path);
        let by_path = |code: &Code| Code { name: code.path.display().to_string(), ..code.clone() };
        let more = Vec::from_iter(self.right().filter(is_new).map(by_path));
        self.solutions.extend(more);
        self.timed.clone_from(&self.solutions);
    }

    /// A program that answers the problem, with what the problem gives to each such program.
    pub fn submission(&self, path: &Path) -> Result<Code, Fault> {
        let real = path.real().ok();
        let mut staged = self.submissions.iter().filter(|own| own.code.staged.is_some());
        match staged.find(|own| real.is_some() && own.code.path.real().ok() == real) {
            Some(own) => Ok(Code { staged: own.code.staged.clone(), ..Code::at(path) }),
            None => self.staging.submission(path),
        }
    }

    pub(crate) fn checker(&self, code: Code) -> OutputChecker {
        let arguments = self.checker_arguments.map(|arguments| arguments.of(&code.path));
        OutputChecker { code, convention: self.checker_style.into(), arguments }
    }

    fn set_solution(&mut self, path: &Path) -> Result<(), Fault> {
        let code = self.submission(path)?;
        // A package's accepted programs stay, as they are more than its solution.
        let replaced = self.solutions.iter().filter(|old| !self.timed.contains(old));
        for old in replaced {
            self.submissions.retain(|listed| listed.code.path != old.path);
        }
        if !self.submissions.iter().any(|listed| listed.code.path == path) {
            let within = self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
            let code = Code { name: within.unwrap_or(path).display().to_string(), ..code.clone() };
            self.submissions.insert(0, ListedProgram { role: Role::Right, code });
        }
        self.solutions = vec![code];
        Ok(())
    }
}
