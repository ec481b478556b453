//! `verify`: solvers against oracles, planted answers and relations.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Fault, Schedule, Size};
use hardcase_harness::search::{Caveat, Exhaustive, Report, Scheduled, Search, Tally};
use hardcase_harness::store::Exhibit;
use hardcase_harness::{Assembly, Part};
use serde_json::{Value, json};

use super::{App, Result, Status};
use crate::args::Verify;
use crate::ui::{
    BAD, GOOD, Table, caveat_lines, caveats_in_brief, caveats_json, exhibit_json, grouped, plain,
    render_exhibit, shell_line, tally_json,
};

/// Shared among the problems.
const USUAL_TIME: Duration = Duration::from_secs(3);
/// For each problem, in case its tiny domain is not tiny.
const USUAL_TIME_TO_ENUMERATE: Duration = Duration::from_secs(60);

struct Verified {
    name: String,
    report: Report,
    /// Stated when the run was exhaustive.
    domain: Option<String>,
    exhibit: Option<Exhibit>,
    caveats: Vec<Caveat>,
}

pub fn run(app: &App, args: &Verify) -> Result<Status> {
    let names = app.named_or_all(&args.problems);
    let opened = names.iter().map(|name| app.open_named(name, &args.overrides, Part::ALL));
    let opened = opened.collect::<Result<Vec<_>>>()?;
    let (seed, started, mut verified) = (args.search.choose_seed(), Instant::now(), Vec::new());
    for (typed, mut assembly) in names.iter().zip(opened) {
        if verified.is_empty() || !app.context.is_cancelled() {
            app.watch_for_a_hang(&mut assembly, |_| {});
            let mut one = verify(&assembly, typed, args, seed, names.len() as u32)?;
            app.save(one.exhibit.as_mut_slice(), None);
            verified.push(one);
        }
    }
    let counts = verified
        .iter()
        .map(|one| (&*one.name, one.report.tally.cases, one.report.elapsed.as_secs_f64()));
    args.shard.map(|shard| app.store.note_shard("verify", shard, counts)).transpose()?;
    let seconds = started.elapsed().as_secs_f64();
    let cases: u64 = verified.iter().map(|one| one.report.tally.cases).sum();
    let exhibits = || verified.iter().filter_map(|one| one.exhibit.as_ref());
    let caveats = Vec::from_iter(verified.iter().flat_map(|one| {
        one.caveats
            .iter()
            .map(|caveat| caveat.kind.because(format!("{}: {}", one.name, caveat.message)))
    }));

    let page = || {
        let mut page = if args.exhaustive { exhaustive_table(&verified) } else { table(&verified) };
        page += &caveat_lines(&caveats);
        page.extend(exhibits().map(|exhibit| format!("\n{}", render_exhibit(exhibit))));
        let _ = match exhibits().count() {
            0 => write!(page, "\n{GOOD}no disagreement{GOOD:#}"),
            failed => write!(page, "\n{BAD}{failed} of {} failed{BAD:#}", verified.len()),
        };
        let seed = if args.exhaustive { String::new() } else { format!(", seed {seed}") };
        let seed = seed + if app.context.is_cancelled() { ", interrupted" } else { "" };
        format!(
            "{page} in {} cases, {seconds:.1} s{seed}{}\n",
            grouped(cases),
            caveats_in_brief(&caveats)
        )
    };
    app.console.result(page, || {
        json!({
            "seed": seed,
            "cases": cases,
            "seconds": seconds,
            "finished": args.exhaustive.then(|| verified.iter().all(|one| one.report.finished)),
            "problems": Vec::from_iter(verified.iter().map(as_json)),
            "caveats": caveats_json(&caveats),
            "findings": Vec::from_iter(exhibits().map(exhibit_json)),
        })
    });
    Ok(app.status(exhibits().next().is_some()))
}

fn verify(
    assembly: &Assembly,
    typed: &str,
    args: &Verify,
    seed: u64,
    sharers: u32,
) -> Result<Verified> {
    let (entrant, rig) = assembly.solution_on_trial()?;
    let (subject, name) = (&rig.subject, rig.subject.name.clone());
    let generator = subject.require_generator()?;
    subject.require_oracle()?;
    let no_domain = || Fault::new(format!("the inputs of {name} cannot be enumerated"));
    let domain =
        args.exhaustive.then(|| generator.tiny_domain().ok_or_else(no_domain)).transpose()?;
    let mut budget = args.search.budget(if args.exhaustive {
        USUAL_TIME_TO_ENUMERATE * sharers
    } else {
        USUAL_TIME
    });
    budget.time = budget.time.map(|time| time / sharers);
    let (entrants, shard) = ([entrant], args.shard.unwrap_or_default());
    let mut search = Search { budget, shard, ..rig.search(&name, &entrants) };
    let mut report = if args.exhaustive {
        search.run(&mut Exhaustive::new(shard))?
    } else {
        let mut scheduled = Scheduled::new(
            subject,
            seed,
            args.search.size.map_or(assembly.schedule(), Schedule::only),
        )?;
        // Left to itself, a run always gets as far as full-size inputs.
        if args.search.time.is_none() && assembly.is_in_process() {
            search.budget.least_cases = scheduled.first_round();
        }
        search.run(&mut scheduled)?
    };
    let caveats = assembly.caveats_of(&report, &entrants)?;
    let exhibit = report.found.pop().flatten().map(|found| {
        let inputs = if args.exhaustive {
            vec!["--exhaustive".to_owned()]
        } else {
            args.search.flags(seed, found.index)
        };
        let words = ["verify".to_owned(), typed.to_owned()].into_iter().chain(inputs);
        Exhibit::new(
            subject,
            entrants[0].name(),
            found,
            shell_line(words.chain(args.overrides.flags())),
        )
    });
    Ok(Verified { name, report, domain, exhibit, caveats })
}

fn rate(report: &Report) -> f64 {
    report.tally.cases as f64 / report.elapsed.as_secs_f64()
}

fn mix(tally: &Tally) -> String {
    let total: u64 = tally.mix().iter().map(|(_, count)| count).sum();
    let share = |(label, count)| format!("{:.0}% {label}", 100.0 * count as f64 / total as f64);
    tally.mix().into_iter().map(share).collect::<Vec<_>>().join(", ")
}

fn table(verified: &[Verified]) -> String {
    let used = |basis: &Basis| verified.iter().any(|one| one.report.tally.resting_on(*basis) > 0);
    let bases: Vec<_> = Basis::ALL.into_iter().filter(used).collect();
    let names = Vec::from_iter(bases.iter().map(|basis| basis.name()));
    let headings = [&["problem", "cases", "distinct"], &names[..], &["max", "cases/s", "answers"]];
    let mut table = Table::new(&headings.concat());
    for Verified { name, report, .. } in verified {
        let tally = &report.tally;
        let about = if tally.distinct_is_exact() { "" } else { "~" };
        let mut row = vec![name.clone(), grouped(tally.cases)];
        row.push(format!("{about}{}", grouped(tally.distinct())));
        row.extend(bases.iter().map(|&basis| grouped(tally.resting_on(basis))));
        row.extend([grouped(tally.of_size(Size::Max)), grouped(rate(report) as u64), mix(tally)]);
        table.row(row);
    }
    let discards: u64 = verified.iter().map(|one| one.report.tally.discards).sum();
    let note =
        (discards > 0).then(|| format!("The generators discarded {} tries.\n", grouped(discards)));
    table.render() + &note.unwrap_or_default()
}

fn exhaustive_table(verified: &[Verified]) -> String {
    let mut table = Table::new(&["problem", "inputs", "finished", "domain"]);
    for Verified { name, report, domain, .. } in verified {
        let finished = if report.finished { "yes" } else { "no" }.to_owned();
        let domain = plain(domain.as_deref().unwrap_or_default());
        table.row([name.clone(), grouped(report.tally.cases), finished, domain]);
    }
    table.render()
}

fn as_json(Verified { name, report, domain, exhibit, caveats }: &Verified) -> Value {
    let mut json = tally_json(&report.tally);
    json["name"] = name.clone().into();
    json["passed"] = exhibit.is_none().into();
    json["seconds"] = report.elapsed.as_secs_f64().into();
    json["cases_per_second"] = rate(report).into();
    json["caveats"] = caveats_json(caveats);
    json["domain"] = domain.clone().into();
    json["finished"] = domain.as_ref().map(|_| report.finished).into();
    json
}
