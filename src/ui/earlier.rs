//! What `stress` says of a program's earlier findings.

use std::fmt::Write;

use hardcase_harness::{Fate, Retried};

use super::{GOOD, NOTE, counted, plain};

pub(super) fn lines(program: &str, retried: &[Retried]) -> String {
    let (program, mut lines) = (plain(program), String::new());
    let findings = |count: usize| counted(count as u64, "earlier finding");
    let fixed = retried.iter().filter(|one| matches!(one.fate, Fate::Fixed)).count();
    if fixed > 0 {
        let _ = writeln!(lines, "{GOOD}fixed{GOOD:#}: {program} passes {}", findings(fixed));
    }
    let mut doubts = Vec::from_iter(retried.iter().filter_map(|one| match one.fate {
        Fate::Unknown(why) if !one.record.fixed => Some(why),
        _ => None,
    }));
    doubts.sort_unstable();
    for same in doubts.chunk_by(PartialEq::eq) {
        let (count, why) = (findings(same.len()), same[0]);
        let _ = writeln!(lines, "{NOTE}not settled{NOTE:#}: {count} of {program}, as {why}");
    }
    lines
}
