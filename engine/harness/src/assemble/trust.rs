//! Whose answers are trusted, and who is on trial.

use std::sync::Arc;

use hardcase_core::{Answerer, Batch, Fault, Reply, Subject, Verdict};

use super::Task;
use super::parts::sample_inputs;
use crate::inputs::Inputs;
use crate::parts::{Jury, OnlyAnswered, SkipOnOracleCrash};
use crate::search::{Harness, Submission};

impl Task {
    /// The solution as the one on trial, with the problem as it is without it.
    pub fn solution_on_trial(&self) -> Result<(Submission, Harness), Fault> {
        let subject = &self.harness.subject;
        let solver =
            subject.solver.clone().ok_or_else(|| subject.lacks("solution", "--solution"))?;
        let submission =
            self.solution.clone().map_or(Submission::in_process(solver), Submission::of);
        let mut alone = Subject { solver: None, ..subject.clone() };
        if alone.protocol.needs_a_reference() {
            alone.protocol = Arc::new(Batch);
        }
        Ok((submission, self.wary_of_a_guess(alone)))
    }

    /// A package's accepted programs as the ones on trial, each before the vote of them all.
    pub fn jury_on_trial(&self) -> Result<(Vec<Submission>, Harness), Fault> {
        let Some(jury) = self.jury.clone() else {
            return self
                .solution_on_trial()
                .map(|(submission, harness)| (vec![submission], harness));
        };
        let mut submissions = Vec::new();
        for member in &jury.members {
            let mut replies = self
                .harness
                .subject
                .samples()
                .map(|it| member.confront(&it.input, it.answer.as_deref()));
            match replies.next().transpose()? {
                // It was accepted once, so this machine lacks something that it needs.
                Some((Reply::Failed { verdict: Verdict::Crash, reason }, _)) => {
                    let name = member.name();
                    let words = format!("{name} is left out: it crashes on a sample: {reason}");
                    self.harness.context.warn(&words);
                }
                _ => submissions.push(Submission::of(member.clone())),
            }
        }
        submissions
            .first()
            .ok_or_else(|| self.harness.subject.lacks("working solution", "--solution"))?;
        let mut subject = self.harness.subject.clone();
        seat(&mut subject, Jury { quorum: 2, is_on_trial: true, ..jury });
        Ok((submissions, self.wary_of_a_guess(subject)))
    }

    /// The problem without the promises that its samples may keep by luck, if it has any.
    pub(crate) fn without_chance(&self) -> Option<Harness> {
        let learned = self.learned.as_ref()?.loosened()?;
        let mut subject = Subject { validator: None, ..self.harness.subject.clone() };
        learned.add_format(&mut subject);
        let inputs = Inputs::new(
            learned.sources(&subject),
            subject.validator.clone(),
            sample_inputs(&subject),
        );
        subject.generator = Some(Arc::new(inputs?));
        Some(Harness { spec: learned.spec(), ..self.harness.with(subject) })
    }

    /// What a reader must know to tell whether a finding is legal, beyond the validator's doubt.
    pub(crate) fn note_on(&self, input: &[u8]) -> Option<String> {
        let learned = self.learned.as_ref()?;
        let broken = learned.guess.as_ref()?.broken_by(input);
        let broken =
            Vec::from_iter(broken.into_iter().map(|(words, _)| words.as_str())).join(", and ");
        (!broken.is_empty()).then(|| {
            format!("in the samples {broken}, but not in this input; if the statement promises that, `hardcase discard` the finding")
        })
    }

    /// Whether `input` is legal, as far as any part of the problem can tell.
    pub(super) fn may_be_legal(&self, input: &[u8]) -> bool {
        let loose = self.without_chance();
        matches!(loose.as_ref().unwrap_or(&self.harness).subject.unfair(input), Ok(None))
    }

    fn wary_of_a_guess(&self, mut subject: Subject) -> Harness {
        if self.learned.as_ref().is_some_and(|learned| learned.guess.is_some()) {
            beware(&mut subject);
        }
        self.harness.with(subject)
    }
}

/// An interactor that has the last word needs no vote.
pub(super) fn seat(subject: &mut Subject, jury: Jury) {
    if subject.protocol.needs_a_reference() {
        let jury = Arc::new(jury);
        subject.solver = Some(jury.clone());
        subject.protocol = jury;
    }
}

/// The format is a guess, so a trusted program that fails may be refusing the input.
pub(super) fn beware(subject: &mut Subject) {
    for trusted in [&mut subject.oracle, &mut subject.solver] {
        *trusted =
            trusted.take().map(|inner| -> Arc<dyn Answerer> { Arc::new(SkipOnOracleCrash(inner)) });
    }
    if subject.require_reference().is_ok() && subject.protocol.needs_a_reference() {
        subject.protocol = Arc::new(OnlyAnswered(subject.protocol.clone()));
    }
}
