//! Gathers a problem's valid tests, breeds more, and infers a spec from them.

use std::path::Path;
use std::sync::Arc;

use hardcase_core::{Fault, Generator, Patience, Recipe, Size, Source, Strictness, Validator};
use hardcase_disk::Loaded;
use hardcase_package::{Blueprint, discover};
use hardcase_spec::Spec;

use super::parts::Parts;
use crate::context::Context;
use crate::inputs::{Mutator, grow};
use crate::parts::UsualAnswer;
use crate::search::answers::tokens;

/// Longer tests cost a validator more time than they teach.
const LONGEST_TEST: usize = 1 << 20;
/// A learned limit that allows fewer tokens may only be as far as luck kept a promise.
const MOST_TOKENS_BY_LUCK: usize = 5_000;
const LONGEST_GROWN_FROM: usize = 4 << 10;
const MOST_TEST_BYTES: usize = 3 << 20;

/// A spec with its text, or why none was learned.
pub(super) type Attempt = Result<(String, Arc<Spec>), Fault>;

/// Its lines, without their comments.
pub(super) fn rules_of(attempt: &Attempt) -> Option<Vec<&str>> {
    let lines = attempt.as_ref().ok()?.0.lines().filter(|line| !line.starts_with('#'));
    Some(lines.filter_map(|line| line.split("  # from ").next()).collect())
}

/// They stand in for tests, where there are none.
pub(super) fn examples_of(generator: &dyn Generator) -> Vec<Vec<u8>> {
    let sizes = [Size::Small, Size::Small, Size::Medium].into_iter().cycle();
    let made = (0..12).zip(sizes).filter_map(|(seed, size)| {
        generator.require(&mut Source::random(seed, size), Recipe::default()).ok()
    });
    made.map(|made| made.input).collect()
}

/// The inputs of the tests that a judge uses, up to a length.
pub(super) fn all_data(
    blueprint: &Blueprint,
    longest: u64,
) -> impl Iterator<Item = Result<Vec<u8>, Fault>> {
    let (tests, _) = blueprint.own_data().and_then(|data| discover(data).ok()).unwrap_or_default();
    let is_short = move |path: &Path| path.metadata().is_ok_and(|it| it.len() <= longest);
    tests
        .into_iter()
        .filter(move |test| is_short(&test.input))
        .map(|test| Ok(Loaded::text(&test.input)?.bytes))
}

pub(super) fn short_data(blueprint: &Blueprint) -> Result<Vec<Vec<u8>>, Fault> {
    all_data(blueprint, LONGEST_TEST as u64).collect()
}

pub(super) fn usual_answer(blueprint: &Blueprint) -> Result<UsualAnswer, Fault> {
    let secret = blueprint.data.as_ref().map(|data| data.join("secret"));
    let (tests, _) = secret.and_then(|secret| discover(&secret).ok()).unwrap_or_default();
    let answered = tests.iter().filter_map(|test| Some((&test.input, test.answer.as_ref()?)));
    let read = answered
        .take(8)
        .map(|(input, answer)| Ok((Loaded::text(input)?.bytes, Loaded::text(answer)?.bytes)));
    Ok(UsualAnswer::of(&read.collect::<Result<Vec<_>, Fault>>()?))
}

pub(super) fn valid_tests<'a>(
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
pub(super) fn bred(
    context: &Context,
    parts: &Parts,
    mutator: &Mutator,
) -> Result<Vec<Vec<u8>>, Fault> {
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

/// Inputs that are grown from a test, past the valid ones that `generators` make.
pub(super) fn grown(
    context: &Context,
    parts: &Parts,
    mutator: &Mutator,
    generators: &[&dyn Generator],
) -> Result<Vec<Vec<u8>>, Fault> {
    let grown = remembered(context, parts, "grown", &mutator.tests, || {
        let valid = |generator: &dyn Generator, size, seed| {
            let made = generator.generate(&mut Source::uniform(seed, size), Recipe::default());
            let input = made.ok()??.input;
            mutator.format.passes(&input, Patience::Much).then_some(input)
        };
        let reached = generators.iter().find_map(|generator| {
            (0..4).try_for_each(|seed| valid(*generator, Size::Medium, seed).map(drop))?;
            Some(tokens(&valid(*generator, Size::Max, 0)?).count())
        });
        let test = mutator.tests.iter().rfind(|test| test.len() <= LONGEST_GROWN_FROM);
        let inputs = test
            .filter(|_| reached < Some(MOST_TOKENS_BY_LUCK))
            .map(|test| grow(&*mutator.format, test, reached))
            .unwrap_or_default();
        Ok(serde_json::json!(Vec::from_iter(inputs.into_iter().flat_map(String::from_utf8)))
            .to_string())
    })?;
    let grown: Vec<String> = serde_json::from_str(&grown).unwrap_or_default();
    Ok(grown.into_iter().map(String::into_bytes).collect())
}

pub(super) fn infer(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
    rules: Option<&dyn Validator>,
    names: &[Vec<String>],
) -> Attempt {
    let name = if rules.is_some() { "spec" } else { "spec of the tests alone" };
    let text = remembered(context, parts, name, tests, || {
        let accepts = rules.map(|rules| move |input: &[u8]| rules.passes(input, Patience::Much));
        let tests = Vec::from_iter(tests.iter().map(Vec::as_slice));
        Ok(hardcase_infer::infer(&tests, accepts.as_ref().map(|accepts| accepts as _), names)?.text)
    })?;
    parsed(text)
}

pub(super) fn parsed(text: String) -> Attempt {
    let spec = Spec::parse("the learned spec", text.as_bytes());
    Ok((text, Arc::new(spec.map_err(|mistake| Fault::new(mistake.flaw.to_string()))?)))
}
