//! Stress that keeps the inputs which reach new code, and mutates them.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use hardcase_core::{Fault, Generated, Outcome, Recipe, Size, Source, Subject, derive_seed};

use super::Genome;
use crate::hunt::{Found, Report};
use crate::interrupt::interrupted;
use crate::parallel;
use crate::probe::{EDGES, Setting, Trace, Traced};
use crate::run::Program;
use crate::tally::Tally;

const ROUND: u64 = 64;
const MOST_KEPT: usize = 2_000;
/// Watching slows a program, and a time limit is confirmed on the plain build anyway.
const OVERHEAD: u32 = 4;

pub struct Guided<'a> {
    pub subject: &'a Subject,
    /// Those that were built with a probe steer the search.
    pub programs: &'a [&'a Program],
    pub seed: u64,
    pub jobs: usize,
    /// Fresh inputs are of this size; otherwise small and medium.
    pub size: Option<Size>,
    pub time: Option<Duration>,
    pub most_cases: Option<u64>,
    pub watch: &'a dyn Fn(u64),
}

/// What a guided search has learned.
#[derive(Default)]
pub struct Corpus {
    genomes: Vec<Genome>,
    /// The places in `genomes` of those that took an edge for the first time.
    pioneers: Vec<usize>,
    /// For each edge of each program, a bit for each order of magnitude of its count.
    seen: Vec<u8>,
    hints: BTreeSet<i64>,
    /// From an earlier search. They are tried first.
    resumed: Vec<(Size, Vec<i64>)>,
}

impl Corpus {
    pub fn resumed(resumed: Vec<(Size, Vec<i64>)>) -> Self {
        Self { resumed, ..Self::default() }
    }

    /// Of each input that added coverage.
    pub fn choices(&self) -> impl Iterator<Item = (Size, Vec<i64>)> {
        self.genomes.iter().map(|genome| (genome.size, genome.recording.values()))
    }

    pub fn edges(&self) -> usize {
        self.seen.iter().filter(|&&bits| bits != 0).count()
    }

    fn consider(&mut self, genome: Genome, traces: &[Trace]) {
        self.seen.resize(self.seen.len().max(traces.len() * EDGES), 0);
        let (mut is_new, mut is_pioneer) = (false, false);
        for (seen, trace) in self.seen.chunks_mut(EDGES).zip(traces) {
            for (edge, count) in trace.edges() {
                let bit = 1 << [1, 2, 3, 7, 15, 31, 127].partition_point(|&most| most < count);
                (is_new, is_pioneer) =
                    (is_new || seen[edge] & bit == 0, is_pioneer || seen[edge] == 0);
                seen[edge] |= bit;
            }
        }
        if is_new && self.genomes.len() < MOST_KEPT {
            self.hints.extend(traces.iter().flat_map(Trace::constants));
            self.pioneers.extend(is_pioneer.then_some(self.genomes.len()));
            self.genomes.push(genome);
        }
    }

    /// The latest to reach new code is the likeliest to reach more.
    fn parent(&self, random: &mut Source) -> Option<&Genome> {
        let recent = self
            .pioneers
            .iter()
            .rev()
            .nth(random.pick(&[0, 0, 0, 1, 2]))
            .filter(|_| random.chance(2, 3));
        self.genomes
            .get(recent.copied().unwrap_or(random.even(0..=self.genomes.len().saturating_sub(1))))
    }
}

type Tried = (Genome, Generated, Vec<(Option<Outcome>, Trace)>);

impl Guided<'_> {
    pub fn run(&self, corpus: &mut Corpus) -> Result<Report, Fault> {
        let started = Instant::now();
        let (mut tally, mut found, mut next) =
            (Tally::default(), vec![None; self.programs.len()], 0);
        let (subject, programs, time) = (self.subject, self.programs, self.time);
        let is_late = || interrupted() || time.is_some_and(|time| started.elapsed() >= time);
        while found.iter().any(Option::is_none)
            && !is_late()
            && next < self.most_cases.unwrap_or(u64::MAX)
        {
            let end = (next + ROUND).min(self.most_cases.unwrap_or(u64::MAX));
            let hints = Vec::from_iter(corpus.hints.iter().copied());
            let plans: Vec<_> = (next..end).map(|index| self.plan(index, corpus, &hints)).collect();
            let alive: Vec<_> = found.iter().map(Option::is_none).collect();
            let round = parallel::map(self.jobs, &plans, |plan| {
                if is_late() { Ok(None) } else { try_input(subject, programs, &alive, plan) }
            });
            for (index, tried) in (next..).zip(
                round.or_else(|fault| if interrupted() { Ok(Vec::new()) } else { Err(fault) })?,
            ) {
                let Some((genome, made, runs)) = tried else { continue };
                let knows_sizes = subject.require_generator()?.knows_sizes();
                tally.count_input(subject, &made.input, knows_sizes.then_some(genome.size));
                let (outcomes, traces): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
                outcomes.iter().flatten().any(|outcome| tally.count_pass(outcome));
                for (found, outcome) in found.iter_mut().zip(outcomes).filter(|it| it.0.is_none()) {
                    *found = outcome.and_then(Outcome::into_finding).map(|finding| Found {
                        index,
                        finding,
                        provenance: None,
                        path: None,
                    });
                }
                corpus.consider(genome, &traces);
            }
            next = end;
            (self.watch)(tally.cases);
        }
        Ok(Report { tally, found, finished: false, elapsed: started.elapsed() })
    }

    fn plan(&self, index: u64, corpus: &Corpus, hints: &[i64]) -> (Source, Recipe) {
        if let Some((size, choices)) = corpus.resumed.get(index as usize) {
            return (Source::replay(choices.clone(), *size), Recipe::default());
        }
        let seed = derive_seed(self.seed, index);
        let mut random = Source::uniform(!seed, Size::Small);
        match corpus.parent(&mut random).filter(|_| random.chance(7, 8)) {
            Some(parent) => parent.child(hints, &mut random),
            None => (
                Source::random(
                    seed,
                    self.size.unwrap_or(random.pick(&[
                        Size::Small,
                        Size::Small,
                        Size::Small,
                        Size::Medium,
                    ])),
                ),
                Recipe::default(),
            ),
        }
    }
}

fn try_input(
    subject: &Subject,
    programs: &[&Program],
    alive: &[bool],
    (source, recipe): &(Source, Recipe),
) -> Result<Option<Tried>, Fault> {
    let Some((genome, made)) = Genome::grow(subject, source.clone(), *recipe)? else {
        return Ok(None);
    };
    let known = made
        .reference()
        .map_or_else(|| subject.reference(&made.input), |planted| Ok(Some(planted)))?;
    let runs = programs.iter().zip(alive).map(|(program, &alive)| {
        let setting = program.executable().has_probe.then_some(Setting::WATCH);
        let traced = Traced::new(
            program,
            setting,
            setting.map(|_| program.limits().time.saturating_mul(OVERHEAD)),
        );
        let run = alive.then(|| traced.judge(subject, &made.input, known.clone())).transpose()?;
        Ok(run.map_or((None, Trace::default()), |(outcome, trace)| (Some(outcome), trace)))
    });
    let runs = runs.collect::<Result<_, Fault>>()?;
    Ok(Some((genome, made, runs)))
}
