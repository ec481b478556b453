//! What a test can add to a suite: an extreme of the input, of the answer, or of a right program's run.

use std::collections::{BTreeMap, BTreeSet};

use hardcase_core::quote;

use super::choice::Candidate;
use super::{Purpose, Reason};
use crate::search::answers::tokens;

/// A branch that is taken this often is a loop.
const LOOP: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TestValue {
    Least(String),
    Greatest(String),
    Branch(u16),
    Loop(u16),
    Width(u16),
    Kind(String),
}

impl TestValue {
    /// A limit counts for more than any number of kinds.
    pub(super) fn worth(&self) -> usize {
        match self {
            Self::Least(_) | Self::Greatest(_) => 100,
            Self::Branch(_) => 50,
            Self::Kind(_) => 10,
            Self::Loop(_) | Self::Width(_) => 1,
        }
    }

    /// Whether it is worth a long test in a suite that is large already.
    pub(super) fn is_needed(&self) -> bool {
        matches!(self, Self::Branch(_)) || matches!(self, Self::Greatest(name) if name == "answer")
    }

    /// What a run does is worth saying only of a test that `is_unasked`.
    pub(super) fn reason(&self, is_unasked: bool) -> Option<Reason> {
        let bare = |name: &str| {
            name.strip_prefix("the ").or(name.strip_prefix("a ")).unwrap_or(name).to_owned()
        };
        Some(Purpose::Extreme.because(match self {
            Self::Least(name) => format!("has the least {}", bare(name)),
            Self::Greatest(name) => format!("has the greatest {}", bare(name)),
            _ if !is_unasked => return None,
            Self::Branch(_) => "takes a rare branch of the solution".to_owned(),
            Self::Loop(_) => "runs a loop of the solution longest".to_owned(),
            Self::Width(_) => {
                "has the largest value that the solution compares at some place".to_owned()
            }
            Self::Kind(_) => return None,
        }))
    }
}

/// For each candidate, the merits in which no other is clearly better.
pub(super) fn merits(pool: &[Candidate]) -> Vec<BTreeSet<TestValue>> {
    let (measured, mut best) = (Vec::from_iter(pool.iter().map(measures)), BTreeMap::new());
    for (merit, amount) in measured.iter().flatten() {
        best.entry(merit)
            .and_modify(|most: &mut i128| *most = (*most).max(*amount))
            .or_insert(*amount);
    }
    let is_best = |(merit, amount): &&(TestValue, i128)| match merit {
        TestValue::Loop(_) => amount * 5 >= best[merit] * 4,
        _ => *amount == best[merit],
    };
    measured
        .iter()
        .map(|own| own.iter().filter(is_best).map(|(merit, _)| merit.clone()).collect())
        .collect()
}

fn measures(Candidate { test, fields, label, trace, .. }: &Candidate) -> Vec<(TestValue, i128)> {
    let answer = &test.answer.answer;
    let numbers =
        || tokens(answer).filter_map(|token| str::from_utf8(token).ok()?.parse::<i128>().ok());
    let of_answer =
        numbers().min().zip(numbers().max()).map(|(least, greatest)| ("answer", least, greatest));
    let ranges =
        fields.iter().map(|field| (&*field.name, field.least, field.greatest)).chain(of_answer);
    let mut all = Vec::from_iter(ranges.flat_map(|(name, least, greatest)| {
        [
            (TestValue::Least(name.to_owned()), least.saturating_neg()),
            (TestValue::Greatest(name.to_owned()), greatest),
        ]
    }));
    all.extend(
        kinds(&test.input, answer, *label).into_iter().map(|kind| (TestValue::Kind(kind), 0)),
    );
    for &(edge, count) in &trace.edges {
        all.push((TestValue::Branch(edge), 0));
        all.extend((count >= LOOP).then_some((TestValue::Loop(edge), count.into())));
    }
    all.extend(trace.widths.iter().map(|&(place, bits)| (TestValue::Width(place), bits.into())));
    all
}

/// Coarse descriptions of a test, the second finer than the first. A suite should have one of each.
fn kinds(input: &[u8], answer: &[u8], label: Option<&str>) -> Vec<String> {
    let at_least = |count: usize| if count == 0 { 0 } else { 1 << count.ilog2() };
    let tokens = || tokens(answer);
    let answer = match (label, tokens().next()) {
        (Some(label), _) => format!("the answer \"{label}\""),
        (None, None) => "an empty answer".to_owned(),
        (None, Some(word))
            if matches!(word, b"0" | b"-1")
                || (word.len() < 12 && word.iter().all(u8::is_ascii_alphabetic)) =>
        {
            format!("the answer {}", quote(word))
        }
        (None, Some(word)) => format!("an answer of {}+ characters", at_least(word.len())),
    };
    let length = Some(at_least(tokens().count()))
        .filter(|&count| count > 1)
        .map(|count| format!(" in {count}+ tokens"));
    let finer =
        format!("{answer}{}, from {}+ bytes", length.unwrap_or_default(), at_least(input.len()));
    let (all, first) = (tokens().count(), tokens().next());
    let alike = tokens().filter(|&token| Some(token) == first).count();
    let is_mixed = all >= 10 && (all / 10..all - all / 10).contains(&alike);
    let mix = is_mixed
        .then(|| format!("a mix of answers, from {}+ bytes", at_least(input.len().isqrt())));
    [answer, finer].into_iter().chain(mix).collect()
}
