//! From how a run ended to what to tell its author.

use hardcase_core::Verdict;

use super::Limits;
use super::server::{End, Ended};
use crate::os::{Crash, MOST_PROCESSES, OUTPUT_LIMIT, crash_of};

const STDERR_LINES: usize = 12;

const DEADLOCK: &str = "it and the interactor each wait for the other; flush the output after each \
    line, with `endl`, `fflush(stdout)` or `print(..., flush=True)`";

/// What runtimes say when they stop for lack of memory.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "MemoryError",
    "heap out of memory",
    "memory allocation of",
    "AddressSanitizer: out of memory",
];

/// `None` if it ended by itself within the limits, whatever its exit code.
pub(super) fn failure(ended: &Ended, limits: Limits, stderr: &str) -> Option<(Verdict, String)> {
    let (seconds, mebibytes) = (limits.time.as_secs_f64(), limits.memory >> 20);
    let too_slow = || (Verdict::TimeLimit, format!("it used more than {seconds} s of CPU time"));
    let too_large = || (Verdict::MemoryLimit, format!("it used more than {mebibytes} MiB"));
    let too_long =
        || (Verdict::OutputLimit, format!("it wrote more than {} MiB", OUTPUT_LIMIT >> 20));
    let crash = |what: String| (Verdict::Crash, with_stderr(what, stderr));
    Some(match ended.end {
        End::UsedTooMuchTime => too_slow(),
        End::Idled => (Verdict::TimeLimit, format!("it slept or waited for more than {seconds} s")),
        End::UsedTooMuchMemory => too_large(),
        End::WroteTooMuch => too_long(),
        End::ForkedTooMuch => crash(format!("it started more than {MOST_PROCESSES} processes")),
        End::KilledItsServer => crash("it killed the process that started it".to_owned()),
        End::Deadlocked => (Verdict::TimeLimit, DEADLOCK.to_owned()),
        End::Dismissed => return None,
        End::Exited(status) => match crash_of(status) {
            Some((Crash::WroteTooMuch, _)) => too_long(),
            Some((Crash::BadAccess, words)) if ended.memory > limits.memory => {
                crash(format!("{words} with all its memory in use: a stack overflow?"))
            }
            _ if ended.memory > limits.memory => too_large(),
            _ if ended.cpu > limits.time => too_slow(),
            _ if !status.success() && OUT_OF_MEMORY.iter().any(|words| stderr.contains(words)) => {
                (Verdict::MemoryLimit, with_stderr("it ran out of memory".to_owned(), stderr))
            }
            Some((_, words)) => crash(words),
            None => return None,
        },
    })
}

/// `what`, and then the end of stderr. A sanitizer's report says most at its start.
pub(super) fn with_stderr(what: String, stderr: &str) -> String {
    let lines: Vec<_> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    let report = lines.iter().position(|line| line.contains("ERROR: AddressSanitizer"));
    let from = report.unwrap_or(lines.len().saturating_sub(STDERR_LINES));
    let shown = lines[from..].iter().take(STDERR_LINES).map(|line| {
        let cut = if report.is_some() { 0 } else { line.len().saturating_sub(300) };
        &line[line.floor_char_boundary(cut)..]
    });
    let shown = shown.collect::<Vec<_>>().join("\n");
    if shown.is_empty() { what } else { format!("{what}; stderr ends:\n{shown}") }
}
