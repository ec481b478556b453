//! `fuzz`: a campaign that shares its time among targets, and can be stopped and resumed.

mod campaign;
mod cargo;
mod folder;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use hardcase_core::derive_seed;
use hardcase_harness::{in_parallel, interrupted};
use serde_json::json;

use self::campaign::Campaign;
use super::Status;
use crate::args::Fuzz;
use crate::error::Result;
use crate::open::Opener;
use crate::state::{self, Record, Run, findings::Kept};
use crate::ui::{BAD, Console, GOOD, Progress, Table, excerpt, grouped, plain};

pub fn run(opener: &Opener, args: &Fuzz, console: &Console) -> Result<Status> {
    Run::all(state::root())?;
    let (shard, jobs) = (args.shard.unwrap_or_default(), args.jobs.count());
    let is_own = |name: &&String| {
        Path::new(name).exists() && !opener.catalogue.iter().any(|it| it.name == **name)
    };
    let (own, named): (Vec<_>, Vec<_>) = args.problems.iter().partition(is_own);
    let mut targets = own
        .iter()
        .map(|name| folder::target(opener, name, &args.overrides, jobs))
        .collect::<Result<Vec<_>>>()?;
    if own.is_empty() || !named.is_empty() {
        targets.extend(cargo::targets(args.fuzz_dir.as_deref(), &named)?);
    }
    // With fewer targets than shards, all take every target, and differ in their seeds.
    if targets.len() as u64 >= shard.count {
        targets =
            targets.into_iter().skip(shard.index as usize).step_by(shard.count as usize).collect();
    }

    let (started, seed) = (Instant::now(), crate::args::seed_or_fresh(args.seed));
    let progress = Progress::new("fuzz", Some(args.time), None);
    let campaign = Campaign::new(
        &targets,
        Run::new("fuzz", shard),
        args.time,
        jobs,
        derive_seed(seed, shard.index),
    );
    let (run, findings) = campaign.run(&progress)?;
    progress.say("minimising the corpora");
    let minimised = in_parallel(jobs, &targets, |target| Ok(target.minimise()));
    minimised.into_iter().flatten().filter(|_| !interrupted()).try_for_each(|result| result)?;
    drop(progress);

    let totals = state::totals(&Run::all(state::root())?);
    let (cases, seconds) =
        (run.problems.values().map(|it| it.cases).sum::<u64>(), started.elapsed().as_secs_f64());
    let page = || {
        let style = if findings.is_empty() { GOOD } else { BAD };
        let count =
            format!("{} finding{}", findings.len(), if findings.len() == 1 { "" } else { "s" });
        let page = table(&run, &totals) + &String::from_iter(findings.iter().map(render));
        format!(
            "{page}\n{style}{count}{style:#} in {} cases, {seconds:.1} s, seed {seed}\n",
            grouped(cases)
        )
    };
    console.result(page, || {
        let problems = run.problems.iter().map(|(name, it)| {
            json!({
                "name": name,
                "cases": it.cases,
                "seconds": it.seconds,
                "edges": it.edges(),
                "cases_in_all": totals.get(name).map(|it| it.cases),
            })
        });
        json!({
            "seed": seed,
            "cases": cases,
            "seconds": seconds,
            "problems": Vec::from_iter(problems),
            "findings": Vec::from_iter(findings.iter().map(|it| &it.record)),
        })
    });
    Ok(Status::after_search(findings.iter().any(|it| it.record["meant_to_fail"] != true), true))
}

fn table(run: &Run, totals: &BTreeMap<String, Record>) -> String {
    let mut table =
        Table::new(&["target", "cases", "cases/s", "edges", "findings", "cases in all"]);
    for (name, it) in &run.problems {
        let (rate, in_all) =
            (it.cases as f64 / it.seconds, totals.get(name).map_or(0, |it| it.cases));
        let counts = [it.cases, rate as u64, it.edges(), it.hits.len() as u64, in_all];
        table.row([name.clone()].into_iter().chain(counts.map(grouped)));
    }
    table.render()
}

fn render(Kept { path, input, record, .. }: &Kept) -> String {
    let [verdict, program, problem, reason] = ["verdict", "program", "problem", "reason"]
        .map(|name| plain(record[name].as_str().unwrap_or_default()));
    let answers = ["expected", "actual"]
        .into_iter()
        .filter_map(|name| Some(excerpt(name, record[name].as_str()?.as_bytes(), 0)));
    let blocks = excerpt("input", input, 0) + &String::from_iter(answers);
    let (title, path) = (
        format!("{BAD}{verdict}{BAD:#}: {program}, on {problem}"),
        plain(&path.display().to_string()),
    );
    format!("\n{title}\n{blocks}  = why: {reason}\n  = saved: {path}\n")
}
