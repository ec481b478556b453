//! A suite for each subtask, joined into one in which a test counts wherever it fits.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hardcase_core::{Fault, fingerprint};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, Family, Subtask, discover};
use hardcase_run::{Program, Referee};

use super::build::{Built, name};
use super::vetting::shortest_of_each;
use super::{LabelledProgram, Purpose, SuiteTask, Test, by_length};
use crate::search::{Budget, Harness, Submission};

/// What a problem says of subtasks, scores and verdicts, with all that it takes to check that.
pub struct Scoring {
    pub blueprint: Blueprint,
    pub stages: Vec<Stage>,
    pub(crate) grader: Option<Program>,
}

/// A subtask as a problem of its own.
pub struct Stage {
    pub subtask: Subtask,
    pub(crate) harness: Harness,
    /// The declared ones that serve it.
    pub(crate) families: Vec<Family>,
    pub(crate) referee: Option<Arc<dyn Referee>>,
    /// Whether its checker or interactor has other arguments than some other subtask's.
    pub(crate) judges_apart: bool,
}

impl Stage {
    /// The same program, before this subtask's interactor.
    pub(super) fn seat(&self, submission: &Submission) -> Submission {
        match submission.program.as_ref().filter(|_| self.judges_apart) {
            Some(program) => Submission::of(Arc::new(program.before(self.referee.clone()))),
            None => submission.clone(),
        }
    }

    /// The inputs of a package's own tests for it, by fingerprint.
    fn own_tests(&self) -> Result<HashSet<u64>, Fault> {
        let Some(group) = &self.subtask.group else { return Ok(HashSet::new()) };
        let (tests, _) = discover(&group.folder)?;
        tests.iter().map(|test| Ok(fingerprint(&Loaded::text(&test.input)?.bytes))).collect()
    }
}

impl SuiteTask<'_> {
    pub fn stages(&self) -> &[Stage] {
        self.scoring.as_ref().map_or(&[], |scoring| &scoring.stages)
    }

    /// The subtask's own suite, so far against no programs.
    pub(super) fn within<'s>(&self, stage: &'s Stage) -> SuiteTask<'s> {
        let (scoring, labelled_programs, mutants) = Default::default();
        let Self { seed, search_time, .. } = *self;
        SuiteTask {
            harness: &stage.harness,
            families: &stage.families,
            scoring,
            labelled_programs,
            mutants,
            seed,
            search_time,
        }
    }

    /// For each subtask, whether `labelled` should solve it, if that has been said.
    pub(super) fn claims(&self, labelled: &LabelledProgram) -> Option<Vec<bool>> {
        self.scoring.as_ref()?.blueprint.claims_of(&labelled.listed)
    }

    /// Notes in each test the subtasks that it counts for: a package's groups that hold it, and
    /// unless it `keeps_groups`, all that it fits.
    pub(super) fn sort_into_subtasks(
        &self,
        tests: &mut [Test],
        keeps_groups: bool,
    ) -> Result<(), Fault> {
        for stage in self.stages() {
            let own = stage.own_tests()?;
            let fits = self.harness.context.map(tests, |test| {
                Ok(own.contains(&fingerprint(&test.input))
                    || (!keeps_groups
                        && stage.subtask.is_told_apart()
                        && stage.harness.subject.unfair(&test.input)?.is_none()))
            })?;
            let members = tests.iter_mut().zip(fits).filter(|(_, fits)| *fits);
            members.for_each(|(test, _)| test.subtasks.push(stage.subtask.name.clone()));
        }
        Ok(())
    }

    /// The widest subtask comes first, as it is where programs that claim none should fail.
    pub(super) fn build_by_subtask(
        &self,
        scoring: &Scoring,
        most_tests: usize,
        earlier: &[Vec<u8>],
    ) -> Result<Built, Fault> {
        let context = &self.harness.context;
        let _activity = context.begin(&self.harness.subject.name, Budget::default());
        let widest = scoring.blueprint.widest_subtask().map(|subtask| &subtask.name);
        let mut stages = Vec::from_iter(scoring.stages.iter().enumerate());
        stages.sort_by_key(|(_, stage)| Some(&stage.subtask.name) != widest);
        let mut tests = Vec::from_iter(self.stored()?.into_iter().map(|candidate| candidate.test));
        let (mut alive, mut mutants) = (self.claimless(), self.mutants.clone());
        let mut left_out = Vec::new();
        for (place, stage) in stages {
            if stage.harness.subject.generator.is_none() {
                context.warn(&format!(
                    "no input can be made for the subtask {}, so it has only stored tests",
                    stage.subtask.name
                ));
                continue;
            }
            let is_barred =
                |own: &&LabelledProgram| self.claims(own).is_some_and(|claims| !claims[place]);
            let labelled_programs =
                self.labelled_programs.iter().filter(is_barred).chain(alive.iter().copied());
            let labelled_programs = labelled_programs.map(|own| LabelledProgram {
                submission: stage.seat(&own.submission),
                ..own.clone()
            });
            let labelled_programs = labelled_programs.collect();
            let suite_task = SuiteTask { labelled_programs, mutants, ..self.within(stage) };
            let in_subtask =
                |fault: Fault| fault.after(format!("in the subtask {}, ", stage.subtask.name));
            let built = suite_task.build(most_tests, earlier).map_err(in_subtask)?;
            alive.retain(|own| built.survivors.contains(&own.submission.name()));
            left_out.extend(built.left_out);
            mutants = suite_task.mutants;
            mutants.retain(|mutant| built.surviving_mutants.contains(&mutant.id));
            for test in built.tests.iter().filter(|_| !stage.subtask.constants.is_empty()) {
                if let Some(why) = self.harness.subject.unfair(&test.input)? {
                    return Err(in_subtask(Fault::new(format!(
                        "the constants allow an input that the whole problem does not: {why}"
                    ))));
                }
            }
            let name = &stage.subtask.name;
            let label = |test: Test| Test { name: name.clone(), ..test.drawn_for(name) };
            tests.extend(built.tests.into_iter().map(label));
        }
        let mut tests = merged(tests);
        name(&mut tests);
        self.sort_into_subtasks(&mut tests, false)?;
        let surviving_mutants = mutants.iter().map(|mutant| mutant.id.clone()).collect();
        let built = self.hold_to(tests, &alive, surviving_mutants)?;
        Ok(Built { left_out: shortest_of_each(left_out), ..built })
    }

    /// Runs the programs on a suite that is settled. Of those that claim nothing, only the ones
    /// still `alive` may survive it.
    pub(super) fn hold_to(
        &self,
        tests: Vec<Test>,
        alive: &[&LabelledProgram],
        surviving_mutants: Vec<String>,
    ) -> Result<Built, Fault> {
        let others =
            Vec::from_iter(self.labelled_programs.iter().filter(|own| own.role().must_fail()));
        let survivors = self.harness.context.map(&others, |&labelled| {
            let barred = self.claims(labelled).into_iter().flatten().zip(self.stages());
            let barred =
                barred.filter(|(claims, _)| !claims).map(|(_, stage)| Some(&stage.subtask.name));
            let is_alive = alive.iter().any(|own| std::ptr::eq(*own, labelled));
            let survivals = barred
                .chain(is_alive.then_some(None))
                .map(|subtask| self.survival(labelled, subtask, &tests));
            survivals.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()
        })?;
        let (failures, slowest_right) = self.run_right_programs(&tests)?;
        Ok(Built {
            failures,
            left_out: Vec::new(),
            slowest_right,
            tests,
            survivors: survivors.concat(),
            surviving_mutants,
        })
    }

    /// Those that should fail somewhere, and say no more than that.
    pub(super) fn claimless(&self) -> Vec<&LabelledProgram> {
        self.labelled_programs
            .iter()
            .filter(|own| own.role().must_fail() && self.claims(own).is_none())
            .collect()
    }

    /// Its name, if it passes all the tests of `subtask`, or else all that there are.
    fn survival(
        &self,
        labelled: &LabelledProgram,
        subtask: Option<&String>,
        tests: &[Test],
    ) -> Result<Option<String>, Fault> {
        let (name, mut order) = (labelled.submission.name(), by_length(tests));
        order
            .retain(|&place| subtask.is_none_or(|subtask| tests[place].subtasks.contains(subtask)));
        let kill = Purpose::KillsProgram.because(format!("kills {name}"));
        let is_dead = order.iter().any(|&place| tests[place].why.contains(&kill))
            || self.first_killer(&labelled.submission, tests, &order)?.is_some();
        // A checker may accept every output, and give fewer points for some.
        let loses_points = |scheme| {
            let row = self.graded_row(labelled, tests, &scheme)?;
            let place = self.stages().iter().position(|own| Some(&own.subtask.name) == subtask);
            Ok::<_, Fault>(match place.zip(row.standing.as_ref()) {
                Some((place, standing)) => {
                    standing.subtasks[place].grade.is_some() && !standing.subtasks[place].is_solved
                }
                None => !row.survives(),
            })
        };
        let is_dead = is_dead || self.scheme(tests, None).map_or(Ok(false), loses_points)?;
        Ok((!is_dead).then(|| {
            subtask.map_or(name.clone(), |subtask| format!("{name}, in the subtask {subtask}"))
        }))
    }
}

/// Each input once, with all its reasons.
fn merged(tests: Vec<Test>) -> Vec<Test> {
    let (mut all, mut places) = (Vec::<Test>::new(), HashMap::new());
    for test in tests {
        let place = *places.entry(fingerprint(&test.input)).or_insert(all.len());
        let Some(first) = all.get_mut(place) else {
            all.push(test);
            continue;
        };
        let more =
            Vec::from_iter(test.why.into_iter().filter(|reason| !first.why.contains(reason)));
        first.why.extend(more);
    }
    all
}
