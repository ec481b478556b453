//! `merge`: joins the state folders of shards into this one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hardcase_harness::disk::{entries, write_whole};
use serde_json::json;

use super::Status;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::state::{self, Run, findings, unwritable};
use crate::ui::{Console, Table, grouped, plain};

pub fn run(folders: &[PathBuf], console: &Console) -> Result<Status> {
    let inner = |folder: &PathBuf| {
        Some(folder.join(".hardcase")).filter(|it| it.is_dir()).unwrap_or(folder.clone())
    };
    let has_state =
        |folder: &PathBuf| ["runs", "findings", "audits"].iter().any(|it| folder.join(it).is_dir());
    let (present, absent): (Vec<_>, Vec<_>) = folders.iter().map(inner).partition(has_state);
    absent.iter().for_each(|folder| {
        console.warn(&format!("{} holds no state, and is left out", folder.display()))
    });
    if present.is_empty() {
        return Err(Error::new("there is nothing to merge"));
    }
    present.iter().try_for_each(|folder| join(folder))?;

    let runs = Run::all(state::root())?;
    let (totals, missing) = (state::totals(&runs), missing_shards(&runs));
    missing.iter().for_each(|shard| console.warn(&format!("{shard} is missing")));
    let found: Vec<_> = findings::all(state::root())?.into_iter().map(|it| it.path).collect();
    let page = || {
        let mut table = Table::new(&["problem", "cases"]);
        totals.iter().for_each(|(name, it)| table.row([name.clone(), grouped(it.cases)]));
        table.render()
            + &String::from_iter(
                found.iter().map(|path| plain(&format!("finding: {}\n", path.display()))),
            )
    };
    let cases: u64 = totals.values().map(|it| it.cases).sum();
    console.result(page, || {
        json!({
            "cases": cases,
            "runs": runs.len(),
            "missing": missing,
            "findings": Vec::from_iter(found.iter().map(|it| it.display().to_string())),
        })
    });
    Ok(Status::finding_if(!found.is_empty()))
}

fn join(from: &Path) -> Result<()> {
    let copy = |path: &Path, folder: &str, replaces: &dyn Fn(&Path) -> Result<bool>| {
        let to =
            state::folder(folder).map_err(unwritable)?.join(path.file_name().unwrap_or_default());
        if !to.exists() || replaces(&to)? {
            write_whole(&to, &Loaded::raw(path)?.bytes).map_err(unwritable)?;
        }
        Ok::<_, Error>(())
    };
    for path in entries(&from.join("runs")) {
        let saves = state::load::<Run>(&path)?.saves;
        copy(&path, "runs", &|ours| Ok(saves > state::load::<Run>(ours)?.saves))?;
    }
    // Of two audits of one problem, neither is the better, so any rule that ignores order will do.
    for path in entries(&from.join("audits")) {
        copy(&path, "audits", &|ours| Ok(Loaded::raw(&path)?.bytes > Loaded::raw(ours)?.bytes))?;
    }
    for kept in findings::all(from)? {
        findings::keep(&kept.name(), &kept.input, kept.expected.as_deref(), kept.record)
            .map_err(unwritable)?;
    }
    for target in ["corpus", "choices"].iter().flat_map(|kind| entries(&from.join(kind))) {
        let folder = target.strip_prefix(from).unwrap_or(&target).to_string_lossy();
        entries(&target).iter().try_for_each(|path| copy(path, &folder, &|_| Ok(false)))?;
    }
    Ok(())
}

fn missing_shards(runs: &[Run]) -> Vec<String> {
    let mut seen = BTreeMap::<_, BTreeSet<_>>::new();
    runs.iter().for_each(|run| {
        _ = seen.entry((&run.command, run.shard.1)).or_default().insert(run.shard.0)
    });
    let missing = seen.iter().flat_map(|(&(command, count), seen)| {
        (1..=count.min(10_000))
            .filter(|it| !seen.contains(it))
            .map(move |shard| format!("shard {shard}/{count} of {command}"))
    });
    missing.collect()
}
