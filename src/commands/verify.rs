//! `verify`: solvers against oracles, planted answers and relations.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Schedule, Size, Subject};
use hardcase_harness::{Caveat, Hunt, Inputs, Report, Tally};
use serde_json::{Value, json};

use super::{Status, caveats_of, findings};
use crate::args::Verify;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::state::Run;
use crate::ui::{
    BAD, Console, Exhibit, GOOD, Progress, Table, caveat_lines, caveats_in_brief, caveats_json,
    grouped, plain, shell_line, tally_json,
};

/// Shared among the problems.
const USUAL_TIME: Duration = Duration::from_secs(3);
/// For each problem, in case its tiny domain is not tiny.
const USUAL_TIME_TO_ENUMERATE: Duration = Duration::from_secs(60);

struct Verified<'a> {
    subject: &'a Subject,
    report: Report,
    /// Stated when the run was exhaustive.
    domain: Option<String>,
    exhibit: Option<Exhibit<'a>>,
    caveats: Vec<Caveat>,
}

pub fn run(subjects: &[Opened], args: &Verify, console: &Console) -> Result<Status> {
    let (seed, started) = (args.search.choose_seed(), Instant::now());
    let verified = subjects
        .iter()
        .map(|opened| verify(opened, &opened.subject, args, seed, subjects.len() as u32, console));
    let mut verified = verified.collect::<Result<Vec<_>>>()?;
    for exhibit in verified.iter_mut().filter_map(|it| it.exhibit.as_mut()) {
        findings::save(std::slice::from_mut(exhibit), None, console);
    }
    let counts = verified
        .iter()
        .map(|it| (&*it.subject.name, it.report.tally.cases, it.report.elapsed.as_secs_f64()));
    Run::note_shard("verify", args.shard, counts)?;
    let seconds = started.elapsed().as_secs_f64();
    let cases: u64 = verified.iter().map(|it| it.report.tally.cases).sum();
    let exhibits = || verified.iter().filter_map(|it| it.exhibit.as_ref());
    let caveats = Vec::from_iter(verified.iter().flat_map(|one| {
        one.caveats
            .iter()
            .map(|caveat| caveat.kind.because(format!("{}: {}", one.subject.name, caveat.message)))
    }));

    let page = || {
        let mut page = if args.exhaustive { exhaustive_table(&verified) } else { table(&verified) };
        page += &caveat_lines(&caveats);
        page.extend(exhibits().map(|exhibit| format!("\n{}", exhibit.render())));
        let _ = match exhibits().count() {
            0 => write!(page, "\n{GOOD}no disagreement{GOOD:#}"),
            failed => write!(page, "\n{BAD}{failed} of {} failed{BAD:#}", verified.len()),
        };
        let seed = if args.exhaustive { String::new() } else { format!(", seed {seed}") };
        format!(
            "{page} in {} cases, {seconds:.1} s{seed}{}\n",
            grouped(cases),
            caveats_in_brief(&caveats)
        )
    };
    console.result(page, || {
        json!({
            "seed": seed,
            "cases": cases,
            "seconds": seconds,
            "finished": args.exhaustive.then(|| verified.iter().all(|it| it.report.finished)),
            "problems": Vec::from_iter(verified.iter().map(as_json)),
            "caveats": caveats_json(&caveats),
            "findings": Vec::from_iter(exhibits().map(Exhibit::json)),
        })
    });
    Ok(Status::after_search(exhibits().next().is_some(), true))
}

fn verify<'a>(
    opened: &'a Opened,
    subject: &'a Subject,
    args: &Verify,
    seed: u64,
    sharers: u32,
    console: &Console,
) -> Result<Verified<'a>> {
    let Opened { typed, solution, plain: plain_subject, .. } = opened;
    let (search, solver) = (&args.search, subject.require_solver()?);
    let generator = subject.require_generator()?;
    let oracle = subject.require_oracle()?;
    let in_process = solution.is_none() && !generator.is_program() && !oracle.is_program();
    let usual = if in_process { Schedule::IN_PROCESS } else { Schedule::PROGRAM };
    let schedule = search.size.map_or(usual, Schedule::only);
    let (inputs, usual_time, domain) = if args.exhaustive {
        let domain = generator.tiny_domain().ok_or_else(|| {
            Error::new(format!("the inputs of {} cannot be enumerated", subject.name))
        })?;
        (Inputs::Exhaustive, USUAL_TIME_TO_ENUMERATE * sharers, Some(domain))
    } else {
        (Inputs::Random { seed, schedule }, USUAL_TIME, None)
    };
    let time = search.time_or(usual_time).map(|time| time / sharers);

    let progress = Progress::new(&subject.name, time.filter(|_| !args.exhaustive), search.cases);
    let mut report = Hunt {
        subject,
        programs: &[solver],
        inputs,
        shard: args.shard.unwrap_or_default(),
        jobs: search.jobs.count(),
        most_cases: search.cases,
        time,
        // Left to itself, a run always gets as far as full-size inputs.
        least_cases: if search.time.is_none() && in_process {
            subject.stored_inputs() + schedule.first_round()
        } else {
            1
        },
        watch: &|cases| progress.cases(cases),
    }
    .run()?;
    drop(progress);

    let Some(found) = report.found.pop().flatten() else {
        let caveats = caveats_of(opened, &report)?;
        return Ok(Verified { subject, report, domain, exhibit: None, caveats });
    };
    let mut words = vec!["verify".to_owned(), typed.clone()];
    if args.exhaustive {
        words.push("--exhaustive".to_owned());
    } else {
        words.extend([
            "--seed".into(),
            seed.to_string(),
            "--cases".into(),
            (found.index + 1).to_string(),
        ]);
        words.extend(search.size.map(|size| format!("--size={}", size.name())));
    }
    let reproduce = shell_line(words.into_iter().chain(args.overrides.flags()));
    let exhibit = match solution {
        Some(program) => findings::examine([subject, plain_subject], program, found, reproduce)?,
        None => Some(findings::shrink(subject, solver, found, reproduce)),
    };
    if exhibit.is_none() && !std::ptr::eq(subject, plain_subject) {
        console.warn(&format!(
            "{} failed, but not in a plain run; trying again with those",
            solver.name()
        ));
        return verify(opened, plain_subject, args, seed, sharers, console);
    }
    let caveats = if exhibit.is_none() { caveats_of(opened, &report)? } else { Vec::new() };
    Ok(Verified { subject, report, domain, exhibit, caveats })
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
    let used = |basis: &Basis| verified.iter().any(|it| it.report.tally.resting_on(*basis) > 0);
    let bases: Vec<_> = Basis::ALL.into_iter().filter(used).collect();
    let names = Vec::from_iter(bases.iter().map(|basis| basis.name()));
    let headings = [&["problem", "cases", "distinct"], &names[..], &["max", "cases/s", "answers"]];
    let mut table = Table::new(&headings.concat());
    for Verified { subject, report, .. } in verified {
        let tally = &report.tally;
        let about = if tally.distinct_is_exact() { "" } else { "~" };
        let mut row = vec![subject.name.clone(), grouped(tally.cases)];
        row.push(format!("{about}{}", grouped(tally.distinct())));
        row.extend(bases.iter().map(|&basis| grouped(tally.resting_on(basis))));
        row.extend([grouped(tally.of_size(Size::Max)), grouped(rate(report) as u64), mix(tally)]);
        table.row(row);
    }
    let discards: u64 = verified.iter().map(|it| it.report.tally.discards).sum();
    let note =
        (discards > 0).then(|| format!("The generators discarded {} tries.\n", grouped(discards)));
    table.render() + &note.unwrap_or_default()
}

fn exhaustive_table(verified: &[Verified]) -> String {
    let mut table = Table::new(&["problem", "inputs", "finished", "domain"]);
    for Verified { subject, report, domain, .. } in verified {
        let finished = if report.finished { "yes" } else { "no" }.to_owned();
        let domain = plain(domain.as_deref().unwrap_or_default());
        table.row([subject.name.clone(), grouped(report.tally.cases), finished, domain]);
    }
    table.render()
}

fn as_json(Verified { subject, report, domain, exhibit, caveats }: &Verified) -> Value {
    let mut json = tally_json(&report.tally);
    json["name"] = subject.name.clone().into();
    json["passed"] = exhibit.is_none().into();
    json["seconds"] = report.elapsed.as_secs_f64().into();
    json["cases_per_second"] = rate(report).into();
    json["caveats"] = caveats_json(caveats);
    json["domain"] = domain.clone().into();
    json["finished"] = domain.as_ref().map(|_| report.finished).into();
    json
}
