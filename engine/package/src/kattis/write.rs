//! A problem as a Kattis package.

use std::path::Path;

use hardcase_core::Fault;

use super::arguments::{self, Special};
use super::scores::{self, Folder};
use super::{Dialect, INI, config};
use crate::export::statement;
use crate::export::unwritten::Part;
use crate::{Blueprint, Export, Package, TestGroup};

/// A package that is being laid out.
pub(super) struct Draft<'a> {
    pub export: &'a Export<'a>,
    pub dialect: Dialect,
    pub folders: &'a [Folder],
    pub specials: &'a [Special],
    pub package: Package,
}

pub(super) fn refuse_early(
    blueprint: &Blueprint,
    out: &Path,
    dialect: Dialect,
) -> Result<Vec<String>, Fault> {
    config::rights(&blueprint.credits)?;
    let (is_scored, name) = (blueprint.grading.is_some(), &blueprint.name);
    if is_scored && dialect == Dialect::Domjudge {
        let advice = "try --format kattis";
        return Err(Fault::new(format!(
            "{name} is scored, and DOMjudge only passes or fails; {advice}"
        )));
    }
    if blueprint.has_passes() && dialect == Dialect::Legacy {
        let advice = "try --format icpc";
        return Err(Fault::new(format!(
            "{name} has several passes, and the legacy format has one; {advice}"
        )));
    }
    let folder = out.file_name().filter(|_| dialect != Dialect::Domjudge);
    let name = folder.unwrap_or_default().to_string_lossy();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let warning =
        format!("judges want a folder's name to be of a-z and 0-9 alone, and `{name}` is not");
    let unread = "BAPCtools opens no scored package; `verifyproblem` checks one of --format kattis";
    let unread = (is_scored && dialect == Dialect::Icpc).then(|| unread.to_owned());
    Ok((!is_plain).then_some(warning).into_iter().chain(unread).collect())
}

pub(super) fn lay_out(export: &Export, dialect: Dialect) -> Result<Package, Fault> {
    let (mut folders, mut package) =
        (scores::folders(export, dialect != Dialect::Icpc)?, Package::default());
    let specials = &arguments::arrange(export, dialect, &mut folders, &mut package.warnings)?;
    let mut draft = Draft { export, dialect, folders: &folders, specials, package };
    let (title, seconds) = (statement::title(export.blueprint), export.seconds()?);
    draft.add_other_files()?;
    let titles = draft.add_statements(&title)?;
    match dialect {
        Dialect::Legacy => draft.package.add(".timelimit", format!("{seconds}\n")),
        Dialect::Domjudge => draft.add_ini(seconds),
        Dialect::Icpc if export.has_checker() => {}
        Dialect::Icpc => draft.add_answer_validator(),
    }
    draft.add_tests()?;
    // The legacy format has no place for them in `data`.
    export.add_self_tests(
        &mut draft.package,
        if dialect != Dialect::Icpc { "generators" } else { "data" },
    )?;

    draft.add_validators()?;
    draft.add_checkers()?;
    draft.add_grader()?;
    draft.add_submissions()?;
    draft.add_problem_yaml(&title, titles)?;
    Ok(draft.package)
}

impl Draft<'_> {
    pub(super) fn is_legacy(&self) -> bool {
        self.dialect != Dialect::Icpc
    }

    fn add_ini(&mut self, seconds: f64) {
        let mut text = format!("timelimit = '{seconds}'\n");
        for setting in self.export.blueprint.extras.settings.iter().filter(|own| own.file == INI) {
            let value = setting.value.as_ref().and_then(|value| value.as_str());
            if let Some(value) = value.filter(|value| !value.contains('\'')) {
                text += &format!("{} = '{value}'\n", setting.key);
                self.package.wrote(Part::Setting(setting.to_string()));
            }
        }
        self.package.add(INI, text);
    }

    /// Each name that picks arguments in the validators' scripts.
    pub(super) fn groups(&self) -> impl Iterator<Item = (&String, &TestGroup)> {
        let is_written =
            |name: &String| self.folders.iter().any(|own| own.subtask.as_ref() == Some(name));
        let subtasks =
            self.export.blueprint.subtasks.iter().filter(move |own| is_written(&own.name));
        let subtasks = subtasks.filter_map(|own| Some((&own.name, own.group.as_ref()?)));
        subtasks.chain(self.specials.iter().map(|special| (&special.name, &special.group)))
    }

    /// A subtask as the package that was read had it.
    pub(super) fn group(&self, subtask: Option<&str>) -> Option<&TestGroup> {
        self.groups().find(|(name, _)| Some(name.as_str()) == subtask).map(|(_, group)| group)
    }

    /// Whether the output validator must be told which group a test is in.
    pub(super) fn judges_apart(&self) -> bool {
        let differs = |(_, group): (_, &TestGroup)| {
            let mut judges = self.export.blueprint.judges();
            judges.any(|judge| {
                group.checker_arguments.of(&judge.code.path) != *judge.arguments.usual()
            })
        };
        (self.writes_scores() && !self.keeps_its_grading()) || self.groups().any(differs)
    }

    /// Whether `problem.yaml` says how outputs are compared, as it may if all are compared alike.
    pub(super) fn shares_flags(&self) -> bool {
        self.is_legacy() && self.export.blueprint.grading.is_none() && self.specials.is_empty()
    }
}
