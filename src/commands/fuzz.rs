//! `fuzz`: a campaign that shares its time among targets, and can be stopped and resumed.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use hardcase_harness::Part;
use hardcase_harness::campaign::{self, Target, cargo_targets, folder_target};
use hardcase_harness::store::{Ledger, Record, Versioned, totals};
use serde_json::json;

use super::{App, Result, Status};
use crate::args::{Fuzz, seed_or_fresh};
use crate::ui::{BAD, GOOD, Table, counted, grouped, render_record, shell_line};

pub fn run(app: &App, args: &Fuzz) -> Result<Status> {
    // A state that cannot be read is refused before the night, not after record.
    app.store.ledgers()?;
    let is_own = |name: &&String| Path::new(name).exists() && app.built_in(name).is_none();
    let (own, named): (Vec<_>, Vec<_>) = args.problems.iter().partition(is_own);
    let named = Vec::from_iter(
        named.into_iter().map(|name| app.built_in(name).map_or(name, |known| &known.name)),
    );
    let mut targets =
        own.iter().map(|typed| own_target(app, args, typed)).collect::<Result<Vec<_>>>()?;
    if own.is_empty() || !named.is_empty() {
        targets.extend(cargo_targets(&app.context, &app.store, args.fuzz_dir.as_deref(), &named)?);
    }

    let (started, seed, shard) =
        (Instant::now(), seed_or_fresh(args.seed), args.shard.unwrap_or_default());
    let (run, findings) = campaign::run(&app.context, &app.store, targets, shard, args.time, seed)?;
    let (totals, seconds) = (totals(&app.store.ledgers()?), started.elapsed().as_secs_f64());
    let cases: u64 = run.problems.values().map(|record| record.cases).sum();
    let page = || {
        let style = if findings.is_empty() { GOOD } else { BAD };
        let count = counted(findings.len() as u64, "finding");
        let page = table(&run, &totals)
            + &String::from_iter(
                findings.iter().map(|kept| format!("\n{}", render_record(&kept.record))),
            );
        format!(
            "{page}\n{style}{count}{style:#} in {}, {seconds:.1} s, seed {seed}\n",
            counted(cases, "case")
        )
    };
    app.console.result(page, || {
        let problems = run.problems.iter().map(|(name, record)| {
            json!({
                "name": name,
                "cases": record.cases,
                "seconds": record.seconds,
                "edges": record.edges(),
                "cases_in_all": totals.get(name).map(|record| record.cases),
            })
        });
        json!({
            "seed": seed,
            "cases": cases,
            "seconds": seconds,
            "problems": Vec::from_iter(problems),
            "findings": Vec::from_iter(findings.iter().map(|kept| Versioned::from(&kept.record))),
        })
    });
    Ok(app.status(findings.iter().any(|kept| kept.record.meant_to_fail != Some(true))))
}

fn table(run: &Ledger, totals: &BTreeMap<String, Record>) -> String {
    let mut table =
        Table::new(&["target", "cases", "cases/s", "edges", "findings", "cases in all"]);
    for (name, record) in &run.problems {
        let (rate, in_all) = (
            record.cases as f64 / record.seconds,
            totals.get(name).map_or(0, |record| record.cases),
        );
        let counts = [record.cases, rate as u64, record.edges(), record.hits.len() as u64, in_all];
        table.row([name.clone()].into_iter().chain(counts.map(grouped)));
    }
    table.render()
}

fn own_target(app: &App, args: &Fuzz, typed: &str) -> Result<Box<dyn Target>> {
    let (start, flags) = (["shrink".to_owned(), typed.to_owned()], args.overrides.flags());
    let reproduce = move |program: &Path, input: &Path| {
        let paths = [program, input].map(|path| path.display().to_string());
        shell_line(start.iter().chain(&flags).cloned().chain(paths))
    };
    let mut task = app.open_named(typed, &args.overrides, Part::ALL)?;
    task.adopt_valid_data()?;
    app.console.sources(&task.sources);
    folder_target(&task, &app.store, Box::new(reproduce))
}
