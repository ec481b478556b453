//! `verify`: solvers against oracles, or right programs against each other.

use std::fmt::Write;

use hardcase_core::{Basis, Size};
use hardcase_harness::commands::verify::{Options, Verified, verify};
use hardcase_harness::search::{Caveat, Tally};
use hardcase_harness::store::FindingRecord;
use serde::Serialize;

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args::Verify;
use crate::ui::{
    BAD, GOOD, Table, caveat_lines, caveats_in_brief, counted, grouped, plain, render_record,
    sources_line,
};

#[derive(Serialize)]
struct Total<'a> {
    seed: u64,
    cases: u64,
    seconds: f64,
    /// If the run was exhaustive.
    finished: Option<bool>,
    problems: Vec<&'a Verified>,
    sources: Vec<&'a String>,
    caveats: Vec<Caveat>,
    findings: Vec<FindingRecord>,
}

pub fn run(app: &App, args: &Verify) -> Result<Status> {
    app.workspace.mind_this_folder("verify", &args.problems);
    let problem_set = app.problem_set(&args.problems);
    let options = Options {
        searching: args.search.searching(),
        is_exhaustive: args.exhaustive,
        shard: args.shard.unwrap_or_default(),
        sharers: problem_set.len() as u32,
    };
    let round = problem_set.run(app, |typed| {
        verify(&app.workspace, &args.overrides.on(typed), &options, app.on_hang(|_| {}))
    })?;
    if let Some(shard) = args.shard {
        let counts = round.done().map(|one| (&*one.name, one.tally.cases, one.seconds));
        app.workspace.store.note_shard("verify", shard, counts)?;
    }
    let finished = round.done().filter(|one| one.finished == Some(true)).count();
    let total = Total {
        seed: options.searching.seed,
        cases: round.done().map(|one| one.tally.cases).sum(),
        seconds: round.done().fold(0.0, |seconds, one| seconds + one.seconds_in_all),
        finished: args.exhaustive.then_some(finished == problem_set.len()),
        problems: round.done().collect(),
        sources: round.done().flat_map(|one| &one.sources).collect(),
        caveats: round.done().flat_map(named_caveats).collect(),
        findings: round
            .done()
            .flat_map(|one| &one.findings)
            .map(FindingRecord::for_a_result)
            .collect(),
    };
    if round.needs_a_table() {
        return Ok(round.show_table(app, total.seed, &total, ""));
    }
    app.console.result(|| page(&total, problem_set.len() > 1, app.is_cancelled()), &total);
    Ok(round.status(app))
}

fn page(total: &Total, has_many: bool, is_interrupted: bool) -> String {
    let Total { seed, cases, seconds, problems, caveats, findings, .. } = total;
    let is_exhaustive = total.finished.is_some();
    let mut page = if is_exhaustive { exhaustive_table(problems) } else { table(problems) };
    for one in problems {
        page += &if has_many { named_sources(one) } else { sources_line(&one.sources) };
    }
    page += &caveat_lines(caveats);
    page.extend(findings.iter().map(|record| format!("\n{}", render_record(record))));
    let _ = match problems.iter().filter(|one| !one.passed).count() {
        0 => write!(page, "\n{GOOD}no disagreement{GOOD:#}"),
        failed => write!(page, "\n{BAD}{failed} of {} failed{BAD:#}", problems.len()),
    };
    let seed = if is_exhaustive { String::new() } else { format!(", seed {seed}") };
    let stop = if is_interrupted { ", interrupted" } else { "" };
    let (cases, brief) = (counted(*cases, "case"), caveats_in_brief(caveats));
    format!("{page} in {cases}, {seconds:.1} s{seed}{stop}{brief}\n")
}

fn mix(tally: &Tally) -> String {
    let total: u64 = tally.mix().iter().map(|(_, count)| count).sum();
    let share = |(label, count)| format!("{:.0}% {label}", 100.0 * count as f64 / total as f64);
    tally.mix().into_iter().map(share).collect::<Vec<_>>().join(", ")
}

fn table(verified: &[&Verified]) -> String {
    let used = |basis: &Basis| verified.iter().any(|one| one.tally.resting_on(*basis) > 0);
    let bases: Vec<_> = Basis::ALL.into_iter().filter(used).collect();
    let names = Vec::from_iter(bases.iter().map(|basis| basis.name()));
    let headings = [&["problem", "cases", "distinct"], &names[..], &["max", "cases/s", "answers"]];
    let mut table = Table::new(&headings.concat());
    for Verified { name, tally, cases_per_second, .. } in verified {
        let about = if tally.distinct_is_exact() { "" } else { "~" };
        let mut row = vec![name.clone(), grouped(tally.cases)];
        row.push(format!("{about}{}", grouped(tally.distinct())));
        row.extend(bases.iter().map(|&basis| grouped(tally.resting_on(basis))));
        row.extend([
            grouped(tally.of_size(Size::Max)),
            grouped(*cases_per_second as u64),
            mix(tally),
        ]);
        table.row(row);
    }
    match verified.iter().map(|one| one.tally.discards).sum() {
        0 => table.render(),
        discards => {
            format!("{}The generators discarded {}.\n", table.render(), counted(discards, "draw"))
        }
    }
}

fn exhaustive_table(verified: &[&Verified]) -> String {
    let mut table = Table::new(&["problem", "inputs", "finished", "domain"]);
    for Verified { name, tally, finished, domain, .. } in verified {
        let finished = if *finished == Some(true) { "yes" } else { "no" }.to_owned();
        let domain = plain(domain.as_deref().unwrap_or_default());
        table.row([name.clone(), grouped(tally.cases), finished, domain]);
    }
    table.render()
}

fn named_caveats(Verified { name, caveats, .. }: &Verified) -> Vec<Caveat> {
    caveats
        .iter()
        .map(|caveat| caveat.kind.because(format!("{name}: {}", caveat.message)))
        .collect()
}

fn named_sources(Verified { name, sources, .. }: &Verified) -> String {
    if sources.is_empty() {
        return String::new();
    }
    sources_line(&[format!("{name}: {}", sources.join("; "))])
}

impl Outcome for Verified {
    const COUNTS: &[&str] = &["cases", "distinct", "max", "findings"];

    fn counts(&self) -> Vec<u64> {
        let tally = &self.tally;
        vec![tally.cases, tally.distinct(), tally.of_size(Size::Max), self.findings.len() as u64]
    }

    fn has_finding(&self) -> bool {
        !self.passed
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, _: &str) -> String {
        let findings = self.findings.iter().map(|record| render_record(record) + "\n");
        String::from_iter(findings) + &caveat_lines(&named_caveats(self)) + &named_sources(self)
    }
}
