//! A progress bar on stderr, drawn only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{grouped, plain};

const STEPS: u64 = 1_000;

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    time: Option<Duration>,
    most: Option<u64>,
}

impl Progress {
    /// The work ends after `time` or `most` cases, whichever is first. It is cleared when dropped.
    pub fn new(title: &str, time: Option<Duration>, most: Option<u64>) -> Self {
        let template = match time.is_some() || most.is_some() {
            true => "{prefix:.bold} [{bar:30}] {wide_msg}",
            false => "{prefix:.bold} {spinner} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_prefix(plain(title))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, started: Instant::now(), time, most }
    }

    /// For work that cannot say how far it has got.
    pub fn waiting(title: &str) -> Self {
        let progress = Self::new(title, None, None);
        if !progress.bar.is_hidden() {
            progress.bar.enable_steady_tick(Duration::from_millis(100));
        }
        progress
    }

    pub fn cases(&self, done: u64) {
        let rate = done as f64 / self.started.elapsed().as_secs_f64();
        self.update(done, || format!("{} cases, {} a second", grouped(done), grouped(rate as u64)));
    }

    /// For [`Shrinker::watch`](hardcase_core::Shrinker::watch).
    pub fn shrinking(&self, runs: u64, bytes: usize) {
        self.update(runs, || {
            format!("{} bytes after {} runs", grouped(bytes as u64), grouped(runs))
        });
    }

    pub fn say(&self, doing: &str) {
        self.update(0, || plain(doing));
    }

    pub fn update(&self, done: u64, message: impl FnOnce() -> String) {
        if self.bar.is_hidden() {
            return;
        }
        let by_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let by_count = self.most.map_or(0.0, |most| done as f64 / most as f64);
        self.bar.set_position((by_time.max(by_count).min(1.0) * STEPS as f64) as u64);
        self.bar.set_message(message());
    }
}
