//! Each subtask as a problem of its own.

use std::sync::Arc;

use hardcase_core::{Fault, Subject};
use hardcase_package::{Blueprint, TimeLimit};
use hardcase_run::{Limits, Program};

use super::{Needs, Part, Task};
use crate::search::{Caveat, Uncovered};
use crate::suite::{Scoring, Stage};

/// Which subtask the inputs keep to.
pub(super) fn source(blueprint: &Blueprint) -> Option<String> {
    let narrowed = blueprint.narrowed().map(|own| format!("all within the subtask {}", own.name));
    narrowed.or_else(|| {
        let widest =
            blueprint.widest_subtask().filter(|own| own.group.is_some() && own.is_told_apart())?;
        blueprint.validators.iter().any(|own| !own.arguments.usual().is_empty()).then_some(())?;
        Some(format!("all within the subtask {}; --subtask chooses another", widest.name))
    })
}

pub(super) fn doubt(blueprint: &Blueprint) -> Option<Caveat> {
    let name = &blueprint.narrowed().filter(|own| !own.is_told_apart())?.name;
    let message = format!(
        "no validator is told the limits of {name}, so an input may lie outside that subtask"
    );
    Some(Uncovered::GuessedSubtask.because(message))
}

impl Task {
    /// `None` if the problem says nothing of subtasks, scores or verdicts beyond its programs' roles.
    /// Unless it `searches`, a stage can only validate and judge.
    pub fn scoring(&self, searches: bool) -> Result<Option<Arc<Scoring>>, Fault> {
        let whole = &self.blueprint;
        if let Some(subtask) = whole.narrowed() {
            let name = &subtask.name;
            return Err(Fault::new(format!(
                "a suite is for all the subtasks at once, so leave out --subtask {name}"
            )));
        }
        if whole.subtasks.is_empty() && whole.grading.is_none() && whole.expectations.is_empty() {
            return Ok(None);
        }
        let declared = whole.subtasks.iter().filter(|subtask| subtask.group.is_none());
        let total = declared.filter_map(|subtask| subtask.points).reduce(|sum, more| sum + more);
        if let Some(total) = total.filter(|total| (total - 100.0).abs() > 1e-6) {
            self.harness
                .context
                .warn(&format!("the subtasks' points add up to {total}, and not to 100"));
        }
        let widest = whole.widest_subtask().map(|subtask| &subtask.name);
        let grader = whole.grader.as_ref().map(|code| self.builder.build(code)).transpose()?;
        let stages = whole.subtasks.iter().map(|subtask| {
            let time_limit = TimeLimit::Stated(self.harness.subject.time_limit);
            let mut blueprint = Blueprint { time_limit, leftovers: Vec::new(), ..whole.clone() };
            blueprint.narrow(&subtask.name)?;
            let searches = searches && subtask.is_told_apart() && whole.grading.is_some();
            let needs = Needs {
                submissions: None,
                heeds_statement: self.heeds_statement,
                discarded: &[],
                hurries: false,
                is_for_a_suite: searches,
                parts: if searches {
                    Part::ALL
                } else {
                    &[Part::Validator, Part::Checker, Part::Interactor]
                },
                starts_plainly: self.builder.starts_plainly,
                named: &[],
                given: None,
                may_guess: self.may_guess,
            };
            let own = Self::new(&self.harness.context, blueprint, None, needs)?;
            let arguments = subtask.group.as_ref().map(|group| &group.checker_arguments);
            let mut others = whole.subtasks.iter().flat_map(|other| &other.group);
            let judges_apart = others.any(|other| Some(&other.checker_arguments) != arguments);
            // The whole problem brings the stored tests.
            let harness = own.harness.with(Subject {
                examples: Vec::new(),
                generator: if searches { own.harness.subject.generator.clone() } else { None },
                ..own.harness.subject.clone()
            });
            let offered = harness.subject.generator.iter().flat_map(|maker| maker.families());
            let offered = Vec::from_iter(offered.map(|family| family.name));
            let mut families = own.blueprint.families;
            families.retain(|family| offered.contains(&family.name));
            for family in families.iter_mut().filter(|family| family.subtasks.is_empty()) {
                family.count.take_if(|_| Some(&subtask.name) != widest);
            }
            Ok(Stage {
                subtask: subtask.clone(),
                harness,
                families,
                referee: own.referee,
                judges_apart,
            })
        });
        let stages = stages.collect::<Result<Vec<_>, Fault>>()?;
        let is_used = |name: &String| {
            let mut used = stages.iter().flat_map(|stage| &stage.families);
            whole.without.contains(name) || used.any(|family| family.name == *name)
        };
        for family in whole.families.iter().filter(|own| {
            searches && !stages.is_empty() && own.subtasks.is_empty() && !is_used(&own.name)
        }) {
            self.harness.context.warn(&format!("the family {} fits no subtask", family.name));
        }
        Ok(Some(Arc::new(Scoring {
            stages,
            grader: grader.map(|built| Program::new(built, Limits::TRUSTED)),
            blueprint: whole.clone(),
        })))
    }
}
