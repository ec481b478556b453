//! `list`: the catalogue.

use std::time::Duration;

use hardcase_package::{Blueprint, TimeLimit, USUAL_TIME_LIMIT};
use serde_json::{Value, json};

use super::{App, Result, Status};
use crate::ui::{Table, text};

pub fn run(app: &App) -> Result<Status> {
    let read = |name: String| hardcase_package::read(&name, &app.catalogue);
    let all = app
        .catalogue
        .iter()
        .map(hardcase_package::catalogue_name)
        .map(read)
        .collect::<Result<Vec<_>>>()?;
    let table = || {
        let mut table = Table::new(&["problem", "time", "memory", "title"]);
        for blueprint in &all {
            let [time, memory] = limits(blueprint);
            table.row([blueprint.name.clone(), time, memory, title(blueprint)]);
        }
        table.render()
    };
    app.console.result(table, || json!({ "problems": Vec::from_iter(all.iter().map(summary)) }));
    Ok(Status::Clean)
}

fn time_limit(blueprint: &Blueprint) -> Duration {
    if let TimeLimit::Stated(time) = blueprint.time_limit { time } else { USUAL_TIME_LIMIT }
}

pub fn limits(blueprint: &Blueprint) -> [String; 2] {
    let time = match blueprint.time_limit {
        TimeLimit::Stated(time) => format!("{} s", time.as_secs_f64()),
        TimeLimit::Derived { .. } => "from the accepted programs' times".to_owned(),
    };
    [time, format!("{} MiB", blueprint.memory_limit >> 20)]
}

pub fn summary(blueprint: &Blueprint) -> Value {
    json!({
        "name": blueprint.name,
        "title": title(blueprint),
        "time_limit_seconds": time_limit(blueprint).as_secs_f64(),
        "memory_limit_bytes": blueprint.memory_limit,
    })
}

/// The statement's first heading.
fn title(blueprint: &Blueprint) -> String {
    let statement = text(blueprint.statement.markdown.as_deref().unwrap_or_default());
    statement.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(&blueprint.name).to_owned()
}
