//! Finds out what the inputs of a problem are from whatever it has: validators and tests.

use std::sync::Arc;

use hardcase_core::{Fault, Generator, Subject, Validator, counted};
use hardcase_ctd::Translation;
use hardcase_package::Blueprint;
use hardcase_run::Program;

use hardcase_spec::Spec;

use super::builder::Builder;
use super::parts::Parts;
use super::study::{Attempt, bred, examples_of, infer, parsed, rules_of, short_data, valid_tests};
use crate::context::Context;
use crate::parts::{
    Backwards, Blend, Brink, Calls, Copies, Gridded, LearnedFormat, Mutator, Strand,
};

const ENOUGH_TESTS: usize = 25;
const MOST_COPIED: usize = 3;
const GUESSED: &str = "the format was guessed from the samples, so an input may be illegal; to \
    correct it, edit what `hardcase infer` prints, and save that as input.spec in the problem's folder";

/// A way to make inputs.
struct Origin {
    name: String,
    strand: Strand,
    /// The same, if it is a program.
    backwards: Option<Arc<Backwards>>,
}

impl Origin {
    fn new(name: String, weight: usize, generator: Arc<dyn Generator>) -> Self {
        Self { name, strand: Strand { generator, weight }, backwards: None }
    }
}

pub(super) struct Learned {
    /// Valid, and the shortest first.
    tests: Arc<[Vec<u8>]>,
    origins: Vec<Origin>,
    /// The best that was learned.
    spec: Attempt,
    /// What to tell the user, if the format is only a guess.
    pub(super) doubt: Option<String>,
}

impl Learned {
    /// `None` if there is nothing to learn from.
    pub(super) fn new(
        builder: &Builder,
        parts: &Parts,
        blueprint: &Blueprint,
        subject: &Subject,
        given: Option<&[u8]>,
    ) -> Result<Option<Self>, Fault> {
        let (context, calls) = (&builder.context, calls_as_a_generator(builder, blueprint)?);
        context.say("learning the format");
        let rules = subject.validator.as_deref();
        let (stored, data) = (subject.examples.iter().map(|it| &*it.input), short_data(blueprint)?);
        let tests = stored.chain(data.iter().map(Vec::as_slice)).chain(given);
        let mut tests = valid_tests(tests, rules)?;
        let mut origins = validators_as_generators(context, parts, &tests)?;
        origins.extend(calls);
        if tests.is_empty() {
            let Some(origin) = origins.first() else { return Ok(None) };
            tests = valid_tests(
                examples_of(&*origin.strand.generator).iter().map(Vec::as_slice),
                rules,
            )?;
        }
        let translated = parts.scripts.iter().find_map(|(code, script)| {
            let Translation { text, is_exact } = script.to_spec()?;
            Some((format!("{}, as a spec", code.name), parsed(text).ok()?, is_exact))
        });
        let is_settled = parts.scripts.len() + parts.validators.len() == 1
            && translated.as_ref().is_some_and(|&(.., is_exact)| is_exact);
        let is_translated = translated.is_some();
        let mut specs = Vec::from_iter(translated.map(|(name, spec, _)| (name, Ok(spec))));
        let counted = counted(tests.len() as u64, "test");
        if !is_settled {
            let name = match rules {
                None => format!("a format guessed from {counted}"),
                Some(_) => format!("a spec inferred from {counted} and the validator"),
            };
            specs.push((name, infer(context, parts, &tests, rules)));
        }
        context.cancel().check()?;
        let mut spec = specs[0].1.clone();
        if let (None, Err(fault)) = (rules, &spec) {
            context.warn(&format!("the format cannot be guessed: {fault}"));
            return Ok(None);
        }
        if let Some(rules) = &subject.validator {
            let first = spec.as_ref().ok().map(|(_, spec)| spec.clone());
            let format = LearnedFormat { rules: Some(rules.clone()), spec: first, doubt: None };
            let mutator = Mutator { tests: tests.into(), format: Arc::new(format) };
            tests = bred(context, parts, &mutator)?;
            // Descendants break the promises that a few tests keep by chance, and reach further.
            if !is_settled && mutator.tests.len() < ENOUGH_TESTS {
                let mut more = mutator.tests.to_vec();
                more.extend(tests.iter().rev().step_by(tests.len() / ENOUGH_TESTS + 1).cloned());
                let from = format!("from {} tests", more.len());
                let wider = infer(context, parts, &more, Some(&**rules)).map(|(text, spec)| {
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
        }
        let usable = specs.into_iter().filter_map(|(name, spec)| Some((name, spec.ok()?.1)));
        origins.splice(0..0, usable.map(|(name, spec)| Origin::new(name, 6, spec)));
        let doubt = rules.is_none().then(|| GUESSED.to_owned());
        Ok(Some(Self { tests: tests.into(), origins, spec, doubt }))
    }

    pub(super) fn spec(&self) -> Option<Arc<Spec>> {
        self.spec.as_ref().ok().map(|(_, spec)| spec.clone())
    }

    pub(super) fn spec_text(&self) -> Result<String, Fault> {
        let (text, _) = self.spec.clone()?;
        let turned = self.origins.iter().flat_map(|origin| &origin.backwards);
        let reads = turned.flat_map(|turned| turned.names_and_bounds());
        let reads = reads.map(|(name, lo, hi)| format!("{}: {lo}..{hi}", name.escape_debug()));
        Ok(match Vec::from_iter(reads).join(", ") {
            reads if reads.is_empty() => text,
            reads => format!("{text}# The validator's own names and bounds: {reads}\n"),
        })
    }

    pub(super) fn sources(&self) -> Vec<String> {
        let mutated = (!self.tests.is_empty()).then(|| "the tests, mutated".to_owned());
        self.origins.iter().map(|origin| origin.name.clone()).chain(mutated).collect()
    }

    /// Gives the subjects a generator, and validators that know the structure. They share the
    /// generator, since the plain validator has the last word on any finding.
    pub(super) fn fill(&self, subject: &mut Subject, plain: &mut Subject) {
        let [format, _] = [&mut *subject, &mut *plain].map(|subject| -> Arc<dyn Validator> {
            let spec = self.spec();
            let (rules, doubt) = (subject.validator.take(), self.doubt.clone());
            subject.validator.insert(Arc::new(LearnedFormat { rules, spec, doubt })).clone()
        });
        let mut strands = Vec::from_iter(self.origins.iter().map(|origin| origin.strand.clone()));
        strands.sort_by_key(|strand| !strand.generator.knows_sizes());
        if let Some(Strand { generator, .. }) = strands.first().cloned() {
            let gridded = Gridded { inner: generator, format: format.clone() };
            strands.push(Strand { generator: Arc::new(gridded), weight: 2 });
        }
        if !self.tests.is_empty() {
            let mutator = Mutator { tests: self.tests.clone(), format: format.clone() };
            strands.push(Strand { generator: Arc::new(mutator), weight: 2 });
        }
        // A guess stays near the samples' sizes.
        let samples = subject.samples().take(if self.doubt.is_none() { MOST_COPIED } else { 0 });
        strands.extend((1..).zip(samples).filter_map(|(number, sample)| {
            let name = format!("copies-of-sample-{number}");
            let generator = Arc::new(Copies::new(name, &sample.input, format.clone())?);
            Some(Strand { generator, weight: 0 })
        }));
        subject.generator = Some(Arc::new(Blend::new(&strands, format)));
        plain.generator.clone_from(&subject.generator);
    }
}

/// Adds inputs at which the answer of `solution` jumps, if it is quick to ask.
pub(super) fn seek_brinks(subject: &mut Subject, solution: &Arc<Program>) {
    let parts = subject.generator.clone().zip(subject.validator.clone());
    if let Some((inner, format)) = parts.filter(|_| !solution.executable().starts_slowly()) {
        let samples = subject.samples().map(|sample| sample.input.to_vec()).collect();
        let solver = solution.clone();
        subject.generator = Some(Arc::new(Brink { inner, format, solver, samples }));
    }
}

fn validators_as_generators(
    context: &Context,
    parts: &Parts,
    tests: &[Vec<u8>],
) -> Result<Vec<Origin>, Fault> {
    let mut origins = Vec::from_iter(parts.scripts.iter().map(|(code, script)| {
        Origin::new(format!("{}, as a generator", code.name), 4, script.clone())
    }));
    for (validator, built) in &parts.validators {
        let turned = Backwards::new(context, built, validator.arguments.usual(), tests)?;
        origins.extend(turned.map(Arc::new).map(|turned| Origin {
            name: format!("{}, run backwards", validator.code.name),
            strand: Strand { generator: turned.clone(), weight: 6 },
            backwards: Some(turned),
        }));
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
