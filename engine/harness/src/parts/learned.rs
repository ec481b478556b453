//! The input parts of a problem that has no spec and no generator.

use std::sync::Arc;

use hardcase_core::{
    FamilyInfo, Fault, Figure, Generated, Generator, Method, Outline, Patience, Recipe,
    ShortfallKind, Size, Source, Strictness, Validator, Validity, guess_outline, simplify_blindly,
    tidy_white_space,
};
use hardcase_spec::Spec;

/// Draws that may be refused at each size, before a smaller one stands in.
const TRIES: [u32; 4] = [12, 12, 6, 3];

/// The problem's own validators say what is valid, and a learned spec what the structure is.
pub struct LearnedFormat {
    /// With none, `spec` is a guess that has to do.
    pub rules: Option<Arc<dyn Validator>>,
    pub spec: Option<Arc<Spec>>,
    pub doubt: Option<String>,
}

impl Validator for LearnedFormat {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        match (&self.rules, &self.spec) {
            (Some(rules), _) => rules.validate(input, strictness),
            (None, Some(spec)) if strictness == Strictness::Strict => {
                spec.validate(input, strictness)
            }
            // A guess is no ground for refusing what the user brings.
            (None, _) => Ok(Ok(Vec::new())),
        }
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        let guess = || self.spec.as_ref().is_some_and(|spec| spec.passes(input, patience));
        self.rules.as_ref().map_or_else(guess, |rules| rules.passes(input, patience))
    }

    fn objection(&self, input: &[u8]) -> Option<String> {
        match &self.rules {
            Some(rules) => rules.objection(input),
            None => self.spec.as_ref()?.objection(input),
        }
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        let stated = self.rules.as_ref().filter(|rules| rules.knows_limits());
        (stated.and_then(|rules| rules.outline(input)))
            .or_else(|| self.spec.as_ref()?.outline(input))
            .or_else(|| Some(guess_outline(input)))
    }

    fn knows_limits(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.knows_limits() || self.spec.is_some())
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.rules.as_ref().map_or(Some(tidy_white_space(input)), |rules| rules.tidy(input))
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        self.spec.as_ref().is_some_and(|spec| spec.simplify(input, take))
            || simplify_blindly(input, take)
    }

    fn is_program(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.is_program())
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        self.spec.as_ref().map_or(Vec::new(), |spec| spec.figures(input))
    }

    fn draw(&self, input: &[u8]) -> Option<String> {
        self.spec.as_ref()?.draw(input)
    }

    fn doubt(&self) -> Option<String> {
        self.doubt.clone()
    }
}

/// One way to make inputs, which may be invalid.
#[derive(Clone)]
pub struct Strand {
    pub generator: Arc<dyn Generator>,
    /// Its share of the draws that are of no family.
    pub weight: usize,
}

/// Draws from every strand, and gives only what the validator approves.
pub struct Blend {
    /// Each strand's generator, as often as its weight says. Those that know sizes come first.
    lots: Vec<Arc<dyn Generator>>,
    families: Vec<(FamilyInfo, Arc<dyn Generator>, usize)>,
    validator: Arc<dyn Validator>,
}

impl Blend {
    pub fn new(strands: &[Strand], validator: Arc<dyn Validator>) -> Self {
        let mut families: Vec<(FamilyInfo, _, _)> = Vec::new();
        for Strand { generator, .. } in strands {
            for (place, family) in generator.families().into_iter().enumerate() {
                if families.iter().all(|(known, ..)| known.name != family.name) {
                    families.push((family, generator.clone(), place));
                }
            }
        }
        let lots = strands.iter().flat_map(|strand| vec![strand.generator.clone(); strand.weight]);
        Self { lots: lots.collect(), families, validator }
    }

    /// The first input that is refused goes into `refused`.
    fn draw(
        &self,
        source: &mut Source,
        recipe: Recipe,
        refused: &mut Option<Vec<u8>>,
    ) -> Option<Generated> {
        let (generator, method) = match recipe.method {
            Method::Family(index) => {
                let (_, generator, place) = &self.families[index];
                (generator, Method::Family(*place))
            }
            _ => {
                let sized = self.lots.partition_point(|generator| generator.knows_sizes());
                let is_full = source.size() == Size::Max && sized > 0;
                let last = if is_full { sized } else { self.lots.len() } - 1;
                (&self.lots[source.even(0..=last)], Method::General)
            }
        };
        // A learned generator that is at a loss is no worse than one that is refused.
        let mut made = generator.generate(source, Recipe { method, ..recipe }).ok()??;
        let patience = if source.size() > Size::Small { Patience::Much } else { Patience::Little };
        if !self.validator.passes(&made.input, patience) {
            refused.get_or_insert(made.input);
            return None;
        }
        if !generator.knows_sizes() && method == Method::General {
            made.shortfall.get_or_insert(ShortfallKind::AnySize.because(""));
        }
        Some(made)
    }
}

impl Generator for Blend {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let general = Recipe { method: Method::General, ..recipe };
        let wanted = source.size();
        let smaller = Size::ALL.into_iter().rev().filter(|&size| size <= wanted);
        let last_resorts = [(Size::Small, general); 20];
        let plans = smaller.map(|size| (size, general)).chain(last_resorts);
        let (asked, mut refused) = (recipe, None);
        for (size, recipe) in
            (recipe != general).then_some((wanted, recipe)).into_iter().chain(plans)
        {
            let tries = if recipe == general { TRIES[size as usize] } else { 2 };
            let made = source.at_size(size, |source| {
                source.attempt(tries, |source| self.draw(source, recipe, &mut refused))
            });
            let Some(mut made) = made else {
                if source.is_random() { continue } else { return Ok(None) }
            };
            let (kind, stand_in) = match asked.method {
                Method::Family(_) if recipe != asked => (ShortfallKind::OtherShape, "another"),
                _ if size != wanted => (ShortfallKind::OtherSize, "a smaller"),
                _ => return Ok(Some(made)),
            };
            let why = match refused {
                Some(input) => self
                    .validator
                    .objection(&input)
                    .unwrap_or("the validator gives no verdict on it".to_owned()),
                None => "no input of it could be made".to_owned(),
            };
            made.shortfall = Some(kind.because(format!("{why}, so {stand_in} input stands in")));
            return Ok(Some(made));
        }
        Err(Fault::new(
            "the validator refuses all that is drawn, and there is no valid test to start from",
        ))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.families.iter().map(|(info, ..)| info.clone()).collect()
    }

    fn is_program(&self) -> bool {
        self.validator.is_program() || self.lots.iter().any(|generator| generator.is_program())
    }

    fn knows_sizes(&self) -> bool {
        self.lots.iter().any(|generator| generator.knows_sizes())
    }
}
