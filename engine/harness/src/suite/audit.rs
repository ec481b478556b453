//! Measures how strong a folder of tests is.

use std::collections::HashMap;
use std::path::Path;

use hardcase_core::{
    Basis, Fault, Field, Judgement, Reference, Strictness, fingerprint, with_plain_spaces,
};
use hardcase_disk::{Loaded, RealPath};
use hardcase_package::{TestFiles, suite_tests};

use super::gaps::{Gap, gaps};
use super::{Row, Spread, SuiteTask, Test, by_length};
use crate::search::Budget;

const BATCH: usize = 32;
/// How far a program is run to see by how much it misses the limit.
const TIMES_THE_LIMIT: f64 = 3.0;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct TestReport {
    pub name: String,
    /// Why it is invalid, if it is. It then counts for nothing.
    pub invalid: Option<String>,
    /// Why only a lenient reader takes it.
    pub untidy: Option<String>,
    pub wrong_answer_file: Option<String>,
    #[serde(skip)]
    pub lacks_answer_file: bool,
    /// Nothing could answer it, so its answer file was believed, or it was not run.
    #[serde(skip)]
    pub unchecked: bool,
    pub duplicate_of: Option<String>,
    pub subtasks: Vec<String>,
}

pub struct Survivor {
    /// Its place in [`SuiteTask::mutants`].
    pub mutant: usize,
    pub killer: Option<Vec<u8>>,
}

pub struct Audited {
    pub tests: Vec<TestReport>,
    pub gaps: Vec<Gap>,
    pub spread: Option<Spread>,
    /// The tests that programs were run on.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// `None` if Ctrl-C came before all the mutants were judged.
    pub survivors: Option<Vec<Survivor>>,
}

impl SuiteTask<'_> {
    /// After Ctrl-C, it gives the rows that were finished.
    pub fn audit(&self, folder: &Path) -> Result<Audited, Fault> {
        let (context, given) = (&self.harness.context, suite_tests(folder)?);
        if given.is_empty() {
            return Err(Fault::new(format!(
                "there are no tests in {}; name them `1.in` with `1.ans` or `1.out`, `01` with \
                 `01.a`, or `input1.txt` with `output1.txt`",
                folder.display()
            )));
        }
        let _activity = context.begin(&self.harness.subject.name, Budget::default());
        context.say("checking the tests");
        let data = self.scoring.as_ref().and_then(|scoring| scoring.blueprint.data.as_deref());
        let is_own = data.is_some_and(|data| data.real().ok() == folder.real().ok());
        let (mut reports, mut tests, mut ranges) = (Vec::new(), Vec::<Test>::new(), Vec::new());
        let (mut firsts, mut places) = (HashMap::new(), HashMap::new());
        // Groups share their tests, which would not all fit in memory many times over.
        for batch in given.chunks(BATCH) {
            let examined = context.map(batch, |files| self.examine(files, is_own))?;
            for (files, (mut report, test, fields)) in batch.iter().zip(examined) {
                ranges.extend(fields);
                if let Some(test) = test {
                    let place = *firsts
                        .entry((fingerprint(&test.input), test.judged_in))
                        .or_insert(tests.len());
                    places.insert(test.name.clone(), place);
                    match tests.get(place) {
                        None => tests.push(test),
                        Some(first)
                            if is_own
                                && (files.input.is_symlink()
                                    || first.subtasks != test.subtasks) => {}
                        Some(first) => report.duplicate_of = Some(first.name.clone()),
                    }
                }
                reports.push(report);
            }
        }
        self.require_some_answer(&tests)?;
        if !is_own {
            self.sort_into_subtasks(&mut tests, false)?;
            for report in &mut reports {
                report.subtasks = places
                    .get(&report.name)
                    .map_or(Vec::new(), |&place| tests[place].subtasks.clone());
            }
        }
        let rows = match self.scheme(&tests, is_own.then_some(places)) {
            // Which tests are run depends on the earlier ones, so it is the programs that run at once.
            Some(scheme) => context.map_all(&self.labelled_programs, |labelled| {
                context.unless_cancelled(self.graded_row(labelled, &tests, &scheme))
            })?,
            None => self
                .labelled_programs
                .iter()
                .map(|own| context.unless_cancelled(self.row(own, &tests)))
                .collect::<Result<_, _>>()?,
        };
        let mut rows = Vec::from_iter(
            self.labelled_programs.iter().zip(rows).filter_map(|(own, row)| Some((own, row?))),
        );
        for (labelled, row) in &mut rows {
            context.unless_cancelled(self.run_past_the_limit(
                labelled,
                row,
                &tests,
                TIMES_THE_LIMIT,
            ))?;
        }
        let rows = rows.into_iter().map(|(_, row)| row).collect();
        let survivors = context.unless_cancelled(self.survivors(&tests))?;
        Ok(Audited {
            tests: reports,
            gaps: gaps(&self.harness.subject, ranges),
            spread: self.spread(&tests),
            columns: tests.into_iter().map(|test| test.name).collect(),
            rows,
            survivors,
        })
    }

    /// `is_own` if it is one of a package's tests, which belongs to the group that it lies in.
    fn examine(
        &self,
        TestFiles { name, input, answer, .. }: &TestFiles,
        is_own: bool,
    ) -> Result<(TestReport, Option<Test>, Vec<Field>), Fault> {
        let subject = &self.harness.subject;
        let mut stages = self.stages().iter().enumerate().filter(|_| is_own);
        let stage = stages.find(|(_, stage)| Path::new(name).starts_with(stage.subtask.path()));
        let subtasks = Vec::from_iter(stage.map(|(_, stage)| stage.subtask.name.clone()));
        let judged_in = stage.filter(|(_, stage)| stage.judges_apart).map(|(place, _)| place);
        let validator = &stage.map_or(subject, |(_, stage)| &stage.harness.subject).validator;
        let is_scored = is_own && self.scoring.iter().any(|own| own.blueprint.grading.is_some());
        let read = |path: &Path| Loaded::text(path).map(|file| file.bytes);
        let (input, answer) = (read(input)?, answer.as_deref().map(read).transpose()?);
        let mut report = TestReport {
            name: name.clone(),
            lacks_answer_file: answer.is_none() && subject.protocol.needs_a_reference(),
            subtasks: subtasks.clone(),
            ..TestReport::default()
        };
        let plain = (with_plain_spaces(input.clone()), answer.clone().map(with_plain_spaces));
        if (&plain.0, &plain.1) != (&input, &answer) {
            report.untidy = Some("it has no-break or other spaces that are not plain".to_owned());
        }
        // A package's tests reach a judge as they are.
        let (mut input, answer) = if is_own { (input, answer) } else { plain };
        let mut ranges = Vec::new();
        if let Some(validator) = validator {
            if let Err(flaw) = validator.validate(&input, Strictness::Strict)? {
                if let Err(flaw) = validator.validate(&input, Strictness::Lenient)? {
                    report.invalid = Some(flaw.to_string());
                    // A judge runs it all the same, and it counts towards the score.
                    if !is_scored {
                        return Ok((report, None, ranges));
                    }
                } else {
                    report.untidy = Some(flaw.to_string());
                    input = validator.tidy(&input).unwrap_or(input);
                }
            }
            ranges = subject.fields(&input);
        }
        let in_test = |fault: Fault| fault.after(format!("{name}: "));
        // Scores are measured against the answer files, and an interactor may need them. The rows
        // of the right programs then check those.
        let is_believed = answer.is_some()
            && (is_scored || judged_in.is_some() || !subject.protocol.needs_a_reference());
        let mut reference = (!is_believed)
            .then(|| subject.reference(&input))
            .transpose()
            .map_err(in_test)?
            .flatten();
        report.unchecked = reference.is_none() && !is_believed;
        if let Some((answer, trusted)) = answer.as_ref().zip(reference.as_ref()) {
            match self.compare(&input, answer, trusted).map_err(in_test)? {
                None => reference = None,
                Some(Judgement::Right) => {}
                Some(Judgement::Wrong(why)) => report.wrong_answer_file = Some(why),
                Some(Judgement::BadReference(why)) => {
                    return Err(in_test(Fault::new(format!(
                        "the {} answer is wrong: {why}",
                        trusted.basis.name()
                    ))));
                }
            }
        }
        if answer.is_some() {
            // Nobody is held to a reference that fails a sample, where the test has an answer of its own.
            reference.take_if(|trusted| {
                self.harness.unsound.iter().any(|unsound| unsound.basis == trusted.basis)
            });
        }
        let answer =
            reference.or_else(|| answer.map(|answer| Reference { answer, basis: Basis::Stored }));
        let test = answer.map(|answer| Test {
            name: name.clone(),
            subtasks,
            judged_in,
            ..Test::new(input, answer)
        });
        Ok((report, test, ranges))
    }

    fn survivors(&self, tests: &[Test]) -> Result<Vec<Survivor>, Fault> {
        let (mutants, order) = (self.mutant_submissions(), by_length(tests));
        if !mutants.is_empty() {
            self.harness.context.say("running the mutants");
        }
        let killers = self
            .harness
            .context
            .map(&mutants, |mutant| self.first_killer(mutant, tests, &order))?;
        let alive = Vec::from_iter((0..mutants.len()).filter(|&mutant| killers[mutant].is_none()));
        let found =
            self.kill_mutants(alive.iter().map(|&mutant| mutants[mutant].clone()).collect())?;
        Ok(alive
            .into_iter()
            .zip(found)
            .map(|(mutant, killer)| Survivor { mutant, killer })
            .collect())
    }
}
