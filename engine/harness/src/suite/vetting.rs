//! Holds a suite's tests to the references and to the right programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{
    Answerer, Basis, Fault, Finding, Judgement, Patience, Reference, Reply, counted,
};
use hardcase_package::Role;
use hardcase_run::Start;
use serde::{Serialize, Serializer};

use super::{LabelledProgram, Purpose, SuiteTask, Test, by_length};
use crate::search::Harness;

const LONGEST_RUN_TWICE: usize = 256 << 10;

/// The longest run of any right program, and that program.
pub type Slowest = Option<(Duration, String)>;

#[derive(Serialize)]
pub struct RightFailure {
    pub program: String,
    pub test: String,
    #[serde(flatten, serialize_with = "verdict_and_reason")]
    pub finding: Finding,
}

fn verdict_and_reason<S: Serializer>(finding: &Finding, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map([("verdict", finding.verdict.name()), ("reason", &finding.reason)])
}

/// What fails on an input that the validator takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    Checker,
    /// Its place among the programs.
    Program(usize),
}

impl SuiteTask<'_> {
    /// Whether [`screen`](Self::screen) would drop any. That takes long for a whole pool.
    pub(super) fn has_doubts<'t>(
        &self,
        tests: impl Iterator<Item = &'t Test>,
    ) -> Result<bool, Fault> {
        let (tests, any) = (Vec::from_iter(tests), AtomicBool::new(false));
        self.harness.context.map(&tests, |test| {
            if !any.load(Relaxed) && self.doubt(test)?.is_some() {
                any.store(true, Relaxed);
            }
            Ok(())
        })?;
        Ok(any.into_inner())
    }

    /// Drops the inputs that a learned format gave and that the problem's own parts fail on.
    /// Gives the shortest on which each right program does.
    pub(super) fn screen<T: Sync>(
        &self,
        all: &mut Vec<T>,
        test_of: impl Fn(&T) -> &Test + Sync,
    ) -> Result<Vec<RightFailure>, Fault> {
        let context = &self.harness.context;
        let doubts = context.map(all, |own| self.doubt(test_of(own)))?;
        let mut failures = Vec::new();
        for (place, labelled) in self.labelled_programs.iter().enumerate() {
            let own = all.iter().zip(&doubts).filter(|(_, it)| **it == Some(Doubt::Program(place)));
            let shortest = own.map(|(own, _)| test_of(own)).min_by_key(|test| test.input.len());
            let Some(test) = shortest else { continue };
            failures.extend(self.runner(labelled).trial(test)?.into_finding().map(|finding| {
                let test = format!("an input from {}", test.origin);
                RightFailure { program: labelled.submission.name(), test, finding }
            }));
        }
        if let count @ 1.. = doubts.iter().flatten().count() {
            context.warn(&format!(
                "the suite does without {} on which the checker or a right program fails; the \
                 validator may let illegal inputs through",
                counted(count as u64, "input")
            ));
        }
        let mut doubts = doubts.into_iter();
        all.retain(|_| doubts.next().flatten().is_none());
        Ok(failures)
    }

    fn doubt(&self, test: &Test) -> Result<Option<Doubt>, Fault> {
        let (subject, input, answer) = (&self.harness.subject, &test.input, &test.answer.answer);
        if !self.harness.is_learned || test.serves(Purpose::Stored) || test.vetted.get().is_some() {
            return Ok(None);
        }
        let is_right = |output: &[u8]| {
            !subject.protocol.needs_a_reference()
                || subject.checker.check(input, output, answer) == Ok(Judgement::Right)
        };
        if !is_right(answer) {
            return Ok(Some(Doubt::Checker));
        }
        let right =
            self.labelled_programs.iter().enumerate().filter(|(_, own)| own.role() == Role::Right);
        let mut slowest = None;
        for (place, own) in right {
            let program = &*own.submission.answerer;
            let run = program.confront(input, Some(answer))?;
            match subject.weigh(program, input, run, Some(test.answer.clone())) {
                Ok(trial) if trial.verdict().is_none() => {
                    slowest = slowest.max(Some((trial.observed.cpu, program.name())));
                }
                _ => return Ok(Some(Doubt::Program(place))),
            }
        }
        slowest.into_iter().for_each(|slowest| _ = test.vetted.set(slowest));
        Ok(None)
    }

    /// A jury's first member gave the answers, and may be the one that is wrong.
    pub(super) fn take_the_majoritys_answers(&self, tests: &mut [Test]) -> Result<(), Fault> {
        let Harness { context, subject, solution, is_learned, .. } = self.harness;
        let is_jury = |own: &&Arc<dyn Answerer>| own.is_program() && solution.is_none();
        let jury = subject.solver.as_ref().filter(is_jury);
        let Some(jury) = jury.filter(|_| subject.protocol.needs_a_reference() && !is_learned)
        else {
            return Ok(());
        };
        let answers = context.map(tests, |test| match test.answer.basis {
            Basis::Solver => match Start::Fresh.during(|| jury.answer(&test.input, Patience::Much))? {
                Reply::Answered { output, .. } => Ok(Some(output)),
                _ => Err(Fault::new(format!(
                    "the accepted programs have no majority on a test from {}; `hardcase verify` shows how they differ",
                    test.origin
                ))
                .on(&test.input)),
            },
            _ => Ok(None),
        })?;
        for (test, answer) in tests.iter_mut().zip(answers) {
            answer.into_iter().for_each(|answer| test.answer.answer = answer);
        }
        Ok(())
    }

    /// `None` if the checker works only with `given` as the answer, as when that must hold more than an
    /// output does.
    pub(super) fn compare(
        &self,
        input: &[u8],
        given: &[u8],
        reference: &Reference,
    ) -> Result<Option<Judgement>, Fault> {
        let checker = &self.harness.subject.checker;
        checker.check(input, given, &reference.answer).map(Some).or_else(|fault| {
            let is_right = checker.check(input, &reference.answer, given) == Ok(Judgement::Right);
            if is_right { Ok(None) } else { Err(fault) }
        })
    }

    /// Holds the answer to the best reference there is, and says which that was.
    pub(super) fn confirm(&self, test: &Test) -> Result<Basis, Fault> {
        let subject = &self.harness.subject;
        if !subject.protocol.needs_a_reference() {
            return Ok(if test.answer.basis == Basis::Stored {
                Basis::Stored
            } else {
                Basis::Interactor
            });
        }
        let oracle = subject.oracle.as_ref().filter(|_| test.answer.basis == Basis::Solver);
        let reference = match (
            test.answer.basis,
            oracle.map(|it| it.answer(&test.input, Patience::Little)).transpose()?,
        ) {
            (Basis::Solver, Some(Reply::OutOfReach) | None) | (Basis::Oracle, _) => None,
            (_, Some(Reply::Answered { output, .. })) => {
                Some(Reference { answer: output, basis: Basis::Oracle })
            }
            _ => subject.reference(&test.input)?,
        };
        let Some(reference) = reference else { return Ok(test.answer.basis) };
        let Some(judgement) = self.compare(&test.input, &test.answer.answer, &reference)? else {
            return Ok(test.answer.basis);
        };
        match judgement {
            Judgement::Right => Ok(reference.basis),
            Judgement::Wrong(why) | Judgement::BadReference(why) => {
                let (ours, theirs) = (test.answer.basis.name(), reference.basis.name());
                let hint = if subject.checker.compares_tokens() {
                    "\nIf several answers are right, give a --checker"
                } else {
                    ""
                };
                Err(Fault::new(format!(
                    "on a test from {}, the {ours} answer and the {theirs}'s disagree: {why}{hint}",
                    test.origin
                ))
                .on(&test.input))
            }
        }
    }

    /// Whether `labelled` is the solver, whose run on a long test would only be repeated. Short ones
    /// are run again, in case it answers differently each time.
    fn has_answered(&self, labelled: &LabelledProgram, test: &Test) -> bool {
        let subject = &self.harness.subject;
        let solution = self.harness.solution.as_ref().map(|own| own.executable().path());
        let own = labelled.submission.program.as_ref().map(|own| own.executable().path());
        test.input.len() > LONGEST_RUN_TWICE
            && subject.protocol.needs_a_reference()
            && subject.checker.compares_tokens()
            && solution.is_some_and(|solution| Some(solution) == own)
    }

    /// The first failure of each where it should pass, on the shortest tests first.
    pub(super) fn run_right_programs(
        &self,
        tests: &[Test],
    ) -> Result<(Vec<RightFailure>, Slowest), Fault> {
        self.harness.context.say("running the right programs");
        let runners =
            Vec::from_iter(self.labelled_programs.iter().map(|own| (own, self.runner(own))));
        let runs = runners.iter().flat_map(|(labelled, runner)| {
            let claims = self.claims(labelled).into_iter().flatten().zip(self.stages());
            let claimed = Vec::from_iter(
                claims.filter(|(claims, _)| *claims).map(|(_, stage)| &stage.subtask.name),
            );
            let must_pass = move |test: &&Test| {
                labelled.role() == Role::Right
                    || test.subtasks.iter().any(|own| claimed.contains(&own))
            };
            let tests = by_length(tests).into_iter().map(|place| &tests[place]);
            tests.filter(must_pass).map(move |test| (labelled, runner, test))
        });
        let results =
            self.harness.context.map(&Vec::from_iter(runs), |&(labelled, runner, test)| {
                let program = labelled.submission.name();
                if let Some(slowest) = test.vetted.get().filter(|_| labelled.role() == Role::Right)
                {
                    return Ok((None, Some(slowest.clone())));
                }
                if let Some(time) = test.solver_time.filter(|_| self.has_answered(labelled, test)) {
                    return Ok((None, Some((time, program))));
                }
                let trial = runner.trial(test)?;
                let time =
                    (labelled.role() == Role::Right).then(|| (trial.observed.cpu, program.clone()));
                Ok((
                    trial.into_finding().map(|finding| RightFailure {
                        program,
                        test: test.name.clone(),
                        finding,
                    }),
                    time,
                ))
            })?;
        let (failures, times): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut failures: Vec<_> = failures.into_iter().flatten().collect();
        failures.dedup_by(|later, first| later.program == first.program);
        Ok((failures, times.into_iter().max().flatten()))
    }
}

pub(super) fn shortest_of_each(mut failures: Vec<RightFailure>) -> Vec<RightFailure> {
    failures.sort_by_key(|own| (own.program.clone(), own.finding.input.len()));
    failures.dedup_by(|later, first| later.program == first.program);
    failures
}
