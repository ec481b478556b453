//! Chooses the tests that reach the most limits and kinds of answer.

use std::collections::{BTreeMap, BTreeSet};

use hardcase_core::{Field, quote};

use super::{Purpose, Test};

pub(super) struct Candidate {
    /// If it has a reason, it is taken. Any other is taken only for what it adds.
    pub(super) test: Test,
    fields: Vec<Field>,
    kinds: Vec<String>,
}

impl Candidate {
    pub(super) fn new(test: Test, fields: Vec<Field>, label: Option<&str>) -> Self {
        Self { kinds: kinds(&test.input, &test.answer.answer, label), test, fields }
    }
}

/// Coarse descriptions of a test, the second finer than the first. A suite should have one of each.
fn kinds(input: &[u8], answer: &[u8], label: Option<&str>) -> Vec<String> {
    let at_least = |count: usize| if count == 0 { 0 } else { 1 << count.ilog2() };
    let tokens = || answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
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
    vec![answer, finer]
}

/// Takes up to `most` tests out of `pool`: the wanted ones, then whichever adds most, while any
/// does.
pub(super) fn choose(pool: &mut Vec<Candidate>, most: usize) -> Vec<Test> {
    let mut widest = BTreeMap::<String, (i128, i128)>::new();
    for Field { name, least, greatest, .. } in pool.iter().flat_map(|it| &it.fields) {
        let range = widest.entry(name.clone()).or_insert((*least, *greatest));
        *range = (range.0.min(*least), range.1.max(*greatest));
    }
    // A limit counts for more than any number of kinds.
    let merits = |candidate: &Candidate| {
        let limits = candidate.fields.iter().flat_map(|Field { name, least, greatest, .. }| {
            let (lo, hi) = widest[name];
            [
                (*least == lo).then(|| format!("the least {name}")),
                (*greatest == hi).then(|| format!("the greatest {name}")),
            ]
        });
        let limits = limits
            .flatten()
            .map(|merit| (merit.replace("st the ", "st ").replace("st a ", "st "), 10));
        limits.chain(candidate.kinds.iter().map(|kind| (kind.clone(), 1))).collect::<Vec<_>>()
    };
    let (mut chosen, mut covered) = (Vec::new(), BTreeSet::new());
    while !pool.is_empty() {
        let new = |candidate: &Candidate| {
            Vec::from_iter(merits(candidate).into_iter().filter(|it| !covered.contains(&it.0)))
        };
        let worth = |place: usize| {
            if !pool[place].test.why.is_empty() {
                usize::MAX
            } else {
                new(&pool[place]).iter().map(|it| it.1).sum()
            }
        };
        let best = (0..pool.len()).rev().max_by_key(|&place| worth(place)).unwrap_or(0);
        if worth(best) == 0 || (chosen.len() >= most && !pool[best].test.serves(Purpose::Stored)) {
            break;
        }
        let (new, mut candidate) = (new(&pool[best]), pool.remove(best));
        let kind = new.iter().rfind(|it| it.1 == 1).filter(|_| candidate.test.why.is_empty());
        let reasons = new.iter().filter(|it| it.1 > 1).chain(kind);
        candidate.test.why.extend(reasons.map(|(merit, worth)| {
            let purpose = if *worth > 1 { Purpose::Extreme } else { Purpose::Variety };
            purpose.because(format!("has {merit}"))
        }));
        covered.extend(new.into_iter().map(|it| it.0));
        chosen.push(candidate.test);
    }
    chosen
}
