//! `stress`: find an input on which a program fails, and shrink it.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hardcase_core::{Answerer, Basis, Schedule, Size, Subject};
use hardcase_harness::{
    Corpus, Found, Guided, Hunt, Inputs, Probe, Program, Report, Request, Tally, Uncovered,
    interrupted,
};
use serde_json::json;

use super::{Status, findings};
use crate::args::Stress;
use crate::error::Result;
use crate::open::Opened;
use crate::state::Run;
use crate::ui::{
    Console, Exhibit, GOOD, Progress, caveat_lines, caveats_in_brief, caveats_json, grouped, plain,
    shell_line, tally_json,
};

const USUAL_TIME: Duration = Duration::from_secs(5);
const USUAL_GUIDED_TIME: Duration = Duration::from_secs(20);

pub fn run(opened: &Opened, args: &Stress, console: &Console) -> Result<Status> {
    let subject = &opened.subject;
    subject.require_generator()?;
    subject.require_reference()?;
    let built = args.programs.iter().map(|path| opened.program(path, &args.compile));
    let (programs, paths): (Vec<_>, Vec<_>) = built.collect::<Result<_>>()?;
    let usual = Program::schedule(&programs);
    let session = Session {
        subject,
        plain: &opened.plain,
        args,
        seed: args.search.choose_seed(),
        schedule: args.search.size.map_or(usual, Schedule::only),
        console,
    };

    let watched = args.guided.then(|| session.with_probes(&programs, &paths)).transpose()?;

    let started = Instant::now();
    let mut report = watched.map_or_else(
        || session.hunt(&programs),
        |watched| session.guided_hunt(&programs, &watched),
    )?;
    let (mut exhibits, mut passed) = (Vec::new(), Vec::new());
    for (program, found) in programs.iter().zip(std::mem::take(&mut report.found)) {
        let exhibit = found.map(|found| session.settle(program, found)).transpose()?.flatten();
        match exhibit {
            Some(exhibit) => exhibits.push(exhibit),
            None => passed.push(program),
        }
    }
    let seconds = started.elapsed().as_secs_f64();
    passed.iter().for_each(|program| session.warn_if_unsteady(program));
    let saved = findings::save(&mut exhibits, args.save.as_deref(), console);
    if !subject.require_generator()?.is_repeatable() {
        exhibits.iter_mut().for_each(|exhibit| session.reproduce_from_file(exhibit));
    }
    Run::note_shard("stress", args.shard, [(&*subject.name, report.tally.cases, seconds)])?;
    let mut caveats =
        if passed.is_empty() { Vec::new() } else { super::caveats_of(opened, &report)? };
    for program in &passed {
        if program.printed_a_bom() {
            console.warn(&format!(
                "{} prints a byte-order mark, which a judge may not forgive",
                program.name()
            ));
        }
        let basis = opened.own_basis(program.name().as_ref());
        let count = basis.map_or(0, |basis| report.tally.resting_on(basis));
        let message =
            format!("on {count} of the inputs, {} was compared only with itself", program.name());
        caveats.extend((count > 0).then(|| Uncovered::UncheckedAnswers.because(message)));
    }

    let (tally, seed) = (&report.tally, session.seed);
    let page = || {
        let mut page: String = exhibits.iter().map(|exhibit| exhibit.render() + "\n").collect();
        for program in &passed {
            let _ = writeln!(page, "{GOOD}no failure found{GOOD:#}: {}", plain(&program.name()));
        }
        page += &caveat_lines(&caveats);
        let stop = if interrupted() { ", interrupted" } else { "" };
        format!(
            "{page}{} in {seconds:.1} s, seed {seed}{stop}{}\n",
            summary(tally),
            caveats_in_brief(&caveats)
        )
    };
    console.result(page, || {
        let mut json = tally_json(tally);
        json["seed"] = seed.into();
        json["seconds"] = seconds.into();
        json["interrupted"] = interrupted().into();
        json["passed"] = json!(Vec::from_iter(passed.iter().map(|program| program.name())));
        json["caveats"] = caveats_json(&caveats);
        json["findings"] = exhibits.iter().map(Exhibit::json).collect();
        json
    });
    Ok(Status::after_search(!exhibits.is_empty(), saved))
}

fn summary(tally: &Tally) -> String {
    let counts = Basis::ALL.map(|basis| (tally.resting_on(basis), basis.name()));
    let bases = counts
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, name)| format!("{} {name}", grouped(*count)));
    let full_size =
        (tally.of_size(Size::Max) > 0).then(|| format!("{} at size max", tally.of_size(Size::Max)));
    let details: Vec<_> = bases.chain(full_size).collect();
    let details =
        if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    format!("{} cases{details}", grouped(tally.cases))
}

struct Session<'a> {
    subject: &'a Subject,
    plain: &'a Subject,
    args: &'a Stress,
    seed: u64,
    schedule: Schedule,
    console: &'a Console,
}

impl<'a> Session<'a> {
    fn hunt(&self, programs: &[Program]) -> Result<Report> {
        let search = &self.args.search;
        let time = search.time_or(USUAL_TIME);
        self.hunt_for(programs, search.cases, time, &Progress::new("stress", time, search.cases))
    }

    fn hunt_for(
        &self,
        programs: &[Program],
        most_cases: Option<u64>,
        time: Option<Duration>,
        progress: &Progress,
    ) -> Result<Report> {
        let hunt = Hunt {
            subject: self.subject,
            programs: &Vec::from_iter(programs.iter().map(|it| it as &dyn Answerer)),
            inputs: Inputs::Random { seed: self.seed, schedule: self.schedule },
            jobs: self.args.search.jobs.count(),
            shard: self.args.shard.unwrap_or_default(),
            most_cases,
            time,
            least_cases: 1,
            watch: &|cases| progress.cases(cases),
        };
        Ok(hunt.run()?)
    }

    fn with_probes(&self, programs: &[Program], paths: &[PathBuf]) -> Result<Vec<Program>> {
        let options = self.args.compile.options()?;
        let watched = programs.iter().zip(paths).map(|(program, path)| {
            Ok(program.with_probe(path, Probe::Coverage, &options)?.unwrap_or_else(|| {
                self.console.warn(&format!(
                    "only C and C++ can guide a search, so {} does not",
                    program.name()
                ));
                program.with_time_limit(program.limits().time)
            }))
        });
        watched.collect()
    }

    /// The stored inputs and a first round of plain ones come first, as they are cheap and reach
    /// the limits.
    fn guided_hunt(&self, programs: &[Program], watched: &[Program]) -> Result<Report> {
        let (search, first) = (&self.args.search, self.schedule.first_round());
        let time = search.time_or(USUAL_GUIDED_TIME);
        let progress = Progress::new("guided stress", time, search.cases);
        let mut report = self.hunt_for(
            programs,
            Some(search.cases.map_or(first, |most| most.min(first))),
            time,
            &progress,
        )?;
        let alive = watched.iter().zip(&report.found).filter(|it| it.1.is_none()).map(|it| it.0);
        let guided = Guided {
            subject: self.subject,
            programs: &Vec::from_iter(alive),
            seed: self.seed,
            jobs: search.jobs.count(),
            size: search.size,
            time: time.map(|time| time.saturating_sub(report.elapsed)),
            most_cases: search.cases.map(|most| most.saturating_sub(first)),
            watch: &|cases| progress.cases(first + cases),
        }
        .run(&mut Corpus::default())?;
        for (slot, found) in report.found.iter_mut().filter(|it| it.is_none()).zip(guided.found) {
            *slot = found.map(|found| Found { index: first + found.index, ..found });
        }
        Ok(Report { tally: report.tally.merge(guided.tally), ..report })
    }

    fn settle(&self, program: &Program, found: Found) -> Result<Option<Exhibit<'a>>> {
        let (verdict, index) = (found.finding.verdict.name(), found.index);
        if let Some(exhibit) = findings::examine(
            [self.subject, self.plain],
            program,
            found,
            self.command(program, index),
        )? {
            return Ok(Some(exhibit));
        }
        let name = program.name();
        self.console.warn(&format!(
            "{name} got `{verdict}` on input {}, but not in a plain run",
            index + 1
        ));
        if std::ptr::eq(self.subject, self.plain) {
            return Ok(None);
        }
        self.console.warn(&format!("trying {name} again, without the fork server"));
        let (session, plain) = (Session { subject: self.plain, ..*self }, [program.plain()]);
        let found = session.hunt(&plain)?.found.pop().flatten();
        found.map_or(Ok(None), |found| session.settle(&plain[0], found))
    }

    fn command(&self, program: &Program, index: u64) -> String {
        let Stress { target, compile, search, .. } = self.args;
        let mut words = vec!["stress".to_owned(), target.problem.clone(), program.name()];
        words.extend([
            "--seed".into(),
            self.seed.to_string(),
            "--cases".into(),
            (index + 1).to_string(),
        ]);
        words.extend(search.size.map(|size| format!("--size={}", size.name())));
        words.extend(self.args.guided.then(|| "--guided".to_owned()));
        // The other programs decided the inputs, so this one needs their company.
        if self.args.guided
            || (self.schedule == Schedule::SLOW_START && !program.executable().starts_slowly())
        {
            words.splice(2..3, self.args.programs.iter().map(|path| path.display().to_string()));
        }
        shell_line(words.into_iter().chain(target.overrides.flags()).chain(compile.flags()))
    }

    /// No seed makes this input again, so the command starts from its file.
    fn reproduce_from_file(&self, exhibit: &mut Exhibit) {
        let Stress { target, compile, .. } = self.args;
        let Some(saved) = exhibit.saved.clone() else { return };
        let words = ["shrink".to_owned(), target.problem.clone(), exhibit.program.clone(), saved];
        exhibit.reproduce =
            shell_line(words.into_iter().chain(target.overrides.flags()).chain(compile.flags()));
    }

    /// Several answers may be right, but a program that changes its mind deserves a mention.
    fn warn_if_unsteady(&self, program: &Program) {
        let Some(sample) = self.subject.examples("samples").first().map(|it| it.input) else {
            return;
        };
        let plain = program.plain();
        let outputs: Vec<_> = (0..3)
            .filter_map(|_| plain.run(Request::reading(sample)).ok())
            .map(|run| run.stdout)
            .collect();
        if outputs.iter().any(|output| *output != outputs[0]) {
            let name = program.name();
            self.console.warn(&format!(
                "{name} is nondeterministic: it answers differently on the same input"
            ));
        }
    }
}
