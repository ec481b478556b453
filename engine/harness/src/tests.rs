//! The search and the suites, on parts that start no process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hardcase_core::{
    Answerer, Batch, Cancel, Fault, Generated, Generator, Patience, Recipe, Reply, Schedule,
    Source, Strictness, Subject, Validator, Validity, Verdict,
};
use hardcase_package::{Code, Role, Submission};
use hardcase_run::{Host, Start};
use hardcase_spec::Spec;

use crate::parts::TokenChecker;
use crate::search::{Budget, Entrant, Exhaustive, Guided, Report, Rig, Scheduled, Search, Shard};
use crate::store::{Exhibit, Store, StoredFinding};
use crate::suite::{Arena, Contender};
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

fn entrant(answer: impl Fn(&[i64]) -> i64 + Send + Sync + 'static) -> Entrant {
    Entrant::in_process(Arc::new(Answers(answer)))
}

fn sum(values: &[i64]) -> i64 {
    values.iter().sum()
}

/// Right unless a value comes twice in a row.
fn stutters(values: &[i64]) -> i64 {
    sum(values) + i64::from(values.windows(2).any(|pair| pair[0] == pair[1]))
}

/// The sum of an array. Gives its warnings too.
fn rig(jobs: usize) -> (Rig, Arc<Mutex<Vec<String>>>) {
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
        oracle: Some(entrant(sum).answerer),
        checker: Arc::new(TokenChecker::new(Default::default(), context.clone())),
        protocol: Arc::new(Batch),
    };
    (
        Rig {
            context,

            subject,
            spec: Some(spec),
            is_learned: false,
            solution: None,
            unsound: Vec::new(),
            shortfalls: Arc::default(),
        },
        warnings,
    )
}

fn scheduled(rig: &Rig) -> Scheduled {
    Scheduled::new(&rig.subject, 1, Schedule::PROGRAM).unwrap()
}

fn search(rig: &Rig, entrants: &[Entrant], cases: u64) -> Report {
    let budget = Budget { cases: Some(cases), ..Budget::default() };
    Search { budget, ..rig.search("", entrants) }.run(&mut scheduled(rig)).unwrap()
}

fn inputs(report: &Report) -> Vec<Option<&str>> {
    let found = report.found.iter().map(Option::as_ref);
    found.map(|found| str::from_utf8(&found?.shrunk.finding.input).ok()).collect()
}

#[test]
fn each_entrant_gets_its_own_smallest_failure_at_any_jobs() {
    let entrants = [entrant(stutters), entrant(sum), entrant(|values| sum(values).min(150))];
    let [one, many] = [1, 5].map(|jobs| search(&rig(jobs).0, &entrants, 900));
    assert_eq!(inputs(&one), [Some("2\n1 1\n"), None, Some("2\n52 99\n")]);
    assert_eq!(format!("{:?}", one.found), format!("{:?}", many.found));
    assert_eq!((one.tally.cases, many.tally.cases), (900, 900));
}

#[test]
fn an_early_full_size_failure_is_reported_only_if_no_small_one_comes() {
    let (rig, entrants) = (rig(2).0, [entrant(|values| sum(values) + i64::from(values.len() > 6))]);
    let first_seen = |cases| {
        search(&rig, &entrants, cases).found[0].as_ref().map(|found| found.shrunk.original_bytes)
    };
    assert_eq!(first_seen(10), None);
    assert!(first_seen(11) > Some(1_000) && first_seen(900) < Some(50));
}

#[test]
fn shards_of_an_enumeration_add_up_and_say_whether_they_finished() {
    let (rig, entrants) = (rig(3).0, [entrant(sum)]);
    let run = |shard, cases| {
        let search = Search {
            shard,
            budget: Budget { cases, ..Budget::default() },
            ..rig.search("", &entrants)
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
    let (mut rig, warnings) = rig(1);
    let strict = Spec::parse("", b"n: 1..5\na[n]: 1..99\nrequire a[1] > 1").unwrap();
    let parts = Arc::new(ByStart([rig.spec.clone().unwrap(), Arc::new(strict)]));
    rig.subject.generator = Some(parts.clone());
    rig.subject.validator = Some(parts);
    let report = search(&rig, &[entrant(|values| sum(values) + i64::from(values[0] == 1))], 50);
    assert_eq!((inputs(&report), report.tally.cases), (vec![None], 50));
    assert!(warnings.lock().unwrap()[0].contains("not in a plain run"));
}

#[test]
fn an_entrant_that_changes_its_mind_is_called_unstable() {
    let calls = AtomicU64::new(0);
    let moody = entrant(move |values| sum(values) + (calls.fetch_add(1, Relaxed) % 2) as i64);
    let found = search(&rig(1).0, &[moody], 9).found.remove(0).unwrap();
    assert_eq!(found.shrunk.finding.verdict, Verdict::Unstable);
}

#[test]
fn cancelling_keeps_what_was_found_and_time_bounds_shrinking() {
    let (rig, calls) = (rig(1).0, AtomicU64::new(0));
    let cancel = rig.context.cancel().clone();
    let impatient = entrant(move |values| {
        (calls.fetch_add(1, Relaxed) == 60).then(|| cancel.cancel());
        sum(values)
    });
    let report = search(&rig, &[entrant(|_| 0), impatient], u64::MAX);
    assert_eq!(report.tally.cases, 61);
    assert!(report.found[0].as_ref().unwrap().notes[0].starts_with("interrupted"));

    let (rig, entrants) = (self::rig(1).0, [entrant(|_| 0)]);
    let hurried = Search { budget: Budget::of_time(Duration::ZERO), ..rig.search("", &entrants) };
    let found = hurried.run(&mut scheduled(&rig)).unwrap().found.remove(0).unwrap();
    assert_eq!(
        (found.shrunk.runs, &*found.notes[0]),
        (0, "the time ran out: this is the best so far")
    );
}

#[test]
fn resumed_choices_are_tried_first_and_shrunk_through() {
    let (mut rig, entrants) =
        (rig(2).0, [entrant(|values| sum(values) + i64::from(values.contains(&77)))]);
    rig.subject.validator = None;
    let resumed = vec![(hardcase_core::Size::Small, vec![0, 3, 0, 5, 77, 6])];
    let report =
        rig.search("", &entrants).run(&mut Guided::resuming(scheduled(&rig), 1, resumed)).unwrap();
    assert_eq!(
        (report.found[0].as_ref().unwrap().index, inputs(&report)),
        (0, vec![Some("1\n77\n")])
    );
}

#[test]
fn a_suite_kills_what_it_can_and_names_the_rest() {
    let rig = rig(2).0;
    let contender = |role, entrant| Contender {
        submission: Submission { role, code: Code::at("p".as_ref()) },
        entrant,
    };
    let rare = entrant(|values| sum(values) + i64::from(values == [3, 1, 2]));
    let arena = |contenders| Arena {
        families: &[],
        scoring: None,
        rig: &rig,
        contenders,
        mutants: Vec::new(),
        seed: 0,
        search_time: Duration::from_secs(60),
    };
    let built = arena(vec![contender(Role::Right, entrant(sum)), contender(Role::Wrong, rare)])
        .build(5, &[])
        .unwrap();
    assert_eq!((built.tests.len(), built.survivors.len(), built.failures.len()), (5, 0, 0));
    assert!(built.tests.iter().any(|test| test.input == b"3\n3 1 2\n"));
    assert_eq!(
        arena(vec![contender(Role::Right, entrant(stutters))])
            .build(40, &[])
            .unwrap()
            .failures
            .len(),
        1
    );
}

#[test]
fn a_stored_finding_comes_back_byte_for_byte() {
    let (rig, folder) = (rig(1).0, tempfile::tempdir().unwrap());
    let found = search(&rig, &[entrant(stutters)], 99).found.remove(0).unwrap();
    let mut exhibit = Exhibit::new(&rig.subject, "a.py".to_owned(), found, "again".to_owned());
    exhibit.finding.input.push(0xFF);
    exhibit.finding.expected.as_mut().unwrap().answer.push(0xFE);
    let kept = Store { root: folder.path().to_owned() }.keep(&exhibit).unwrap();
    let loaded = StoredFinding::load(&kept.path).unwrap().exhibit;
    assert_eq!((loaded.finding, &*loaded.history.unwrap().reproduce), (exhibit.finding, "again"));
}
