//! `report`: one page of what was found.

use std::path::Path;

use hardcase_core::Subject;
use hardcase_harness::disk::{cannot_write, entries, write_whole};
use serde_json::json;

use super::Status;
use crate::error::{Error, Result};
use crate::report::Page;
use crate::state::{self, Run, findings};
use crate::ui::{Console, plain, text};

pub fn run(catalogue: &[Subject], out: Option<&Path>, console: &Console) -> Result<Status> {
    let root = state::root();
    let findings = findings::all(root)?;
    let audits = entries(&root.join("audits"))
        .iter()
        .map(|path| state::load(path))
        .collect::<Result<Vec<_>>>()?;
    let page = Page { catalogue, totals: state::totals(&Run::all(root)?), findings, audits };
    if page.totals.is_empty() && page.findings.is_empty() && page.audits.is_empty() {
        return Err(Error::new(format!(
            "there is nothing to report in {}; run `fuzz`, `stress` or `audit` first",
            root.display()
        )));
    }
    let path = out.map_or_else(|| root.join("report.html"), Path::to_owned);
    let is_foreign = |held: String| !held.contains("<title>hardcase report</title>");
    if out.is_none() && std::fs::read(&path).is_ok_and(|held| is_foreign(text(&held))) {
        let path = path.display();
        return Err(Error::new(format!("{path} is not a report; name a file with --out")));
    }
    write_whole(&path, page.render().as_bytes()).map_err(cannot_write(&path))?;
    let path = path.display().to_string();
    console.result(|| plain(&format!("wrote {path}\n")), || json!({ "files": [path] }));
    Ok(Status::Clean)
}
