//! The same quick checks on every commit.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Schedule, Verdict};
use hardcase_disk::RealPath;
use hardcase_package::Role;

use crate::assemble::Task;
use crate::search::{Budget, Scheduled, Search, Submission, Uncovered};
use crate::suite::{Built, LabelledProgram, SuiteTask, USUAL_MOST_TESTS};

/// Beyond the stored ones, where each input starts a process.
const CASES_FOR_A_PROGRAM: u64 = 300;
const SEARCH_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, serde::Serialize)]
pub struct Check {
    pub problem: String,
    pub name: String,
    /// The file to annotate.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    #[serde(skip)]
    pub time: Duration,
    pub failure: Option<String>,
}

impl Task {
    /// Adds each check to `checks` as it is done, so that Ctrl-C loses none. `time` is for each
    /// search, and `invalid` says which of a package's tests are. Programs are held to `suite`, or else
    /// to one that is built for the purpose.
    pub fn check(
        &self,
        invalid: &[String],
        mut suite: Option<&Path>,
        seed: u64,
        time: Option<Duration>,
        checks: &mut Vec<Check>,
    ) -> Result<(), Fault> {
        let (blueprint, mut started) = (&self.blueprint, Instant::now());
        let _activity = self.harness.context.begin(&blueprint.name, Budget::default());
        let mut add = |name: &str, file: Option<&PathBuf>, failure| {
            let (problem, time) =
                (blueprint.name.clone(), std::mem::replace(&mut started, Instant::now()).elapsed());
            checks.push(Check {
                problem,
                name: name.to_owned(),
                file: file.cloned(),
                time,
                failure,
            });
        };
        // A built-in problem's programs would take minutes to compile.
        let labelled_programs = if self.is_in_process() && blueprint.folder.is_none() {
            Vec::new()
        } else {
            self.labelled_programs(&[])?
        };
        let failure = self.verify(seed, time)?;
        let is_sound = failure.is_none();
        add(
            "samples, regressions and generated inputs",
            blueprint.solutions.first().map(|code| &code.path),
            failure,
        );
        let lax = self.caveats.iter().filter(|caveat| caveat.kind == Uncovered::LaxChecker);
        for failure in lax.map(|caveat| caveat.message.clone()).chain(self.failed_self_tests()?) {
            add("validators and checkers", None, Some(failure));
        }
        // A subtask has only some of the tests.
        let is_whole = blueprint.subtask.is_none();
        if is_whole && !invalid.is_empty() {
            add(
                "the secret tests are valid",
                None,
                Some(first_few(invalid, "mend the tests or the validator")),
            );
        }
        let mut folders = if blueprint.uses_data { self.built_suites() } else { Vec::new() };
        folders.retain(|folder| folder.real().ok() != suite.and_then(|own| own.real().ok()));
        folders.splice(..0, suite.map(Path::to_owned));
        for folder in folders.iter().filter(|_| is_whole && is_sound) {
            let faults = self.faults_of_suite(folder)?;
            suite.take_if(|own| own == folder && !faults.is_empty());
            self.warn_if_stale(folder)?;
            let failure =
                (!faults.is_empty()).then(|| first_few(&faults, "run `hardcase build` again"));
            add(&format!("the suite in {}", folder.display()), None, failure);
        }
        if labelled_programs.is_empty() || !is_sound {
            return Ok(());
        }
        let search_time = time.unwrap_or(SEARCH_TIME);
        let scoring = self.scoring(suite.is_none())?;
        let suite_task = SuiteTask {
            harness: &self.harness,
            families: &blueprint.families,
            scoring,
            labelled_programs,
            mutants: Vec::new(),
            seed,
            search_time,
        };
        let built = match suite {
            Some(folder) => suite_task.as_built(folder)?,
            None => suite_task.build(USUAL_MOST_TESTS, &[])?,
        };
        for labelled in &suite_task.labelled_programs {
            let name = format!("{} is {}", labelled.submission.name(), labelled.role().name());
            add(&name, Some(&labelled.listed.code.path), surprise(&suite_task, labelled, &built)?);
        }
        Ok(())
    }

    fn verify(&self, seed: u64, time: Option<Duration>) -> Result<Option<String>, Fault> {
        let subject = &self.harness.subject;
        let (submission, harness) =
            match subject.oracle.clone().filter(|_| subject.solver.is_none()) {
                Some(oracle) => (Submission::in_process(oracle), self.harness.clone()),
                None => self.solution_on_trial()?,
            };
        if subject.generator.is_none() {
            // Building the suite replays what is stored.
            return Ok(None);
        }
        let schedule =
            if self.is_in_process() { Schedule::IN_PROCESS } else { Schedule::SLOW_START };
        let cases = subject.examples.len() as u64 + schedule.first_round().max(CASES_FOR_A_PROGRAM);
        let budget =
            Budget { cases: Some(cases), time, bounds_shrinking: true, ..Budget::default() };
        let search =
            Search { budget, ..harness.search(&subject.name, std::slice::from_ref(&submission)) };
        let mut report = search.run(&mut Scheduled::new(subject, seed, schedule)?)?;
        match report.found.pop().flatten() {
            Some(found) => Ok(Some(found.shrunk.finding.to_string())),
            None => harness
                .context
                .cancel()
                .check()
                .and(report.tally.require_evidence(&harness.subject))
                .map(|()| None),
        }
    }
}

fn first_few(faults: &[String], remedy: &str) -> String {
    let (shown, rest) = faults.split_at(faults.len().min(5));
    let more = if rest.is_empty() { String::new() } else { format!("\nand {} more", rest.len()) };
    format!("{}{more}\n{remedy}", shown.join("\n"))
}

/// How `labelled` does on the suite, if that is not as its role says.
fn surprise(
    suite_task: &SuiteTask,
    labelled: &LabelledProgram,
    built: &Built,
) -> Result<Option<String>, Fault> {
    let failure =
        built.failures.iter().find(|failure| failure.program == labelled.submission.name());
    if labelled.role() == Role::Right || failure.is_some() {
        return Ok(failure.map(|failure| failure.finding.to_string()));
    }
    let row = suite_task.scored_row(labelled, &built.tests)?;
    if labelled.role() == Role::Borderline {
        let wrong = row.failures().find(|&verdict| verdict != Verdict::TimeLimit);
        return Ok(wrong.map(|verdict| format!("its verdict is `{}`", verdict.name())));
    }
    if labelled.role() == Role::Partial || row.standing.is_some() {
        let survives = (!row.keeps_to_its_role()).then(|| "gets every point".to_owned());
        return Ok(row.surprises.first().cloned().or(survives).map(|words| format!("it {words}")));
    }
    let is_expected = |verdict| {
        labelled.role() == Role::Against
            || (verdict == Verdict::TimeLimit) == (labelled.role() == Role::Slow)
    };
    let first = row.failures().next().map(|verdict| format!("its verdict is `{}`", verdict.name()));
    Ok((!row.failures().any(is_expected))
        .then(|| first.unwrap_or("it passes every test".to_owned())))
}
