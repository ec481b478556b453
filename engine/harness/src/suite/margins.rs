//! How far the right programs and the slow ones are from the time limit.

use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{Fault, Mark, Verdict};
use hardcase_package::{Format, Role};

use super::{Cell, LabelledProgram, Row, Submission, SuiteTask, Test, by_length};

/// Of one program, past the limit.
const MOST_LONG_RUNS: usize = 4;

/// In seconds.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    pub limit: f64,
    /// The longest run of any right program.
    pub right: Option<f64>,
    /// The longest run of the slow program that is quickest.
    pub slow: Option<f64>,
}

impl Margins {
    /// Whether `limit` has the usual margins on both sides.
    pub fn are_kept_by(self, limit: f64) -> bool {
        let (below, above) = Format::MARGINS;
        self.right.is_none_or(|right| right * below <= limit)
            && self.slow.is_none_or(|slow| limit * above <= slow)
    }

    /// The limit as it is, or else the roundest that keeps the margins, or else one that at least
    /// separates the programs.
    pub fn proposal(self) -> Option<f64> {
        let right = self.right?;
        let rounded = |parts: f64| (right * Format::MARGINS.0 * parts).ceil().max(1.0) / parts;
        let mut limits = [self.limit].into_iter().chain([1.0, 2.0, 10.0].map(rounded));
        limits.find(|&limit| self.are_kept_by(limit)).or_else(|| {
            let middle = ((right * self.slow?).sqrt() * 100.0).ceil() / 100.0;
            (right < middle && middle < self.slow?).then_some(middle)
        })
    }
}

impl SuiteTask<'_> {
    /// Puts the real times of a right or slow program that timed out into its row. Each run ends at
    /// `times` the limit.
    pub(crate) fn run_past_the_limit(
        &self,
        labelled: &LabelledProgram,
        row: &mut Row,
        tests: &[Test],
        times: f64,
    ) -> Result<(), Fault> {
        let limit = self.harness.subject.time_limit;
        let is_timed = matches!(row.role, Role::Right | Role::Slow)
            && row.times_out()
            && row.longest_time() > limit / 2;
        let Some(program) = labelled.submission.program.as_ref().filter(|_| is_timed) else {
            return Ok(());
        };
        self.harness.context.say(&format!("timing {}", row.program));
        let patience = Duration::try_from_secs_f64(limit.as_secs_f64() * times).unwrap_or(limit);
        let submission = Submission::of(Arc::new(program.with_time_limit(patience)));
        let runner = self.runner(&LabelledProgram { submission, ..labelled.clone() });
        let mut places = by_length(tests);
        places.retain(|&place| {
            row.cells[place]
                .as_ref()
                .is_none_or(|cell| cell.mark.verdict == Some(Verdict::TimeLimit))
        });
        for &place in places.iter().rev().take(MOST_LONG_RUNS) {
            let trial = runner.first_trial(&tests[place])?;
            row.is_cut_off = trial.verdict() == Some(Verdict::TimeLimit);
            let cpu = if row.is_cut_off { patience } else { trial.observed.cpu };
            if cpu > limit {
                row.cells[place] = Some(Cell {
                    is_unchecked: false,
                    exchanges: trial.observed.exchanges,
                    last_words: None,
                    mark: Mark { verdict: Some(Verdict::TimeLimit), award: None },
                    cpu,
                });
            }
            if row.is_cut_off {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposal_is_round_and_keeps_the_margins_where_any_limit_can() {
        let proposal = |limit, right, slow| Margins { limit, right: Some(right), slow }.proposal();
        assert_eq!(proposal(2.0, 0.3, Some(6.0)), Some(2.0));
        assert_eq!(proposal(1.0, 0.8, None), Some(2.0));
        assert_eq!(proposal(2.0, 0.1, Some(0.9)), Some(0.5));
        assert_eq!(proposal(2.0, 1.0, Some(1.44)), Some(1.2));
        assert_eq!(proposal(2.0, 1.0, Some(0.9)), None);
    }
}
