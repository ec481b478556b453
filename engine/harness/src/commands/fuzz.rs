//! `fuzz`: a campaign that shares its time among targets, and can be stopped and resumed.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::{Problem, Result, Workspace, shell_line};
use crate::campaign::{self, Target, cargo_targets, folder_target};
use crate::search::Shard;
use crate::store::{FindingRecord, Versioned, totals};
use crate::{Needs, Part};

pub struct Options<'a> {
    pub time: Duration,
    pub seed: u64,
    pub shard: Shard,
    /// The cargo-fuzz crate.
    pub fuzz_dir: Option<&'a Path>,
}

#[derive(Serialize)]
pub struct Fuzzed {
    pub seed: u64,
    pub cases: u64,
    pub seconds: f64,
    pub problems: Vec<FuzzedTarget>,
    #[serde(serialize_with = "as_stored")]
    pub findings: Vec<FindingRecord>,
}

#[derive(Serialize)]
pub struct FuzzedTarget {
    pub name: String,
    pub cases: u64,
    pub seconds: f64,
    pub edges: u64,
    #[serde(skip)]
    pub findings: u64,
    /// With those of earlier campaigns.
    pub cases_in_all: Option<u64>,
}

fn as_stored<S: Serializer>(
    records: &[FindingRecord],
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq(records.iter().map(Versioned::from))
}

/// With no `problems`, it runs every cargo-fuzz target.
pub fn fuzz(workspace: &Workspace, problems: &[Problem], options: &Options) -> Result<Fuzzed> {
    let (Workspace { context, store, .. }, &Options { time, seed, shard, fuzz_dir }) =
        (workspace, options);
    // A state that cannot be read is refused before the night, not after it.
    store.ledgers()?;
    let (mut targets, mut names) = (Vec::new(), Vec::new());
    for problem in problems {
        match workspace.built_in(&problem.typed) {
            Some(built_in) => names.push(&built_in.name),
            None if Path::new(&problem.typed).exists() => {
                targets.push(own_target(workspace, problem)?)
            }
            None => names.push(&problem.typed),
        }
    }
    if targets.is_empty() || !names.is_empty() {
        targets.extend(cargo_targets(context, store, fuzz_dir, &names)?);
    }

    let started = Instant::now();
    let (run, findings) = campaign::run(context, store, targets, shard, time, seed)?;
    let totals = totals(&store.ledgers()?);
    let problems = Vec::from_iter(run.problems.iter().map(|(name, record)| FuzzedTarget {
        name: name.clone(),
        cases: record.cases,
        seconds: record.seconds,
        edges: record.edges(),
        findings: record.hits.len() as u64,
        cases_in_all: totals.get(name).map(|total| total.cases),
    }));
    Ok(Fuzzed {
        seed,
        cases: problems.iter().map(|target| target.cases).sum(),
        seconds: started.elapsed().as_secs_f64(),
        problems,
        findings: findings.into_iter().map(|stored| stored.record).collect(),
    })
}

fn own_target(workspace: &Workspace, problem: &Problem) -> Result<Box<dyn Target>> {
    let start = [vec!["shrink".to_owned(), problem.typed.clone()], problem.flags.clone()].concat();
    let reproduce = move |program: &Path, input: &Path| {
        let paths = [program, input].map(|path| path.display().to_string());
        shell_line(start.iter().cloned().chain(paths))
    };
    let mut task = workspace.open(problem, Needs::of(Part::ALL))?;
    task.adopt_valid_data()?;
    workspace.tell_sources(&task);
    folder_target(&task, &workspace.store, Box::new(reproduce))
}
