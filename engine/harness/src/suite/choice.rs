//! Chooses the tests that add most to a suite.

use std::cmp::Reverse;

use hardcase_core::{Field, ShortfallKind, Trace, grouped, quote};

use super::merit::{TestValue, merits};
use super::{Purpose, Reason, Test};
use crate::search::answers::tokens;

/// Families are sure of this many eighths of the tests. The rest is for what no family has.
const FAMILY_EIGHTHS: usize = 5;
/// A long test that nobody asked for is only taken while the suite has fewer bytes than this, or than
/// so many of its longest input.
const SMALL_SUITE: usize = 16 << 20;
const LONG_TESTS: usize = 13;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Filler,
    AddsSomething,
    Variety,
    Family,
    Extreme,
    Stays,
}

pub(super) struct Candidate {
    /// If it has no reason yet, it is taken only for what it adds.
    pub(super) test: Test,
    pub(super) fields: Vec<Field>,
    pub(super) label: Option<&'static str>,
    /// Of a right program.
    pub(super) trace: Trace,
    /// How it differs from the size or the family that was asked for.
    pub(super) shortfall: Option<ShortfallKind>,
    /// Whether its family is about something that no right program does.
    pub(super) is_off_topic: bool,
}

impl Candidate {
    pub(super) fn new(test: Test, label: Option<&'static str>) -> Self {
        Self {
            test,
            fields: Vec::new(),
            label,
            trace: Trace::default(),
            shortfall: None,
            is_off_topic: false,
        }
    }

    /// An input that stands in for a size or a family has neither its name nor its reason. It keeps
    /// its place if it is nearly the `longest`, or if a generator just knows no sizes.
    pub(super) fn drop_false_claim(&mut self, longest: usize) {
        let Test { why, input, group, origin, .. } = &mut self.test;
        let Some(kind) = self.shortfall else { return };
        if kind == ShortfallKind::HeldDown {
            why.iter_mut().for_each(|claim| claim.words += ", as far as one file can hold");
            return;
        }
        "random".clone_into(group);
        *origin = match kind {
            ShortfallKind::AnySize => "the generator".to_owned(),
            _ => format!("a stand-in for {origin}"),
        };
        let Some(claim) = why.pop() else { return };
        let purpose =
            if claim.purpose == Purpose::Ordered { Purpose::Family } else { claim.purpose };
        if 2 * input.len() >= longest && purpose != Purpose::Variety {
            why.push(purpose.because("one of the longest inputs that could be made"));
        } else if purpose == Purpose::Variety {
            why.push(purpose.because("a random input"));
        }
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

/// A candidate's place in the pool, and what it adds to those before it.
pub(super) struct Pick {
    pub(super) place: usize,
    reasons: Vec<Reason>,
}

/// Up to `most` of `pool`: by rank, and within a rank whichever adds most.
pub(super) fn choose(pool: &[Candidate], most: usize) -> Vec<Pick> {
    let (mut merits, mut chosen) = (merits(pool), Vec::<Pick>::new());
    let mut left = Vec::from_iter(0..pool.len());
    let longest = pool.iter().map(|candidate| candidate.test.input.len()).max().unwrap_or(0);
    let mut room = SMALL_SUITE.max(LONG_TESTS * longest);
    loop {
        let purposes = chosen
            .iter()
            .filter_map(|own| pool[own.place].test.why.first().or(own.reasons.first()));
        let count = |purpose| purposes.clone().filter(|first| first.purpose == purpose).count();
        let has_room = [
            count(Purpose::Family) * 8 < most * FAMILY_EIGHTHS,
            count(Purpose::Variety) * 10 < most,
        ];
        let standing = |place: usize| {
            let (test, worth) =
                (&pool[place].test, merits[place].iter().map(TestValue::worth).sum::<usize>());
            let rank = match test.why.first().map(|reason| reason.purpose) {
                _ if test.must_stay() => return Some((Rank::Stays, 0)),
                _ if chosen.len() >= most => return None,
                Some(Purpose::Extreme) => Rank::Extreme,
                Some(Purpose::Family) if has_room[0] && !pool[place].is_off_topic => Rank::Family,
                Some(Purpose::Variety) if has_room[1] => Rank::Variety,
                Some(Purpose::Family) if test.input.len() > room && !pool[place].is_off_topic => {
                    Rank::Filler
                }
                _ if test.input.len() > room.max(longest / 20)
                    && merits[place].iter().all(|merit| !merit.is_needed()) =>
                {
                    return None;
                }
                _ if worth > 0 => Rank::AddsSomething,
                Some(_) => Rank::Filler,
                None => return None,
            };
            Some((rank, worth))
        };
        let best = left.iter().filter_map(|&place| Some((standing(place)?, Reverse(place)))).max();
        let Some((_, Reverse(place))) = best else { return chosen };
        let (new, candidate) = (std::mem::take(&mut merits[place]), &pool[place]);
        left.retain(|&other| other != place);
        room = room.saturating_sub(candidate.test.input.len());
        merits.iter_mut().for_each(|own| own.retain(|merit| !new.contains(merit)));
        let is_unasked = candidate.test.why.is_empty();
        let mut reasons = Vec::from_iter(new.iter().filter_map(|merit| merit.reason(is_unasked)));
        reasons.dedup();
        let is_variety = is_unasked && new.iter().any(|merit| matches!(merit, TestValue::Kind(_)));
        reasons.extend(is_variety.then(|| Purpose::Variety.because(candidate.phrase())));
        chosen.push(Pick { place, reasons });
    }
}

/// The chosen tests, best first, and the rest.
pub(super) fn divide(pool: Vec<Candidate>, picks: Vec<Pick>) -> [Vec<Test>; 2] {
    let mut tests = Vec::from_iter(pool.into_iter().map(|candidate| Some(candidate.test)));
    let chosen = picks.into_iter().filter_map(|Pick { place, reasons }| {
        let mut test = tests[place].take()?;
        test.why.extend(reasons);
        Some(test)
    });
    [chosen.collect(), tests.into_iter().flatten().collect()]
}
