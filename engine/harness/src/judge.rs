//! One program on one input. A warm run is quick, but nobody is blamed on less than a fresh one.

use std::time::Duration;

use hardcase_core::{
    Answerer, Basis, Fault, Finding, Judgement, Outcome, Patience, Reference, Reply, Subject,
    Trial, Verdict,
};
use hardcase_run::{Program, Start};

use crate::context::Context;

/// The shortest are tried, which an oracle is likeliest to reach.
const MOST_SAMPLES: usize = 10;
/// A longer run is not repeated under other hash seeds.
const QUICK: Duration = Duration::from_millis(150);

/// A source of answers on whose word nobody is blamed, such as an oracle that fails a sample.
#[derive(Clone)]
pub(crate) struct Unsound {
    pub(crate) basis: Basis,
    /// What it is that the program differs from.
    words: String,
}

impl Unsound {
    /// Any answer is only one of several, as `sentence` in the statement says.
    pub(crate) fn without_a_checker(sentence: &str) -> Vec<Self> {
        let words = format!(
            "one answer of several, and a --checker is needed to judge it: the statement says \"{sentence}\""
        );
        Basis::ALL.map(|basis| Self { basis, words: words.clone() }).into()
    }
}

/// The one place where a program is blamed.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) unsound: &'a [Unsound],
}

impl Judge<'_> {
    /// A failure in this is only a suspicion. `known` is an answer that need not be worked out.
    /// Within a search that has given up warm starts, it is fresh whatever `start` is.
    pub fn trial(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
        start: Start,
    ) -> Result<Trial, Fault> {
        let trial = || self.subject.trial(program, input, known);
        if start == Start::Fresh { start.during(trial) } else { trial() }
    }

    /// The last word: the program and all that judge it are started afresh.
    pub fn verdict(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let trial = self.trial(program, input, known, Start::Fresh)?;
        if let Outcome::Failed(finding) = &trial.outcome {
            self.require_sound_reference(&program.name(), finding)?;
        }
        Ok(trial)
    }

    /// The same, for less where the program passes, as a warm run is enough for that.
    pub fn confirmed(
        &self,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let warm = self.trial(program, input, known.clone(), Start::Warm)?;
        if warm.verdict().is_none() { Ok(warm) } else { self.verdict(program, input, known) }
    }

    /// A failure under some other hash seed, of a program that has `passed` with the usual one.
    pub(crate) fn under_other_seeds(
        &self,
        program: &Program,
        input: &[u8],
        known: &Reference,
        passed: Trial,
    ) -> Result<Trial, Fault> {
        if passed.observed.cpu >= QUICK {
            return Ok(passed);
        }
        for seed in program.hash_seeds() {
            let mut trial = self.confirmed(&program.seeded(seed), input, Some(known.clone()))?;
            if let Outcome::Failed(finding) = &mut trial.outcome {
                finding.reason +=
                    &format!("; this is with PYTHONHASHSEED={seed}, and another run passed");
                return Ok(trial);
            }
        }
        Ok(passed)
    }

    /// An error if no wrong answer could be held against anyone.
    pub(crate) fn require_sound_references(&self) -> Result<(), Fault> {
        self.unsound.first().map_or(Ok(()), |Unsound { words, .. }| {
            Err(Fault::new(format!("no program could be blamed for differing from {words}")))
        })
    }

    /// An error if all that `finding` shows is that the program differs from an unsound reference.
    pub(crate) fn require_sound_reference(
        &self,
        program: &str,
        finding: &Finding,
    ) -> Result<(), Fault> {
        let basis = finding.expected.as_ref().map(|expected| expected.basis);
        match self.unsound.iter().find(|unsound| Some(unsound.basis) == basis) {
            Some(Unsound { words, .. }) if finding.verdict == Verdict::WrongAnswer => {
                Err(Fault::new(format!("{program} is not blamed for differing from {words}"))
                    .on(&finding.input))
            }
            _ => Ok(()),
        }
    }
}

/// Tries the references that are programs on the samples, and warns of each that fails one.
pub(crate) fn unsound_references(context: &Context, subject: &Subject) -> Vec<Unsound> {
    let mut unsound = Vec::new();
    for basis in [Basis::Oracle, Basis::Solver] {
        // A warm solver is quicker to ask. A warm oracle would learn a reach from the samples.
        if basis == Basis::Solver && failed_sample(subject, basis).is_none() {
            continue;
        }
        if let Some((verdict, words)) = Start::Fresh.during(|| failed_sample(subject, basis)) {
            context.warn(&words);
            // A brute force may well refuse a large sample, and be right wherever it answers.
            if verdict == Verdict::WrongAnswer {
                let words = format!("a reference that is itself in doubt: {words}");
                unsound.push(Unsound { basis, words });
            }
        }
    }
    unsound
}

fn failed_sample(subject: &Subject, basis: Basis) -> Option<(Verdict, String)> {
    let reference = if basis == Basis::Oracle { &subject.oracle } else { &subject.solver };
    let reference = reference.as_ref().filter(|reference| reference.is_program())?;
    let mut samples = Vec::from_iter(subject.samples().filter(|sample| sample.answer.is_some()));
    samples.sort_by_key(|sample| sample.input.len());
    samples.into_iter().take(MOST_SAMPLES).find_map(|sample| {
        let (name, path, answer) = (reference.name(), &sample.path, sample.answer.as_deref()?);
        let output = match reference.answer(&sample.input, Patience::Little).ok()? {
            Reply::Answered { output, .. } => output,
            Reply::Failed { verdict: verdict @ Verdict::Crash, reason } => {
                return Some((verdict, format!("{name} crashes on the sample {path}: {reason}")));
            }
            _ => return None,
        };
        let Judgement::Wrong(why) = subject.checker.check(&sample.input, &output, answer).ok()?
        else {
            return None;
        };
        let hint = if subject.checker.compares_tokens() {
            "if several answers are right, give a --checker, or for decimals a --tolerance"
        } else {
            "it is wrong, or the sample or the --checker is"
        };
        Some((Verdict::WrongAnswer, format!("{name} fails the sample {path} ({why}); {hint}")))
    })
}
