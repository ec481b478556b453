//! From a statement's formulas over names to terms over fields.

use std::collections::BTreeSet;

use hardcase_statement::{Expr, Name, Relation};

use super::binding::{Binding, find, is_any};
use super::rules::{Resolver, Rule};
use crate::format::Kind;
use crate::shape::Id;
use crate::term::{self, Atom, Term};

/// Of the ways in which the names of one formula may be fields.
const MOST_WAYS: usize = 64;
/// An index with a greater bound is a value that was not placed.
const GREATEST_INDEX: i128 = 100;

/// With `nm` as `n*m`, unless that is a name itself, and `N` as `n` if only that is one.
pub fn with_products(expr: &Expr, bindings: &[Binding]) -> Expr {
    let is_known = |name: &Name| !find(bindings, name).is_empty();
    let split = expr.try_map(&mut |name| {
        let cases = [name.base.clone(), name.base.to_lowercase(), name.base.to_uppercase()];
        let own = cases.into_iter().map(|base| Name { base, ..name.clone() }).find(is_known);
        let letters =
            Vec::from_iter(name.base.chars().map(|letter| Name::plain(&letter.to_string())));
        let is_product = name.indexes.is_empty() && letters.iter().all(is_known);
        let product = letters.into_iter().map(Expr::Leaf).reduce(|a, b| Expr::binary('*', a, b));
        let own = own.filter(|own| own == name || !is_any(&Expr::Leaf(name.clone())));
        own.map(Expr::Leaf).or(product.filter(|_| is_product)).or(Some(Expr::Leaf(name.clone())))
    });
    split.unwrap_or_else(|| expr.clone())
}

impl Resolver<'_> {
    /// `left` is about `binding`, and `right` is as the statement has it.
    pub(super) fn beside(
        &self,
        binding: &Binding,
        left: Term,
        relation: Relation,
        right: &Expr,
    ) -> Vec<Rule> {
        let ways = self.ways(&[&with_products(right, &self.layout.bindings)], Some(binding));
        ways.into_iter()
            .flatten()
            .map(|mut terms| Rule::Compare(left.clone(), relation, terms.remove(0)))
            .collect()
    }

    pub(super) fn compare(
        &self,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Option<Vec<Rule>> {
        let sides = [left, right].map(|side| with_products(side, &self.layout.bindings));
        let names = [sides[0].leaves(), sides[1].leaves()].concat();
        let is_an_index = |name: &&Name| {
            is_any(&Expr::Leaf((*name).clone())) && find(&self.layout.bindings, name).is_empty()
        };
        // Such as 1 <= i <= n.
        let is_of_rows =
            names.iter().any(|it| it.indexes.len() > 1 || it.indexes.iter().any(is_any));
        let is_large = sides.iter().filter_map(Expr::constant).any(|it| it > GREATEST_INDEX);
        if names.is_empty() || (names.iter().any(is_an_index) && !is_of_rows && !is_large) {
            return Some(Vec::new());
        }
        let letters = BTreeSet::from_iter(
            names
                .iter()
                .filter_map(|it| it.indexes.first().filter(|it| is_any(it))?.name())
                .map(|it| &it.base),
        );
        if letters.len() > 1 && relation == Relation::Unequal {
            return None;
        }
        if let Some(rule) = self
            .digits(&sides[0], relation, &sides[1])
            .or_else(|| self.digits(&sides[1], relation.mirrored(), &sides[0]))
        {
            return Some(vec![rule]);
        }
        let rules = self.ways(&[&sides[0], &sides[1]], None)?.into_iter().map(|sides| {
            let [left, right] =
                <[Term; 2]>::try_from(sides).ok().filter(|[left, right]| left != right)?;
            let is_a_character = term::calls(&left, &["at"])
                && term::ids(&left).first().is_some_and(|&id| self.measure_is_length(id));
            Some(match right.constant().filter(|_| is_a_character) {
                Some(digit) => Rule::Holds(Term::Call(
                    relation.sign(),
                    vec![left, Term::Leaf(Atom::Text(digit.to_string()))],
                )),
                None => Rule::Compare(left, relation, right),
            })
        });
        rules.collect::<Option<Vec<_>>>().filter(|rules| !rules.is_empty())
    }

    /// A bound of each character of a word, such as `1 <= d_i`.
    fn digits(&self, name: &Expr, relation: Relation, limit: &Expr) -> Option<Rule> {
        let name = name
            .name()
            .filter(|name| !name.indexes.is_empty() && name.indexes.iter().all(is_any))?;
        let (word, limit) = (
            *find(&self.layout.bindings, name).first().filter(|it| it.characters.is_some())?,
            limit.constant()?,
        );
        let step = i128::from(relation.is_strict());
        let digits = if relation.is_rising() { 0..=limit - step } else { limit + step..=9 };
        let class = (b'0'..=b'9').filter(|digit| digits.contains(&i128::from(digit - b'0')));
        (relation.is_rising() || relation.is_falling())
            .then(|| Rule::Alphabet(word.id, class.collect()))
    }

    /// The formulas over fields, once for each branch or member of a family that their names may mean.
    pub(super) fn ways(
        &self,
        exprs: &[&Expr],
        subject: Option<&Binding>,
    ) -> Option<Vec<Vec<Term>>> {
        let mut names = Vec::<&Name>::new();
        for name in exprs.iter().flat_map(|expr| expr.leaves()) {
            names.extend(
                (!names.contains(&name) && !find(&self.layout.bindings, name).is_empty())
                    .then_some(name),
            );
        }
        let mut ways = vec![Vec::<&Binding>::new()];
        for name in &names {
            let mut found = find(&self.layout.bindings, name);
            if found.iter().any(|it| Some(it.line) == self.line) {
                found.retain(|it| Some(it.line) == self.line);
            }
            let goes_with = |one: &Binding, other: &Binding| {
                let index = |it: &Binding| {
                    it.name.as_ref().and_then(|name| name.indexes.first()?.constant())
                };
                let are_apart = |a: Option<_>, b: Option<_>| a.is_some() && b.is_some() && a != b;
                let is_family = found.len() > 1 && name.indexes.iter().any(is_any);
                let is_elsewhere = found.len() > 1
                    && found.iter().any(|it| {
                        it.branch == other.branch
                            && self.field(it).within == self.field(other).within
                    })
                    && (one.branch != other.branch
                        || self.field(one).within != self.field(other).within);
                let is_another_branch =
                    one.branch.is_some() && other.branch.is_some() && one.branch != other.branch;
                !(is_elsewhere
                    || is_another_branch
                    || is_family && are_apart(index(one), index(other)))
            };
            let longer = ways.iter().flat_map(|way| {
                let fits = found.iter().filter(|one| {
                    way.iter().copied().chain(subject).all(|other| goes_with(one, other))
                });
                fits.map(|one| [&way[..], &[*one]].concat())
            });
            ways = longer.take(MOST_WAYS).collect();
        }
        let terms = ways.iter().map(|way| {
            let rows = way
                .iter()
                .copied()
                .chain(subject)
                .filter(|it| self.has_rows(it))
                .max_by_key(|it| it.id);
            let mut leaf = |name: &Name| match names.iter().position(|own| *own == name) {
                Some(at) => self.reference(name, way[at]),
                None if is_any(&Expr::Leaf(name.clone())) => {
                    Some(term::field(self.field(rows?).within?).plus(rows?.first? - 1))
                }
                None => None,
            };
            exprs.iter().map(|expr| self.typed(expr.try_map(&mut leaf)?)).collect()
        });
        terms.collect()
    }

    /// All of a field, or the one element of it that `name` picks.
    fn reference(&self, name: &Name, binding: &Binding) -> Option<Term> {
        let is_whole = binding.name.as_ref() == Some(name)
            || name.indexes.iter().all(is_any)
            || binding.first.is_none() && binding.characters.is_none();
        match &name.indexes[..] {
            _ if binding.is_length => Some(self.measure(binding.id)),
            _ if is_whole => Some(term::field(binding.id)),
            indexes
                if indexes.len()
                    <= usize::from(self.has_rows(binding))
                        + usize::from(!self.is_number(binding)) =>
            {
                let mut parts = vec![term::field(binding.id)];
                for index in indexes {
                    let index = index.try_map(&mut |name| {
                        Some(term::field(find(&self.layout.bindings, name).first()?.id))
                    })?;
                    parts.push(index.plus(1 - binding.first.unwrap_or(1)));
                }
                Some(Term::Call("at", parts))
            }
            _ => None,
        }
    }

    /// With bars around text as its length, and no sum of what has one value.
    fn typed(&self, term: Term) -> Option<Term> {
        let is_text =
            |it: &Term| matches!(it, Term::Leaf(Atom::Field(id)) if self.measure_is_length(*id));
        Some(match term {
            Term::Call("tuple" | "set" | "range" | "dots", _) => return None,
            Term::Call("abs", parts) if parts.iter().all(is_text) => Term::Call("len", parts),
            Term::Call(sum @ ("sum" | "total"), parts) if parts.iter().all(is_text) => {
                Term::Call(sum, vec![Term::Call("len", parts)])
            }
            Term::Call(function, parts) => Term::Call(
                function,
                parts.into_iter().map(|it| self.typed(it)).collect::<Option<_>>()?,
            ),
            Term::Binary(sign, left, right) => {
                Term::binary(sign, self.typed(*left)?, self.typed(*right)?)
            }
            other => other,
        })
    }

    fn measure_is_length(&self, id: Id) -> bool {
        self.format
            .fields
            .get(&id)
            .is_some_and(|field| !matches!(field.kind, Kind::Number { .. } | Kind::Passes))
    }
}
