//! The problem without its own validators, for the inputs that they are spared.

use std::sync::Arc;

use hardcase_core::{Fault, Patience, Strictness, Subject, Validator, Validity};
use hardcase_package::Blueprint;
use hardcase_spec::Spec;

use super::learn::Learned;
use super::parts::Parts;
use super::sources::Description;

/// It refuses only a draw that a learned spec does, if it has one.
struct StandIn(Option<Arc<Spec>>);

impl Validator for StandIn {
    fn validate(&self, _: &[u8], _: Strictness) -> Result<Validity, Fault> {
        Ok(Ok(Vec::new()))
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        self.0.iter().all(|spec| spec.passes(input, patience))
    }

    fn knows_limits(&self) -> bool {
        false
    }
}

/// `bare` is the subject before it has programs that answer. The result has an oracle of its own,
/// as an invalid input says nothing of the real one's reach.
pub(super) fn subject(
    mut bare: Subject,
    parts: &Parts,
    blueprint: &Blueprint,
    description: &Description,
    learned: Option<&Learned>,
) -> Option<Subject> {
    if parts.referee.is_some() || (parts.validators.is_empty() && parts.scripts.is_empty()) {
        return None;
    }
    let (mut description, mut judge_of_draws) = (description.clone(), bare.clone());
    bare.validator = description.layout.clone();
    judge_of_draws.validator = description.layout.clone();
    if let Some(learned) = learned {
        // Mutation needs the spec to keep it from nonsense. Other sources may know better.
        bare.validator = Some(Arc::new(StandIn(Some(learned.spec()?))));
        judge_of_draws.validator = Some(Arc::new(StandIn(None)));
        learned.add_format(&mut bare);
        learned.add_format(&mut judge_of_draws);
        description.derived = learned.sources(&bare);
    }
    bare.generator = parts.inputs(&description, &judge_of_draws);
    parts.fill_answers(&mut bare, blueprint);
    Some(bare)
}
