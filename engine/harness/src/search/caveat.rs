//! What a pass does not cover. It must not seem to rest on more than it does.

use hardcase_core::{Basis, Fault, Judgement, Recipe, Size, Source, Subject, counted, quote};

use super::Tally;
use crate::parts::NO_ANSWER;

/// Many ordinary bugs take more inputs than this to show.
const FEW_CASES: u64 = 500;
const JUNK: [&[u8]; 3] = [b"", b"xq7 junk\n", b"-987654321987\n"];
const INPUTS_FOR_JUNK: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Caveat {
    pub kind: Uncovered,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Uncovered {
    FewCases,
    LimitsNotReached,
    LimitsUnknown,
    UncheckedAnswers,
    LaxChecker,
    FilesLeftOut,
    GuessedFormat,
    GuessedSubtask,
}

impl Uncovered {
    pub fn name(self) -> &'static str {
        match self {
            Self::FewCases => "few cases",
            Self::LimitsNotReached => "limits not reached",
            Self::LimitsUnknown => "limits unknown",
            Self::UncheckedAnswers => "answers not checked",
            Self::LaxChecker => "the checker accepts junk",
            Self::FilesLeftOut => "files left out",
            Self::GuessedFormat => "format guessed",
            Self::GuessedSubtask => "subtask guessed",
        }
    }

    pub fn because(self, message: impl Into<String>) -> Caveat {
        Caveat { kind: self, message: message.into() }
    }
}

/// The fault of answers that are all empty.
pub(crate) fn only_silence() -> Fault {
    Fault::new(
        "every output was empty, so nothing was compared; programs must print to standard output, \
         or to NAME.out with --files NAME",
    )
}

impl Tally {
    /// An error if the passes show nothing at all.
    pub fn require_evidence(&self, subject: &Subject) -> Result<(), Fault> {
        if self.spoken == 0 && self.blank > 0 && subject.require_reference().is_ok() {
            return Err(only_silence());
        }
        let checked =
            [Basis::Oracle, Basis::Planted, Basis::Solver, Basis::Relations, Basis::Interactor];
        let is_unchecked = self.resting_on(Basis::Nothing) > 0
            && checked.iter().all(|&basis| self.resting_on(basis) == 0);
        let is_guessed = subject.validator.as_ref().is_some_and(|format| format.doubt().is_some());
        let trouble = if is_guessed { "failed on or was too slow for" } else { "was too slow for" };
        match subject
            .oracle
            .as_ref()
            .or(subject.solver.as_ref().filter(|_| is_guessed))
            .filter(|_| is_unchecked)
        {
            Some(oracle) => Err(Fault::new(format!(
                "{} {trouble} every generated input, so no answer was checked",
                oracle.name()
            ))),
            None => Ok(()),
        }
    }

    /// `is_whole` if the search went through every input of its domain.
    pub fn caveats(&self, subject: &Subject, is_whole: bool) -> Vec<Caveat> {
        let few = (self.distinct() < FEW_CASES && !is_whole).then(|| {
            let advice = if 2 * self.distinct() < self.cases {
                "the rest were repeats"
            } else {
                "`--time 1m` tries more"
            };
            Uncovered::FewCases.because(match self.distinct() {
                1 => format!("only 1 input was tried; {advice}"),
                count => format!("only {count} different inputs were tried; {advice}"),
            })
        });
        let unanswered = (self.unanswered > 0).then(|| {
            Uncovered::UncheckedAnswers
                .because(format!("the reference failed on {} of the inputs", self.unanswered))
        });
        [few, self.unreached(subject), self.unchecked(subject), unanswered]
            .into_iter()
            .flatten()
            .collect()
    }

    fn unreached(&self, subject: &Subject) -> Option<Caveat> {
        let short = self.short_counts().map(|count| {
            format!("{} went up to {}, and may be {}", count.name, count.greatest, count.hi)
        });
        let short = Vec::from_iter(short).join("; ");
        let knows_sizes = subject.generator.as_ref().is_some_and(|maker| maker.knows_sizes());
        if !short.is_empty() {
            Some(Uncovered::LimitsNotReached.because(short))
        } else if !self.counts.is_empty() {
            None
        } else if knows_sizes {
            let message = "no input of full size was tried";
            (self.of_size(Size::Max) == 0).then(|| Uncovered::LimitsNotReached.because(message))
        } else {
            Some(Uncovered::LimitsUnknown.because(format!(
                "no spec says how large an input may be, and the longest had {}",
                counted(self.longest as u64, "byte")
            )))
        }
    }

    fn unchecked(&self, subject: &Subject) -> Option<Caveat> {
        let unchecked = Some(self.resting_on(Basis::Nothing)).filter(|&count| count > 0)?;
        if subject.require_reference().is_err() {
            let inputs = counted(unchecked, "input");
            return Some(Uncovered::UncheckedAnswers.because(match subject.checker.compares_tokens() {
                true => format!("the answers to {inputs} were not checked, so only a crash or a limit could show; give an --oracle or a --checker"),
                false => format!("the checker wants an answer to compare with, so on {inputs} it could only say that the output is legal; give an --oracle"),
            }));
        }
        if subject.solver.is_some() || subject.validator.iter().any(|it| it.doubt().is_some()) {
            let message = format!("{unchecked} of the inputs got no answer that could be trusted");
            return Some(Uncovered::UncheckedAnswers.because(message));
        }
        let cause = subject.oracle.as_ref().map_or("had no answer".to_owned(), |oracle| {
            let reach = oracle.reach().map(|reach| format!(" (it answered {reach})"));
            format!("lay past the reach of {}{}", oracle.name(), reach.unwrap_or_default())
        });
        Some(Uncovered::UncheckedAnswers.because(format!(
            "{unchecked} of the inputs {cause}, and could only show a crash or a limit"
        )))
    }
}

/// Tries the checker called `name` on outputs that cannot be right.
pub(crate) fn lax_checker(subject: &Subject, name: &str) -> Option<Caveat> {
    let samples = subject.samples().map(|sample| (sample.input.to_vec(), sample.reference()));
    let generated = (0..INPUTS_FOR_JUNK as u64).filter_map(|seed| {
        let source = &mut Source::random(seed, Size::Small);
        let made = subject.generator.as_ref()?.require(source, Recipe::default()).ok()?;
        Some((made.input, None))
    });
    let answered = samples.chain(generated).filter_map(|(input, known)| {
        let answer = known.or_else(|| subject.reference(&input).ok()?).map(|known| known.answer);
        let answer =
            answer.or_else(|| subject.require_reference().is_err().then(|| NO_ANSWER.to_vec()))?;
        Some((input, answer))
    });
    let mut accepted = Vec::from(JUNK);
    let mut tried = 0;
    for (input, answer) in answered.take(INPUTS_FOR_JUNK) {
        accepted
            .retain(|junk| subject.checker.check(&input, junk, &answer) == Ok(Judgement::Right));
        tried += usize::from(!answer.trim_ascii().is_empty());
        accepted.first()?;
    }
    let junk = accepted.last().filter(|_| tried > 0)?;
    let junk =
        if junk.is_empty() { "an empty output".to_owned() } else { quote(junk.trim_ascii()) };
    Some(Uncovered::LaxChecker.because(format!(
        "the checker {name} accepts {junk} as an answer, so its passes mean little"
    )))
}
