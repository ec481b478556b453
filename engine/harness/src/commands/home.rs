//! Where a problem's suite lies, and making its missing files again.

use std::path::{Path, PathBuf};

use hardcase_core::{ExampleKind, Fault, counted};
use hardcase_package::{Blueprint, Manifest, RELEASE, SuiteDir, is_package};

use super::{Problem, Result, Workspace};
use crate::search::Budget;
use crate::suite::SuiteTask;
use crate::{Needs, Part};

/// A package has tests of its own, and is never written to.
pub(super) fn usual(blueprint: &Blueprint) -> Option<PathBuf> {
    let folder = blueprint.folder.as_ref().filter(|folder| !is_package(folder))?;
    let tests = folder.join(ExampleKind::Own.folder());
    Some(tests.strip_prefix(".").unwrap_or(&tests).to_owned())
}

/// The suite in the folder that was `named`, which may be a whole contest's, or else a built one in
/// the usual place.
pub(super) fn find(blueprint: &Blueprint, named: Option<&Path>) -> Result<Option<PathBuf>> {
    let has_one = |folder: &Path| Ok::<_, Fault>(Manifest::load(folder)?.is_some());
    let Some(named) = named else {
        return Ok(usual(blueprint).filter(|folder| has_one(folder).unwrap_or(false)));
    };
    let name = blueprint.real_path().and_then(|path| Some(path.file_name()?.to_owned()));
    let inner = named.join(name.unwrap_or(blueprint.name.clone().into()));
    Ok(Some(if has_one(&inner)? && !has_one(named)? { inner } else { named.to_owned() }))
}

/// The same, with its files made again if it is only a recipe.
pub(super) fn ready(
    workspace: &Workspace,
    problem: &Problem,
    blueprint: &Blueprint,
    named: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let folder = find(blueprint, named)?;
    if let Some(folder) = folder.as_deref().filter(|folder| SuiteDir::is_a_recipe(folder)) {
        restore(workspace, problem, &SuiteDir::open(folder)?, folder)?;
    }
    Ok(folder)
}

/// Gives the names of the tests that were missing. Nothing is written unless all come out as they were.
pub(super) fn restore(
    workspace: &Workspace,
    problem: &Problem,
    suite: &SuiteDir,
    folder: &Path,
) -> Result<Vec<String>> {
    let missing = suite.missing();
    let Some(Manifest { seed, build: Some(making), .. }) =
        suite.manifest().filter(|_| !missing.is_empty())
    else {
        return Ok(Vec::new());
    };
    let named = [folder.to_owned()];
    let mut blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    // A subtask may have been chosen for the command, and the suite is for all.
    if blueprint.subtask.is_some() {
        let mut whole = problem.clone();
        whole.edits.subtask = None;
        blueprint = workspace.read(&whole, &named, true)?;
    }
    let has_changed = blueprint.digest()? != making.sources;
    let needs = Needs { named: &named, is_for_a_suite: true, ..Needs::of(Part::ALL) };
    let task = workspace.assemble(problem, blueprint, needs)?;
    let suite_task = SuiteTask {
        harness: &task.harness,
        scoring: task.scoring(true)?,
        families: &task.blueprint.families,
        labelled_programs: Vec::new(),
        mutants: Vec::new(),
        seed: *seed,
        search_time: std::time::Duration::ZERO,
    };
    let _activity = workspace.context.begin(&task.blueprint.name, Budget::default());
    workspace.context.say(&format!("making {} again", counted(missing.len() as u64, "test")));
    let made = workspace
        .context
        .map(&missing, |entry| suite_task.remake(entry, suite.own_file(&entry.files()[0].0)))?;
    if let Some(place) = made.iter().position(Option::is_none) {
        let (name, release) = (&missing[place].name, &making.release);
        let (why, remedy) = match missing[place].recipe {
            _ if has_changed => {
                ("the problem has changed since the suite was built".to_owned(), "`hardcase build`")
            }
            None => (
                "a search found it, so its file must be kept with the manifest".to_owned(),
                "`hardcase build --force`",
            ),
            Some(_) if release != RELEASE => (
                format!("hardcase {release} made it, and hardcase {RELEASE} gives other bytes"),
                "that release makes the same again, and `hardcase build --force`",
            ),
            Some(_) => (
                format!(
                    "hardcase {release} made it, and it now comes out with other bytes, perhaps as a generator or the solution does not repeat itself"
                ),
                "`hardcase build --force`",
            ),
        };
        return Err(Fault::new(format!(
            "{name} is missing from {}, and cannot be made again: {why}. Nothing was replaced; {remedy} makes a new suite",
            folder.display()
        )));
    }
    for (entry, contents) in missing.iter().zip(made.into_iter().flatten()) {
        entry
            .files()
            .iter()
            .zip(contents)
            .try_for_each(|((name, _), text)| suite.put_back(name, &text))?;
    }
    Ok(missing.into_iter().map(|entry| entry.name).collect())
}
