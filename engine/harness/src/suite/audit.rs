//! Measures how strong a folder of tests is.

use std::collections::HashMap;
use std::time::Duration;

use hardcase_core::{
    Answerer, Basis, Fault, Field, Judgement, Reference, Shrinker, Strictness, Verdict,
};

use super::gaps::{Gap, gaps};
use super::{Arena, Row, Test, by_length};
use crate::hunt::Found;
use crate::parallel;
use crate::tally::fingerprint;

const SHRINK_RUNS: u64 = 150;

pub struct Audit<'a> {
    pub arena: Arena<'a>,
    /// For each search for a killer.
    pub search_time: Duration,
}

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
    pub survivors: Vec<Survivor>,
}

/// A test's name, input and answer file.
pub type Given = (String, Vec<u8>, Option<Vec<u8>>);

impl Audit<'_> {
    pub fn run(&self, given: &[Given]) -> Result<Audited, Fault> {
        let arena = &self.arena;
        (arena.watch)("checking the tests");
        let (mut reports, mut tests, mut ranges, mut first_names) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        for (mut report, test, fields) in
            parallel::map(arena.jobs, given, |test| self.examine(test))?
        {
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
        let rows =
            arena.contenders.iter().map(|it| arena.row(it, &tests)).collect::<Result<_, _>>()?;
        let survivors = self.survivors(&tests)?;
        Ok(Audited {
            tests: reports,
            gaps: gaps(arena.subject, ranges),
            columns: tests.into_iter().map(|it| it.name).collect(),
            rows,
            survivors,
        })
    }

    fn examine(
        &self,
        (name, input, answer): &Given,
    ) -> Result<(TestReport, Option<Test>, Vec<Field>), Fault> {
        let subject = self.arena.subject;
        let mut report = TestReport {
            name: name.clone(),
            lacks_answer_file: answer.is_none(),
            ..TestReport::default()
        };
        let (mut input, mut ranges) = (input.clone(), Vec::new());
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
        let in_test = |fault: Fault| Fault { message: format!("{name}: {fault}"), ..fault };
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
        let answer = reference
            .or_else(|| answer.clone().map(|answer| Reference { answer, basis: Basis::Stored }));
        let test = answer.map(|answer| Test {
            name: name.clone(),
            input,
            answer,
            group: String::new(),
            origin: String::new(),
            why: Vec::new(),
        });
        Ok((report, test, ranges))
    }

    fn survivors(&self, tests: &[Test]) -> Result<Vec<Survivor>, Fault> {
        let (arena, order) = (self.arena, by_length(tests));
        (arena.watch)(&format!("running {} mutants", arena.mutants.len()));
        let killers = parallel::map(arena.jobs, arena.mutants, |mutant| {
            arena.first_killer(mutant, tests, &order)
        })?;
        let alive: Vec<_> =
            (0..killers.len()).filter(|&mutant| killers[mutant].is_none()).collect();
        let found = arena.kill_mutants(
            &Vec::from_iter(alive.iter().map(|&it| &arena.mutants[it] as &dyn Answerer)),
            self.search_time,
        )?;
        parallel::map(
            arena.jobs,
            &Vec::from_iter(alive.into_iter().zip(found)),
            |&(mutant, ref found)| {
                let shrink = |Found { finding, provenance, .. }| {
                    let most_runs =
                        if matches!(finding.verdict, Verdict::WrongAnswer | Verdict::Crash) {
                            SHRINK_RUNS
                        } else {
                            0
                        };
                    Shrinker { most_runs, ..Shrinker::new(arena.subject, &arena.mutants[mutant]) }
                        .shrink(finding, provenance)
                        .finding
                        .input
                };
                Ok(Survivor { mutant, killer: found.clone().map(shrink) })
            },
        )
    }
}
