//! The usual search: the first round of a schedule, and then every kind of input in turn.
//!
//! With a clock, each kind gets a share of the time, so that no slow kind starves another. Without
//! one, each gets a share of the inputs, and the seed alone decides them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hardcase_core::{
    Fault, Fill, Generator, Method, Patience, Provenance, Recipe, Schedule, Size, Source, Trial,
    derive_seed,
};
use hardcase_package::Code;
use hardcase_run::Probe;
use hardcase_spec::Literals;

use super::sparing::Sample;
use super::{
    Aim, Checked, Draw, Guided, Harness, Origin, Report, Scheduled, Search, Strategy, Submission,
    Tried, Turn, Use,
};
use crate::assemble::literals;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Max,
    Large,
    Medium,
    /// As many small cases as a file can hold, for the cost of one run.
    Packed,
    /// Small inputs that validators have steered, where the others are drawn without them.
    Checked,
    Answers,
    Feedback,
    Literals,
    Neighbours,
    Small,
}

/// With their shares of the time. The costliest come first in a round, so that the jobs end together.
const LANES: [(Lane, f64); 10] = [
    (Lane::Max, 0.3),
    (Lane::Large, 0.12),
    (Lane::Medium, 0.13),
    (Lane::Packed, 0.08),
    (Lane::Checked, 0.06),
    (Lane::Answers, 0.08),
    (Lane::Feedback, 0.08),
    (Lane::Literals, 0.08),
    (Lane::Neighbours, 0.1),
    (Lane::Small, 0.25),
];
/// The greatest counts of inputs between medium and full size.
const LARGE: [usize; 3] = [2_500, 2_500, 12_000];
/// The shares of the time by which the first round ends, and before which a full-size input starts
/// only if that round was finished: one of them may take all the rest.
const OPENING: f64 = 0.15;
const HEAD_START: f64 = 0.35;
/// In seconds for each job, and in inputs.
const ROUND_TIME: f64 = 0.2;
const LONGEST_ROUND: usize = 4_096;
/// A build with a probe is only begun with this much time left for it.
const TIME_FOR_A_BUILD: Duration = Duration::from_millis(1_500);
/// Time that gives no new input counts this often, so a lane that has run dry gives way.
const WEIGHT_OF_REPEATS: u64 = 4;

#[derive(Default)]
struct Account {
    /// Inputs that have been planned, and of those that were judged their number and their time.
    turns: u64,
    judged: AtomicU64,
    micros: AtomicU64,
    /// The part of that which gave no new input.
    idle_micros: AtomicU64,
    sample: Sample,
}

pub struct Mixed<'a> {
    harness: &'a Harness,
    seed: u64,
    plain: Scheduled,
    guided: Guided,
    literals: Literals,
    /// Whether the spec's limits lie well past those of a large input.
    has_long_inputs: bool,
    spec_families: usize,
    /// When it began, and how long it has.
    clock: Option<(Instant, Duration)>,
    /// The inputs of the first round that have been judged.
    opened: Account,
    accounts: [Account; LANES.len()],
    /// The number of this round's first input, and for each its lane's place and its turn there.
    round: (u64, Vec<(usize, u64)>),
    /// These two are settled once.
    probed: Option<Vec<Submission>>,
    holds_cases: Option<bool>,
}

impl Account {
    fn seconds(&self) -> f64 {
        self.micros.load(Relaxed) as f64 / 1e6
    }

    /// How much of the lane's share a second uses up.
    fn weight(&self) -> f64 {
        let idle = self.idle_micros.load(Relaxed) * (WEIGHT_OF_REPEATS - 1);
        1.0 + idle as f64 / self.micros.load(Relaxed).max(1) as f64
    }

    /// Of one input, if any has been judged.
    fn cost(&self) -> Option<f64> {
        Some(self.judged.load(Relaxed))
            .filter(|&judged| judged > 0)
            .map(|judged| self.seconds() / judged as f64)
    }
}

impl<'a> Mixed<'a> {
    pub fn new(
        harness: &'a Harness,
        submissions: &[Submission],
        seed: u64,
        schedule: Schedule,
        time: Option<Duration>,
    ) -> Result<Self, Fault> {
        let plain = Scheduled::new(&harness.subject, seed, schedule)?;
        let mut literals = Literals::clone(&harness.literals);
        for program in submissions.iter().flat_map(|submission| &submission.program) {
            literals::add_source(
                &mut literals,
                &literals::text_of(&Code::at(program.executable().path())),
            );
        }
        let guided = Guided::alone(plain.clone(), seed);
        let (opened, accounts, round, probed, holds_cases) = Default::default();
        let clock = time.map(|time| (Instant::now(), time));
        let has_long_inputs =
            harness.spec.as_ref().is_some_and(|spec| spec.greatest_count() > LARGE[0] as i128);
        Ok(Self {
            harness,
            seed,
            plain,
            guided,
            literals,
            has_long_inputs,
            spec_families: harness.spec.as_ref().map_or(0, |spec| spec.families().len()),
            clock,
            opened,
            accounts,
            round,
            probed,
            holds_cases,
        })
    }

    pub fn run(mut self, search: Search) -> Result<Report, Fault> {
        let mut report = search.run(&mut self)?;
        for found in report.found.iter_mut().flatten() {
            found.is_by_clock = self.clock.is_some() && found.index >= self.opening();
        }
        Ok(report)
    }

    /// The inputs before this one are the same with a clock as without.
    fn opening(&self) -> u64 {
        self.plain.first_round()
    }

    fn is_past(&self, share: f64) -> bool {
        self.clock.is_some_and(|(started, time)| started.elapsed() >= time.mul_f64(share))
    }

    fn slot(&self, index: u64) -> Option<(usize, u64)> {
        self.round.1.get(index.checked_sub(self.round.0)? as usize).copied()
    }

    fn is_open(&self, lane: Lane) -> bool {
        let has_opened =
            self.opened.judged.load(Relaxed) >= self.plain.schedule.first_small_inputs();
        match lane {
            Lane::Max => self.clock.is_none() || has_opened || self.is_past(HEAD_START),
            Lane::Answers => self.harness.can_aim(Aim::Boundary, &self.literals),
            Lane::Literals => self.harness.can_aim(Aim::Literals, &self.literals),
            Lane::Neighbours => self.harness.can_aim(Aim::Neighbour, &self.literals),
            Lane::Feedback => {
                self.harness.subject.generator.iter().any(|maker| maker.shows_its_choices())
            }
            Lane::Large => self.has_long_inputs,
            Lane::Packed => self.holds_cases == Some(true),
            Lane::Checked => self.unvalidated(Lane::Small as usize).is_some(),
            Lane::Medium | Lane::Small => true,
        }
    }

    fn counts_by_number(&self) -> [usize; LANES.len()] {
        let later = |size| self.plain.schedule.counts(size)[1] as usize;
        LANES.map(|(lane, _)| match lane {
            _ if !self.is_open(lane) => 0,
            Lane::Max => later(Size::Max),
            Lane::Large => later(Size::Medium) / 6,
            Lane::Medium => later(Size::Medium),
            Lane::Packed => later(Size::Medium) / 3,
            Lane::Checked => 0,
            Lane::Answers => later(Size::Small) / 24,
            Lane::Feedback => later(Size::Small) / 3,
            Lane::Literals | Lane::Neighbours => later(Size::Small) / 4,
            Lane::Small => later(Size::Small) / 2,
        })
    }

    /// Each input goes to the lane that is furthest behind its share.
    fn counts_by_time(&self) -> [usize; LANES.len()] {
        let (jobs, mut counts) = (self.harness.context.jobs.max(1) as f64, [0; LANES.len()]);
        let open = Vec::from_iter((0..LANES.len()).filter(|&place| self.is_open(LANES[place].0)));
        let costs =
            self.accounts.each_ref().map(|account| account.cost().unwrap_or(ROUND_TIME / 8.0));
        let (mut spent, mut planned, mut wanted) =
            (self.accounts.each_ref().map(Account::seconds), 0.0, ROUND_TIME * jobs);
        spent[Lane::Small as usize] += self.opened.seconds() / 2.0;
        let shares: [f64; LANES.len()] =
            std::array::from_fn(|place| LANES[place].1 / self.accounts[place].weight());
        for _ in 0..LONGEST_ROUND {
            // What a full-size input costs is learned from one for each job.
            let is_due = |&&place: &&usize| {
                place != Lane::Max as usize
                    || self.accounts[place].cost().is_some()
                    || (counts[place] as f64) < jobs
            };
            let behind = open.iter().filter(is_due).min_by(|&&one, &&other| {
                (spent[one] / shares[one]).total_cmp(&(spent[other] / shares[other]))
            });
            let Some(&place) = behind.filter(|_| planned < wanted) else { break };
            counts[place] += 1;
            spent[place] += costs[place];
            planned += costs[place];
            // The other jobs need work for as long as the costliest input takes.
            wanted = wanted.max(costs[place] * jobs);
        }
        counts
    }

    /// Builds what the programs' coverage is seen with. A build that fails is done without.
    fn add_probes(&mut self, alive: &[&Submission]) {
        let solution = self.harness.first_solution.clone().map(Submission::of);
        let all = Vec::from_iter(alive.iter().copied().chain(&solution));
        let time = TIME_FOR_A_BUILD * all.len().div_ceil(self.harness.context.jobs.max(1)) as u32;
        let has_time = self.clock.is_none_or(|(started, whole)| started.elapsed() + time <= whole);
        let build = |own: &&Submission| {
            Ok(has_time
                .then(|| own.with_probe(Probe::Coverage).ok())
                .flatten()
                .unwrap_or(Submission::clone(own)))
        };
        let mut probed = self.harness.context.map(&all, build).unwrap_or_default();
        self.guided.solution = probed.pop_if(|_| solution.is_some()).and_then(|own| own.probed);
        self.probed = Some(probed);
    }

    fn packed(&self, harness: &Harness, fill: Fill, seed: u64) -> Result<Option<Draw>, Fault> {
        let recipe = Recipe { method: Method::General, fill };
        Draw::generate(&harness.subject, Provenance::seeded(seed, Size::Small, recipe), false)
    }

    /// Whether a file can hold many cases, which shows in its length.
    fn can_pack(&self) -> bool {
        let length = |fill| {
            let draws = (0..3).filter_map(|seed| self.packed(self.harness, fill, seed).ok()?);
            draws.map(|draw| draw.input.len()).sum::<usize>()
        };
        self.harness.subject.generator.iter().any(|maker| maker.knows_sizes())
            && length(Fill::Full) > 4 * length(Fill::One)
    }

    fn sized(
        &self,
        harness: &Harness,
        size: Size,
        turn: u64,
        seed: u64,
    ) -> Result<Option<Draw>, Fault> {
        let (schedule, families) = (self.plain.schedule, self.plain.families);
        let mut recipe = schedule.recipe(size, turn + schedule.counts(size)[0], families);
        // Few full-size inputs are tried in all, so most of them are families.
        if size == Size::Max && families > 0 {
            recipe = schedule.recipe(size, turn, 0);
            recipe.method = if turn % 4 == 3 {
                recipe.method
            } else {
                Method::Family((turn - turn / 4) as usize % families)
            };
        }
        Draw::generate(&harness.subject, Provenance::seeded(seed, size, recipe), false)
    }

    /// What the lane draws from, if it does without validators. The large inputs never do, as each
    /// family is valid or not by itself, and too few are made for a sample.
    fn unvalidated(&self, place: usize) -> Option<&Harness> {
        let (account, lane) = (&self.accounts[place], LANES[place].0);
        let is_fit = self.clock.is_some()
            && !matches!(lane, Lane::Max | Lane::Large | Lane::Checked)
            && account.sample.is_worth_it(Duration::from_secs_f64(account.seconds()));
        self.harness.unvalidated.as_deref().filter(|_| is_fit)
    }

    /// Validates it, if the lane's sample is due one more.
    fn sampled(&self, account: &Account, draw: Draw) -> Option<Draw> {
        if !account.sample.is_due(Duration::from_secs_f64(account.seconds())) {
            return Some(Draw { checked: account.sample.spare(), ..draw });
        }
        let (started, format) = (Instant::now(), self.harness.subject.validator.as_ref()?);
        let is_valid = format.passes(&draw.input, Patience::Much);
        account.sample.note(is_valid, started.elapsed());
        is_valid.then_some(Draw { checked: Checked::Sampled, ..draw })
    }

    /// The input of the lane at `place` that `own` others came before.
    fn draw_from(
        &self,
        harness: &Harness,
        turn: &Turn,
        place: usize,
        own: u64,
    ) -> Result<Option<Draw>, Fault> {
        let seed = derive_seed(derive_seed(!self.seed, place as u64), own);
        let aimed = |aim, size| {
            let input = harness.aimed(aim, &self.literals, &mut Source::random(seed, size))?;
            Ok(input.map(|input| Draw::new(input, None, Origin::Aimed(size))))
        };
        match LANES[place].0 {
            Lane::Large => {
                // Each round of the families is followed by as many random inputs.
                let (round, family) = (
                    own as usize / (2 * self.spec_families),
                    own as usize % (2 * self.spec_families),
                );
                aimed(Aim::Scaled { family, longest: LARGE[round % LARGE.len()] }, Size::Max)
            }
            Lane::Max if own % 16 == 7 && self.is_open(Lane::Answers) => {
                aimed(Aim::Threshold, Size::Max)
            }
            Lane::Max => self.sized(harness, Size::Max, own, seed),
            Lane::Medium => self.sized(harness, Size::Medium, own, seed),
            Lane::Small | Lane::Checked => self.sized(harness, Size::Small, own, seed),
            Lane::Packed => self.packed(harness, Fill::Full, seed),
            Lane::Answers if own % 4 == 3 => aimed(Aim::Threshold, Size::Medium),
            Lane::Answers => aimed(Aim::Boundary, Size::Small),
            Lane::Literals => {
                aimed(Aim::Literals, if own % 4 == 3 { Size::Medium } else { Size::Small })
            }
            Lane::Neighbours => aimed(Aim::Neighbour, Size::Small),
            Lane::Feedback => {
                self.guided.draw(&Turn { index: own, subject: &harness.subject, ..*turn })
            }
        }
    }
}

impl Strategy for Mixed<'_> {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault> {
        if turn.index < self.opening() {
            let is_left_out = self.clock.is_some()
                && self
                    .plain
                    .size_of(turn.index)
                    .is_some_and(|size| size == Size::Max || self.is_past(OPENING));
            return if is_left_out { Ok(None) } else { self.plain.draw(turn) };
        }
        let Some((place, own)) = self.slot(turn.index) else { return Ok(None) };
        let (account, started) = (&self.accounts[place], Instant::now());
        match self.unvalidated(place).map(|harness| self.draw_from(harness, turn, place, own)) {
            Some(Ok(draw)) => Ok(draw.and_then(|draw| self.sampled(account, draw))),
            // The problem as it is knows whom to blame.
            Some(Err(_)) => {
                account.sample.note(false, started.elapsed());
                self.draw_from(self.harness, turn, place, own)
            }
            None => self.draw_from(self.harness, turn, place, own),
        }
    }

    fn attempt(&self, turn: &Turn, submission: &Submission, draw: &Draw) -> Result<Trial, Fault> {
        let is_same = |own: &&Submission| {
            draw.recording.is_some() && Arc::ptr_eq(&own.answerer, &submission.answerer)
        };
        self.guided.attempt(
            turn,
            self.probed.iter().flatten().find(is_same).unwrap_or(submission),
            draw,
        )
    }

    fn is_endless(&self) -> bool {
        true
    }

    fn plan_round(&mut self, start: u64, alive: &[&Submission]) {
        if start < self.opening() {
            return;
        }
        let has_had_full_size =
            self.clock.is_none() || self.accounts[Lane::Max as usize].cost().is_some();
        if self.probed.is_none() && has_had_full_size && self.is_open(Lane::Feedback) {
            self.add_probes(alive);
        }
        if self.holds_cases.is_none() {
            self.holds_cases = Some(self.can_pack());
        }
        let counts =
            if self.clock.is_some() { self.counts_by_time() } else { self.counts_by_number() };
        self.round = (start, Vec::new());
        for (place, account) in self.accounts.iter_mut().enumerate() {
            self.round.1.extend((account.turns..).take(counts[place]).map(|turn| (place, turn)));
            account.turns += counts[place] as u64;
        }
        // One job has nobody to end together with, and a costly input may take all the time left.
        if self.clock.is_some() && self.harness.context.jobs == 1 {
            self.round.1.sort_by_key(|&(place, _)| Reverse(place));
        }
    }

    fn round_end(&self, start: u64) -> u64 {
        if start < self.opening() {
            self.opening()
        } else {
            self.round.0 + self.round.1.len() as u64
        }
    }

    fn note_time(&self, index: u64, time: Duration, used: Use) {
        let account = match self.slot(index) {
            Some((place, _)) => &self.accounts[place],
            None if self.is_past(OPENING) && self.opened.cost().is_some() => return,
            None => &self.opened,
        };
        account.judged.fetch_add(1, Relaxed);
        account.micros.fetch_add(time.as_micros() as u64 + 1, Relaxed);
        match used {
            Use::New => {}
            Use::Repeat => _ = account.idle_micros.fetch_add(time.as_micros() as u64, Relaxed),
            Use::Invalid => account.sample.note_waste(time),
        }
    }

    fn learn(&mut self, round: Vec<Tried>) {
        self.guided.learn(round);
    }

    fn restart(&mut self) {
        (self.probed, self.guided.solution) = (Some(Vec::new()), None);
        (self.accounts, self.round) = Default::default();
    }
}
