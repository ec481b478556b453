//! `build` and `export`: a hard suite, and a package that a judge imports.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hardcase_disk::{entries, files_below};
use hardcase_package::{Blueprint, Destination, Format, SuiteDir, SuiteTest};
use serde::Serialize;

use super::{Problem, Result, Workspace};
use crate::search::Caveat;
use crate::suite::{RightFailure, SuiteTask, USUAL_MOST_TESTS, make_mutants};
use crate::{Needs, Part, Task, Tests};

const ALL_BUT_INPUTS: &[Part] =
    &[Part::Validator, Part::Solution, Part::Oracle, Part::Checker, Part::Interactor];

/// What a suite is held against, beside the problem's own programs.
pub struct Targets<'a> {
    pub against: &'a [PathBuf],
    /// The most to make, if any are wanted.
    pub mutants: Option<usize>,
    pub seed: u64,
    /// For each search for a killer.
    pub time: Duration,
}

pub struct Building<'a> {
    pub targets: Targets<'a>,
    pub most_tests: Option<usize>,
    pub out: &'a Path,
}

pub struct Exporting<'a> {
    pub building: Building<'a>,
    pub format: Format,
    pub force: bool,
    /// A folder of tests to take as they are.
    pub suite: Option<&'a Path>,
}

/// Right programs that fail, and others that do not.
#[derive(Serialize)]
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
    #[serde(serialize_with = "names")]
    pub tests: Vec<SuiteTest>,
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

fn names<S: serde::Serializer>(tests: &[SuiteTest], to: S) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq(tests.iter().map(|test| &test.name))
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
        let most = self.mutants.unwrap_or(0);
        Ok(SuiteTask {
            harness: &task.harness,
            families: &task.blueprint.families,
            scoring,
            mutants: make_mutants(&task.harness.context, &labelled_programs, most, self.seed)?,
            labelled_programs,
            seed: self.seed,
            search_time: self.time,
        })
    }
}

impl Building<'_> {
    fn named_files(&self) -> Vec<PathBuf> {
        [self.targets.against, &[self.out.to_owned()]].concat()
    }
}

pub fn build(workspace: &Workspace, problem: &Problem, building: &Building) -> Result<Built> {
    let &Building { ref targets, most_tests, out } = building;
    let task = workspace
        .open(problem, Needs { named: &building.named_files(), ..Needs::of(Part::ALL) })?;
    task.harness.subject.require_reference()?;
    workspace.tell_sources(&task);
    let suite_task = targets.suite_task(&task, true)?;
    let (folder, started) = (SuiteDir::open(out)?, Instant::now());
    let built =
        suite_task.build(most_tests.unwrap_or(USUAL_MOST_TESTS), &folder.earlier_killers())?;
    let tests = Vec::from_iter(built.tests.into_iter().map(SuiteTest::from));
    let (name, written) = (&task.blueprint.name, built.failures.is_empty());
    if written {
        folder.write(name, targets.seed, task.rules_hash(), &tests, workspace.context.cancel())?;
        if let Err(fault) = workspace.store.keep_suite(name, out) {
            workspace.context.warn(&format!("cannot note the suite for `export`: {fault}"));
        }
    }
    let subtasks = suite_task.stages().iter().map(|stage| {
        let members = tests.iter().filter(|test| test.subtasks.contains(&stage.subtask.name));
        BuiltSubtask {
            name: stage.subtask.name.clone(),
            points: stage.subtask.points,
            tests: members.map(|test| test.name.clone()).collect(),
        }
    });
    Ok(Built {
        seed: targets.seed,
        seconds: started.elapsed().as_secs_f64(),
        written,
        subtasks: subtasks.collect(),
        tests,
        troubles: Troubles {
            survivors: built.survivors,
            failures: built.failures,
            left_out: built.left_out,
            has_searched: true,
        },
        mutants: suite_task.mutants.iter().map(|mutant| mutant.id.clone()).collect(),
        surviving_mutants: built.surviving_mutants,
        caveats: task.caveats.clone(),
    })
}

pub fn export(workspace: &Workspace, problem: &Problem, exporting: &Exporting) -> Result<Exported> {
    let &Exporting { ref building, format, force, suite } = exporting;
    let (&Building { ref targets, most_tests, out }, named) = (building, building.named_files());
    let blueprint = workspace.read(problem, &named, problem.uses_stored_tests())?;
    let earlier = earlier_suites(workspace, &blueprint);
    let asks_for_tests =
        most_tests.is_some() || targets.mutants.is_some() || !targets.against.is_empty();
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
    let needs = Needs { named: &named, may_guess: false, ..Needs::of(parts) };
    let mut task = workspace.assemble(problem, blueprint, needs)?;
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
        seed: targets.seed,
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
    let real =
        workspace.store.suites().into_iter().chain(inside).flat_map(|path| path.canonicalize());
    let mut folders =
        Vec::from_iter(real.map(|path| path.strip_prefix(&here).unwrap_or(&path).to_owned()));
    folders.sort();
    folders.dedup();
    folders
}
