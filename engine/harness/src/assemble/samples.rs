//! A program on the stored tests, just as they are.

use std::time::Duration;

use hardcase_core::{Example, Fault, Observed, Outcome, Reply, Subject, Trial, with_unix_lines};

use super::Task;
use crate::search::{Budget, Entrant};

/// A longer run is not repeated under other hash seeds.
const QUICK: Duration = Duration::from_millis(150);

/// A failure under some other hash seed, of a program that has `passed` with the usual one.
fn under_other_seeds(
    subject: &Subject,
    entrant: &Entrant,
    example: &Example,
    passed: Trial,
) -> Result<Trial, Fault> {
    let Some(program) = entrant.program.as_ref().filter(|_| passed.observed.cpu < QUICK) else {
        return Ok(passed);
    };
    let input = with_unix_lines(&example.input);
    for seed in program.hash_seeds() {
        if subject.trial(&program.seeded(seed), &input, example.reference())?.verdict().is_none() {
            continue;
        }
        let mut again =
            subject.trial(&program.plain().seeded(seed), &input, example.reference())?;
        if let Outcome::Failed(finding) = &mut again.outcome {
            finding.reason +=
                &format!("; this is with PYTHONHASHSEED={seed}, and another run passed");
            return Ok(again);
        }
    }
    Ok(passed)
}

impl Task {
    /// With a plain run. Gives the output too, where there was nothing to compare it with.
    pub fn run_example(
        &self,
        entrant: &Entrant,
        example: &Example,
    ) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let _activity = self.rig.context.begin(&example.path, Budget::default());
        let (subject, program) = (self.rig.plain.patient(), entrant.plain().answerer);
        let (input, known) = (with_unix_lines(&example.input), example.reference());
        if known.is_some()
            || subject.require_reference().is_ok()
            || !subject.checker.compares_tokens()
        {
            let mut trial = subject.trial(&*program, &input, known)?;
            if trial.verdict().is_none() && example.answer.is_some() {
                trial = under_other_seeds(&subject, entrant, example, trial)?;
            }
            if let Outcome::Failed(finding) = &trial.outcome {
                self.rig.require_sound_reference(&entrant.name(), finding)?;
            }
            return Ok((trial, None));
        }
        let run: (Reply, Observed) = program.observe(&input)?;
        let output =
            if let Reply::Answered { output, .. } = &run.0 { Some(output.clone()) } else { None };
        let trial = subject.weigh(&*program, &input, run, None)?;
        let is_passed = matches!(trial.outcome, Outcome::Passed { .. });
        Ok((trial, output.filter(|_| is_passed)))
    }
}
