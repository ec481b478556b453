//! A stated comparison as a bound of one field, or else a promise, and the bounds that follow.

use hardcase_statement::Relation;

use crate::format::{Bound, Evidence, Format, Kind, Promise, Side};
use crate::shape::{Id, Item, Node};
use crate::term::{self, Term};

/// A greater bound makes a long integer.
pub const GREATEST: i128 = 10_i128.pow(30);
const OVER_ROWS: [&str; 7] = ["sum", "total", "occurrences", "at", "any", "least", "greatest"];

impl Format {
    /// Whether a bound of `id` may name `other`.
    fn sees(&self, id: Id, other: Id) -> bool {
        let field = &self.fields[&id];
        field.visible.contains(&other) || field.within == Some(other)
    }

    /// A bound of the last field in it where that can be, and otherwise a promise.
    pub(super) fn compare(&mut self, left: &Term, relation: Relation, right: &Term, is_firm: bool) {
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

    pub(super) fn require(&mut self, mut term: Term) {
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
    pub(super) fn pass_back(&mut self, id: Id) {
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
    pub(super) fn bound_parts(&mut self, own: &Term, relation: Relation, other: &Term) {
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
    pub(super) fn tighten(&mut self) {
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
