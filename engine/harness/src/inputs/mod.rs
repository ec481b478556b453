//! Where a problem's inputs come from. [`Inputs`] draws from all its sources, and has the one policy
//! for a draw that is refused.

mod c_recorder;
mod calls;

mod generator;
mod growth;
mod mutator;
mod testlib;

use std::sync::{Arc, OnceLock};

pub(crate) use calls::Calls;

pub(crate) use generator::GeneratorProgram;
pub use generator::reads_its_input;
pub(crate) use growth::grow;
use hardcase_core::{
    FamilyInfo, Fault, Generated, Generator, Method, Patience, Recipe, ShortfallKind, Size, Source,
    Strictness, Validator,
};
use hardcase_run::Start;
pub(crate) use mutator::Mutator;
pub(crate) use testlib::TestlibGenerator;

/// Draws that may be refused at each size, before a smaller one stands in.
const TRIES: [u32; 4] = [12, 12, 6, 3];
const TRIES_OF_A_FAMILY: u32 = 2;
/// Small draws are cheap, so many more are made before a valid input is mutated instead.
const LAST_TRIES: u32 = 240;
/// With no valid sample, this many are drawn to find an input to mutate.
const LONGEST_HUNT: u64 = 3000;

/// How far a source's draws are relied on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// They are valid, and one that is not is the source's fault.
    Valid,
    /// They keep the format, but there are promises that it does not know.
    WellFormed,
    /// They may be nonsense. The source may fail, and a validator may crash on them.
    Guessed,
}

#[derive(Clone)]
pub struct WeightedSource {
    pub generator: Arc<dyn Generator>,
    /// Its share of the draws that are of no family.
    pub weight: usize,
    pub trust: Trust,
    /// The family that all its draws are, in place of any that it has.
    pub family: Option<FamilyInfo>,
    /// What puts its output in the exact layout: a trailing space should not stop a search.
    pub layout: Option<Arc<dyn Validator>>,
    /// Whether it is asked only for a large input, and only when the others have been refused.
    pub is_a_fallback: bool,
}

impl WeightedSource {
    pub fn new(generator: Arc<dyn Generator>, weight: usize, trust: Trust) -> Self {
        Self { generator, weight, trust, family: None, layout: None, is_a_fallback: false }
    }
}

struct Family {
    info: FamilyInfo,
    /// The place of its source, and what that is asked for.
    source: usize,
    method: Method,
    /// The same of the last source that has it, for when a guess falls short.
    second: Option<(usize, Method)>,
}

pub struct Inputs {
    sources: Vec<WeightedSource>,
    /// The place of each source, as often as its weight says. Those that know sizes come first.
    lots: Vec<usize>,
    families: Vec<Family>,
    validator: Option<Arc<dyn Validator>>,
    samples: Vec<Vec<u8>>,
    last_resort: OnceLock<Option<Mutator>>,
}

/// What came of one draw.
enum Attempt {
    Valid(Generated),
    Refused(Vec<u8>),
    Nothing,
}

impl Inputs {
    /// `None` with no source. Of two families with one name, the earlier source's comes first.
    pub fn new(
        sources: Vec<WeightedSource>,
        validator: Option<Arc<dyn Validator>>,
        samples: Vec<Vec<u8>>,
    ) -> Option<Self> {
        sources.first()?;
        let mut families = Vec::<Family>::new();
        for (place, source) in sources.iter().enumerate() {
            let offered = match &source.family {
                Some(info) => vec![(info.clone(), Method::General)],
                None => {
                    source.generator.families().into_iter().zip((0..).map(Method::Family)).collect()
                }
            };
            for (info, method) in offered {
                match families.iter_mut().find(|known| known.info.name == info.name) {
                    None => families.push(Family { info, source: place, method, second: None }),
                    // The last may be of another kind, where the next is only another inferred spec.
                    Some(known) if sources[known.source].trust == Trust::Guessed => {
                        known.second = Some((place, method));
                    }
                    Some(_) => {}
                }
            }
        }
        let mut lots =
            Vec::from_iter((0..sources.len()).flat_map(|place| vec![place; sources[place].weight]));
        // A problem may have nothing but families.
        if lots.is_empty() {
            lots.extend(0..sources.len());
        }
        lots.sort_by_key(|&place| !sources[place].generator.knows_sizes());
        Some(Self { sources, lots, families, validator, samples, last_resort: OnceLock::new() })
    }

    #[must_use]
    pub fn without(mut self, names: &[String]) -> Self {
        self.families.retain(|family| !names.contains(&family.info.name));
        self
    }

    fn general(&self) -> impl Iterator<Item = &dyn Generator> {
        self.lots.iter().map(|&place| &*self.sources[place].generator)
    }

    fn choose(&self, random: &mut Source, method: Method) -> (&WeightedSource, Method) {
        if let Method::Family(place) = method {
            let family = &self.families[place];
            return (&self.sources[family.source], family.method);
        }
        let sized = self.general().take_while(|generator| generator.knows_sizes()).count();
        let lots =
            if random.size() == Size::Max && sized > 0 { &self.lots[..sized] } else { &self.lots };
        let has_one_source = lots.iter().all(|&place| place == lots[0]);
        let lot = if has_one_source { 0 } else { random.even(0..=lots.len() - 1) };
        (&self.sources[lots[lot]], method)
    }

    fn draw(&self, random: &mut Source, recipe: Recipe) -> Result<Attempt, Fault> {
        let (source, method) = self.choose(random, recipe.method);
        let first = self.draw_from(source, method, random, recipe)?;
        let second = match recipe.method {
            Method::Family(place) if !first.is_as_asked() => self.families[place].second,
            _ => None,
        };
        let Some((place, method)) = second else { return Ok(first) };
        let second = self.draw_from(&self.sources[place], method, random, recipe)?;
        Ok(if second.is_as_asked() { second } else { first })
    }

    fn draw_from(
        &self,
        source: &WeightedSource,
        method: Method,
        random: &mut Source,
        recipe: Recipe,
    ) -> Result<Attempt, Fault> {
        // Whether a draw is refused goes by how long the validator takes, so that is always warm.
        // A fresh run of it has the last word on any finding.
        let start = if source.trust == Trust::Guessed { Start::Warm } else { Start::current() };
        let recipe_of_source = Recipe { method, ..recipe };
        let mut made = match start.during(|| source.generator.generate(random, recipe_of_source)) {
            Ok(Some(made)) => made,
            Err(fault) if source.trust != Trust::Guessed => return Err(fault),
            Ok(None) | Err(_) => return Ok(Attempt::Nothing),
        };
        if let Some(tidy) = source.layout.as_ref().and_then(|layout| layout.tidy(&made.input)) {
            made.input = tidy;
        }
        if !source.generator.knows_sizes() && !matches!(recipe.method, Method::Family(_)) {
            made.shortfall.get_or_insert(ShortfallKind::AnySize.because(""));
        }
        self.judge(source, made, random.size())
    }

    fn judge(
        &self,
        source: &WeightedSource,
        made: Generated,
        size: Size,
    ) -> Result<Attempt, Fault> {
        let is_valid = match (&self.validator, source.trust) {
            (None, _) | (_, Trust::Valid) => true,
            (Some(validator), Trust::WellFormed) => {
                validator.validate(&made.input, Strictness::Strict)?.is_ok()
            }
            (Some(validator), Trust::Guessed) => {
                let patience = if size > Size::Small { Patience::Much } else { Patience::Little };
                Start::Warm.during(|| validator.passes(&made.input, patience))
            }
        };
        Ok(if is_valid { Attempt::Valid(made) } else { Attempt::Refused(made.input) })
    }

    /// What was asked for. Failing that a general input, then smaller ones, and at last a mutated one.
    fn draw_until_valid(
        &self,
        random: &mut Source,
        asked: Recipe,
    ) -> Result<Option<Generated>, Fault> {
        let (wanted, is_family) = (random.size(), matches!(asked.method, Method::Family(_)));
        let general = if is_family { Recipe { method: Method::General, ..asked } } else { asked };
        let smaller = Size::ALL.into_iter().rev().filter(|&size| size <= wanted);
        let plans = (is_family.then_some((wanted, asked, TRIES_OF_A_FAMILY)).into_iter())
            .chain(smaller.map(|size| (size, general, TRIES[size as usize])))
            .chain([(Size::Small.min(wanted), general, LAST_TRIES)]);
        let mut refused = None;
        for (size, recipe, tries) in plans {
            let fallback = self.sources.iter().find(|source| source.is_a_fallback);
            if let Some(grown) = fallback.filter(|_| {
                !is_family && size as usize + 1 == wanted as usize && wanted >= Size::Medium
            }) {
                return Start::Warm
                    .during(|| random.bulk(|random| grown.generator.generate(random, general)));
            }
            let attempt = |random: &mut Source| match self.draw(random, recipe) {
                Ok(Attempt::Valid(made)) => Some(Ok(made)),
                Ok(Attempt::Refused(input)) => {
                    refused.get_or_insert(input);
                    None
                }
                Ok(Attempt::Nothing) => None,
                Err(fault) => Some(Err(fault)),
            };
            let Some(made) =
                random.at_size(size, |random| random.attempt(tries, attempt)).transpose()?
            else {
                // Edited choices make one input or none.
                if random.is_random() { continue } else { return Ok(None) }
            };
            return Ok(Some(if recipe != asked {
                self.standing_in(made, ShortfallKind::OtherShape, "another", refused)
            } else if size != wanted {
                self.standing_in(made, ShortfallKind::OtherSize, "a smaller", refused)
            } else {
                made
            }));
        }
        let Some(mutator) = self.last_resort.get_or_init(|| self.find_last_resort()) else {
            let why = self.objection(refused);
            return Err(Fault::new(format!(
                "the validator refused {LONGEST_HUNT} generated inputs in a row: {why}"
            )));
        };
        let made =
            Start::Warm.during(|| random.bulk(|random| mutator.generate(random, general)))?;
        Ok(made.map(|made| self.standing_in(made, ShortfallKind::OtherShape, "a mutated", refused)))
    }

    fn objection(&self, refused: Option<Vec<u8>>) -> String {
        let Some((validator, input)) = self.validator.as_ref().zip(refused) else {
            return "no input of it could be made".to_owned();
        };
        validator.objection(&input).unwrap_or("the validator gives no verdict on it".to_owned())
    }

    fn standing_in(
        &self,
        made: Generated,
        kind: ShortfallKind,
        which: &str,
        refused: Option<Vec<u8>>,
    ) -> Generated {
        let words = format!("{}, so {which} input stands in", self.objection(refused));
        Generated { shortfall: Some(kind.because(words)), ..made }
    }

    fn find_last_resort(&self) -> Option<Mutator> {
        let format = self.validator.clone()?;
        let drawn = (0..LONGEST_HUNT).filter_map(|seed| {
            match self.draw(&mut Source::random(seed, Size::Small), Recipe::default()) {
                Ok(Attempt::Valid(made)) => Some(made.input),
                _ => None,
            }
        });
        let mut candidates = self.samples.iter().cloned().chain(drawn);
        let valid = candidates.find(|input| format.passes(input, Patience::Much))?;
        Some(Mutator { tests: [valid].into(), format })
    }

    /// Whether every source that `method` may lead to gives valid inputs.
    fn needs_no_retry(&self, method: Method) -> bool {
        let is_valid = |place: usize| self.sources[place].trust == Trust::Valid;
        match method {
            Method::Family(place) => is_valid(self.families[place].source),
            Method::General | Method::Planted => self.lots.iter().copied().all(is_valid),
        }
    }

    fn enumerable(&self) -> Option<&WeightedSource> {
        let mut general = self.sources.iter().filter(|source| source.family.is_none());
        general.find(|source| source.generator.tiny_domain().is_some())
    }
}

impl Attempt {
    fn is_as_asked(&self) -> bool {
        matches!(self, Self::Valid(made) if made.shortfall.is_none())
    }

    fn valid(self) -> Option<Generated> {
        if let Self::Valid(made) = self { Some(made) } else { None }
    }
}

impl Generator for Inputs {
    fn generate(&self, random: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        match self.needs_no_retry(recipe.method) {
            true => Ok(self.draw(random, recipe)?.valid()),
            false => self.draw_until_valid(random, recipe),
        }
    }

    fn enumerate(&self, odometer: &mut Source) -> Result<Option<Generated>, Fault> {
        let Some(source) = self.enumerable() else { return Ok(None) };
        let Some(made) = source.generator.enumerate(odometer)? else { return Ok(None) };
        Ok(self.judge(source, made, Size::Tiny)?.valid())
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.families.iter().map(|family| family.info.clone()).collect()
    }

    fn tiny_domain(&self) -> Option<String> {
        self.enumerable()?.generator.tiny_domain()
    }

    fn is_program(&self) -> bool {
        let asks_a_program =
            self.validator.as_ref().is_some_and(|validator| validator.is_program());
        self.general().any(|generator| generator.is_program())
            || (asks_a_program && !self.needs_no_retry(Method::General))
    }

    fn knows_sizes(&self) -> bool {
        self.general().any(|generator| generator.knows_sizes())
    }

    fn is_repeatable(&self) -> bool {
        self.general().all(|generator| generator.is_repeatable())
    }

    fn shows_its_choices(&self) -> bool {
        self.general().any(|generator| generator.shows_its_choices())
    }
}
