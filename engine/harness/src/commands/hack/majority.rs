//! A panel of the submissions themselves. Most accepted programs are right on most inputs.

use std::sync::Arc;

use hardcase_core::{Answerer, Checker, Fault, Judgement, Patience, Reply};
use hardcase_run::{Program, Start};

pub(super) const LEAST_MEMBERS: usize = 3;
pub(super) const MOST_MEMBERS: usize = 9;

pub(super) struct Majority {
    pub members: Vec<Program>,
    pub checker: Arc<dyn Checker>,
}

impl Majority {
    /// Two thirds of the panel.
    fn quorum(&self) -> usize {
        (2 * self.members.len()).div_ceil(3)
    }

    fn agree(&self, input: &[u8], one: &[u8], other: &[u8]) -> bool {
        one == other || self.checker.check(input, one, other) == Ok(Judgement::Right)
    }

    /// Whether enough of it give `answer`. On an illegal input right programs part ways, so a format
    /// that `is_guessed` needs a clear majority. Otherwise many may just share one bug.
    pub(super) fn supports(
        &self,
        input: &[u8],
        answer: &[u8],
        is_guessed: bool,
    ) -> Result<bool, Fault> {
        let (mut votes, enough) =
            (0, if is_guessed { self.quorum() } else { self.members.len().div_ceil(3) });
        for member in &self.members {
            // To be slow is to have no opinion.
            votes += match member.answer(input, Patience::Much)? {
                Reply::Answered { output, .. } => usize::from(self.agree(input, &output, answer)),
                Reply::Failed { verdict: hardcase_core::Verdict::TimeLimit, .. } => 1,
                _ => 0,
            };
            if votes >= enough {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Answerer for Majority {
    fn name(&self) -> String {
        "the majority of the submissions".to_owned()
    }

    /// Nobody is blamed on a warm run's word, so there the first few are enough if they are of one mind.
    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        let mut parties = Vec::<(Vec<u8>, usize)>::new();
        for (asked, member) in (1..).zip(&self.members) {
            if let Reply::Answered { output, .. } = member.answer(input, Patience::Much)? {
                match parties.iter_mut().find(|(answer, _)| self.agree(input, &output, answer)) {
                    Some((_, votes)) => *votes += 1,
                    None => parties.push((output, 1)),
                }
            }
            let (answer, votes) = parties
                .iter()
                .max_by_key(|(_, votes)| *votes)
                .map_or((&[][..], 0), |(answer, votes)| (answer, *votes));
            if votes >= self.quorum()
                || (Start::current() == Start::Warm && votes == asked && asked == LEAST_MEMBERS)
            {
                return Ok(Reply::Answered {
                    output: answer.to_vec(),
                    label: None,
                    warnings: Vec::new(),
                });
            }
            if votes + self.members.len() - asked < self.quorum() {
                break;
            }
        }
        Ok(Reply::OutOfReach)
    }

    fn is_program(&self) -> bool {
        true
    }
}
