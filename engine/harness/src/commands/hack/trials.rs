//! One submission's way through the stored tests, the tests that have exposed others, and the pool.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use hardcase_core::{Basis, Batch, Fault, Finding, Reference, Subject, Verdict, counted, lock};
use hardcase_disk::sha256;
use hardcase_package::{load_test, suite_tests};
use hardcase_run::{BuildOptions, Start};

use super::majority::{LEAST_MEMBERS, MOST_MEMBERS, Majority};
use super::pool::{self, Pool, Test};
use crate::Task;
use crate::parts::OnlyAnswered;
use crate::search::{Budget, Caveat, Harness, Submission, Uncovered};
use crate::store::hacks::{Hacks, Progress, Standing};

/// One that is exposed already is not run on a longer test, which could only save a test.
const LONGEST_FOR_THE_EXPOSED: usize = 16 << 10;
/// A submission gets this many times as long as the pool took to make.
const TIMES_THE_BUDGET: u32 = 3;
const TIME_TO_SHRINK: Duration = Duration::from_secs(4);
/// After this many failures that could not be settled, a submission's search ends.
const MOST_DOUBTS: usize = 12;

pub(super) struct Entry {
    pub name: String,
    path: PathBuf,
    /// Of its sources, which copies share.
    digest: String,
    /// The same with its name, but not with where the folder lies.
    pub key: String,
}

impl Entry {
    pub(super) fn new(task: &Task, folder: &Path, path: &Path) -> Self {
        let digest =
            task.blueprint.submission(path).and_then(|code| code.digest()).unwrap_or_default();
        let key = sha256(
            format!("{} {digest}", path.strip_prefix(folder).unwrap_or(path).display()).as_bytes(),
        );
        Self { name: path.display().to_string(), path: path.to_owned(), digest, key }
    }
}

pub(super) struct Trials<'a> {
    task: &'a Task,
    options: &'a BuildOptions,
    ledger: &'a Hacks,
    /// It tells only its warnings, and has one job.
    harness: Harness,
    /// The shortest first.
    stored: Vec<Test>,
    /// It doubts an input of a guessed format on which many of its members fail.
    panel: Option<Arc<Majority>>,
    seed: u64,
    budget: Budget,
    /// It is not made where every submission has been searched.
    pool: OnceLock<Result<Pool, Fault>>,
    /// Each is named by its hash.
    killers: Mutex<Vec<Arc<Test>>>,
    /// The first doubt about each submission that has one.
    unsettled: Mutex<BTreeMap<String, String>>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        task: &'a Task,
        options: &'a BuildOptions,
        ledger: &'a Hacks,
        suite: Option<&Path>,
        entries: &[Entry],
        seed: u64,
        budget: Budget,
    ) -> Result<Self, Fault> {
        let harness = Harness { context: task.harness.context.aside(), ..task.harness.clone() };
        harness.judge().require_sound_references()?;
        let killers = ledger
            .killers()?
            .into_iter()
            .map(|(name, input, answer)| Arc::new(Test { name, input, answer }));
        let (killers, stored) =
            (Mutex::new(killers.collect()), stored_tests(&harness.subject, suite)?);
        let (panel, pool, unsettled) = Default::default();
        let mut trials = Self {
            task,
            options,
            ledger,
            harness,
            stored,
            panel,
            seed,
            budget,
            pool,
            killers,
            unsettled,
        };
        let subject = &task.harness.subject;
        let has_reference = subject.require_reference().is_ok();
        if !has_reference {
            let panel = Arc::new(trials.seat_a_panel(entries)?);
            if panel.members.len() < LEAST_MEMBERS {
                let why = format!(
                    "{}, or {LEAST_MEMBERS} different submissions that pass the stored tests",
                    subject.lacks("oracle or solution", "--oracle or --solution")
                );
                return Err(Fault::new(why));
            }
            let protocol = Arc::new(OnlyAnswered(Arc::new(Batch)));
            trials.harness =
                trials.harness.with(Subject { solver: Some(panel), protocol, ..subject.clone() });
        } else if subject.validator.as_ref().is_some_and(|format| format.doubt().is_some())
            && !task.harness.has_a_referee
        {
            trials.panel = Some(Arc::new(trials.seat_a_panel(entries)?))
                .filter(|panel| panel.members.len() > LEAST_MEMBERS);
        }
        Ok(trials)
    }

    /// Their hashes decide, so that every shard has the same.
    fn seat_a_panel(&self, entries: &[Entry]) -> Result<Majority, Fault> {
        self.task.harness.context.say("choosing a panel of submissions");
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| &entry.digest);
        entries.dedup_by_key(|entry| &entry.digest);
        let mut members = Vec::new();
        for entry in entries {
            if let Ok(submission) = self.build(entry)
                && matches!(self.stored_failure(&submission), Ok(None))
            {
                members.extend(submission.program.map(|program| program.with_hash_seed(0)));
            }
            self.harness.context.cancel().check()?;
            if members.len() == MOST_MEMBERS {
                break;
            }
        }
        Ok(Majority { members, checker: self.harness.subject.checker.clone() })
    }

    fn build(&self, entry: &Entry) -> Result<Submission, Fault> {
        Ok(self.task.enter(&self.task.blueprint.submission(&entry.path)?, self.options)?)
    }

    fn failure(&self, submission: &Submission, test: &Test) -> Result<Option<Finding>, Fault> {
        let trial = self.harness.judge().confirmed(
            &*submission.answerer,
            &test.input,
            Some(test.answer.clone()),
        );
        Ok(trial?.into_finding())
    }

    fn stored_failure(&self, submission: &Submission) -> Result<Option<(&Test, Finding)>, Fault> {
        let failures = self
            .stored
            .iter()
            .map(|test| Ok(self.failure(submission, test)?.map(|finding| (test, finding))));
        failures.filter_map(Result::transpose).next().transpose()
    }

    pub(super) fn killers(&self) -> Vec<Test> {
        lock(&self.killers).iter().map(|test| Test::clone(test)).collect()
    }

    pub(super) fn caveats(&self) -> Vec<Caveat> {
        let mut all = self
            .pool
            .get()
            .into_iter()
            .flatten()
            .flat_map(|(_, caveats)| caveats.clone())
            .collect::<Vec<_>>();
        let unsettled = lock(&self.unsettled);
        all.extend(unsettled.first_key_value().map(|(first, doubt)| {
            let count = counted(unsettled.len() as u64, "submission");
            Uncovered::UncheckedAnswers.because(format!("{count} failed on inputs that may be illegal or could not be judged, such as {first}: {doubt}"))
        }));
        all
    }

    /// Unless that has been done. Whatever goes wrong with one submission is only its own result.
    pub(super) fn search(&self, entry: &Entry) -> Result<(), Fault> {
        if self.ledger.progress(&entry.key)?.is_some() {
            return Ok(());
        }
        let mut progress = Progress::new(&entry.name);
        let stored = self
            .build(entry)
            .and_then(|submission| Ok((self.stored_failure(&submission)?, submission)));
        match stored {
            Err(fault) => {
                (progress.standing, progress.failure) =
                    (Standing::CannotBeBuilt, Some((None, fault.message)))
            }
            Ok((Some((test, finding)), _)) => {
                (progress.standing, progress.stored_test) =
                    (Standing::FailsAStoredTest, Some(test.name.clone()));
                progress.failure = Some(in_words(&finding));
            }
            Ok((None, submission)) => {
                self.try_the_killers(&submission, &mut progress);
                if progress.standing == Standing::Passes {
                    self.try_the_pool(&submission, &mut progress)?;
                }
            }
        }
        self.harness.context.cancel().check()?;
        self.ledger.keep(&entry.key, &progress)
    }

    /// Tries the tests that were found after its own turn.
    pub(super) fn catch_up(&self, entry: &Entry) -> Result<(), Fault> {
        let Some(mut progress) = self.ledger.progress(&entry.key)? else { return Ok(()) };
        if self.untried(&progress).is_empty() {
            return Ok(());
        }
        if let Ok(submission) = self.build(entry) {
            self.try_the_killers(&submission, &mut progress);
        }
        self.harness.context.cancel().check()?;
        self.ledger.keep(&entry.key, &progress)
    }

    /// The shortest first.
    fn untried(&self, progress: &Progress) -> Vec<Arc<Test>> {
        let longest = match progress.standing {
            Standing::Passes => usize::MAX,
            Standing::Exposed => LONGEST_FOR_THE_EXPOSED,
            Standing::FailsAStoredTest | Standing::CannotBeBuilt => return Vec::new(),
        };
        let mut all = lock(&self.killers).clone();
        all.retain(|test| test.input.len() <= longest && !progress.has_tried(&test.name));
        all.sort_by_key(|test| test.input.len());
        all
    }

    fn try_the_killers(&self, submission: &Submission, progress: &mut Progress) {
        let mut has_timed_out = false;
        for test in self.untried(progress) {
            // Each further time limit would cost all of it again.
            let is_moot = has_timed_out
                || (progress.standing == Standing::Exposed
                    && test.input.len() > LONGEST_FOR_THE_EXPOSED);
            let failure = if is_moot { Ok(None) } else { self.failure(submission, &test) };
            let Ok(failure) = failure.inspect_err(|doubt| self.note_doubt(submission, doubt))
            else {
                continue;
            };
            has_timed_out |=
                failure.as_ref().is_some_and(|finding| finding.verdict == Verdict::TimeLimit);
            progress.note(&test.name, failure.as_ref().map(in_words));
        }
    }

    fn try_the_pool(&self, submission: &Submission, progress: &mut Progress) -> Result<(), Fault> {
        let made = self.pool.get_or_init(|| {
            let context = self.task.harness.context.clone();
            pool::make(&Harness { context, ..self.harness.clone() }, self.seed, self.budget)
        });
        let (tests, _) = made.as_ref().map_err(Clone::clone)?;
        let deadline = self.budget.time.map(|time| Instant::now() + time * TIMES_THE_BUDGET);
        let mut doubts = 0;
        for test in tests.iter().take_while(|_| deadline.is_none_or(|end| Instant::now() < end)) {
            self.harness.context.cancel().check()?;
            let trial = self.harness.judge().trial(
                &*submission.answerer,
                &test.input,
                Some(test.answer.clone()),
                Start::Warm,
            );
            if trial.is_ok_and(|trial| trial.verdict().is_none()) {
                progress.cases += 1;
                continue;
            }
            match self.settle(submission, test) {
                Ok(Some((killer, finding))) => {
                    progress.note(&killer.name, Some(in_words(&finding)));
                    return self.keep(killer);
                }
                Ok(None) => progress.cases += 1,
                Err(doubt) => {
                    self.note_doubt(submission, &doubt);
                    doubts += 1;
                }
            }
            if doubts == MOST_DOUBTS {
                break;
            }
        }
        Ok(())
    }

    fn note_doubt(&self, submission: &Submission, doubt: &Fault) {
        lock(&self.unsettled).entry(submission.name()).or_insert(doubt.message.clone());
    }

    fn keep(&self, killer: Test) -> Result<(), Fault> {
        self.ledger.keep_killer(&killer.name, &killer.input, &killer.answer)?;
        let mut killers = lock(&self.killers);
        if killers.iter().all(|known| known.name != killer.name) {
            killers.push(Arc::new(killer));
        }
        Ok(())
    }

    /// The failure, confirmed and shrunk. `None` if a fresh run passes, and an error if there is a doubt.
    fn settle(
        &self,
        submission: &Submission,
        test: &Test,
    ) -> Result<Option<(Test, Finding)>, Fault> {
        let is_guessed = self.task.caveats.iter().any(|own| own.kind == Uncovered::GuessedFormat);
        let is_believed = |input: &[u8], answer: &Reference| {
            self.panel
                .as_ref()
                .map_or(Ok(true), |panel| panel.supports(input, &answer.answer, is_guessed))
        };
        if !is_believed(&test.input, &test.answer)? {
            return Err(Fault::new("many submissions differ from the reference there"));
        }
        let shrunk = self.harness.shrink(
            submission,
            &test.input,
            &test.name,
            Budget::of_time(TIME_TO_SHRINK),
        )?;
        let Some(mut finding) = shrunk.map(|found| found.shrunk.finding) else { return Ok(None) };
        if !finding
            .expected
            .as_ref()
            .map_or(Ok(false), |answer| is_believed(&finding.input, answer))?
        {
            let whole = self.harness.confirm(submission, &test.input, Some(test.answer.clone()))?;
            let Some(whole) = whole else { return Ok(None) };
            finding = whole.shrunk.finding;
        }
        let killer =
            |answer| Test { name: sha256(&finding.input), input: finding.input.clone(), answer };
        Ok(finding.expected.clone().map(killer).map(|killer| (killer, finding)))
    }
}

fn in_words(finding: &Finding) -> (Option<String>, String) {
    (Some(finding.verdict.name().to_owned()), finding.reason.clone())
}

/// The problem's own, and those of its `suite`. One that nothing can answer is left out.
fn stored_tests(subject: &Subject, suite: Option<&Path>) -> Result<Vec<Test>, Fault> {
    let mut all = Vec::from_iter(
        subject
            .examples
            .iter()
            .map(|test| (test.path.clone(), test.input.to_vec(), test.reference())),
    );
    for files in suite.map(suite_tests).transpose()?.unwrap_or_default() {
        let (input, answer) =
            (load_test(&files.input)?, files.answer.as_deref().map(load_test).transpose()?);
        if all.iter().all(|(_, known, _)| *known != input) && subject.unfair(&input)?.is_none() {
            let answer = answer.map(|answer| Reference { answer, basis: Basis::Stored });
            all.push((files.input.display().to_string(), input, answer));
        }
    }
    let mut tests = Vec::new();
    for (name, input, known) in all {
        let answer = known.map_or_else(|| subject.reference(&input), |known| Ok(Some(known)))?;
        tests.extend(answer.map(|answer| Test { name, input, answer }));
    }
    tests.sort_by_key(|test| test.input.len());
    Ok(tests)
}
