//! Looking for inputs on which the survivors of a suite fail.

use std::time::Duration;

use hardcase_core::{Answerer, Fault, Schedule, Size};

use super::{Arena, Contender, Role};
use crate::build::Probe;
use crate::evolve::Slowest;
use crate::hunt::{Found, Hunt, Inputs};
use crate::interrupt::stop_if_interrupted;
use crate::run::Program;

/// Most surviving mutants cannot be killed at all, so each gets only these many inputs.
const FOR_A_MUTANT: [(Size, u64); 3] = [(Size::Small, 1_500), (Size::Medium, 150), (Size::Max, 2)];

impl Arena<'_> {
    fn hunt(
        &self,
        programs: &[&dyn Answerer],
        schedule: Schedule,
        most_cases: Option<u64>,
        time: Duration,
    ) -> Result<Vec<Option<Found>>, Fault> {
        if programs.is_empty() || self.subject.generator.is_none() {
            return Ok(vec![None; programs.len()]);
        }
        let inputs = Inputs::Random { seed: self.seed, schedule };
        let hunt = Hunt {
            jobs: self.jobs,
            most_cases,
            time: Some(time),
            ..Hunt::new(self.subject, programs, inputs)
        };
        hunt.run().and_then(|report| stop_if_interrupted().map(|()| report.found))
    }

    /// `time` is for each of the sizes.
    pub(super) fn kill_mutants(
        &self,
        mutants: &[&dyn Answerer],
        time: Duration,
    ) -> Result<Vec<Option<Found>>, Fault> {
        (self.watch)(&format!("looking for inputs that kill {} mutants", mutants.len()));
        let mut found: Vec<Option<Found>> = vec![None; mutants.len()];
        for (size, cases) in FOR_A_MUTANT {
            let alive: Vec<_> =
                mutants.iter().zip(&found).filter(|it| it.1.is_none()).map(|it| *it.0).collect();

            let more = self.hunt(
                &alive,
                Schedule::only(size),
                Some(cases + self.subject.stored_inputs()),
                time,
            )?;
            found
                .iter_mut()
                .filter(|it| it.is_none())
                .zip(more)
                .for_each(|(slot, more)| *slot = more);
        }
        Ok(found)
    }

    /// By stress for a wrong program, and by cost for a slow one. `time` is for each search.
    pub(super) fn kill(
        &self,
        Contender { role, path, program }: &Contender,
        time: Duration,
    ) -> Result<Option<Vec<u8>>, Fault> {
        (self.watch)(&format!("looking for an input that kills {}", program.name()));
        if *role != Role::Slow
            && let Some(found) =
                self.hunt(&[program], Program::schedule([program]), None, time)?.pop().flatten()
        {
            return Ok(Some(found.finding.input));
        }
        if *role == Role::Wrong || self.subject.generator.is_none() {
            return Ok(None);
        }
        let costliest = Slowest {
            subject: self.subject,
            program,
            counting: program
                .with_probe(path, Probe::Blocks, &Default::default())
                .ok()
                .flatten()
                .as_ref(),
            seed: self.seed,
            jobs: self.jobs,
            size: Size::Max,
            time: Some(time),
            most_cases: None,
            only_uniform: false,
            watch: &|_, _| {},
        }
        .run()?;
        stop_if_interrupted()?;
        Ok(costliest.failure.map(|_| costliest.input))
    }
}
