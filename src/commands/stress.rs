//! `stress`: find an input on which a program fails, and shrink it.

use std::fmt::Write;
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Schedule, Size};
use hardcase_harness::Part;
use hardcase_harness::search::{Entrant, Guided, Scheduled, Search, Tally};
use hardcase_harness::store::Exhibit;
use hardcase_run::Probe;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Stress;
use crate::ui::{
    GOOD, caveat_lines, caveats_in_brief, caveats_json, exhibit_json, grouped, plain,
    render_exhibit, shell_line, tally_json,
};

const USUAL_TIME: Duration = Duration::from_secs(5);
const USUAL_GUIDED_TIME: Duration = Duration::from_secs(20);

pub fn run(app: &App, args: &Stress) -> Result<Status> {
    let assembly = app.open(&args.choice, Part::ALL)?;
    let (subject, options) = (&assembly.rig.subject, args.compile.options()?);
    let is_repeatable = subject.require_generator()?.is_repeatable();
    subject.require_reference()?;
    let entrants = args.programs.iter().map(|path| {
        let entrant = assembly.entrant(path, &options)?;
        if args.guided { with_probe(app, &entrant) } else { Ok(entrant) }
    });
    let entrants = entrants.collect::<Result<Vec<_>>>()?;

    let (seed, started) = (args.search.choose_seed(), Instant::now());
    let schedule = args.search.size.map_or(Entrant::schedule(&entrants), Schedule::only);
    let budget = args.search.budget(if args.guided { USUAL_GUIDED_TIME } else { USUAL_TIME });
    let search = Search {
        budget,
        shard: args.shard.unwrap_or_default(),
        ..assembly.rig.search("stress", &entrants)
    };
    let mut scheduled = Scheduled::new(subject, seed, schedule)?;
    let report = match args.guided {
        true => search.run(&mut Guided::new(scheduled, seed, args.search.size))?,
        false => search.run(&mut scheduled)?,
    };
    let (tally, seconds) = (&report.tally, started.elapsed().as_secs_f64());

    let (mut exhibits, mut passed) = (Vec::new(), Vec::new());
    for (entrant, found) in entrants.iter().zip(report.found.clone()) {
        let Some(found) = found else {
            passed.push(entrant.name());
            continue;
        };
        // Where the other programs decided the inputs, this one needs their company.
        let needs_company =
            args.guided || (schedule == Schedule::SLOW_START && !entrant.starts_slowly());
        let programs = if needs_company {
            entrants.iter().map(Entrant::name).collect()
        } else {
            vec![entrant.name()]
        };
        let flags = args
            .search
            .flags(seed, found.index)
            .into_iter()
            .chain(args.guided.then(|| "--guided".to_owned()));
        let again = command(args, "stress", programs.into_iter().chain(flags));
        exhibits.push(Exhibit::new(subject, entrant.name(), found, again));
    }
    let status = app.save(&mut exhibits, args.save.as_deref());
    // No seed makes such an input again, so the command starts from its file.
    for Exhibit { program, saved, history, .. } in exhibits.iter_mut().filter(|_| !is_repeatable) {
        if let Some((saved, history)) = saved.clone().zip(history.as_mut()) {
            history.reproduce = command(args, "shrink", [program.clone(), saved]);
        }
    }
    args.shard
        .map(|shard| {
            app.store.note_shard("stress", shard, [(&*subject.name, tally.cases, seconds)])
        })
        .transpose()?;
    let caveats = assembly.caveats_of(&report, &entrants)?;

    let page = || {
        let mut page: String =
            exhibits.iter().map(|exhibit| render_exhibit(exhibit) + "\n").collect();
        for name in &passed {
            let _ = writeln!(page, "{GOOD}no failure found{GOOD:#}: {}", plain(name));
        }
        let stop = if app.context.is_cancelled() { ", interrupted" } else { "" };
        let (lines, brief) = (caveat_lines(&caveats), caveats_in_brief(&caveats));
        format!("{page}{lines}{} in {seconds:.1} s, seed {seed}{stop}{brief}\n", summary(tally))
    };
    app.console.result(page, || {
        let mut json = tally_json(tally);
        json["seed"] = seed.into();
        json["seconds"] = seconds.into();
        json["interrupted"] = app.context.is_cancelled().into();
        json["passed"] = json!(passed);
        json["caveats"] = caveats_json(&caveats);
        json["findings"] = exhibits.iter().map(exhibit_json).collect();
        json
    });
    Ok(status)
}

fn with_probe(app: &App, entrant: &Entrant) -> Result<Entrant> {
    let entrant = entrant.with_probe(Probe::Coverage)?;
    if entrant.probed.is_none() {
        app.console
            .warn(&format!("only C and C++ can guide a search, so {} does not", entrant.name()));
    }
    Ok(entrant)
}

fn command(args: &Stress, name: &str, words: impl IntoIterator<Item = String>) -> String {
    let flags = args.choice.overrides.flags().into_iter().chain(args.compile.flags());
    shell_line([name.to_owned(), args.choice.problem.clone()].into_iter().chain(words).chain(flags))
}

fn summary(tally: &Tally) -> String {
    let counts = Basis::ALL.map(|basis| (tally.resting_on(basis), basis.name()));
    let counts = counts.into_iter().chain([(tally.of_size(Size::Max), "at size max")]);
    let details = counts
        .filter(|&(count, _)| count > 0)
        .map(|(count, name)| format!("{} {name}", grouped(count)));
    let details = Vec::from_iter(details).join(", ");
    let details = if details.is_empty() { details } else { format!(" ({details})") };
    format!("{} cases{details}", grouped(tally.cases))
}
