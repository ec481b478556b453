//! A program's verdict on each test.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{Answerer, Fault, Verdict};

use super::{Arena, Contender, Role, Test, by_length};
use crate::parallel;
use crate::probe::Traced;

/// After this many, a program's other tests are not run: each would cost the whole limit.
const MOST_TIMEOUTS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub verdict: Option<Verdict>,
    pub cpu: Duration,
}

pub struct Row {
    pub program: String,
    pub role: Role,
    /// One for each test. `None` where it was not run.
    pub cells: Vec<Option<Cell>>,
}

impl Row {
    pub fn failures(&self) -> usize {
        self.cells.iter().flatten().filter(|cell| cell.verdict.is_some()).count()
    }

    pub fn longest_time(&self) -> Duration {
        self.cells.iter().flatten().map(|cell| cell.cpu).max().unwrap_or_default()
    }

    pub fn times_out(&self) -> bool {
        self.cells.iter().flatten().any(|cell| cell.verdict == Some(Verdict::TimeLimit))
    }

    pub fn is_as_expected(&self) -> bool {
        (self.role == Role::Right) == (self.failures() == 0)
    }
}

impl Arena<'_> {
    /// Short tests are run first.
    pub fn row(
        &self,
        Contender { role, program, .. }: &Contender,
        tests: &[Test],
    ) -> Result<Row, Fault> {
        (self.watch)(&format!("running {}", program.name()));
        let timeouts = AtomicU32::new(0);
        let mut cells = parallel::map(self.jobs, &by_length(tests), |&place| {
            if timeouts.load(Relaxed) >= MOST_TIMEOUTS {
                return Ok((place, None));
            }
            let Test { input, answer, .. } = &tests[place];
            let (outcome, trace) = Traced::new(program, None, None).judge(
                self.subject,
                input,
                Some(answer.clone()),
            )?;
            let mut failure = outcome.into_finding();
            if failure.is_some() && *role == Role::Right {
                failure = self.fails_plainly(program, &tests[place])?;
            }
            let verdict = failure.map(|finding| finding.verdict);
            timeouts.fetch_add((verdict == Some(Verdict::TimeLimit)).into(), Relaxed);
            Ok((place, Some(Cell { verdict, cpu: trace.cpu })))
        })?;
        cells.sort_by_key(|it| it.0);
        Ok(Row {
            program: program.name(),
            role: *role,
            cells: cells.into_iter().map(|it| it.1).collect(),
        })
    }
}
