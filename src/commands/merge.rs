//! `merge`: joins the state folders of shards into this one.

use std::path::PathBuf;

use hardcase_core::Fault;
use hardcase_harness::store::{Store, missing_shards, totals};
use serde_json::json;

use super::{App, Result, Status};
use crate::ui::{Table, grouped, plain};

pub fn run(app: &App, folders: &[PathBuf]) -> Result<Status> {
    let is_absent = |root: PathBuf| {
        app.console.warn(&format!("{} holds no state, and is left out", root.display()))
    };
    let others = Vec::from_iter(
        folders.iter().filter_map(|folder| Store::found_in(folder).map_err(is_absent).ok()),
    );
    if others.is_empty() {
        return Err(Fault::new("there is nothing to merge"));
    }
    others.iter().try_for_each(|other| app.store.join(other))?;

    let runs = app.store.ledgers()?;
    let (totals, missing) = (totals(&runs), missing_shards(&runs));
    missing.iter().for_each(|shard| app.console.warn(&format!("{shard} is missing")));
    let open = app.store.findings()?.into_iter().filter(|kept| !kept.record.fixed);
    let found = Vec::from_iter(open.map(|kept| kept.path));
    let page = || {
        let mut table = Table::new(&["problem", "cases"]);
        totals.iter().for_each(|(name, record)| table.row([name.clone(), grouped(record.cases)]));
        table.render()
            + &String::from_iter(
                found.iter().map(|path| plain(&format!("finding: {}\n", path.display()))),
            )
    };
    let cases: u64 = totals.values().map(|record| record.cases).sum();
    app.console.result(page, || {
        json!({
            "cases": cases,
            "runs": runs.len(),
            "missing": missing,
            "findings": Vec::from_iter(found.iter().map(|path| path.display().to_string())),
        })
    });
    Ok(app.status(!found.is_empty()))
}
