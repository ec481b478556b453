//! Shrinks an input as text, for when there is no recording or it has done what it can.
//!
//! The passes edit by the [`Outline`] that the reader saw. They may propose anything: whoever
//! tries a candidate has it validated first.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::edit::Edit;
use super::labels::{Labels, find_labels};
use super::steps::{lower, sweep};
use crate::subject::Validator;
use crate::text::{List, Number, Outline};

/// Above this many numbers, passes that take one at a time wait until the bolder ones are done.
const FEW_NUMBERS: usize = 60;
const PARTNERS: usize = 3;
/// A list of more items is too long to be taken apart one item at a time.
const LONG_LIST: usize = 200;
/// In a longer text, a pass ends after this many tries that gain next to nothing.
const LONG_TEXT: usize = 16 << 10;
const MOST_IDLE_TRIES: usize = 24;

/// Where candidates go.
pub(super) trait Taker {
    /// Whether `candidate` is valid and fails, in which case it is the new best.
    fn take(&mut self, candidate: &[u8]) -> bool;

    fn must_stop(&self) -> bool;
}

/// Shorter text wins; of two equally long, the one that sorts first.
pub(super) fn is_simpler(candidate: &[u8], best: &[u8]) -> bool {
    (candidate.len(), candidate) < (best.len(), best)
}

pub(super) fn shrink_text(validator: &dyn Validator, input: Vec<u8>, taker: &mut dyn Taker) {
    let mut shrinker = Shrinker {
        validator,
        taker,
        text: Vec::new(),
        shape: Shape::default(),
        adopted: 0,
        idle_tries: 0,
    };
    shrinker.adopt(input);
    let passes: [fn(&mut Shrinker); 10] = [
        |shrinker| shrinker.keep_commonest(),
        |shrinker| shrinker.drop_items(8),
        |shrinker| shrinker.simplify_by_meaning(),
        |shrinker| shrinker.compact_labels(),
        |shrinker| shrinker.flatten_fields(),
        |shrinker| shrinker.cut_tails(),
        |shrinker| shrinker.drop_items(usize::MAX),
        |shrinker| shrinker.lower_each(),
        |shrinker| shrinker.lower_equal(),
        |shrinker| shrinker.trade_between_pairs(),
    ];
    // Each round stops at the first pass that halves the text, so that bold passes run again first.
    let mut before = 0;
    while shrinker.adopted > before {
        before = shrinker.adopted;
        let length = shrinker.text.len();
        for pass in passes {
            shrinker.idle_tries = 0;
            pass(&mut shrinker);
            if shrinker.text.len() * 2 <= length && shrinker.numbers().len() > FEW_NUMBERS {
                break;
            }
        }
        if shrinker.text.len() > LONG_TEXT && !is_a_gain(length, shrinker.text.len()) {
            break;
        }
    }
}

fn is_a_gain(before: usize, after: usize) -> bool {
    after < before - before / 50
}

/// An outline, arranged for editing.
#[derive(Default)]
struct Shape {
    outline: Outline,
    /// Lists that share a count lose the same items. Outer ones come first.
    groups: Vec<Vec<List>>,
    labels: Vec<Labels>,
}

impl Shape {
    fn new(mut outline: Outline) -> Self {
        let mut groups: BTreeMap<(usize, bool), Vec<List>> = BTreeMap::new();
        for list in std::mem::take(&mut outline.lists) {
            let place = list.count.as_ref().map_or(list.bounds[0], |count| count.span.start);
            groups.entry((place, list.count.is_some())).or_default().push(list);
        }
        Self { labels: find_labels(&outline), groups: groups.into_values().collect(), outline }
    }

    fn group_length(&self, group: usize) -> usize {
        let lengths =
            self.groups.get(group).into_iter().flatten().map(|list| list.bounds.len() - 1);
        lengths.max().unwrap_or(0)
    }

    /// `text` with those rows first that name the commonest label, and how many they are.
    fn commonest_first(&self, group: usize, text: &[u8]) -> Option<(Vec<u8>, usize)> {
        let bounds =
            &self.groups[group].last().filter(|list| list.bounds.len() > LONG_LIST)?.bounds;
        let whole = bounds[0]..bounds[bounds.len() - 1];
        let mut rows_of = BTreeMap::<i128, BTreeSet<usize>>::new();
        for label in self
            .labels
            .iter()
            .flat_map(|labels| &labels.members)
            .filter(|label| whole.contains(&label.span.start))
        {
            rows_of
                .entry(label.value)
                .or_default()
                .insert(bounds.partition_point(|&bound| bound <= label.span.start) - 1);
        }
        let own = rows_of
            .into_values()
            .max_by_key(BTreeSet::len)
            .filter(|own| (LONG_LIST / 4..bounds.len() - 1).contains(&own.len()))?;
        let order =
            own.iter().copied().chain((0..bounds.len() - 1).filter(|row| !own.contains(row)));
        let rows = Vec::from_iter(order.map(|row| &text[bounds[row]..bounds[row + 1]]));
        Some(([&text[..whole.start], &rows.concat(), &text[whole.end..]].concat(), own.len()))
    }

    /// The ways to drop `items` from a group of lists.
    fn ways_to_drop(&self, group: usize, items: &Range<usize>) -> Vec<Edit> {
        let Some(lists) = self.groups.get(group) else { return Vec::new() };
        let mut plain = Edit::default();
        let mut item_spans = Vec::new();
        for list in lists {
            // A shorter list, such as the edges beside the vertices, loses its last items instead.
            let end = items.end.min(list.bounds.len() - 1);
            let bounds = &list.bounds[end.saturating_sub(items.len())..=end];
            plain.delete(bounds[0]..bounds[bounds.len() - 1]);
            item_spans = bounds.windows(2).map(|item| item[0]..item[1]).collect();
        }
        let Some(count) = &lists[0].count else { return vec![plain] };
        if count.value - (items.len() as i128) < count.lo {
            return Vec::new();
        }
        plain.set(count, count.value - items.len() as i128);

        let mut ways = vec![plain.clone()];
        let start = lists[0].bounds[0];
        let nearby = self.labels.iter().rev().filter(|labels| labels.owner.span.start < start);
        for labels in nearby.take(2) {
            if labels.owner == *count {
                ways.push(plain.clone());
                labels.close_gap(items, ways.last_mut().expect("just pushed"));
            }
            ways.push(plain.clone());
            labels.compact(&item_spans, ways.last_mut().expect("just pushed"));
            // Contracting many edges of a graph doubles others, so those are only left out too.
            if let [first, .., last] = &item_spans[..]
                && items.len() > LONG_LIST / 4
            {
                ways.push(plain.clone());
                labels
                    .without(&(first.start..last.end))
                    .compact(&[], ways.last_mut().expect("just pushed"));
            }
        }
        ways
    }
}

struct Shrinker<'a> {
    validator: &'a dyn Validator,
    taker: &'a mut dyn Taker,
    text: Vec<u8>,
    shape: Shape,
    adopted: usize,
    idle_tries: usize,
}

/// Trying candidates.
impl Shrinker<'_> {
    fn must_stop(&self) -> bool {
        self.taker.must_stop()
            || (self.text.len() > LONG_TEXT && self.idle_tries >= MOST_IDLE_TRIES)
    }

    fn adopt(&mut self, text: Vec<u8>) {
        if is_a_gain(self.text.len(), text.len()) {
            self.idle_tries = 0;
        }
        self.shape = Shape::new(self.validator.outline(&text).unwrap_or_default());
        self.text = text;
        self.adopted += 1;
    }

    fn take(&mut self, edit: Edit) -> bool {
        !self.must_stop() && self.take_text(edit.apply(&self.text))
    }

    fn take_text(&mut self, candidate: Vec<u8>) -> bool {
        self.idle_tries += usize::from(candidate != self.text);
        let taken = is_simpler(&candidate, &self.text) && self.taker.take(&candidate);
        if taken {
            self.adopt(candidate);
        }
        taken
    }

    /// Gives the numbers at these places in the outline new values.
    fn take_values(&mut self, values: impl IntoIterator<Item = (usize, i128)>) -> bool {
        let mut edit = Edit::default();
        for (index, value) in values {
            let Some(number) = self.numbers().get(index) else { return false };
            edit.set(number, value);
        }
        self.take(edit)
    }

    fn numbers(&self) -> &[Number] {
        &self.shape.outline.numbers
    }

    /// Calls `visit` for 0, 1, 2 and so on, while that is below `count`, which may change.
    fn each(&mut self, count: fn(&Shape) -> usize, mut visit: impl FnMut(&mut Self, usize)) {
        let mut index = 0;
        while index < count(&self.shape) && !self.must_stop() {
            visit(self, index);
            index += 1;
        }
    }
}

fn simplest(number: &Number) -> i128 {
    0.clamp(number.lo, number.hi)
}

/// The passes.
impl Shrinker<'_> {
    /// Drops stretches of each list, none shorter than one in `parts` of it.
    fn drop_items(&mut self, parts: usize) {
        self.each(
            |shape| shape.groups.len(),
            |this, group| {
                let mut length = usize::MAX;
                while this.shape.group_length(group) < length / 2 {
                    length = this.shape.group_length(group);
                    sweep(length, length / parts, |items| {
                        let stop = this.must_stop();
                        let ways =
                            if stop { Vec::new() } else { this.shape.ways_to_drop(group, &items) };
                        ways.into_iter()
                            .any(|way| this.take(way))
                            .then(|| this.shape.group_length(group))
                    });
                }
            },
        );
    }

    /// Bisects for the shortest start of each long list, which finds a length that is needed exactly.
    fn cut_tails(&mut self) {
        self.each(
            |shape| shape.groups.len(),
            |this, group| {
                let mut length = this.shape.group_length(group);
                let mut too_short = if length > LONG_LIST { 0 } else { length };
                // One item fewer comes first, as that ends the search on a list that is already least.
                let mut kept = length.saturating_sub(1);
                while too_short < kept && !this.taker.must_stop() {
                    let ways = this.shape.ways_to_drop(group, &(kept..length));
                    match ways.into_iter().any(|way| this.take_text(way.apply(&this.text))) {
                        true => length = kept,
                        false => too_short = kept,
                    }
                    kept = too_short.midpoint(length);
                }
                this.idle_tries = 0;
            },
        );
    }

    /// Keeps only the rows of a long list that name its commonest label, such as a hub's edges.
    fn keep_commonest(&mut self) {
        self.each(
            |shape| shape.groups.len(),
            |this, group| {
                let Some((text, kept)) = this.shape.commonest_first(group, &this.text) else {
                    return;
                };
                let shape = Shape::new(this.validator.outline(&text).unwrap_or_default());
                let ways = shape.ways_to_drop(group, &(kept..shape.group_length(group).max(kept)));
                let _ = ways.into_iter().rev().any(|way| this.take_text(way.apply(&text)));
            },
        );
    }

    fn simplify_by_meaning(&mut self) {
        while !self.taker.must_stop() {
            let mut taken = None;
            self.validator.simplify(&self.text, &mut |candidate| {
                if is_simpler(&candidate, &self.text) && self.taker.take(&candidate) {
                    taken = Some(candidate);
                }
                taken.is_some() || self.taker.must_stop()
            });
            let Some(text) = taken else { return };
            self.adopt(text);
        }
    }

    fn compact_labels(&mut self) {
        self.each(
            |shape| shape.labels.len(),
            |this, index| {
                let labels = this.shape.labels[index].clone();
                let _ = [labels.without_field_of_first(), labels].iter().rev().any(|labels| {
                    let mut edit = Edit::default();
                    labels.compact(&[], &mut edit);
                    this.take(edit)
                });
                if let Some(edit) =
                    this.shape.labels.get(index).and_then(Labels::commonest_as_first)
                {
                    this.take(edit);
                }
            },
        );
    }

    /// Treats all the values of a field at once: the simplest, their ranks, or a tenth of each.
    fn flatten_fields(&mut self) {
        self.each(
            |shape| shape.outline.fields.len(),
            |this, field| {
                let numbers = this.numbers().iter().enumerate().filter(|(_, it)| it.field == field);
                let places: Vec<usize> = numbers.map(|(index, _)| index).collect();
                if places.len() < 2 {
                    return;
                }
                let map = |this: &mut Self, places: &[usize], new: &dyn Fn(&Number) -> i128| {
                    let numbers =
                        places.iter().filter_map(|&at| Some((at, new(this.numbers().get(at)?))));
                    this.take_values(numbers.collect::<Vec<_>>())
                };
                if map(this, &places, &simplest) {
                    return;
                }
                let mut values: Vec<_> =
                    places.iter().map(|&at| this.numbers()[at].value).collect();
                values.sort_unstable();
                values.dedup();
                let base = simplest(&this.numbers()[places[0]]);
                let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
                let _ = map(this, &places, &|it| base + rank(it.value) - rank(base))
                    || map(this, &places, &|it| base + it.value - values[0]);
                for divisor in [1_000, 10, 2] {
                    while map(this, &places, &|it| (it.value / divisor).clamp(it.lo, it.hi)) {}
                }
                sweep(places.len(), (places.len() / 16).max(4), |items| {
                    map(this, &places[items], &simplest).then_some(places.len())
                });
            },
        );
    }

    fn lower_each(&mut self) {
        self.each(|shape| shape.outline.numbers.len(), |this, index| this.lower_together(&[index]));
    }

    /// Values that must stay equal can only fall together: in one field, or else in all.
    fn lower_equal(&mut self) {
        self.each(
            |shape| shape.outline.numbers.len(),
            |this, index| {
                for across_fields in [false, true] {
                    let Some(first) = this.numbers().get(index) else { return };
                    let same = |it: &Number| {
                        it.value == first.value && (across_fields || it.field == first.field)
                    };
                    if this.numbers().iter().position(same) != Some(index) {
                        continue;
                    }
                    let group: Vec<_> =
                        (0..this.numbers().len()).filter(|&at| same(&this.numbers()[at])).collect();
                    if group.len() > 1 {
                        this.lower_together(&group);
                    }
                }
            },
        );
    }

    fn lower_together(&mut self, group: &[usize]) {
        let (mut value, target) =
            (self.numbers()[group[0]].value, simplest(&self.numbers()[group[0]]));
        let first = &self.numbers()[group[0]];
        // Where places may be left out, a fraction is longer than the whole number above it.
        let unit = if first.may_be_short { 10_i128.pow(first.places as u32) } else { 1 };
        let mut take = |value| self.take_values(group.iter().map(|&at| (at, value)));
        if value < 0 && take(-value) {
            value = -value;
        }
        if unit > 1 {
            lower(value / unit, target / unit, |whole| {
                take(whole * unit).then(|| value = whole * unit).is_some()
            });
        }
        lower(value, target, take);
    }

    /// Lowers one value while a later one keeps their difference, sum or ratio.
    fn trade_between_pairs(&mut self) {
        type Follow = fn(was: i128, now: i128, other: i128) -> Option<i128>;
        let partners: [Follow; 3] = [
            |was, now, other| other.checked_sub(was - now),
            |was, now, other| other.checked_add(was - now),
            |was, now, other| other.checked_mul(now)?.checked_div(was),
        ];
        self.each(
            |shape| shape.outline.numbers.len(),
            |this, first| {
                for (second, partner) in
                    (first + 1..=first + PARTNERS).flat_map(|at| partners.map(|it| (at, it)))
                {
                    let Some([a, .., b]) = this.numbers().get(first..=second) else { return };
                    let (was, other, limits) = (a.value, b.value, b.lo..=b.hi);
                    lower(was, simplest(a), |now| {
                        let moved = partner(was, now, other).filter(|moved| limits.contains(moved));
                        moved.is_some_and(|moved| this.take_values([(first, now), (second, moved)]))
                    });
                }
            },
        );
    }
}
