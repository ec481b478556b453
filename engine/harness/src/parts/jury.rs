//! A package's accepted programs as one reference. Any of them may be wrong, so they vote.

use std::sync::Arc;

use hardcase_core::{
    Answerer, Basis, Batch, Checker, Fault, Judge, Judgement, Observed, Outcome, Patience,
    Reference, Reply, Subject, Trial, Verdict,
};
use hardcase_run::Program;

use crate::context::Context;

#[derive(Clone)]
pub struct Jury {
    pub context: Context,
    /// The quickest first.
    pub members: Vec<Arc<Program>>,
    pub checker: Arc<dyn Checker>,
    /// An answer with this many votes stands, and no more members are asked.
    pub quorum: usize,
    /// Whether the members are the ones on trial. A tie then has a loser too.
    pub is_on_trial: bool,
}

/// An answer, and the names of those who gave it.
struct Party {
    answer: Vec<u8>,
    members: Vec<String>,
}

impl Jury {
    /// The largest party first.
    fn vote(&self, input: &[u8], quorum: usize) -> Result<Vec<Party>, Fault> {
        let quorum = quorum.min(self.members.len() / 2 + 1);
        let judge = |one: &[u8], other: &[u8]| self.checker.check(input, one, other);
        let mut parties: Vec<Party> = Vec::new();
        for member in &self.members {
            let Reply::Answered { output, .. } = member.answer(input, Patience::Much)? else {
                continue;
            };
            let agrees = |party: &&mut Party| {
                party.answer == output
                    || (judge(&output, &party.answer) == Ok(Judgement::Right)
                        && judge(&party.answer, &output) == Ok(Judgement::Right))
            };
            match parties.iter_mut().find(agrees) {
                Some(party) => party.members.push(member.name()),
                None if quorum > 1 && judge(&output, &output) != Ok(Judgement::Right) => continue,
                None => {
                    // A better answer that is legal disproves any number of votes.
                    let beats = |one: &[u8], other: &[u8]| {
                        matches!(judge(one, other), Ok(Judgement::BadReference(_)) | Err(_))
                    };
                    parties.retain(|party| !beats(&output, &party.answer));
                    if !parties.iter().any(|party| beats(&party.answer, &output)) {
                        parties.push(Party { answer: output, members: vec![member.name()] });
                    }
                }
            }
            if parties.iter().any(|party| party.members.len() >= quorum) {
                break;
            }
        }
        parties.sort_by_key(|party| usize::MAX - party.members.len());
        Ok(parties)
    }

    /// `None` if nobody answers, or if they are evenly split.
    fn ruling(&self, input: &[u8], quorum: usize) -> Result<Option<Party>, Fault> {
        let mut parties = self.vote(input, quorum)?.into_iter();
        let (first, second) = (parties.next(), parties.next());
        let Some((one, other)) = first.as_ref().zip(second).filter(|_| !self.is_on_trial) else {
            return Ok(first);
        };
        if one.members.len() > other.members.len() {
            return Ok(first);
        }
        self.context.warn(
            "the accepted programs are evenly split on some inputs, which are left unchecked; \
             `hardcase verify` shows one",
        );
        Ok(None)
    }
}

impl Answerer for Jury {
    fn name(&self) -> String {
        self.members[0].name()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        Ok(self.ruling(input, self.quorum)?.map_or(Reply::OutOfReach, |party| Reply::Answered {
            output: party.answer,
            label: None,
            warnings: Vec::new(),
        }))
    }

    fn is_program(&self) -> bool {
        true
    }
}

/// One member's word is enough for a pass. A failure takes a vote.
impl Judge for Jury {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let expected = known.map_or_else(|| subject.reference(input), |known| Ok(Some(known)))?;
        let is_voted = expected.as_ref().is_none_or(|expected| expected.basis == Basis::Solver);
        if !is_voted || (expected.is_none() && self.is_on_trial) {
            let alone = Subject { solver: None, ..subject.clone() };
            return Batch.try_program(&alone, program, input, expected);
        }
        let Some(expected) = expected else { return Ok(unchecked()) };
        let (reply, observed) = program.observe(input)?;
        let weigh = |expected| subject.weigh(program, input, reply.clone(), Some(expected));
        if let Ok(pass @ Outcome::Passed { .. }) = weigh(expected) {
            return Ok(Trial::new(pass, observed));
        }
        let Some(Party { answer, members }) = self.ruling(input, self.quorum.max(2))? else {
            return Ok(unchecked());
        };
        let mut outcome = weigh(Reference { answer, basis: Basis::Solver })?;
        if let Outcome::Failed(finding) = &mut outcome
            && self.is_on_trial
            && finding.verdict == Verdict::WrongAnswer
        {
            finding.reason += &match &members[..] {
                [only] => format!("; only {only} says so, and either may be the wrong one"),
                _ => format!("; it is outvoted by {}", members.join(", ")),
            };
        }
        Ok(Trial::new(outcome, observed))
    }
}

/// For a guessed format. An input that the trusted program cannot answer may be illegal, so
/// nobody is judged on it.
pub struct Wary(pub Arc<dyn Answerer>);

impl Answerer for Wary {
    fn name(&self) -> String {
        self.0.name()
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        Ok(match self.0.answer(input, patience)? {
            Reply::Failed { .. } if patience == Patience::Little => Reply::OutOfReach,
            reply => reply,
        })
    }

    fn is_program(&self) -> bool {
        self.0.is_program()
    }

    fn reach(&self) -> Option<String> {
        self.0.reach()
    }
}

/// Goes with [`Wary`] references.
pub struct OnlyAnswered(pub Arc<dyn Judge>);

impl Judge for OnlyAnswered {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        match known.map_or_else(|| subject.reference(input), |known| Ok(Some(known)))? {
            None => Ok(unchecked()),
            expected => self.0.try_program(subject, program, input, expected),
        }
    }
}

fn unchecked() -> Trial {
    let outcome = Outcome::Passed { basis: Basis::Nothing, label: None, is_blank: false };
    Trial::new(outcome, Observed::default())
}
