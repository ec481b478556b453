//! Keeps the inputs that reach new code or a new kind of answer, and mutates them.

use std::collections::BTreeSet;
use std::sync::Arc;

use hardcase_core::{
    Answerer, Choices, Fault, Provenance, Recipe, Size, Source, Trial, derive_seed,
};
use hardcase_run::{EDGES, Program, Setting};

use super::answers;
use super::strategy::Genome;
use super::{Draw, Scheduled, Strategy, Submission, Tried, Turn};

const ROUND: u64 = 64;
const MOST_KEPT: usize = 2_000;
/// Watching slows a program, and a time limit is confirmed on the plain build anyway.
const OVERHEAD: u32 = 4;

/// Entrants that have a probe steer it. Plain inputs are mixed in, as they reach the limits.
pub struct Guided {
    plain: Scheduled,
    /// This many plain inputs come first.
    opening: u64,
    /// Whether rounds of them go on taking turns with guided ones, as suits a search that is resumed.
    alternates: bool,
    seed: u64,
    /// Of fresh inputs, which are otherwise small and medium.
    size: Option<Size>,
    /// From an earlier search. They are tried first.
    resumed: Vec<(Size, Vec<i64>)>,
    /// How many guided inputs have been learned from.
    learned: usize,
    genomes: Vec<Genome>,
    /// The places in `genomes` of those that took an edge for the first time.
    pioneers: Vec<usize>,
    /// For each edge of each submission, a bit for each order of magnitude of its count.
    seen: Vec<u8>,
    hints: Vec<i64>,
    /// The kinds of answer so far.
    kinds: BTreeSet<u64>,
    /// A right program with a probe. It has the cases that a wrong one lacks.
    pub(super) solution: Option<Arc<Program>>,
}

impl Guided {
    pub fn new(plain: Scheduled, seed: u64, size: Option<Size>) -> Self {
        let (opening, alternates) = (plain.schedule.first_round(), false);
        let (resumed, genomes, pioneers, seen, hints) = Default::default();
        Self {
            plain,
            opening,
            alternates,
            seed,
            size,
            resumed,
            learned: 0,
            genomes,
            pioneers,
            seen,
            hints,
            kinds: BTreeSet::new(),
            solution: None,
        }
    }

    /// With no plain inputs.
    pub(super) fn alone(plain: Scheduled, seed: u64) -> Self {
        Self { opening: 0, ..Self::new(plain, seed, None) }
    }

    /// With its answer, and with what the solution did on it.
    fn guided(&self, turn: &Turn, index: u64) -> Result<Option<Draw>, Fault> {
        let Some(mut draw) = Draw::generate(turn.subject, self.plan(index), true)? else {
            return Ok(None);
        };
        // A reference that fails does so again in the trial, where that is dealt with.
        draw.known = draw.known.or_else(|| turn.subject.reference(&draw.input).ok()?);
        if let Some(solution) = self.solution.as_ref().filter(|own| !own.has_a_referee()) {
            let watched = solution.probed(Setting::WATCH, Some(solution.limits().time));
            draw.trace = watched.observe(&draw.input)?.1.trace;
        }
        Ok(Some(draw))
    }

    pub fn resuming(plain: Scheduled, seed: u64, resumed: Vec<(Size, Vec<i64>)>) -> Self {
        Self {
            opening: plain.stored_first(),
            alternates: true,
            resumed,
            ..Self::new(plain, seed, None)
        }
    }

    /// Of each input that added coverage.
    pub fn choices(&self) -> impl Iterator<Item = (Size, Vec<i64>)> {
        self.genomes.iter().map(|genome| (genome.provenance.size, genome.recording.values()))
    }

    pub fn has_tried_all_resumed(&self) -> bool {
        self.learned >= self.resumed.len()
    }

    pub fn edges(&self) -> usize {
        self.seen.iter().filter(|&&bits| bits != 0).count()
    }

    fn plan(&self, index: u64) -> Provenance {
        let recipe = Recipe::default();
        if let Some((size, values)) = self.resumed.get(index as usize) {
            return Provenance { choices: Choices::Replay(values.clone()), size: *size, recipe };
        }
        let seed = derive_seed(self.seed, index);
        let random = &mut Source::uniform(!seed, Size::Small);
        if let Some(parent) = self.parent(random).filter(|_| random.chance(7, 8)) {
            return parent.with_choices(parent.recording.mutated(&self.hints, random));
        }
        let size = random.pick(&[Size::Small, Size::Small, Size::Small, Size::Medium]);
        Provenance::seeded(seed, self.size.unwrap_or(size), recipe)
    }

    /// The latest to reach new code is the likeliest to reach more.
    fn parent(&self, random: &mut Source) -> Option<&Genome> {
        let recent = self.pioneers.iter().rev().nth(random.pick(&[0, 0, 0, 1, 2]));
        let recent = recent.copied().filter(|_| random.chance(2, 3));
        self.genomes.get(recent.unwrap_or(random.even(0..=self.genomes.len().saturating_sub(1))))
    }

    fn consider(&mut self, genome: Genome, draw: &Draw, trials: &[Option<Trial>]) {
        let of_submissions =
            trials.iter().map(|trial| trial.as_ref().map(|trial| &trial.observed.trace));
        let traces = Vec::from_iter(of_submissions.chain([Some(&draw.trace)]));
        self.seen.resize(self.seen.len().max(traces.len() * EDGES), 0);
        let mut is_new = draw
            .known
            .as_ref()
            .is_some_and(|known| self.kinds.insert(answers::kind(&known.answer)));
        let mut is_pioneer = false;
        for (seen, trace) in self.seen.chunks_mut(EDGES).zip(&traces) {
            for &(edge, count) in trace.iter().flat_map(|trace| &trace.edges) {
                let bit = 1 << [1, 2, 3, 7, 15, 31, 127].partition_point(|&most| most < count);
                let bits = &mut seen[usize::from(edge)];
                (is_new, is_pioneer) = (is_new || *bits & bit == 0, is_pioneer || *bits == 0);
                *bits |= bit;
            }
        }
        if is_new && self.genomes.len() < MOST_KEPT {
            let constants = traces.iter().flatten().flat_map(|trace| &trace.constants);
            self.hints =
                BTreeSet::from_iter(constants.chain(&self.hints).copied()).into_iter().collect();
            self.pioneers.extend(is_pioneer.then_some(self.genomes.len()));
            self.genomes.push(genome);
        }
    }
}

impl Strategy for Guided {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault> {
        let (is_plain, index) = match (turn.index.checked_sub(self.opening), self.alternates) {
            (None, _) => (true, turn.index),
            (Some(later), false) => (false, later),
            (Some(later), true) => {
                let (is_plain, index) =
                    (later / ROUND % 2 == 1, later / ROUND / 2 * ROUND + later % ROUND);
                (is_plain, index + if is_plain { self.opening } else { 0 })
            }
        };
        match is_plain {
            true => self.plain.draw(&Turn { index, ..*turn }),
            false => self.guided(turn, index),
        }
    }

    fn attempt(&self, turn: &Turn, submission: &Submission, draw: &Draw) -> Result<Trial, Fault> {
        let Some(probed) = submission.probed.as_ref().filter(|_| draw.recording.is_some()) else {
            return self.plain.attempt(turn, submission, draw);
        };
        let time = probed.limits().time.saturating_mul(OVERHEAD);
        turn.subject.trial(
            &probed.probed(Setting::WATCH, Some(time)),
            &draw.input,
            draw.known.clone(),
        )
    }

    fn is_endless(&self) -> bool {
        true
    }

    fn round_end(&self, start: u64) -> u64 {
        if start < self.opening { self.opening } else { start + ROUND }
    }

    fn learn(&mut self, round: Vec<Tried>) {
        self.learned += round.len();
        for Tried { mut draw, trials } in round {
            Genome::of(&mut draw)
                .into_iter()
                .for_each(|genome| self.consider(genome, &draw, &trials));
        }
    }
}
