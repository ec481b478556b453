//! Making a failing input small: through its choices, then as text.

mod choices;
mod edit;
mod guess;
mod labels;
mod steps;
mod text;

mod vary;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::source::{Choices, Size, Source};
use crate::subject::{Answerer, Generated, Recipe, Subject};
use crate::trial::{Finding, Trial};
pub use choices::{Experiment, shrink_choices};
pub use guess::{guess_outline, simplify_blindly, tidy_white_space};
use text::{Taker, is_simpler, shrink_text};
pub use vary::{Outlined, any_move, lengthened, vary};

/// Work is counted in 64ths of a run on a short input. Longer inputs cost more.
const RUN: u64 = 64;
/// A generator or validator that is a program. A run starts two or three.
const HELPER_RUN: u64 = RUN / 2;
const BYTES_PER_EXTRA_RUN: u64 = 16 << 10;
/// A large input gets this many more runs at its own size, since halving it takes several.
const RUNS_AT_FULL_SIZE: u64 = 80;

/// This many fresh starts in a row that lead to nothing shorter end the search.
const MOST_STALE_STARTS: u32 = 10;

/// How a generated input came about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    pub choices: Choices,
    pub size: Size,
    pub recipe: Recipe,
}

impl Provenance {
    pub fn seeded(seed: u64, size: Size, recipe: Recipe) -> Self {
        Self { choices: Choices::Seed(seed), size, recipe }
    }

    /// It makes the same choices again.
    pub fn source(&self) -> Source {
        match &self.choices {
            Choices::Seed(seed) => Source::random(*seed, self.size),
            Choices::Uniform(seed) => Source::uniform(*seed, self.size),
            Choices::Replay(values) => Source::replay(values.clone(), self.size),
        }
    }
}

/// The result of [`Shrinker::shrink`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shrunk {
    pub finding: Finding,
    /// The length of the input as first found.
    pub original_bytes: usize,
    pub runs: u64,
}

/// Looks for the shortest valid input on which a program fails with the same verdict.
///
/// The budget is one of runs, not seconds, so the result is the same on every machine.
pub struct Shrinker<'a> {
    pub subject: &'a Subject,
    pub program: &'a dyn Answerer,
    pub most_runs: u64,
    /// Told the runs so far and the best length. Shrinking stops when it returns false.
    pub watch: &'a dyn Fn(u64, usize) -> bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(subject: &'a Subject, program: &'a dyn Answerer) -> Self {
        Self { subject, program, most_runs: 3_000, watch: &|_, _| true }
    }

    pub fn shrink(&self, finding: Finding, provenance: Option<Provenance>) -> Shrunk {
        let original_bytes = finding.input.len();
        let budget = self.most_runs * RUN + RUNS_AT_FULL_SIZE * (cost(&finding.input) - RUN);
        let mut trials = Trials {
            shrinker: self,
            best: finding,
            recipe: Recipe::default(),
            tried: HashSet::new(),
            hasher: RandomState::new(),
            runs: 0,
            spent: 0,
            budget,
        };
        if let Some(provenance) = provenance {
            // Where text can be shrunk too, it gets most of the budget: it is the surer of the two.
            let knows_format = self.subject.validator.as_ref().is_some_and(|it| !it.is_program());
            trials.budget = if knows_format { budget / 5 } else { budget / 2 };
            trials.shrink_choices(provenance);
            trials.budget = budget;
        }
        trials.shrink_text();
        trials.start_from_limits();
        trials.start_afresh();
        Shrunk { finding: trials.best, original_bytes, runs: trials.runs }
    }
}

fn cost(input: &[u8]) -> u64 {
    RUN + RUN * input.len() as u64 / BYTES_PER_EXTRA_RUN
}

struct Trials<'a> {
    shrinker: &'a Shrinker<'a>,
    best: Finding,
    recipe: Recipe,
    /// Hashes of the inputs that have been tried.
    tried: HashSet<u64>,
    hasher: RandomState,
    runs: u64,
    spent: u64,
    budget: u64,
}

impl Trials<'_> {
    fn shrink_choices(&mut self, provenance: Provenance) {
        self.recipe = provenance.recipe;
        let mut source = provenance.source().recorded();
        // A generator that ignores its seed makes something else this time.
        if self.generate(&mut source).is_some_and(|made| made.input == self.best.input) {
            shrink_choices(self, source.into_recording().values(), provenance.size);
        }
    }

    fn shrink_text(&mut self) {
        if let Some(validator) = &self.shrinker.subject.validator {
            shrink_text(&**validator, self.best.input.clone(), self);
        }
    }

    /// A total that many small values reach, a few at their limit reach too.
    fn start_from_limits(&mut self) {
        let Some(validator) = &self.shrinker.subject.validator else { return };
        let outline = validator.outline(&self.best.input).unwrap_or_default();
        let (start, mut champion) = (self.best.input.clone(), self.best.clone());
        for field in (0..outline.fields.len()).filter(|_| validator.knows_limits()) {
            let values =
                Vec::from_iter(outline.numbers.iter().filter(|number| number.field == field));
            let mut edit = edit::Edit::default();
            for number in &values {
                edit.set(number, if number.value < 0 { number.lo } else { number.hi });
            }
            if values.len() > 2 && self.fails_on(&Generated::new(edit.apply(&start))) {
                self.shrink_text();
                champion = std::cmp::min_by_key(champion, self.best.clone(), |own| own.input.len());
                self.best = champion.clone();
            }
        }
    }

    /// Shrinking ends in a local minimum, so other small failures are sought and shrunk too.
    fn start_afresh(&mut self) {
        self.budget = self.budget.min(self.spent + self.shrinker.most_runs * RUN / 3);
        self.recipe = Recipe::default();
        let Subject { generator: Some(generator), validator, .. } = self.shrinker.subject else {
            return;
        };
        let by_choices = generator.shows_its_choices() && validator.is_none();
        let can_shrink = by_choices || validator.is_some();
        let (mut champion, mut stale) = (self.best.clone(), 0);
        for seed in 0.. {
            if stale == MOST_STALE_STARTS || self.out_of_budget() {
                break;
            }
            let size = [Size::Small, Size::Small, Size::Tiny, Size::Small, Size::Medium][seed % 5];
            let Some(made) = self.generate(&mut Source::random(seed as u64, size)) else {
                continue;
            };
            let longest = champion.input.len() * if can_shrink { 3 } else { 1 };
            if made.input.len() < longest && self.fails_on(&made) {
                if by_choices {
                    self.shrink_choices(Provenance::seeded(seed as u64, size, self.recipe));
                }
                self.shrink_text();
                stale = if self.best.input.len() < champion.input.len() { 0 } else { stale + 1 };
                if is_simpler(&self.best.input, &champion.input) {
                    champion = self.best.clone();
                }
                self.best = champion.clone();
            }
        }
    }

    /// A fault, such as an oracle's crash, only rules the candidate out: the finding still stands.
    fn fails_on(&mut self, generated: &Generated) -> bool {
        let Shrinker { subject, program, .. } = *self.shrinker;
        let input = &generated.input;
        if self.out_of_budget() || !self.tried.insert(self.hasher.hash_one(input)) {
            // A long list of equal items gives the same candidate once for each of them.
            self.spent += checking_cost(input) / 8;
            return false;
        }
        let validator_is_program = subject.validator.as_ref().is_some_and(|it| it.is_program());
        self.spent += checking_cost(input) + if validator_is_program { HELPER_RUN } else { 0 };
        if subject.unfair(input) != Ok(None) {
            return false;
        }
        (self.runs, self.spent) = (self.runs + 1, self.spent + cost(input));
        let trial = subject.trial(program, input, generated.reference());
        let finding = trial.ok().and_then(Trial::into_finding);
        finding.filter(|it| it.verdict == self.best.verdict).map(|it| self.best = it).is_some()
    }

    fn out_of_budget(&self) -> bool {
        self.spent >= self.budget || !(self.shrinker.watch)(self.runs, self.best.input.len())
    }
}

/// Generating or validating has little fixed cost, but grows with length as a run does.
fn checking_cost(input: &[u8]) -> u64 {
    1 + (cost(input) - RUN) / 2
}

impl Experiment for Trials<'_> {
    type Made = Generated;

    fn generate(&mut self, source: &mut Source) -> Option<Generated> {
        self.spent += 1;
        let generator = self.shrinker.subject.generator.as_ref()?;
        self.spent += if generator.is_program() { HELPER_RUN } else { 0 };
        let generated = generator.generate(source, self.recipe);
        generated.ok()?.inspect(|made| self.spent += checking_cost(&made.input))
    }

    fn fails(&mut self, made: &Generated) -> bool {
        self.fails_on(made)
    }

    fn measure(&self, made: &Generated) -> usize {
        made.input.len()
    }

    fn must_stop(&self) -> bool {
        self.out_of_budget()
    }
}

impl Taker for Trials<'_> {
    fn take(&mut self, candidate: &[u8]) -> bool {
        is_simpler(candidate, &self.best.input)
            && self.fails_on(&Generated::new(candidate.to_vec()))
    }

    fn must_stop(&self) -> bool {
        self.out_of_budget()
    }
}

/// The fair inputs that are one step simpler than `input`, boldest first.
pub(crate) fn neighbours(subject: &Subject, input: &[u8]) -> Vec<Vec<u8>> {
    /// Takes nothing, and so sees every first step.
    struct Collector<'a>(&'a Subject, Vec<Vec<u8>>);

    impl Taker for Collector<'_> {
        fn take(&mut self, candidate: &[u8]) -> bool {
            if !self.1.iter().any(|seen| seen == candidate) && self.0.unfair(candidate) == Ok(None)
            {
                self.1.push(candidate.to_vec());
            }
            false
        }

        fn must_stop(&self) -> bool {
            self.1.len() >= 500
        }
    }

    let mut collector = Collector(subject, Vec::new());
    if let Some(validator) = &subject.validator {
        shrink_text(&**validator, input.to_vec(), &mut collector);
    }
    collector.1
}
