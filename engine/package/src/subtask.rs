//! Parts of a problem with limits and points of their own.

use std::path::PathBuf;

use hardcase_core::Fault;

use crate::{Arguments, Blueprint, Comparison, Constants, ListedProgram, PerTest, Role, suggest};

#[derive(Clone, Debug, Default)]
pub struct Subtask {
    pub name: String,
    /// `None` where a package does not say.
    pub points: Option<f64>,
    /// A formula over the spec's names.
    pub require: Option<String>,
    /// In place of the problem's own.
    pub constants: Constants,
    /// The earlier ones that must be solved for it to score.
    pub depends: Vec<String>,
    pub solved_by: Vec<PathBuf>,
    pub group: Option<TestGroup>,
}

/// A subtask as a package has it.
#[derive(Clone, Debug)]
pub struct TestGroup {
    pub folder: PathBuf,
    pub tests: usize,
    pub validator_arguments: Arguments,
    pub checker_arguments: Arguments,
    pub comparison: Comparison,
    /// Whether the validators are told its limits. If not, only its tests show them.
    pub is_told_apart: bool,
}

impl Subtask {
    /// What the grading calls it.
    pub fn path(&self) -> String {
        format!("secret/{}", self.name)
    }

    /// Whether `hardcase.toml` gives it limits of its own.
    pub fn has_limits(&self) -> bool {
        self.require.is_some() || !self.constants.is_empty()
    }

    /// Whether it is known of any input if it belongs here.
    pub fn is_told_apart(&self) -> bool {
        self.group.as_ref().is_none_or(|group| group.is_told_apart)
    }
}

/// The one that is likeliest to be the whole problem: with no promise and no arguments, or else with
/// the most tests, or else the last.
pub(crate) fn widest(subtasks: &[Subtask]) -> Option<&Subtask> {
    subtasks.iter().max_by_key(|subtask| match &subtask.group {
        Some(group) => (group.validator_arguments == Arguments::default(), group.tests),
        None => (!subtask.has_limits(), 0),
    })
}

impl Blueprint {
    pub fn widest_subtask(&self) -> Option<&Subtask> {
        widest(&self.subtasks)
    }

    pub fn narrowed(&self) -> Option<&Subtask> {
        self.subtask.map(|place| &self.subtasks[place])
    }

    /// The folder of the judge's tests that count, which may be one group's.
    pub fn own_data(&self) -> Option<&PathBuf> {
        let group = self.narrowed().and_then(|subtask| subtask.group.as_ref());
        group.map(|group| &group.folder).or(self.data.as_ref()).filter(|_| self.uses_data)
    }

    /// For each subtask, whether `submission` should solve it. `None` if nobody has said.
    pub fn claims_of(&self, submission: &ListedProgram) -> Option<Vec<bool>> {
        let lists = |subtask: &Subtask| subtask.solved_by.contains(&submission.code.path);
        let is_declared = self.subtasks.first().is_some_and(|subtask| subtask.group.is_none());
        let is_pinned = submission.role == Role::Partial || self.subtasks.iter().any(lists);
        (is_declared && is_pinned && submission.role.must_fail())
            .then(|| self.subtasks.iter().map(lists).collect())
    }

    /// Makes it the problem that one subtask is.
    pub fn narrow(&mut self, name: &str) -> Result<(), Fault> {
        let names = Vec::from_iter(self.subtasks.iter().map(|subtask| &*subtask.name));
        if names.is_empty() {
            let advice = "declare them with [[subtasks]] in hardcase.toml";
            return Err(Fault::new(format!("{} has no subtasks; {advice}", self.name)));
        }
        let place = self.subtasks.iter().position(|own| own.name == name || own.path() == name);
        let place = place.ok_or_else(|| suggest::unknown("subtask", &names, name))?;
        let Subtask { name, constants, solved_by, group, .. } = self.subtasks[place].clone();
        self.constants.extend(constants);
        self.families
            .retain(|family| family.subtasks.is_empty() || family.subtasks.contains(&name));
        self.subtask = Some(place);
        let solvers = self.submissions.iter_mut().filter(|own| solved_by.contains(&own.code.path));
        solvers.for_each(|solver| solver.role = Role::Right);
        let Some(group) = group else { return Ok(()) };
        for validator in self.validators.iter_mut().filter(|own| own.is_packaged) {
            validator.arguments =
                PerTest::always(group.validator_arguments.of(&validator.code.path));
        }
        for judge in
            self.checkers.iter_mut().chain(self.interactor.iter_mut().map(|own| &mut own.judge))
        {
            judge.arguments = PerTest::always(group.checker_arguments.of(&judge.code.path));
        }
        self.checker_arguments = PerTest::always(group.checker_arguments);
        if !self.comparison_was_set {
            self.comparison = PerTest::always(group.comparison);
        }
        Ok(())
    }
}
