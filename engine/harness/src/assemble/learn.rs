//! Finds out what the inputs of a problem are from whatever it has: validators and tests.

use std::path::Path;
use std::sync::Arc;

use hardcase_core::{Fault, Generator, Recipe, Size, Source, Strictness, Subject, Validator};
use hardcase_ctd::Translation;
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, discover};
use hardcase_spec::Spec;

use super::parts::Parts;
use crate::context::Context;
use crate::parts::{Backwards, Blend, Candid, LearnedFormat, Mutator, Strand};

/// Longer tests cost a validator more time than they teach.
const LONGEST_TEST: usize = 1 << 20;
const MOST_TEST_BYTES: usize = 3 << 20;

const GUESSED: &str = "the format was guessed from the samples, so an input may be illegal; to \
    correct it, edit what `hardcase infer` prints, and save that as input.spec in the problem's folder";

/// A way to make inputs.
struct Origin {
    name: String,
    weight: usize,
    warm: Arc<dyn Generator>,
    plain: Arc<dyn Generator>,
}

impl Origin {
    fn in_process(name: String, weight: usize, generator: Arc<dyn Generator>) -> Self {
        Self { name, weight, warm: generator.clone(), plain: generator }
    }
}

pub(super) struct Learned {
    context: Context,
    /// Valid, and the shortest first.
    tests: Arc<[Vec<u8>]>,
    origins: Vec<Origin>,
    /// The best that was learned.
    spec: Result<(String, Arc<Spec>), Fault>,
    /// What to tell the user, if the format is only a guess.
    pub(super) doubt: Option<String>,
}

impl Learned {
    /// `None` if there is nothing to learn from.
    pub(super) fn new(
        context: &Context,
        parts: &Parts,
        blueprint: &Blueprint,
        subject: &Subject,
        given: Option<&[u8]>,
    ) -> Result<Option<Self>, Fault> {
        context.say("learning the format");
        let rules = subject.validator.as_deref();
        let (stored, data) = (subject.examples.iter().map(|it| &*it.input), short_data(blueprint)?);
        let tests = stored.chain(data.iter().map(Vec::as_slice)).chain(given);
        let mut tests = valid_tests(tests, rules)?;
        let mut origins = validators_as_generators(context, parts, &tests)?;
        if tests.is_empty() {
            let Some(origin) = origins.first() else { return Ok(None) };
            tests = valid_tests(examples_of(&*origin.warm).iter().map(Vec::as_slice), rules)?;
        }
        let translated = parts.scripts.iter().find_map(|(code, script)| {
            let Translation { text, is_exact } = script.to_spec()?;
            Some((format!("{}, as a spec", code.name), parsed(text).ok()?, is_exact))
        });
        let is_settled = parts.scripts.len() + parts.validators.len() == 1
            && translated.as_ref().is_some_and(|&(.., is_exact)| is_exact);
        let mut specs = Vec::from_iter(translated.map(|(name, spec, _)| (name, Ok(spec))));
        if !is_settled {
            let tests_named =
                format!("{} test{}", tests.len(), if tests.len() == 1 { "" } else { "s" });
            let name = match rules {
                None => format!("a format guessed from {tests_named}"),
                Some(_) => format!("a spec inferred from {tests_named} and the validator"),
            };
            specs.push((name, infer(context, parts, &tests, rules)));
        }
        context.cancel().check()?;
        let spec = specs[0].1.clone();
        if let (None, Err(fault)) = (rules, &spec) {
            context.warn(&format!("the format cannot be guessed: {fault}"));
            return Ok(None);
        }
        origins.splice(
            0..0,
            specs
                .into_iter()
                .filter_map(|(name, spec)| Some(Origin::in_process(name, 6, spec.ok()?.1))),
        );
        if let Some(rules) = &subject.validator {
            let spec = spec.as_ref().ok().map(|(_, spec)| spec.clone());
            let format = Arc::new(LearnedFormat { rules: Some(rules.clone()), spec, doubt: None });
            tests = bred(context, parts, &Mutator { tests: tests.into(), format })?;
            if std::env::var_os("REINFER").is_some() {
                let step = tests.len() / 30 + 1;
                let some = Vec::from_iter(tests.iter().step_by(step).cloned());
                eprintln!(
                    "{} bred, longest {}\n{:?}",
                    tests.len(),
                    tests.last().unwrap().len(),
                    infer(context, parts, &some, Some(&**rules)).map(|it| eprintln!("{}", it.0))
                );
            }
        }
        let doubt = rules.is_none().then(|| GUESSED.to_owned());
        Ok(Some(Self { context: context.clone(), tests: tests.into(), origins, spec, doubt }))
    }

    pub(super) fn spec_text(&self) -> Result<String, Fault> {
        self.spec.clone().map(|(text, _)| text)
    }

    pub(super) fn sources(&self) -> Vec<String> {
        let mutated = (!self.tests.is_empty()).then(|| "the tests, mutated".to_owned());
        self.origins.iter().map(|origin| origin.name.clone()).chain(mutated).collect()
    }

    /// Gives `subject` a generator, and a validator that knows the structure.
    pub(super) fn fill(&self, subject: &mut Subject, is_plain: bool) {
        let spec = self.spec.as_ref().ok().map(|(_, spec)| spec.clone());
        let (rules, doubt) = (subject.validator.take(), self.doubt.clone());
        let format: Arc<dyn Validator> = Arc::new(LearnedFormat { rules, spec, doubt });
        let mut strands = Vec::from_iter(self.origins.iter().map(|origin| Strand {
            generator: if is_plain { &origin.plain } else { &origin.warm }.clone(),
            weight: origin.weight,
        }));
        if !self.tests.is_empty() {
            let mutator = Mutator { tests: self.tests.clone(), format: format.clone() };
            strands.push(Strand { generator: Arc::new(mutator), weight: 1 });
        }
        let inner = Arc::new(Blend::new(&strands, format.clone()));
        subject.generator = Some(Arc::new(Candid { inner, context: self.context.clone() }));
        subject.validator = Some(format);
    }
}

fn validators_as_generators(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
) -> Result<Vec<Origin>, Fault> {
    let mut origins = Vec::from_iter(parts.scripts.iter().map(|(code, script)| {
        Origin::in_process(format!("{}, as a generator", code.name), 4, script.clone())
    }));
    for (validator, built) in &parts.validators {
        let turned = Backwards::new(context, built, validator.arguments.usual(), tests)?;
        origins.extend(turned.map(|turned| Origin {
            name: format!("{}, run backwards", validator.code.name),
            weight: 6,
            plain: Arc::new(turned.plain()),
            warm: Arc::new(turned),
        }));
    }
    Ok(origins)
}

/// They stand in for tests, where there are none.
fn examples_of(generator: &dyn Generator) -> Vec<Vec<u8>> {
    let sizes = [Size::Small, Size::Small, Size::Medium].into_iter().cycle();
    let made = (0..12).zip(sizes).filter_map(|(seed, size)| {
        generator.require(&mut Source::random(seed, size), Recipe::default()).ok()
    });
    made.map(|made| made.input).collect()
}

/// The inputs of the tests that a judge uses, but for long ones.
fn short_data(blueprint: &Blueprint) -> Result<Vec<Vec<u8>>, Fault> {
    let data = blueprint.data.as_deref().filter(|_| blueprint.uses_data);
    let (tests, _) = data.and_then(|data| discover(data).ok()).unwrap_or_default();
    let is_short = |path: &Path| path.metadata().is_ok_and(|it| it.len() <= LONGEST_TEST as u64);
    let short = tests.iter().filter(|test| is_short(&test.input));
    short.map(|test| Ok(Loaded::text(&test.input)?.bytes)).collect()
}

fn valid_tests<'a>(
    tests: impl Iterator<Item = &'a [u8]>,
    rules: Option<&dyn Validator>,
) -> Result<Vec<Vec<u8>>, Fault> {
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_key(|test| (test.len(), *test));
    tests.dedup();
    let (mut valid, mut bytes) = (Vec::new(), 0);
    for test in tests {
        bytes += test.len();
        if !valid.is_empty() && (test.len() > LONGEST_TEST || bytes > MOST_TEST_BYTES) {
            break;
        }
        valid.extend(match rules {
            None => Some(hardcase_core::tidy_white_space(test)),
            Some(rules) if rules.validate(test, Strictness::Strict)?.is_ok() => Some(test.to_vec()),
            Some(rules) => rules.tidy(test),
        });
    }
    Ok(valid)
}

/// For `work` that takes hundreds of questions.
fn remembered(
    context: &Context,
    parts: &Parts,
    name: &str,
    tests: &[Vec<u8>],
    work: impl FnOnce() -> Result<String, Fault>,
) -> Result<String, Fault> {
    let validators = parts.validators_key()?;
    let key = validators.iter().chain(tests).map(Vec::as_slice);
    context.host.remembered(key.chain([name.as_bytes()]), work)
}

/// The tests and their descendants, the shortest first.
fn bred(context: &Context, parts: &Parts, mutator: &Mutator) -> Result<Vec<Vec<u8>>, Fault> {
    let is_slow = parts.validators.iter().any(|(_, built)| built.starts_slowly());
    let herd = remembered(context, parts, "herd", &mutator.tests, || {
        let herd = mutator.breed(if is_slow { 40 } else { 600 });
        Ok(serde_json::json!(herd).to_string())
    })?;
    let mut tests: Vec<Vec<u8>> = serde_json::from_str(&herd).unwrap_or_default();
    tests.extend_from_slice(&mutator.tests);
    tests.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    tests.dedup();
    Ok(tests)
}

fn infer(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
    rules: Option<&dyn Validator>,
) -> Result<(String, Arc<Spec>), Fault> {
    let text = remembered(context, parts, "spec", tests, || {
        let accepts = rules.map(|rules| move |input: &[u8]| rules.passes(input));
        let tests = Vec::from_iter(tests.iter().map(Vec::as_slice));
        Ok(hardcase_infer::infer(&tests, accepts.as_ref().map(|accepts| accepts as _))?.text)
    })?;
    parsed(text)
}

fn parsed(text: String) -> Result<(String, Arc<Spec>), Fault> {
    let spec = Spec::parse("the learned spec", text.as_bytes());
    Ok((text, Arc::new(spec.map_err(|mistake| Fault::new(mistake.flaw.to_string()))?)))
}
