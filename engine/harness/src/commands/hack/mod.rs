//! `hack`: the wrong ones among many submissions, and the fewest small tests that reject them.
//!
//! Inputs are made and answered once. Each job then takes one submission at a time through them, so
//! memory and processes do not grow with the number of submissions.

mod majority;
mod pool;
mod trials;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Language, counted};
use hardcase_disk::{files_below, sha256};
use hardcase_package::{KILLER, Manifest, SuiteDir, SuiteTest};
use serde::Serialize;

use super::{Compiling, Problem, Result, Searching, Workspace, home};
use crate::search::{Budget, Caveat, Shard};
use crate::store::hacks::{Progress, Standing};
use crate::{Needs, Part};
use trials::{Entry, Trials};

const USUAL_TIME: Duration = Duration::from_secs(5);

pub struct Options<'a> {
    pub folder: &'a Path,
    pub out: &'a Path,
    pub compiling: Compiling,
    pub searching: Searching,
    pub shard: Shard,
}

#[derive(Serialize)]
pub struct Hacked {
    pub seed: u64,
    pub seconds: f64,
    /// The paths of their inputs.
    pub tests: Vec<String>,
    pub programs: Vec<HackedProgram>,
    /// Submissions that Ctrl-C came before.
    pub not_reached: usize,
    pub sources: Vec<String>,
    pub caveats: Vec<Caveat>,
}

#[derive(Serialize)]
pub struct HackedProgram {
    pub program: String,
    pub result: Standing,
    pub test: Option<String>,
    pub verdict: Option<String>,
    pub reason: Option<String>,
    /// The generated inputs that it passed.
    pub cases: u64,
}

pub fn hack(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Hacked> {
    let (&Options { folder, out, searching, shard, ref compiling }, started) =
        (options, Instant::now());
    if let Some(gaps) = workspace.context.host.gaps().filter(|gaps| gaps.is_serious) {
        return Err(Fault::new(format!(
            "this system cannot confine a submission: {}. --no-sandbox runs them all the same",
            gaps.missing.join("; ")
        )));
    }
    let named = [folder.to_owned(), out.to_owned()];
    let paths = submissions_in(workspace, folder)?;
    let blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    let title = format!("hacks of {}", blueprint.name);
    if Manifest::load(out)?.is_some_and(|old| old.problem != title) {
        return Err(Fault::new(format!(
            "{} holds another suite; choose another --out",
            out.display()
        )));
    }
    let suite = if problem.uses_stored_tests() {
        home::ready(workspace, problem, &blueprint, None)?
    } else {
        None
    };
    let budget = searching.budget(USUAL_TIME);
    let suite_hashes =
        suite.as_deref().map(Manifest::load).transpose()?.flatten().unwrap_or_default().tests;
    let key = serde_json::json!([
        [blueprint.digest()?, format!("{:?} {:?}", budget.time, budget.cases)],
        [&compiling.flags, &Vec::from_iter(blueprint.narrowed().map(|own| own.name.clone()))],
        [searching.seed, workspace.store.discarded(&blueprint.name).len() as u64],
        Vec::from_iter(suite_hashes.iter().map(|test| &test.sha256)),
    ]);
    let mut task =
        workspace.assemble(problem, blueprint, Needs { named: &named, ..Needs::of(Part::ALL) })?;
    task.harness.subject.require_generator()?;
    task.adopt_valid_data()?;
    let context = task.harness.context.clone();
    let _activity = context.begin("hack", Budget::default());
    let ledger = workspace.store.hacks(&sha256(key.to_string().as_bytes()))?;
    let entries = Vec::from_iter(paths.iter().map(|path| Entry::new(&task, folder, path)));
    let trials = Trials::new(
        &task,
        &compiling.options,
        &ledger,
        suite.as_deref(),
        &entries,
        searching.seed,
        budget,
    )?;
    let own =
        Vec::from_iter(entries.iter().skip(shard.index as usize).step_by(shard.count as usize));
    let round = |doing: &str, work: &(dyn Fn(&Entry) -> Result<()> + Sync)| {
        let done = AtomicUsize::new(0);
        context.unless_cancelled(context.map(&own, |entry| {
            context.say(&format!("{doing}, {} of {} submissions", done.load(Relaxed), own.len()));
            work(entry).map(|()| _ = done.fetch_add(1, Relaxed))
        }))
    };
    round("searching", &|entry| trials.search(entry))?;
    round("trying the new tests", &|entry| trials.catch_up(entry))?;
    let mut results = Vec::new();
    for entry in &own {
        results.extend(ledger.progress(&entry.key)?.map(|progress| (entry.name.clone(), progress)));
    }
    let (tests, rejected_by) = choose(&trials, &results);
    if !context.is_cancelled() {
        let manifest = Manifest::of_tests(&title, searching.seed);
        SuiteDir::open(out)?.write(manifest, &tests, context.cancel())?;
    }
    if shard.count > 1 && !context.is_cancelled() {
        let cases = results.iter().map(|(_, progress)| progress.cases).sum();
        workspace.store.note_shard(
            "hack",
            shard,
            [(&*task.blueprint.name, cases, started.elapsed().as_secs_f64())],
        )?;
    }
    let path_of = |test: &SuiteTest| out.join(format!("{}.in", test.name)).display().to_string();
    let not_reached = own.len() - results.len();
    let programs = results.into_iter().enumerate().map(|(place, (program, progress))| {
        let rejection = rejected_by
            .get(&place)
            .map(|(test, hash)| (&tests[*test], progress.fails[hash].clone()));
        let (test, failure) = rejection.map(|(test, failure)| (path_of(test), failure)).unzip();
        let (verdict, reason) = failure.or(progress.failure).unzip();
        let test = test.filter(|_| !context.is_cancelled()).or(progress.stored_test);
        HackedProgram {
            program,
            result: progress.standing,
            test,
            verdict: verdict.flatten(),
            reason,
            cases: progress.cases,
        }
    });
    Ok(Hacked {
        seed: searching.seed,
        seconds: started.elapsed().as_secs_f64(),
        programs: programs.collect(),
        tests: tests.iter().map(path_of).filter(|_| !context.is_cancelled()).collect(),
        not_reached,
        sources: task.sources.clone(),
        caveats: [task.caveats.clone(), trials.caveats()].concat(),
    })
}

fn submissions_in(workspace: &Workspace, folder: &Path) -> Result<Vec<PathBuf>> {
    let added = workspace.context.host.added_endings()?;
    let is_one = |path: &PathBuf| {
        Language::of(path).is_some()
            || path.extension().is_some_and(|own| added.iter().any(|ending| own == &**ending))
    };
    let (paths, others): (Vec<_>, Vec<_>) = files_below(folder)?.into_iter().partition(is_one);
    if paths.is_empty() {
        return Err(Fault::new(format!(
            "{} holds no program in a language that hardcase knows",
            folder.display()
        )));
    }
    if let Some(first) = others.first() {
        let count = counted(others.len() as u64, "file");
        workspace.context.warn(&format!(
            "left out: {count} in no language that hardcase knows, such as {}",
            first.display()
        ));
    }
    Ok(paths)
}

/// Each time the test that rejects most of those left, and of such the shortest. Gives too, for each
/// exposed program's place, its test's place and hash.
fn choose(
    trials: &Trials,
    results: &[(String, Progress)],
) -> (Vec<SuiteTest>, BTreeMap<usize, (usize, String)>) {
    let (killers, mut tests, mut rejected_by) = (trials.killers(), Vec::new(), BTreeMap::new());
    let victims = |hash: &String| {
        BTreeSet::from_iter(
            (0..results.len()).filter(|&place| results[place].1.fails.contains_key(hash)),
        )
    };
    let mut left = Vec::from_iter(killers.iter().map(|test| (test, victims(&test.name))));
    let mut chosen = Vec::new();
    let mut alive = BTreeSet::from_iter(left.iter().flat_map(|(_, victims)| victims.clone()));
    while !alive.is_empty() {
        let worth = |(test, victims): &(&pool::Test, BTreeSet<usize>)| {
            (victims.intersection(&alive).count(), usize::MAX - test.input.len())
        };
        let Some(best) = (0..left.len()).max_by_key(|&place| worth(&left[place])) else { break };
        let (test, victims) = left.swap_remove(best);
        alive.retain(|place| !victims.contains(place));
        chosen.push((test, victims));
    }
    // An early choice may add nothing to the later ones.
    for place in (0..chosen.len()).rev() {
        let (_, own) = &chosen[place];
        if own
            .iter()
            .all(|victim| chosen.iter().filter(|(_, victims)| victims.contains(victim)).count() > 1)
        {
            chosen.remove(place);
        }
    }
    for (test, victims) in chosen {
        let new =
            Vec::from_iter(victims.into_iter().filter(|victim| !rejected_by.contains_key(victim)));
        rejected_by.extend(new.iter().map(|&victim| (victim, (tests.len(), test.name.clone()))));
        tests.push(SuiteTest {
            name: format!("{:02}-hack", tests.len() + 1),
            group: KILLER.to_owned(),
            origin: "a search".to_owned(),
            why: new.iter().map(|&victim| format!("kills {}", results[victim].0)).collect(),
            input: test.input.clone(),
            answer: test.answer.clone(),
            is_sample: false,
            subtasks: Vec::new(),
            recipe: None,
        });
    }
    (tests, rejected_by)
}
