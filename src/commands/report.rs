//! `report`: one page of what was found.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::{cannot_write, write_whole};
use hardcase_harness::commands::Workspace;
use hardcase_harness::commands::problems::Files;
use hardcase_harness::store::totals;

use super::{App, Result, Status};
use crate::report::Page;
use crate::ui::{plain, text};

pub fn run(app: &App, out: Option<&Path>) -> Result<Status> {
    let Workspace { catalogue, store, .. } = &app.workspace;
    let root = &store.root;
    let (findings, audits) = (store.findings()?, store.audits()?);
    let page = Page { catalogue, totals: totals(&store.ledgers()?), findings, audits };
    if page.totals.is_empty() && page.findings.is_empty() && page.audits.is_empty() {
        return Err(Fault::new(format!(
            "there is nothing to report in {}; run `fuzz`, `stress` or `audit` first",
            root.display()
        )));
    }
    let path = out.map_or_else(|| root.join("report.html"), Path::to_owned);
    let is_foreign = |held: String| !held.contains("<title>hardcase report</title>");
    if out.is_none() && std::fs::read(&path).is_ok_and(|held| is_foreign(text(&held))) {
        let path = path.display();
        return Err(Fault::new(format!("{path} is not a report; name a file with --out")));
    }
    write_whole(&path, page.render().as_bytes()).map_err(cannot_write(&path))?;
    let path = path.display().to_string();
    app.console.result(|| plain(&format!("wrote {path}\n")), &Files::at([&path]));
    Ok(Status::Clean)
}
