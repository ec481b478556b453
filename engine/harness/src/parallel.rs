//! Work shared among jobs, with results in the order of the work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hardcase_core::Fault;

/// Stops starting items after a fault, and gives the first.
pub fn map<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<R, Fault> + Sync,
) -> Result<Vec<R>, Fault> {
    let next = AtomicUsize::new(0);
    let job = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| index < items.len());
        let results = claimed.map(|index| {
            let result = crate::interrupt::stop_if_interrupted().and_then(|()| work(&items[index]));
            (index, result.inspect_err(|_| next.store(items.len(), Relaxed)))
        });
        results.collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(items.len())).map(|_| scope.spawn(job)).collect();
        let mut results = job();
        results.extend(
            others
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    });
    results.sort_by_key(|it| it.0);
    results.into_iter().map(|it| it.1).collect()
}
