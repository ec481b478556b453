//! Climbs towards the input that costs a program most.

use std::time::{Duration, Instant};

use hardcase_core::{
    Answerer, Basis, Choices, Fault, Fill, Finding, Method, Observed, Outcome, Provenance, Recipe,
    Recording, Reply, Size, Source, Trial, Verdict, derive_seed,
};
use hardcase_run::Setting;

use super::patterns::{Patterns, Scaled};
use super::strategy::Genome;
use super::{Budget, Draw, Harness, Origin, Search, Strategy, Submission, Tried, Turn};

const ROUND: u64 = 8;
/// The costliest inputs, which are the parents of later ones.
const KEPT: usize = 8;
/// About what a plain build executes in a second. A run is cut off at its time limit's worth.
const BLOCKS_A_SECOND: f64 = 1e9;
/// Counting blocks slows a program by less than this.
const OVERHEAD: u32 = 20;
const MOST_CHOICES: usize = 1 << 20;

/// What a search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    All,
    NoFamilies,
    /// The baseline that the search is measured against.
    OnlyUniform,
}

pub struct Costliest {
    seed: u64,
    size: Size,
    means: Means,
    families: usize,
    /// Where a run is cut off, if blocks are counted.
    most_blocks: Option<u64>,
    best: Vec<CostlyInput>,
    /// How many inputs were generated before the patterns were tried.
    earlier: u64,
    /// Patterns at full size, which are then tried first.
    scaled: Vec<Scaled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    Blocks(u64),
    Time(Duration),
}

struct CostlyInput {
    /// `None` for a pattern's.
    genome: Option<Genome>,
    input: Vec<u8>,
    cost: Cost,
    is_cut_off: bool,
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
    /// If it comes from a pattern: the power of the size that its cost grew with.
    pub growth: Option<f64>,
    /// How many times it was mutated since it was generated.
    pub generation: u32,
    pub cases: u64,
    /// Of a plain run of the plain build.
    pub cpu: Duration,
    pub failure: Option<Finding>,
}

impl Costliest {
    pub fn new(seed: u64, size: Size, means: Means) -> Self {
        let (families, most_blocks, best, earlier, scaled) = Default::default();
        Self { seed, size, means, families, most_blocks, best, earlier, scaled }
    }

    /// Each family once, then patterns, and then mutation. Gives a failure, and the inputs tried.
    fn search(
        &mut self,
        harness: &Harness,
        submission: &Submission,
        budget: Budget,
    ) -> Result<(Option<Finding>, u64), Fault> {
        let (started, mut cases) = (Instant::now(), 0);
        let run = |this: &mut Self, budget| {
            let search = harness.search("slowest", std::slice::from_ref(submission));
            let mut report = Search { budget, shrink_runs: |_| 0, ..search }.run(this)?;
            Ok::<_, Fault>((
                report.found.pop().flatten().map(|found| found.shrunk.finding),
                report.tally.cases,
            ))
        };
        let left = |cases: u64, share: u32| Budget {
            cases: budget.cases.map(|most| most.saturating_sub(cases) * u64::from(share) / 3),
            time: budget.time.map(|time| time.saturating_sub(started.elapsed()) / 3 * share),
            ..budget
        };
        if let Some(spec) = harness
            .spec
            .as_ref()
            .filter(|_| self.size == Size::Max && self.means != Means::OnlyUniform)
        {
            let first = budget.cases.unwrap_or(u64::MAX).min(self.families as u64 + 1);
            let (failure, tried) = run(self, Budget { cases: Some(first), ..budget })?;
            let rest = left(tried, 3);
            if failure.is_some()
                || rest.cases == Some(0)
                || rest.time == Some(Duration::ZERO)
                || harness.context.is_cancelled()
            {
                return Ok((failure, tried));
            }
            let (scaled, more) =
                Patterns::search(harness, spec, submission, self.seed, left(tried, 2))?;
            (self.scaled, self.earlier, cases) = (scaled, tried, tried + more);
        }
        let (failure, more) =
            run(self, Budget { least_cases: self.scaled.len().min(2) as u64, ..left(cases, 3) })?;
        Ok((failure, cases + more))
    }

    /// The cost is a count of blocks if `submission` has a probe, and else CPU time. The search ends
    /// early once the program is past its time limit.
    pub fn run(
        mut self,
        harness: &Harness,
        submission: &Submission,
        budget: Budget,
    ) -> Result<Leader, Fault> {
        let families = harness.subject.require_generator()?.families();
        let most_blocks = (harness.subject.time_limit.as_secs_f64() * BLOCKS_A_SECOND) as u64;
        self.families = if self.means == Means::All { families.len() } else { 0 };
        self.most_blocks = submission.probed.as_ref().map(|_| most_blocks);
        let (failure, cases) = self.search(harness, submission, budget)?;
        let failing = failure
            .as_ref()
            .and_then(|failure| self.best.iter().find(|kept| kept.input == failure.input));
        let Some(leader) = failing.or(self.best.first()) else {
            return harness
                .context
                .cancel()
                .check()
                .and(Err(Fault::new("the generator made no input")));
        };
        let last_run = match failing {
            Some(failing) => Some(failing.trial.clone()),
            None => harness
                .context
                .unless_cancelled(unjudged(&*submission.plain().answerer, &leader.input))?,
        };
        let method = leader.genome.as_ref().map(|genome| genome.provenance.recipe.method);
        Ok(Leader {
            input: leader.input.clone(),
            cost: leader.cost,
            cut_off: leader.is_cut_off || failing.is_some(),
            growth: self
                .scaled
                .iter()
                .find(|scaled| scaled.input == leader.input)
                .map(|scaled| scaled.growth),
            family: if let Some(Method::Family(place)) = method {
                Some(families[place].name.clone())
            } else {
                None
            },
            generation: leader.generation,
            cases,
            cpu: last_run.as_ref().map_or(Duration::ZERO, |trial| trial.observed.cpu),
            failure: last_run.and_then(Trial::into_finding),
        })
    }

    /// Each family with one case and with many comes first. After that, most inputs are mutants.
    fn plan(&self, index: u64) -> (Provenance, u32) {
        let seed = derive_seed(self.seed, index);
        let (random, methods) = (&mut Source::uniform(!seed, self.size), self.families as u64 + 1);
        let parents = Vec::from_iter(
            self.best.iter().filter_map(|kept| Some((kept.genome.as_ref()?, kept.generation))),
        );
        if index < 2 * methods || parents.is_empty() || random.chance(1, 5) {
            let turn = if index < 2 * methods { index } else { random.even(0..=2 * methods - 1) };
            let family = Some((turn % methods) as usize).filter(|&place| place < self.families);
            let fill = if turn < methods { Fill::One } else { Fill::Full };
            let recipe = Recipe { method: family.map_or(Method::General, Method::Family), fill };
            return (Provenance::seeded(seed, self.size, recipe), 0);
        }
        let last = parents.len() - 1;
        let (genome, generation) = parents[random.even(0..=last).min(random.even(0..=last)) / 2];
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
        if let Some(Scaled { input, .. }) = self.scaled.get(turn.index as usize) {
            let draw = Draw::new(input.clone(), None, Origin::Given);
            return Ok(Some(Draw { recording: Some(Recording::default()), ..draw }));
        }
        let (provenance, generation) = match self.means == Means::OnlyUniform {
            true => {
                let choices = Choices::Uniform(derive_seed(self.seed, turn.index));
                let recipe = Recipe { method: Method::General, fill: Fill::Full };
                (Provenance { choices, size: self.size, recipe }, 0)
            }
            false => self.plan(turn.index + self.earlier - self.scaled.len() as u64),
        };
        Ok(Draw::generate(turn.subject, provenance, true)?.map(|draw| Draw { generation, ..draw }))
    }

    /// Only a run that is cut off can fail, and then the plain build decides.
    fn attempt(&self, turn: &Turn, submission: &Submission, draw: &Draw) -> Result<Trial, Fault> {
        let counted = match submission.probed.as_ref().zip(self.most_blocks) {
            None => unjudged(&*submission.answerer, &draw.input)?,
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
                let mut trial = unjudged(&*submission.answerer, &draw.input)?;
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
            let (genome, Some(Some(trial))) = (Genome::of(&mut draw), trials.pop()) else {
                continue;
            };
            let Observed { cpu, trace, .. } = &trial.observed;
            let cost = self.most_blocks.map_or(Cost::Time(*cpu), |_| Cost::Blocks(trace.blocks));
            let is_cut_off = self.most_blocks.is_some_and(|most| trace.blocks >= most);
            // An equal cost replaces its elder, so that the search can drift across a plateau.
            self.best.retain(|kept| kept.cost != cost || kept.trial.verdict().is_some());
            let place = self
                .best
                .partition_point(|kept| kept.trial.verdict().is_some() || kept.cost > cost);
            let place = if trial.verdict().is_some() { 0 } else { place };
            self.best.insert(
                place,
                CostlyInput {
                    genome,
                    input: draw.input,
                    cost,
                    is_cut_off,
                    generation: draw.generation,
                    trial,
                },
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

pub(super) fn unchecked(observed: Observed) -> Trial {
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
