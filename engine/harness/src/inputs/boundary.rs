//! Inputs on the boundary between two answers, which is where an off-by-one shows.

use std::sync::Arc;

use hardcase_core::{
    Answerer, Number, Outlined, Patience, Reply, Source, Validator, any_move, spell_scaled,
};

/// One small input in this many is moved. Each move costs a run for every bit of the number.
const ONE_IN: u32 = 5;
/// Most moves change no answer, or break a promise.
const MOVES: usize = 8;

/// Moves one number of a small input to just before or just after a jump of the answer.
pub struct BoundarySearch {
    pub format: Arc<dyn Validator>,
    pub solver: Arc<dyn Answerer>,
    /// A setter's samples lie near such jumps far more often than draws do.
    pub samples: Vec<Vec<u8>>,
}

/// One value of the number, and what comes of it.
struct Point {
    value: i128,
    input: Vec<u8>,
    answer: Vec<u8>,
}

impl BoundarySearch {
    /// Now and then, an input to take the place of a small `drawn` one.
    pub fn near(&self, source: &mut Source, drawn: &[u8]) -> Option<Vec<u8>> {
        if !source.chance(1, ONE_IN) {
            return None;
        }
        let sample = self.samples.get(source.even(0..=2 * self.samples.len()));
        self.moved(source, sample.map_or(drawn, Vec::as_slice))
    }

    fn answer(&self, input: &[u8]) -> Option<Vec<u8>> {
        let reply = (self.format.passes(input, Patience::Little))
            .then(|| self.solver.answer(input, Patience::Little).ok())??;
        if let Reply::Answered { output, .. } = reply { Some(output) } else { None }
    }

    fn point(&self, text: &[u8], number: &Number, value: i128) -> Option<Point> {
        let (before, after) = (&text[..number.span.start], &text[number.span.end..]);
        let input = [before, spell_scaled(value, number.places).as_bytes(), after].concat();
        Some(Point { value, answer: self.answer(&input)?, input })
    }

    fn moved(&self, source: &mut Source, text: &[u8]) -> Option<Vec<u8>> {
        let outline = &self.format.outline(text)?;
        let answer = self.answer(text)?;
        let (number, far) = (0..MOVES).find_map(|_| {
            let (number, value) = any_move(source, Outlined { text, outline })?;
            let far = self.point(text, &number, value).filter(|far| far.answer != answer)?;
            Some((number, far))
        })?;
        let mut ends = [far, Point { value: number.value, input: text.to_vec(), answer }];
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
}

/// How far apart two answers are. It is infinite unless they differ only in numbers.
fn gap(one: &[u8], other: &[u8]) -> f64 {
    let [one, other] = [one, other].map(String::from_utf8_lossy);
    let [one, other] = [&one, &other].map(|text| Vec::from_iter(text.split_ascii_whitespace()));
    let apart = |(one, other): (&&str, &&str)| match (one.parse::<f64>(), other.parse::<f64>()) {
        _ if one == other => 0.0,
        (Ok(one), Ok(other)) => (one - other).abs(),
        _ => f64::INFINITY,
    };
    if one.len() == other.len() { one.iter().zip(&other).map(apart).sum() } else { f64::INFINITY }
}
