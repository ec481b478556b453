//! The commands about the state folder: `merge`, `promote` and `discard`.

use std::path::PathBuf;

use hardcase_harness::commands::state;

use super::{App, Result, Status};
use crate::args::Promote;
use crate::ui::{Table, grouped, plain};

fn lines(label: &str, paths: &[String]) -> String {
    paths.iter().map(|path| plain(&format!("{label} {path}\n"))).collect()
}

pub fn merge(app: &App, folders: &[PathBuf]) -> Result<Status> {
    let merged = state::merge(&app.workspace, folders)?;
    let mut table = Table::new(&["problem", "cases"]);
    for (name, total) in &merged.totals {
        table.row([name.clone(), grouped(total.cases)]);
    }
    let page = || {
        let advice = if merged.exposed.is_empty() {
            ""
        } else {
            "`hack` with no --shard now writes the tests for them all\n"
        };
        table.render()
            + &lines("finding:", &merged.findings)
            + &lines("exposed:", &merged.exposed)
            + advice
    };
    app.console.result(page, &merged);
    Ok(app.status(!merged.findings.is_empty() || !merged.exposed.is_empty()))
}

pub fn promote(app: &App, Promote { finding, folder }: &Promote) -> Result<Status> {
    let written = state::promote(&app.workspace, finding, folder.as_deref())?;
    app.console.result(|| lines("wrote", &written.files), &written);
    Ok(Status::Clean)
}

pub fn discard(app: &App, finding: &std::path::Path) -> Result<Status> {
    let moved = state::discard(&app.workspace, finding)?;
    app.console.result(|| lines("discarded, and kept as", &moved.files), &moved);
    Ok(Status::Clean)
}
