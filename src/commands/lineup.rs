//! What `build`, `audit` and `export` share: the programs that a suite is held against.

use hardcase_harness::suite::{Arena, Build, Built, Contender, Mutant, make_mutants};

use crate::args::{Opponents, Suite};
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{BAD, Console, Progress, excerpt, plain};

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

    /// Runs `work` on the arena, and shows what it is doing.
    pub fn enter<T>(
        &self,
        opened: &Opened,
        opponents: &Opponents,
        work: impl FnOnce(Arena) -> T,
    ) -> T {
        let progress = Progress::waiting(&opened.subject.name);
        let (subject, contenders, mutants) =
            (&opened.subject, &self.contenders[..], &self.mutants[..]);
        work(Arena {
            subject,
            plain: &opened.plain,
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
        let built = self.enter(opened, &suite.opponents, |arena| {
            Build { arena, most_tests, search_time, earlier_killers }.run()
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

/// Right programs that fail, and others that do not.
pub fn troubles(built: &Built) -> String {
    let failures = built.failures.iter().map(|(program, test, finding)| {
        let what = plain(&format!("{program} should pass, but on {test}: {}", finding.reason));
        format!(
            "{BAD}{}{BAD:#}: {what}\n{}",
            finding.verdict.name(),
            excerpt("input", &finding.input, 0)
        )
    });
    let survivors =
        built.survivors.iter().map(|it| format!("{BAD}survives{BAD:#}: {}\n", plain(it)));
    let advice = (!built.survivors.is_empty()).then(|| {
        "Search for longer with --time, or write a family that defeats it. `audit` shows its \
         times.\n"
            .to_owned()
    });
    failures.chain(survivors).chain(advice).collect()
}
