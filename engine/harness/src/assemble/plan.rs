//! The families that a suite does without.

use hardcase_core::{Fault, Generator, Recipe, Size, Source, Subject};
use hardcase_package::{Blueprint, suggest};

use super::parts::{Built, Parts};
use super::sources::Description;
use crate::context::Context;

/// A family that fits a subtask only by luck is of no use to it.
const TRIES: u64 = 2;

/// Those that the setter has named, and the declared ones that do not fit the chosen subtask.
pub(super) fn left_out(
    context: &Context,
    blueprint: &Blueprint,
    parts: &Parts,
    description: &Description,
    subject: &Subject,
) -> Result<Vec<String>, Fault> {
    let mut names = blueprint.without.clone();
    let Some(subtask) = blueprint.narrowed() else {
        let all =
            parts.inputs(description, subject).map(|inputs| inputs.families()).unwrap_or_default();
        let all = Vec::from_iter(all.iter().map(|family| &*family.name));
        return match names.iter().find(|name| !all.is_empty() && !all.contains(&name.as_str())) {
            Some(name) => {
                Err(suggest::unknown("family", &all, name).after("in `without`, ".to_owned()))
            }
            None => Ok(names),
        };
    };
    for ((info, built), family) in
        parts.families.iter().zip(&blueprint.families).filter(|_| subtask.has_limits())
    {
        let generator: &dyn Generator = match built {
            Built::Spec(spec) => &**spec,
            Built::Program(program) => &**program,
        };
        let mut objections = Vec::new();
        for seed in 0..TRIES {
            let made = generator.require(&mut Source::random(seed, Size::Max), Recipe::default());
            let input =
                made.map_err(|fault| fault.after(format!("in the family {}, ", info.name)))?.input;
            let tidy = description.layout.as_ref().and_then(|layout| layout.tidy(&input));
            objections.push(subject.unfair(&tidy.unwrap_or(input))?);
        }
        let Some(objections) = Option::<Vec<_>>::from_iter(objections) else { continue };
        names.push(info.name.clone());
        if !family.subtasks.is_empty() {
            context.warn(&format!(
                "the family {} does not fit the subtask {}, and is passed over: {}",
                info.name, subtask.name, objections[0]
            ));
        }
    }
    Ok(names)
}
