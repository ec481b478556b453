//! Tries a program on the inputs that it has failed before.

use hardcase_core::{Basis, Fault, Outcome, Verdict};
use hardcase_disk::sha256;
use hardcase_package::{Comparison, Maker, Spacing};
use hardcase_run::{BuildOptions, Start};

use super::Task;
use super::parts::contents;
use crate::search::{Confirmed, Submission};
use crate::store::{Conditions, FindingRecord, Store};

/// How often a program must pass where it used to pass only sometimes.
const RUNS_IF_UNSTABLE: usize = 20;

pub enum Fate {
    Fixed,
    Fails(Box<Confirmed>),
    /// Why the run says nothing.
    Unknown(&'static str),
}

pub struct Retried {
    /// As it was before this run.
    pub record: FindingRecord,
    pub fate: Fate,
}

impl Task {
    pub fn conditions(&self, options: &BuildOptions) -> Conditions {
        let (blueprint, subject) = (&self.blueprint, &self.harness.subject);
        let generator = match &blueprint.generator {
            Some(Maker::Program(code)) => contents(code).ok(),
            _ => None,
        };
        let arguments = format!("{:?}", blueprint.generator_arguments).into_bytes();
        let Comparison { absolute, relative, ignores_case, spacing } = blueprint.comparison.usual();
        // Stored findings hold the hash of this text, so it must not change.
        let BuildOptions { flags, sanitize, probe, .. } = options;
        let judging = format!(
            "(BuildOptions {{ flags: {flags:?}, sanitize: {sanitize}, probe: {probe:?} }}, {:?}, {}, Comparison {{ absolute: {absolute:?}, relative: {relative:?}, ignores_case: {ignores_case}, minds_spaces: {} }})",
            subject.time_limit,
            subject.memory_limit,
            *spacing == Spacing::Exact
        );
        Conditions {
            generator: generator.map(|texts| sha256(&[texts.concat(), arguments].concat())),
            judging: sha256(judging.as_bytes()),
        }
    }

    /// Up to the first that it still fails. The store is told which are fixed.
    pub fn retry(
        &self,
        store: &Store,
        submission: &Submission,
        now: &Conditions,
    ) -> Result<Vec<Retried>, Fault> {
        let mut all = Vec::new();
        for kept in store.findings_of(&self.harness.subject, &submission.name()) {
            let fate = Start::Fresh.during(|| self.fate(submission, &kept.record, now))?;
            let Some(fate) = fate else { continue };
            let (is_fixed, fails) = (matches!(fate, Fate::Fixed), matches!(fate, Fate::Fails(_)));
            all.push(Retried {
                record: FindingRecord { program: submission.name(), ..kept.record.clone() },
                fate,
            });
            if (is_fixed || fails) && is_fixed != kept.record.fixed {
                let mut marked = kept;
                marked.record.fixed = is_fixed;
                let stored = store.rewrite(&marked);
                stored.unwrap_or_else(|fault| self.harness.context.warn(&fault.message));
            }
            if fails {
                break;
            }
        }
        Ok(all)
    }

    /// `None` if its input may not be one of this problem's: a folder is often used for the next one.
    fn fate(
        &self,
        submission: &Submission,
        earlier: &FindingRecord,
        now: &Conditions,
    ) -> Result<Option<Fate>, Fault> {
        let (subject, finding, then) =
            (&self.harness.subject, &earlier.finding, earlier.conditions.as_ref());
        let is_legal = match subject.validator {
            Some(_) => self.may_be_legal(&finding.input),
            None => then.is_some_and(|then| then.generator == now.generator),
        };
        if !is_legal {
            return Ok(None);
        }
        let stored = subject.examples.iter().find(|test| *test.input == finding.input);
        let known = stored.and_then(|test| test.reference());
        let (ways, mut basis) = (submission.under_each_hash_seed(), Basis::Nothing);
        let runs = match finding.verdict {
            Verdict::Unstable => RUNS_IF_UNSTABLE,
            Verdict::WrongAnswer | Verdict::Crash => ways.len(),
            _ => 1,
        };
        for seeded in ways.iter().cycle().take(runs) {
            // Whatever is wrong with the problem, the search will say it better.
            match self
                .harness
                .judge()
                .trial(&*seeded.answerer, &finding.input, known.clone(), Start::Fresh)
                .map(|trial| trial.outcome)
            {
                Ok(Outcome::Passed { basis: own, .. }) => basis = own,
                Ok(Outcome::Failed(_)) => {
                    let loose = self.without_chance();
                    let found = loose.as_ref().unwrap_or(&self.harness).confirm(
                        submission,
                        &finding.input,
                        known,
                    )?;
                    return Ok(Some(
                        found.map_or(Fate::Unknown("it fails only now and then"), |found| {
                            Fate::Fails(found.into())
                        }),
                    ));
                }
                Err(_) => return self.harness.context.cancel().check().map(|()| None),
            }
        }
        let is_wrong = matches!(finding.verdict, Verdict::WrongAnswer | Verdict::Unstable);
        Ok(Some(match then.map_or(is_wrong, |then| then.judging == now.judging) {
            _ if is_wrong && basis == Basis::Nothing => {
                Fate::Unknown("nothing could check its answer")
            }
            false => Fate::Unknown("it was found under other flags or limits"),
            true => Fate::Fixed,
        }))
    }
}
