//! `audit`: how strong is this suite?

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hardcase_core::{ExampleKind, Fault, Verdict};
use hardcase_package::{Blueprint, Manifest, Role};
use serde::Serialize;

use super::suites::Targets;
use super::verify::has_a_jury;
use super::{Problem, Result, Workspace, home, json, report};
use crate::search::Caveat;
use crate::suite::{Gap, Margins, Row, Spread, Stage, SuiteTask, Survivor, TestReport};
use crate::{Needs, Part, Weakness};

#[derive(Serialize)]
pub struct Audit {
    pub problem: String,
    pub seconds: f64,
    pub tests: Vec<AuditedTest>,
    pub unreached: Vec<Gap>,
    /// If not, none can be unreached.
    pub knows_limits: bool,
    pub large_answers: Option<Spread>,
    /// The names of the tests that the programs were run on.
    pub columns: Vec<String>,
    pub subtasks: Vec<AuditedSubtask>,
    pub programs: Vec<AuditedProgram>,
    pub mutants: Vec<AuditedMutant>,
    pub weaknesses: Vec<Weakness>,
    /// Why the suite may no longer be what a build would make.
    pub stale: Option<String>,
    pub of: report::Audited,
    #[serde(flatten)]
    pub timing: Timing,
    /// What the validators and the checkers get wrong of the problem's own tests of them.
    #[serde(skip)]
    pub failed_self_tests: Vec<String>,
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
    /// Whether `verify` would set its right programs against each other.
    #[serde(skip)]
    pub has_a_jury: bool,
}

#[derive(Serialize)]
pub struct AuditedTest {
    #[serde(flatten)]
    pub report: TestReport,
    has_answer_file: bool,
    checked: bool,
}

#[derive(Serialize)]
pub struct AuditedSubtask {
    pub name: String,
    pub points: Option<f64>,
    pub tests: usize,
}

#[derive(Serialize)]
pub struct AuditedProgram {
    pub program: String,
    pub role: &'static str,
    pub as_expected: bool,
    pub score: Option<f64>,
    pub verdict: Option<&'static str>,
    pub subtasks: Vec<SubtaskResult>,
    pub surprises: Vec<String>,
    /// These two are for each column.
    pub verdicts: Vec<Option<&'static str>>,
    pub cpu_seconds: Vec<Option<f64>>,
    /// The most lines that it sent to an interactor, and what that said of this test.
    pub most_exchanges: Option<u64>,
    pub last_words: Option<String>,
    #[serde(skip)]
    pub row: Row,
}

#[derive(Serialize)]
pub struct SubtaskResult {
    name: String,
    score: Option<f64>,
    verdict: Option<&'static str>,
    solved: bool,
    should_be_solved: Option<bool>,
}

#[derive(Serialize)]
pub struct AuditedMutant {
    pub id: String,
    pub program: String,
    pub line: usize,
    pub kind: &'static str,
    pub diff: String,
    pub killed: bool,
    /// What a search found, if it survives the suite.
    #[serde(serialize_with = "json::any_bytes")]
    pub killer: Option<Vec<u8>>,
}

#[derive(Serialize)]
pub struct Timing {
    time_limit: f64,
    right_seconds: Option<f64>,
    slow_seconds: Option<f64>,
    slow_cut_off: Option<bool>,
    proposed_time_limit: Option<f64>,
    #[serde(skip)]
    pub margins: Margins,
    /// The slowest of the right programs, and the quickest of the slow ones.
    #[serde(skip)]
    pub right: Option<Row>,
    #[serde(skip)]
    pub slow: Option<Row>,
}

/// With no `folder`, the problem's own tests are audited.
pub fn audit(
    workspace: &Workspace,
    problem: &Problem,
    folder: Option<&Path>,
    targets: &Targets,
) -> Result<Audit> {
    let (context, mut named) = (&workspace.context, targets.against.to_vec());
    named.extend(folder.map(Path::to_owned));
    let needs = Needs { named: &named, heeds_statement: false, ..Needs::of(Part::ALL) };
    let blueprint = workspace.read(problem, &named, true)?;
    let folder =
        home::ready(workspace, problem, &blueprint, folder)?.or_else(|| own_tests(&blueprint));
    let of =
        folder.as_deref().map(|folder| report::Audited::new(&blueprint, folder)).transpose()?;
    let task = workspace.assemble(problem, blueprint, needs)?;
    let (folder, of) = folder.zip(of).ok_or_else(|| {
        Fault::new("say which folder of tests to audit, or run `hardcase build` first")
    })?;
    let making = Manifest::load(&folder).ok().flatten().and_then(|manifest| manifest.build);
    let stale = if task.has_outgrown(&folder) {
        Some("the rules of the input have changed since the suite was built")
    } else {
        making
            .filter(|making| making.sources != of.sources)
            .map(|_| "the problem has changed since the suite was built")
    };
    let suite_task = targets.suite_task(&task, false)?;
    let failed_self_tests = task.failed_self_tests()?;
    failed_self_tests.iter().for_each(|failure| context.warn(failure));

    let (started, stages) = (Instant::now(), suite_task.stages());
    let audited = suite_task.audit(&folder)?;
    let weaknesses = context.unless_cancelled(task.weaknesses(&folder))?.unwrap_or_default();
    let subtasks = stages.iter().map(|Stage { subtask, .. }| AuditedSubtask {
        name: subtask.name.clone(),
        points: subtask.points,
        tests: audited.tests.iter().filter(|test| test.subtasks.contains(&subtask.name)).count(),
    });
    let audit = Audit {
        problem: task.blueprint.name.clone(),
        seconds: started.elapsed().as_secs_f64(),
        subtasks: subtasks.collect(),
        tests: audited.tests.into_iter().map(AuditedTest::from).collect(),
        unreached: audited.gaps,
        knows_limits: task.harness.subject.validator.as_ref().is_some_and(|own| own.knows_limits()),
        large_answers: audited.spread,
        columns: audited.columns,
        timing: Timing::new(&audited.rows, task.harness.subject.time_limit),
        programs: audited.rows.into_iter().map(|row| AuditedProgram::new(row, stages)).collect(),
        mutants: audited.survivors.map_or(Vec::new(), |alive| mutants(&suite_task, &alive)),
        weaknesses,
        stale: stale.map(str::to_owned),
        of,
        failed_self_tests,
        caveats: task.caveats.clone(),
        has_a_jury: has_a_jury(&task.blueprint),
    };
    if context.is_cancelled() {
        context.warn("interrupted: only the programs that had finished are shown");
    } else if let Err(fault) = workspace.store.keep_audit(&audit.problem, &serde_json::json!(audit))
    {
        context.warn(&format!("cannot store the audit for `report`: {fault}"));
    }
    Ok(audit)
}

fn own_tests(blueprint: &Blueprint) -> Option<PathBuf> {
    let tests = blueprint.folder.as_ref().map(|folder| folder.join(ExampleKind::Own.folder()));
    blueprint.data.clone().or(tests.filter(|tests| tests.is_dir()))
}

fn verdict_name(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("passed", Verdict::name)
}

fn mutants(suite_task: &SuiteTask, survivors: &[Survivor]) -> Vec<AuditedMutant> {
    let all = suite_task.mutants.iter().enumerate().map(|(place, mutant)| {
        let survivor = survivors.iter().find(|survivor| survivor.mutant == place);
        AuditedMutant {
            id: mutant.id.clone(),
            program: mutant.original.clone(),
            line: mutant.line,
            kind: mutant.kind,
            diff: mutant.diff.clone(),
            killed: survivor.is_none(),
            killer: survivor.and_then(|survivor| survivor.killer.clone()),
        }
    });
    all.collect()
}

impl From<TestReport> for AuditedTest {
    fn from(report: TestReport) -> Self {
        let checked = !report.unchecked && report.invalid.is_none();
        Self { has_answer_file: !report.lacks_answer_file, checked, report }
    }
}

impl AuditedProgram {
    fn new(row: Row, stages: &[Stage]) -> Self {
        let scores = row.standing.iter().flat_map(|standing| &standing.subtasks);
        let subtasks = scores.zip(stages).map(|(score, stage)| SubtaskResult {
            name: stage.subtask.name.clone(),
            score: score.grade.as_ref().map(|grade| grade.score),
            verdict: score.grade.as_ref().map(|grade| verdict_name(grade.verdict)),
            solved: score.is_solved,
            should_be_solved: score.should_be_solved,
        });
        let cells = || row.cells.iter().map(Option::as_ref);
        let longest = row.longest_dialogue().map(|(_, cell)| cell);
        Self {
            program: row.program.clone(),
            role: row.role.name(),
            as_expected: row.is_as_expected(),
            score: row.standing.as_ref().map(|standing| standing.score),
            verdict: row.standing.as_ref().map(|standing| verdict_name(standing.verdict)),
            subtasks: subtasks.collect(),
            surprises: row.surprises.clone(),
            verdicts: cells().map(|cell| Some(verdict_name(cell?.mark.verdict))).collect(),
            cpu_seconds: cells().map(|cell| Some(cell?.cpu.as_secs_f64())).collect(),
            most_exchanges: longest.and_then(|cell| cell.exchanges),
            last_words: longest.and_then(|cell| cell.last_words.clone()),
            row,
        }
    }
}

impl Timing {
    fn new(rows: &[Row], limit: Duration) -> Self {
        let of = |role| rows.iter().filter(move |row| row.role == role);
        // One that sleeps has used little of the CPU.
        let time = |row: &Row| {
            if row.times_out() { row.longest_time().max(limit) } else { row.longest_time() }
        };
        let right = of(Role::Right).max_by_key(|row| time(row));
        let slow = of(Role::Slow).min_by_key(|row| time(row));
        let [right_seconds, slow_seconds] =
            [right, slow].map(|row| row.map(|row| time(row).as_secs_f64()));
        let margins =
            Margins { limit: limit.as_secs_f64(), right: right_seconds, slow: slow_seconds };
        Self {
            time_limit: margins.limit,
            right_seconds,
            slow_seconds,
            slow_cut_off: slow.map(|row| row.is_cut_off),
            proposed_time_limit: margins.proposal(),
            margins,
            right: right.cloned(),
            slow: slow.cloned(),
        }
    }
}
