//! Counts of what a search has judged.

use hardcase_core::{Basis, Field, Outcome, Size, Subject, fingerprint};
use rustc_hash::FxHashSet;

use super::{Checked, Draw};

/// Past this many distinct inputs their number is estimated, so that memory stays bounded.
const MOST_HASHES: usize = 2_000_000;
/// Later inputs of these sizes are not measured: they would add only cost.
const MOST_MEASURED: [u64; 4] = [200, 500, 500, 40];

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Input files judged.
    pub cases: u64,
    /// Tries that the generator threw away.
    pub discards: u64,
    /// The cases that the problem's validators did not see.
    pub unvalidated: u64,
    /// Passes with some output, and passes on generated inputs with none.
    pub(crate) spoken: u64,
    pub(crate) blank: u64,
    /// Inputs that the reference failed on.
    pub(crate) unanswered: u64,
    /// The length of the longest input.
    pub(crate) longest: usize,
    /// The fields that count something, as far as they have been seen to go.
    pub(crate) counts: Vec<Field>,
    /// Inputs that another tally has counted.
    earlier: u64,
    by_size: [u64; Size::ALL.len()],
    by_basis: [u64; Basis::ALL.len()],
    labels: Vec<(&'static str, u64)>,
    hashes: FxHashSet<u64>,
    /// Only one hash in 2^`thinning` is kept.
    thinning: u32,
}

impl Tally {
    pub fn of_size(&self, size: Size) -> u64 {
        self.by_size[size as usize]
    }

    /// How many passes rest on `basis`.
    pub fn resting_on(&self, basis: Basis) -> u64 {
        self.by_basis[basis as usize]
    }

    /// Each kind of answer with its count, the commonest first.
    pub fn mix(&self) -> Vec<(&'static str, u64)> {
        let mut mix = self.labels.clone();
        mix.sort_by_key(|&(label, count)| (u64::MAX - count, label));
        mix
    }

    pub fn distinct(&self) -> u64 {
        ((self.hashes.len() as u64) << self.thinning).min(self.cases)
    }

    pub fn distinct_is_exact(&self) -> bool {
        self.thinning == 0
    }

    /// The counts that no input has brought near their limit.
    pub(crate) fn short_counts(&self) -> impl Iterator<Item = &Field> {
        self.counts.iter().filter(|count| count.greatest < count.hi - count.hi / 10)
    }

    /// An empty one to go on from here, which knows what need not be measured again.
    pub(super) fn continuation(&self) -> Self {
        Self {
            longest: self.longest,
            counts: self.counts.clone(),
            earlier: self.cases,
            ..Self::default()
        }
    }

    pub(super) fn count_input(&mut self, subject: &Subject, draw: &Draw) {
        let (input, size) = (&draw.input, draw.size(subject));
        self.discards += draw.discards;
        let is_validated = !matches!(draw.checked, Checked::No { .. });
        self.unvalidated += u64::from(!is_validated);
        let is_early = match size {
            Some(Size::Max) => self.of_size(Size::Max) < MOST_MEASURED[Size::Max as usize],
            Some(size) => self.earlier + self.of_size(size) < MOST_MEASURED[size as usize],
            None => self.earlier + self.cases < MOST_MEASURED[Size::Small as usize],
        };
        let may_be_new =
            input.len() > self.longest || (is_early && self.short_counts().next().is_some());
        if is_validated && may_be_new {
            subject.counts(input).into_iter().for_each(|count| self.note_count(count));
        }
        if let Some(size) = size {
            self.by_size[size as usize] += 1;
        }
        self.count_text(input);
    }

    pub(super) fn count_text(&mut self, input: &[u8]) {
        (self.cases, self.longest) = (self.cases + 1, self.longest.max(input.len()));
        self.note_hash(fingerprint(input));
    }

    /// Says whether it was a pass.
    pub(crate) fn count_pass(&mut self, outcome: &Outcome) -> bool {
        let &Outcome::Passed { basis, label, is_blank } = outcome else { return false };
        self.by_basis[basis as usize] += 1;
        self.spoken += u64::from(!is_blank);
        self.blank += u64::from(is_blank && basis != Basis::Stored);
        label.into_iter().for_each(|label| self.count_label(label, 1));
        true
    }

    fn note_count(&mut self, count: Field) {
        match self.counts.iter_mut().find(|known| known.name == count.name) {
            Some(known) => {
                (known.hi, known.greatest) =
                    (known.hi.max(count.hi), known.greatest.max(count.greatest));
            }
            None => self.counts.push(count),
        }
    }

    #[must_use]
    pub fn merge(mut self, mut other: Self) -> Self {
        if other.hashes.len() > self.hashes.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.cases += other.cases;
        self.discards += other.discards;
        self.unvalidated += other.unvalidated;
        self.unanswered += other.unanswered;
        (self.spoken, self.blank) = (self.spoken + other.spoken, self.blank + other.blank);
        self.longest = self.longest.max(other.longest);
        other.counts.into_iter().for_each(|count| self.note_count(count));
        let ours = self.by_size.iter_mut().chain(&mut self.by_basis);
        ours.zip(other.by_size.iter().chain(&other.by_basis)).for_each(|(sum, more)| *sum += more);
        other.labels.into_iter().for_each(|(label, count)| self.count_label(label, count));
        if other.thinning > self.thinning {
            self.thin_to(other.thinning);
        }
        other.hashes.into_iter().for_each(|hash| self.note_hash(hash));
        self
    }

    fn count_label(&mut self, label: &'static str, more: u64) {
        match self.labels.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += more,
            None => self.labels.push((label, more)),
        }
    }

    fn note_hash(&mut self, hash: u64) {
        if hash.leading_zeros() >= self.thinning
            && self.hashes.insert(hash)
            && self.hashes.len() > MOST_HASHES
        {
            self.thin_to(self.thinning + 1);
        }
    }

    fn thin_to(&mut self, thinning: u32) {
        self.thinning = thinning;
        self.hashes.retain(|hash| hash.leading_zeros() >= thinning);
    }
}
