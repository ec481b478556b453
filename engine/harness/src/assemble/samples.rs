//! A program on the stored tests, just as they are.

use hardcase_core::{Example, Fault, Reply, Trial, with_unix_lines};
use hardcase_run::Start;

use super::Task;
use crate::judge::Judge;
use crate::search::{Budget, Submission};

impl Task {
    /// With a fresh run. Gives the output too, where there was nothing to compare it with.
    pub fn run_example(
        &self,
        submission: &Submission,
        example: &Example,
    ) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let _activity = self.harness.context.begin(&example.path, Budget::default());
        let (subject, program) = (&self.harness.subject.patient(), &*submission.answerer);
        let (input, known) = (with_unix_lines(&example.input), example.reference());
        if known.is_none()
            && subject.require_reference().is_err()
            && subject.checker.compares_tokens()
        {
            let run = Start::Fresh.during(|| program.observe(&input))?;
            let output = match &run.0 {
                Reply::Answered { output, .. } => Some(output.clone()),
                _ => None,
            };
            let trial = subject.weigh(program, &input, run, None)?;
            let output = if trial.verdict().is_none() { output } else { None };
            return Ok((trial, output));
        }
        let judge = Judge { subject, ..self.harness.judge() };
        let mut trial = judge.verdict(program, &input, known.clone())?;
        if let (None, Some(program), Some(known)) = (trial.verdict(), &submission.program, &known) {
            trial = judge.under_other_seeds(program, &input, known, trial)?;
        }
        Ok((trial, None))
    }
}
