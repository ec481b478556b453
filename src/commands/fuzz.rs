//! `fuzz`: a campaign.

use hardcase_harness::commands::fuzz::{Fuzzed, Options, fuzz};

use super::{App, Result, Status};
use crate::args::{Fuzz, seed_or_fresh};
use crate::ui::{BAD, GOOD, Table, counted, grouped, render_record};

pub fn run(app: &App, args: &Fuzz) -> Result<Status> {
    let problems = Vec::from_iter(args.problems.iter().map(|typed| args.overrides.on(typed)));
    let options = Options {
        time: args.time,
        seed: seed_or_fresh(args.seed),
        shard: args.shard.unwrap_or_default(),
        fuzz_dir: args.fuzz_dir.as_deref(),
    };
    let fuzzed = fuzz(&app.workspace, &problems, &options)?;
    app.console.result(|| page(&fuzzed), &fuzzed);
    Ok(app.status(fuzzed.findings.iter().any(|record| record.meant_to_fail != Some(true))))
}

fn page(Fuzzed { seed, cases, seconds, problems, findings }: &Fuzzed) -> String {
    let mut table =
        Table::new(&["target", "cases", "cases/s", "edges", "findings", "cases in all"]);
    for target in problems {
        let (rate, in_all) =
            (target.cases as f64 / target.seconds, target.cases_in_all.unwrap_or(0));
        let counts = [target.cases, rate as u64, target.edges, target.findings, in_all];
        table.row([target.name.clone()].into_iter().chain(counts.map(grouped)));
    }
    let mut page = table.render();
    page.extend(findings.iter().map(|record| format!("\n{}", render_record(record))));
    let style = if findings.is_empty() { GOOD } else { BAD };
    let (count, cases) = (counted(findings.len() as u64, "finding"), counted(*cases, "case"));
    format!("{page}\n{style}{count}{style:#} in {cases}, {seconds:.1} s, seed {seed}\n")
}
