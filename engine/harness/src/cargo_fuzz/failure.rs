//! What a fuzz target's last words and files say of its failure.

use std::path::{Path, PathBuf};

use hardcase_core::{FatalCall, Finding, Script, Verdict};

use super::watch::Log;
use hardcase_disk::entries;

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
    pub finding: Finding,
    /// The solver's call, if that killed the target before it could shrink the input.
    pub fatal_call: Option<FatalCall>,
    pub(super) artifact: Option<PathBuf>,
    /// Whether the finding has its input as problem text yet.
    pub(super) has_input: bool,
}

impl Failure {
    pub(super) fn read(log: &Log, scratch: &Path) -> Option<Self> {
        let artifact = entries(scratch).into_iter().find(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            ARTIFACTS.iter().any(|start| name.starts_with(start))
        });
        let fatal_call = FatalCall::take(scratch);
        // A stack overflow leaves libFuzzer no room to write an artifact.
        if artifact.is_none() && (fatal_call.is_none() || log.ended_well || log.was_interrupted) {
            return None;
        }
        if let Some(finding) = Finding::take(scratch) {
            return Some(Self { finding, fatal_call: None, artifact, has_input: true });
        }
        let verdict =
            LAST_WORDS.iter().find(|it| log.tail.contains(it.0)).map_or(Verdict::Crash, |it| it.1);
        let reason = match verdict {
            Verdict::TimeLimit => "it ran for more than 5 s",
            Verdict::MemoryLimit if fatal_call.is_some() => "it ran out of memory",
            _ => (log.tail.lines().find_map(|line| line.strip_prefix("SUMMARY: ")))
                .unwrap_or("it died without a word, as of a stack overflow"),
        };
        let reason = panic_in(&log.tail).unwrap_or_else(|| reason.to_owned());
        let input = fatal_call.as_ref().map(|call| call.input.clone()).unwrap_or_default();
        let finding = Finding::new(verdict, reason, input);
        Some(Self { finding, has_input: fatal_call.is_some(), fatal_call, artifact })
    }
}

fn panic_in(stderr: &str) -> Option<String> {
    let (_, panic) = stderr.split_once(" panicked at ")?;
    let ends = ["note: run with `RUST_BACKTRACE", "\n=="];
    let panic = ends.iter().fold(panic, |rest, end| rest.split(end).next().unwrap_or(rest));
    Some(format!("panicked at {}", panic.trim_end()))
}
