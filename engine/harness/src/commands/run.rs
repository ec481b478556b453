//! `run`: a program on its samples.

use std::path::{Path, PathBuf};

use hardcase_core::{Basis, Fault, Finding, Outcome, Trial};
use hardcase_disk::RealPath;
use hardcase_package::{Edits, Location, TimeLimit, is_zip, locate};
use hardcase_run::BuildOptions;
use serde::Serialize;

use super::json::text;
use super::{Problem, Result, Workspace};
use crate::store::{Store, StoredFinding};
use crate::{Needs, Part};

pub struct Options<'a> {
    pub program: &'a Path,
    pub build: BuildOptions,
    /// Inputs, folders of tests, or problems. With none, the samples beside the program.
    pub paths: &'a [PathBuf],
    pub edits: Edits,
    pub starts_plainly: bool,
    /// Finds the problem in a command that reproduces a finding.
    pub problem_in: fn(&str) -> Option<Problem>,
}

#[derive(Serialize)]
pub struct Ran {
    pub program: String,
    pub passed: usize,
    pub failed: usize,
    pub unchecked: usize,
    pub interrupted: bool,
    pub tests: Vec<RanTest>,
}

#[derive(Serialize)]
pub struct RanTest {
    pub name: String,
    pub verdict: &'static str,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    pub reason: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub transcript: Option<String>,
    pub stdout: Option<String>,
    pub stderr: String,
    /// These two are of an interactive problem.
    pub exchanges: Option<u64>,
    pub last_words: Option<String>,
    #[serde(skip)]
    pub finding: Option<Finding>,
    /// If nothing could judge it.
    #[serde(skip)]
    pub output: Option<Vec<u8>>,
    #[serde(skip)]
    is_unchecked: bool,
}

impl RanTest {
    fn new(name: String, Trial { outcome, observed }: Trial, output: Option<Vec<u8>>) -> Self {
        let is_unchecked = matches!(outcome, Outcome::Passed { basis: Basis::Nothing, .. });
        let (verdict, finding) = match outcome {
            Outcome::Failed(finding) => (finding.verdict.name(), Some(*finding)),
            Outcome::Passed { .. } => (if is_unchecked { "unchecked" } else { "passed" }, None),
        };
        let failure = finding.as_ref();
        Self {
            name,
            verdict,
            cpu_seconds: observed.cpu.as_secs_f64(),
            memory_bytes: observed.memory,
            reason: failure.map(|finding| finding.reason.clone()),
            expected: failure.and_then(|finding| Some(text(&finding.expected.as_ref()?.answer))),
            actual: failure
                .and_then(|finding| finding.actual.as_deref())
                .or(output.as_deref())
                .map(text),
            transcript: failure.and_then(|finding| finding.transcript.as_deref()).map(text),
            stdout: failure.and_then(|finding| finding.stdout.clone()),
            stderr: observed.stderr,
            exchanges: observed.exchanges,
            last_words: observed.last_words,
            finding,
            output,
            is_unchecked,
        }
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<Ran> {
    let mut tests = Vec::new();
    for location in locate(options.program, options.paths, options.edits.statement.is_some())? {
        workspace.context.unless_cancelled(run_at(workspace, options, location, &mut tests))?;
    }
    if tests.is_empty() && !workspace.context.is_cancelled() {
        return Err(Fault::new("there is no test to run"));
    }
    let failed = tests.iter().filter(|test| test.finding.is_some()).count();
    let unchecked = tests.iter().filter(|test| test.is_unchecked).count();
    Ok(Ran {
        program: options.program.display().to_string(),
        passed: tests.len() - failed - unchecked,
        failed,
        unchecked,
        interrupted: workspace.context.is_cancelled(),
        tests,
    })
}

/// The problem that a finding was judged under, if more than a spec or a generator, and the flags
/// that had a say in that. Both are in the command that reproduces it.
fn judged_under(
    workspace: &Workspace,
    options: &Options,
    stored: &StoredFinding,
) -> Option<(Option<String>, Edits)> {
    let Some(history) = &stored.record.history else {
        return Some((
            Some(workspace.built_in(&stored.record.problem)?.name.clone()),
            Edits::default(),
        ));
    };
    let Problem { typed, edits, .. } = (options.problem_in)(&history.reproduce)?;
    // Its paths start where it was typed, which is usually beside the state.
    let home = Store { root: stored.path.ancestors().nth(2)?.to_owned() }.home();
    let find =
        |path: PathBuf| Some(home.join(&path)).filter(|there| there.exists()).unwrap_or(path);
    let place = find(typed.clone().into());
    let problem = match workspace.built_in(&typed) {
        Some(_) => Some(typed),
        None => (place.is_dir() || is_zip(&place)).then(|| place.display().to_string()),
    };
    let (checker, interactor) = (edits.checker.map(find), edits.interactor.map(find));
    let statement = edits.statement.map(find).filter(|path| path.exists());
    let (solution, oracle, validator, arguments, subtask) = Default::default();
    Some((
        problem,
        Edits {
            checker,
            interactor,
            statement,
            solution,
            oracle,
            validator,
            arguments,
            subtask,
            ..edits
        },
    ))
}

fn run_at(
    workspace: &Workspace,
    options: &Options,
    location: Location,
    tests: &mut Vec<RanTest>,
) -> Result<()> {
    let (Workspace { context, catalogue, store }, program) = (workspace, options.program);
    let name = program.display().to_string();
    let finding = location.lone_input().and_then(|input| store.finding_at(input, &name));
    let nearby =
        location.problem.as_deref().map(|path| Path::new(".").join(path).display().to_string());
    let then = match &finding {
        Some(stored) if !location.is_named => judged_under(workspace, options, stored),
        _ => None,
    };
    let (typed, edits) = then.unwrap_or((nearby, Edits::default()));
    let is_stated = options.edits.statement.is_some();
    let problem = match &typed {
        Some(typed) => {
            Some(crate::read(context, typed, catalogue, Some(program), is_stated, false)?)
        }
        None => None,
    };
    let is_whole = location.is_whole();
    let (mut blueprint, mut meant) = location.blueprint(problem)?;
    if let Some((test, stored)) = blueprint.examples.first_mut().zip(finding) {
        test.answer = stored.answer().map(|answer| answer.to_vec().into());
    }
    blueprint.edit(&edits)?;
    blueprint.edit(&options.edits)?;
    if is_whole {
        crate::assemble::statement::take(context, &mut blueprint)?;
        meant = blueprint.examples.iter().map(|test| test.path.clone()).collect();
    } else if let Some(wording) = &mut blueprint.statement.wording {
        wording.is_apart = false;
    }
    if meant.is_empty() {
        let why = blueprint.leftovers.iter().filter_map(|left| left.complaint.as_ref());
        let why = String::from_iter(why.map(|why| format!("; {why}")));
        // It may have been named only to say how other tests are judged.
        if options.paths.len() > 1 {
            context.warn(&format!("{} has no sample to run{why}", blueprint.name));
            return Ok(());
        }
        return Err(Fault::new(format!("there is no test to run{why}")));
    }
    // A contestant's own program may well be called `solution`, and must not answer for itself.
    blueprint.solutions.retain(|code| code.path.real().ok() != program.real().ok());
    let mut parts = vec![Part::Checker, Part::Interactor];
    if blueprint.examples.iter().any(|test| test.answer.is_none()) {
        parts.extend([Part::Solution, Part::Oracle]);
    } else if matches!(blueprint.time_limit, TimeLimit::Derived { .. }) {
        parts.push(Part::Solution);
    }
    let problem = Problem {
        typed: typed.unwrap_or_default(),
        edits: options.edits.clone(),
        starts_plainly: options.starts_plainly,
        flags: Vec::new(),
    };
    let needs = Needs { named: &[program.to_owned()], ..Needs::of(&parts) };
    let task = workspace.assemble(&problem, blueprint, needs)?;
    let submission = task.submission(program, &options.build)?;
    for example in task.harness.subject.examples.iter().filter(|test| meant.contains(&test.path)) {
        let (trial, output) = task.run_example(&submission, example)?;
        tests.push(RanTest::new(example.path.clone(), trial, output));
    }
    Ok(())
}
