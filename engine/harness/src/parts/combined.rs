//! Parts made of other parts.

use std::sync::{Arc, OnceLock};

use hardcase_core::{
    FamilyInfo, Fault, Figure, Generated, Generator, Method, Outline, Patience, Recipe,
    ShortfallKind, Size, Source, Strictness, Validator, Validity,
};

use super::Mutator;

/// How many inputs in a row a validator may refuse before a valid one is mutated instead.
const MOST_REFUSALS: u32 = 500;
/// With no sample, this many are drawn to find that one.
const LONGEST_HUNT: u64 = 3000;

/// A format, and a program that adds promises to it.
pub struct BothValidators {
    pub format: Arc<dyn Validator>,
    pub extra: Arc<dyn Validator>,
}

impl Validator for BothValidators {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        let warnings = match self.format.validate(input, strictness) {
            Ok(Ok(warnings)) => warnings,
            // One of a package's validators may count on another to have checked the layout.
            Err(fault) => {
                return self
                    .extra
                    .validate(input, strictness)?
                    .map_or_else(|flaw| Ok(Err(flaw)), |_| Err(fault));
            }
            refusal => return refusal,
        };
        let tidy = (strictness == Strictness::Lenient).then(|| self.format.tidy(input)).flatten();
        Ok(self
            .extra
            .validate(tidy.as_deref().unwrap_or(input), Strictness::Strict)?
            .map(|_| warnings))
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        self.format.passes(input, patience) && self.extra.passes(input, patience)
    }

    fn objection(&self, input: &[u8]) -> Option<String> {
        self.format.objection(input).or_else(|| self.extra.objection(input))
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        self.format.outline(input)
    }

    fn knows_limits(&self) -> bool {
        self.format.knows_limits()
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.format.tidy(input)
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        self.format.simplify(input, take)
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        self.format.figures(input)
    }

    fn draw(&self, input: &[u8]) -> Option<String> {
        self.format.draw(input)
    }

    fn is_program(&self) -> bool {
        self.format.is_program() || self.extra.is_program()
    }
}

/// Everything of `Generator` but `generate` and `families`, taken from the field `inner`.
macro_rules! as_inner {
    () => {
        fn tiny_domain(&self) -> Option<String> {
            self.inner.tiny_domain()
        }

        fn knows_sizes(&self) -> bool {
            self.inner.knows_sizes()
        }

        fn is_repeatable(&self) -> bool {
            self.inner.is_repeatable()
        }

        fn shows_its_choices(&self) -> bool {
            self.inner.shows_its_choices()
        }
    };
}

/// Discards what a validator refuses, for a generator that cannot know its promises.
pub struct Approved {
    pub inner: Arc<dyn Generator>,
    pub validator: Arc<dyn Validator>,
    /// All that an input has to satisfy, `validator` included.
    pub format: Arc<dyn Validator>,
    pub samples: Vec<Vec<u8>>,
    pub stand_in: OnceLock<Option<Mutator>>,
}

impl Approved {
    fn stand_in(&self) -> Option<Mutator> {
        let drawn = (0..LONGEST_HUNT).filter_map(|seed| {
            let source = &mut Source::random(seed, Size::Small);
            Some(self.inner.require(source, Recipe::default()).ok()?.input)
        });
        let valid = self
            .samples
            .iter()
            .cloned()
            .chain(drawn)
            .find(|it| self.format.passes(it, Patience::Much))?;
        Some(Mutator { tests: [valid].into(), format: self.format.clone() })
    }
}

impl Generator for Approved {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        // The first is of the size that was asked for.
        let mut refusal = None;
        let attempt = |source: &mut Source, refusal: &mut Option<String>| {
            let Some(made) = self.inner.generate(source, recipe)? else { return Ok(None) };
            let Err(flaw) = self.validator.validate(&made.input, Strictness::Strict)? else {
                return Ok::<_, Fault>(Some(made));
            };
            refusal.get_or_insert_with(|| flaw.message().to_owned());
            Ok(None)
        };
        // Large inputs rarely keep a promise by luck, so a smaller one stands in for them.
        let sizes = Size::ALL.into_iter().rev().filter(|&size| size <= source.size());
        for size in sizes.collect::<Vec<_>>() {
            let tries = if size > Size::Small { 4 } else { MOST_REFUSALS };
            let made = source.at_size(size, |source| {
                source.attempt(tries, |source| attempt(source, &mut refusal).transpose())
            });
            if made.is_some() || !source.is_random() {
                let shortfall = (size < source.size()).then(|| {
                    let why = refusal.unwrap_or("the validator refuses it".to_owned());
                    ShortfallKind::OtherSize.because(format!("{why}, so a smaller input stands in"))
                });
                let noted =
                    |made: Generated| Generated { shortfall: shortfall.or(made.shortfall), ..made };
                return Ok(made.transpose()?.map(noted));
            }
        }
        let why = refusal.unwrap_or("the validator refuses it".to_owned());
        let Some(mutator) = self.stand_in.get_or_init(|| self.stand_in()) else {
            return Err(Fault::new(format!(
                "the validator refused {LONGEST_HUNT} generated inputs in a row: {why}"
            )));
        };
        let shortfall =
            ShortfallKind::OtherShape.because(format!("{why}, so a mutated input stands in"));
        let made = source.bulk(|source| mutator.generate(source, recipe))?;
        Ok(made.map(|made| Generated { shortfall: Some(shortfall), ..made }))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.inner.families()
    }

    fn is_program(&self) -> bool {
        true
    }

    as_inner!();
}

/// Puts a program's output in the exact layout: a trailing space should not stop a search.
pub struct Tidied {
    pub inner: Arc<dyn Generator>,
    pub format: Arc<dyn Validator>,
}

impl Generator for Tidied {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let made = self.inner.generate(source, recipe)?;
        Ok(made.map(|made| Generated {
            input: self.format.tidy(&made.input).unwrap_or(made.input),
            ..made
        }))
    }

    fn is_program(&self) -> bool {
        self.inner.is_program()
    }

    as_inner!();
}

/// A generator with more families, each made by a generator of its own.
pub struct WithFamilies {
    pub inner: Arc<dyn Generator>,
    pub more: Vec<(FamilyInfo, Arc<dyn Generator>)>,
}

impl Generator for WithFamilies {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let Method::Family(index) = recipe.method else {
            return self.inner.generate(source, recipe);
        };
        match self.more.get(index) {
            Some((_, family)) => {
                family.generate(source, Recipe { method: Method::General, ..recipe })
            }
            None => self.inner.generate(
                source,
                Recipe { method: Method::Family(index - self.more.len()), ..recipe },
            ),
        }
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.more.iter().map(|(info, _)| info.clone()).chain(self.inner.families()).collect()
    }

    fn is_program(&self) -> bool {
        self.inner.is_program()
    }

    as_inner!();
}

/// Stands in for the general generator of a problem that has only families.
pub struct AnyOf(pub Vec<Arc<dyn Generator>>);

impl Generator for AnyOf {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        self.0[source.even(0..=self.0.len() - 1)].generate(source, recipe)
    }

    fn is_program(&self) -> bool {
        self.0.iter().any(|one| one.is_program())
    }

    fn knows_sizes(&self) -> bool {
        self.0.iter().all(|one| one.knows_sizes())
    }

    fn is_repeatable(&self) -> bool {
        self.0.iter().all(|one| one.is_repeatable())
    }

    fn shows_its_choices(&self) -> bool {
        false
    }
}
