//! `report`: one page of what was found.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::{cannot_write, folder_of, write_whole};
use hardcase_harness::commands::problems::Files;
use hardcase_harness::commands::{Problem, Workspace, report};
use hardcase_harness::store::totals;
use serde_json::{Value, json};

use super::{App, Result, Status};
use crate::args::Report;
use crate::report::{Page, red_cells};
use crate::ui::{plain, text};

/// For each problem that was named, its audit or else why it has none.
fn audits_of(app: &App, args: &Report) -> Result<Vec<Value>> {
    let (problem_set, mut audits) = (app.problem_set(&args.problems), Vec::new());
    problem_set.run(app, |typed| {
        let (edits, starts_plainly, flags) = Default::default();
        let problem = Problem { typed: typed.to_owned(), edits, starts_plainly, flags };
        let suite = args.suite.as_ref().map(|folder| problem_set.place_in(folder, typed, ""));
        let audit = report::current(&app.workspace, &problem, suite.as_deref());
        let failure = |fault: Fault| json!({ "problem": typed, "error": fault.message });
        audits.push(audit.clone().unwrap_or_else(failure));
        audit
    })?;
    app.workspace.context.cancel().check().map(|()| audits)
}

pub fn run(app: &App, args: &Report) -> Result<Status> {
    let Workspace { catalogue, store, .. } = &app.workspace;
    let (root, out) = (&store.root, args.out.as_deref());
    let audits = if args.problems.is_empty() {
        report::stored(&app.workspace)?
    } else {
        audits_of(app, args)?
    };
    let is_whole = audits.iter().all(|audit| audit["error"].is_null());
    let mut page =
        Page { catalogue, totals: totals(&store.ledgers()?), findings: store.findings()?, audits };
    if !args.problems.is_empty() {
        let is_named = |name: &str| page.audits.iter().any(|audit| audit["problem"] == name);
        page.findings.retain(|kept| is_named(&kept.record.problem));
        page.totals.retain(|name, _| is_named(name));
    }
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
    std::fs::create_dir_all(folder_of(&path)).map_err(cannot_write(&path))?;
    write_whole(&path, page.render().as_bytes()).map_err(cannot_write(&path))?;
    let path = path.display().to_string();
    let red = red_cells(&page.audits).into_iter().map(|cell| format!("needs a look: {cell}\n"));
    let text = String::from_iter(red) + &format!("wrote {path}\n");
    app.console.result(|| plain(&text), &Files::at([&path]));
    Ok(if is_whole { Status::Clean } else { Status::Failed })
}
