//! Measures how strong a folder of tests is.

use std::collections::HashMap;
use std::path::Path;

use hardcase_core::{Basis, Fault, Field, Judgement, Reference, Strictness, fingerprint};
use hardcase_disk::Loaded;
use hardcase_package::{TestFiles, discover};

use super::gaps::{Gap, gaps};
use super::{Arena, Row, Test, by_length};
use crate::search::Budget;

#[derive(Clone, Debug, Default)]
pub struct TestReport {
    pub name: String,
    /// Why it is invalid, if it is. It then counts for nothing.
    pub invalid: Option<String>,
    /// Why only a lenient reader takes it.
    pub untidy: Option<String>,
    pub wrong_answer_file: Option<String>,
    pub lacks_answer_file: bool,
    /// Nothing could answer it, so its answer file was believed, or it was not run.
    pub unchecked: bool,
    pub duplicate_of: Option<String>,
}

pub struct Survivor {
    /// Its place in [`Arena::mutants`].
    pub mutant: usize,
    pub killer: Option<Vec<u8>>,
}

pub struct Audited {
    pub tests: Vec<TestReport>,
    pub gaps: Vec<Gap>,
    /// The tests that programs were run on.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// `None` if Ctrl-C came before all the mutants were judged.
    pub survivors: Option<Vec<Survivor>>,
}

impl Arena<'_> {
    /// After Ctrl-C, it gives the rows that were finished.
    pub fn audit(&self, folder: &Path) -> Result<Audited, Fault> {
        let (context, (given, _)) = (&self.rig.context, discover(folder)?);
        if given.is_empty() {
            return Err(Fault::new(format!(
                "there are no tests in {}; name them `1.in` with `1.ans` or `1.out`, `01` with \
                 `01.a`, or `input1.txt` with `output1.txt`",
                folder.display()
            )));
        }
        let _task = context.begin(&self.rig.subject.name, Budget::default());
        context.say("checking the tests");
        let (mut reports, mut tests, mut ranges, mut first_names) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        for (mut report, test, fields) in context.map(&given, |test| self.examine(test))? {
            ranges.extend(fields);
            if let Some(test) = test {
                let first = first_names
                    .entry(fingerprint(&test.input))
                    .or_insert_with(|| test.name.clone());
                if *first == test.name {
                    tests.push(test)
                } else {
                    report.duplicate_of = Some(first.clone())
                }
            }
            reports.push(report);
        }
        super::require_some_answer(&tests)?;
        let mut rows = Vec::new();
        for contender in &self.contenders {
            rows.extend(context.unless_cancelled(self.row(contender, &tests))?);
        }
        let survivors = context.unless_cancelled(self.survivors(&tests))?;
        Ok(Audited {
            tests: reports,
            gaps: gaps(&self.rig.subject, ranges),
            columns: tests.into_iter().map(|test| test.name).collect(),
            rows,
            survivors,
        })
    }

    fn examine(
        &self,
        TestFiles { name, input, answer }: &TestFiles,
    ) -> Result<(TestReport, Option<Test>, Vec<Field>), Fault> {
        let subject = &self.rig.subject;
        let read = |path: &Path| Loaded::text(path).map(|file| file.bytes);
        let (input, answer) = (read(input)?, answer.as_deref().map(read).transpose()?);
        let mut report = TestReport {
            name: name.clone(),
            lacks_answer_file: answer.is_none(),
            ..TestReport::default()
        };
        let (mut input, mut ranges) = (input, Vec::new());
        if let Some(validator) = &subject.validator {
            if let Err(flaw) = validator.validate(&input, Strictness::Strict)? {
                if let Err(flaw) = validator.validate(&input, Strictness::Lenient)? {
                    return Ok((
                        TestReport { invalid: Some(flaw.to_string()), ..report },
                        None,
                        ranges,
                    ));
                }
                (report.untidy, input) =
                    (Some(flaw.to_string()), validator.tidy(&input).unwrap_or(input));
            }
            ranges = subject.fields(&input);
        }
        let in_test = |fault: Fault| fault.after(format!("{name}: "));
        let reference = subject.reference(&input).map_err(in_test)?;
        report.unchecked = reference.is_none();
        if let Some((answer, reference)) = answer.as_ref().zip(reference.as_ref()) {
            match subject.checker.check(&input, answer, &reference.answer).map_err(in_test)? {
                Judgement::Right => {}
                Judgement::Wrong(why) => report.wrong_answer_file = Some(why),
                Judgement::BadReference(why) => {
                    return Err(in_test(Fault::new(format!(
                        "the {} answer is wrong: {why}",
                        reference.basis.name()
                    ))));
                }
            }
        }
        let answer =
            reference.or_else(|| answer.map(|answer| Reference { answer, basis: Basis::Stored }));
        let test = answer.map(|answer| Test { name: name.clone(), ..Test::new(input, answer) });
        Ok((report, test, ranges))
    }

    fn survivors(&self, tests: &[Test]) -> Result<Vec<Survivor>, Fault> {
        let (mutants, order) = (self.mutant_entrants(), by_length(tests));
        self.rig.context.say(&format!("running {} mutants", mutants.len()));
        let killers = self
            .rig
            .context
            .map(&mutants, |mutant| self.first_killer(&*mutant.answerer, tests, &order))?;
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
