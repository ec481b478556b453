//! Moves one number of an input by what that does to the answer.

use hardcase_core::{Answerer, Number, Outlined, Patience, Reply, Source, Validator, any_move};

use super::answers::{number, tokens};

/// Most moves change no answer, or break a promise.
const MOVES: usize = 8;
const MOST_SINGLES: usize = 3;
/// A search for a threshold takes as many steps as read this much, within these limits.
const BYTES_FOR_A_THRESHOLD: usize = 24 << 20;
const STEPS: [usize; 2] = [12, 72];

#[derive(Clone, Copy)]
pub(crate) struct Answers<'a> {
    pub format: &'a dyn Validator,
    pub solver: &'a dyn Answerer,
}

/// One value of the number, and what comes of it.
struct Point {
    value: i128,
    input: Vec<u8>,
    answer: Vec<u8>,
}

impl Answers<'_> {
    fn answered(&self, input: Vec<u8>, value: i128) -> Option<Point> {
        match self.solver.answer(&input, Patience::Little).ok()? {
            Reply::Answered { output, .. } => Some(Point { value, input, answer: output }),
            _ => None,
        }
    }

    fn point(&self, text: &[u8], number: &Number, value: i128) -> Option<Point> {
        let input = number.changed(text, value);
        self.format.passes(&input, Patience::Little).then(|| self.answered(input, value))?
    }

    /// Just before or just after a jump of the answer, which is where an off-by-one shows.
    pub fn on_a_boundary(&self, source: &mut Source, text: &[u8]) -> Option<Vec<u8>> {
        let outline = &self.format.outline(text)?;
        let start = self.answered(text.to_vec(), 0)?;
        let (number, far) = (0..MOVES).find_map(|_| {
            let (number, value) = any_move(source, Outlined { text, outline })?;
            let far = self.point(text, &number, value).filter(|far| far.answer != start.answer)?;
            Some((number, far))
        })?;
        let mut ends = [far, Point { value: number.value, ..start }];
        while ends[0].value.abs_diff(ends[1].value) > 1 {
            // A statement often rules out the very tie, so a refused value gives way to the next.
            let (half, [one, other]) = (ends[0].value.midpoint(ends[1].value), &ends);
            let near = [half, half + 1, half - 1].into_iter();
            let mut inside = near.filter(|&value| value != one.value && value != other.value);
            let Some(middle) = inside.find_map(|value| self.point(text, &number, value)) else {
                break;
            };
            let [first, second] = ends.each_ref().map(|end| gap(&end.answer, &middle.answer));
            // Where the answer only slopes, both halves hold as much of the change.
            if first.min(second) > 0.8 * first.max(second) && first.is_finite() {
                return Some(middle.input);
            }
            ends[usize::from(first >= second)] = middle;
        }
        let [one, other] = ends;
        Some(if source.chance(1, 2) { one.input } else { other.input })
    }

    /// With a threshold, a capacity or a target at which the answer is far from what either limit of
    /// that gives. If the answer only jumps, it is at the jump. The result may not be valid.
    pub fn between_extremes(
        &self,
        source: &mut Source,
        text: &[u8],
        keeps_limits: bool,
    ) -> Option<Vec<u8>> {
        let outline = self.format.outline(text)?;
        let is_free = |number: &&Number| {
            number.hi.abs_diff(number.lo) > 2
                && !(keeps_limits && [number.lo, number.hi].contains(&number.value))
        };
        let mut singles = Vec::from_iter(outline.singles().filter(is_free));
        source.shuffle(&mut singles);
        singles.into_iter().take(MOST_SINGLES).find_map(|number| self.bisect(source, text, number))
    }

    fn bisect(&self, source: &mut Source, text: &[u8], number: &Number) -> Option<Vec<u8>> {
        let end = |limit| {
            self.point(text, number, limit).or_else(|| self.answered(text.to_vec(), number.value))
        };
        let mut ends = [end(number.lo)?, end(number.hi)?];
        let extremes = ends.each_ref().map(|end| end.answer.clone());
        if extremes[0] == extremes[1] {
            return None;
        }
        let mut inner = None;
        for _ in 0..(BYTES_FOR_A_THRESHOLD / text.len()).clamp(STEPS[0], STEPS[1]) {
            let Some(value) = between(ends[0].value, ends[1].value) else { break };
            let middle = self.answered(number.changed(text, value), value)?;
            let [first, second] = extremes.each_ref().map(|extreme| gap(extreme, &middle.answer));
            if first.min(second) > 0.0 {
                if first.min(second) >= first.max(second) / 8.0 {
                    return Some(middle.input);
                }
                inner = Some(middle.input.clone());
            }
            ends[usize::from(first >= second)] = middle;
        }
        let [one, other] = ends;
        inner.or(Some(if source.chance(1, 2) { one.input } else { other.input }))
    }
}

/// Halfway by orders of magnitude, since limits lie far from where a threshold matters.
fn between(lo: i128, hi: i128) -> Option<i128> {
    let order = |value: i128| (value as f64).asinh();
    let by_order = order(lo).midpoint(order(hi)).sinh() as i128;
    let middles =
        [by_order, lo.midpoint(hi)].into_iter().skip(usize::from(order(hi) - order(lo) < 1.0));
    middles.into_iter().find(|&middle| lo < middle && middle < hi)
}

/// How far apart two answers are. Where they differ in more than numbers, each other token counts 1,
/// and where in their lengths it is infinite.
fn gap(one: &[u8], other: &[u8]) -> f64 {
    let count = tokens(one).count();
    let apart = |(one, other): (&[u8], &[u8])| match number(one).zip(number(other)) {
        _ if one == other => 0.0,
        Some((one, other)) => (one - other).abs(),
        None if count > 1 => 1.0,
        None => f64::INFINITY,
    };
    if count == tokens(other).count() {
        tokens(one).zip(tokens(other)).map(apart).sum()
    } else {
        f64::INFINITY
    }
}
