//! A target's coverage against the time spent on it.

use hardcase_harness::store::Record;
use maud::{Markup, html};

const WIDTH: f64 = 200.0;
const HEIGHT: f64 = 22.0;

/// Time is on a log scale, since most edges are reached in the first seconds of a night.
pub fn chart(record: &Record) -> Markup {
    let stretch = |seconds: f64| (10.0 * seconds).ln_1p();
    let steps = record.coverage.iter().map(|&(seconds, edges)| {
        let x = WIDTH * (stretch(seconds) / stretch(record.seconds)).min(1.0);
        let y = HEIGHT - 1.0 - (HEIGHT - 2.0) * edges as f64 / record.edges() as f64;
        format!(" H{x:.1} V{y:.1}")
    });
    let last_growth = record.coverage.last().map_or(0.0, |it| it.0);
    html! {
        td {
            svg width=(WIDTH) height=(HEIGHT) {
                path.curve d={ "M0 " (HEIGHT - 1.0) (String::from_iter(steps)) " H" (WIDTH) } {}
            }
        }
        td.quiet { (format!("last grew at {last_growth:.0} s of {:.0} s", record.seconds)) }
    }
}
