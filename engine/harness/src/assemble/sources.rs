//! A problem's validators and its sources of inputs, put together. A file that is added to a problem
//! adds a source, and takes none away.

use std::sync::Arc;

use hardcase_core::{Fault, Generator, Strictness, Subject, Validator};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, Constants, Maker, Subtask};
use hardcase_spec::Spec;
use hardcase_statement::Statement;

use super::builder::Builder;
use super::learn::Learned;
use super::parts::{Built, Parts, sample_inputs};
use super::{Needs, Part};
use crate::inputs::{Inputs, Trust, WeightedSource};
use crate::parts::BothValidators;

/// What is known of the input, beside the problem's own programs.
#[derive(Clone, Default)]
pub(super) struct Description {
    /// A spec that was written, or a built-in problem's generator.
    pub written: Option<Arc<dyn Generator>>,
    /// The same as a validator.
    pub layout: Option<Arc<dyn Validator>>,
    /// What was learned or copied.
    pub derived: Vec<WeightedSource>,
    /// Whether the inputs must keep a promise of a subtask or of the statement, which the problem's
    /// generators may not know.
    pub is_narrowed: bool,
    /// Families that are not to be offered.
    pub without: Vec<String>,
}

/// Gives `subject` its validators, and learns the format if none is written.
pub(super) fn describe(
    builder: &Builder,
    parts: &Parts,
    blueprint: &mut Blueprint,
    subject: &mut Subject,
    statement: Option<&Statement>,
    needs: Needs,
) -> Result<(Description, Option<Learned>), Fault> {
    let mut description = Description {
        written: parts.spec.clone().map(|spec| spec as _).or(subject.generator.clone()),
        layout: parts.spec.clone().map(|spec| spec as _).or(subject.validator.clone()),
        is_narrowed: blueprint.narrowed().is_some_and(Subtask::has_limits),
        ..Description::default()
    };
    parts.add_validators(subject);
    if blueprint.folder.is_some() {
        tidy_examples(subject)?;
    }
    let generates = needs.parts.contains(&Part::Generator);
    let is_wanted =
        needs.parts.contains(&Part::Validator) && (generates || description.is_narrowed);
    // A guess may make illegal inputs, and a generator that is named as the problem is all that is wanted.
    let may_learn = match (&parts.generator, &subject.validator) {
        (Some(_), validator) => validator.is_some() && blueprint.folder.is_some(),
        (None, validator) => validator.is_some() || needs.may_guess || statement.is_some(),
    };
    let mut learned = None;
    if description.written.is_none() && is_wanted && may_learn {
        if !description.is_narrowed && blueprint.subtask.is_some() {
            keep_valid_examples(subject)?;
        }
        learned = Learned::new(builder, parts, blueprint, subject, statement, needs)?;
    }
    let mut narrowing = None;
    if let Some(subtask) =
        blueprint.narrowed().filter(|_| description.written.is_none() && is_wanted)
    {
        narrowing = narrowed(
            learned.as_ref().and_then(Learned::spec).as_deref(),
            subtask,
            &blueprint.constants,
        )?;
    }
    if let Some(learned) = &mut learned {
        learned.narrowed = narrowing;
        description.is_narrowed |= learned.is_lax;
        learned.add_format(subject);
    }
    if blueprint.subtask.is_some() {
        keep_valid_examples(subject)?;
        blueprint.examples.clone_from(&subject.examples);
    }
    if generates {
        description.derived =
            learned.as_ref().map(|learned| learned.sources(subject)).unwrap_or_default();
    }
    Ok((description, learned))
}

/// Stored inputs reach programs as a judge would give them, however they were saved.
fn tidy_examples(Subject { examples, validator, .. }: &mut Subject) -> Result<(), Fault> {
    let Some(validator) = validator else { return Ok(()) };
    for example in examples {
        if validator.validate(&example.input, Strictness::Strict)?.is_err()
            && let Some(tidy) = validator.tidy(&example.input)
        {
            example.input = tidy.into();
        }
    }
    Ok(())
}

/// A subtask has only some of the problem's tests.
fn keep_valid_examples(Subject { examples, validator, .. }: &mut Subject) -> Result<(), Fault> {
    let Some(validator) = validator else { return Ok(()) };
    for example in std::mem::take(examples) {
        let is_valid = validator.validate(&example.input, Strictness::Lenient)?.is_ok();
        examples.extend(is_valid.then_some(example));
    }
    Ok(())
}

impl Parts {
    /// Gives `subject` all the validators. What it has, or else the spec, reads the format.
    pub(super) fn add_validators(&self, subject: &mut Subject) {
        let format = self.spec.clone().map(|spec| spec as _).or(subject.validator.take());
        let all = format.into_iter().chain(self.own_validators(subject));
        subject.validator = all.reduce(|format, extra| Arc::new(BothValidators { format, extra }));
    }

    /// `subject` has the validator that judges the draws.
    pub(super) fn inputs(
        &self,
        description: &Description,
        subject: &Subject,
    ) -> Option<Arc<dyn Generator>> {
        let Description { written, layout, derived, is_narrowed, without } = description;
        let own = |built: &Built, weight| {
            let trust = if *is_narrowed { Trust::WellFormed } else { Trust::Valid };
            match built {
                Built::Spec(spec) => WeightedSource::new(spec.clone(), weight, trust),
                Built::Program(program) => WeightedSource {
                    layout: layout.clone(),
                    ..WeightedSource::new(program.clone(), weight, trust)
                },
            }
        };
        let families = self.families.iter();
        let mut sources =
            Vec::from_iter(families.map(|(info, built)| WeightedSource {
                family: Some(info.clone()),
                ..own(built, 0)
            }));
        let has_other_rules = !self.scripts.is_empty() || !self.validators.is_empty();
        let trust = if has_other_rules { Trust::WellFormed } else { Trust::Valid };
        sources.extend(written.clone().map(|generator| WeightedSource::new(generator, 1, trust)));
        sources.extend_from_slice(derived);
        // The problem's own generator knows it best, so it makes half of the draws.
        let others = sources.iter().map(|source| source.weight).sum::<usize>();
        sources.extend(self.generator.iter().map(|built| own(built, others.max(1))));
        let inputs = Inputs::new(sources, subject.validator.clone(), sample_inputs(subject))?;
        Some(Arc::new(inputs.without(without)))
    }
}

/// What to call the sources, unless there is only one of the problem's own.
pub(super) fn names(
    blueprint: &Blueprint,
    parts: &Parts,
    learned: Option<&Learned>,
) -> Vec<String> {
    let mut names = learned.map(Learned::names).unwrap_or_default();
    if let (Some(Maker::Program(code)), Some(_)) = (&blueprint.generator, &parts.generator) {
        names.extend(parts.spec.iter().map(|_| "input.spec".to_owned()));
        if !names.is_empty() {
            names.insert(0, code.name.clone());
        }
    }
    names
}

/// `spec` with the promise of a subtask, if that has one.
pub(super) fn narrowed(
    spec: Option<&Spec>,
    Subtask { name, require, .. }: &Subtask,
    constants: &Constants,
) -> Result<Option<Arc<Spec>>, Fault> {
    let Some(promise) = require.as_deref().map(str::trim) else { return Ok(None) };
    let title = format!("the subtask {name}");
    let Some(spec) = spec else {
        return Err(Fault::new(format!(
            "{title} requires `{promise}`, and there is no input.spec or validator to give the names; `hardcase infer` writes a spec from the tests"
        )));
    };
    match spec.narrowed(&title, promise, constants) {
        Ok(spec) => Ok(Some(Arc::new(spec))),
        Err(mistake) => {
            let formula = Loaded { name: format!("hardcase.toml, {title}"), bytes: promise.into() };
            Err(formula.fault(mistake.flaw, Some(mistake.hint)))
        }
    }
}
