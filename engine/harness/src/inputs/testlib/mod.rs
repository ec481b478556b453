//! A testlib validator, run backwards as a generator: each read makes a choice and prints it, and
//! a failed assertion discards the last choices. See docs/internals/input-formats.md.

mod constraints;
mod instrumented;
mod learn;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod wire;

use std::sync::{Arc, OnceLock};

use hardcase_core::{
    Choices, FamilyInfo, Fault, Fill, Generated, Generator, Method, Recipe, ShortfallKind, Size,
    Source, derive_seed,
};
use hardcase_run::Executable;
use instrumented::{InstrumentedValidator, Sources};
use learn::Learner;
use wire::{Constraint, Kind, Mode, Order, Outcome, Report, Role, Rule, Site, Style};

use crate::Context;

/// By size: the most that a count may be, the most cases, and the most values in all.
const CAPS: [i64; 4] = [3, 8, 200, UNCAPPED];
const CASES: [i64; 4] = [1, 4, 20, UNCAPPED];
const BUDGETS: [i64; 4] = [2_000, 5_000, 50_000, 2_600_000];
const UNCAPPED: i64 = 1 << 50;
/// A choice of this cap stands for none.
const LARGEST_CHOSEN_CAP: i64 = 1 << 24;
/// By size: how often one run may go back a few choices, and how long it may take in all.
const TRIES: [i64; 4] = [40, 80, 200, 400];
const MILLISECONDS: [i64; 4] = [500, 500, 1_000, 6_000];
/// Fresh starts for one input, each with smaller counts.
const STARTS: u64 = 6;
/// The caps to choose from where the real limits cannot be had. Hidden limits tend to be round.
const LADDER: [i64; 31] = [
    1, 2, 3, 5, 8, 10, 12, 16, 20, 30, 50, 100, 200, 300, 500, 1_000, 1_400, 2_000, 3_000, 5_000,
    10_000, 20_000, 30_000, 50_000, 100_000, 200_000, 300_000, 500_000, 1_000_000, 2_000_000,
    10_000_000,
];

const FAMILIES: [(Style, &str, &str); 5] = [
    (
        Style::Biggest,
        "one-biggest-case",
        "quadratic time and short arrays: one case, as large as can be",
    ),
    (Style::Smallest, "all-smallest", "a wrong starting value, and negative overflow"),
    (Style::Largest, "all-largest", "overflow, and an infinity that is too small"),
    (Style::Path, "path", "deep recursion, and walking up to the root"),
    (Style::Star, "star", "work for each pair of a vertex's neighbours"),
];

pub struct TestlibGenerator {
    instrumented: InstrumentedValidator,
    learnt: Arc<Learnt>,
}

struct Learnt {
    sites: Vec<Site>,
    rules: Vec<Rule>,
    /// The same without the constraints of values, which may be narrower than the promises are.
    loose_rules: Vec<Rule>,
    closes: bool,
    /// The largest inputs with few cases and with many. They are sought when first needed.
    reaches: [OnceLock<Reach>; 2],
}

#[derive(Clone, Copy)]
struct Reach {
    cap: i64,
    cases: i64,
}

impl TestlibGenerator {
    /// `None` if it is not C++ that uses testlib, or, with a warning, if it cannot be run backwards.
    pub fn new(
        context: &Context,
        validator: &Executable,
        arguments: &[String],
        samples: &[Vec<u8>],
    ) -> Result<Option<Self>, Fault> {
        let Some(sources) = Sources::of(validator) else { return Ok(None) };
        context.say(&format!("turning {} into a generator", validator.name));
        let give_up = |why: &str| {
            context.cancel().check()?;
            context
                .warn(&format!("{} cannot be run backwards as a generator: {why}", validator.name));
            Ok(None)
        };
        let instrumented =
            match InstrumentedValidator::build(validator, arguments, &sources, samples) {
                Ok(instrumented) => instrumented,
                Err(fault) => {
                    let error = fault.message.lines().find_map(|line| line.split_once("error: "));
                    return give_up(error.map_or(&fault.message, |(_, words)| words));
                }
            };
        let Learner { sites, rules, closes, .. } = Learner::study(&instrumented)?;
        if sites.is_empty() {
            return give_up("it reads no value through `inf`");
        }
        let loosen = |(site, &rule): (&Site, &Rule)| match site.kind {
            Kind::Integer | Kind::Real => Rule { constraint: Constraint::Free, ..rule },
            _ => rule,
        };
        let loose_rules = sites.iter().zip(&rules).map(loosen).collect();
        let learnt = Learnt { sites, rules, loose_rules, closes, reaches: Default::default() };
        let this = Self { instrumented, learnt: Arc::new(learnt) };
        for (seed, size) in (1..).zip([Size::Small, Size::Tiny, Size::Small, Size::Medium]) {
            if this.search(this.order(seed, size, Style::Biased))?.is_some() {
                return Ok(Some(this));
            }
        }
        give_up("it refused all that was tried")
    }

    /// What each read of a value is called, in the order of first use.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let values = self.learnt.sites.iter().filter(|site| site.kind != Kind::Ending);
        values.map(|site| &*site.name)
    }

    fn order(&self, seed: u64, size: Size, style: Style) -> Order<'_> {
        let by_size = |table: [i64; 4]| table[size as usize];
        Order {
            seed,
            mode: Mode::Random,
            style,
            size,
            cap: by_size(CAPS),
            cases: by_size(CASES),
            budget: by_size(BUDGETS),
            tries: by_size(TRIES),
            milliseconds: by_size(MILLISECONDS),
            probed: 0,
            probe: 0,
            unknown: Role::Value,
            closes: self.learnt.closes,
            rules: &self.learnt.rules,
            replayed: &[],
        }
    }

    /// Starts afresh until the validator accepts: with no bias, and then with smaller counts.
    fn search<'a>(&'a self, mut order: Order<'a>) -> Result<Option<Report>, Fault> {
        let mut was_slow = false;
        for start in 0..STARTS {
            let report = self.instrumented.run(&order)?;
            match report.outcome {
                Outcome::Accepted => return Ok(Some(report)),
                Outcome::Slow if was_slow => break,
                Outcome::Slow => was_slow = true,
                _ => {}
            }
            if start > 0 || report.outcome != Outcome::Refused {
                let sizes = self.learnt.rules.iter().filter(|rule| rule.role != Role::Value);
                let reached = sizes.filter_map(|rule| report.site(rule.key)).map(|site| site.last);
                let reached = reached.max().unwrap_or(BUDGETS[3]).min(order.cap);
                order.cap = (reached / 2).min(reached.isqrt() * 8).max(2);
                order.cases = order.cases.min(order.cap);
            }
            order.style = if order.style == Style::Biased { Style::Even } else { order.style };
            (order.seed, order.rules) = (derive_seed(order.seed, start), &self.learnt.rules);
        }
        Ok(None)
    }

    /// The greatest caps under which an input with every count at its cap is accepted.
    fn reach(&self, many_cases: bool) -> Result<Reach, Fault> {
        let has_cases = self.learnt.rules.iter().any(|rule| rule.role == Role::Cases);
        let known = &self.learnt.reaches[usize::from(many_cases && has_cases)];
        if let Some(reach) = known.get() {
            return Ok(*reach);
        }
        let works = |Reach { cap, cases }| {
            let order =
                Order { cap, cases, tries: 100, ..self.order(1, Size::Max, Style::Biggest) };
            self.instrumented.run(&order).map(|report| report.is_valid() && !report.was_cut)
        };
        let mut reach = Reach { cap: UNCAPPED, cases: UNCAPPED };
        if !works(reach)? {
            reach.cases = if many_cases { UNCAPPED } else { 1 };
            if many_cases || !has_cases || !works(reach)? {
                let (mut good, mut bad) = (0, LADDER.len());
                while good + 1 < bad {
                    let middle = good.midpoint(bad);
                    let is_good = works(Reach { cap: LADDER[middle], ..reach })?;
                    (good, bad) = if is_good { (middle, bad) } else { (good, middle) };
                }
                reach.cap = LADDER[good];
            }
        }
        Ok(*known.get_or_init(|| reach))
    }

    /// There are too many draws to record, so the choices are a seed and a cap on the counts.
    fn at_max(
        &self,
        source: &mut Source,
        style: Style,
        fill: Fill,
    ) -> Result<Option<Generated>, Fault> {
        let (seed, is_general) = (source.seed(), style == Style::Biased);
        let Reach { cap, cases } =
            self.reach(is_general && fill != Fill::One && source.chance(1, 4))?;
        let top = cap.min(LARGEST_CHOSEN_CAP);
        let chosen = if source.is_random() {
            source.adopt([[top, 1, top]].into_iter());
            top
        } else {
            source.count(1..=top)
        };
        let (cap, cases) = if chosen < top { (chosen, cases.min(chosen)) } else { (cap, cases) };
        let report = self.search(Order { cap, cases, ..self.order(seed, Size::Max, style) })?;
        let words = "its counts are below the validator's limits: larger inputs were refused, or took too many values";
        Ok(report.map(|report| Generated {
            shortfall: (report.was_capped || report.was_cut)
                .then(|| ShortfallKind::OtherSize.because(words)),
            ..Generated::new(report.input)
        }))
    }

    fn has_tree(&self) -> bool {
        use Constraint::{Parent, Tree, TreeDown, TreeUp};
        self.learnt
            .rules
            .iter()
            .any(|rule| matches!(rule.constraint, Tree | TreeDown | TreeUp | Parent))
    }
}

impl Generator for TestlibGenerator {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let size = source.size();
        let style = match recipe.method {
            Method::Family(place) if place < FAMILIES.len() => FAMILIES[place].0,
            _ if source.is_uniform() => Style::Even,
            _ => Style::Biased,
        };
        if size == Size::Max {
            return self.at_max(source, style, recipe.fill);
        }
        let report = match source.delegate() {
            Choices::Seed(seed) | Choices::Uniform(seed) => {
                let mut order = self.order(seed, size, style);
                if matches!(recipe.method, Method::Family(_)) || recipe.fill == Fill::One {
                    order.cases = 1;
                } else if size < Size::Medium && seed.is_multiple_of(3) {
                    order.rules = &self.learnt.loose_rules;
                }
                self.search(order)?
            }
            Choices::Replay(values) => {
                let order = Order {
                    mode: Mode::Replay,
                    tries: 1,
                    replayed: &values,
                    ..self.order(0, size, style)
                };
                Some(self.instrumented.run(&order)?).filter(Report::is_valid)
            }
        };
        Ok(report.map(|report| {
            source.adopt(report.draws.into_iter());
            Generated::new(report.input)
        }))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        let describe = |&(_, name, defeats): &(Style, &str, &str)| FamilyInfo {
            name: name.to_owned(),
            defeats: defeats.to_owned(),
        };
        FAMILIES.iter().take(if self.has_tree() { 5 } else { 3 }).map(describe).collect()
    }

    fn is_program(&self) -> bool {
        true
    }
}
