//! The search for the input that costs a program most.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hardcase_core::{
    Fault, Fill, Method, Recipe, Reply, Size, Source, Subject, Verdict, derive_seed,
};

use super::Genome;
use crate::interrupt::interrupted;
use crate::parallel;
use crate::probe::{Setting, Traced};
use crate::run::Program;

const ROUND: u64 = 8;
/// The costliest inputs, which are the parents of later ones.
const KEPT: usize = 8;
/// About what a plain build executes in a second. A run is cut off at its time limit's worth.
const BLOCKS_A_SECOND: f64 = 1e9;
/// Counting blocks slows a program by less than this.
const OVERHEAD: u32 = 20;
const MOST_CHOICES: usize = 1 << 20;

pub struct Slowest<'a> {
    pub subject: &'a Subject,
    pub program: &'a Program,
    /// The same program, built to count blocks. Without it the cost is CPU time.
    pub counting: Option<&'a Program>,
    pub seed: u64,
    pub jobs: usize,
    pub size: Size,
    pub time: Option<Duration>,
    pub most_cases: Option<u64>,
    /// Only uniform random inputs are tried: the baseline that the search is measured against.
    pub only_uniform: bool,
    /// Told the inputs so far and the greatest cost.
    pub watch: &'a dyn Fn(u64, Cost),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    Blocks(u64),
    Time(Duration),
}

#[derive(Clone, Debug)]
pub struct Costliest {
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
    pub failure: Option<(Verdict, String)>,
}

struct Contestant {
    genome: Genome,
    input: Vec<u8>,
    cost: Cost,
    cut_off: bool,
    generation: u32,
}

impl Slowest<'_> {
    /// It ends early once the program is past its time limit.
    pub fn run(&self) -> Result<Costliest, Fault> {
        let (started, families) = (Instant::now(), self.subject.require_generator()?.families());
        let mut most_blocks = (self.program.limits().time.as_secs_f64() * BLOCKS_A_SECOND) as u64;
        let (mut best, mut next, mut cases) = (Vec::<Contestant>::new(), 0, 0);
        let time = self.time;
        let is_late = || interrupted() || time.is_some_and(|time| started.elapsed() >= time);
        while next == 0 || (!is_late() && next < self.most_cases.unwrap_or(u64::MAX)) {
            let end = (next + ROUND).min(self.most_cases.unwrap_or(u64::MAX));
            let plans: Vec<_> =
                (next..end).map(|index| (index, self.plan(index, families.len(), &best))).collect();
            let (stop, meter) = (
                AtomicBool::new(false),
                Meter {
                    program: self.program,
                    counting: self.counting,
                    most_blocks,
                    time_left: time.map(|it| it.saturating_sub(started.elapsed())),
                },
            );
            let subject = self.subject;
            let round =
                parallel::map(self.jobs, &plans, |(index, (source, recipe, generation))| {
                    if *index > 0 && (stop.load(Relaxed) || is_late()) {
                        return Ok(None);
                    }
                    let Some((genome, made)) = Genome::grow(subject, source.clone(), *recipe)?
                    else {
                        return Ok(None);
                    };
                    let (cost, cut_off) = meter.measure(&made.input)?;
                    stop.fetch_or(cut_off, Relaxed);
                    Ok(Some(Contestant {
                        genome,
                        input: made.input,
                        cost,
                        cut_off,
                        generation: *generation,
                    }))
                });
            let round = round.or_else(|fault| {
                if interrupted() && !best.is_empty() { Ok(Vec::new()) } else { Err(fault) }
            })?;
            next = end;
            for contestant in round.into_iter().flatten() {
                cases += 1;
                // An equal cost replaces its elder, so that the search can drift across a plateau.
                best.retain(|kept| kept.cost != contestant.cost);
                best.insert(best.partition_point(|kept| kept.cost > contestant.cost), contestant);
                best.truncate(KEPT);
            }
            let Some(leader) = best.first_mut() else { continue };
            (self.watch)(cases, leader.cost);
            if leader.cut_off {
                let confirmed = self.confirm(leader, &families, cases)?;
                if confirmed.failure.is_some() {
                    return Ok(confirmed);
                }
                (most_blocks, leader.cut_off) = (most_blocks.saturating_mul(2), false);
            }
        }
        self.confirm(
            best.first().ok_or_else(|| Fault::new("the generator made no input"))?,
            &families,
            cases,
        )
    }

    /// Each family with one case and with many comes first. After that, most inputs are mutants.
    fn plan(&self, index: u64, families: usize, best: &[Contestant]) -> (Source, Recipe, u32) {
        let seed = derive_seed(self.seed, index);
        if self.only_uniform {
            return (
                Source::uniform(seed, self.size),
                Recipe { method: Method::General, fill: Fill::Full },
                0,
            );
        }
        let (mut random, methods) = (Source::uniform(!seed, self.size), families as u64 + 1);
        if index < 2 * methods || best.is_empty() || random.chance(1, 5) {
            let turn = if index < 2 * methods { index } else { random.even(0..=2 * methods - 1) };
            let method = Some((turn % methods) as usize)
                .filter(|&it| it < families)
                .map_or(Method::General, Method::Family);
            return (
                Source::random(seed, self.size),
                Recipe { method, fill: if turn < methods { Fill::One } else { Fill::Full } },
                0,
            );
        }
        let parent =
            &best[random.even(0..=best.len() - 1).min(random.even(0..=best.len() - 1)) / 2];
        let (source, recipe) = match parent.genome.recording.values() {
            // The costliest single case, over and over.
            values if parent.genome.recipe.fill == Fill::One && random.chance(1, 10) => {
                let repeated = values.repeat(MOST_CHOICES / values.len().max(1));
                (
                    Source::replay(repeated, self.size),
                    Recipe { fill: Fill::Full, ..parent.genome.recipe },
                )
            }
            _ => parent.genome.child(&[], &mut random),
        };
        (source, recipe, parent.generation + 1)
    }

    fn confirm(
        &self,
        leader: &Contestant,
        families: &[hardcase_core::FamilyInfo],
        cases: u64,
    ) -> Result<Costliest, Fault> {
        let plain = self.program.plain();
        let run = (!interrupted())
            .then(|| Traced::new(&plain, None, None).run(&leader.input))
            .transpose()?;
        let family = if let Method::Family(index) = leader.genome.recipe.method {
            Some(families[index].name.clone())
        } else {
            None
        };
        Ok(Costliest {
            input: leader.input.clone(),
            cost: leader.cost,
            cut_off: leader.cut_off,
            family,
            generation: leader.generation,
            cases,
            cpu: run.as_ref().map_or(Duration::ZERO, |run| run.1.cpu),
            failure: if let Some((Reply::Failed { verdict, reason }, _)) = run {
                Some((verdict, reason))
            } else {
                None
            },
        })
    }
}

struct Meter<'a> {
    program: &'a Program,
    counting: Option<&'a Program>,
    most_blocks: u64,
    time_left: Option<Duration>,
}

impl Meter<'_> {
    /// The cost, and whether the run was cut off.
    fn measure(&self, input: &[u8]) -> Result<(Cost, bool), Fault> {
        let setting =
            self.counting.map(|_| Setting { most_blocks: self.most_blocks, ..Setting::WATCH });
        let limit = self.program.limits().time;
        let time = self.counting.map(|_| {
            self.time_left.unwrap_or(Duration::MAX).clamp(limit, limit.saturating_mul(OVERHEAD))
        });
        let (reply, trace) =
            Traced::new(self.counting.unwrap_or(self.program), setting, time).run(input)?;
        let timed_out = matches!(reply, Reply::Failed { verdict: Verdict::TimeLimit, .. });
        Ok(match self.counting {
            Some(_) => {
                (Cost::Blocks(trace.blocks()), timed_out || trace.blocks() >= self.most_blocks)
            }
            None => (Cost::Time(trace.cpu), timed_out),
        })
    }
}
