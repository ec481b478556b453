//! `list`: the catalogue.

use hardcase_core::Subject;
use serde_json::{Value, json};

use super::Status;
use crate::ui::{Console, Table, text};

pub fn run(catalogue: &[Subject], console: &Console) -> Status {
    let table = || {
        let mut table = Table::new(&["problem", "time", "memory", "title"]);
        for subject in catalogue {
            let [time, memory] = limits(subject);
            table.row([subject.name.clone(), time, memory, title(subject)]);
        }
        table.render()
    };
    console.result(table, || json!({ "problems": Vec::from_iter(catalogue.iter().map(summary)) }));
    Status::Clean
}

pub fn limits(subject: &Subject) -> [String; 2] {
    [
        format!("{} s", subject.time_limit.as_secs_f64()),
        format!("{} MiB", subject.memory_limit >> 20),
    ]
}

pub fn summary(subject: &Subject) -> Value {
    json!({
        "name": subject.name,
        "title": title(subject),
        "time_limit_seconds": subject.time_limit.as_secs_f64(),
        "memory_limit_bytes": subject.memory_limit,
    })
}

/// The statement's first heading.
fn title(subject: &Subject) -> String {
    let statement = text(subject.file("statement.md").unwrap_or_default());
    statement.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(&subject.name).to_owned()
}
