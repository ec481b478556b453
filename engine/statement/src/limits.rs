//! The time and memory that a statement's header allows.

use std::time::Duration;

use crate::sections::{Heading, Passage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
}

pub fn read(passages: &[Passage]) -> Limits {
    let legend = passages.iter().filter(|passage| passage.section == Heading::Legend);
    let text = Vec::from_iter(legend.map(|passage| passage.text.as_str())).join(" ").to_lowercase();
    let time =
        regex!(r"time limit(?: per test)?[\s:$]*(\d{1,5}(?:\.\d+)?)[\s$]*(m|s)").captures(&text);
    let memory = regex!(r"memory limit(?: per test)?[\s:$]*(\d{1,5})[\s$]*(m|g)").captures(&text);
    let time = time
        .and_then(|it| Some(it[1].parse::<f64>().ok()? / if &it[2] == "m" { 1e3 } else { 1.0 }));
    let memory = memory
        .and_then(|it| Some(it[1].parse::<u64>().ok()? << if &it[2] == "m" { 20 } else { 30 }));
    Limits {
        time: time.filter(|seconds| (0.1..=60.0).contains(seconds)).map(Duration::from_secs_f64),
        memory: memory.filter(|bytes| (16 << 20..=16 << 30).contains(bytes)),
    }
}
