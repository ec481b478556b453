//! Puts a statement's rules into a guess from the tests.

use std::collections::BTreeSet;

use hardcase_statement::{Hints, Relation};

use super::graph;
use super::rules::{Rule, Stated};
use crate::kinds::MOST_PLACES;
use crate::model::{Bound, Evidence, Kind, Model, Promise, Side};
use crate::shape::{Formula, Id, Item, Node};
use crate::term::{self, Term};

/// A greater bound makes a long integer.
const GREATEST: i128 = 10_i128.pow(30);
const OVER_ROWS: [&str; 7] = ["sum", "total", "occurrences", "at", "any", "least", "greatest"];
const LONGEST: i128 = 10_i128.pow(7);

/// A sentence that was not understood.
pub struct Doubt {
    /// Those that it may be about.
    pub fields: BTreeSet<Id>,
    pub hints: Hints,
}

/// What is drawn from. Of the promises that the tests keep, only those stay that a doubt may mean.
pub fn apply(guess: &Model, rules: &[Stated], doubts: &[Doubt]) -> Model {
    let mut model = Model {
        promises: Vec::new(),
        graphs: Default::default(),
        from: Evidence::Statement,
        ..guess.clone()
    };
    model.impose(rules);
    graph::find(&mut model, guess, rules, Some(!doubts.is_empty()));
    for promise in &guess.promises {
        let (id, field) = (promise.field(), &model.fields[&promise.field()]);
        let mut doubts = doubts.iter().filter(|doubt| doubt.fields.contains(&id));
        let is_meant = match promise {
            Promise::Parity { .. } => false,
            Promise::Once { .. } if model.promises.iter().any(|stated| stated.field() == id) => {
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
                    && field.high.terms == model.fields[from].high.terms;
                are_labels && doubts.any(|it| it.hints.distinct)
            }
            _ => doubts.any(|it| it.hints.distinct),
        };
        if is_meant
            && !model.is_end(id)
            && !model.promises.contains(promise)
            && model.has_room(promise)
        {
            model.promises.push(promise.clone());
            model.field_mut(id).notes.insert("the tests suggest its promises");
        }
    }
    crate::polish::polish(&mut model);
    model
}

/// With only the firm rules, and all else allowed.
pub fn firmly(guess: &Model, rules: &[Stated]) -> Model {
    let mut model = Model {
        promises: Vec::new(),
        graphs: Default::default(),
        from: Evidence::Statement,
        ..guess.clone()
    };
    let rules = Vec::from_iter(rules.iter().filter(|rule| rule.is_firm).cloned());
    for field in model.fields.values_mut() {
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
    model.impose(&rules);
    for field in model.fields.values_mut() {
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
    graph::find(&mut model, guess, &rules, None);
    crate::polish::polish(&mut model);
    model
}

impl Model {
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

    /// Whether a bound of `id` may name `other`.
    fn sees(&self, id: Id, other: Id) -> bool {
        let field = &self.fields[&id];
        field.visible.contains(&other) || field.within == Some(other)
    }

    /// A bound of the last field in it where that can be, and otherwise a promise.
    fn compare(&mut self, left: &Term, relation: Relation, right: &Term, is_firm: bool) {
        let ids = [term::ids(left), term::ids(right)].concat();
        let Some(&last) = ids.iter().filter(|id| self.fields.contains_key(id)).max() else {
            return;
        };
        let (own, relation, other) = if term::ids(left).contains(&last) {
            (left, relation, right)
        } else {
            (right, relation.mirrored(), left)
        };
        let is_plain = term::ids(other).iter().all(|&id| self.sees(last, id))
            && !term::calls(other, &OVER_ROWS);
        let is_of_text = self.fields[&last].is_text() && *own == term::field(last);
        let sides: &[Side] = match relation {
            _ if !is_plain || is_of_text || !self.fields[&last].has_range() => &[],
            Relation::Equal => &Side::BOTH,
            _ if relation.is_rising() => &[Side::High],
            _ if relation.is_falling() => &[Side::Low],
            _ => &[],
        };
        let is_decimal = !matches!(
            self.fields[&last].kind,
            Kind::Number { places: 0 } | Kind::Text { .. } | Kind::Passes
        );
        let is_strict = relation.is_strict();
        match own {
            _ if is_decimal && is_strict && other.decimal().is_none() => {}
            _ if term::measured(own) == Some(last) && !sides.is_empty() => {
                return sides
                    .iter()
                    .for_each(|&side| self.limit(last, side, other, is_strict, is_firm));
            }
            Term::Call("abs", inner)
                if inner[..] == [term::field(last)] && sides == [Side::High] =>
            {
                self.limit(last, Side::High, other, is_strict, is_firm);
                return self.limit(
                    last,
                    Side::Low,
                    &Term::binary('-', Term::integer(0), other.clone()),
                    is_strict,
                    is_firm,
                );
            }
            _ => {}
        }
        if is_firm
            || relation == Relation::Unequal
            || term::calls(own, &["count", "occurrences", "sum", "total"])
        {
            let relation = if own == left { relation } else { relation.mirrored() };
            self.require(Term::Call(relation.sign(), vec![left.clone(), right.clone()]));
        }
    }

    fn require(&mut self, mut term: Term) {
        let Some(last) =
            term::ids(&term).into_iter().filter(|id| self.fields.contains_key(id)).max()
        else {
            return;
        };
        let field = &self.fields[&last];
        let mut is_over_rows = term::calls(&term, &OVER_ROWS);
        let is_single = |&id: &Id| self.sees(last, id) || (id == last && !field.is_element);
        if !is_over_rows && !term::ids(&term).iter().all(is_single) {
            (term, is_over_rows) = (Term::Call("all", vec![term]), true);
        }
        let outermost = self.nodes.iter().rev().find_map(|node| match node {
            Node::Repeat { id, .. } if *id < last => Some(*id),
            _ => None,
        });
        let is_in_a_loop =
            field.within.is_some_and(|own| !field.is_element || self.is_within_a_loop(own));
        let after = match term::calls(&term, &["total"]) {
            true => outermost.filter(|_| is_in_a_loop),
            false => field.within.filter(|_| is_over_rows && !field.is_element),
        };
        let promise = Promise::Holds { field: last, term, after };
        if !self.promises.contains(&promise) {
            self.promises.push(promise);
        }
    }

    fn is_within_a_loop(&self, array: Id) -> bool {
        let is_it = |item: &Item| matches!(item, Item::Array { id, .. } if *id == array);
        !self.nodes.iter().any(|node| matches!(node, Node::Line(items) if items.iter().any(is_it)))
    }

    /// The first stated bound on a side replaces the guess. One that is not firm only does that.
    fn limit(&mut self, id: Id, side: Side, limit: &Term, is_strict: bool, is_firm: bool) {
        if let Term::Call(function, parts) = limit
            && *function == if side == Side::High { "min" } else { "max" }
        {
            let is_firm = is_firm || self.fields[&id].bound(side).from != Evidence::Statement;
            return parts.iter().for_each(|part| self.limit(id, side, part, is_strict, is_firm));
        }
        let field = self.field_mut(id);
        let places = if let Kind::Number { places } = field.kind { places as u32 } else { 0 };
        let (step, is_text) = (-side.outward() * i128::from(is_strict), field.is_text());
        let bound = field.bound_mut(side);
        if bound.from != Evidence::Statement {
            *bound = Bound {
                value: i128::MAX * side.outward(),
                seen: bound.seen,
                from: Evidence::Statement,
                ..Bound::default()
            };
        } else if !is_firm {
            return;
        }
        let scaled = limit.decimal().and_then(|(value, own)| {
            let (outward, unit) = (
                value.checked_mul(10_i128.pow(places) * side.outward())?,
                10_i128.checked_pow(own)?,
            );
            let is_exact = outward % unit == 0;
            Some(outward.div_euclid(unit) * side.outward() + if is_exact { step } else { 0 })
        });
        match scaled.filter(|value| value.abs() <= GREATEST) {
            Some(value) if side == Side::High => bound.value = bound.value.min(value),
            Some(value) => {
                bound.value = bound.value.max(value).max(if is_text { 1 } else { value })
            }
            None => {
                let limit = limit.clone().plus(step);
                if !bound.terms.contains(&limit) {
                    bound.terms.push(limit);
                }
            }
        }
        // A guess such as `n..` may have been made for another range.
        if field.bound(side.other()).from != Evidence::Statement && side == Side::High {
            field.low.ties.clear();
        }
    }

    /// With `l <= r <= n`, `l` is at most `n` too.
    fn pass_back(&mut self, id: Id) {
        let field = self.fields[&id].clone();
        for side in Side::BOTH {
            for (other, shift) in field.bound(side.other()).terms.iter().filter_map(term::shifted) {
                let Some(earlier) = self.fields.get(&other).filter(|it| it.kind != Kind::Passes)
                else {
                    continue;
                };
                let is_alike = matches!(field.kind, Kind::Number { places: 1.. })
                    == matches!(earlier.kind, Kind::Number { places: 1.. });
                let (bound, is_firm) = (
                    field.bound(side),
                    earlier.within == field.within && earlier.in_branch == field.in_branch,
                );
                if bound.from != Evidence::Statement || !is_alike {
                    continue;
                }
                let places =
                    if let Kind::Number { places } = field.kind { places as u32 } else { 0 };
                let constant = (bound.value.abs() <= GREATEST)
                    .then_some(Term::Number { value: bound.value, places });
                let terms = bound
                    .terms
                    .iter()
                    .filter(|it| term::ids(it).iter().all(|&of| self.sees(other, of)));
                for limit in Vec::from_iter(constant.into_iter().chain(terms.cloned())) {
                    self.limit(other, side, &limit.plus(-shift), false, is_firm);
                }
            }
        }
    }

    /// With `h*w <= 1e6` or `sum(n) <= 2e5`, a part that has no bound of its own has that one.
    fn bound_parts(&mut self, own: &Term, relation: Relation, other: &Term) {
        let side = if relation.is_falling() { Side::Low } else { Side::High };
        let is_stated = |&id: &Id| {
            self.fields.get(&id).is_none_or(|it| it.bound(side).from == Evidence::Statement)
        };
        let limit = term::reach(self, other, side);
        if relation == Relation::Unequal
            || limit.unsigned_abs() > GREATEST as u128
            || !term::ids(other).iter().all(is_stated)
        {
            return;
        }
        match own {
            _ if let Some(id) = term::measured(own).filter(|id| self.fields.contains_key(id))
                && self.fields[&id].has_range()
                && (self.fields[&id].is_text() != (*own == term::field(id))) =>
            {
                self.limit(id, side, &Term::integer(limit), false, false);
            }
            Term::Binary('+' | '*', left, right) if side == Side::High => {
                [left, right]
                    .into_iter()
                    .for_each(|part| self.bound_parts(part, Relation::AtMost, other));
            }
            Term::Call(function @ ("sum" | "total" | "max"), parts) if side == Side::High => {
                // Each row adds at least one.
                let rows = term::ids(own)
                    .into_iter()
                    .filter_map(|id| self.counts.get(&self.fields.get(&id)?.within?));
                for count in Vec::from_iter(
                    rows.filter(|_| *function != "max").flat_map(|count| count.ids()),
                ) {
                    self.bound_parts(&term::field(count), Relation::AtMost, other);
                }
                parts.iter().for_each(|part| self.bound_parts(part, Relation::AtMost, other));
            }
            _ => {}
        }
    }

    /// Gives each bound by other fields the constant that it can reach.
    fn tighten(&mut self) {
        for id in self.ids() {
            for side in Side::BOTH {
                let field = &self.fields[&id];
                let unit = if let Kind::Number { places } = field.kind {
                    10_i128.pow(places as u32)
                } else {
                    1
                };
                let reaches = field
                    .bound(side)
                    .terms
                    .iter()
                    .map(|it| term::reach(self, it, side).saturating_mul(unit));
                let reach = reaches.min_by_key(|reach| reach.saturating_mul(side.outward()));
                self.field_mut(id).bound_mut(side).reach = reach;
            }
        }
    }
}
