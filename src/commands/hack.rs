//! `hack`: the wrong ones among many submissions.

use std::fmt::Write;

use hardcase_harness::commands::Searching;
use hardcase_harness::commands::hack::{Hacked, HackedProgram, Options, hack};
use hardcase_harness::store::hacks::Standing;

use super::{App, Result, Status};
use crate::args::Hack;
use crate::ui::{BAD, GOOD, Table, caveat_lines, caveats_in_brief, counted, plain, sources_line};

const LONGEST_REASON: usize = 70;

pub fn run(app: &App, args: &Hack) -> Result<Status> {
    let options = Options {
        folder: &args.folder,
        out: &args.out,
        compiling: args.compile.compiling()?,
        searching: Searching { seed: args.seed, time: args.time, cases: args.cases, size: None },
        shard: args.shard.unwrap_or_default(),
    };
    let hacked = hack(&app.workspace, &args.choice.problem(), &options)?;
    app.console.result(|| page(&hacked, args), &hacked);
    Ok(app.status(hacked.programs.iter().any(|program| program.result == Standing::Exposed)))
}

fn page(
    Hacked { seed, seconds, tests, programs, not_reached, sources, caveats }: &Hacked,
    args: &Hack,
) -> String {
    let mut sorted = Vec::from_iter(programs);
    sorted.sort_by_key(|program| (program.result, &program.test));
    let (mut table, mut last) = (Table::new(&["test", "program", "result", "why"]), None);
    for HackedProgram { program, result, test, verdict, reason, .. } in sorted {
        let is_first = last.replace((result, test)) != Some((result, test));
        // A compiler's first line only says that it has something to say.
        let lines = || reason.iter().flat_map(|reason| reason.lines());
        let line = lines()
            .find(|line| verdict.is_none() && line.to_lowercase().contains("error"))
            .or(lines().next());
        let why = verdict.as_deref().into_iter().chain(line).collect::<Vec<_>>().join(": ");
        table.row([
            test.clone().filter(|_| is_first).unwrap_or_default(),
            program.clone(),
            serde_json::json!(result).as_str().unwrap_or_default().to_owned(),
            why.chars().take(LONGEST_REASON).collect(),
        ]);
    }
    let count = |standing| programs.iter().filter(|program| program.result == standing).count();
    let (exposed, all) = (count(Standing::Exposed), counted(programs.len() as u64, "submission"));
    let style = if exposed > 0 { BAD } else { GOOD };
    let mut page = table.render() + &caveat_lines(caveats) + &sources_line(sources);
    let _ = write!(page, "{style}{exposed} of {all} exposed{style:#}");
    if !tests.is_empty() {
        let _ = write!(
            page,
            ", by {} in {}",
            counted(tests.len() as u64, "test"),
            plain(&args.out.display().to_string())
        );
    }
    let others = [
        (count(Standing::FailsAStoredTest), "failed a stored test"),
        (count(Standing::CannotBeBuilt), "could not be built"),
        (*not_reached, "not reached"),
    ];
    for (count, what) in others.into_iter().filter(|&(count, _)| count > 0) {
        let _ = write!(page, ", {count} {what}");
    }
    format!("{page}, in {seconds:.1} s, seed {seed}{}\n", caveats_in_brief(caveats))
}
