//! `build` and `export`: a hard suite, and a package that a judge imports.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hardcase_core::{Fault, counted};
use hardcase_disk::{RealPath, entries, files_below};
use hardcase_package::{
    Blueprint, Destination, Format, Making, Manifest, ManifestEntry, RELEASE, SuiteDir, SuiteTest,
};
use serde::Serialize;

use super::{Problem, Result, Workspace, home};
use crate::search::Caveat;
use crate::suite::{RightFailure, SuiteTask, USUAL_MOST_TESTS, make_mutants};
use crate::{Needs, Part, Task, Tests};

const ALL_BUT_INPUTS: &[Part] =
    &[Part::Validator, Part::Solution, Part::Oracle, Part::Checker, Part::Interactor];

/// What a suite is held against, beside the problem's own programs.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub against: &'a [PathBuf],
    /// The most to make, if any are wanted.
    pub mutants: Option<usize>,
    pub seed: Option<u64>,
    /// For each search for a killer.
    pub time: Duration,
}

/// What is not given is as in the suite that is there.
pub struct Building<'a> {
    pub targets: Targets<'a>,
    pub most_tests: Option<usize>,
    /// Whether to replace what is there in any case.
    pub force: bool,
}

pub struct Exporting<'a> {
    pub building: Building<'a>,
    pub out: &'a Path,
    pub format: Format,
    /// A folder of tests to take as they are.
    pub suite: Option<&'a Path>,
}

/// Right programs that fail, and others that do not.
#[derive(Default, Serialize)]
pub struct Troubles {
    pub survivors: Vec<String>,
    pub failures: Vec<RightFailure>,
    /// On inputs that the suite does without.
    pub left_out: Vec<RightFailure>,
    /// For killers.
    #[serde(skip)]
    pub has_searched: bool,
}

#[derive(Serialize)]
pub struct Built {
    pub seed: u64,
    pub seconds: f64,
    pub written: bool,
    /// Whether the suite was up to date, but for the tests that were `remade`.
    pub unchanged: bool,
    pub remade: Vec<String>,
    pub folder: PathBuf,
    /// Each with its length.
    #[serde(serialize_with = "names")]
    pub tests: Vec<(ManifestEntry, usize)>,
    pub subtasks: Vec<BuiltSubtask>,
    #[serde(flatten)]
    pub troubles: Troubles,
    pub mutants: Vec<String>,
    pub surviving_mutants: Vec<String>,
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
}

#[derive(Serialize)]
pub struct BuiltSubtask {
    pub name: String,
    pub points: Option<f64>,
    pub tests: Vec<String>,
}

#[derive(Serialize)]
pub struct Exported {
    pub seed: u64,
    pub written: bool,
    pub files: Vec<String>,
    #[serde(flatten)]
    pub troubles: Troubles,
    #[serde(skip)]
    pub tests: usize,
    /// Where the submissions lie.
    #[serde(skip)]
    pub programs: Vec<String>,
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
}

fn names<S: serde::Serializer>(
    tests: &[(ManifestEntry, usize)],
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq(tests.iter().map(|(test, _)| &test.name))
}

impl Troubles {
    pub fn is_empty(&self) -> bool {
        self.survivors.is_empty() && self.failures.is_empty() && self.left_out.is_empty()
    }
}

impl Targets<'_> {
    /// Builds the programs that the suite of `task` is held against, which either `builds` or is audited.
    pub(super) fn suite_task<'t>(&self, task: &'t Task, builds: bool) -> Result<SuiteTask<'t>> {
        let scoring = task.scoring(builds)?;
        let labelled_programs = task.labelled_programs(self.against)?;
        let (most, seed) = (self.mutants.unwrap_or(0), self.seed.unwrap_or(0));
        Ok(SuiteTask {
            harness: &task.harness,
            families: &task.blueprint.families,
            scoring,
            mutants: make_mutants(&task.harness.context, &labelled_programs, most, seed)?,
            labelled_programs,
            seed,
            search_time: self.time,
        })
    }
}

impl Built {
    /// Of a suite that is as it should be.
    fn new(
        blueprint: &Blueprint,
        seed: u64,
        folder: &Path,
        tests: Vec<(ManifestEntry, usize)>,
    ) -> Self {
        let subtasks = blueprint.subtasks.iter().map(|subtask| {
            let members = tests.iter().filter(|(test, _)| test.subtasks.contains(&subtask.name));
            let tests = members.map(|(test, _)| test.name.clone()).collect();
            BuiltSubtask { name: subtask.name.clone(), points: subtask.points, tests }
        });
        let (seconds, unchanged, remade, troubles, mutants, surviving_mutants, caveats) =
            Default::default();
        let (subtasks, folder) = (subtasks.collect(), folder.to_owned());
        Self {
            seed,
            seconds,
            written: true,
            unchanged,
            remade,
            folder,
            tests,
            subtasks,
            troubles,
            mutants,
            surviving_mutants,
            caveats,
        }
    }
}

/// With no `out`, it writes to the problem's own folder.
pub fn build(
    workspace: &Workspace,
    problem: &Problem,
    out: Option<&Path>,
    building: &Building,
) -> Result<Built> {
    let mut named = building.targets.against.to_vec();
    named.extend(out.map(Path::to_owned));
    let blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    let out = &out.map(Path::to_owned).or_else(|| home::usual(&blueprint)).ok_or_else(|| {
        Fault::new(format!(
            "{} is no problem folder, so say with --out where its suite goes",
            problem.typed
        ))
    })?;
    let old = Manifest::load(out)?.filter(|old| old.problem == blueprint.name);
    let earlier = old.as_ref().and_then(|old| Some((old.seed, old.build.as_ref()?)));
    let against = building.targets.against.iter().map(|path| blueprint.submission(path)?.digest());
    let seed = building.targets.seed.or(earlier.map(|(seed, _)| seed)).unwrap_or(0);
    let making = Making {
        release: RELEASE.to_owned(),
        sources: blueprint.digest()?,
        most_tests: building
            .most_tests
            .or(earlier.map(|(_, old)| old.most_tests))
            .unwrap_or(USUAL_MOST_TESTS),
        mutants: building
            .targets
            .mutants
            .or(earlier.and_then(|(_, old)| old.mutants).filter(|_| !building.force)),
        against: against.collect::<Result<_>>()?,
        settled: false,
    };
    let is_same = |(its_seed, old): &(u64, &Making)| {
        (*its_seed, &old.sources, old.most_tests, old.mutants)
            == (seed, &making.sources, making.most_tests, making.mutants)
            && making.against.iter().all(|program| old.against.contains(program))
    };
    if let Some((_, same)) =
        earlier.filter(is_same).filter(|_| !building.force && blueprint.subtask.is_none())
    {
        let (suite, started) = (SuiteDir::open(out)?, Instant::now());
        let remade = home::restore(workspace, problem, &suite, out)?;
        if same.settled && suite.is_whole() {
            let length = |test: &ManifestEntry| {
                out.join(&test.files()[0].0).metadata().map_or(0, |file| file.len() as usize)
            };
            let tests = suite.manifest().into_iter().flat_map(|own| &own.tests);
            let built = Built::new(
                &blueprint,
                seed,
                out,
                tests.map(|test| (test.clone(), length(test))).collect(),
            );
            return Ok(Built {
                unchanged: true,
                remade,
                seconds: started.elapsed().as_secs_f64(),
                ..built
            });
        }
    }
    let needs = Needs { named: &named, is_for_a_suite: true, ..Needs::of(Part::ALL) };
    let task = workspace.assemble(problem, blueprint, needs)?;
    let targets = Targets { seed: Some(seed), mutants: making.mutants, ..building.targets };
    build_anew(workspace, &task, &targets, making, out, building.force)
}

fn build_anew(
    workspace: &Workspace,
    task: &Task,
    targets: &Targets,
    making: Making,
    out: &Path,
    force: bool,
) -> Result<Built> {
    task.harness.subject.require_reference()?;
    workspace.tell_sources(task);
    let suite_task = targets.suite_task(task, true)?;
    let (folder, started) = (SuiteDir::open(out)?, Instant::now());
    let built = suite_task.build(making.most_tests, &folder.earlier_killers())?;
    let mut tests = Vec::from_iter(built.tests.into_iter().map(SuiteTest::from));
    let (name, written) = (&task.blueprint.name, built.failures.is_empty());
    let troubles = Troubles {
        survivors: built.survivors,
        failures: built.failures,
        left_out: built.left_out,
        has_searched: true,
    };
    if written {
        if !force && folder.manifest().is_some_and(|old| old.problem == *name) {
            folder.keep_names(&mut tests);
            mind_the_release(workspace, &folder, &tests, out)?;
        }
        let making = Making { settled: troubles.is_empty(), ..making };
        let manifest = Manifest::new(name, suite_task.seed, task.rules_hash(), making);
        folder.write(manifest, &tests, workspace.context.cancel())?;
        if let Err(fault) = workspace.store.keep_suite(name, out) {
            workspace.context.warn(&format!("cannot note the suite for `export`: {fault}"));
        }
    }
    let tests = tests.iter().map(|test| (test.entry(), test.input.len())).collect();
    Ok(Built {
        seconds: started.elapsed().as_secs_f64(),
        written,
        troubles,
        mutants: suite_task.mutants.iter().map(|mutant| mutant.id.clone()).collect(),
        surviving_mutants: built.surviving_mutants,
        caveats: task.caveats.clone(),
        ..Built::new(&task.blueprint, suite_task.seed, out, tests)
    })
}

/// Another release may draw other tests, where the user has changed only one thing.
fn mind_the_release(
    workspace: &Workspace,
    folder: &SuiteDir,
    tests: &[SuiteTest],
    out: &Path,
) -> Result<()> {
    let release = folder.manifest().and_then(|old| Some(&*old.build.as_ref()?.release));
    let replaced = if release == Some(RELEASE) { 0 } else { folder.replaced_by(tests).len() };
    let (count, out) = (counted(replaced as u64, "test"), out.display());
    match release {
        _ if replaced == 0 => {}
        Some(release) => {
            return Err(Fault::new(format!(
                "hardcase {release} made the suite in {out}, and hardcase {RELEASE} would replace {count}. Nothing was written; --force does it"
            )));
        }
        None => workspace.context.warn(&format!(
            "an earlier release made the suite in {out}, and this build replaces {count}"
        )),
    }
    Ok(())
}

pub fn export(workspace: &Workspace, problem: &Problem, exporting: &Exporting) -> Result<Exported> {
    let &Exporting { ref building, out, format, suite: asked } = exporting;
    let &Building { ref targets, most_tests, force } = building;
    let named = [targets.against, &[out.to_owned()]].concat();
    let blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    let earlier = earlier_suites(workspace, &blueprint);
    let asks_for_tests =
        most_tests.is_some() || targets.mutants.is_some() || !targets.against.is_empty();
    let takes_one = asked.is_some()
        || (!asks_for_tests && targets.seed.is_none() && problem.uses_stored_tests());
    let suite = if takes_one { home::ready(workspace, problem, &blueprint, asked)? } else { None };
    let suite = suite.as_deref();
    let tests = match suite {
        Some(folder) => Tests::Suite(folder),
        None if has_secret_tests(&blueprint) && !asks_for_tests => Tests::Stored,
        None => Tests::Built(most_tests.unwrap_or(USUAL_MOST_TESTS), &earlier),
    };
    let builds = matches!(tests, Tests::Built(..));
    let mut read = targets.against.to_vec();
    read.extend(suite.map(Path::to_owned));
    if blueprint.folder.is_some() {
        read.insert(0, problem.typed.clone().into());
    }
    let parts = if builds { Part::ALL } else { ALL_BUT_INPUTS };
    // What a judge gets must not rest on a guessed format.
    let needs =
        Needs { named: &named, may_guess: false, is_for_a_suite: builds, ..Needs::of(parts) };
    let mut task = workspace.assemble(problem, blueprint, needs)?;
    if let Some(folder) = suite.filter(|folder| asked.is_none() && task.has_outgrown(folder)) {
        let folder = folder.display();
        return Err(Fault::new(format!(
            "the rules of the input have changed since the suite in {folder} was built; run `hardcase build`, or ship it as it is with `--suite {folder}`"
        )));
    }
    let destination = Destination::claim(out, force, &task.blueprint, &read)?;
    for warning in format.refuse_early(&task.blueprint, out)? {
        workspace.context.warn(&warning);
    }
    if suite.is_none() {
        task.adopt_data()?;
    }
    let crate::Exported { built, tests, files, programs } =
        task.export(&targets.suite_task(&task, builds)?, tests, format, destination)?;
    Ok(Exported {
        seed: targets.seed.unwrap_or(0),
        written: !files.is_empty(),
        tests: if files.is_empty() { 0 } else { tests },
        files,
        troubles: Troubles {
            survivors: built.survivors,
            failures: built.failures,
            left_out: built.left_out,
            has_searched: builds,
        },
        programs,
        caveats: task.caveats.clone(),
    })
}

fn has_secret_tests(blueprint: &Blueprint) -> bool {
    let files = blueprint.own_data().and_then(|data| files_below(&data.join("secret")).ok());
    files.into_iter().flatten().any(|path| path.extension() == Some("in".as_ref()))
}

/// Where a `build` may have left one.
fn earlier_suites(workspace: &Workspace, blueprint: &Blueprint) -> Vec<PathBuf> {
    let inside = blueprint.folder.iter().flat_map(|folder| entries(folder));
    let here = std::env::current_dir().unwrap_or_default();
    let real = workspace.store.suites().into_iter().chain(inside).flat_map(|path| path.real());
    let mut folders =
        Vec::from_iter(real.map(|path| path.strip_prefix(&here).unwrap_or(&path).to_owned()));
    folders.sort();
    folders.dedup();
    folders
}
