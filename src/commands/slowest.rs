//! `slowest`: the input that costs a program most.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Answerer, Size};
use hardcase_harness::disk::{sha256, write_whole};
use hardcase_harness::{Cost, Costliest, Probe, Slowest};
use serde_json::json;

use super::Status;
use crate::args;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::state;
use crate::ui::{BAD, Console, HEADING, Progress, grouped, plain};

const USUAL_TIME: Duration = Duration::from_secs(20);

pub fn run(opened: &Opened, args: &args::Slowest, console: &Console) -> Result<Status> {
    let (subject, (program, path)) =
        (&opened.subject, opened.program(&args.program, &args.compile)?);
    let counting = program
        .with_probe(&path, Probe::Blocks, &args.compile.options()?)
        .unwrap_or_else(|fault| {
            console.warn(&format!("blocks cannot be counted, so the cost is CPU time: {fault}"));
            None
        });
    let (search, started) = (&args.search, Instant::now());
    let (seed, time) = (search.choose_seed(), search.time_or(USUAL_TIME));
    let progress = Progress::new("slowest", time, search.cases);
    let found = Slowest {
        subject,
        program: &program,
        counting: counting.as_ref(),
        seed,
        jobs: search.jobs.count(),
        size: search.size.unwrap_or(Size::Max),
        time,
        most_cases: search.cases,
        only_uniform: args.uniform,
        watch: &|cases, cost| {
            progress.update(cases, || format!("{} after {} inputs", spell(cost), grouped(cases)))
        },
    }
    .run()?;
    drop(progress);
    let seconds = started.elapsed().as_secs_f64();

    let own_place =
        || Ok(state::folder("slowest")?.join(format!("{}.in", &sha256(&found.input)[..12])));
    let saved = args
        .save
        .clone()
        .map_or_else(own_place, Ok)
        .and_then(|path| write_whole(&path, &found.input).map(|()| path));
    let saved = saved
        .map_err(|error| Error::new(format!("cannot save the input: {error}")))?
        .display()
        .to_string();
    console.result(
        || {
            page(&program.name(), &found, &saved)
                + &format!("{} inputs in {seconds:.1} s, seed {seed}\n", grouped(found.cases))
        },
        || {
            let (cost, unit) = match found.cost {
                Cost::Blocks(blocks) => (json!(blocks), "blocks"),
                Cost::Time(time) => (json!(time.as_secs_f64()), "seconds"),
            };
            json!({
                "seed": seed,
                "cases": found.cases,
                "seconds": seconds,
                "cost": cost,
                "unit": unit,
                "cut_off": found.cut_off,
                "family": found.family,
                "mutations": found.generation,
                "bytes": found.input.len(),
                "cpu_seconds": found.cpu.as_secs_f64(),
                "verdict": found.failure.as_ref().map(|it| it.0.name()),
                "saved": saved,
            })
        },
    );
    Ok(Status::after_search(found.failure.is_some(), true))
}

fn spell(cost: Cost) -> String {
    match cost {
        Cost::Blocks(blocks) => format!("{} blocks", grouped(blocks)),
        Cost::Time(time) => format!("{:.3} s", time.as_secs_f64()),
    }
}

fn page(program: &str, found: &Costliest, saved: &str) -> String {
    let more = if found.cut_off { "at least " } else { "" };
    let mut page = format!(
        "{HEADING}costliest input for {}{HEADING:#}: {more}{}\n",
        plain(program),
        spell(found.cost)
    );
    let maker = found
        .family
        .as_ref()
        .map_or("the generator".to_owned(), |name| format!("the family {}", plain(name)));
    let _ = writeln!(
        page,
        "  {} bytes, from {maker} and {} mutations",
        grouped(found.input.len() as u64),
        found.generation
    );
    let _ = match &found.failure {
        Some((verdict, reason)) => {
            writeln!(page, "  plain build: {BAD}{}{BAD:#}: {}", verdict.name(), plain(reason))
        }
        None => writeln!(page, "  plain build: {:.3} s", found.cpu.as_secs_f64()),
    };
    format!("{page}  saved: {}\n", plain(saved))
}
