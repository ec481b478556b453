//! Looks among small inputs for the pattern whose cost grows fastest, and scales it to the limits.
//! The idea is that of Singularity, by Wei and others.

use std::sync::Mutex;

use hardcase_core::{
    Answerer, Fault, Observed, Patience, Size, Source, Subject, Trial, derive_seed, lock,
};
use hardcase_run::Setting;
use hardcase_spec::{Pattern, Spec};

use super::costliest::unchecked;
use super::{Budget, Draw, Harness, Origin, Search, Strategy, Submission, Tried, Turn};

/// The size that is searched at, where blocks are counted, and where only time can be measured.
const SIZES: [usize; 2] = [192, 4_096];
/// A small input that costs this much needs no improving.
const ENOUGH_BLOCKS: u64 = 100_000_000;
const ROUND: u64 = 64;
const ISLANDS: u64 = 4;
/// An island that has not improved in this many rounds starts afresh.
const MOST_STALE_ROUNDS: u32 = 40;
const FINALISTS: usize = 3;

/// A pattern's input of full size.
pub(super) struct Scaled {
    pub(super) input: Vec<u8>,
    pub(super) growth: f64,
}

#[derive(Clone)]
struct Climber {
    pattern: Pattern,
    /// Its cost, less twice that at half the size: all that is linear cancels out.
    excess: f64,
}

#[derive(Default)]
struct Island {
    best: Option<Climber>,
    stale_rounds: u32,
}

pub(super) struct Patterns<'a> {
    spec: &'a Spec,
    submission: &'a Submission,
    seed: u64,
    size: usize,
    islands: Vec<Island>,
    /// The best of the islands that have started afresh.
    retired: Vec<Climber>,
    /// Of this round, each with its input's number.
    measured: Mutex<Vec<(u64, Climber)>>,
    is_done: bool,
}

impl<'a> Patterns<'a> {
    /// Gives the inputs that are worth a run at full size, the likeliest first, and how many were tried.
    pub(super) fn search(
        harness: &Harness,
        spec: &'a Spec,
        submission: &'a Submission,
        seed: u64,
        budget: Budget,
    ) -> Result<(Vec<Scaled>, u64), Fault> {
        let size = SIZES[usize::from(submission.probed.is_none())];
        let islands = (0..ISLANDS).map(|_| Island::default()).collect();
        let (retired, measured, is_done) = Default::default();
        let mut this = Self { spec, submission, seed, size, islands, retired, measured, is_done };
        this.is_done = this.plan(0).is_none();
        let search = harness.search("looking for a pattern", std::slice::from_ref(submission));
        let cases = Search { budget, ..search }.run(&mut this)?.tally.cases;
        let mut finalists = std::mem::take(&mut this.retired);
        finalists.extend(this.islands.iter().filter_map(|island| island.best.clone()));
        finalists.sort_by(|one, other| other.excess.total_cmp(&one.excess));
        finalists.dedup_by(|one, other| one.excess == other.excess);
        finalists.truncate(8 * FINALISTS);
        let scaled = harness.context.unless_cancelled(this.scaled(harness, &finalists))?;
        Ok((scaled.unwrap_or_default(), cases))
    }

    /// A second look, at larger sizes, tells a high constant from a high power.
    fn scaled(&self, harness: &Harness, finalists: &[Climber]) -> Result<Vec<Scaled>, Fault> {
        let mut ranked = Vec::new();
        for Climber { pattern, .. } in finalists {
            let Some((_, limit)) = self.spec.follow(pattern, self.size) else { continue };
            let size = limit.min(if self.submission.probed.is_some() { 8 } else { 2 } * self.size);
            let costs = [size / 2, size].map(|size| self.cost_at(harness, pattern, size));
            let [half, whole] = costs;
            if let (Some(half), Some(whole)) = (half?, whole?) {
                let growth =
                    if self.is_enough(whole) { f64::INFINITY } else { (whole / half).log2() };
                let foreseen = whole * (limit as f64 / size as f64).powf(growth.min(4.0));
                ranked.push((foreseen, growth, pattern, limit));
            }
        }
        ranked.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
        let mut all = Vec::<Scaled>::new();
        for (_, growth, pattern, limit) in ranked.into_iter().take(FINALISTS) {
            // Past the first limit the proportions change, which may or may not matter.
            for size in [limit, limit.saturating_mul(4)].map(|size| size.min(u32::MAX as usize)) {
                let input = self.spec.follow(pattern, size).map(|(input, _)| input);
                let is_new = |input: &Vec<u8>| all.iter().all(|known| known.input != *input);
                let input = input.filter(|input| {
                    is_new(input) && is_valid(&harness.subject, input, Patience::Much)
                });
                all.extend(input.map(|input| Scaled { input, growth }));
            }
        }
        Ok(all)
    }

    fn cost_at(
        &self,
        harness: &Harness,
        pattern: &Pattern,
        size: usize,
    ) -> Result<Option<f64>, Fault> {
        let made = self
            .spec
            .follow(pattern, size)
            .filter(|(input, _)| is_valid(&harness.subject, input, Patience::Little));
        made.map(|(input, _)| self.cost(&input)).transpose()
    }

    fn cost(&self, input: &[u8]) -> Result<f64, Fault> {
        let setting = Setting { most_blocks: ENOUGH_BLOCKS, ..Setting::WATCH };
        Ok(match &self.submission.probed {
            Some(probed) => {
                probed.probed(setting, None).observe(input)?.1.trace.blocks.max(1) as f64
            }
            None => self.submission.answerer.observe(input)?.1.cpu.as_nanos().max(1) as f64,
        })
    }

    fn is_enough(&self, cost: f64) -> bool {
        self.submission.probed.is_some() && cost >= ENOUGH_BLOCKS as f64
    }

    fn plan(&self, index: u64) -> Option<Pattern> {
        let random = &mut Source::uniform(derive_seed(self.seed, index), Size::Max);
        let parent = self.islands[(index % ISLANDS) as usize].best.as_ref();
        self.spec
            .pattern(parent.map(|parent| &parent.pattern).filter(|_| random.chance(9, 10)), random)
    }
}

fn is_valid(subject: &Subject, input: &[u8], patience: Patience) -> bool {
    subject.validator.as_ref().is_none_or(|validator| validator.passes(input, patience))
}

impl Strategy for Patterns<'_> {
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault> {
        let made = self.plan(turn.index).and_then(|pattern| self.spec.follow(&pattern, self.size));
        let made = made.filter(|(input, _)| is_valid(turn.subject, input, Patience::Little));
        Ok(made.map(|(input, _)| Draw::new(input, None, Origin::Given)))
    }

    /// Nothing fails here: only the input of full size is held against the program.
    fn attempt(&self, turn: &Turn, _: &Submission, draw: &Draw) -> Result<Trial, Fault> {
        let cost = self.cost(&draw.input)?;
        let best = self.islands[(turn.index % ISLANDS) as usize].best.as_ref();
        if let Some(pattern) =
            self.plan(turn.index).filter(|_| best.is_none_or(|best| cost > best.excess))
            && let Some((half, _)) = self.spec.follow(&pattern, self.size / 2)
        {
            let excess = if self.is_enough(cost) { cost } else { cost - 2.0 * self.cost(&half)? };
            lock(&self.measured).push((turn.index, Climber { pattern, excess }));
        }
        Ok(unchecked(Observed::default()))
    }

    fn length(&self) -> Option<u64> {
        self.is_done.then_some(0)
    }

    fn round_end(&self, start: u64) -> u64 {
        start + ROUND
    }

    fn learn(&mut self, _: Vec<Tried>) {
        let mut measured = std::mem::take(&mut *lock(&self.measured));
        measured.sort_by_key(|&(index, _)| index);
        for (index, climber) in measured {
            self.is_done |= self.is_enough(climber.excess);
            let island = &mut self.islands[(index % ISLANDS) as usize];
            let before = island.best.as_ref().map_or(f64::MIN, |best| best.excess);
            if climber.excess > before + before.abs() / 20.0 {
                island.stale_rounds = 0;
            }
            // An equal one takes its elder's place, so that the search can drift.
            if climber.excess >= before {
                island.best = Some(climber);
            }
        }
        for island in &mut self.islands {
            island.stale_rounds += 1;
            if island.stale_rounds > MOST_STALE_ROUNDS {
                self.retired.extend(std::mem::take(island).best);
            }
        }
    }
}
