//! `slowest`: the input that costs a program most.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Finding, Size};
use hardcase_disk::{cannot_write, write_whole};
use hardcase_harness::Part;
use hardcase_harness::search::{Cost, Costliest, Leader, Means};
use hardcase_run::Probe;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Slowest;
use crate::ui::{BAD, HEADING, counted, grouped, plain};

const USUAL_TIME: Duration = Duration::from_secs(20);

pub fn run(app: &App, args: &Slowest) -> Result<Status> {
    let parts = [Part::Generator, Part::Validator, Part::Interactor, Part::TimeLimit];
    let task = app.open(&args.choice, &parts)?;
    app.console.sources(&task.sources);
    let program = task.submission(&args.program, &args.compile.options()?)?;
    let program = program.with_probe(Probe::Blocks).unwrap_or_else(|fault| {
        app.console.warn(&format!("blocks cannot be counted, so the cost is CPU time: {fault}"));
        program
    });
    let (seed, started) = (args.search.choose_seed(), Instant::now());
    let means = match (args.uniform, args.no_families) {
        (true, _) => Means::OnlyUniform,
        (_, true) => Means::NoFamilies,
        _ => Means::All,
    };
    let strategy = Costliest::new(seed, args.search.size.unwrap_or(Size::Max), means);
    let found = strategy.run(&task.harness, &program, args.search.budget(USUAL_TIME))?;
    let seconds = started.elapsed().as_secs_f64();
    let saved = match &args.save {
        Some(path) => {
            write_whole(path, &found.input).map(|()| path.clone()).map_err(cannot_write(path))?
        }
        None => app.store.keep_slowest(&found.input)?,
    };
    let saved = saved.display().to_string();
    app.console.result(
        || {
            page(&program.name(), &found, &saved)
                + &format!("{} in {seconds:.1} s, seed {seed}\n", counted(found.cases, "input"))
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
                "pattern": found.growth.is_some(),
                "growth": found.growth,
                "mutations": found.generation,
                "bytes": found.input.len(),
                "cpu_seconds": found.cpu.as_secs_f64(),
                "verdict": found.failure.as_ref().map(|failure| failure.verdict.name()),
                "saved": saved,
            })
        },
    );
    Ok(app.status(found.failure.is_some()))
}

fn spell(cost: Cost) -> String {
    match cost {
        Cost::Blocks(blocks) => format!("{} blocks", grouped(blocks)),
        Cost::Time(time) => format!("{:.3} s", time.as_secs_f64()),
    }
}

fn page(program: &str, found: &Leader, saved: &str) -> String {
    let more = if found.cut_off { "at least " } else { "" };
    let mut page = format!(
        "{HEADING}costliest input for {}{HEADING:#}: {more}{}\n",
        plain(program),
        spell(found.cost)
    );
    let mutations = counted(found.generation.into(), "mutation");
    let maker = match (&found.family, found.growth) {
        (_, Some(f64::INFINITY)) => "a pattern whose cost grows too fast to measure".to_owned(),
        (_, Some(growth)) => format!("a pattern whose cost grows as size^{growth:.1}"),
        (Some(name), _) => format!("the family {} and {mutations}", plain(name)),
        _ => format!("the generator and {mutations}"),
    };
    let _ = writeln!(page, "  {}, from {maker}", counted(found.input.len() as u64, "byte"));
    let _ = match &found.failure {
        Some(Finding { verdict, reason, .. }) => {
            writeln!(page, "  plain build: {BAD}{}{BAD:#}: {}", verdict.name(), plain(reason))
        }
        None => writeln!(page, "  plain build: {:.3} s", found.cpu.as_secs_f64()),
    };
    format!("{page}  saved: {}\n", plain(saved))
}
