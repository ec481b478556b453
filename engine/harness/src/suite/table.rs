//! A program's verdict on each test.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{Basis, Fault, Mark, Observed, Outcome, Trial, Verdict};
use hardcase_package::Role;
use hardcase_run::Start;

use super::score::is_all;
use super::{LabelledProgram, Score, Submission, SuiteTask, Test, by_length};
use crate::search::Harness;

/// After this many, a program's other tests are not run: each would cost the whole limit.
const MOST_TIMEOUTS: u32 = 2;

#[derive(Clone, Debug)]
pub struct Cell {
    pub mark: Mark,
    pub cpu: Duration,
    /// These two are as in [`Observed`].
    pub exchanges: Option<u64>,
    pub last_words: Option<String>,
    /// Whether the run could not be judged, and so only seems to pass.
    pub(super) is_unchecked: bool,
}

#[derive(Clone)]
pub struct Row {
    pub program: String,
    pub role: Role,
    /// One for each test. `None` where it was not run, or could not be judged.
    pub cells: Vec<Option<Cell>>,
    /// Whether its longest run was stopped well past the limit, and so would have taken longer.
    pub is_cut_off: bool,
    /// If the problem is scored.
    pub standing: Option<Score>,
    /// In words, what it gets that it was said not to.
    pub surprises: Vec<String>,
    /// Whether it must pass or fail as its role says, for want of a more exact claim.
    pub(super) is_judged_by_role: bool,
}

impl Row {
    pub(super) fn new(labelled: &LabelledProgram, cells: Vec<Option<Cell>>) -> Self {
        let (program, role) = (labelled.submission.name(), labelled.role());
        Self {
            program,
            role,
            cells,
            is_cut_off: false,
            standing: None,
            surprises: Vec::new(),
            is_judged_by_role: true,
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = Verdict> {
        self.cells.iter().flatten().filter_map(|cell| cell.mark.verdict)
    }

    pub fn passes(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Whether it gets all that a right program does, although it is none.
    pub fn survives(&self) -> bool {
        let best = self.standing.as_ref().and_then(|own| Some(is_all(own.score, own.best?)));
        // With no best score stated, less than it cannot be told from all of it.
        let has_awards = self.cells.iter().flatten().any(|cell| cell.mark.award.is_some());
        self.role.must_fail()
            && best.unwrap_or(self.passes() && !(has_awards && self.standing.is_some()))
    }

    pub fn longest_time(&self) -> Duration {
        self.cells.iter().flatten().map(|cell| cell.cpu).max().unwrap_or_default()
    }

    pub fn times_out(&self) -> bool {
        self.failures().any(|verdict| verdict == Verdict::TimeLimit)
    }

    pub fn keeps_to_its_role(&self) -> bool {
        !self.is_judged_by_role
            || match self.role {
                Role::Right => self.passes(),
                Role::Borderline => self.failures().all(|verdict| verdict == Verdict::TimeLimit),
                _ => !self.survives(),
            }
    }

    /// The place of the test on which it sent most to an interactor, and that run.
    pub fn longest_dialogue(&self) -> Option<(usize, &Cell)> {
        let cells =
            self.cells.iter().enumerate().filter_map(|(place, cell)| Some((place, cell.as_ref()?)));
        cells
            .filter(|(_, cell)| cell.exchanges.is_some())
            .min_by_key(|(_, cell)| Reverse(cell.exchanges))
    }

    pub fn is_as_expected(&self) -> bool {
        self.surprises.is_empty() && self.keeps_to_its_role()
    }
}

/// One program, ready for the tests of any subtask.
pub(super) struct Runner<'a> {
    /// For the whole problem, and then for each stage.
    seats: Vec<(&'a Harness, Submission)>,
    role: Role,
    is_scored: bool,
}

impl Runner<'_> {
    fn seat(&self, test: &Test) -> &(&Harness, Submission) {
        &self.seats[test.judged_in.map_or(0, |stage| stage + 1)]
    }

    /// A failure is not confirmed.
    pub(super) fn first_trial(&self, test: &Test) -> Result<Trial, Fault> {
        let (harness, submission) = self.seat(test);
        harness.judge().trial(
            &*submission.answerer,
            &test.input,
            Some(test.answer.clone()),
            Start::Warm,
        )
    }

    pub(super) fn trial(&self, test: &Test) -> Result<Trial, Fault> {
        let ((harness, submission), known) = (self.seat(test), Some(test.answer.clone()));
        // A slow program would spend the whole limit twice.
        if self.role == Role::Slow {
            harness.judge().verdict(&*submission.answerer, &test.input, known)
        } else {
            harness.judge().confirmed(&*submission.answerer, &test.input, known)
        }
    }

    pub(super) fn cell(&self, test: &Test) -> Result<Cell, Fault> {
        let trial = self.trial(test)?;
        let mark = if self.is_scored {
            trial.mark()
        } else {
            Mark { verdict: trial.verdict(), award: None }
        };
        let is_unchecked = matches!(trial.outcome, Outcome::Passed { basis: Basis::Nothing, .. });
        let Observed { cpu, exchanges, last_words, .. } = trial.observed;
        Ok(Cell { mark, cpu, exchanges, last_words, is_unchecked })
    }
}

impl SuiteTask<'_> {
    pub(super) fn runner(&self, labelled: &LabelledProgram) -> Runner<'_> {
        let LabelledProgram { submission, .. } = labelled;
        let stages = self.stages().iter().map(|stage| (&stage.harness, stage.seat(submission)));
        Runner {
            seats: [(self.harness, submission.clone())].into_iter().chain(stages).collect(),
            role: labelled.role(),

            is_scored: self
                .scoring
                .as_ref()
                .is_some_and(|scoring| scoring.blueprint.grading.is_some()),
        }
    }

    /// Short tests are run first.
    pub(crate) fn row(&self, labelled: &LabelledProgram, tests: &[Test]) -> Result<Row, Fault> {
        self.harness.context.say(&format!("running {}", labelled.submission.name()));
        let (runner, order, timeouts) =
            (self.runner(labelled), by_length(tests), AtomicU32::new(0));
        let run = self.harness.context.map(&order, |&place| {
            if timeouts.load(Relaxed) >= MOST_TIMEOUTS {
                return Ok(None);
            }
            let cell = runner.cell(&tests[place])?;
            timeouts.fetch_add((cell.mark.verdict == Some(Verdict::TimeLimit)).into(), Relaxed);
            Ok(Some(cell).filter(|cell| !cell.is_unchecked))
        })?;
        let mut cells = vec![None; tests.len()];
        order.into_iter().zip(run).for_each(|(place, cell)| cells[place] = cell);
        Ok(Row::new(labelled, cells))
    }

    /// Of a suite that was built.
    pub(crate) fn scored_row(
        &self,
        labelled: &LabelledProgram,
        tests: &[Test],
    ) -> Result<Row, Fault> {
        match self.scheme(tests, None) {
            Some(scheme) => self.graded_row(labelled, tests, &scheme),
            None => self.row(labelled, tests),
        }
    }

    /// A row stops early, but a judge's folders go by the verdicts on all tests. So the others get
    /// a short run, in which a timeout says nothing.
    pub(crate) fn whole_row(
        &self,
        labelled: &LabelledProgram,
        tests: &[Test],
    ) -> Result<Row, Fault> {
        let row = self.scored_row(labelled, tests)?;
        let Some(program) = &labelled.submission.program else { return Ok(row) };
        let submission =
            Submission::of(Arc::new(program.with_time_limit(self.harness.subject.time_limit / 4)));
        let hasty = self.runner(&LabelledProgram { submission, ..labelled.clone() });
        let cells = self.harness.context.map(
            &Vec::from_iter(row.cells.iter().zip(tests)),
            |&(known, test)| match known {
                Some(_) => Ok(known.clone()),
                None => Ok(Some(hasty.cell(test)?)
                    .filter(|cell| cell.mark.verdict != Some(Verdict::TimeLimit))),
            },
        )?;
        Ok(Row { cells, ..row })
    }
}
