//! `doctor`: what this machine has and lacks.

use hardcase_run::Diagnosis;
use serde_json::json;

use super::{App, Status};
use crate::ui::Table;

/// Nobody needs every language, so a lack is no failure.
pub fn run(app: &App) -> Status {
    let checks = app.workspace.context.host.diagnose();
    let mut table = Table::new(&["part", "state", "details"]);
    for Diagnosis { name, ok, detail, remedy } in &checks {
        let mut first = [(*name).to_owned(), if *ok { "ok" } else { "missing" }.to_owned()];
        let remedy = remedy.iter().map(|remedy| format!("remedy: {remedy}"));
        for line in detail.lines().map(str::to_owned).chain(remedy) {
            table.row(std::mem::take(&mut first).into_iter().chain([line]));
        }
    }
    app.console.result(|| table.render(), &json!({ "checks": checks }));
    Status::Clean
}
