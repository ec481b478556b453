//! The inputs that a suite is chosen from. They do not depend on the clock.

use std::collections::HashSet;

use hardcase_core::{
    Answerer, Basis, ExampleKind, Fault, Fill, Generated, Method, Recipe, Reference, Reply,
    ShortfallKind, Size, Source, Strictness, derive_seed, fingerprint,
};
use hardcase_package::{Family, Maker, Role};
use hardcase_run::{Probe, Setting};
use hardcase_spec::Topic;

use super::choice::Candidate;
use super::given::own_name;
use super::{Purpose, Reason, SuiteTask, Test};
use crate::assemble::literals::touches;

/// A family's file of many cases gives way to one case if it is longer than this.
const LONGEST_FAMILY_FILE: usize = 12 << 20;
/// No test that is longer is spent on primes and the like, where no right program divides.
const LONGEST_OFF_TOPIC: usize = 16 << 10;
const SEEDS_TO_FIND_CASES: u64 = 4;
/// Optional inputs are only made while the pool is smaller than this.
const MOST_BYTES: usize = 400 << 20;

/// A run that is looked into ends here, since counting makes it several times slower.
const MOST_TRACED_BLOCKS: u64 = 10_000_000;

struct Order {
    /// What the manifest calls it.
    name: String,
    /// `None` for the simplest input.
    seed: Option<u64>,
    size: Size,
    recipe: Recipe,
    group: String,
    why: Option<Reason>,
}

impl Candidate {
    pub(super) fn by(mut self, recipe: String) -> Self {
        self.test.recipe = Some(recipe);
        self
    }
}

impl SuiteTask<'_> {
    /// Each with what the first right program does on it, if that can be looked into.
    pub(super) fn pool(&self) -> Result<Vec<Candidate>, Fault> {
        let right = self.labelled_programs.iter().find(|own| own.role() == Role::Right);
        let probed = || right?.submission.with_probe(Probe::Coverage).ok()?.probed;
        let (pool, probed) = std::thread::scope(|scope| {
            let building = scope.spawn(probed);
            (self.untraced_pool(), building.join().ok().flatten())
        });
        let Some(program) = probed else { return pool };
        let mut pool = pool?;
        let setting = Setting { most_blocks: MOST_TRACED_BLOCKS, ..Setting::WATCH };
        let traced = program.probed(setting, Some(program.limits().time * 4));
        let traces = self
            .harness
            .context
            .map(&pool, |candidate| Ok(traced.observe(&candidate.test.input)?.1.trace))?;
        pool.iter_mut().zip(traces).for_each(|(candidate, trace)| candidate.trace = trace);
        Ok(pool)
    }

    fn untraced_pool(&self) -> Result<Vec<Candidate>, Fault> {
        let mut pool = self.stored()?;
        let mut seen = HashSet::new();
        let mut unanswered = 0;
        let all = self.orders()?;
        for (orders, done) in all.chunks(16).zip((0..).step_by(16)) {
            self.harness.context.say(&format!("making inputs, {done} of {}", all.len()));
            let is_full = pool.iter().map(|it| it.test.input.len()).sum::<usize>() > MOST_BYTES;
            let orders: Vec<_> =
                orders.iter().filter(|order| order.why.is_some() || !is_full).collect();
            let made = self.harness.context.map(&orders, |order| self.fill(order))?;
            unanswered += made.iter().filter(|it| it.is_none()).count();
            pool.extend(made.into_iter().flatten());
        }
        self.harness.context.say("aiming inputs at the solution");
        pool.extend(self.aimed(|_| true)?);
        self.harness.warn_of_shortfalls();
        for candidate in pool.iter_mut().filter(|candidate| candidate.test.serves(Purpose::Family))
        {
            candidate.is_off_topic = self.is_off_topic(&candidate.test.group).is_some();
        }
        pool.retain(|Candidate { test, .. }| {
            test.must_stay()
                || test.input.len() <= LONGEST_OFF_TOPIC
                || self.is_off_topic(&test.group) != Some(Topic::Arithmetic)
        });
        pool.retain(|candidate| seen.insert(fingerprint(&candidate.test.input)));
        let longest = pool.iter().map(|candidate| candidate.test.input.len()).max().unwrap_or(0);
        pool.iter_mut().for_each(|candidate| candidate.drop_false_claim(longest));
        let offered = self.harness.subject.generator.iter().flat_map(|maker| maker.families());
        let declared =
            offered.filter_map(|info| self.families.iter().find(|own| own.name == info.name));
        for (name, wanted) in declared.filter_map(|own| Some((&own.name, own.count?))) {
            let is_own =
                |it: &&Candidate| it.test.group == *name && it.test.serves(Purpose::Ordered);
            let count = pool.iter().filter(is_own).count();
            if count < wanted {
                self.harness.context.warn(&format!("the family {name} gave only {count} new tests of the {wanted} that were asked for; its generator repeats itself or is refused, so put {{seed}} in its `args`, or lower its `count`"));
            }
        }
        if unanswered > 0 {
            let why = match self.harness.subject.solver {
                Some(_) => "got no answer from the accepted programs, and could not be used",
                None => "lay past the oracle's reach, and could not be used; give a --solution",
            };
            self.harness.context.warn(&format!("{unanswered} of the inputs {why}"));
        }
        Ok(pool)
    }

    /// The topic of the spec's `family`, if no right program has a use for it.
    fn is_off_topic(&self, family: &str) -> Option<Topic> {
        let topic = self.harness.spec.as_ref()?.topic(family);
        let mut right =
            self.labelled_programs.iter().filter(|own| own.role() == Role::Right).peekable();
        let is_declared = self.families.iter().any(|own| own.name == family);
        (topic != Topic::Any
            && !is_declared
            && right.peek().is_some()
            && !right.any(|own| touches(&own.listed.code, topic)))
        .then_some(topic)
    }

    pub(super) fn stored(&self) -> Result<Vec<Candidate>, Fault> {
        let subject = &self.harness.subject;
        let families = subject.generator.as_ref().map(|maker| maker.families()).unwrap_or_default();
        self.harness.context.map(&subject.examples, |example| {
            let (path, is_sample) = (&example.path, example.kind == ExampleKind::Sample);
            let (group, why) = match example.kind {
                ExampleKind::Sample => ("sample", "a sample"),
                ExampleKind::Own => ("own", "the setter's own"),
                ExampleKind::Regression => ("regression", "it once showed a bug"),
            };
            let name = path.split_once('/').map_or(&**path, |(_, name)| name);
            let family =
                families.iter().find(|family| !is_sample && name.starts_with(&family.name));
            let mut input = example.input.to_vec();
            if let Some(validator) = &subject.validator
                && let Err(flaw) = validator.validate(&input, Strictness::Strict)?
            {
                let is_valid = |tidy: &Vec<u8>| {
                    matches!(validator.validate(tidy, Strictness::Strict), Ok(Ok(_)))
                };
                input = validator
                    .tidy(&input)
                    .filter(is_valid)
                    .ok_or_else(|| Fault::new(format!("{path} is invalid: {flaw}")))?;
            }
            let (group, why) =
                (family.map_or(group, |family| &family.name), Purpose::Stored.because(why));
            let mut candidate = self
                .describe(input, example.reference(), group, path.clone(), Some(why))?
                .ok_or_else(|| {
                    Fault::new(format!(
                        "nothing can answer {path}; give it an .ans file, or give a --solution"
                    ))
                })?;
            candidate.fields = subject.fields(&candidate.test.input);
            candidate.test.is_sample = is_sample;
            if example.kind == ExampleKind::Own {
                let name = name.strip_prefix("secret/").unwrap_or(name);
                (candidate.test.name, candidate.test.is_named) = (own_name(name), true);
            }
            Ok(candidate.by(super::recipes::STORED.to_owned()))
        })
    }

    /// The draw of that name, if there is one.
    pub(super) fn ordered(&self, name: &str) -> Result<Option<Candidate>, Fault> {
        let order = self.orders()?.into_iter().find(|order| order.name == name);
        order.map_or(Ok(None), |order| self.fill(&order))
    }

    fn orders(&self) -> Result<Vec<Order>, Fault> {
        let Some(generator) = &self.harness.subject.generator else { return Ok(Vec::new()) };
        let general = |fill| Recipe { method: Method::General, fill };
        let mut orders = Vec::new();
        if generator.shows_its_choices() {
            orders.push(Order {
                name: "simplest".into(),
                seed: None,
                size: Size::Tiny,
                recipe: general(Fill::One),
                group: "simplest".into(),
                why: Some(Purpose::Extreme.because("the simplest input")),
            });
        }
        // Seeds are hashed from this text, so any change to it changes everyone's tests.
        let seed_name = |size, fill| {
            let size = match size {
                Size::Tiny => "Tiny",
                Size::Small => "Small",
                Size::Medium => "Medium",
                Size::Max => "Max",
            };
            let fill = fill_name(fill);
            format!("{size} Recipe {{ method: General, fill: {fill} }}")
        };
        let mut add = |times: usize, size, recipe: Recipe, group: &str, why: Option<Reason>| {
            for _ in 0..times {
                // Each kind has its own seeds, so that a new family changes no other test.
                let kind = format!("{group} {}", seed_name(size, recipe.fill));
                let kind =
                    kind.bytes().fold(self.seed, |seed, byte| derive_seed(seed, byte.into()));
                let turn = orders
                    .iter()
                    .filter(|it: &&Order| (it.size, it.recipe) == (size, recipe))
                    .count();
                orders.push(Order {
                    name: format!(
                        "{group}/{}/{}/{turn}",
                        size.name(),
                        fill_name(recipe.fill).to_lowercase()
                    ),
                    seed: Some(derive_seed(kind, turn as u64)),
                    size,
                    recipe,
                    group: group.to_owned(),
                    why: why.clone(),
                });
            }
        };
        let make = |seed, fill| {
            let made = generator.require(&mut Source::random(seed, Size::Small), general(fill));
            made.map(|made| made.input)
        };
        // Some sources know no cases, and another seed may lead to one that does.
        let mut packs_cases = false;
        for seed in (0..SEEDS_TO_FIND_CASES).filter(|_| generator.is_repeatable()) {
            packs_cases = packs_cases || make(seed, Fill::One)? != make(seed, Fill::Full)?;
        }
        for (index, family) in generator.families().iter().enumerate() {
            let recipe = Recipe { method: Method::Family(index), fill: Fill::Full };
            let why = match &*family.defeats {
                "" => format!("from the family {}", family.name),
                victim => format!("defeats {victim}"),
            };
            let declared = self.families.iter().find(|own| own.name == family.name);
            if let Some(count) = declared.and_then(|own| own.count) {
                add(count, Size::Max, recipe, &family.name, Some(Purpose::Ordered.because(why)));
                continue;
            }
            add(1, Size::Max, recipe, &family.name, Some(Purpose::Family.because(why)));
            add(3, Size::Medium, recipe, &family.name, None);
        }
        add(
            1,
            Size::Max,
            general(Fill::One),
            "large",
            Some(Purpose::Extreme.because("a random input of full size")),
        );
        for (size, times) in [(Size::Tiny, 2), (Size::Small, 6), (Size::Medium, 4)]
            .into_iter()
            .filter(|_| packs_cases)
        {
            add(
                times,
                size,
                general(Fill::Full),
                &format!("many-{}", size.name()),
                Some(Purpose::Variety.because(format!("many {} cases in one file", size.name()))),
            );
        }
        if !packs_cases {
            add(
                10,
                Size::Small,
                general(Fill::One),
                "small",
                Some(
                    Purpose::Variety
                        .because("a small random case, where edges and ties are common"),
                ),
            );
        }
        add(4, Size::Max, general(Fill::One), "large", None);
        add(1 + usize::from(packs_cases), Size::Max, general(Fill::Full), "large", None);
        // A program knows no sizes, and takes longer to ask.
        let (small, medium) = if generator.is_program() { (40, 10) } else { (200, 60) };
        add(medium, Size::Medium, general(Fill::One), "medium", None);
        add(small, Size::Small, general(Fill::One), "small", None);
        Ok(orders)
    }

    fn fill(&self, order: &Order) -> Result<Option<Candidate>, Fault> {
        let generator = self.harness.subject.require_generator()?;
        let make = |recipe| match order.seed {
            Some(seed) => generator.require(&mut Source::random(seed, order.size), recipe),
            None => match generator.generate(&mut Source::replay(Vec::new(), order.size), recipe) {
                Ok(Some(made)) if self.harness.subject.unfair(&made.input)?.is_none() => Ok(made),
                _ => {
                    let made =
                        generator.require(&mut Source::random(self.seed, order.size), recipe)?;
                    Ok(Generated { shortfall: Some(ShortfallKind::AnySize.because("")), ..made })
                }
            },
        };
        let blame = |fault| self.harness.subject.blame_family(order.recipe, fault);
        let Generated { mut input, mut shortfall, .. } = make(order.recipe).map_err(blame)?;
        if input.len() > LONGEST_FAMILY_FILE && matches!(order.recipe.method, Method::Family(_)) {
            Generated { input, shortfall, .. } =
                make(Recipe { fill: Fill::One, ..order.recipe }).map_err(blame)?;
        }
        let fields = self.harness.subject.fair_fields(&input).map_err(blame)?;
        if let Some(shortfall) = &shortfall {
            self.harness.note_shortfall(order.size, order.recipe, shortfall);
        }
        let (mut shortfall, size) = (shortfall.map(|lack| lack.kind), order.size.name());
        let is_program = |family: &Family| {
            family.name == order.group && matches!(family.generator, Maker::Program(_))
        };
        let origin = match order.recipe.method {
            Method::Family(_) if self.families.iter().any(is_program) => {
                format!("the family {}", order.group)
            }
            Method::Family(_) => format!("the family {}, at size {size}", order.group),
            _ => format!("the generator, at size {size}"),
        };
        if order.recipe.method == Method::General
            && order.seed.is_some()
            && !generator.knows_sizes()
        {
            shortfall = Some(ShortfallKind::AnySize);
        }
        let made = self.describe(input, None, &order.group, origin, order.why.clone())?;
        let Some(made) = made else { return Ok(None) };
        // A family of the setter's own is taken as it comes.
        let is_free =
            order.size == Size::Max && self.families.iter().all(|own| own.name != order.group);
        let better = if is_free {
            self.with_a_threshold(&made.test, order.seed.unwrap_or(0))?
        } else {
            None
        };
        let best = Candidate { shortfall, ..better.unwrap_or(Candidate { fields, ..made }) };
        Ok(Some(best.by(order.name.clone())))
    }

    /// `None` if nothing can answer it. The solver is asked first: unlike an oracle's, its reach
    /// does not depend on the machine.
    pub(super) fn describe(
        &self,
        input: Vec<u8>,
        stored: Option<Reference>,
        group: &str,
        origin: String,
        why: Option<Reason>,
    ) -> Result<Option<Candidate>, Fault> {
        let mut solver_time = None;
        let (answer, label) = match (stored, &self.harness.subject.solver) {
            (Some(stored), _) => (Some(stored), None),
            (None, None) => (self.harness.subject.reference(&input)?, None),
            (None, Some(solver)) => match solver.observe(&input)? {
                (Reply::Answered { output, label, .. }, observed) => {
                    solver_time = Some(observed.cpu);
                    (Some(Reference { answer: output, basis: Basis::Solver }), label)
                }
                (Reply::Failed { verdict, reason }, _) => {
                    return Err(Fault::new(format!(
                        "{} failed ({}): {reason}",
                        solver.name(),
                        verdict.name()
                    ))
                    .on(&input));
                }
                _ => (None, None),
            },
        };
        let Some(answer) = answer else { return Ok(None) };
        let test = Test {
            group: group.to_owned(),
            origin,
            why: Vec::from_iter(why),
            ..Test::new(input, answer)
        };
        Ok(Some(Candidate::new(Test { solver_time, ..test }, label)))
    }
}

fn fill_name(fill: Fill) -> &'static str {
    match fill {
        Fill::Any => "Any",
        Fill::One => "One",
        Fill::Full => "Full",
    }
}
