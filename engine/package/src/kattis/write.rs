//! A problem as a Kattis package.

use std::path::Path;

use hardcase_core::{Fault, Streams, with_unix_lines};

use super::scores::{self, Folder};
use super::{Dialect, config};
use crate::export::statement;
use crate::{Blueprint, Code, Export, Package, TestGroup};

/// A package that is being laid out.
pub(super) struct Draft<'a> {
    pub export: &'a Export<'a>,
    pub dialect: Dialect,
    pub folders: &'a [Folder],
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
    let folders = &scores::folders(export, dialect != Dialect::Icpc)?;
    let mut draft = Draft { export, dialect, folders, package: Package::default() };
    let (title, seconds) = (statement::title(export.blueprint), export.seconds()?);
    draft.add_statement(&title)?;
    match dialect {
        Dialect::Legacy => draft.package.add(".timelimit", format!("{seconds}\n")),
        Dialect::Domjudge => {
            draft.package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))
        }
        Dialect::Icpc if export.has_checker() => {}
        Dialect::Icpc => draft.add_answer_validator(),
    }
    draft.add_tests()?;
    // The legacy format has no place for them in `data`.
    export.add_self_tests(
        &mut draft.package,
        if dialect != Dialect::Icpc { "generators" } else { "data" },
    )?;
    if export.blueprint.files != Streams::default() {
        draft.package.warn("this format's programs use the standard streams, and no files");
    }
    draft.warn_of_own_arguments();
    draft.add_validators()?;
    draft.add_checkers()?;
    draft.add_grader()?;
    draft.add_submissions()?;
    draft.add_problem_yaml(&title)?;
    Ok(draft.package)
}

impl Draft<'_> {
    pub(super) fn is_legacy(&self) -> bool {
        self.dialect != Dialect::Icpc
    }

    fn add_statement(&mut self, title: &str) -> Result<(), Fault> {
        let own = &self.export.blueprint.statement;
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        for path in &own.attachments {
            let inner = path.file_name().filter(|_| path.is_dir());
            let inner = inner.map(|name| format!("/{}", name.display())).unwrap_or_default();
            self.package.add_folder(&format!("{folder}{inner}"), Code::at(path).files()?);
        }
        self.package.add(format!("{folder}/problem.en.tex"), statement::tex(own, title));
        // DOMjudge shows no TeX.
        match (self.dialect, &own.markdown, &own.tex) {
            (Dialect::Domjudge, Some(markdown), _) => {
                self.package.add("problem_statement/problem.txt", with_unix_lines(markdown));
            }
            (Dialect::Domjudge, None, Some(_)) => {
                self.package
                    .warn("DOMjudge does not read statement.tex; upload a PDF of it after the zip");
            }
            _ => {}
        }
        Ok(())
    }

    /// A subtask as the package that was read had it.
    pub(super) fn group(&self, subtask: Option<&str>) -> Option<&TestGroup> {
        let mut subtasks = self.export.blueprint.subtasks.iter();
        subtasks.find(|own| Some(&*own.name) == subtask)?.group.as_ref()
    }

    /// Whether the output validator must be told which group a test is in.
    pub(super) fn judges_apart(&self) -> bool {
        let groups = self.folders.iter().filter_map(|folder| self.group(folder.subtask.as_deref()));
        let usual = self.export.blueprint.checker_arguments.usual();
        (self.writes_scores() && !self.keeps_its_grading())
            || groups.into_iter().any(|own| own.checker_arguments != *usual)
    }
}
