//! The format of a problem that has no validator, from its statement or its samples alone.

use std::sync::Arc;

use hardcase_core::{Fault, Patience, Validator, counted};
use hardcase_spec::Spec;
use hardcase_statement::Statement;

use super::statement::Stated;
use crate::context::Context;

const GUESSED: &str = "the format was guessed from the samples, so an input may be illegal; to \
    correct it, give --statement, or edit what `hardcase infer` prints and save that as input.spec in \
    the problem's folder";

#[derive(Clone)]
pub(super) struct Guess {
    /// What to call it as a source of inputs.
    pub name: String,
    pub text: String,
    pub spec: Arc<Spec>,
    /// For a finding.
    pub note: String,
    pub stated: Option<Stated>,
    pub chance: Option<Chance>,
}

/// Promises that the samples may keep by luck.
#[derive(Clone)]
pub(super) struct Chance {
    /// With none of them.
    pub loose: Arc<Spec>,
    /// Each in words, and as a spec.
    pub promises: Vec<(String, Arc<Spec>)>,
}

impl Guess {
    /// `None`, with a warning, if there is nothing to go by.
    pub fn new(
        context: &Context,
        statement: Option<&Statement>,
        tests: &[Vec<u8>],
    ) -> Option<Self> {
        let stated = statement.map(|statement| Stated::new(statement, tests)).transpose();
        let stated = stated
            .inspect_err(|fault| context.warn(&format!("the statement gives no format: {fault}")));
        if let Ok(Some(stated)) = stated {
            let (name, note) = ("a format read from the statement".to_owned(), stated.note());
            let (text, spec) = (stated.text.clone(), stated.spec.clone());
            return Some(Self { name, text, spec, note, stated: Some(stated), chance: None });
        }
        tests.first()?;
        Self::from_tests(tests)
            .inspect_err(|fault| context.warn(&format!("the format cannot be guessed: {fault}")))
            .ok()
    }

    fn from_tests(tests: &[Vec<u8>]) -> Result<Self, Fault> {
        let inferred =
            hardcase_infer::infer(&Vec::from_iter(tests.iter().map(Vec::as_slice)), None, &[])?;
        let chance = inferred.chance.map(|chance| Chance {
            loose: Arc::new(chance.loose),
            promises: chance
                .promises
                .into_iter()
                .map(|(words, spec)| (words, Arc::new(spec)))
                .collect(),
        });
        Ok(Self {
            name: format!("a format guessed from {}", counted(tests.len() as u64, "test")),
            text: inferred.text,
            spec: Arc::new(inferred.spec),
            note: GUESSED.to_owned(),
            stated: None,
            chance,
        })
    }

    /// What a pass has stayed within, unless the statement gave all of it.
    pub fn caveat(&self) -> Option<String> {
        let guessed = self
            .text
            .lines()
            .filter(|line| !line.starts_with('#') && line.ends_with("from the tests"));
        let rules = guessed.filter_map(|line| Some(line.split("  # ").next()?.trim()));
        let rules = Vec::from_iter(
            rules
                .filter(|rule| rule.contains(':') || rule.starts_with("require"))
                .map(|rule| format!("`{rule}`")),
        );
        let within = match &self.chance {
            _ if rules.is_empty() => String::new(),
            None => format!("; inputs stayed near the samples, within {}", rules.join(", ")),
            Some(_) => format!(
                "; inputs stayed near the samples, within the ranges of {}",
                rules.join(", ")
            ),
        };
        let is_sure = self.stated.as_ref().is_some_and(Stated::is_sure);
        (!is_sure).then(|| format!("{}{within}", self.note))
    }

    /// The promises of chance that `input` does not keep.
    pub fn broken_by(&self, input: &[u8]) -> Vec<&(String, Arc<Spec>)> {
        let chance = self.chance.iter().filter(|chance| chance.loose.passes(input, Patience::Much));
        chance
            .flat_map(|chance| &chance.promises)
            .filter(|(_, spec)| !spec.passes(input, Patience::Much))
            .collect()
    }
}
