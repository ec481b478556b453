//! Shrinks an input by editing the choices that made it, so it never leaves the valid inputs.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, RandomState};
use std::ops::Range;

use super::steps::{lower, sweep};
use crate::source::{Choice, Kind, Recording, Run, Size, Source};

/// How far ahead a choice looks for a partner to trade with.
const PARTNERS: usize = 4;

/// What a choice shrinker works on.
pub trait Experiment {
    type Made: Hash + Eq;

    fn generate(&mut self, source: &mut Source) -> Option<Self::Made>;

    /// The test. It is called only on what would be an improvement, and once for each value.
    fn fails(&mut self, made: &Self::Made) -> bool;

    /// Smaller wins; simpler choices settle a tie.
    fn measure(&self, _made: &Self::Made) -> usize {
        0
    }

    /// True once the budget is spent.
    fn must_stop(&self) -> bool {
        false
    }
}

/// The simplest failing value that can be reached from the failing choices `values`.
pub fn shrink_choices<E: Experiment>(
    experiment: &mut E,
    values: Vec<i64>,
    size: Size,
) -> Option<E::Made> {
    let (made, best) = replay(experiment, values, size)?;
    let (passed, hasher) = (HashSet::new(), RandomState::new());
    let mut shrinker = Shrinker { experiment, size, made, best, passed, hasher, adopted: 0 };
    let cheap: &[Pass<E>] = &[
        Shrinker::drop_unmarked,
        Shrinker::drop_items,
        Shrinker::hoist_spans,
        Shrinker::zero_items,
        Shrinker::fold_into_next,
        Shrinker::lower_each,
    ];
    let costly: &[Pass<E>] = &[
        Shrinker::join_lists,
        Shrinker::lower_equal,
        Shrinker::trade_between_pairs,
        Shrinker::sort_items,
        Shrinker::zero_spans,
    ];
    loop {
        let improved = cheap.iter().filter(|&&pass| shrinker.improves_by(pass)).count() > 0;
        if !improved && !costly.iter().any(|&pass| shrinker.improves_by(pass)) {
            return Some(shrinker.made);
        }
    }
}

type Pass<'a, E> = fn(&mut Shrinker<'a, E>);

fn replay<E: Experiment>(
    experiment: &mut E,
    values: Vec<i64>,
    size: Size,
) -> Option<(E::Made, Recording)> {
    let mut source = Source::replay(values, size).recorded();
    let made = experiment.generate(&mut source)?;
    let mut recording = source.into_recording();
    // Outer structures first: dropping one of those drops the most.
    recording.runs.sort_by_key(|run| (run.bounds[0], usize::MAX - run.bounds[run.len()]));
    recording.spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
    Some((made, recording))
}

/// 0, 1, -1, 2, -2 and so on, counted from the simplest value.
fn rank(choice: &Choice) -> (u64, bool) {
    (choice.value.abs_diff(choice.simplest()), choice.value < 0)
}

struct Shrinker<'a, E: Experiment> {
    experiment: &'a mut E,
    size: Size,
    made: E::Made,
    best: Recording,
    /// Hashes of what is known not to fail.
    passed: HashSet<u64>,
    hasher: RandomState,
    adopted: usize,
}

/// Trying candidates.
impl<'a, E: Experiment> Shrinker<'a, E> {
    fn improves_by(&mut self, pass: Pass<'a, E>) -> bool {
        let before = self.adopted;
        pass(self);
        self.adopted > before
    }

    fn replay(&mut self, values: Vec<i64>) -> Option<(E::Made, Recording)> {
        if self.experiment.must_stop() { None } else { replay(self.experiment, values, self.size) }
    }

    fn take(&mut self, values: Vec<i64>) -> bool {
        self.replay(values).is_some_and(|(made, recording)| self.adopt(made, recording))
    }

    /// Like `take`, but only if the generator uses exactly these many choices. Otherwise the edit
    /// has shifted their meaning, and testing the result would be a wasted call.
    fn take_aligned(&mut self, values: Vec<i64>) -> bool {
        let length = values.len();
        self.replay(values).is_some_and(|(made, recording)| {
            recording.choices.len() == length && self.adopt(made, recording)
        })
    }

    fn adopt(&mut self, made: E::Made, recording: Recording) -> bool {
        let key = |made, recording: &Recording| {
            let ranks = Vec::from_iter(recording.choices.iter().map(rank));
            (self.experiment.measure(made), ranks.len(), ranks)
        };
        if key(&made, &recording) >= key(&self.made, &self.best) {
            return false;
        }
        let hash = self.hasher.hash_one(&made);
        if made != self.made && (self.passed.contains(&hash) || !self.experiment.fails(&made)) {
            self.passed.insert(hash);
            return false;
        }
        (self.made, self.best) = (made, recording);
        self.adopted += 1;
        true
    }

    fn with(&self, changes: impl IntoIterator<Item = (usize, i128)>) -> Vec<i64> {
        let mut values = self.best.values();
        for (index, value) in changes {
            if let Some(slot) = values.get_mut(index) {
                *slot = value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            }
        }
        values
    }

    /// Calls `visit` for 0, 1, 2 and so on, while that is below `count`, which may change.
    fn each(&mut self, count: fn(&Recording) -> usize, mut visit: impl FnMut(&mut Self, usize)) {
        let mut index = 0;
        while index < count(&self.best) && !self.experiment.must_stop() {
            visit(self, index);
            index += 1;
        }
    }

    /// The choice that most likely says how long `run` is.
    fn count_of(&self, run: &Run) -> Option<usize> {
        let before = &self.best.choices[..run.bounds[0]];
        let counts = |choice: &Choice| (0..=1).contains(&(choice.value - run.len() as i64));
        let marked = before.iter().rposition(|choice| choice.kind == Kind::Count && counts(choice));
        marked.or_else(|| before.iter().rposition(|it| it.value == run.len() as i64))
    }
}

/// The passes.
impl<E: Experiment> Shrinker<'_, E> {
    fn drop_items(&mut self) {
        self.each(
            |best| best.runs.len(),
            |this, index| {
                sweep(this.best.runs[index].len(), 1, |items| {
                    this.drop_from(index, items)
                        .then(|| this.best.runs.get(index).map_or(0, Run::len))
                });
            },
        );
    }

    /// Drops `items` and lowers their count; failing that, drops them from every list that shares
    /// it.
    fn drop_from(&mut self, index: usize, items: Range<usize>) -> bool {
        let Some(run) = self.best.runs.get(index).filter(|run| run.len() >= items.end).cloned()
        else {
            return false;
        };
        let Some(count) = self.count_of(&run) else { return false };
        let Choice { value, lo, .. } = self.best.choices[count];
        if value - (items.len() as i64) < lo {
            return false;
        }
        let sharers = self
            .best
            .runs
            .iter()
            .filter(|other| other.len() == run.len() && self.count_of(other) == Some(count));
        let cut = |run: &Run| run.bounds[items.start]..run.bounds[items.end];
        let shared: Vec<_> = sharers.map(cut).collect();
        [vec![cut(&run)], shared].into_iter().any(|cuts| {
            let values = self.with([(count, i128::from(value) - items.len() as i128)]);
            let kept =
                values.iter().enumerate().filter(|(at, _)| !cuts.iter().any(|it| it.contains(at)));
            self.take_aligned(kept.map(|(_, &value)| value).collect())
        })
    }

    /// Replaces a span by one inside it, such as a tree by a subtree.
    fn hoist_spans(&mut self) {
        self.each(
            |best| best.spans.len(),
            |this, index| {
                while let Some(outer) = this.best.spans.get(index).cloned() {
                    let inside =
                        this.best.spans[index + 1..].iter().take_while(|it| it.end <= outer.end);
                    let hoisted = inside.cloned().collect::<Vec<_>>().into_iter().any(|inner| {
                        let values = this.best.values();
                        this.take_aligned(
                            [&values[..outer.start], &values[inner], &values[outer.end..]].concat(),
                        )
                    });
                    if !hoisted {
                        break;
                    }
                }
            },
        );
    }

    fn zero_items(&mut self) {
        self.each(
            |best| best.runs.len(),
            |this, index| {
                let length = this.best.runs[index].len();
                sweep(length, (length / 16).max(4), |items| {
                    let bounds = &this.best.runs.get(index)?.bounds;
                    let choices = *bounds.get(items.start)?..*bounds.get(items.end)?;
                    this.take_aligned(this.with(choices.map(|at| (at, 0)))).then_some(length)
                });
            },
        );
    }

    /// Keeps a span's first choice or none, and makes the rest as simple as can be.
    fn zero_spans(&mut self) {
        self.each(
            |best| best.spans.len(),
            |this, index| {
                let (span, values) = (this.best.spans[index].clone(), this.best.values());
                let (before, after) = (&values[..span.start], &values[span.end..]);
                let first = values.get(span.start).map_or(0, |&first| first);
                let mut shapes = [0, first - 1, first].into_iter().flat_map(|first| {
                    (0..span.len().min(8)).map(move |zeros| [vec![first], vec![0; zeros]].concat())
                });
                let _ = shapes.any(|shape| this.take_aligned([before, &shape, after].concat()));
            },
        );
    }

    fn lower_each(&mut self) {
        self.each(|best| best.choices.len(), |this, index| this.lower_together(&[index]));
    }

    /// Values that must stay equal can only fall together.
    fn lower_equal(&mut self) {
        self.each(
            |best| best.choices.len(),
            |this, index| {
                let choices = &this.best.choices;
                let same = |at: &usize| {
                    (choices[*at].value, choices[*at].kind)
                        == (choices[index].value, choices[index].kind)
                };
                let group: Vec<_> = (0..choices.len()).filter(same).collect();
                if group.len() > 1 && group[0] == index {
                    this.lower_together(&group);
                }
            },
        );
    }

    fn lower_together(&mut self, group: &[usize]) {
        let choice = self.best.choices[group[0]];
        let (value, simplest) = (i128::from(choice.value), i128::from(choice.simplest()));
        let mut take = |value| self.take(self.with(group.iter().map(|&at| (at, value))));
        if choice.kind == Kind::Seed {
            // Seeds have no order, so a few others are as good as a search.
            let _ = (0..value.min(3)).any(take);
        } else if value < 0 && -value <= choice.hi.into() && take(-value) {
            lower(-value, simplest, take);
        } else {
            let mut reached = value;
            lower(value, simplest, |value| take(value).then(|| reached = value).is_some());
            // The next simpler value has the other sign.
            if reached > 1 && 1 - reached >= choice.lo.into() {
                take(1 - reached);
            } else if !(-1..=2).contains(&reached) {
                let _ = [1, -1].into_iter().filter(|&one| one >= choice.lo.into()).any(take);
            }
        }
    }

    /// Joins two neighbouring inner lists into one.
    fn join_lists(&mut self) {
        self.each(
            |best| best.runs.len(),
            |this, index| {
                let outer = this.best.runs[index].clone();
                let Some(count) = this.count_of(&outer) else { return };
                let _ = outer.bounds.windows(3).any(|bounds| {
                    let choices = &this.best.choices;
                    let is_list =
                        |at: usize| choices.get(at).is_some_and(|it| it.kind == Kind::Count);
                    if !is_list(bounds[0]) || !is_list(bounds[1]) {
                        return false;
                    }
                    let value = |at: usize| i128::from(choices[at].value);
                    let joined = value(bounds[0]) + value(bounds[1]);
                    let mut values = this.with([(count, value(count) - 1), (bounds[0], joined)]);
                    values.remove(bounds[1]);
                    this.take_aligned(values)
                });
            },
        );
    }

    /// Puts simpler items first: all at once if that works, else by swapping neighbours.
    fn sort_items(&mut self) {
        self.each(
            |best| best.runs.len(),
            |this, index| {
                let length = this.best.runs[index].len();
                let stretches =
                    std::iter::once(0..length).chain((1..length).map(|at| at - 1..at + 1));
                for items in stretches {
                    let Some(run) = this.best.runs.get(index).filter(|run| run.len() == length)
                    else {
                        return;
                    };
                    let bounds = &run.bounds[items.start..=items.end];
                    let mut sorted: Vec<_> = bounds
                        .windows(2)
                        .map(|item| &this.best.choices[item[0]..item[1]])
                        .collect();
                    sorted.sort_by_key(|item| Vec::from_iter(item.iter().map(rank)));
                    let values = sorted.concat().into_iter().map(|choice| choice.value.into());
                    this.take_aligned(this.with((bounds[0]..).zip(values)));
                }
            },
        );
    }

    /// Where a sum matters, one step does what lowering each value in turn would creep towards.
    fn fold_into_next(&mut self) {
        self.each(
            |best| best.choices.len(),
            |this, first| {
                let simplest = this.best.choices[first].simplest();
                if let Some(&second) = this.partners(first).first() {
                    this.trade(first, simplest.into(), second, 1);
                }
            },
        );
    }

    /// Lowers one value while a later one keeps their sum, or their difference.
    fn trade_between_pairs(&mut self) {
        self.each(
            |best| best.choices.len(),
            |this, first| {
                for (second, sign) in
                    this.partners(first).into_iter().flat_map(|at| [(at, 1), (at, -1)])
                {
                    let Some(&choice) = this.best.choices.get(first) else { return };
                    let simplest = choice.simplest().into();
                    lower(choice.value.into(), simplest, |value| {
                        this.trade(first, value, second, sign)
                    });
                }
            },
        );
    }

    fn partners(&self, first: usize) -> Vec<usize> {
        let is_value = |at: usize| self.best.choices[at].kind == Kind::Value;
        let later =
            (first + 1..self.best.choices.len()).filter(|&at| is_value(first) && is_value(at));
        later.take(PARTNERS).collect()
    }

    /// Gives `first` a new value, and `second` the difference times `sign`.
    fn trade(&mut self, first: usize, value: i128, second: usize, sign: i128) -> bool {
        let Some(&[a, .., b]) = self.best.choices.get(first..=second) else { return false };
        let [was, partner, lo, hi] = [a.value, b.value, b.lo, b.hi].map(i128::from);
        // Wrapping round keeps a sum that is taken modulo the range.
        let moved = lo + (partner + sign * (was - value) - lo).rem_euclid(hi - lo + 1);
        self.take_aligned(self.with([(first, value), (second, moved)]))
    }

    /// For generators that mark no lists: lowers a choice, sees how many later ones that makes
    /// unnecessary, and looks for the best place to drop them from.
    fn drop_unmarked(&mut self) {
        if !self.best.runs.is_empty() || !self.best.spans.is_empty() {
            return;
        }
        self.each(
            |best| best.choices.len(),
            |this, count| {
                let mut step = this.best.choices[count].value;
                while let Some(&choice) = this.best.choices.get(count) {
                    step = step.min(choice.value.saturating_sub(choice.simplest()));
                    // A count is no larger than the number of choices, give or take.
                    if step <= 0 || choice.value > this.best.choices.len() as i64 + 1 {
                        break;
                    }
                    match this.lower_and_drop(count, choice.value - step) {
                        None => break,
                        Some(false) => step /= 2,
                        Some(true) => {}
                    }
                }
            },
        );
    }

    /// `None` if the choice counts nothing.
    fn lower_and_drop(&mut self, count: usize, value: i64) -> Option<bool> {
        let values = self.with([(count, value.into())]);
        let Some((made, shorter)) = self.replay(values.clone()) else { return Some(false) };
        let lost = values.len().checked_sub(shorter.choices.len()).filter(|&lost| lost > 0)?;
        // Each try starts a process, so long recordings get only a few places.
        let places = values.len() - lost - count.min(values.len() - lost);
        let mut starts = (count + 1..=values.len() - lost).step_by(places.div_ceil(12).max(1));
        Some(
            self.adopt(made, shorter)
                || starts.any(|from| self.take([&values[..from], &values[from + lost..]].concat())),
        )
    }
}
