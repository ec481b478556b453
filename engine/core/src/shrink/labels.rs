//! Numbers that name things, such as towns from 1 to N. Dropping a thing means renumbering them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::edit::Edit;
use crate::text::{Number, Outline};

/// The numbers whose upper limit is set by an earlier one, their `owner`.
#[derive(Clone, Debug)]
pub(super) struct Labels {
    pub(super) owner: Number,
    pub(super) members: Vec<Number>,
}

/// Every set of labels in the text.
pub(super) fn find_labels(outline: &Outline) -> Vec<Labels> {
    let mut latest: Vec<Option<usize>> = vec![None; outline.fields.len()];
    let mut members: BTreeMap<usize, Vec<Number>> = BTreeMap::new();
    let mut is_label = vec![false; outline.numbers.len()];
    for (index, number) in outline.numbers.iter().enumerate() {
        let owns = |&earlier: &usize| {
            let owner = &outline.numbers[earlier];
            owner.field != number.field && (number.hi..=number.hi + 1).contains(&owner.value)
        };
        // The first candidate is the likeliest: sizes come before what they bound.
        let candidates = latest.iter().flatten().copied().filter(owns);
        if let Some(owner) = candidates.min_by_key(|&earlier| (is_label[earlier], earlier)) {
            members.entry(owner).or_default().push(number.clone());
            is_label[index] = true;
        }
        latest[number.field] = Some(index);
    }
    let labels =
        |(owner, members): (usize, _)| Labels { owner: outline.numbers[owner].clone(), members };
    members.into_iter().map(labels).collect()
}

impl Labels {
    /// The first label: 0 or 1, as a rule.
    pub(super) fn base(&self) -> i128 {
        self.members.iter().map(|label| label.lo).min().unwrap_or(1)
    }

    /// Only the labels of one field, since limits can coincide.
    pub(super) fn without_field_of_first(&self) -> Self {
        let first = self.members.first().map(|label| label.field);
        let members = self.members.iter().filter(|label| Some(label.field) != first);
        Self { owner: self.owner.clone(), members: members.cloned().collect() }
    }

    pub(super) fn without(&self, span: &Range<usize>) -> Self {
        let members = self.members.iter().filter(|label| !span.contains(&label.span.start));
        Self { owner: self.owner.clone(), members: members.cloned().collect() }
    }

    /// Swaps the commonest label with the first, which has the fewest digits.
    pub(super) fn commonest_as_first(&self) -> Option<Edit> {
        let mut counts = BTreeMap::<i128, usize>::new();
        self.members.iter().for_each(|label| *counts.entry(label.value).or_default() += 1);
        let (commonest, _) = counts.into_iter().rev().max_by_key(|&(_, count)| count)?;
        let (pair, mut edit) = ([commonest, self.base()], Edit::default());
        for label in self.members.iter().filter(|label| pair.contains(&label.value)) {
            edit.set(label, pair[usize::from(label.value == commonest)]);
        }
        (commonest > 9).then_some(edit)
    }

    /// The labels are positions in a list that loses `items`: later ones move down.
    pub(super) fn close_gap(&self, items: &Range<usize>, edit: &mut Edit) {
        let base = self.base();
        let (start, dropped) = (base + items.start as i128, items.len() as i128);
        for label in self.members.iter().filter(|label| label.value >= start) {
            let moved = (label.value - dropped).max(start);
            edit.set(label, moved.min(label.hi - dropped).max(base));
        }
    }

    /// Renumbers the labels in use with no gaps, and lowers the owner to match. Labels that share
    /// one of the `dropped` spans first become one, which contracts an edge.
    pub(super) fn compact(&self, dropped: &[Range<usize>], edit: &mut Edit) {
        let mut merged = BTreeMap::new();
        let find = |merged: &BTreeMap<i128, i128>, mut value| {
            while let Some(&lower) = merged.get(&value) {
                value = lower;
            }
            value
        };
        for span in dropped {
            let from = self.members.partition_point(|label| label.span.start < span.start);
            if let [a, b, ..] = &self.members[from..]
                && b.span.end <= span.end
            {
                let ends = [a.value, b.value];
                let [a, b] = ends.map(|value| find(&merged, value));
                // Pointing the ends straight at the root keeps later searches short.
                for value in [a, b].into_iter().chain(ends).filter(|&value| value != a.min(b)) {
                    merged.insert(value, a.min(b));
                }
            }
        }
        let gone = dropped.first().zip(dropped.last()).map_or(0..0, |(a, b)| a.start..b.end);
        let kept = || self.members.iter().filter(|label| !gone.contains(&label.span.start));
        for value in merged.keys().copied().collect::<Vec<_>>() {
            merged.insert(value, find(&merged, value));
        }
        let mut in_use: Vec<_> = kept().map(|label| find(&merged, label.value)).collect();
        in_use.sort_unstable();
        in_use.dedup();
        let base = self.base();
        for label in kept() {
            let rank = in_use.partition_point(|&value| value < find(&merged, label.value));
            edit.set(label, base + rank as i128);
        }
        edit.set(&self.owner, (in_use.len() as i128).max(self.owner.lo));
    }
}
