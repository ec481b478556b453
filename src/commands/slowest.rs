//! `slowest`: the input that costs a program most.

use hardcase_harness::commands::slowest::{Measure, Options, Slowest, slowest};
use hardcase_harness::search::Means;

use super::{App, Result, Status};
use crate::args;
use crate::ui::{BAD, HEADING, counted, grouped, plain};

pub fn run(app: &App, args: &args::Slowest) -> Result<Status> {
    let options = Options {
        program: &args.program,
        build: args.compile.compiling()?.options,
        searching: args.search.searching(),
        means: match (args.uniform, args.no_families) {
            (true, _) => Means::OnlyUniform,
            (_, true) => Means::NoFamilies,
            _ => Means::All,
        },
        save: args.save.as_deref(),
    };
    let found = slowest(&app.workspace, &args.choice.problem(), &options)?;
    app.console.result(|| page(&found), &found);
    Ok(app.status(found.verdict.is_some()))
}

fn page(found @ Slowest { seconds, seed, .. }: &Slowest) -> String {
    let more = if found.cut_off { "at least " } else { "" };
    let cost = match found.cost {
        Measure::Blocks(blocks) => format!("{} blocks", grouped(blocks)),
        Measure::Seconds(seconds) => format!("{seconds:.3} s"),
    };
    let mutations = counted(found.mutations.into(), "mutation");
    let maker = match (&found.family, found.growth) {
        (_, Some(f64::INFINITY)) => "a pattern whose cost grows too fast to measure".to_owned(),
        (_, Some(growth)) => format!("a pattern whose cost grows as size^{growth:.1}"),
        (Some(name), _) => format!("the family {} and {mutations}", plain(name)),
        _ => format!("the generator and {mutations}"),
    };
    let last_run = match found.verdict.zip(found.reason.as_ref()) {
        Some((verdict, reason)) => format!("{BAD}{verdict}{BAD:#}: {}", plain(reason)),
        None => format!("{:.3} s", found.cpu_seconds),
    };
    let (program, saved) = (plain(&found.program), plain(&found.saved));
    let (bytes, inputs) = (counted(found.bytes as u64, "byte"), counted(found.cases, "input"));
    format!(
        "{HEADING}costliest input for {program}{HEADING:#}: {more}{cost}\n  {bytes}, from {maker}\n  \
         plain build: {last_run}\n  saved: {saved}\n{inputs} in {seconds:.1} s, seed {seed}\n"
    )
}
