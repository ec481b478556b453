//! A problem's validators and its sources of inputs, put together. A file that is added to a problem
//! adds a source, and takes none away.

use std::sync::Arc;

use hardcase_core::{Answerer, Fault, Generator, Subject, Validator};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, Maker, Subtask};
use hardcase_spec::Spec;

use super::learn::Learned;
use super::parts::{Built, Parts, sample_inputs};
use crate::inputs::{BoundarySearch, Copies, Inputs, Trust, WeightedSource};
use crate::parts::BothValidators;

const MOST_COPIED: usize = 3;

/// What is known of the input, beside the problem's own programs.
#[derive(Default)]
pub(super) struct Description {
    /// A spec that was written, or a built-in problem's generator.
    pub written: Option<Arc<dyn Generator>>,
    /// The same as a validator.
    pub layout: Option<Arc<dyn Validator>>,
    /// What was learned or copied. Warm and plain runs share these, as the plain validator has the
    /// last word on any finding.
    pub derived: Vec<WeightedSource>,
    /// Whether the inputs must keep a subtask's promise, which the problem's generators do not know.
    pub is_narrowed: bool,
    /// Set where boundaries are sought.
    pub solver: Option<Arc<dyn Answerer>>,
}

impl Parts {
    /// Gives `subject` all the validators. What it has, or else the spec, reads the format.
    pub(super) fn add_validators(&self, subject: &mut Subject, is_plain: bool) {
        let format = self.spec.clone().map(|spec| spec as _).or(subject.validator.take());
        let all = format.into_iter().chain(self.own_validators(subject, is_plain));
        subject.validator = all.reduce(|format, extra| Arc::new(BothValidators { format, extra }));
    }

    /// `warm` has the validator that judges the draws.
    pub(super) fn inputs(
        &self,
        description: &Description,
        warm: &Subject,
        is_plain: bool,
    ) -> Option<Arc<dyn Generator>> {
        let Description { written, layout, derived, is_narrowed, solver } = description;
        let own = |built: &Built, weight| {
            let trust = if *is_narrowed { Trust::WellFormed } else { Trust::Valid };
            match built {
                Built::Spec(spec) => WeightedSource::new(spec.clone(), weight, trust),
                Built::Program(program) => {
                    let program =
                        if is_plain { Arc::new(program.plain()) } else { program.clone() };
                    WeightedSource {
                        layout: layout.clone(),
                        ..WeightedSource::new(program, weight, trust)
                    }
                }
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
        let samples = sample_inputs(warm);
        let boundary = solver.clone().zip(warm.validator.clone());
        let boundary = boundary.map(|(solver, format)| BoundarySearch {
            format,
            solver,
            samples: samples.clone(),
        });
        Some(Arc::new(Inputs::new(sources, warm.validator.clone(), samples, boundary)?))
    }
}

/// A family for each of the first samples that can be copied.
pub(super) fn copies_of_samples(subject: &Subject) -> Vec<WeightedSource> {
    let copies = (1..).zip(subject.samples().take(MOST_COPIED)).filter_map(|(number, sample)| {
        Copies::new(format!("copies-of-sample-{number}"), &sample.input, subject.validator.clone()?)
    });
    copies.map(|copies| WeightedSource::new(Arc::new(copies), 0, Trust::Guessed)).collect()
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
) -> Result<Option<Arc<Spec>>, Fault> {
    let Some(promise) = require.as_deref().map(str::trim) else { return Ok(None) };
    let title = format!("the subtask {name}");
    let Some(spec) = spec else {
        return Err(Fault::new(format!(
            "{title} requires `{promise}`, and there is no input.spec or validator to give the names; `hardcase infer` writes a spec from the tests"
        )));
    };
    match spec.narrowed(&title, promise) {
        Ok(spec) => Ok(Some(Arc::new(spec))),
        Err(mistake) => {
            let formula = Loaded { name: format!("hardcase.toml, {title}"), bytes: promise.into() };
            Err(formula.fault(mistake.flaw, Some(mistake.hint)))
        }
    }
}
