//! Where a statement and the spec or the validator disagree about what is legal.

use hardcase_core::{Fault, Generator, Patience, Size, Strictness, Validator};
use hardcase_disk::Loaded;
use hardcase_package::discover;

use super::statement::{Stated, draws};
use super::{Task, Weakness};

const SMALL: [(Size, u64); 2] = [(Size::Tiny, 20), (Size::Small, 40)];
const LARGE: [(Size, u64); 2] = [(Size::Medium, 4), (Size::Max, 6)];
const MOST_DIFFERENCES: usize = 5;

impl Task {
    /// The tests in `folder` are tried too.
    pub(super) fn of_statement(&self, folder: &std::path::Path) -> Result<Vec<Weakness>, Fault> {
        let (context, subject) = (&self.harness.context, &self.harness.subject);
        let is_written = self.spec.is_some() || self.own_validator.is_some();
        let (Some(statement), Some(rules)) =
            (&self.statement, subject.validator.as_deref().filter(|_| is_written))
        else {
            return Ok(Vec::new());
        };
        let mut samples = Vec::from_iter(subject.samples().map(|sample| sample.input.to_vec()));
        // With no sample, a few valid inputs settle the structure.
        if let (true, Some(spec)) = (samples.is_empty(), &self.harness.spec) {
            samples.extend(
                draws(&**spec, &[(Size::Small, 3)])
                    .filter(|input| rules.passes(input, Patience::Much)),
            );
        }
        let unusable = || Fault::new("what it says could not be made into a check");
        let stated = Stated::new(statement, &samples)
            .and_then(|it| if it.check.is_some() { Ok(it) } else { Err(unusable()) });
        let stated = match stated {
            Ok(stated) => stated,
            Err(fault) => {
                context.warn(&format!("the statement was not compared with the inputs: {fault}"));
                return Ok(Vec::new());
            }
        };
        for sentence in &stated.unread {
            context.warn(&format!("this was not compared with the inputs: \"{sentence}\""));
        }
        let name = match (&self.spec, self.blueprint.validators.first()) {
            (None, Some(validator)) => &validator.code.name,
            _ => "the spec",
        };
        let own = self
            .harness
            .spec
            .iter()
            .flat_map(|spec| draws(&**spec, &SMALL).chain(draws(&**spec, &LARGE)));
        let stored = discover(folder)?
            .0
            .into_iter()
            .filter_map(|test| Some(Loaded::text(&test.input).ok()?.bytes));
        let inputs = own.chain(stored).take_while(|_| !context.is_cancelled());
        let lax = stated.laxities(inputs, rules).map(|(why, input)| {
            (format!("{name} accepts what the statement forbids: {}", why.message()), input)
        });
        let strict = refusals(&stated, rules).into_iter().map(|(why, input)| {
            (format!("{name} refuses what the statement allows: {why}"), input)
        });
        let mut found = Vec::<Weakness>::new();
        for (reason, input) in lax.chain(strict) {
            let kind =
                |reason: &str| reason.replace(|one: char| one.is_ascii_digit() || one == '-', "");
            let weakness = Weakness { part: "statement", reason, input, output: None };
            match found.iter().position(|known| kind(&known.reason) == kind(&weakness.reason)) {
                Some(at) if found[at].input.len() > weakness.input.len() => found[at] = weakness,
                None if found.len() < MOST_DIFFERENCES => found.push(weakness),
                _ => {}
            }
        }
        context.cancel().check()?;
        Ok(found)
    }
}

/// The statement's draws that `rules` refuse. Where part of it was not read, a refusal may be for
/// that part, unless only a few large inputs meet it.
fn refusals(stated: &Stated, rules: &dyn Validator) -> Vec<(String, Vec<u8>)> {
    let refused = |counts| {
        let generator: &dyn Generator = &*stated.spec;
        let flaws = draws(generator, counts).filter_map(|input| {
            Some((
                rules.validate(&input, Strictness::Strict).ok()?.err()?.message().to_owned(),
                input,
            ))
        });
        Vec::from_iter(flaws)
    };
    let small = refused(&SMALL);
    if stated.is_sure() || (stated.is_whole && small.is_empty()) {
        [small, refused(&LARGE)].concat()
    } else {
        Vec::new()
    }
}
