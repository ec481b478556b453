//! `slowest`: the input that costs a program most.

use std::path::Path;
use std::time::{Duration, Instant};

use hardcase_core::Size;
use hardcase_disk::{cannot_write, write_whole};
use hardcase_run::{BuildOptions, Probe};
use serde::Serialize;

use super::{Problem, Result, Searching, Workspace};
use crate::search::{Cost, Costliest, Means};
use crate::{Needs, Part};

const USUAL_TIME: Duration = Duration::from_secs(20);

pub struct Options<'a> {
    pub program: &'a Path,
    pub build: BuildOptions,
    pub searching: Searching,
    pub means: Means,
    pub save: Option<&'a Path>,
}

#[derive(Serialize)]
pub struct Slowest {
    #[serde(skip)]
    pub program: String,
    pub seed: u64,
    pub cases: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub cost: Measure,
    pub cut_off: bool,
    pub family: Option<String>,
    pub pattern: bool,
    pub growth: Option<f64>,
    pub mutations: u32,
    pub bytes: usize,
    /// These three are of a build with no probe.
    pub cpu_seconds: f64,
    pub verdict: Option<&'static str>,
    #[serde(skip)]
    pub reason: Option<String>,
    pub saved: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "unit", content = "cost", rename_all = "lowercase")]
pub enum Measure {
    Blocks(u64),
    Seconds(f64),
}

pub fn slowest(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Slowest> {
    let &Options { program, ref build, searching, means, save } = options;
    let parts = [Part::Generator, Part::Validator, Part::Interactor, Part::TimeLimit];
    let task = workspace.open(problem, Needs::of(&parts).to_try(&[program.to_owned()], build))?;
    workspace.tell_sources(&task);
    let program = task.submission(program, build)?;
    let program = program.with_probe(Probe::Blocks).unwrap_or_else(|fault| {
        let words = format!("blocks cannot be counted, so the cost is CPU time: {fault}");
        workspace.context.warn(&words);
        program
    });
    let started = Instant::now();
    let strategy = Costliest::new(searching.seed, searching.size.unwrap_or(Size::Max), means);
    let found = strategy.run(&task.harness, &program, searching.budget(USUAL_TIME))?;
    let seconds = started.elapsed().as_secs_f64();
    let saved = match save {
        Some(path) => {
            write_whole(path, &found.input).map_err(cannot_write(path))?;
            path.to_owned()
        }
        None => workspace.store.keep_slowest(&found.input)?,
    };
    Ok(Slowest {
        program: program.name(),
        seed: searching.seed,
        cases: found.cases,
        seconds,
        cost: match found.cost {
            Cost::Blocks(blocks) => Measure::Blocks(blocks),
            Cost::Time(time) => Measure::Seconds(time.as_secs_f64()),
        },
        cut_off: found.cut_off,
        family: found.family,
        pattern: found.growth.is_some(),
        growth: found.growth,
        mutations: found.generation,
        bytes: found.input.len(),
        cpu_seconds: found.cpu.as_secs_f64(),
        verdict: found.failure.as_ref().map(|failure| failure.verdict.name()),
        reason: found.failure.map(|failure| failure.reason),
        saved: saved.display().to_string(),
    })
}
