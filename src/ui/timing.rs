//! What an audit says of the time limit.

use std::time::Duration;

use hardcase_harness::suite::{Margins, Row};
use hardcase_package::{Format, Role};

pub(super) struct Timing<'a> {
    pub margins: Margins,
    right: Option<&'a Row>,
    /// The one whose longest time is shortest.
    pub slow: Option<&'a Row>,
}

impl<'a> Timing<'a> {
    pub fn new(rows: &'a [Row], limit: Duration) -> Self {
        let of = |role| rows.iter().filter(move |row| row.role == role);
        // One that sleeps has used little of the CPU.
        let time = |row: &Row| {
            if row.times_out() { row.longest_time().max(limit) } else { row.longest_time() }
        };
        let (right, slow) = (
            of(Role::Right).max_by_key(|row| time(row)),
            of(Role::Slow).min_by_key(|row| time(row)),
        );
        let [most, least] = [right, slow].map(|row| row.map(|row| time(row).as_secs_f64()));
        Self {
            margins: Margins { limit: limit.as_secs_f64(), right: most, slow: least },
            right,
            slow,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Margins { limit, right, slow } = self.margins;
        let right_line = self.right.zip(right).map(|(row, time)| {
            let bound = if row.is_cut_off { "more than" } else { "up to" };
            format!(
                "the right programs need {bound} {time:.2} s, {:.0}% of the limit of {limit} s",
                time / limit * 100.0
            )
        });
        let slow_line =
            self.slow.zip(slow).map(|(row, time)| match (row.times_out(), row.is_cut_off) {
                (_, true) => format!(
                    "every slow program needs more than {time:.2} s, {:.1} times the limit",
                    time / limit
                ),
                (true, _) => format!(
                    "{} needs {time:.2} s, {:.1} times the limit",
                    row.program,
                    time / limit
                ),
                _ => format!("{} needs only {time:.2} s, and the limit is {limit} s", row.program),
            });
        let range = right.zip(slow).map(|(from, to)| match from < to {
            true => format!("any limit from {from:.2} s to {to:.2} s separates them"),
            false => "no limit separates them".to_owned(),
        });
        let proposal = self.margins.proposal().filter(|_| self.right.is_some_and(|row| !row.is_cut_off)).map(|proposed| {
            let (below, above) = Format::MARGINS;
            let keeps = if self.margins.are_kept_by(proposed) { "it keeps" } else { "no limit keeps" };
            format!("proposed limit: {proposed} s; {keeps} the usual margins of {below} times below and {above} times above")
        });
        [right_line, slow_line, range, proposal].into_iter().flatten().collect()
    }
}
