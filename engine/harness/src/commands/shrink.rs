//! `shrink`: make a failing input small.

use std::path::Path;
use std::time::{Duration, Instant};

use hardcase_disk::Loaded;
use serde::Serialize;

use super::findings::editors_of;
use super::{Compiling, Problem, Result, Workspace, json};
use crate::search::Budget;
use crate::store::FindingRecord;
use crate::{Needs, Part};

pub struct Options<'a> {
    pub program: &'a Path,
    pub compiling: Compiling,
    pub input: &'a Path,
    pub save: Option<&'a Path>,
    pub to_editor: bool,
    pub time: Option<Duration>,
}

#[derive(Serialize)]
pub struct Shrunk {
    pub seconds: f64,
    /// None if the program passes the input, and else one.
    #[serde(serialize_with = "json::findings")]
    pub findings: Vec<FindingRecord>,
    /// The editor's file that has it.
    pub added: Vec<String>,
    #[serde(skip)]
    pub program: String,
    #[serde(skip)]
    pub input: String,
    /// Whether the file that was asked for was written.
    #[serde(skip)]
    pub is_saved: bool,
}

pub fn shrink(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Shrunk> {
    let &Options { program, ref compiling, input: path, save, to_editor, time } = options;
    let named = [program, path].map(Path::to_owned);
    let editors = editors_of(&named[..1], to_editor)?;
    let blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    let input = Loaded::pasted(path)?;
    // Until the input has come, Ctrl-C just ends the process.
    hardcase_run::catch_interrupts(workspace.context.cancel());
    let needs = Needs::of(Part::ALL).to_try(&named[..1], &compiling.options);
    let needs = Needs { named: &named, given: Some(&input.bytes), ..needs };
    let task = workspace.assemble(problem, blueprint, needs)?;
    let subject = &task.harness.subject;
    let input = workspace.validated(subject, input)?;
    let submission = task.submission(program, &compiling.options)?;

    let (started, budget) = (Instant::now(), time.map(Budget::of_time).unwrap_or_default());
    let found = task.harness.shrink(&submission, &input.bytes, &input.name, budget)?;
    let (seconds, program) = (started.elapsed().as_secs_f64(), submission.name());
    let words = vec![program.clone(), path.display().to_string()];
    let again = problem.command_with("shrink", words, compiling);
    let mut findings = Vec::from_iter(found.map(|found| FindingRecord {
        conditions: Some(task.conditions(&compiling.options)),
        ..FindingRecord::new(subject, program.clone(), found, again)
    }));
    let added = workspace.send_to(&editors, &findings);
    let is_saved = workspace.save(&mut findings, save) && added.is_some();
    Ok(Shrunk {
        seconds,
        findings,
        added: added.unwrap_or_default(),
        program,
        input: input.name,
        is_saved,
    })
}
