//! Chooses the tests that reach the most limits and kinds of answer.

use std::collections::{BTreeMap, BTreeSet};

use hardcase_core::{Field, grouped, quote};

use super::{Purpose, Test};

pub(super) struct Candidate {
    /// If it has a reason, it is taken. Any other is taken only for what it adds.
    pub(super) test: Test,
    fields: Vec<Field>,
    kinds: Vec<String>,
    label: Option<&'static str>,
}

impl Candidate {
    pub(super) fn new(test: Test, fields: Vec<Field>, label: Option<&'static str>) -> Self {
        Self { kinds: kinds(&test.input, &test.answer.answer, label), test, fields, label }
    }

    /// What a setter would say that it is.
    fn phrase(&self) -> String {
        let size = match self.test.input.len() {
            ..32 => "tiny",
            32..512 => "small",
            512..0x8000 => "medium",
            _ => "large",
        };
        let tokens = Vec::from_iter(tokens(&self.test.answer.answer));
        let answer = match (self.label, &tokens[..]) {
            (Some(label), _) => format!("is \"{label}\""),
            (_, []) => "is empty".to_owned(),
            (_, [word]) if word.len() < 20 => format!("is {}", quote(word)),
            (_, [word]) => format!("is {} characters long", grouped(word.len() as u64)),
            (_, [word, ..]) if word.len() < 20 => format!(
                "is a list of {} that starts with {}",
                grouped(tokens.len() as u64),
                quote(word)
            ),
            _ => format!("is a list of {}", grouped(tokens.len() as u64)),
        };
        format!("a {size} input whose answer {answer}")
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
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
                usize::MAX - usize::from(!pool[place].test.must_stay())
            } else {
                new(&pool[place]).iter().map(|it| it.1).sum()
            }
        };
        let best = (0..pool.len()).rev().max_by_key(|&place| worth(place)).unwrap_or(0);
        if worth(best) == 0 || (chosen.len() >= most && !pool[best].test.must_stay()) {
            break;
        }
        let (new, mut candidate) = (new(&pool[best]), pool.remove(best));
        let is_variety = candidate.test.why.is_empty() && new.iter().any(|it| it.1 == 1);
        let kind = is_variety.then(|| Purpose::Variety.because(candidate.phrase()));
        let limits = new
            .iter()
            .filter(|it| it.1 > 1)
            .map(|(merit, _)| Purpose::Extreme.because(format!("has {merit}")));
        candidate.test.why.extend(limits.chain(kind));
        covered.extend(new.into_iter().map(|it| it.0));
        chosen.push(candidate.test);
    }
    chosen
}
