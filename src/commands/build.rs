//! `build`: a hard suite.

use std::fmt::Write;
use std::time::Instant;

use hardcase_harness::suite::Shelf;
use serde_json::json;

use super::Status;
use super::lineup::{Lineup, troubles};
use crate::args;
use crate::error::Result;
use crate::open::Opened;
use crate::ui::{Console, GOOD, Table, grouped, plain};

pub fn run(opened: &Opened, args: &args::Build, console: &Console) -> Result<Status> {
    opened.subject.require_reference()?;
    let opponents = &args.suite.opponents;
    let lineup = Lineup::new(opened, opponents, args.suite.mutants, console)?;
    let (shelf, started) = (Shelf::open(&args.out)?, Instant::now());
    let built = lineup.build(opened, &args.suite, shelf.earlier_killers(), console)?;
    let written = built.failures.is_empty();
    if written {
        shelf.write(&opened.subject.name, opponents.seed, &built.tests)?;
    }
    let seconds = started.elapsed().as_secs_f64();

    let page = || {
        let mut table = Table::new(&["test", "bytes", "answered by", "why"]);
        for test in &built.tests {
            let more = test
                .why
                .get(2..)
                .filter(|it| !it.is_empty())
                .map(|rest| format!("{} more", rest.len()));
            let why = test
                .why
                .iter()
                .take(2)
                .map(|it| it.words.clone())
                .chain(more)
                .collect::<Vec<_>>()
                .join("; ");
            table.row([
                test.name.clone(),
                grouped(test.input.len() as u64),
                test.answer.basis.name().to_owned(),
                why,
            ]);
        }
        let mut page = table.render() + "\n" + &troubles(&built);
        if !lineup.mutants.is_empty() {
            let _ = writeln!(
                page,
                "{} of {} mutants are killed; `audit` shows the rest",
                lineup.mutants.len() - built.surviving_mutants.len(),
                lineup.mutants.len()
            );
        }
        let out = plain(&args.out.display().to_string());
        page + &match written {
            true => format!(
                "{GOOD}wrote {} tests{GOOD:#} to {out} in {seconds:.1} s, seed {}\n",
                built.tests.len(),
                opponents.seed
            ),
            false => "nothing was written\n".to_owned(),
        }
    };
    console.result(page, || {
        let failures = built.failures.iter().map(|(program, test, it)| {
            json!({
                "program": program,
                "test": test,
                "verdict": it.verdict.name(),
                "reason": it.reason,
            })
        });
        json!({
            "seed": opponents.seed,
            "seconds": seconds,
            "written": written,
            "tests": Vec::from_iter(built.tests.iter().map(|it| &it.name)),
            "survivors": built.survivors,
            "failures": Vec::from_iter(failures),
            "mutants": Vec::from_iter(lineup.mutants.iter().map(|it| &it.id)),
            "surviving_mutants": built.surviving_mutants,
        })
    });
    Ok(Status::finding_if(!written || !built.survivors.is_empty()))
}
