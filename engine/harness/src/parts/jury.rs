//! A package's accepted programs as one reference. Any of them may be wrong, so they vote.

use std::sync::Arc;
use std::time::Duration;

use hardcase_core::{
    Answerer, Basis, Batch, Checker, Fault, Judgement, Observed, Outcome, Patience, Protocol,
    Reference, Reply, Subject, Trial, Verdict,
};
use hardcase_run::{Program, Start};

use crate::context::Context;

/// The most that a format usually allows over the slowest accepted run.
const MARGIN: u32 = 5;

#[derive(Clone)]
pub struct Jury {
    pub context: Context,
    /// The quickest first.
    pub members: Vec<Arc<Program>>,
    pub checker: Arc<dyn Checker>,
    /// An answer with this many votes stands, and no more members are asked. Fresh runs, which have
    /// the last word, need a majority.
    pub quorum: usize,
    /// Whether the members are the ones on trial. A tie then has a loser too.
    pub is_on_trial: bool,
    /// Whether the time limit comes from generated inputs, for want of a stated one and of tests.
    pub limit_is_estimated: bool,
}

/// An answer, and the names of those who gave it.
struct Party {
    answer: Vec<u8>,
    members: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    Stands,
    Longer(Duration),
    Unknown,
}

impl Jury {
    /// The largest party first, and the number of those that crash or answer illegally.
    fn vote(&self, input: &[u8], quorum: usize) -> Result<(Vec<Party>, usize), Fault> {
        let quorum = quorum.min(self.members.len() / 2 + 1);
        let judge = |one: &[u8], other: &[u8]| self.checker.check(input, one, other);
        let (mut parties, mut broken): (Vec<Party>, _) = (Vec::new(), 0);
        for member in &self.members {
            let reply = member.answer(input, Patience::Much)?;
            broken += usize::from(matches!(reply, Reply::Failed { verdict: Verdict::Crash, .. }));
            let Reply::Answered { output, .. } = reply else { continue };
            if output.split(u8::is_ascii_whitespace).any(|word| matches!(word, b"nan" | b"-nan")) {
                broken += 1;
                continue;
            }
            let agrees = |party: &&mut Party| {
                party.answer == output
                    || (judge(&output, &party.answer) == Ok(Judgement::Right)
                        && judge(&party.answer, &output) == Ok(Judgement::Right))
            };
            match parties.iter_mut().find(agrees) {
                Some(party) => party.members.push(member.name()),
                None if quorum > 1 && judge(&output, &output) != Ok(Judgement::Right) => {
                    broken += 1
                }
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
        Ok((parties, broken))
    }

    /// What an estimated limit would be, had it been derived from `input` too.
    fn limit_for(&self, input: &[u8]) -> Result<Limit, Fault> {
        let mut limit = Limit::Stands;
        for member in self.members.iter().rev().filter(|_| self.limit_is_estimated) {
            if self.is_on_trial {
                return Ok(Limit::Unknown);
            }
            let (time, cpu) = (member.limits().time, member.observe(input)?.1.cpu);
            if cpu >= time {
                return Ok(Limit::Unknown);
            }
            if cpu > time / 2 {
                limit = limit.max(Limit::Longer(cpu * MARGIN));
            }
        }
        Ok(limit)
    }

    /// `None` if too few answer, or if they are evenly split.
    fn ruling(&self, input: &[u8], quorum: usize) -> Result<Option<Party>, Fault> {
        let quorum = if Start::current() == Start::Fresh { usize::MAX } else { quorum };
        let (parties, broken) = self.vote(input, quorum)?;
        let mut parties = parties.into_iter();
        let (first, second) = (parties.next(), parties.next());
        // Most of them break on what the statement rules out and the validator lets through.
        if quorum > 1 && first.as_ref().is_some_and(|party| party.members.len() < broken) {
            return Ok(None);
        }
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
impl Protocol for Jury {
    fn try_program(
        &self,
        subject: &Subject,
        program: &dyn Answerer,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<Trial, Fault> {
        let expected = known.map_or_else(|| subject.reference(input), |known| Ok(Some(known)))?;
        if expected.as_ref().is_some_and(|expected| expected.basis != Basis::Solver) {
            return Batch.try_program(subject, program, input, expected);
        }
        if expected.is_none() && !self.is_on_trial {
            return Ok(unchecked());
        }
        let mut run = program.observe(input)?;
        if matches!(run.0, Reply::Failed { verdict: Verdict::TimeLimit, .. }) {
            match self.limit_for(input)? {
                Limit::Stands => {}
                Limit::Longer(time) => run = program.observe_within(input, time)?,
                Limit::Unknown => {
                    self.context.warn(
                        "the time limit is an estimate, and on some inputs an accepted program \
                         passes it, so those are left unchecked; --time-limit sets one",
                    );
                    return Ok(unchecked());
                }
            }
        }
        let weigh = |expected| subject.weigh(program, input, run.clone(), expected);
        if let Ok(pass @ Trial { outcome: Outcome::Passed { .. }, .. }) = weigh(expected) {
            return Ok(pass);
        }
        let ruling = self.ruling(input, self.quorum.max(2))?;
        if ruling.is_none() && !self.is_on_trial {
            return Ok(unchecked());
        }
        let (answer, members) = ruling.map(|party| (party.answer, party.members)).unzip();
        let trial = weigh(answer.map(|answer| Reference { answer, basis: Basis::Solver }));
        self.context.cancel().check()?;
        let Ok(mut trial) = trial else {
            self.context.warn(&format!(
                "the checker breaks down on some outputs of {}, or finds them better than the \
                 jury's, so those inputs are left unchecked",
                program.name()
            ));
            return Ok(unchecked());
        };
        if let Outcome::Failed(finding) = &mut trial.outcome
            && self.is_on_trial
        {
            finding.reason += &match members.as_deref() {
                None => "; the others give no answer to trust either, so the validator may let \
                         an illegal input through"
                    .to_owned(),
                Some(_) if finding.verdict != Verdict::WrongAnswer => String::new(),
                Some([only]) => format!("; only {only} says so, and either may be the wrong one"),
                Some(members) => format!("; it is outvoted by {}", members.join(", ")),
            };
        }
        Ok(trial)
    }
}

/// For a guessed format. An input that the trusted program cannot answer may be illegal, so
/// nobody is judged on it.
pub struct SkipOnOracleCrash(pub Arc<dyn Answerer>);

impl Answerer for SkipOnOracleCrash {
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

/// Goes with [`SkipOnOracleCrash`] references.
pub struct OnlyAnswered(pub Arc<dyn Protocol>);

impl Protocol for OnlyAnswered {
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

pub(super) fn unchecked() -> Trial {
    let outcome = Outcome::Passed { basis: Basis::Nothing, label: None, is_blank: false };
    Trial::new(outcome, Observed::default())
}
