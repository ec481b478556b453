//! A problem's statement: its samples, how it compares answers, and what it says of the input.

use std::path::Path;
use std::sync::Arc;

use hardcase_core::{
    Example, ExampleKind, Fault, Flaw, Generator, Patience, Recipe, Size, Source, Strictness,
    Validator,
};
use hardcase_package::{Blueprint, Edits, Wording, is_package};
use hardcase_spec::Spec;
use hardcase_statement::{Markup, Statement};

use crate::context::Context;

/// As many as a note beside a finding can hold.
const MOST_QUOTED: usize = 4;

/// What a statement says of the input, as far as the tests bear it out.
#[derive(Clone)]
pub(super) struct Stated {
    pub text: String,
    /// To draw from.
    pub spec: Arc<Spec>,
    /// Only what it surely says.
    pub check: Option<Arc<Spec>>,
    pub unread: Vec<String>,
    /// Whether it gave every limit.
    pub is_whole: bool,
    /// How ambiguous text was taken.
    pub readings: Vec<String>,
}

/// Reads it, and gives `blueprint` the samples, the limits and the comparison that it has nothing else for.
pub(crate) fn take(
    context: &Context,
    blueprint: &mut Blueprint,
) -> Result<Option<Statement>, Fault> {
    let is_moot = blueprint.interactor.is_some()
        || (blueprint.rules.is_some() && blueprint.statement.wording.is_none());
    let Some(Wording { name, text, is_apart }) = blueprint.statement.to_read().filter(|_| !is_moot)
    else {
        return Ok(None);
    };
    let text = String::from_utf8_lossy(&text);
    if text.starts_with("%PDF") {
        return Err(Fault::new(format!("{name} is a PDF; copy its text into a .txt file")));
    }
    let ending = Path::new(&name).extension().and_then(|it| Markup::of_ending(it.to_str()?));
    let markup = ending.filter(|&it| it != Markup::Text).unwrap_or_else(|| Markup::of_text(&text));
    let is_described = blueprint.spec.is_some()
        || blueprint.generator.is_some()
        || !blueprint.validators.is_empty();
    let statement = match Statement::read(&text, markup) {
        Ok(statement) => statement,
        Err(why) if is_described => {
            context.warn(&format!("{name} is not read: {why}"));
            return Ok(None);
        }
        Err(why) => return Err(Fault::new(format!("cannot read {name}: {why}"))),
    };
    if blueprint.folder.as_deref().is_some_and(is_package) || blueprint.rules.is_some() {
        return Ok(Some(statement));
    }
    if is_apart && !statement.samples.is_empty() {
        blueprint.examples.retain(|example| example.kind != ExampleKind::Sample);
    }
    if !blueprint.examples.iter().any(|example| example.kind == ExampleKind::Sample) {
        let bytes =
            |text: &String| hardcase_core::with_plain_spaces(text.clone().into_bytes()).into();
        let samples = (1..).zip(&statement.samples).map(|(number, sample)| Example {
            kind: ExampleKind::Sample,
            path: format!("the statement's sample {number}"),
            input: bytes(&sample.input),
            answer: sample.answer.as_ref().map(bytes),
        });
        blueprint.examples.splice(..0, samples);
    }
    let [has_time, has_memory] = blueprint.limits_were_set;
    let time_limit = statement.limits.time.filter(|_| !has_time);
    let memory_limit = statement.limits.memory.filter(|_| !has_memory);
    blueprint.edit(&Edits { time_limit, memory_limit, ..Edits::default() })?;
    let (answers, own) = (&statement.answers, *blueprint.comparison.usual());
    if blueprint.checkers.is_empty() {
        let error = answers
            .absolute
            .or(answers.relative)
            .filter(|_| own.absolute.or(own.relative).is_none());
        blueprint.edit(&Edits {
            tolerance: error,
            ignore_case: answers.ignores_case,
            ..Edits::default()
        })?;
    }
    Ok(Some(statement))
}

/// The sentence that allows several answers, if nothing can judge them. A package's own way of
/// judging has the last word.
pub(super) fn needs_a_checker<'s>(
    statement: &'s Statement,
    blueprint: &Blueprint,
) -> Option<&'s str> {
    let is_judged = !blueprint.checkers.is_empty()
        || blueprint.rules.is_some()
        || blueprint.folder.as_deref().is_some_and(is_package);
    statement.answers.several.as_deref().filter(|_| !is_judged)
}

impl Stated {
    pub fn new(statement: &Statement, tests: &[Vec<u8>]) -> Result<Self, Fault> {
        let reading =
            hardcase_infer::read(statement, &Vec::from_iter(tests.iter().map(Vec::as_slice)))?;
        Ok(Self {
            text: reading.inferred.text,
            spec: Arc::new(reading.inferred.spec),
            check: reading.check.map(Arc::new),
            unread: reading.unread,
            is_whole: reading.is_whole,
            readings: statement.readings.clone(),
        })
    }

    /// Whether inputs that keep `spec` keep all that the statement seems to promise.
    pub fn is_sure(&self) -> bool {
        self.is_whole && self.unread.is_empty()
    }

    /// The sentences that were not understood, for a reader to check an input by.
    pub fn quotes(&self) -> Option<String> {
        let mut quotes =
            Vec::from_iter(self.unread.iter().take(MOST_QUOTED).map(|it| format!("\"{it}\"")));
        quotes.extend(
            self.unread.get(MOST_QUOTED).map(|_| "more that `hardcase infer` lists".to_owned()),
        );
        let quotes = Some(quotes.join(" and ")).filter(|quotes| !quotes.is_empty())?;
        Some(format!("an input may break what was not understood in the statement: {quotes}"))
    }

    /// What to say beside a finding, where no validator has passed it.
    pub fn note(&self) -> String {
        let source = match self.is_whole {
            true => "the format was read from the statement, as `hardcase infer` shows",
            false => {
                "the statement gave only part of the format, as `hardcase infer` shows, so an input may be illegal"
            }
        };
        let parts =
            [source.to_owned()].into_iter().chain(self.readings.clone()).chain(self.quotes());
        Vec::from_iter(parts).join("; ")
    }

    /// Why the statement refuses `input`.
    pub fn objection(&self, input: &[u8]) -> Option<Flaw> {
        self.check.as_ref()?.validate(input, Strictness::Lenient).ok()?.err()
    }

    /// The draws that `rules` accept and the statement does not, with why.
    pub fn laxities<'a>(
        &'a self,
        draws: impl Iterator<Item = Vec<u8>> + 'a,
        rules: &'a dyn Validator,
    ) -> impl Iterator<Item = (Flaw, Vec<u8>)> + 'a {
        draws
            .filter_map(|input| Some((self.objection(&input)?, input)))
            .filter(|(_, input)| rules.passes(input, Patience::Much))
    }
}

/// So many inputs of each size.
pub(super) fn draws<'g>(
    generator: &'g dyn Generator,
    counts: &'g [(Size, u64)],
) -> impl Iterator<Item = Vec<u8>> + 'g {
    let plans = counts.iter().flat_map(|&(size, count)| (0..count).map(move |seed| (size, seed)));
    plans.filter_map(|(size, seed)| {
        Some(generator.generate(&mut Source::random(seed, size), Recipe::default()).ok()??.input)
    })
}
