//! Progress on stderr: a bar on a terminal, and elsewhere a line now and then.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use hardcase_harness::Event;
use hardcase_harness::search::Budget;
use indicatif::{ProgressBar, ProgressStyle};

use super::{counted, grouped, note, plain};

const STEPS: u64 = 1_000;
/// The wait for a line is as long as the command has run, within these.
const QUIET: [Duration; 2] = [Duration::from_secs(8), Duration::from_secs(300)];

pub(super) struct Progress {
    /// The innermost is last, and is the one shown.
    activities: Vec<Activity>,
    bar: Option<ProgressBar>,
    is_terminal: bool,
    started: Instant,
    /// After how long the next line is due.
    due: Duration,
}

struct Activity {
    title: String,
    budget: Budget,
    started: Instant,
}

impl Default for Progress {
    fn default() -> Self {
        let is_terminal = std::io::stderr().is_terminal();
        Self {
            activities: Vec::new(),
            bar: None,
            is_terminal,
            started: Instant::now(),
            due: QUIET[0],
        }
    }
}

impl Progress {
    pub(super) fn follow(&mut self, event: Event) {
        match event {
            Event::Began { title, budget } => {
                self.activities.push(Activity {
                    title: plain(title),
                    budget,
                    started: Instant::now(),
                });
            }
            Event::Ended => _ = self.activities.pop(),
            _ => return self.update(event),
        }
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }

    /// Writes `words` where no bar runs through them.
    pub(super) fn interrupt_with(&self, words: &str) {
        self.bar.as_ref().map_or_else(|| note(words), |bar| bar.suspend(|| note(words)));
    }

    fn update(&mut self, event: Event) {
        let elapsed = self.started.elapsed();
        let Some(activity) =
            self.activities.last().filter(|_| self.is_terminal || elapsed >= self.due)
        else {
            return;
        };
        let (done, message) = match event {
            Event::Judged { cases } => {
                let rate = cases as f64 / activity.started.elapsed().as_secs_f64();
                (cases, format!("{}, {} a second", counted(cases, "case"), grouped(rate as u64)))
            }
            Event::Shrank { runs, bytes } => {
                (0, format!("{} after {}", counted(bytes as u64, "byte"), counted(runs, "run")))
            }
            Event::Doing(doing) => (0, plain(doing)),
            _ => return,
        };
        if !self.is_terminal {
            self.due = elapsed + elapsed.clamp(QUIET[0], QUIET[1]);
            return note(&format!("{} s, {}: {message}\n", elapsed.as_secs(), activity.title));
        }
        let by_time = activity
            .budget
            .time
            .map_or(0.0, |time| activity.started.elapsed().div_duration_f64(time));
        let by_count = activity.budget.cases.map_or(0.0, |most| done as f64 / most as f64);
        let bar = self.bar.get_or_insert_with(|| activity.bar());
        bar.set_position((by_time.max(by_count).min(1.0) * STEPS as f64) as u64);
        bar.set_message(message);
    }
}

impl Activity {
    fn bar(&self) -> ProgressBar {
        let template = match self.budget.time.is_some() || self.budget.cases.is_some() {
            true => "{prefix:.bold} [{bar:30}] {wide_msg}",
            false => "{prefix:.bold} {spinner} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_prefix(self.title.clone());
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }
}
