//! `build`: a hard suite.

use std::fmt::Write;
use std::time::Instant;

use hardcase_harness::suite::{Build, Built, Contender, Field, Mutant, Shelf, make_mutants};
use serde_json::json;

use super::Status;
use crate::args::{self, Opponents, Suite};
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{BAD, Console, GOOD, Progress, Table, grouped, plain};

/// The programs that a suite is held against, built.
pub struct Lineup {
    pub contenders: Vec<Contender>,
    pub mutants: Vec<Mutant>,
}

impl Lineup {
    pub fn new(
        opened: &Opened,
        opponents: &Opponents,
        with_mutants: bool,
        console: &Console,
    ) -> Result<Self> {
        let (jobs, most) = (opponents.jobs.count(), opponents.most_mutants);
        let contenders = opened.contenders(&opponents.against, jobs, console)?;
        let _progress = Progress::waiting("building mutants");
        let mutants = if with_mutants {
            make_mutants(&contenders, most, opponents.seed, jobs)?
        } else {
            Vec::new()
        };
        Ok(Self { contenders, mutants })
    }

    /// Runs `work` on the field, and shows what it is doing.
    pub fn enter<T>(
        &self,
        opened: &Opened,
        opponents: &Opponents,
        work: impl FnOnce(Field) -> T,
    ) -> T {
        let progress = Progress::waiting(&opened.subject.name);
        let (subject, contenders, mutants) =
            (&opened.subject, &self.contenders[..], &self.mutants[..]);
        work(Field {
            subject,
            contenders,
            mutants,
            seed: opponents.seed,
            jobs: opponents.jobs.count(),
            watch: &|doing| progress.say(doing),
        })
    }

    pub fn build(
        &self,
        opened: &Opened,
        suite: &Suite,
        earlier_killers: Vec<Vec<u8>>,
        console: &Console,
    ) -> Result<Built> {
        opened.subject.require_reference()?;
        let (most_tests, search_time) = (suite.most_tests, suite.opponents.time);
        let built = self.enter(opened, &suite.opponents, |field| {
            Build { field, most_tests, search_time, earlier_killers }.run()
        })?;
        if built.unanswered > 0 {
            console.warn(&format!(
                "{} inputs were past the oracle's reach, and were left out; give a --solution",
                built.unanswered
            ));
        }
        if built.tests.is_empty() {
            return Err(Error::new(format!(
                "{} has no generator and no tests of its own",
                opened.subject.name
            )));
        }
        Ok(built)
    }
}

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
            let why = test.why.iter().take(2).cloned().chain(more).collect::<Vec<_>>().join("; ");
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
        let failures = built.failures.iter().map(|(program, test, it)| json!({ "program": program, "test": test, "verdict": it.verdict.name(), "reason": it.reason }));
        json!({
            "seed": opponents.seed, "seconds": seconds, "written": written,
            "tests": Vec::from_iter(built.tests.iter().map(|it| &it.name)),
            "survivors": built.survivors, "failures": Vec::from_iter(failures),
            "mutants": Vec::from_iter(lineup.mutants.iter().map(|it| &it.id)), "surviving_mutants": built.surviving_mutants,
        })
    });
    Ok(Status::finding_if(!written || !built.survivors.is_empty()))
}

/// Right programs that fail, and others that do not.
pub fn troubles(built: &Built) -> String {
    let failures = built.failures.iter().map(|(program, test, finding)| {
        let what = plain(&format!("{program} should pass, but on {test}: {}", finding.reason));
        format!(
            "{BAD}{}{BAD:#}: {what}\n{}",
            finding.verdict.name(),
            crate::ui::excerpt("input", &finding.input, 0)
        )
    });
    failures
        .chain(
            built
                .survivors
                .iter()
                .map(|program| format!("{BAD}survives{BAD:#}: {}\n", plain(program))),
        )
        .collect()
}
