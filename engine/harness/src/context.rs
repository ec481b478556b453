//! What all long work is given: a place to run programs, jobs, a way to stop and someone to tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hardcase_core::{Cancel, Fault, Validity};
use hardcase_disk::Loaded;
use hardcase_package::Blueprint;
use hardcase_run::{Host, Start};

use crate::Retried;
use crate::search::Budget;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// An activity, inside any that has not ended.
    Began {
        title: &'a str,
        budget: Budget,
    },
    Ended,
    Doing(&'a str),
    /// All that a problem needs has been compiled.
    Built,
    Judged {
        cases: u64,
    },
    Shrank {
        runs: u64,
        bytes: usize,
    },
    Warning(&'a str),
    /// One that does not end the command.
    Error(&'a Fault),
    /// Where the inputs come from.
    Sources(&'a [String]),
    /// What a user's file was found to be.
    Validated(&'a Loaded, &'a Validity),
    /// How a program has done on its earlier findings.
    Retried(&'a str, &'a [Retried]),
}

pub trait Sink: Send + Sync {
    fn tell(&self, event: Event);
}

impl<F: Fn(Event) + Send + Sync> Sink for F {
    fn tell(&self, event: Event) {
        self(event);
    }
}

#[derive(Clone)]
pub struct Context {
    pub host: Host,
    pub sink: Arc<dyn Sink>,
    pub jobs: usize,
}

/// It ends when dropped.
pub struct Activity<'a>(&'a Context);

impl Drop for Activity<'_> {
    fn drop(&mut self) {
        self.0.sink.tell(Event::Ended);
    }
}

impl Context {
    pub fn cancel(&self) -> &Cancel {
        self.host.cancel()
    }

    /// For the programs of one problem, which may use its files.
    pub(crate) fn within(&self, blueprint: &Blueprint) -> Self {
        Self { host: self.host.within(blueprint.folder.as_deref()), ..self.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel().is_cancelled()
    }

    pub fn begin(&self, title: &str, budget: Budget) -> Activity<'_> {
        self.sink.tell(Event::Began { title, budget });
        Activity(self)
    }

    pub fn say(&self, doing: &str) {
        self.sink.tell(Event::Doing(doing));
    }

    pub fn warn(&self, warning: &str) {
        self.sink.tell(Event::Warning(warning));
    }

    /// For one of several tasks that run at once: it has one job, and tells only its warnings.
    pub(crate) fn aside(&self) -> Self {
        let sink = Arc::clone(&self.sink);
        let warnings = move |event: Event| {
            matches!(event, Event::Warning(_)).then(|| sink.tell(event)).unwrap_or(())
        };
        Self { host: self.host.clone(), sink: Arc::new(warnings), jobs: 1 }
    }

    /// What was done before Ctrl-C, where a fault can only be the interruption itself.
    pub(crate) fn unless_cancelled<T>(&self, result: Result<T, Fault>) -> Result<Option<T>, Fault> {
        if self.is_cancelled() { Ok(result.ok()) } else { result.map(Some) }
    }

    /// Shares `items` among the jobs, and gives the results in order. A fault or Ctrl-C stops it.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Fault> + Sync,
    ) -> Result<Vec<R>, Fault> {
        self.map_all(items, |item| self.cancel().check().and_then(|()| work(item)))
    }

    /// The same, for work that has something to give even after Ctrl-C.
    pub(crate) fn map_all<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Fault> + Sync,
    ) -> Result<Vec<R>, Fault> {
        let (next, start) = (AtomicUsize::new(0), Start::current());
        let job = || {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let results = claimed.take_while(|&index| index < items.len()).map(|index| {
                (index, work(&items[index]).inspect_err(|_| next.store(items.len(), Relaxed)))
            });
            start.during(|| results.collect::<Vec<_>>())
        };
        let mut results = std::thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.jobs.min(items.len())).map(|_| scope.spawn(job)).collect();
            let mut results = job();
            for other in others {
                results
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
