//! Tests that are aimed at the solution: by its answers, and by the problem's words and numbers.

use hardcase_core::{Fault, Size, Source, derive_seed};

use super::choice::Candidate;
use super::spread::LARGE;
use super::{Purpose, SuiteTask, Test};
use crate::search::Aim;
use crate::search::answers::is_trivial;

/// The first tries of some kinds are wanted for their own sake.
const WANTED: u64 = 2;
/// Each with its group, its number of tries, and why its first are wanted.
const KINDS: [(Aim, Size, &str, u64, Option<&str>); 5] = [
    (Aim::Threshold, Size::Max, "threshold", 3, Some(BETWEEN)),
    (Aim::Threshold, Size::Medium, "threshold", 6, None),
    (Aim::Boundary, Size::Small, "boundary", 16, Some("one number lies at a jump of the answer")),
    (Aim::Literals, Size::Small, "literals", 60, None),
    (Aim::Literals, Size::Medium, "literals", 20, Some(PLANTED)),
];
const BETWEEN: &str = "one number is chosen so that the answer lies between its extremes";
const PLANTED: &str = "is drawn with the problem's own words and numbers";

impl SuiteTask<'_> {
    /// Those whose recipe is `wanted`. An oracle's reach depends on the machine, so only a solution
    /// is asked for answers.
    pub(super) fn aimed(
        &self,
        wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Vec<Candidate>, Fault> {
        let (subject, literals) = (&self.harness.subject, &self.harness.literals);
        if subject.generator.is_none() || subject.solver.is_none() {
            return Ok(Vec::new());
        }
        let kinds = KINDS.into_iter().filter(|&(aim, ..)| self.harness.can_aim(aim, literals));
        let orders = Vec::from_iter(kinds.flat_map(|(aim, size, group, tries, why)| {
            (0..tries).map(move |turn| (aim, size, group, turn, why.filter(|_| turn < WANTED)))
        }));
        let made = self.harness.context.map(&orders, |&(aim, size, group, turn, why)| {
            let recipe = format!("aimed/{group}/{}/{turn}", size.name());
            if !wanted(&recipe) {
                return Ok(None);
            }
            let seed = group.bytes().map(u64::from).chain([size as u64, turn]);
            let source = &mut Source::random(seed.fold(self.seed, derive_seed), size);
            let Some(input) = self.harness.aimed(aim, literals, source)? else { return Ok(None) };
            let purpose = if size == Size::Max { Purpose::Extreme } else { Purpose::Variety };
            let fields = subject.fields(&input);
            let origin = format!("the generator, at size {}", size.name());
            let why = why.map(|why| purpose.because(why));
            let made = self.describe(input, None, group, origin, why)?;
            Ok(made.map(|candidate| Candidate { fields, ..candidate }.by(recipe)))
        })?;
        Ok(made.into_iter().flatten().collect())
    }

    /// The same test with one number changed, if that gives it an answer that is not trivial.
    pub(super) fn with_a_threshold(
        &self,
        test: &Test,
        seed: u64,
    ) -> Result<Option<Candidate>, Fault> {
        let subject = &self.harness.subject;
        let is_wanted = subject.solver.is_some()
            && test.input.len() >= LARGE
            && is_trivial(&test.input, &test.answer.answer);
        let answers = self.harness.answers().filter(|_| is_wanted);
        let input = answers.and_then(|answers| {
            answers.between_extremes(&mut Source::uniform(seed, Size::Max), &test.input, true)
        });
        let Some(input) = input.filter(|input| subject.unfair(input) == Ok(None)) else {
            return Ok(None);
        };
        let (fields, origin) = (
            subject.fields(&input),
            format!("{}, with a threshold chosen by the answer", test.origin),
        );
        let made = self.describe(input, None, &test.group, origin, test.why.first().cloned())?;
        let made =
            made.filter(|Candidate { test, .. }| !is_trivial(&test.input, &test.answer.answer));
        Ok(made.map(|candidate| Candidate { fields, ..candidate }))
    }
}
