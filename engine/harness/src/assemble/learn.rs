//! Finds out what the inputs of a problem are from whatever it has: validators and tests.

use std::sync::Arc;

use hardcase_core::{Fault, Flaw, Generator, Patience, Size, Subject, Validator, counted};
use hardcase_ctd::Translation;
use hardcase_package::Blueprint;
use hardcase_spec::{Spec, with_comment};
use hardcase_statement::Statement;

use super::Needs;
use super::builder::Builder;
use super::guess::Guess;
use super::parts::{Built, Parts};
use super::statement::{Stated, draws};
use super::study::{
    Attempt, all_data, bred, examples_of, grown, infer, parsed, rules_of, short_data, valid_tests,
};
use super::validator_names::{bare, names_in};
use crate::context::Context;
use crate::inputs::{Calls, Mutator, TestlibGenerator, Trust, WeightedSource};
use crate::parts::{BothValidators, LearnedFormat};

const ENOUGH_TESTS: usize = 25;
const LONGEST_IN_A_HURRY: usize = 4 << 10;
/// The draws that show whether a validator lacks a promise of the statement.
const PROBES: [(Size, u64); 3] = [(Size::Tiny, 20), (Size::Small, 40), (Size::Medium, 2)];

/// A way to make inputs.
struct Origin {
    name: String,
    source: WeightedSource,
}

impl Origin {
    fn new(name: String, weight: usize, generator: Arc<dyn Generator>) -> Self {
        Self { name, source: WeightedSource::new(generator, weight, Trust::Guessed) }
    }
}

pub(super) struct Learned {
    /// Valid, and the shortest first.
    tests: Arc<[Vec<u8>]>,
    /// The same of those that were grown, where no origin makes large inputs.
    grown: Arc<[Vec<u8>]>,
    origins: Vec<Origin>,
    /// The best that was learned.
    spec: Attempt,
    /// The same with a subtask's promise.
    pub(super) narrowed: Option<Arc<Spec>>,
    /// Set if there is no validator.
    pub(super) guess: Option<Guess>,
    pub(super) stated: Option<Stated>,
    /// Whether the validator accepts inputs that the statement forbids.
    pub(super) is_lax: bool,
    /// Inputs that the user has said are illegal.
    pub(super) discarded: Arc<[Vec<u8>]>,
}

impl Learned {
    /// `None` if there is nothing to learn from.
    pub(super) fn new(
        builder: &Builder,
        parts: &Parts,
        blueprint: &Blueprint,
        subject: &Subject,
        statement: Option<&Statement>,
        needs: Needs,
    ) -> Result<Option<Self>, Fault> {
        let calls = if needs.hurries { None } else { calls_as_a_generator(builder, blueprint)? };
        let context = &builder.context;
        context.say("learning the format");
        let rules = subject.validator.as_deref();
        let (stored, data) = (subject.examples.iter().map(|it| &*it.input), short_data(blueprint)?);
        let tests = stored.chain(data.iter().map(Vec::as_slice)).chain(needs.given);
        let tests = tests.filter(|test| !needs.hurries || test.len() <= LONGEST_IN_A_HURRY);
        let mut tests = valid_tests(tests, rules)?;
        let Some(rules) = &subject.validator else {
            let guess = Guess::new(context, statement, &tests);
            context.cancel().check()?;
            let is_usable = |guess: &Guess| {
                needs.may_guess || guess.stated.as_ref().is_some_and(Stated::is_sure)
            };
            return Ok(guess
                .filter(is_usable)
                .map(|guess| Self::guessed(guess, tests, calls, needs)));
        };
        if needs.hurries {
            return Self::from_tests(context, parts, blueprint, &**rules, tests, statement);
        }
        let (format, rules) = (rules, Some(&**rules));
        let mut names =
            Vec::from_iter(parts.validators.iter().map(|(validator, _)| names_in(&validator.code)));
        let mut origins = validators_as_generators(context, parts, &tests, &mut names)?;
        origins.extend(calls);
        if tests.is_empty() {
            let generator: &dyn Generator = match (origins.first(), &parts.generator) {
                (Some(origin), _) => &*origin.source.generator,
                (None, Some(Built::Program(program))) => &**program,
                (None, _) => return Ok(None),
            };
            tests = valid_tests(examples_of(generator).iter().map(Vec::as_slice), rules)?;
        }
        let translated = parts.scripts.iter().find_map(|(code, script)| {
            let Translation { text, is_exact } = script.to_spec()?;
            let lines =
                text.lines().map(|line| with_comment(line, "from the validator's source") + "\n");
            Some((format!("{}, as a spec", code.name), parsed(lines.collect()).ok()?, is_exact))
        });
        let is_settled = parts.scripts.len() + parts.validators.len() == 1
            && translated.as_ref().is_some_and(|&(.., is_exact)| is_exact);
        let is_translated = translated.is_some();
        let mut specs = Vec::from_iter(translated.map(|(name, spec, _)| (name, Ok(spec))));
        let counted = counted(tests.len() as u64, "test");
        let inferred = format!("a spec inferred from {counted} and the validator");
        if !is_settled {
            specs.push((inferred.clone(), infer(context, parts, &tests, rules, &names)));
        }
        context.cancel().check()?;
        let mut spec = specs[0].1.clone();
        let stated = kept_by(statement.filter(|_| needs.heeds_statement), &tests);
        let first = spec.as_ref().ok().map(|(_, spec)| spec.clone());
        let known =
            LearnedFormat { rules: Some(format.clone()), spec: first, ..LearnedFormat::default() };
        let mutator = Mutator { tests: tests.into(), format: Arc::new(known) };
        tests = bred(context, parts, &mutator)?;
        // Descendants break the promises that a few tests keep by chance, and reach further.
        if !is_settled && mutator.tests.len() < ENOUGH_TESTS {
            let mut more = mutator.tests.to_vec();
            more.extend(tests.iter().rev().step_by(tests.len() / ENOUGH_TESTS + 1).cloned());
            let from = format!("from {} tests", more.len());
            let wider = infer(context, parts, &more, rules, &names).map(|(text, spec)| {
                (text.replacen(&from, &format!("from {counted} with mutations"), 1), spec)
            });
            match (rules_of(&wider), rules_of(&spec)) {
                (Some(new), Some(old)) if new == old => {}
                (Some(new), old) => {
                    if !is_translated && old.is_none_or(|old| new.len() <= old.len()) {
                        spec = wider.clone();
                    }
                    specs.push(("one inferred from mutated tests".to_owned(), wider));
                }
                (None, _) => {}
            }
        }
        let usable = specs.into_iter().filter_map(|(name, spec)| Some((name, spec.ok()?.1)));
        let others = origins.len();
        origins.splice(0..0, usable.map(|(name, spec)| Origin::new(name, 6, spec)));
        let generators = Vec::from_iter(origins.iter().map(|origin| &*origin.source.generator));
        let grown = if parts.generator.is_some() || is_settled {
            Vec::new()
        } else {
            grown(context, parts, &mutator, &generators)?
        };
        // An input that the spec refuses shows a limit to be higher than could be asked.
        let is_past_a_limit = |input: &&Vec<u8>| {
            spec.as_ref().is_ok_and(|(_, spec)| !spec.passes(input, Patience::Much))
        };
        if let Some(longest) = grown.last().filter(is_past_a_limit).filter(|_| !is_translated) {
            let more = [&mutator.tests[..], std::slice::from_ref(longest)].concat();
            if let Ok((text, wider)) = infer(context, parts, &more, rules, &names) {
                origins.splice(..origins.len() - others, [Origin::new(inferred, 6, wider.clone())]);
                spec = Ok((text, wider));
            }
        }
        let (tests, discarded) = (tests.into(), Arc::default());
        let mut learned = Self {
            tests,
            grown: grown.into(),
            origins,
            spec,
            narrowed: None,
            guess: None,
            stated,
            is_lax: false,
            discarded,
        };
        learned.heed_statement(context, blueprint, &**format)?;
        Ok(Some(learned))
    }

    /// With hardly a question to `rules`, which are left to judge the draws.
    fn from_tests(
        context: &Context,
        parts: &Parts,
        blueprint: &Blueprint,
        rules: &dyn Validator,
        tests: Vec<Vec<u8>>,
        statement: Option<&Statement>,
    ) -> Result<Option<Self>, Fault> {
        if tests.is_empty() {
            return Ok(None);
        }
        let spec = infer(context, parts, &tests, None, &[]);
        let name = format!("a spec inferred from {}", counted(tests.len() as u64, "test"));
        let origins =
            Vec::from_iter(spec.iter().map(|(_, spec)| Origin::new(name.clone(), 6, spec.clone())));
        let stated = kept_by(statement, &tests);
        let (grown, narrowed, guess, is_lax, discarded) = Default::default();
        let tests = tests.into();
        let mut learned =
            Self { tests, grown, origins, spec, narrowed, guess, stated, is_lax, discarded };
        learned.heed_statement(context, blueprint, rules)?;
        // A few draws may not show all that the validator lacks.
        learned.is_lax = learned.stated.is_some();
        Ok(Some(learned))
    }

    fn guessed(guess: Guess, tests: Vec<Vec<u8>>, calls: Option<Origin>, needs: Needs) -> Self {
        let origins = [Origin::new(guess.name.clone(), 6, guess.spec.clone())]
            .into_iter()
            .chain(calls)
            .collect();
        let (spec, stated) = (Ok((guess.text.clone(), guess.spec.clone())), guess.stated.clone());
        let (tests, discarded) = (tests.into(), needs.discarded.into());
        Self {
            tests,
            grown: Arc::default(),
            origins,
            spec,
            narrowed: None,
            guess: Some(guess),
            stated,
            is_lax: false,
            discarded,
        }
    }

    /// Where `rules` lack a promise of the statement, inputs are drawn from that too. A stored test
    /// that breaks the promise shows that it is none, and a valid input of another layout shows that
    /// the statement was misread.
    fn heed_statement(
        &mut self,
        context: &Context,
        blueprint: &Blueprint,
        rules: &dyn Validator,
    ) -> Result<(), Fault> {
        let Some(stated) = self.stated.take() else { return Ok(()) };
        let made = self
            .origins
            .iter()
            .take(2)
            .flat_map(|origin| draws(&*origin.source.generator, &PROBES));
        let laxities = stated.laxities(made.chain(self.tests.iter().cloned()), rules);
        let flaws = Vec::from_iter(laxities.map(|(flaw, _)| flaw));
        if flaws.iter().any(Flaw::is_malformed) {
            return Ok(());
        }
        if let Some(why) = flaws.first().map(Flaw::message) {
            for test in all_data(blueprint, u64::MAX) {
                if stated.objection(&test?).is_some() {
                    return Ok(());
                }
            }
            context.warn(&format!("the validator accepts inputs that the statement forbids, so those are not used: {why}"));
            self.tests = self
                .tests
                .iter()
                .filter(|test| stated.objection(test).is_none())
                .cloned()
                .collect();
            self.origins.insert(
                0,
                Origin::new("a format read from the statement".to_owned(), 12, stated.spec.clone()),
            );
            self.is_lax = true;
        }
        self.stated = Some(stated);
        Ok(())
    }

    pub(super) fn spec(&self) -> Option<Arc<Spec>> {
        self.narrowed.clone().or(self.spec.as_ref().ok().map(|(_, spec)| spec.clone()))
    }

    pub(super) fn spec_text(&self) -> Result<String, Fault> {
        let (mut text, _) = self.spec.clone()?;
        if let Some(stated) = self.stated.as_ref().filter(|_| self.is_lax) {
            text += "# The statement is stricter than the validator, so inputs also keep what it says:\n";
            text.extend(stated.text.lines().map(|line| format!("#   {line}\n")));
        }
        Ok(text)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let grown =
            (!self.grown.is_empty()).then(|| "a test, grown under the validator".to_owned());
        let mutated = (!self.tests.is_empty()).then(|| "the tests, mutated".to_owned());
        self.origins.iter().map(|origin| origin.name.clone()).chain(mutated).chain(grown).collect()
    }

    /// Makes the validator of `subject` one that knows the structure.
    pub(super) fn add_format(&self, subject: &mut Subject) {
        let (stated, guess) = (self.stated.as_ref(), self.guess.as_ref());
        let learned = Arc::new(LearnedFormat {
            rules: subject.validator.take(),
            spec: self.spec(),
            statement: stated.and_then(|stated| stated.check.clone()),
            is_statement_binding: self.is_lax || guess.is_some(),
            has_stated_limits: stated.is_some_and(|stated| stated.is_whole),
            discarded: self.discarded.clone(),
            doubt: guess.map(|guess| guess.note.clone()),
        });
        subject.validator = Some(match self.narrowed.clone() {
            Some(format) => Arc::new(BothValidators { format, extra: learned }),
            None => learned,
        });
    }

    /// The same without the promises of chance, but for those that a discarded input breaks.
    pub(super) fn loosened(&self) -> Option<Self> {
        let guess = self.guess.as_ref().filter(|_| self.narrowed.is_none())?;
        let chance = guess.chance.as_ref()?;
        let mut kept =
            Vec::from_iter(self.discarded.iter().flat_map(|input| guess.broken_by(input)));
        kept.dedup_by_key(|(words, _)| words);
        let spec = match kept[..] {
            [] => &chance.loose,
            [(_, only)] if chance.promises.len() > 1 => only,
            _ => return None,
        };
        let guess = Guess { spec: spec.clone(), ..guess.clone() };
        let needs = Needs { discarded: &self.discarded, ..Needs::of(&[]) };
        Some(Self::guessed(guess, self.tests.to_vec(), None, needs))
    }

    /// `subject` has had its format added.
    pub(super) fn sources(&self, subject: &Subject) -> Vec<WeightedSource> {
        let Some(format) = subject.validator.clone() else { return Vec::new() };
        let guessed = |generator: Arc<dyn Generator>, weight| {
            WeightedSource::new(generator, weight, Trust::Guessed)
        };
        // The others know nothing of a subtask, so most of their draws are refused.
        let mut sources = Vec::from_iter(self.narrowed.clone().map(|spec| guessed(spec, 24)));
        sources.extend(self.origins.iter().map(|origin| origin.source.clone()));
        let grown = Vec::from_iter(
            self.grown.iter().filter(|input| format.passes(input, Patience::Much)).cloned(),
        );
        if !grown.is_empty() {
            let mutator = Mutator { tests: grown.into(), format: format.clone() };
            sources.push(WeightedSource { is_a_fallback: true, ..guessed(Arc::new(mutator), 0) });
        }
        if !self.tests.is_empty() {
            sources.push(guessed(Arc::new(Mutator { tests: self.tests.clone(), format }), 2));
        }
        sources
    }
}

/// What the statement says, unless one of the valid `tests` shows that it was misread.
fn kept_by(statement: Option<&Statement>, tests: &[Vec<u8>]) -> Option<Stated> {
    let stated = Stated::new(statement?, tests).ok();
    stated.filter(|stated| tests.iter().all(|test| stated.objection(test).is_none()))
}

/// Adds the `names` that each gives its values as it runs, which may be in another order than its source's.
fn validators_as_generators(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
    names: &mut Vec<Vec<String>>,
) -> Result<Vec<Origin>, Fault> {
    let mut origins = Vec::from_iter(parts.scripts.iter().map(|(code, script)| {
        Origin::new(format!("{}, as a generator", code.name), 4, script.clone())
    }));
    for (validator, built) in &parts.validators {
        if let Some(generator) =
            TestlibGenerator::new(context, built, validator.arguments.usual(), tests)?
        {
            names.push(
                generator.names().map(|name| bare(name).unwrap_or_default().to_owned()).collect(),
            );
            origins.push(Origin::new(
                format!("{}, run backwards", validator.code.name),
                6,
                Arc::new(generator),
            ));
        }
    }
    Ok(origins)
}

/// A generator that cannot be built here is done without.
fn calls_as_a_generator(builder: &Builder, blueprint: &Blueprint) -> Result<Option<Origin>, Fault> {
    let mut codes = Vec::from_iter(blueprint.calls.iter().map(|call| &call.program));
    codes.sort_by_key(|code| &code.name);
    codes.dedup_by_key(|code| &code.name);
    let built = builder.context.map(&codes, |code| Ok(builder.build(code).ok()))?;
    let built = Vec::from_iter(built.into_iter().flatten());
    let name = format!("the calls of {}", counted(built.len() as u64, "generator"));
    let calls = Calls::new(&blueprint.calls, built, blueprint.data.as_deref());
    Ok(calls.map(|calls| Origin::new(name, 3, Arc::new(calls))))
}
