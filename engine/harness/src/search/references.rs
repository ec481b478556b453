//! An oracle or a solution that fails a sample. Nobody is blamed on its word.

use hardcase_core::{Basis, Fault, Finding, Judgement, Patience, Reply, Subject, Verdict};

use super::Rig;

/// The shortest are tried, which an oracle is likeliest to reach.
const MOST_SAMPLES: usize = 10;

impl Rig {
    /// Tries the references that are programs on the samples, and warns of each that fails one.
    pub(crate) fn check_references(&mut self) {
        for basis in [Basis::Oracle, Basis::Solver] {
            // A warm solver is quicker to ask. The warm oracle would learn a reach from the samples.
            if basis == Basis::Solver && failed_sample(&self.subject, basis).is_none() {
                continue;
            }
            if let Some((verdict, words)) = failed_sample(&self.plain, basis) {
                self.context.warn(&words);
                // A brute force may well refuse a large sample, and be right wherever it answers.
                if verdict == Verdict::WrongAnswer {
                    self.unsound.push((basis, words));
                }
            }
        }
    }

    /// An error if all that `finding` shows is that the program differs from such a reference.
    pub(crate) fn require_sound_reference(
        &self,
        program: &str,
        finding: &Finding,
    ) -> Result<(), Fault> {
        let basis = finding.expected.as_ref().map(|expected| expected.basis);
        match self.unsound.iter().find(|(unsound, _)| Some(*unsound) == basis) {
            Some((_, words)) if finding.verdict == Verdict::WrongAnswer => Err(Fault::new(format!(
                "{program} is not blamed for differing from a reference that is itself in doubt: {words}"
            ))
            .on(&finding.input)),
            _ => Ok(()),
        }
    }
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
        let hint = match subject.checker.compares_tokens() {
            true => "if several answers are right, give a --checker, or for decimals a --tolerance",
            false => "it is wrong, or the sample or the --checker is",
        };
        Some((Verdict::WrongAnswer, format!("{name} fails the sample {path} ({why}); {hint}")))
    })
}
