//! The judge of a problem whose interactor has the last word.

use std::sync::Arc;

use hardcase_core::{
    Answerer, Award, Basis, Fault, Finding, Observed, Outcome, Protocol, Reference, Reply, Subject,
    Trial, Verdict,
};
use hardcase_run::Program;

use super::jury::unchecked;
use crate::context::Context;

const MOST_WITNESSES: usize = 3;

pub struct Refereed {
    pub context: Context,
    /// A package's accepted programs. Its validator may let through a hidden input that nobody can
    /// win on, or its interactor need an answer file, so one of them must pass before any is blamed.
    pub witnesses: Vec<Arc<Program>>,
    pub limit_is_estimated: bool,
}

fn share(observed: &Observed) -> f64 {
    if let Some(Award::Share(share)) = observed.award { share } else { 1.0 }
}

impl Refereed {
    /// The first run that passes, and whether anyone was asked.
    fn testimony(
        &self,
        accused: &str,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> (Option<Observed>, bool) {
        let others = self.witnesses.iter().filter(|witness| witness.name() != accused);
        let mut others = others.take(MOST_WITNESSES).peekable();
        let is_heard = others.peek().is_some();
        let pass = others.find_map(|witness| match witness.confront(input, answer) {
            Ok((Reply::Answered { .. }, observed)) => Some(observed),
            _ => None,
        });
        (pass, is_heard)
    }

    fn leave(&self, why: &str) -> Result<Trial, Fault> {
        self.context.cancel().check()?;
        self.context.warn(&format!("{why}, so those inputs are left unchecked"));
        Ok(unchecked())
    }
}

impl Protocol for Refereed {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let stored = known.filter(|known| known.basis == Basis::Stored);
        let answer = stored.as_ref().map(|known| &known.answer[..]);
        let basis = stored.as_ref().map_or(Basis::Interactor, |known| known.basis);
        let passed = Outcome::Passed { basis, label: None, is_blank: false };
        let (reply, observed) = match program.confront(input, answer) {
            Err(_) if stored.is_none() && !self.witnesses.is_empty() => {
                return self.leave(&format!(
                    "the interactor breaks down on some dialogues with {}",
                    program.name()
                ));
            }
            run => run?,
        };
        let (verdict, reason) = match reply {
            Reply::Failed { verdict, reason } => (verdict, reason),
            _ if share(&observed) < 1.0 => {
                (Verdict::WrongAnswer, Award::shortfall(share(&observed)))
            }
            _ => return Ok(Trial::new(passed, observed)),
        };
        if stored.is_none() || observed.award.is_some() {
            match self.testimony(&program.name(), input, answer) {
                (None, true) if stored.is_none() => {
                    return self.leave("no accepted program passes some inputs");
                }
                (Some(own), _) if observed.award.is_some() && share(&own) <= share(&observed) => {
                    return Ok(Trial::new(passed, observed));
                }
                (Some(own), _)
                    if verdict == Verdict::TimeLimit
                        && self.limit_is_estimated
                        && own.cpu > subject.time_limit / 2 =>
                {
                    return self.leave("the time limit is an estimate, and an accepted program needs most of it on some inputs");
                }
                _ => {}
            }
        }
        // The answer file is kept for the runs that confirm this one.
        let finding = Finding { expected: stored, ..Finding::new(verdict, reason, input.to_vec()) };
        Ok(Trial::new(Outcome::Failed(finding.into()), observed))
    }

    fn needs_a_reference(&self) -> bool {
        false
    }
}
