//! Looking for inputs on which the survivors of a suite fail.

use hardcase_core::{Fault, Schedule, Size, Verdict};
use hardcase_package::Role;
use hardcase_run::Probe;

use super::{LabelledProgram, SuiteTask};
use crate::search::{Budget, Costliest, Means, Mixed, Scheduled, Search, Submission};

/// Most surviving mutants cannot be killed at all, so each gets only these many inputs.
const FOR_A_MUTANT: [(Size, u64); 3] = [(Size::Small, 1_500), (Size::Medium, 150), (Size::Max, 2)];
const SHRINK_RUNS: u64 = 150;

type Killer = Option<Vec<u8>>;

impl SuiteTask<'_> {
    pub(super) fn mutant_submissions(&self) -> Vec<Submission> {
        self.mutants.iter().map(|mutant| Submission::in_process(mutant.clone())).collect()
    }

    fn seek(
        &self,
        submissions: &[Submission],
        schedule: Schedule,
        cases: Option<u64>,
    ) -> Result<Vec<Killer>, Fault> {
        let search = Search {
            budget: Budget { cases, ..Budget::of_time(self.search_time) },
            // An input that only just overruns an array or a limit may not do so on a judge.
            shrink_runs: |verdict| if verdict == Verdict::WrongAnswer { SHRINK_RUNS } else { 0 },
            ..self.harness.search("looking for killers", submissions)
        };
        let report = match cases {
            Some(_) => {
                search.run(&mut Scheduled::new(&self.harness.subject, self.seed, schedule)?)?
            }
            None => {
                Mixed::new(self.harness, submissions, self.seed, schedule, Some(self.search_time))?
                    .run(search)?
            }
        };
        self.harness.context.cancel().check()?;
        Ok(report.found.into_iter().map(|found| Some(found?.shrunk.finding.input)).collect())
    }

    pub(super) fn kill_mutants(&self, mutants: Vec<Submission>) -> Result<Vec<Killer>, Fault> {
        let (subject, mut killers) = (&self.harness.subject, vec![None; mutants.len()]);
        for (size, cases) in FOR_A_MUTANT {
            let pairs = mutants.iter().zip(&mut killers).filter(|(_, killer)| killer.is_none());
            let (alive, slots): (Vec<_>, Vec<_>) =
                pairs.map(|(mutant, slot)| (mutant.clone(), slot)).unzip();
            if alive.is_empty() || subject.generator.is_none() {
                break;
            }
            let found = self.seek(
                &alive,
                Schedule::only(size),
                Some(cases + subject.examples.len() as u64),
            )?;
            slots.into_iter().zip(found).for_each(|(slot, killer)| *slot = killer);
        }
        Ok(killers)
    }

    /// By stress for a wrong program, and by cost for a slow one.
    pub(super) fn kill(&self, labelled: &LabelledProgram) -> Result<Killer, Fault> {
        let (role, submissions) = (labelled.role(), std::slice::from_ref(&labelled.submission));
        if self.harness.subject.generator.is_none() {
            return Ok(None);
        }
        let by_stress = (role != Role::Slow)
            .then(|| self.seek(submissions, Submission::schedule(submissions), None));
        let by_stress = by_stress.transpose()?.and_then(|mut killers| killers.pop()?);
        if by_stress.is_some() || role == Role::Wrong {
            return Ok(by_stress);
        }
        let counting =
            labelled.submission.with_probe(Probe::Blocks).unwrap_or(labelled.submission.clone());
        let leader = Costliest::new(self.seed, Size::Max, Means::All).run(
            self.harness,
            &counting,
            Budget::of_time(self.search_time),
        )?;
        self.harness.context.cancel().check()?;
        Ok(leader.failure.map(|failure| failure.input))
    }
}
