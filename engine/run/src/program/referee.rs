//! A program as an answerer: alone with its input, or before a referee.

use std::time::Duration;

use hardcase_core::{Answerer, Fault, Observed, Patience, Reply, fingerprint};

use super::{Program, Request};

/// Runs a program for a test in some other way than once on its input, and may refuse what it does.
pub trait Referee: Send + Sync {
    /// The request's `stdin` is the test's input, and `answer` its answer file if it has one.
    fn play(
        &self,
        program: &Program,
        request: Request,
        answer: Option<&[u8]>,
    ) -> Result<Played, Fault>;
}

pub struct Played {
    pub reply: Reply,
    pub observed: Observed,
    /// As in a [`Run`](super::Run).
    pub collected: Vec<u8>,
}

impl Program {
    /// One whole test.
    pub fn play(&self, request: Request, answer: Option<&[u8]>) -> Result<Played, Fault> {
        if let Some(referee) = &self.referee {
            return referee.play(
                self.started_for(request.stdin).as_ref().unwrap_or(self),
                request,
                answer,
            );
        }
        let mut run = self.run(request)?;
        let (observed, collected) = (run.observed(), std::mem::take(&mut run.collected));
        Ok(Played { reply: run.into_reply(), observed, collected })
    }

    pub(super) fn play_seeded(
        &self,
        input: &[u8],
        answer: Option<&[u8]>,
        hash_seed: u64,
    ) -> Result<(Reply, Observed), Fault> {
        let starts_plainly = !self.uses_fork_server() || self.is_due_a_plain_run();
        let played =
            self.play(Request { starts_plainly, hash_seed, ..Request::reading(input) }, answer)?;
        Ok((played.reply, played.observed))
    }

    pub fn has_a_referee(&self) -> bool {
        self.referee.is_some()
    }
}

impl Answerer for Program {
    fn name(&self) -> String {
        self.executable.name.clone()
    }

    fn is_program(&self) -> bool {
        true
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        self.observe(input).map(|(reply, _)| reply)
    }

    fn observe(&self, input: &[u8]) -> Result<(Reply, Observed), Fault> {
        self.confront(input, None)
    }

    fn observe_within(&self, input: &[u8], time: Duration) -> Result<(Reply, Observed), Fault> {
        self.with_time_limit(time).observe(input)
    }

    fn confront(&self, input: &[u8], answer: Option<&[u8]>) -> Result<(Reply, Observed), Fault> {
        let hash_seed = if self.hash_seeds().is_empty() { 0 } else { fingerprint(input) };
        self.play_seeded(input, answer, hash_seed)
    }
}
