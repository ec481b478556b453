//! A program's verdict on each test.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{Fault, Verdict};
use hardcase_package::Role;

use super::{Arena, Contender, Entrant, Test, by_length};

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
    pub fn failures(&self) -> impl Iterator<Item = Verdict> {
        self.cells.iter().flatten().filter_map(|cell| cell.verdict)
    }

    pub fn passes(&self) -> bool {
        self.failures().next().is_none()
    }

    pub fn longest_time(&self) -> Duration {
        self.cells.iter().flatten().map(|cell| cell.cpu).max().unwrap_or_default()
    }

    pub fn times_out(&self) -> bool {
        self.failures().any(|verdict| verdict == Verdict::TimeLimit)
    }

    pub fn is_as_expected(&self) -> bool {
        (self.role == Role::Right) == self.passes()
    }
}

impl Arena<'_> {
    /// Short tests are run first.
    pub(crate) fn row(&self, contender: &Contender, tests: &[Test]) -> Result<Row, Fault> {
        let (Contender { entrant, .. }, role) = (contender, contender.role());
        self.rig.context.say(&format!("running {}", entrant.name()));
        let (order, timeouts) = (by_length(tests), AtomicU32::new(0));
        let run = self.rig.context.map(&order, |&place| {
            if timeouts.load(Relaxed) >= MOST_TIMEOUTS {
                return Ok(None);
            }
            let mut cell = self.cell(entrant, &tests[place])?;
            if cell.verdict.is_some() && role == Role::Right {
                cell.verdict =
                    self.fails_plainly(entrant, &tests[place])?.map(|finding| finding.verdict);
            }
            timeouts.fetch_add((cell.verdict == Some(Verdict::TimeLimit)).into(), Relaxed);
            Ok(Some(cell))
        })?;
        let mut cells = vec![None; tests.len()];
        order.into_iter().zip(run).for_each(|(place, cell)| cells[place] = cell);
        Ok(Row { program: entrant.name(), role, cells })
    }

    /// A row stops after a few timeouts, but a judge's folders go by the verdicts on all tests. So
    /// the others get a short run, in which a timeout says nothing.
    pub(crate) fn whole_row(&self, contender: &Contender, tests: &[Test]) -> Result<Row, Fault> {
        let row = self.row(contender, tests)?;
        let Some(program) = &contender.entrant.program else { return Ok(row) };
        let hasty = Entrant::of(Arc::new(program.with_time_limit(self.rig.subject.time_limit / 4)));
        let cells = self.rig.context.map(
            &Vec::from_iter(row.cells.iter().zip(tests)),
            |&(known, test)| match known {
                Some(_) => Ok(*known),
                None => Ok(Some(self.cell(&hasty, test)?)
                    .filter(|cell| cell.verdict != Some(Verdict::TimeLimit))),
            },
        )?;
        Ok(Row { cells, ..row })
    }

    fn cell(&self, entrant: &Entrant, test: &Test) -> Result<Cell, Fault> {
        let trial =
            self.rig.subject.trial(&*entrant.answerer, &test.input, Some(test.answer.clone()))?;
        Ok(Cell { verdict: trial.verdict(), cpu: trial.observed.cpu })
    }
}
