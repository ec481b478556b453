//! New inputs from old ones, for promises that no generator knows how to keep.

use std::sync::Arc;

use hardcase_core::{
    Fault, Generated, Generator, Outlined, Patience, Recipe, Size, Source, Validator, vary,
};

const LONGEST_BRED: usize = 3000;

/// A walk from one of the tests, each step of which is valid.
pub struct Mutator {
    /// Valid, and the shortest first.
    pub tests: Arc<[Vec<u8>]>,
    pub format: Arc<dyn Validator>,
}

impl Mutator {
    /// In bytes, by size.
    const LONGEST: [usize; 4] = [60, 400, 20_000, usize::MAX];

    /// Valid inputs that lie further from the tests than one walk goes, for `tries` questions.
    /// Each step starts from one of those before it, and the longer ones are favoured.
    pub fn breed(&self, tries: u64) -> Vec<Vec<u8>> {
        let outlined = |text: Vec<u8>| (self.format.outline(&text).unwrap_or_default(), text);
        let short = self.tests.iter().filter(|test| test.len() <= LONGEST_BRED);
        let mut herd = Vec::from_iter(short.cloned().map(outlined));
        for seed in
            (0..tries).filter(|_| !self.tests.is_empty() && self.tests[0].len() <= LONGEST_BRED)
        {
            let size = if seed % 4 == 0 { Size::Medium } else { Size::Small };
            let (source, last) = (&mut Source::random(seed, size), herd.len() - 1);
            let first = if source.chance(1, 2) { last - last.min(5) } else { 0 };
            let [own, donor] = [first, 0].map(|first| {
                let (outline, text) = &herd[source.even(first..=last)];
                Outlined { text, outline }
            });
            let new = vary(source, own, donor).filter(|new| {
                new.len() <= LONGEST_BRED
                    && herd.iter().all(|(_, old)| old != new)
                    && self.format.passes(new, Patience::Little)
            });
            if let Some(new) = new {
                let place = herd.partition_point(|(_, old)| old.len() <= new.len());
                herd.insert(place, outlined(new));
            }
        }
        herd.into_iter().map(|(_, text)| text).collect()
    }

    fn any_test(&self, source: &mut Source) -> &[u8] {
        let longest = source.scale(Self::LONGEST);
        let fitting = self.tests.partition_point(|test| test.len() <= longest);
        let last = fitting.max(1) - 1;
        let last =
            if source.size() <= Size::Small { last.max(1).min(self.tests.len() - 1) } else { last };
        let first = if source.size() >= Size::Medium { last.div_ceil(2) } else { 0 };
        &self.tests[source.even(first..=last)]
    }
}

impl Generator for Mutator {
    fn generate(&self, source: &mut Source, _: Recipe) -> Result<Option<Generated>, Fault> {
        let outline = |text: &[u8]| self.format.outline(text).unwrap_or_default();
        let (mut text, donor) = (self.any_test(source).to_vec(), self.any_test(source));
        let (mut own, foreign) = (outline(&text), outline(donor));
        let donor = Outlined { text: donor, outline: &foreign };
        let longest = source.scale(Self::LONGEST).max(text.len().saturating_mul(2));
        let shortest = if source.size() == Size::Max { text.len() - text.len() / 16 } else { 0 };
        let mut steps = source.even(1..=source.scale([2, 4, 6, 8]));
        // Each step costs a run of the validator, and a long text few are worth.
        let mut work: usize = 3 * steps + 3;
        while steps > 0 && work > 0 {
            let new =
                source.span(|source| vary(source, Outlined { text: &text, outline: &own }, donor));
            work = work.saturating_sub(1 + text.len() / 20_000);
            if let Some(new) = new.filter(|new| (shortest..=longest).contains(&new.len()))
                && self.format.passes(&new, Patience::Little)
            {
                (own, text, steps) = (outline(&new), new, steps - 1);
            }
        }
        Ok(Some(Generated::new(text)))
    }

    fn knows_sizes(&self) -> bool {
        false
    }
}
