//! A program on the stored tests, just as they are.

use hardcase_core::{Example, Fault, Observed, Outcome, Reply, Trial, with_unix_lines};

use super::Assembly;
use crate::search::{Budget, Entrant};

impl Assembly {
    /// With a plain run. Gives the output too, where there was nothing to compare it with.
    pub fn run_example(
        &self,
        entrant: &Entrant,
        example: &Example,
    ) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let _task = self.rig.context.begin(&example.path, Budget::default());
        let (subject, program) = (self.rig.plain.patient(), entrant.plain().answerer);
        let (input, known) = (with_unix_lines(&example.input), example.reference());
        if known.is_some()
            || subject.require_reference().is_ok()
            || !subject.checker.compares_tokens()
        {
            return Ok((subject.trial(&*program, &input, known)?, None));
        }
        let run: (Reply, Observed) = program.observe(&input)?;
        let output =
            if let Reply::Answered { output, .. } = &run.0 { Some(output.clone()) } else { None };
        let trial = subject.weigh(&*program, &input, run, None)?;
        let is_passed = matches!(trial.outcome, Outcome::Passed { .. });
        Ok((trial, output.filter(|_| is_passed)))
    }
}
