//! What a fuzz target's last words and files say of its failure.

use std::path::{Path, PathBuf};

use hardcase_core::{FatalCall, Script, Verdict};

use super::watch::Log;
use crate::disk::entries;
use crate::interrupt::interrupted;

/// How libFuzzer names the files of failing inputs.
const ARTIFACTS: [&str; 4] = ["crash-", "leak-", "oom-", "timeout-"];
/// What a target says when it fails in some other way than a crash.
const LAST_WORDS: [(&str, Verdict); 5] = [
    (Script::IMPATIENT, Verdict::TimeLimit),
    ("ERROR: libFuzzer: timeout", Verdict::TimeLimit),
    ("ERROR: libFuzzer: out-of-memory", Verdict::MemoryLimit),
    ("ERROR: LeakSanitizer", Verdict::MemoryLimit),
    ("memory allocation of ", Verdict::MemoryLimit),
];

#[derive(Debug)]
pub struct Failure {
    pub verdict: Verdict,
    pub reason: String,
    /// Problem text.
    pub input: Option<String>,
    /// With its basis.
    pub expected: Option<(String, String)>,
    pub actual: Option<String>,
    /// The solver's call, if that killed the target before it could shrink the input.
    pub fatal_call: Option<FatalCall>,
    pub(super) artifact: Option<PathBuf>,
}

impl Failure {
    pub(super) fn read(log: &Log, scratch: &Path) -> Option<Self> {
        let artifact = entries(scratch).into_iter().find(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            ARTIFACTS.iter().any(|start| name.starts_with(start))
        });
        let fatal_call = FatalCall::take(scratch);
        // A stack overflow leaves libFuzzer no room to write an artifact.
        if artifact.is_none() && (fatal_call.is_none() || log.ended_well || interrupted()) {
            return None;
        }
        let verdict =
            LAST_WORDS.iter().find(|it| log.tail.contains(it.0)).map_or(Verdict::Crash, |it| it.1);
        let reason = match verdict {
            Verdict::TimeLimit => "it ran for more than 5 s",
            Verdict::MemoryLimit if fatal_call.is_some() => "it ran out of memory",
            _ => (log.tail.lines().find_map(|line| line.strip_prefix("SUMMARY: ")))
                .unwrap_or("it died without a word, as of a stack overflow"),
        };
        let input = fatal_call.as_ref().map(|call| String::from_utf8_lossy(&call.input).into());
        let mut failure = Self {
            verdict,
            reason: reason.to_owned(),
            input,
            expected: None,
            actual: None,
            fatal_call,
            artifact,
        };
        if let Some((_, panic)) = log.tail.split_once(" panicked at ") {
            let ends = ["note: run with `RUST_BACKTRACE", "\n=="];
            failure.read_panic(
                ends.iter().fold(panic, |rest, end| rest.split(end).next().unwrap_or(rest)),
            );
        }
        Some(failure)
    }

    /// A target that disagrees panics with the plain form of a [`Finding`](hardcase_core::Finding).
    fn read_panic(&mut self, panic: &str) {
        let message = panic.split_once('\n').map_or("", |it| it.1);
        let Some((head, rest)) = message.split_once("\ninput:\n") else {
            self.reason = format!("panicked at {}", panic.trim_end());
            return;
        };
        let (verdict, reason) = head.split_once(": ").unwrap_or(("", head));
        self.reason = reason.to_owned();
        if verdict == Verdict::WrongAnswer.name() {
            self.verdict = Verdict::WrongAnswer;
        }
        let mut rest = rest.strip_suffix('\n').unwrap_or(rest);
        let mut cut = |mark: &str| {
            let at = rest.rfind(&format!("\n{mark}"))?;
            let after = &rest[at + 1 + mark.len()..];
            rest = &rest[..=at];
            Some(after)
        };
        self.actual = cut("actual:\n").map(str::to_owned);
        let expected = cut("expected (").and_then(|it| it.split_once("):\n"));
        self.expected = expected.map(|(basis, answer)| (basis.to_owned(), answer.to_owned()));
        self.input = Some(rest.to_owned());
    }
}
