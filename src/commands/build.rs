//! `build` and `export`: a hard suite, and a package that a judge imports.

use std::fmt::Write;
use std::path::Path;

use hardcase_harness::commands::suites::{
    self, Built, BuiltSubtask, Exported, Exporting, Troubles,
};
use hardcase_harness::search::Caveat;
use hardcase_harness::suite::RightFailure;
use hardcase_package::ManifestEntry;

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::{Build, Export};
use crate::ui::{BAD, GOOD, Table, counted, excerpt, grouped, plain};

pub fn run(app: &App, Build { choice, out, force, suite }: &Build) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&choice.problem));
    problem_set.refuse("--against", !suite.targets.against.is_empty())?;
    let round = problem_set.run(app, |typed| {
        let out = out.as_ref().map(|out| problem_set.place_in(out, typed, ""));
        suites::build(
            &app.workspace,
            &choice.overrides.on(typed),
            out.as_deref(),
            &suite.building(*force),
        )
    })?;
    let seed = suite.targets.seed.or(round.done().next().map(|built| built.seed));
    Ok(round.show(app, seed.unwrap_or(0), suite_page))
}

pub fn export(app: &App, args: &Export) -> Result<Status> {
    let &Export { ref choice, format, force, ref suite, .. } = args;
    let problem_set = app.problem_set(std::slice::from_ref(&choice.problem));
    problem_set.refuse("--against", !suite.targets.against.is_empty())?;
    let round = problem_set.run(app, |typed| {
        let out = problem_set.place_in(&args.out, typed, if format.is_zip() { ".zip" } else { "" });
        let built = args.built.as_ref().map(|folder| problem_set.place_in(folder, typed, ""));
        let exporting = Exporting {
            building: suite.building(force),
            out: &out,
            format,
            suite: built.as_deref(),
        };
        let exported = suites::export(&app.workspace, &choice.overrides.on(typed), &exporting);
        // Among a contest's fresh packages, an old one would pass for fresh.
        if force && out.exists() && !exported.as_ref().is_ok_and(|exported| exported.written) {
            app.console.warn(&format!("{} was not replaced, and is as it was", out.display()));
        }
        exported
    })?;
    Ok(round
        .show(app, suite.targets.seed.unwrap_or(0), |exported| package_page(exported, &args.out)))
}

fn suite_page(built @ Built { seed, seconds, tests, mutants, folder: out, .. }: &Built) -> String {
    if built.unchanged {
        return unchanged(built);
    }
    let mut page = table(tests) + "\n" + &subtask_table(&built.subtasks) + &lines(&built.troubles);
    if !mutants.is_empty() {
        let (all, killed) = (mutants.len(), mutants.len() - built.surviving_mutants.len());
        let are = if all == 1 { "mutant is" } else { "mutants are" };
        let _ = writeln!(page, "{killed} of {all} {are} killed; `audit` shows the rest");
    }
    if !built.written {
        return page + "nothing was written\n";
    }
    let (tests, out) = (counted(tests.len() as u64, "test"), plain(&out.display().to_string()));
    format!("{page}{GOOD}wrote {tests}{GOOD:#} to {out} in {seconds:.1} s, seed {seed}\n")
}

fn unchanged(Built { tests, remade, folder, .. }: &Built) -> String {
    let (all, folder) = (counted(tests.len() as u64, "test"), plain(&folder.display().to_string()));
    match remade.len() {
        0 => format!("{GOOD}nothing has changed{GOOD:#}: {folder} has its {all}\n"),
        count => format!(
            "{GOOD}made {count} of the {all} in {folder} again{GOOD:#}, and their hashes agree\n"
        ),
    }
}

fn package_page(exported: &Exported, out: &Path) -> String {
    let programs = exported.programs.iter().map(|place| format!("  {}\n", plain(place)));
    let listing = String::from_iter(programs) + &lines(&exported.troubles);
    if !exported.written {
        return listing + "nothing was written\n";
    }
    let (tests, out) = (counted(exported.tests as u64, "test"), plain(&out.display().to_string()));
    format!("{GOOD}wrote {out}{GOOD:#}, with {tests} and these programs:\n{listing}")
}

impl Outcome for Built {
    const COUNTS: &[&str] = &["tests", "survive"];

    fn counts(&self) -> Vec<u64> {
        let tests = if self.written { self.tests.len() } else { 0 };
        vec![tests as u64, self.troubles.survivors.len() as u64]
    }

    fn has_finding(&self) -> bool {
        !self.troubles.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, typed: &str) -> String {
        if self.unchanged { unchanged(self) } else { details(typed, &self.troubles) }
    }
}

impl Outcome for Exported {
    const COUNTS: &[&str] = Built::COUNTS;

    fn counts(&self) -> Vec<u64> {
        vec![self.tests as u64, self.troubles.survivors.len() as u64]
    }

    fn has_finding(&self) -> bool {
        !self.troubles.is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, typed: &str) -> String {
        details(typed, &self.troubles)
    }
}

fn details(typed: &str, troubles: &Troubles) -> String {
    if troubles.is_empty() {
        String::new()
    } else {
        format!("{}:\n{}", plain(typed), lines(troubles))
    }
}

fn table(tests: &[(ManifestEntry, usize)]) -> String {
    let mut table = Table::new(&["test", "bytes", "answered by", "why"]);
    for (ManifestEntry { name, answered_by, why, .. }, bytes) in tests {
        let more = (why.len() > 2).then(|| format!("{} more", why.len() - 2));
        let why = Vec::from_iter(why.iter().take(2).cloned().chain(more)).join("; ");
        table.row([name.clone(), grouped(*bytes as u64), answered_by.clone(), why]);
    }
    table.render()
}

fn subtask_table(subtasks: &[BuiltSubtask]) -> String {
    let mut table = Table::new(&["subtask", "points", "tests"]);
    for BuiltSubtask { name, points, tests } in subtasks {
        let points = points.map(|points| points.to_string()).unwrap_or_default();
        table.row([name.clone(), points, tests.len().to_string()]);
    }
    if subtasks.is_empty() { String::new() } else { table.render() + "\n" }
}

fn lines(Troubles { survivors, failures, left_out, has_searched }: &Troubles) -> String {
    let mut lines = String::new();
    for (failures, fate) in [(failures, ""), (left_out, ", which is left out and may be illegal")] {
        for RightFailure { program, test, finding } in failures {
            let what =
                plain(&format!("{program} should pass, but on {test}{fate}: {}", finding.reason));
            let _ = writeln!(lines, "{BAD}{}{BAD:#}: {what}", finding.verdict.name());
            lines += &excerpt("input", &finding.input, 0);
        }
    }
    lines.extend(survivors.iter().map(|name| format!("{BAD}survives{BAD:#}: {}\n", plain(name))));
    if survivors.is_empty() {
        return lines;
    }
    lines
        + if *has_searched {
            "Search for longer with --time, or write a family that defeats it. `audit` shows its times.\n"
        } else {
            "No test was added. `build`, or `export` with --most-tests, searches for one that defeats it.\n"
        }
}
