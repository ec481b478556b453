//! Puts a statement's rules into a guess from the tests.

use std::collections::BTreeSet;

use hardcase_statement::Hints;

use super::bounds::GREATEST;
use super::graph;
use super::rules::{Rule, Stated};
use crate::format::{Bound, Evidence, Format, Kind, Promise, Side};
use crate::kinds::MOST_PLACES;
use crate::shape::{Formula, Id};
use crate::term::{self, Term};

const LONGEST: i128 = 10_i128.pow(7);

/// A sentence that was not understood.
pub struct Doubt {
    /// Those that it may be about.
    pub fields: BTreeSet<Id>,
    pub hints: Hints,
}

/// What is drawn from. Of the promises that the tests keep, only those stay that a doubt may mean.
pub fn apply(guess: &Format, rules: &[Stated], doubts: &[Doubt]) -> Format {
    let mut format = Format {
        promises: Vec::new(),
        graphs: Default::default(),
        from: Evidence::Statement,
        ..guess.clone()
    };
    format.impose(rules);
    graph::find(&mut format, guess, rules, Some(!doubts.is_empty()));
    for promise in &guess.promises {
        let (id, field) = (promise.field(), &format.fields[&promise.field()]);
        let mut doubts = doubts.iter().filter(|doubt| doubt.fields.contains(&id));
        let is_meant = match promise {
            Promise::Parity { .. } => false,
            Promise::Once { .. } if format.promises.iter().any(|stated| stated.field() == id) => {
                false
            }
            // A letter on a grid is likely to be a start or a goal.
            Promise::Once { mark, .. } => {
                (field.within.is_some() && !b"#.*01ox".contains(mark))
                    || doubts.any(|it| it.hints.once)
            }
            Promise::Sorted(_) | Promise::Descending(_) => doubts.any(|it| it.hints.order),
            Promise::Differs { from, .. } => {
                let are_labels = !field.high.terms.is_empty()
                    && field.high.terms == format.fields[from].high.terms;
                are_labels && doubts.any(|it| it.hints.distinct)
            }
            _ => doubts.any(|it| it.hints.distinct),
        };
        if is_meant
            && !format.is_end(id)
            && !format.promises.contains(promise)
            && format.has_room(promise)
        {
            format.promises.push(promise.clone());
            format.field_mut(id).notes.insert("the tests suggest its promises");
        }
    }
    crate::polish::polish(&mut format);
    format
}

/// With only the firm rules, and all else allowed.
pub fn firmly(guess: &Format, rules: &[Stated]) -> Format {
    let mut format = Format {
        promises: Vec::new(),
        graphs: Default::default(),
        from: Evidence::Statement,
        ..guess.clone()
    };
    let rules = Vec::from_iter(rules.iter().filter(|rule| rule.is_firm).cloned());
    for field in format.fields.values_mut() {
        if matches!(field.kind, Kind::Text { .. } | Kind::Words(_) | Kind::Pattern(_)) {
            let first = if field.example.contains(' ') { b' ' } else { b'!' };
            field.kind = Kind::Text { class: (first..=b'~').collect(), head: None };
        }
        let (low, high) = if field.takes_room() {
            (field.is_text().into(), LONGEST)
        } else {
            (-GREATEST, GREATEST)
        };
        field.low = Bound { value: low, seen: field.low.seen, ..Bound::default() };
        field.high = Bound { value: high, seen: field.high.seen, ..Bound::default() };
    }
    format.impose(&rules);
    for field in format.fields.values_mut() {
        if let Kind::Number { places: places @ 1.. } = &mut field.kind
            && !field.has_free_places
        {
            let scale = 10_i128.pow((MOST_PLACES - *places) as u32);
            for bound in [&mut field.low, &mut field.high] {
                bound.value = bound
                    .value
                    .saturating_mul(scale)
                    .clamp(-GREATEST * 1_000_000, GREATEST * 1_000_000);
            }
            (*places, field.has_free_places) = (MOST_PLACES, true);
        }
    }
    graph::find(&mut format, guess, &rules, None);
    crate::polish::polish(&mut format);
    format
}

impl Format {
    fn impose(&mut self, rules: &[Stated]) {
        for are_firm in [true, false] {
            for Stated { rule, .. } in rules.iter().filter(|rule| rule.is_firm == are_firm) {
                self.follow(rule, are_firm);
            }
            let comparisons = rules.iter().filter_map(|it| match &it.rule {
                Rule::Compare(left, relation, right)
                    if it.is_firm || term::calls(left, &["total"]) =>
                {
                    Some((left, *relation, right))
                }
                _ => None,
            });
            for id in self.ids().into_iter().rev() {
                self.pass_back(id);
            }
            for (left, relation, right) in comparisons.clone().chain(comparisons) {
                self.tighten();
                self.bound_parts(left, relation, right);
                self.bound_parts(right, relation.mirrored(), left);
            }
        }
        self.tighten();
        let promises = std::mem::take(&mut self.promises);
        self.promises = promises.into_iter().filter(|promise| !self.implies(promise)).collect();
    }

    /// Such as `1 <= h*w`, where neither can be 0.
    fn implies(&self, promise: &Promise) -> bool {
        let Promise::Holds { term: whole @ Term::Call("<=", sides), .. } = promise else {
            return false;
        };
        term::ids(whole).iter().all(|&id| self.reach(id, Side::Low) >= 0)
            && term::reach(self, &sides[0], Side::High)
                <= term::reach(self, &sides[1], Side::Low).min(GREATEST)
    }

    fn follow(&mut self, rule: &Rule, is_firm: bool) {
        match rule {
            Rule::Compare(left, relation, right) => self.compare(left, *relation, right, is_firm),
            Rule::Holds(term) => {
                self.require(term.clone());
                for id in term::ids(term).into_iter().filter(|_| !is_firm) {
                    self.fields
                        .entry(id)
                        .and_modify(|it| _ = it.notes.insert("the tests suggest its promises"));
                }
            }
            Rule::Promise(promise)
                if !self.promises.contains(promise) && (is_firm || self.has_room(promise)) =>
            {
                self.promises.push(promise.clone());
            }
            &Rule::Permutation(id) => {
                let Some(&Formula::Linear { of, times, plus }) =
                    self.fields[&id].within.and_then(|it| self.counts.get(&it))
                else {
                    return;
                };
                let field = self.field_mut(id);
                let (base, from) = (field.low.seen.clamp(0, 1), Evidence::Statement);
                let ties = vec![Formula::Linear { of, times, plus: plus + base - 1 }];
                field.low = Bound { value: base, from, seen: base, ..Bound::default() };
                field.high = Bound { value: i128::MAX, ties, from, ..Bound::default() };
                self.follow(&Rule::Promise(Promise::Distinct(vec![id])), true);
            }
            Rule::Words(id, words) => {
                let field = self.field_mut(*id);
                (field.kind, field.has_stated_class) = (Kind::Words(words.clone()), true);
            }
            Rule::Alphabet(id, stated) => {
                let field = self.field_mut(*id);
                if let Kind::Text { class, head } = &mut field.kind
                    && (is_firm || !field.has_stated_class)
                {
                    let has_spaces = field.example.contains(' ');
                    let is_allowed = |one: &u8| {
                        (*one != b' ' || has_spaces)
                            && (!field.has_stated_class || class.contains(one))
                    };
                    *class = stated.iter().copied().filter(is_allowed).collect();
                    // Numbers with no leading zero, and names with a capital, keep that form.
                    let is_a_name =
                        head.as_ref().is_some_and(|it| it.iter().all(u8::is_ascii_uppercase))
                            && class.iter().filter(|it| it.is_ascii_alphabetic()).count() == 52;
                    *head = head
                        .take()
                        .filter(|_| class.len() == 10 && class.iter().all(u8::is_ascii_digit));
                    if is_a_name {
                        *head = Some(class.extract_if(.., u8::is_ascii_uppercase).collect());
                    }
                    field.has_stated_class = true;
                }
            }
            Rule::FreePlaces(id) => self.field_mut(*id).has_free_places = true,
            Rule::Promise(_) | Rule::Graph(_) => {}
        }
    }

    /// Whether the promise can hold at the greatest size.
    fn has_room(&self, promise: &Promise) -> bool {
        let Promise::Distinct(ids) = promise else { return true };
        let values = ids.iter().fold(1_i128, |all, &id| match self.fields[&id].kind {
            Kind::Number { .. } => all.saturating_mul(
                self.reach(id, Side::High)
                    .saturating_sub(self.reach(id, Side::Low))
                    .saturating_add(1),
            ),
            Kind::Text { .. } if self.reach(id, Side::High) > 3 => i128::MAX,
            _ => all,
        });
        self.fields[&ids[0]].within.is_some_and(|rows| values >= self.reach(rows, Side::High))
    }
}
