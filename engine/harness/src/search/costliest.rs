//! Climbs towards the input that costs a program most.

use std::time::{Duration, Instant};

use hardcase_core::{
    Answerer, Basis, Choices, Fault, Fill, Finding, Method, Observed, Outcome, Provenance, Recipe,
    Reply, Size, Source, Trial, Verdict, derive_seed,
};
use hardcase_run::Setting;

use super::strategy::Genome;
use super::{Budget, Draw, Entrant, Rig, Search, Strategy, Tried, Turn};

const ROUND: u64 = 8;
/// The costliest inputs, which are the parents of later ones.
const KEPT: usize = 8;
/// About what a plain build executes in a second. A run is cut off at its time limit's worth.
const BLOCKS_A_SECOND: f64 = 1e9;
/// Counting blocks slows a program by less than this.
const OVERHEAD: u32 = 20;
const MOST_CHOICES: usize = 1 << 20;

pub struct Costliest {
    seed: u64,
    size: Size,
    /// Only uniform random inputs are tried: the baseline that the search is measured against.
    only_uniform: bool,
    families: usize,
    /// Where a run is cut off, if blocks are counted.
    most_blocks: Option<u64>,
    best: Vec<Contestant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    Blocks(u64),
    Time(Duration),
}

struct Contestant {
    genome: Genome,
    input: Vec<u8>,
    cost: Cost,
    generation: u32,
    trial: Trial,
}

/// The costliest input that was found.
#[derive(Clone, Debug)]
pub struct Leader {
    pub input: Vec<u8>,
    pub cost: Cost,
    /// Whether the run was cut off, so that the true cost is higher.
    pub cut_off: bool,
    pub family: Option<String>,
    /// How many times it was mutated since it was generated.
    pub generation: u32,
    pub cases: u64,
    /// Of a plain run of the plain build.
    pub cpu: Duration,
    pub failure: Option<Finding>,
}

impl Costliest {
    pub fn new(seed: u64, size: Size, only_uniform: bool) -> Self {
        Self { seed, size, only_uniform, families: 0, most_blocks: None, best: Vec::new() }
    }

    /// The cost is a count of blocks if `entrant` has a probe, and else CPU time. The search ends
    /// early once the program is past its time limit.
    pub fn run(mut self, rig: &Rig, entrant: &Entrant, budget: Budget) -> Result<Leader, Fault> {
        let families = rig.subject.require_generator()?.families();
        let most_blocks = (rig.subject.time_limit.as_secs_f64() * BLOCKS_A_SECOND) as u64;
        (self.families, self.most_blocks) =
            (families.len(), entrant.probed.as_ref().map(|_| most_blocks));
        let search = rig.search("slowest", std::slice::from_ref(entrant));
        let mut report = Search { budget, shrink_runs: |_| 0, ..search }.run(&mut self)?;
        let failure = report.found.pop().flatten().map(|found| found.shrunk.finding);
        let failing = failure
            .as_ref()
            .and_then(|failure| self.best.iter().find(|kept| kept.input == failure.input));
        let Some(leader) = failing.or(self.best.first()) else {
            return rig
                .context
                .cancel()
                .check()
                .and(Err(Fault::new("the generator made no input")));
        };
        let last_run = match failing {
            Some(failing) => Some(failing.trial.clone()),
            None => {
                rig.context.unless_cancelled(unjudged(&*entrant.plain().answerer, &leader.input))?
            }
        };
        let method = leader.genome.provenance.recipe.method;
        Ok(Leader {
            input: leader.input.clone(),
            cost: leader.cost,
            cut_off: failing.is_some(),
            family: if let Method::Family(place) = method {
                Some(families[place].name.clone())
            } else {
                None
            },
            generation: leader.generation,
            cases: report.tally.cases,
            cpu: last_run.as_ref().map_or(Duration::ZERO, |trial| trial.observed.cpu),
            failure: last_run.and_then(Trial::into_finding),
        })
    }

    /// Each family with one case and with many comes first. After that, most inputs are mutants.
    fn plan(&self, index: u64) -> (Provenance, u32) {
        let seed = derive_seed(self.seed, index);
        let (random, methods) = (&mut Source::uniform(!seed, self.size), self.families as u64 + 1);
        if index < 2 * methods || self.best.is_empty() || random.chance(1, 5) {
            let turn = if index < 2 * methods { index } else { random.even(0..=2 * methods - 1) };
            let family = Some((turn % methods) as usize).filter(|&place| place < self.families);
            let fill = if turn < methods { Fill::One } else { Fill::Full };
            let recipe = Recipe { method: family.map_or(Method::General, Method::Family), fill };
            return (Provenance::seeded(seed, self.size, recipe), 0);
        }
        let last = self.best.len() - 1;
        let Contestant { genome, generation, .. } =
            &self.best[random.even(0..=last).min(random.even(0..=last)) / 2];
        let child = match (genome.provenance.recipe, genome.recording.values()) {
            // The costliest single case, over and over.
            (recipe, values) if recipe.fill == Fill::One && random.chance(1, 10) => Provenance {
                recipe: Recipe { fill: Fill::Full, ..recipe },
                ..genome.with_choices(values.repeat(MOST_CHOICES / values.len().max(1)))
            },
            _ => genome.with_choices(genome.recording.mutated(&[], random)),
        };
        (child, generation + 1)
    }
}

impl Strategy for Costliest {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault> {
        let (provenance, generation) = match self.only_uniform {
            true => {
                let choices = Choices::Uniform(derive_seed(self.seed, turn.index));
                let recipe = Recipe { method: Method::General, fill: Fill::Full };
                (Provenance { choices, size: self.size, recipe }, 0)
            }
            false => self.plan(turn.index),
        };
        Ok(Draw::generate(turn.subject, provenance, true)?.map(|draw| Draw { generation, ..draw }))
    }

    /// Only a run that is cut off can fail, and then the plain build decides.
    fn attempt(&self, turn: &Turn, entrant: &Entrant, draw: &Draw) -> Result<Trial, Fault> {
        let counted = match entrant.probed.as_ref().zip(self.most_blocks) {
            None => unjudged(&*entrant.answerer, &draw.input)?,
            Some((probed, most_blocks)) => {
                let left = turn
                    .deadline
                    .map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
                let limit = probed.limits().time;
                let time = left.clamp(limit, limit.saturating_mul(OVERHEAD));
                unjudged(
                    &probed.probed(Setting { most_blocks, ..Setting::WATCH }, Some(time)),
                    &draw.input,
                )?
            }
        };
        let timed_out = counted.verdict() == Some(Verdict::TimeLimit);
        match self.most_blocks {
            None if timed_out => Ok(counted),
            Some(most) if timed_out || counted.observed.trace.blocks >= most => {
                let mut trial = unjudged(&*entrant.answerer, &draw.input)?;
                trial.observed.trace = counted.observed.trace;
                Ok(trial)
            }
            _ => Ok(unchecked(counted.observed)),
        }
    }

    fn round_end(&self, start: u64) -> u64 {
        start + ROUND
    }

    fn learn(&mut self, round: Vec<Tried>) {
        for Tried { mut draw, mut trials } in round {
            let (Some(genome), Some(Some(trial))) = (Genome::of(&mut draw), trials.pop()) else {
                continue;
            };
            let Observed { cpu, trace, .. } = &trial.observed;
            let cost = self.most_blocks.map_or(Cost::Time(*cpu), |_| Cost::Blocks(trace.blocks));
            // An equal cost replaces its elder, so that the search can drift across a plateau.
            self.best.retain(|kept| kept.cost != cost || kept.trial.verdict().is_some());
            let place = self
                .best
                .partition_point(|kept| kept.trial.verdict().is_some() || kept.cost > cost);
            let place = if trial.verdict().is_some() { 0 } else { place };
            self.best.insert(
                place,
                Contestant { genome, input: draw.input, cost, generation: draw.generation, trial },
            );
            self.best.truncate(KEPT);
        }
        if let (Some(most), Some(leader)) = (&mut self.most_blocks, self.best.first())
            && leader.cost >= Cost::Blocks(*most)
        {
            *most = most.saturating_mul(2);
        }
    }
}

fn unchecked(observed: Observed) -> Trial {
    Trial::new(Outcome::Passed { basis: Basis::Nothing, label: None, is_blank: false }, observed)
}

/// A run whose answer is not looked at.
fn unjudged(program: &dyn Answerer, input: &[u8]) -> Result<Trial, Fault> {
    Ok(match program.observe(input)? {
        (Reply::Failed { verdict, reason }, observed) => {
            let finding = Finding::new(verdict, reason, input.to_vec());
            Trial::new(Outcome::Failed(finding.into()), observed)
        }
        (_, observed) => unchecked(observed),
    })
}
