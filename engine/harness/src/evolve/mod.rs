//! Searches that mutate recorded choices under feedback.
//!
//! They work in rounds. A round's inputs depend only on the seed and on earlier rounds, so the
//! number of jobs changes nothing.

mod guided;
mod slowest;

pub use guided::{Corpus, Guided};
use hardcase_core::{Fault, Generated, Recipe, Recording, Size, Source, Subject};
pub use slowest::{Cost, Costliest, Slowest};

/// An input, with what it takes to make its neighbours.
#[derive(Clone, Debug)]
struct Genome {
    size: Size,
    recipe: Recipe,
    recording: Recording,
}

impl Genome {
    /// `None` if the choices make no fair input.
    fn grow(
        subject: &Subject,
        source: Source,
        recipe: Recipe,
    ) -> Result<Option<(Self, Generated)>, Fault> {
        let (mut source, generator) = (source.recorded(), subject.require_generator()?);
        let made = match generator.generate(&mut source, recipe) {
            // A program may well fail on draws that it would never make by itself.
            Err(_) if !source.is_random() => None,
            made => made?,
        };
        let Some(made) = made else { return Ok(None) };
        if source.is_random() {
            subject.require_fair(&made.input)?;
        } else if subject.unfair(&made.input)?.is_some() {
            return Ok(None);
        }
        Ok(Some((Self { size: source.size(), recipe, recording: source.into_recording() }, made)))
    }

    fn child(&self, hints: &[i64], random: &mut Source) -> (Source, Recipe) {
        (Source::replay(self.recording.mutated(hints, random), self.size), self.recipe)
    }
}
