//! What `stress` says of a program's earlier findings.

use hardcase_harness::search::Confirmed;
use hardcase_harness::store::{FindingRecord, History};
use hardcase_harness::{Fate, Retried, Task};
use serde_json::{Value, json};

use crate::ui::{GOOD, NOTE, counted, plain, shell_line};

/// The finding as it is now, if the program still fails one. It keeps the history of its search.
pub fn still_failing(task: &Task, program: String, retried: &[Retried]) -> Option<FindingRecord> {
    let Retried { record: earlier, fate: Fate::Fails(found) } = retried.last()? else {
        return None;
    };
    let mut found = Confirmed::clone(found);
    let note = if earlier.fixed {
        "this was fixed once, and fails again"
    } else {
        "an earlier run found this, and it is not fixed"
    };
    found.notes.push(note.to_owned());
    let words =
        ["shrink", &earlier.problem, &program, earlier.saved.as_deref().unwrap_or_default()];
    let again = shell_line(words.map(str::to_owned));
    let now = FindingRecord::new(&task.harness.subject, program, found, again);
    let history = now
        .history
        .clone()
        .map(|now| History { notes: now.notes.clone(), ..earlier.history.clone().unwrap_or(now) });
    Some(FindingRecord { history, ..now })
}

pub fn lines(program: &str, retried: &[Retried]) -> String {
    let (program, findings) =
        (plain(program), |count: usize| counted(count as u64, "earlier finding"));
    let fixed = retried.iter().filter(|own| matches!(own.fate, Fate::Fixed)).count();
    let fixed =
        (fixed > 0).then(|| format!("{GOOD}fixed{GOOD:#}: {program} passes {}\n", findings(fixed)));
    let mut doubts = Vec::from_iter(retried.iter().filter_map(|own| match own.fate {
        Fate::Unknown(why) if !own.record.fixed => Some(why),
        _ => None,
    }));
    doubts.sort_unstable();
    let doubts = doubts.chunk_by(PartialEq::eq).map(|same| {
        format!(
            "{NOTE}not settled{NOTE:#}: {} of {program}, as {}\n",
            findings(same.len()),
            same[0]
        )
    });
    fixed.into_iter().chain(doubts).collect()
}

pub fn json(Retried { record, fate }: &Retried) -> Value {
    let result = match fate {
        Fate::Fixed => "fixed",
        Fate::Fails(_) => "fails",
        Fate::Unknown(_) => "unknown",
    };
    json!({ "program": record.program, "saved": record.saved, "result": result })
}
