//! One input that the user knows to fail.

use hardcase_core::{Fault, Reference};

use super::{Budget, Confirmed, Draw, Harness, Origin, Search, Strategy, Submission, Turn};

struct Given<'a> {
    input: &'a [u8],
    known: Option<Reference>,
}

impl Strategy for Given<'_> {
    fn draw(&self, _: &Turn) -> Result<Option<Draw>, Fault> {
        Ok(Some(Draw::new(self.input.to_vec(), self.known.clone(), Origin::Given)))
    }

    fn length(&self) -> Option<u64> {
        Some(1)
    }

    fn restart(&mut self) {
        self.known = None;
    }
}

impl Harness {
    /// The failure of `submission` on the valid `input`, as it is.
    pub(crate) fn confirm(
        &self,
        submission: &Submission,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Option<Confirmed>, Fault> {
        for submission in submission.plain().under_each_hash_seed() {
            let submissions = [submission];
            let search = Search { shrink_runs: |_| 0, ..self.search("judging", &submissions) };
            let mut report = search.run(&mut Given { input, known: known.clone() })?;
            if let Some(found) = report.found.pop().flatten() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// `None` if `submission` passes the valid `input`, which messages call `name`.
    pub fn shrink(
        &self,
        submission: &Submission,
        input: &[u8],
        name: &str,
        budget: Budget,
    ) -> Result<Option<Confirmed>, Fault> {
        // If the oracle is slow on this input, it will be slow on the first candidates too.
        let (harness, known) = match self.subject.reference(input)? {
            Some(known) => (self.clone(), Some(known)),
            None => (self.with(self.subject.patient()), self.subject.patient().reference(input)?),
        };
        // A warm start could hide the failure.
        for submission in
            [submission.clone()].into_iter().chain(submission.plain().under_each_hash_seed())
        {
            let submissions = [submission];
            let search = Search { budget, ..harness.search("judging", &submissions) };
            let mut report = search.run(&mut Given { input, known: known.clone() })?;
            if let Some(found) = report.found.pop().flatten() {
                return Ok(Some(found));
            }
            if report.tally.blank > 0 {
                self.context.warn("the output is empty; programs must print to standard output");
            }
        }
        self.context.cancel().check()?;
        if self.subject.require_reference().is_err() {
            self.context
                .warn("with no oracle, only a crash, a limit or a checker's refusal could show");
            return Ok(None);
        }
        known.map(|_| None).ok_or_else(|| {
            Fault::new(format!(
                "the oracle is too slow for {name}; `stress` needs no large input, or give a \
                 faster right program with --solution"
            ))
        })
    }
}
