//! A generator is a function of choices, and a [`Source`] is where they come from.

mod bias;
mod bytes;
mod mutate;
mod odometer;
mod recording;
mod rng;

use std::ops::RangeInclusive;

use crate::text::{Int, narrow, widen};
use bias::Bias;
use bytes::Bytes;
pub use odometer::Odometer;
pub use recording::Recording;
pub(crate) use recording::{Choice, Run};
pub use rng::derive_seed;

/// A `repeat` longer than this is bulk data, which keeps recordings short.
const LONGEST_RECORDED_REPEAT: usize = 1024;

/// How large an input to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// One case a file, from a domain small enough to enumerate.
    Tiny,
    /// What an exhaustive oracle answers in microseconds. Values may still reach their limits.
    Small,
    /// Tens to hundreds of elements.
    Medium,
    /// Up to the problem's limits.
    Max,
}

impl Size {
    pub const ALL: [Self; 4] = [Self::Tiny, Self::Small, Self::Medium, Self::Max];

    pub fn name(self) -> &'static str {
        ["tiny", "small", "medium", "max"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|size| size.name() == name)
    }
}

/// What a choice is for, which decides how it is biased and shrunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Value,
    Count,
    Branch,
    Even,
    Seed,
    Chance { times: u32, out_of: u32 },
}

#[derive(Clone, Debug)]
enum Origin {
    Random(Bias),
    Bytes(Bytes),
    Replay(std::vec::IntoIter<i64>),
}

/// Hands a generator bounded choices. The choice nearest to zero is always the simplest.
///
/// The same generator serves random testing, fuzzing, enumeration and shrinking, because it never
/// learns which of them supplies the choices.
///
/// ```
/// # use hardcase_core as hardcase;
/// use hardcase::{Size, Source};
///
/// fn weights(source: &mut Source) -> Vec<u32> {
///     let most = source.scale([2, 6, 100, 100_000]);
///     source.list(1..=most, |source| source.int(1..=1_000))
/// }
///
/// assert_eq!(weights(&mut Source::replay(vec![2, 7, 0], Size::Small)), [7, 1]);
/// assert!(weights(&mut Source::random(1, Size::Small)).len() <= 6);
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    size: Size,
    origin: Origin,
    recording: Option<Recording>,
    in_bulk: bool,
    discards: u64,
}

/// Making a source.
impl Source {
    fn new(origin: Origin, size: Size) -> Self {
        Self { size, origin, recording: None, in_bulk: false, discards: 0 }
    }

    /// Biased random choices, the same on every platform.
    pub fn random(seed: u64, size: Size) -> Self {
        Self::new(Origin::Random(Bias::new(seed, false)), size)
    }

    /// Random choices with no bias: the baseline that the bias is measured against. At
    /// [`Size::Max`] every count is the largest.
    #[doc(hidden)]
    pub fn uniform(seed: u64, size: Size) -> Self {
        Self::new(Origin::Random(Bias::new(seed, true)), size)
    }

    /// Choices decoded from a fuzzer's bytes.
    #[doc(hidden)]
    pub fn from_bytes(data: &[u8], size: Size) -> Self {
        Self::new(Origin::Bytes(Bytes::new(data)), size)
    }

    /// The given choices, each clamped to the range asked for, and then the simplest ones.
    pub fn replay(values: Vec<i64>, size: Size) -> Self {
        Self::new(Origin::Replay(values.into_iter()), size)
    }

    /// Keeps a [`Recording`]. It never changes what is generated.
    #[must_use]
    #[doc(hidden)]
    pub fn recorded(mut self) -> Self {
        self.recording = Some(Recording::default());
        self
    }

    #[doc(hidden)]
    pub fn into_recording(self) -> Recording {
        self.recording.unwrap_or_default()
    }

    /// How many tries [`attempt`](Self::attempt) has thrown away.
    #[doc(hidden)]
    pub fn discards(&self) -> u64 {
        self.discards
    }

    pub(crate) fn bytes_used(&self) -> usize {
        if let Origin::Bytes(bytes) = &self.origin { bytes.used } else { 0 }
    }
}

/// What decides all of a generator's choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choices {
    Seed(u64),
    /// A seed for choices with no bias.
    Uniform(u64),
    Replay(Vec<i64>),
}

/// For generators that make their choices in another process.
impl Source {
    #[doc(hidden)]
    pub fn is_random(&self) -> bool {
        matches!(self.origin, Origin::Random(_))
    }

    /// Whether this is the unbiased baseline, for which a generator should leave out its shapes.
    pub fn is_uniform(&self) -> bool {
        matches!(&self.origin, Origin::Random(bias) if bias.uniform)
    }

    /// Whether the choices are random and nobody asks what they were.
    #[doc(hidden)]
    pub fn is_plain_random(&self) -> bool {
        self.is_random() && self.recording.is_none()
    }

    /// Hands over all the choices still to be made. [`adopt`](Self::adopt) takes them back.
    #[doc(hidden)]
    pub fn delegate(&mut self) -> Choices {
        if let Origin::Replay(values) = &mut self.origin {
            return Choices::Replay(values.collect());
        }
        let recording = self.recording.take();
        let seed = self.seed();
        self.recording = recording;
        Choices::Seed(seed)
    }

    /// Records choices that were made elsewhere, each as value, least and greatest.
    #[doc(hidden)]
    pub fn adopt(&mut self, choices: impl Iterator<Item = [i64; 3]>) {
        let choices = choices.map(|[value, lo, hi]| Choice { value, lo, hi, kind: Kind::Value });
        if let Some(recording) = &mut self.recording {
            recording.choices.extend(choices.filter(|it| (it.lo..=it.hi).contains(&it.value)));
        }
    }
}

/// Making choices.
impl Source {
    pub fn size(&self) -> Size {
        self.size
    }

    /// The entry for the current size: `[tiny, small, medium, max]`.
    pub fn scale<T: Copy>(&self, by_size: [T; 4]) -> T {
        by_size[self.size as usize]
    }

    /// A value. Random runs favour bounds, zeros, repeats and narrow ranges.
    #[inline]
    pub fn int<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        self.ranged(Kind::Value, range)
    }

    /// A length or a number of things. At [`Size::Max`] it is usually the largest.
    #[inline]
    pub fn count<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        self.ranged(Kind::Count, range)
    }

    /// A value with no bias, for positions and shuffles.
    #[inline]
    pub fn even<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        self.ranged(Kind::Even, range)
    }

    /// One of `branches` ways to go on, the simplest first. Random runs switch some off.
    #[inline]
    pub fn branch(&mut self, branches: usize) -> usize {
        self.ranged(Kind::Branch, 0..=branches - 1)
    }

    /// One of `options`, chosen like a [`branch`](Self::branch).
    #[inline]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.branch(options.len())].clone()
    }

    /// True `times` out of `out_of` in random runs. False is simpler.
    #[inline]
    pub fn chance(&mut self, times: u32, out_of: u32) -> bool {
        let (lo, hi) = (i64::from(times >= out_of), i64::from(times > 0));
        self.draw(Kind::Chance { times, out_of }, lo, hi) == 1
    }

    /// Puts `items` in any order. The simplest leaves them as they are.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut place = 0;
        self.repeat(items.len().saturating_sub(1), |source| {
            let ahead = source.even(0..=items.len() - 1 - place);
            items.swap(place, place + ahead);
            place += 1;
        });
    }

    /// A [`count`](Self::count), then that many items.
    pub fn list<T>(
        &mut self,
        lengths: RangeInclusive<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let length = self.count(lengths);
        self.repeat(length, item)
    }

    /// `times` items, each a span that the shrinker can drop or move. Long ones are
    /// [`bulk`](Self::bulk).
    pub fn repeat<T>(&mut self, times: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        if times > LONGEST_RECORDED_REPEAT && !self.in_bulk {
            return self.bulk(|source| (0..times).map(|_| item(source)).collect());
        }
        if self.recording.is_none() {
            return (0..times).map(|_| item(self)).collect();
        }
        let mut bounds = vec![self.position()];
        let mut items = Vec::with_capacity(times);
        for _ in 0..times {
            items.push(item(self));
            bounds.push(self.position());
        }
        if let Some(recording) = &mut self.recording {
            recording.runs.push(Run { bounds });
        }
        items
    }

    /// Marks choices that belong together, such as those of a subtree.
    pub fn span<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.position();
        let made = make(self);
        if let Some(recording) = &mut self.recording {
            recording.spans.push(start..recording.choices.len());
        }
        made
    }

    /// Makes data that is too large to record: one recorded choice seeds all that `make` draws.
    pub fn bulk<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        if self.in_bulk {
            return make(self);
        }
        let seed = self.seed();
        let mut stream = Self::new(Origin::Random(Bias::new(seed, self.is_uniform())), self.size);
        stream.in_bulk = true;
        let made = make(&mut stream);
        self.discards += stream.discards;
        made
    }

    /// A seed for randomness that this source cannot supply, such as another program's.
    pub fn seed(&mut self) -> u64 {
        self.ranged(Kind::Seed, 0..=i32::MAX as u64)
    }

    /// Runs `make` with another size, such as a small case inside a large file.
    pub fn at_size<T>(&mut self, size: Size, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.size, size);
        let made = make(self);
        self.size = outer;
        made
    }

    /// Runs `make` until it gives something, at most `tries` times, and counts the discards.
    ///
    /// Failed tries are not recorded. Only random sources try again: for the others a discard
    /// ends the input, or enumeration would never finish.
    pub fn attempt<T>(
        &mut self,
        tries: u32,
        mut make: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mark = self.recording.as_ref().map(Recording::mark);
        for _ in 0..tries {
            if let Some(made) = make(self) {
                return Some(made);
            }
            self.discards += 1;
            let Origin::Random(bias) = &mut self.origin else { break };
            // The run's settings may be what made the try fail.
            let seed = bias.draw(Kind::Even, 0, i64::MAX, self.size);
            *bias = Bias::new(seed as u64, bias.uniform);
            if let (Some(recording), Some(mark)) = (&mut self.recording, mark) {
                recording.rewind(mark);
            }
        }
        None
    }

    fn position(&self) -> usize {
        self.recording.as_ref().map_or(0, |recording| recording.choices.len())
    }

    #[inline]
    fn ranged<T: Int>(&mut self, kind: Kind, range: RangeInclusive<T>) -> T {
        narrow(self.draw(kind, widen(*range.start()), widen(*range.end())))
    }

    #[inline]
    fn draw(&mut self, kind: Kind, lo: i64, hi: i64) -> i64 {
        assert!(lo <= hi, "a generator asked for a choice in the empty range {lo}..={hi}");
        let value = match &mut self.origin {
            Origin::Random(bias) => bias.draw(kind, lo, hi, self.size),
            Origin::Bytes(bytes) => bytes.draw(kind, lo, hi),
            Origin::Replay(values) => values.next().unwrap_or(0).clamp(lo, hi),
        };
        if let Some(recording) = &mut self.recording {
            recording.choices.push(Choice { value, lo, hi, kind });
        }
        value
    }
}
