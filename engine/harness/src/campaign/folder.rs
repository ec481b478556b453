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
use crate::search::{Budget, Confirmed, Guided, Harness, Scheduled, Search, Submission};
use crate::store::{FindingRecord, Store, StoredFinding, load, safe_name, to_json};
use crate::suite::LabelledProgram;

/// A right program that has failed this often is known to be wrong, and makes way for the others.
const MOST_FAILURES: u64 = 3;

/// From the paths of a program and of a saved input, the command that shrinks that again.
type Reproduce = Box<dyn Fn(&Path, &Path) -> String + Sync>;

struct Folder {
    harness: Harness,
    store: Store,
    reproduce: Reproduce,
    runners: Vec<Runner>,
    corpus: PathBuf,
}

struct Runner {
    labelled: LabelledProgram,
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
    let subject = &task.harness.subject;
    subject.require_generator()?;
    subject.require_reference()?;
    let labelled_programs = task.labelled_programs(&[])?.into_iter().filter(|labelled| {
        !matches!(labelled.role(), Role::Slow | Role::Partial | Role::Borderline)
    });
    let runners =
        Vec::from_iter(labelled_programs.map(|LabelledProgram { listed, submission }| {
            let submission = submission.with_probe(Probe::Coverage).unwrap_or(submission);
            Runner { labelled: LabelledProgram { listed, submission }, failures: 0.into() }
        }));
    if runners.is_empty() {
        let name = &subject.name;
        return Err(Fault::new(format!(
            "{name} has no program to try; give it a solution, or right/ or wrong/ programs"
        )));
    }
    let corpus = store.folder(format!("choices/{}", safe_name(&subject.name)))?;
    let harness = Harness { context: task.harness.context.aside(), ..task.harness.clone() };
    Ok(Box::new(Folder { harness, store: store.clone(), reproduce, runners, corpus }))
}

impl Runner {
    fn is_open(&self) -> bool {
        self.failures.load(Relaxed)
            < if self.labelled.role() == Role::Right { MOST_FAILURES } else { 1 }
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
        Runner { labelled, failures }: &Runner,
        found: Confirmed,
    ) -> Result<StoredFinding, Fault> {
        failures.fetch_add(1, Relaxed);
        let record = FindingRecord::new(
            &self.harness.subject,
            labelled.submission.name(),
            found,
            String::new(),
        );
        let mut record = self.store.as_recorded(record);
        let cause = record.cause();
        if let Some(history) = &mut record.history {
            history.reproduce =
                (self.reproduce)(&labelled.listed.code.path, &self.store.path_of(&cause));
        }
        record.meant_to_fail = Some(labelled.role() != Role::Right);
        self.store.keep_as(&cause, record)
    }
}

impl Target for Folder {
    fn name(&self) -> &str {
        &self.harness.subject.name
    }

    fn run(&self, time: Duration, seed: u64) -> Result<Option<Slice>, Fault> {
        let open = Vec::from_iter(self.runners.iter().filter(|runner| runner.is_open()));
        if open.is_empty() {
            return Ok(None);
        }
        let submissions =
            Vec::from_iter(open.iter().map(|runner| runner.labelled.submission.clone()));
        let files = entries(&self.corpus);
        // Another job may have just removed one.
        let stored = files.iter().filter_map(|path| load::<StoredChoices>(path).ok());
        let resumed =
            stored.filter_map(|stored| Some((Size::named(&stored.size)?, stored.choices)));
        let plain =
            Scheduled::new(&self.harness.subject, seed, Submission::schedule(&submissions))?;
        let mut guided = Guided::resuming(plain, seed, resumed.collect());
        // A slice is too short to bound the shrinking of what may be the night's only finding.
        let budget = Budget { bounds_shrinking: false, ..Budget::of_time(time) };
        let report =
            Search { budget, ..self.harness.search("fuzz", &submissions) }.run(&mut guided)?;
        if report.found.iter().all(Option::is_none) {
            report.tally.require_evidence(&self.harness.subject)?;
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
