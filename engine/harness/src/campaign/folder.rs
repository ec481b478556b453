//! A user's problem in a campaign: a guided search over its programs.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{Fault, Size};
use hardcase_disk::{entries, sha256};
use hardcase_package::Role;
use hardcase_run::Probe;
use serde::{Deserialize, Serialize};

use super::{Slice, Target};
use crate::assemble::Task;
use crate::search::{Budget, Entrant, Found, Guided, Rig, Scheduled, Search};
use crate::store::{Exhibit, Store, StoredFinding, load, safe_name, to_json};
use crate::suite::Contender;

/// A right program that has failed this often is known to be wrong, and makes way for the others.
const MOST_FAILURES: u64 = 3;

/// From the paths of a program and of a saved input, the command that shrinks that again.
type Reproduce = Box<dyn Fn(&Path, &Path) -> String + Sync>;

struct Folder {
    rig: Rig,
    store: Store,
    reproduce: Reproduce,
    runners: Vec<Runner>,
    corpus: PathBuf,
}

struct Runner {
    contender: Contender,
    failures: AtomicU64,
}

/// A file of the corpus.
#[derive(Serialize, Deserialize)]
struct StoredChoices {
    size: String,
    choices: Vec<i64>,
}

pub fn folder_target(
    task: &Task,
    store: &Store,
    reproduce: Reproduce,
) -> Result<Box<dyn Target>, Fault> {
    let subject = &task.rig.subject;
    subject.require_generator()?;
    subject.require_reference()?;
    let contenders = task
        .contenders(&[])?
        .into_iter()
        .filter(|contender| !matches!(contender.role(), Role::Slow | Role::Partial));
    let runners = Vec::from_iter(contenders.map(|Contender { submission, entrant }| {
        let entrant = entrant.with_probe(Probe::Coverage).unwrap_or(entrant);
        Runner { contender: Contender { submission, entrant }, failures: 0.into() }
    }));
    if runners.is_empty() {
        let name = &subject.name;
        return Err(Fault::new(format!(
            "{name} has no program to try; give it a solution, or right/ or wrong/ programs"
        )));
    }
    let corpus = store.folder(format!("choices/{}", safe_name(&subject.name)))?;
    let rig = Rig { context: task.rig.context.aside(), ..task.rig.clone() };
    Ok(Box::new(Folder { rig, store: store.clone(), reproduce, runners, corpus }))
}

impl Runner {
    fn is_open(&self) -> bool {
        self.failures.load(Relaxed)
            < if self.contender.role() == Role::Right { MOST_FAILURES } else { 1 }
    }
}

impl Folder {
    /// Stores the inputs that add coverage, in place of the `earlier` ones.
    fn keep_corpus(&self, guided: &Guided, earlier: &[PathBuf]) -> Result<(), Fault> {
        let mut kept = Vec::new();
        for (size, choices) in guided.choices() {
            let json = to_json(&StoredChoices { size: size.name().to_owned(), choices });
            let path = self.corpus.join(format!("{}.json", &sha256(&json)[..16]));
            (!path.exists()).then(|| self.store.write(&path, &json)).transpose()?;
            kept.push(path);
        }
        let outdone =
            earlier.iter().filter(|path| guided.has_tried_all_resumed() && !kept.contains(path));
        outdone.for_each(|path| _ = std::fs::remove_file(path));
        Ok(())
    }

    fn keep(
        &self,
        Runner { contender, failures }: &Runner,
        found: Found,
    ) -> Result<StoredFinding, Fault> {
        failures.fetch_add(1, Relaxed);
        let exhibit =
            Exhibit::new(&self.rig.subject, contender.entrant.name(), found, String::new());
        let mut exhibit = self.store.as_recorded(exhibit);
        let cause = exhibit.cause();
        if let Some(history) = &mut exhibit.history {
            history.reproduce =
                (self.reproduce)(&contender.submission.code.path, &self.store.path_of(&cause));
        }
        exhibit.meant_to_fail = Some(contender.role() != Role::Right);
        self.store.keep_as(&cause, exhibit)
    }
}

impl Target for Folder {
    fn name(&self) -> &str {
        &self.rig.subject.name
    }

    fn run(&self, time: Duration, seed: u64) -> Result<Option<Slice>, Fault> {
        let open = Vec::from_iter(self.runners.iter().filter(|runner| runner.is_open()));
        if open.is_empty() {
            return Ok(None);
        }
        let entrants = Vec::from_iter(open.iter().map(|runner| runner.contender.entrant.clone()));
        let files = entries(&self.corpus);
        // Another job may have just removed one.
        let stored = files.iter().filter_map(|path| load::<StoredChoices>(path).ok());
        let resumed =
            stored.filter_map(|stored| Some((Size::named(&stored.size)?, stored.choices)));
        let plain = Scheduled::new(&self.rig.subject, seed, Entrant::schedule(&entrants))?;
        let mut guided = Guided::resuming(plain, seed, resumed.collect());
        // A slice is too short to bound the shrinking of what may be the night's only finding.
        let budget = Budget { bounds_shrinking: false, ..Budget::of_time(time) };
        let report = Search { budget, ..self.rig.search("fuzz", &entrants) }.run(&mut guided)?;
        if report.found.iter().all(Option::is_none) {
            report.tally.require_evidence(&self.rig.subject)?;
        }
        self.keep_corpus(&guided, &files)?;
        let found = open
            .into_iter()
            .zip(report.found)
            .filter_map(|(runner, found)| Some(self.keep(runner, found?)));
        let coverage = vec![(report.elapsed, guided.edges() as u64)];
        Ok(Some(Slice {
            cases: report.tally.cases,
            coverage,
            findings: found.collect::<Result<_, _>>()?,
        }))
    }
}
