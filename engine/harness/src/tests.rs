//! The search and the suites, on parts that start no process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hardcase_core::{
    Answerer, Batch, Cancel, Fault, Generated, Generator, Patience, Recipe, Reply, Schedule,
    Source, Strictness, Subject, Validator, Validity, Verdict,
};
use hardcase_package::{Code, ListedProgram, Role};
use hardcase_run::{Host, Start};
use hardcase_spec::Spec;

use crate::parts::TokenChecker;
use crate::search::{
    Budget, Exhaustive, Guided, Harness, Report, Scheduled, Search, Shard, Submission,
};
use crate::store::{FindingRecord, Store, StoredFinding};
use crate::suite::{LabelledProgram, SuiteTask};
use crate::{Context, Event};

struct Answers<F>(F);

impl<F: Fn(&[i64]) -> i64 + Send + Sync> Answerer for Answers<F> {
    fn name(&self) -> String {
        "a function".to_owned()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        let words = str::from_utf8(input).unwrap().split_whitespace().skip(1);
        let values = Vec::from_iter(words.map(|word| word.parse().unwrap()));
        Ok(Reply::Answered {
            output: self.0(&values).to_string().into(),
            label: None,
            warnings: Vec::new(),
        })
    }
}

/// One spec in warm runs, and another in fresh ones.
struct ByStart([Arc<Spec>; 2]);

impl Generator for ByStart {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        Generator::generate(&*self.0[Start::current() as usize], source, recipe)
    }
}

impl Validator for ByStart {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        Validator::validate(&*self.0[Start::current() as usize], input, strictness)
    }
}

fn submission(answer: impl Fn(&[i64]) -> i64 + Send + Sync + 'static) -> Submission {
    Submission::in_process(Arc::new(Answers(answer)))
}

fn sum(values: &[i64]) -> i64 {
    values.iter().sum()
}

/// Right unless a value comes twice in a row.
fn stutters(values: &[i64]) -> i64 {
    sum(values) + i64::from(values.windows(2).any(|pair| pair[0] == pair[1]))
}

/// The sum of an array. Gives its warnings too.
fn harness(jobs: usize) -> (Harness, Arc<Mutex<Vec<String>>>) {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let told = warnings.clone();
    let sink = move |event: Event| {
        if let Event::Warning(warning) = event {
            told.lock().unwrap().push(warning.to_owned());
        }
    };
    let context = Context { host: Host::new(Cancel::default()), sink: Arc::new(sink), jobs };
    let spec = Arc::new(Spec::parse("sums", b"n: 1..500\na[n]: 1..99").unwrap());
    let subject = Subject {
        path: None,
        name: "sums".to_owned(),
        time_limit: Duration::from_secs(1),
        memory_limit: 1 << 28,
        examples: Vec::new(),
        generator: Some(spec.clone()),
        validator: Some(spec.clone()),
        solver: None,
        oracle: Some(submission(sum).answerer),
        checker: Arc::new(TokenChecker::new(Default::default(), context.clone())),
        protocol: Arc::new(Batch),
    };
    (
        Harness {
            context,

            subject,
            spec: Some(spec),
            is_learned: false,
            solution: None,
            first_solution: None,
            literals: Arc::default(),
            has_a_referee: false,
            unsound: Vec::new(),
            shortfalls: Arc::default(),
            unvalidated: None,
        },
        warnings,
    )
}

fn scheduled(harness: &Harness) -> Scheduled {
    Scheduled::new(&harness.subject, 1, Schedule::PROGRAM).unwrap()
}

fn search(harness: &Harness, submissions: &[Submission], cases: u64) -> Report {
    let budget = Budget { cases: Some(cases), ..Budget::default() };
    Search { budget, ..harness.search("", submissions) }.run(&mut scheduled(harness)).unwrap()
}

fn inputs(report: &Report) -> Vec<Option<&str>> {
    let found = report.found.iter().map(Option::as_ref);
    found.map(|found| str::from_utf8(&found?.shrunk.finding.input).ok()).collect()
}

#[test]
fn each_submission_gets_its_own_smallest_failure_at_any_jobs() {
    let submissions =
        [submission(stutters), submission(sum), submission(|values| sum(values).min(150))];
    let [one, many] = [1, 5].map(|jobs| search(&harness(jobs).0, &submissions, 900));
    assert_eq!(inputs(&one), [Some("2\n1 1\n"), None, Some("2\n52 99\n")]);
    assert_eq!(format!("{:?}", one.found), format!("{:?}", many.found));
    assert_eq!((one.tally.cases, many.tally.cases), (900, 900));
}

#[test]
fn an_early_full_size_failure_is_reported_only_if_no_small_one_comes() {
    let (harness, submissions) =
        (harness(2).0, [submission(|values| sum(values) + i64::from(values.len() > 6))]);
    let first_seen = |cases| {
        search(&harness, &submissions, cases).found[0]
            .as_ref()
            .map(|found| found.shrunk.original_bytes)
    };
    assert_eq!(first_seen(10), None);
    assert!(first_seen(11) > Some(1_000) && first_seen(900) < Some(50));
}

#[test]
fn shards_of_an_enumeration_add_up_and_say_whether_they_finished() {
    let (harness, submissions) = (harness(3).0, [submission(sum)]);
    let run = |shard, cases| {
        let search = Search {
            shard,
            budget: Budget { cases, ..Budget::default() },
            ..harness.search("", &submissions)
        };
        let report = search.run(&mut Exhaustive::new(shard)).unwrap();
        (report.tally.cases, report.finished)
    };
    let all = 3 + 9 + 27;
    assert_eq!(
        [all, all - 1].map(|cases| run(Shard::default(), Some(cases))),
        [(all, true), (all - 1, false)]
    );
    assert_eq!([0, 1].map(|index| run(Shard { index, count: 2 }, None)), [(20, true), (19, true)]);
}

#[test]
fn a_failure_that_only_warm_parts_show_is_searched_for_again() {
    let (mut harness, warnings) = harness(1);
    let strict = Spec::parse("", b"n: 1..5\na[n]: 1..99\nrequire a[1] > 1").unwrap();
    let parts = Arc::new(ByStart([harness.spec.clone().unwrap(), Arc::new(strict)]));
    harness.subject.generator = Some(parts.clone());
    harness.subject.validator = Some(parts);
    let report =
        search(&harness, &[submission(|values| sum(values) + i64::from(values[0] == 1))], 50);
    assert_eq!((inputs(&report), report.tally.cases), (vec![None], 50));
    assert!(warnings.lock().unwrap()[0].contains("not in a plain run"));
}

#[test]
fn an_submission_that_changes_its_mind_is_called_unstable() {
    let calls = AtomicU64::new(0);
    let moody = submission(move |values| sum(values) + (calls.fetch_add(1, Relaxed) % 2) as i64);
    let found = search(&harness(1).0, &[moody], 9).found.remove(0).unwrap();
    assert_eq!(found.shrunk.finding.verdict, Verdict::Unstable);
}

#[test]
fn cancelling_keeps_what_was_found_and_time_bounds_shrinking() {
    let (harness, calls) = (harness(1).0, AtomicU64::new(0));
    let cancel = harness.context.cancel().clone();
    let impatient = submission(move |values| {
        (calls.fetch_add(1, Relaxed) == 60).then(|| cancel.cancel());
        sum(values)
    });
    let report = search(&harness, &[submission(|_| 0), impatient], u64::MAX);
    assert_eq!(report.tally.cases, 61);
    assert!(report.found[0].as_ref().unwrap().notes[0].starts_with("interrupted"));

    let (harness, submissions) = (self::harness(1).0, [submission(|_| 0)]);
    let hurried =
        Search { budget: Budget::of_time(Duration::ZERO), ..harness.search("", &submissions) };
    let found = hurried.run(&mut scheduled(&harness)).unwrap().found.remove(0).unwrap();
    assert_eq!(
        (found.shrunk.runs, &*found.notes[0]),
        (0, "the time ran out: this is the best so far")
    );
}

#[test]
fn resumed_choices_are_tried_first_and_shrunk_through() {
    let (mut harness, submissions) =
        (harness(2).0, [submission(|values| sum(values) + i64::from(values.contains(&77)))]);
    harness.subject.validator = None;
    let resumed = vec![(hardcase_core::Size::Small, vec![0, 3, 0, 5, 77, 6])];
    let report = harness
        .search("", &submissions)
        .run(&mut Guided::resuming(scheduled(&harness), 1, resumed))
        .unwrap();
    assert_eq!(
        (report.found[0].as_ref().unwrap().index, inputs(&report)),
        (0, vec![Some("1\n77\n")])
    );
}

#[test]
fn a_suite_kills_what_it_can_and_names_the_rest() {
    let harness = harness(2).0;
    let labelled = |role, submission| LabelledProgram {
        listed: ListedProgram { role, code: Code::at("p".as_ref()) },
        submission,
    };
    let rare = submission(|values| sum(values) + i64::from(values == [3, 1, 2]));
    let suite_task = |labelled_programs| SuiteTask {
        families: &[],
        scoring: None,
        harness: &harness,
        labelled_programs,
        mutants: Vec::new(),
        seed: 0,
        search_time: Duration::from_secs(60),
    };
    let built =
        suite_task(vec![labelled(Role::Right, submission(sum)), labelled(Role::Wrong, rare)])
            .build(5, &[])
            .unwrap();
    assert_eq!((built.tests.len(), built.survivors.len(), built.failures.len()), (5, 0, 0));
    assert!(built.tests.iter().any(|test| test.input == b"3\n3 1 2\n"));
    assert_eq!(
        suite_task(vec![labelled(Role::Right, submission(stutters))])
            .build(40, &[])
            .unwrap()
            .failures
            .len(),
        1
    );
}

#[test]
fn a_stored_finding_comes_back_byte_for_byte() {
    let (harness, folder) = (harness(1).0, tempfile::tempdir().unwrap());
    let found = search(&harness, &[submission(stutters)], 99).found.remove(0).unwrap();
    let mut record =
        FindingRecord::new(&harness.subject, "a.py".to_owned(), found, "again".to_owned());
    record.finding.input.push(0xFF);
    record.finding.expected.as_mut().unwrap().answer.push(0xFE);
    let kept = Store { root: folder.path().to_owned() }.keep(&record).unwrap();
    let loaded = StoredFinding::load(&kept.path).unwrap().record;
    assert_eq!((loaded.finding, &*loaded.history.unwrap().reproduce), (record.finding, "again"));
}

#[test]
fn no_trial_is_warm_within_fresh_work() {
    let harness = harness(1).0;
    let fails_warm = submission(|values| sum(values) + i64::from(Start::current() == Start::Warm));
    let verdict = || {
        let trial = harness.judge().trial(&*fails_warm.answerer, b"1\n7\n", None, Start::Warm);
        trial.unwrap().verdict()
    };
    assert_eq!((verdict(), Start::Fresh.during(verdict)), (Some(Verdict::WrongAnswer), None));
}
