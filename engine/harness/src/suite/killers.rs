//! Looking for inputs on which the survivors of a suite fail.

use hardcase_core::{Fault, Schedule, Size, Verdict};
use hardcase_package::Role;
use hardcase_run::Probe;

use super::{Arena, Contender};
use crate::search::{Budget, Costliest, Entrant, Means, Scheduled, Search};

/// Most surviving mutants cannot be killed at all, so each gets only these many inputs.
const FOR_A_MUTANT: [(Size, u64); 3] = [(Size::Small, 1_500), (Size::Medium, 150), (Size::Max, 2)];
const SHRINK_RUNS: u64 = 150;

type Killer = Option<Vec<u8>>;

impl Arena<'_> {
    pub(super) fn mutant_entrants(&self) -> Vec<Entrant> {
        self.mutants.iter().map(|mutant| Entrant::in_process(mutant.clone())).collect()
    }

    fn seek(
        &self,
        entrants: &[Entrant],
        schedule: Schedule,
        cases: Option<u64>,
    ) -> Result<Vec<Killer>, Fault> {
        let search = Search {
            budget: Budget { cases, ..Budget::of_time(self.search_time) },
            // An input that only just overruns an array or a limit may not do so on a judge.
            shrink_runs: |verdict| if verdict == Verdict::WrongAnswer { SHRINK_RUNS } else { 0 },
            ..self.rig.search("looking for killers", entrants)
        };
        let report = search.run(&mut Scheduled::new(&self.rig.subject, self.seed, schedule)?)?;
        self.rig.context.cancel().check()?;
        Ok(report.found.into_iter().map(|found| Some(found?.shrunk.finding.input)).collect())
    }

    pub(super) fn kill_mutants(&self, mutants: Vec<Entrant>) -> Result<Vec<Killer>, Fault> {
        let (subject, mut killers) = (&self.rig.subject, vec![None; mutants.len()]);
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
    pub(super) fn kill(&self, contender: &Contender) -> Result<Killer, Fault> {
        let (role, entrants) = (contender.role(), std::slice::from_ref(&contender.entrant));
        if self.rig.subject.generator.is_none() {
            return Ok(None);
        }
        let by_stress =
            (role != Role::Slow).then(|| self.seek(entrants, Entrant::schedule(entrants), None));
        let by_stress = by_stress.transpose()?.and_then(|mut killers| killers.pop()?);
        if by_stress.is_some() || role == Role::Wrong {
            return Ok(by_stress);
        }
        let counting =
            contender.entrant.with_probe(Probe::Blocks).unwrap_or(contender.entrant.clone());
        let leader = Costliest::new(self.seed, Size::Max, Means::All).run(
            self.rig,
            &counting,
            Budget::of_time(self.search_time),
        )?;
        self.rig.context.cancel().check()?;
        Ok(leader.failure.map(|failure| failure.input))
    }
}
