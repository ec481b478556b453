//! Something that differs for a few stored tests, as a package's arguments may.

use hardcase_core::fingerprint;
use rustc_hash::FxHashMap;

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

    /// For an input that is not among the stored tests.
    pub fn usual(&self) -> &T {
        &self.values[0]
    }

    pub fn of(&self, input: &[u8]) -> &T {
        let place = (!self.special.is_empty()).then(|| self.special.get(&fingerprint(input)));
        &self.values[place.flatten().copied().unwrap_or(0)]
    }

    /// If it has been set for this input.
    pub(crate) fn own(&self, input: &[u8]) -> Option<&T> {
        self.special.get(&fingerprint(input)).map(|&place| &self.values[place])
    }

    /// The usual one first.
    pub fn all(&self) -> &[T] {
        &self.values
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> PerTest<U> {
        PerTest { values: self.values.iter().map(change).collect(), special: self.special.clone() }
    }
}

impl<T: Default> Default for PerTest<T> {
    fn default() -> Self {
        Self::always(T::default())
    }
}
