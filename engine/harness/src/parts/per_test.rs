//! Something that differs for a few stored tests, as a package's arguments may.

use std::sync::Arc;

use hardcase_core::{Checker, Fault, Judgement};
use rustc_hash::FxHashMap;

use crate::tally::fingerprint;

#[derive(Clone, Debug)]
pub struct PerTest<T> {
    /// The first is the usual one.
    values: Vec<T>,
    /// By an input's fingerprint, a place in `values`.
    special: FxHashMap<u64, usize>,
}

impl<T> PerTest<T> {
    pub fn always(usual: T) -> Self {
        Self { values: vec![usual], special: FxHashMap::default() }
    }

    pub fn set(&mut self, input: &[u8], value: T)
    where
        T: PartialEq,
    {
        let place = self.values.iter().position(|known| *known == value);
        self.special.insert(fingerprint(input), place.unwrap_or(self.values.len()));
        self.values.extend(place.is_none().then_some(value));
    }

    pub fn of(&self, input: &[u8]) -> &T {
        let place = (!self.special.is_empty()).then(|| self.special.get(&fingerprint(input)));
        &self.values[place.flatten().copied().unwrap_or(0)]
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> PerTest<U> {
        PerTest { values: self.values.iter().map(change).collect(), special: self.special.clone() }
    }
}

/// Checkers that must all accept.
pub struct AllCheckers(pub Vec<PerTest<Arc<dyn Checker>>>);

impl Checker for AllCheckers {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        let mut judgements = self.0.iter().map(|one| one.of(input).check(input, output, reference));
        let refusal = judgements.find(|judgement| *judgement != Ok(Judgement::Right));
        refusal.unwrap_or(Ok(Judgement::Right))
    }
}
