//! What a generator asked for and was given.

use super::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub(crate) value: i64,
    pub(crate) lo: i64,
    pub(crate) hi: i64,
    pub(crate) kind: Kind,
}

impl Choice {
    pub(crate) fn simplest(&self) -> i64 {
        0.clamp(self.lo, self.hi)
    }
}

/// Neighbouring spans of choices: item `i` is `bounds[i]..bounds[i + 1]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) bounds: Vec<usize>,
}

impl Run {
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }
}

/// The choices behind one input. Replaying [`values`](Self::values) gives the input again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording {
    pub(crate) choices: Vec<Choice>,
    /// One for each call of `repeat`.
    pub(crate) runs: Vec<Run>,
    /// One for each call of `span`.
    pub(crate) spans: Vec<std::ops::Range<usize>>,
}

impl Recording {
    pub fn values(&self) -> Vec<i64> {
        self.choices.iter().map(|choice| choice.value).collect()
    }

    pub(crate) fn mark(&self) -> [usize; 3] {
        [self.choices.len(), self.runs.len(), self.spans.len()]
    }

    pub(crate) fn rewind(&mut self, [choices, runs, spans]: [usize; 3]) {
        self.choices.truncate(choices);
        self.runs.truncate(runs);
        self.spans.truncate(spans);
    }
}
