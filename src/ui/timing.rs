//! What an audit says of the time limit.

use hardcase_harness::commands::audit::Timing;
use hardcase_harness::suite::Margins;
use hardcase_package::Format;

pub(super) fn lines(timing @ Timing { margins, .. }: &Timing) -> Vec<String> {
    let (Margins { limit, right, slow }, mut lines) = (*margins, Vec::new());
    if let Some((row, time)) = timing.right.as_ref().zip(right) {
        let (bound, share) =
            (if row.is_cut_off { "more than" } else { "up to" }, time / limit * 100.0);
        lines.push(format!(
            "the right programs need {bound} {time:.2} s, {share:.0}% of the limit of {limit} s"
        ));
    }
    if let Some((row, time)) = timing.slow.as_ref().zip(slow) {
        let (program, ratio) = (&row.program, time / limit);
        lines.push(if row.is_cut_off {
            format!("every slow program needs more than {time:.2} s, {ratio:.1} times the limit")
        } else if row.times_out() {
            format!("{program} needs {time:.2} s, {ratio:.1} times the limit")
        } else {
            format!("{program} needs only {time:.2} s, and the limit is {limit} s")
        });
    }
    if let Some((from, to)) = right.zip(slow) {
        lines.push(if from < to {
            format!("any limit from {from:.2} s to {to:.2} s separates them")
        } else {
            "no limit separates them".to_owned()
        });
    }
    if let Some(proposed) = margins.proposal()
        && timing.right.as_ref().is_some_and(|row| !row.is_cut_off)
    {
        let (below, above) = Format::MARGINS;
        let keeps = if margins.are_kept_by(proposed) { "it keeps" } else { "no limit keeps" };
        lines.push(format!(
            "proposed limit: {proposed} s; {keeps} the usual margins of {below} times below and {above} times above"
        ));
    }
    lines
}
