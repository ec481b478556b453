//! Finds out what the inputs of a problem are from whatever it has: validators and tests.

use std::sync::Arc;

use hardcase_core::{Fault, Generator, Recipe, Size, Source, Strictness, Subject, Validator};
use hardcase_spec::Spec;

use super::parts::Parts;
use crate::context::Context;
use crate::parts::{Backwards, Blend, Candid, LearnedFormat, Mutator, Strand};

/// Longer tests cost a validator more time than they teach.
const LONGEST_TEST: usize = 1 << 20;
const MOST_TEST_BYTES: usize = 3 << 20;

pub(super) struct Learned {
    /// Valid, and the shortest first.
    tests: Arc<[Vec<u8>]>,
    inferred: Result<(String, Arc<Spec>), Fault>,
    context: Context,
    /// With the name of its validator.
    backwards: Option<(String, Arc<Backwards>)>,
    pub(super) is_guessed: bool,
    pub(super) doubt: Option<String>,
}

impl Learned {
    /// `None` if there is nothing to learn from.
    pub(super) fn new(
        context: &Context,
        parts: &Parts,
        subject: &Subject,
        given: Option<&[u8]>,
    ) -> Result<Option<Self>, Fault> {
        let rules = subject.validator.as_deref();
        let tests = subject.examples.iter().map(|example| &*example.input).chain(given);
        let mut tests = valid_tests(tests, rules)?;
        context.say("learning the format");
        let mut backwards = None;
        for (validator, built) in &parts.validators {
            if backwards.is_none() {
                let turned = Backwards::new(context, built, validator.arguments.usual(), &tests)?;
                backwards = turned.map(|turned| (validator.code.name.clone(), Arc::new(turned)));
            }
        }
        if let Some((_, generator)) = backwards.as_ref().filter(|_| tests.is_empty()) {
            tests = valid_tests(examples_of(&**generator).iter().map(Vec::as_slice), rules)?;
        }
        if tests.is_empty() && backwards.is_none() {
            return Ok(None);
        }
        let inferred = infer(context, parts, &tests, rules);
        context.cancel().check()?;
        let is_guessed = rules.is_none();
        if is_guessed {
            inferred.as_ref().map_err(Clone::clone)?;
        }
        let doubt = is_guessed.then(|| {
            "the format was guessed from the samples, so an input may be illegal; to correct it, \
             edit what `hardcase infer` prints, and save that as input.spec beside the samples' folder"
                .to_owned()
        });
        Ok(Some(Self {
            tests: tests.into(),
            context: context.clone(),
            backwards,
            inferred,
            is_guessed,
            doubt,
        }))
    }

    pub(super) fn spec_text(&self) -> Result<String, Fault> {
        self.inferred.clone().map(|(text, _)| text)
    }

    /// Gives `subject` a generator, and a validator that knows the structure. Names the sources.
    pub(super) fn fill(&self, subject: &mut Subject, is_plain: bool) -> Vec<String> {
        let spec = self.inferred.as_ref().ok().map(|(_, spec)| spec.clone());
        let rules = subject.validator.take();
        let format: Arc<dyn Validator> =
            Arc::new(LearnedFormat { rules, spec: spec.clone(), doubt: self.doubt.clone() });
        let mut strands: Vec<(String, usize, Arc<dyn Generator>)> = Vec::new();
        let tests = match self.tests.len() {
            1 => "1 test".to_owned(),
            count => format!("{count} tests"),
        };
        if let Some((name, turned)) = &self.backwards {
            let turned = if is_plain { Arc::new(turned.plain()) } else { turned.clone() };
            strands.push((format!("{name}, run backwards"), 6, turned));
        }
        if let Some(spec) = spec {
            let name = match self.is_guessed {
                true => format!("a format guessed from {tests}"),
                false => format!("a spec inferred from {tests} and the validator"),
            };
            strands.push((name, 6, spec));
        }
        if !self.tests.is_empty() {
            let mutator = Mutator { tests: self.tests.clone(), format: format.clone() };
            strands.push(("the tests, mutated".to_owned(), 1, Arc::new(mutator)));
        }
        let (names, strands): (_, Vec<_>) = strands
            .into_iter()
            .map(|(name, weight, generator)| (name, Strand { generator, weight }))
            .unzip();
        let inner = Arc::new(Blend::new(&strands, format.clone()));
        subject.generator = Some(Arc::new(Candid { inner, context: self.context.clone() }));
        subject.validator = Some(format);
        names
    }
}

/// They stand in for tests, where there are none.
fn examples_of(generator: &dyn Generator) -> Vec<Vec<u8>> {
    let sizes = [Size::Small, Size::Small, Size::Medium].into_iter().cycle();
    let made = (0..12).zip(sizes).filter_map(|(seed, size)| {
        generator.require(&mut Source::random(seed, size), Recipe::default()).ok()
    });
    made.map(|made| made.input).collect()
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

/// It may take thousands of questions, so the result is kept.
fn infer(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
    rules: Option<&dyn Validator>,
) -> Result<(String, Arc<Spec>), Fault> {
    let key = parts.validators_key()?;
    let key = [b"spec".as_slice()].into_iter().chain(key.iter().chain(tests).map(Vec::as_slice));
    let text = context.host.remembered(key, || {
        let _ = rules;
        Err(Fault::new("no spec can be inferred"))
    })?;
    let spec = Spec::parse("the inferred spec", text.as_bytes());
    Ok((text.clone(), Arc::new(spec.map_err(|mistake| Fault::new(mistake.flaw.to_string()))?)))
}
