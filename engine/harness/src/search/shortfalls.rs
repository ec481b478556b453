//! Tells the user of the sizes and families that a problem's rules did not let be made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use hardcase_core::{Recipe, Shortfall, ShortfallKind, Size, lock};

use super::Harness;

/// By family, where `None` stands for random inputs.
#[derive(Default)]
pub(crate) struct Shortfalls {
    first: Mutex<BTreeMap<Option<String>, Shortfall>>,
    told: Mutex<BTreeSet<Option<String>>>,
}

impl Harness {
    pub fn note_shortfall(&self, size: Size, recipe: Recipe, shortfall: &Shortfall) {
        let family = || self.subject.family_of(recipe);
        let matters = match shortfall.kind {
            ShortfallKind::AnySize => false,
            ShortfallKind::OtherShape => size == Size::Max || family().is_some(),
            ShortfallKind::HeldDown | ShortfallKind::OtherSize => size == Size::Max,
        };
        if matters {
            lock(&self.shortfalls.first).entry(family()).or_insert_with(|| shortfall.clone());
        }
    }

    /// One warning for each cause, with all the new families that it has cost.
    pub fn warn_of_shortfalls(&self) {
        let (first, mut told) = (lock(&self.shortfalls.first), lock(&self.shortfalls.told));
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for (family, Shortfall { kind, words }) in first.iter() {
            if told.insert(family.clone()) {
                by_cause.entry((words, kind)).or_default().push(family.as_deref());
            }
        }
        for ((words, kind), families) in by_cause {
            let remedy = match kind {
                ShortfallKind::HeldDown => "a bound on the total in the spec would settle the size",
                _ => {
                    "say the rule in input.spec if it is not there, or declare a family with a generator of your own in hardcase.toml"
                }
            };
            self.context.warn(&format!("in {}: {words}; {remedy}", listed(&families)));
        }
    }
}

fn listed(families: &[Option<&str>]) -> String {
    let named = match Vec::from_iter(families.iter().flatten().copied())[..] {
        [] => None,
        [only] => Some(format!("the family {only}")),
        ref all => Some(format!("the families {}", all.join(", "))),
    };
    let random = families.contains(&None).then(|| "random inputs of full size".to_owned());
    Vec::from_iter(random.into_iter().chain(named)).join(" and ")
}
