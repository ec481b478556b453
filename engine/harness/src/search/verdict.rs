//! One program on one input. A warm run is quick, but nobody is blamed on less than a fresh one.

use hardcase_core::{Fault, Reference, Trial};

use super::{Entrant, Rig};

/// How the program and all that judge it are started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Warm,
    Fresh,
}

impl Rig {
    /// `known` is an answer that need not be worked out.
    pub fn trial(
        &self,
        entrant: &Entrant,
        input: &[u8],
        known: Option<Reference>,
        start: Start,
    ) -> Result<Trial, Fault> {
        match start {
            Start::Warm => self.subject.trial(&*entrant.answerer, input, known),
            Start::Fresh => self.plain.trial(&*entrant.plain().answerer, input, known),
        }
    }

    /// A warm run, and if that fails, a fresh one that has the last word.
    pub fn confirmed(
        &self,
        entrant: &Entrant,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let warm = self.trial(entrant, input, known.clone(), Start::Warm)?;
        if warm.verdict().is_none() {
            Ok(warm)
        } else {
            self.trial(entrant, input, known, Start::Fresh)
        }
    }
}
