//! The audits that `report` shows, and whether each is still true of its problem.

use std::path::{Path, PathBuf};

use hardcase_disk::{Loaded, RealPath, files_below, sha256};
use hardcase_package::Blueprint;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::audit::audit;
use super::suites::Targets;
use super::{Problem, Result, Workspace, home};

/// What an audit was of.
#[derive(Serialize, Deserialize, PartialEq, Eq)]
pub struct Audited {
    /// `None` for a built-in problem.
    path: Option<PathBuf>,
    pub(super) sources: String,
    suite: PathBuf,
    tests: String,
}

impl Audited {
    pub(super) fn new(blueprint: &Blueprint, suite: &Path) -> Result<Self> {
        let files =
            files_below(suite)?.into_iter().map(|path| Ok(sha256(&Loaded::raw(&path)?.bytes)));
        Ok(Self {
            path: blueprint.real_path(),
            sources: blueprint.digest()?,
            suite: suite.real().unwrap_or(suite.to_owned()),
            tests: sha256(files.collect::<Result<String>>()?.as_bytes()),
        })
    }

    fn of(audit: &Value) -> Option<Self> {
        Self::deserialize(&audit["of"]).ok()
    }
}

/// The latest audit of each problem. One that is known to be out of date has `outdated` set.
pub fn stored(workspace: &Workspace) -> Result<Vec<Value>> {
    let mut audits = workspace.store.audits()?;
    for audit in &mut audits {
        let Some(then) = Audited::of(audit) else { continue };
        let Some(path) = then.path.as_ref().filter(|path| path.is_dir()) else { continue };
        let blueprint =
            crate::read(&workspace.context, &path.display().to_string(), &[], None, false, true);
        let now = blueprint.and_then(|blueprint| Audited::new(&blueprint, &then.suite));
        audit["outdated"] = (!now.is_ok_and(|now| now == then)).into();
    }
    Ok(audits)
}

/// The problem's audit, which is made now unless a stored one is still true.
pub fn current(workspace: &Workspace, problem: &Problem, suite: Option<&Path>) -> Result<Value> {
    let blueprint = workspace.read(problem, &[], true)?;
    let folder = home::find(&blueprint, suite)?.or(blueprint.data.clone());
    let now = folder.and_then(|folder| Audited::new(&blueprint, &folder).ok());
    let mut audits = workspace.store.audits()?.into_iter();
    if let Some(known) = audits.find(|audit| now.is_some() && Audited::of(audit) == now) {
        return Ok(known);
    }
    let targets = Targets { against: &[], mutants: None, seed: None, time: Default::default() };
    let made = audit(workspace, problem, suite, &targets)?;
    workspace.context.cancel().check().map(|()| json!(made))
}
