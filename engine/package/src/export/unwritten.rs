//! What a problem has that a package may have no place for. A writer marks each part that it writes,
//! and the others are named.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Streams};
use hardcase_disk::Loaded;
use serde_json::Value;

use super::{Export, Package};
use crate::extras::Setting;
use crate::{Asset, Blueprint, Credits, Extras, Statement};

/// More of one folder's files than this are counted.
const MOST_NAMED: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    File(PathBuf),
    Setting(String),
    /// By its place.
    Expectation(usize),
    Credits,
    FileNames,
    /// Of a problem that is not scored.
    Groups,
}

impl Part {
    pub fn of_a_test(key: &str) -> Self {
        Self::Setting(format!("`{key}` of some tests"))
    }
}

impl Package {
    pub(crate) fn wrote(&mut self, part: Part) {
        self.written.insert(part);
    }

    pub(crate) fn copy(&mut self, place: impl Into<String>, asset: &Asset) -> Result<(), Fault> {
        self.add(place, Loaded::raw(&asset.path)?.bytes);
        self.wrote(Part::File(asset.path.clone()));
        Ok(())
    }

    pub(crate) fn copy_all(&mut self, folder: &str, assets: &[Asset]) -> Result<(), Fault> {
        assets.iter().try_for_each(|asset| self.copy(format!("{folder}/{}", asset.name), asset))
    }

    /// Puts into `settings` what `file` had, if it was read from this `format`.
    pub(crate) fn restore(
        &mut self,
        extras: &Extras,
        format: &str,
        file: &str,
        settings: &mut Value,
    ) {
        for setting in
            extras.settings.iter().filter(|own| extras.format == format && own.file == file)
        {
            self.restore_one(setting, settings);
        }
    }

    pub(crate) fn restore_one(&mut self, setting: &Setting, settings: &mut Value) {
        let Some(value) = &setting.value else { return };
        let (above, key) = setting.key.rsplit_once('.').unwrap_or(("", &setting.key));
        let mut above = above.split('.').filter(|key| !key.is_empty());
        // What held it may be gone, or have another shape now.
        let Some(Value::Object(map)) = above.try_fold(settings, Value::get_mut) else { return };
        let place = map.entry(key).or_insert(Value::Null);
        // A number that the export has set is the least that will do.
        if place.as_f64().zip(value.as_f64()).is_none_or(|(least, theirs)| theirs > least) {
            place.clone_from(value);
        }
        self.wrote(Part::Setting(setting.to_string()));
    }

    /// Copies the other files of a package that was read from this `format`, where there is room.
    pub(crate) fn restore_files(&mut self, extras: &Extras, format: &str) -> Result<(), Fault> {
        for file in extras.files.iter().filter(|_| extras.format == format) {
            if self.paths().all(|path| path != file.name) {
                self.copy(&file.name, file)?;
            }
        }
        Ok(())
    }
}

impl Export<'_> {
    /// Every field is named, so that a new one must be thought of here.
    fn parts(&self) -> Vec<Part> {
        let Blueprint {
            credits: Credits { title: _, author, source, license, rights_owner, uuid: _ },
            statement:
                Statement { markdown: _, tex: _, language: _, pictures, versions, wording: _ },
            attachments,
            foreign_validators,
            files,
            subtasks,
            grading,
            expectations,
            calls,
            extras: Extras { format: _, settings, files: other_files, beside_tests, test_settings },
            // Each format writes these, or refuses the problem, or names the one that it leaves out.
            name: _,
            time_limit: _,
            memory_limit: _,
            rules: _,
            spec: _,
            validators: _,
            checkers: _,
            interactor: _,
            checker_arguments: _,
            comparison: _,
            submissions: _,
            program_arguments: _,
            grader: _,
            examples: _,
            data: _,
            self_tests: _,
            staging: _,
            // The tests and their answers stand for these.
            generator: _,
            generator_arguments: _,
            families: _,
            without: _,
            constants: _,
            oracle: _,
            oracle_reach: _,
            plan: _,
            // These say how hardcase treats the problem.
            folder: _,
            parts: _,
            checker_style: _,
            comparison_was_set: _,
            limits_were_set: _,
            solutions: _,
            timed: _,
            forgives_submissions: _,
            subtask: _,
            uses_data: _,
            leftovers: _,
        } = self.blueprint;
        let assets = pictures
            .iter()
            .chain(attachments)
            .chain(other_files)
            .chain(beside_tests.all().iter().flatten());
        let programs = foreign_validators.iter().chain(calls.iter().map(|call| &call.program));
        let paths = (assets.map(|asset| &asset.path))
            .chain(versions.iter().map(|version| &version.path))
            .chain(programs.map(|code| &code.path));
        let mut parts = Vec::from_iter(paths.cloned().map(Part::File));
        parts.extend(settings.iter().map(|setting| Part::Setting(setting.to_string())));
        parts.extend(test_settings.all().iter().flatten().map(|(key, _)| Part::of_a_test(key)));
        parts.extend((0..expectations.len()).map(Part::Expectation));
        let is_licensed = license.as_ref().is_some_and(|name| name != "unknown");
        let has_credits =
            is_licensed || [author, source, rights_owner].iter().any(|own| own.is_some());
        parts.extend(has_credits.then_some(Part::Credits));
        parts.extend((*files != Streams::default()).then_some(Part::FileNames));
        parts.extend((grading.is_none() && !subtasks.is_empty()).then_some(Part::Groups));
        parts
    }

    pub(super) fn warn_of_unwritten(&self, package: &mut Package) {
        let Blueprint { folder, files, subtasks, statement, .. } = self.blueprint;
        let is_written = |part: &Part| match part {
            Part::File(path) if path.is_dir() => package
                .written
                .iter()
                .any(|own| matches!(own, Part::File(own) if own.starts_with(path))),
            _ => package.written.contains(part),
        };
        let mut parts = self.parts();
        parts.retain(|part| !is_written(part));
        parts.sort();
        parts.dedup();
        let (mut by_folder, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for part in &parts {
            match part {
                Part::File(path) => {
                    let path =
                        folder.iter().find_map(|own| path.strip_prefix(own).ok()).unwrap_or(path);
                    by_folder.entry((path.parent(), path.extension())).or_default().push(path);
                }
                Part::Setting(name) => others.push(name.clone()),
                Part::Expectation(_) => {
                    others.push("what submissions.yaml expects of some programs".into())
                }
                Part::Credits => others.push("the author, source and licence".into()),
                Part::Groups => {
                    let names = Vec::from_iter(subtasks.iter().map(|subtask| &*subtask.name));
                    others.push(format!("the grouping of tests into {}", names.join(" and ")));
                }
                Part::FileNames => {
                    let names = Vec::from_iter(files.input.iter().chain(&files.output).cloned());
                    package.warn(format!(
                        "this format's programs use the standard streams, and no files such as {}",
                        names.join(" and ")
                    ));
                }
            }
        }
        others.dedup();
        let names = Vec::from_iter(by_folder.values().map(|paths| named(paths)).chain(others));
        if !names.is_empty() {
            package.warn(format!("these have no place in the package: {}", names.join(", ")));
        }
        for name in statement.references().iter().filter(|name| statement.picture(name).is_none()) {
            package.warn(format!("the statement's picture {name} is not among the problem's files, so it is not in the package"));
        }
    }
}

fn named(paths: &[&Path]) -> String {
    let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    match &names[..] {
        [first, others @ ..] if names.len() > MOST_NAMED => {
            format!("{first} and {} like it", others.len())
        }
        all => all.join(", "),
    }
}
