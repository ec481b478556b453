//! Inputs that are aimed at a problem's programs: by their words and numbers, their answers or the samples.

use std::collections::BTreeMap;

use hardcase_core::{
    Answerer, Fault, Fill, Method, Outlined, Patience, Recipe, Size, Source, Validator, vary,
};
use hardcase_spec::Literals;

use super::Harness;
use super::answers::kind;
use super::boundary::Answers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// With the problem's literals, and near misses of them.
    Literals,
    /// One change away from a sample. Rare answers are likelier there than anywhere in a draw.
    Neighbour,
    /// With one number just before or just after a jump of the answer.
    Boundary,
    /// With a single number chosen so that the answer lies between its extremes.
    Threshold,
    /// A spec's family, or past the last a random input, with no count above `longest`. That passes
    /// most thresholds in a program, for a hundredth of what the limits cost.
    Scaled { family: usize, longest: usize },
}

impl Harness {
    /// What can say how the answer moves with a number. The solver is the quicker.
    pub(crate) fn answers(&self) -> Option<Answers<'_>> {
        let subject = &self.subject;
        let solver: &dyn Answerer = subject.solver.as_deref().or(subject.oracle.as_deref())?;
        let format: &dyn Validator = subject.validator.as_deref()?;
        let is_slow = self
            .first_solution
            .as_ref()
            .is_some_and(|own| own.executable().starts_slowly() && !own.is_resident());
        (solver.is_program() && !self.has_a_referee && !is_slow)
            .then_some(Answers { format, solver })
    }

    pub(crate) fn can_aim(&self, aim: Aim, literals: &Literals) -> bool {
        match aim {
            Aim::Literals => self.spec.is_some() && !literals.is_empty(),
            Aim::Scaled { .. } => self.spec.is_some(),
            Aim::Neighbour => self.spec.is_some() && self.subject.samples().next().is_some(),
            Aim::Boundary | Aim::Threshold => self.answers().is_some(),
        }
    }

    /// Each kind of answer is as likely as another, however many samples have it.
    fn neighbour(&self, literals: &Literals, source: &mut Source) -> Option<Vec<u8>> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for sample in self.subject.samples() {
            kinds.entry(sample.answer.as_deref().map(kind)).or_default().push(&*sample.input);
        }
        let kinds = Vec::from_iter(kinds.into_values());
        let texts = &kinds[source.even(0..=kinds.len().checked_sub(1)?)];
        let text = texts[source.even(0..=texts.len() - 1)];
        let own = Outlined { text, outline: &self.subject.validator.as_ref()?.outline(text)? };
        match source.chance(1, 2).then(|| literals.planted_in(text, source)).flatten() {
            None => vary(source, own, own),
            planted => planted,
        }
    }

    /// A valid input, if this try comes to one.
    pub(crate) fn aimed(
        &self,
        aim: Aim,
        literals: &Literals,
        source: &mut Source,
    ) -> Result<Option<Vec<u8>>, Fault> {
        let subject = &self.subject;
        let drawn = |source: &mut Source| {
            let recipe = Recipe { method: Method::General, fill: Fill::One };
            Ok::<_, Fault>(subject.require_generator()?.require(source, recipe)?.input)
        };
        let input = match (aim, self.answers()) {
            (Aim::Literals, _) => {
                self.spec.as_ref().and_then(|spec| spec.draw_with(literals, source))
            }
            (Aim::Neighbour, _) => self.neighbour(literals, source),
            (Aim::Boundary, Some(answers)) => {
                // A setter's samples lie near such jumps far more often than draws do.
                let samples = subject.samples().count() * usize::from(source.size() <= Size::Small);
                let sample = subject.samples().take(samples).nth(source.even(0..=2 * samples));
                let text =
                    sample.map_or_else(|| drawn(source), |sample| Ok(sample.input.to_vec()))?;
                answers.on_a_boundary(source, &text)
            }
            (Aim::Threshold, Some(answers)) => {
                let text = drawn(source)?;
                answers.between_extremes(source, &text, false)
            }
            (Aim::Scaled { family, longest }, _) => {
                self.spec.as_ref().and_then(|spec| spec.draw_up_to(longest, family, source))
            }
            (_, None) => None,
        };
        Ok(input.filter(|input| {
            subject.validator.iter().all(|format| format.passes(input, Patience::Much))
        }))
    }
}
