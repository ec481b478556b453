//! `stress` and `shrink`: a small input on which a program fails.

use std::fmt::Write;

use hardcase_core::{Basis, Fault, Size};
use hardcase_harness::commands::shrink;
use hardcase_harness::commands::stress::{Options, Retrial, Stressed, stress};
use hardcase_harness::search::{Caveat, Tally};
use hardcase_harness::store::FindingRecord;
use serde_json::json;

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::{Shrink, Stress};
use crate::ui::{
    GOOD, caveat_lines, caveats_in_brief, counted, grouped, plain, render_record, sources_line,
};

pub fn run(app: &App, args: &Stress) -> Result<Status> {
    let (problem, programs) =
        app.workspace.problem_and_programs(&args.choice.problem, &args.programs);
    if args.to_editor && programs.is_empty() {
        return Err(Fault::new("--to-editor needs a PROGRAM"));
    }
    let problem_set = app.problem_set(&[problem]);
    problem_set.refuse("a program", !programs.is_empty())?;
    problem_set.refuse("--save", args.save.is_some())?;
    let options = Options {
        programs: &programs,
        to_editor: args.to_editor,
        compiling: args.compile.compiling()?,
        searching: args.search.searching(),
        save: args.save.as_deref(),
        is_guided: args.guided,
        shard: args.shard,
    };
    let round = problem_set
        .run(app, |typed| stress(&app.workspace, &args.choice.overrides.on(typed), &options))?;
    if let Some(shard) = args.shard {
        let counts = round.done().map(|one| (&*one.name, one.tally.cases, one.seconds));
        app.workspace.store.note_shard("stress", shard, counts)?;
    }
    let seed = options.searching.seed;
    if round.needs_a_table() {
        let findings = round.done().flat_map(|one| &one.findings).map(FindingRecord::for_a_result);
        return Ok(round.show_table(
            app,
            seed,
            &json!({ "findings": Vec::from_iter(findings) }),
            "",
        ));
    }
    let status = round.show(app, seed, page);
    Ok(if round.done().all(|one| one.is_saved) { status } else { Status::Failed })
}

pub fn shrink(app: &App, args: &Shrink) -> Result<Status> {
    let options = shrink::Options {
        program: &args.program,
        compiling: args.compile.compiling()?,
        input: &args.input,
        save: args.save.as_deref(),
        to_editor: args.to_editor,
        time: args.time,
    };
    let shrunk = shrink::shrink(&app.workspace, &args.choice.problem(), &options)?;
    let passes = || {
        let what = format!("{} does not fail on {}", shrunk.program, shrunk.input);
        format!("{GOOD}nothing to shrink{GOOD:#}: {}\n", plain(&what))
    };
    let page =
        || shrunk.findings.first().map_or_else(passes, render_record) + &added(&shrunk.added);
    app.console.result(page, &shrunk);
    Ok(if shrunk.is_saved { app.status(!shrunk.findings.is_empty()) } else { Status::Failed })
}

fn added(files: &[String]) -> String {
    files.iter().map(|file| plain(&format!("added to your tests: {file}\n"))).collect()
}

fn page(stressed @ Stressed { seed, seconds, tally, .. }: &Stressed) -> String {
    let stop = if stressed.interrupted { ", interrupted" } else { "" };
    let (details, brief) = (stressed.details(&stressed.name), caveats_in_brief(&stressed.caveats));
    let spared = match tally.unvalidated {
        0 => String::new(),
        count => {
            format!("{} of the cases were not validated, as all agreed on them\n", grouped(count))
        }
    };
    format!("{details}{spared}{} in {seconds:.1} s, seed {seed}{stop}{brief}\n", summary(tally))
}

impl Outcome for Stressed {
    const COUNTS: &[&str] = &["programs", "exposed", "cases"];

    fn counts(&self) -> Vec<u64> {
        let exposed = self.findings.len() as u64;
        vec![exposed + self.passed.len() as u64, exposed, self.tally.cases]
    }

    fn has_finding(&self) -> bool {
        !self.findings.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, _: &str) -> String {
        let mut page =
            String::from_iter(self.findings.iter().map(|record| render_record(record) + "\n"));
        for name in &self.passed {
            let _ = write!(page, "{GOOD}no failure found{GOOD:#}: {}", plain(name));
            let earlier = self.earlier.iter().filter(|earlier| earlier.program == *name);
            let fixed = earlier.filter(|earlier| earlier.result == Retrial::Fixed).count();
            if fixed > 0 {
                let _ = write!(page, ", with {} fixed", counted(fixed as u64, "earlier finding"));
            }
            page.push('\n');
        }
        page + &added(&self.added) + &caveat_lines(&self.caveats) + &sources_line(&self.sources)
    }
}

/// What is in the brackets adds up to the cases.
fn summary(tally: &Tally) -> String {
    let passes = Basis::ALL.map(|basis| (tally.resting_on(basis), basis.name()));
    let failed = tally.cases.saturating_sub(passes.iter().map(|(count, _)| count).sum());
    let counts = passes.into_iter().chain([(failed, "failed")]).filter(|&(count, _)| count > 0);
    let details =
        Vec::from_iter(counts.map(|(count, name)| format!("{} {name}", grouped(count)))).join(", ");
    let details = if details.is_empty() { details } else { format!(" ({details})") };
    let largest = match tally.of_size(Size::Max) {
        0 => String::new(),
        count => format!(", {} of them at size max,", grouped(count)),
    };
    format!("{}{details}{largest}", counted(tally.cases, "case"))
}
