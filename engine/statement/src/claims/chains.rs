//! Claims that are written as formulas.

use super::{Fact, Reading};
use crate::formula::{Chain, Expr, Name, Relation, without_dots};
use crate::sentence::Piece;

impl Reading<'_> {
    /// "a = -1 or 1 <= a <= n".
    fn alternatives(&mut self) {
        for taken in self.find(regex!(r"^ *(?:either )?R\d+(?: ,? ?or R\d+)+")) {
            let chains = taken.groups[0].split(' ').filter_map(|word| self.clause.piece(word));
            let each = chains.map(|piece| match piece {
                Piece::Chain(Some(chain)) => facts(chain),
                _ => None,
            });
            let Some(each) = each.collect::<Option<Vec<_>>>() else { continue };
            let comparison = |(fact, _): &(Fact, _)| match fact {
                Fact::Compare(left, relation, right) => {
                    Some(Expr::Call(relation.sign(), vec![left.clone(), right.clone()]))
                }
                _ => None,
            };
            let all = each.iter().map(|facts| {
                Some(Expr::Call("and", facts.iter().map(comparison).collect::<Option<_>>()?))
            });
            let Some(all) = all.collect() else { continue };
            self.blank(taken.start, taken.end);
            self.found.push((Fact::Holds(Expr::Call("or", all)), Vec::new(), true));
            let bounds = each
                .into_iter()
                .flatten()
                .filter(|(fact, _)| !matches!(fact, Fact::Compare(_, Relation::Equal, _)));
            self.found.extend(bounds.map(|(fact, names)| (fact, names, false)));
        }
    }

    /// Reads each relation, and says whether the sentence has a condition.
    pub(super) fn chains(&mut self) -> bool {
        let is_of_indexes = |word: &str| match self.clause.piece(word) {
            Some(Piece::Chain(Some(chain))) => is_of_indexes(chain),
            _ => false,
        };
        // "if i != j" and "for all 1 <= i <= n" only say which rows are meant.
        for taken in self.find(regex!(
            r"(?:\b(?:if|when|whenever|for (?:all|each|every|any)|for|such that) )?(?:\( )?
            (R\d+)(?: \))?(?: , then)?"
        )) {
            if is_of_indexes(&taken.groups[1]) {
                self.blank(taken.start, taken.end);
            }
        }
        self.alternatives();
        let condition = regex!(
            r"\b(?:if|when|unless|either|otherwise|some|exists?|not hold|neither|except
            |not the case|not necessarily|may (?:not )?(?:be|contain|have)|might
            |(?:one|first|second|third) (?:type|kind|format))\b|R\d+ or\b|\bor R\d+|\bno .*R\d"
        );
        let is_conditional = condition.is_match(&self.rest);
        // A bound for one kind of query is for the names that only it has.
        let is_of_queries = regex!(r"\b(?:type|kind|format)\b").is_match(&self.rest);
        for taken in self.find(regex!(r"R\d+")) {
            let before = &self.rest[..taken.start];
            let is_aside = before.matches('(').count() > before.matches(')').count();
            let has_choice = regex!(r"^ or R|^ if\b").is_match(&self.rest[taken.end..])
                || before.ends_with("or ");
            let is_firm = !is_conditional || (is_aside && !has_choice);
            let facts = match self.clause.piece(&taken.groups[0]) {
                Some(Piece::Chain(Some(chain))) => facts(chain),
                _ => None,
            };
            // A condition such as "if t = 1" promises nothing itself.
            let is_a_test = regex!(r"\b(?:if|when|unless) $").is_match(before)
                || regex!(r"^ (?:means|indicat|denot|repres|stands)")
                    .is_match(&self.rest[taken.end..])
                    && !is_aside
                    && facts.as_ref().is_some_and(|it| {
                        it.len() == 1 && matches!(it[0].0, Fact::Compare(_, Relation::Equal, _))
                    });
            self.has_failed |= !is_a_test && (facts.is_none() || !(is_firm || is_of_queries));
            let is_a_bound = |fact: &Fact| match fact {
                Fact::Compare(_, relation, _) => relation.is_rising() || relation.is_falling(),
                _ => false,
            };
            let facts = facts
                .into_iter()
                .flatten()
                .filter(|(fact, _)| is_firm || (!is_a_test && is_a_bound(fact)));
            self.found.extend(facts.map(|(fact, names)| (fact, names, is_firm)));
        }
        self.take(regex!(r"\((?: *(?:R\d+|[,;]|and))* *\)|R\d+"));
        if is_of_queries && !self.found.is_empty() {
            self.take(regex!(r"\b(?:if|or)\b"));
        }
        is_conditional
    }
}

fn is_index(name: &Name) -> bool {
    name.indexes.is_empty() && ["i", "j"].contains(&&*name.base)
}

/// Such as `1 <= i < j <= n`. A query's own `i` has a bound like that, so it is read all the same.
fn is_of_indexes(chain: &Chain) -> bool {
    let names = Vec::from_iter(chain.groups.iter().flatten().flat_map(Expr::leaves));
    let indexes = names.iter().filter(|name| is_index(name)).count();
    let is_a_query = indexes == 1 && chain.relations.len() == 2;
    indexes > 0 && !is_a_query && names.iter().all(|name| name.indexes.is_empty())
}

type Found = Vec<(Fact, Vec<Name>)>;

fn facts(chain: &Chain) -> Option<Found> {
    let (mut chain, mut found) = (chain.clone(), Vec::new());
    while let Some(at) =
        chain.groups.iter().position(|group| matches!(&group[..], [it] if it.is_dots()))
    {
        found.extend(collapse(&mut chain, at)?);
    }
    let groups =
        chain.groups.iter().map(|group| without_dots(group)).collect::<Option<Vec<_>>>()?;
    for (at, &relation) in chain.relations.iter().enumerate() {
        if let ([Expr::Leaf(name)], Relation::Equal, values @ [_, _, ..]) =
            (&groups[at][..], relation, &groups[at + 1][..])
        {
            found.extend(member(name, &Expr::Call("set", values.to_vec()))?);
            continue;
        }
        for left in &groups[at] {
            for right in &groups[at + 1] {
                found.extend(pair(left, relation, right)?);
            }
        }
        // In `0 <= u != v < n` both bounds are for both.
        if relation == Relation::Unequal && at > 0 && at + 1 < chain.relations.len() {
            let [low, u, v, high] = [at - 1, at, at + 1, at + 2].map(|at| &groups[at][0]);
            found.extend(pair(low, chain.relations[at - 1], v)?);
            found.extend(pair(u, chain.relations[at + 1], high)?);
        }
    }
    Some(found)
}

/// Puts `a_i` for `a_1 < a_2 < ... < a_n`, whose dots are at `at`.
fn collapse(chain: &mut Chain, at: usize) -> Option<Found> {
    let name = |at: usize| chain.groups.get(at)?.first()?.name();
    let base = &name(at.checked_sub(1)?)?.base;
    let is_member = |&at: &usize| name(at).is_some_and(|name| name.base == *base);
    let start = (0..at).rev().take_while(is_member).last()?;
    let end = (at + 1..chain.groups.len()).take_while(is_member).last()?;
    let (first, last) = (name(start)?.clone(), name(end)?.clone());
    let (any, relation) = (first.spanning(&last)?.0, chain.relations[at]);
    let mut found = vec![(Fact::Order(relation), vec![any.clone()])];
    // `0 = a_1 < ...` is about the first alone, and a bound of the rest.
    for (beside, other, own) in
        [(start.checked_sub(1), start.wrapping_sub(1), first), (Some(end), end + 1, last)]
    {
        if let Some(equal) =
            beside.and_then(|at| chain.relations.get_mut(at)).filter(|it| **it == Relation::Equal)
        {
            *equal = if relation.is_rising() { Relation::AtMost } else { Relation::AtLeast };
            found.push((
                Fact::Compare(Expr::Leaf(own), Relation::Equal, chain.groups[other][0].clone()),
                Vec::new(),
            ));
        }
    }
    chain.groups.splice(start..=end, [vec![Expr::Leaf(any)]]);
    chain.relations.drain(start..end);
    Some(found)
}

fn members(expr: &Expr) -> Option<Vec<Name>> {
    match expr {
        Expr::Call("tuple" | "set", parts) => {
            parts.iter().map(|part| part.name().cloned()).collect()
        }
        _ => Some(vec![expr.name()?.clone()]),
    }
}

fn pair(left: &Expr, relation: Relation, right: &Expr) -> Option<Found> {
    if relation == Relation::In {
        return member(left.name()?, right);
    }
    if let (Some(ones), Some(others)) = (members(left), members(right))
        && ones.len() == others.len()
        && ones.iter().zip(&others).all(|(one, other)| one.base == other.base)
        && let Some((_, one, other)) = ones[0].spanning(&others[0])
    {
        let are_any = [&one, &other]
            .iter()
            .all(|index| index.name().is_some_and(|it| "ijkl".contains(&it.base)));
        if are_any && relation == Relation::Unequal {
            return Some(vec![(Fact::DistinctTogether, ones)]);
        } else if one.clone().plus(1) == other && one.constant().is_none() {
            return Some(vec![(Fact::Order(relation), vec![ones[0].spanning(&others[0])?.0])]);
        } else if other.plus(1) == one && one.constant().is_none() {
            return Some(vec![(
                Fact::Order(relation.mirrored()),
                vec![ones[0].spanning(&others[0])?.0],
            )]);
        }
    }
    if let (Expr::Call("tuple", ones), Relation::Unequal, Expr::Call("tuple", others)) =
        (left, relation, right)
    {
        let pairs = ones
            .iter()
            .zip(others)
            .map(|(one, other)| Expr::Call("!=", vec![one.clone(), other.clone()]));
        return Some(vec![(Fact::Holds(Expr::Call("or", pairs.collect())), Vec::new())]);
    }
    Some(vec![(Fact::Compare(left.clone(), relation, right.clone()), Vec::new())])
}

/// `name` is in a set or a range.
pub(super) fn member(name: &Name, set: &Expr) -> Option<Found> {
    let Expr::Call(kind @ ("set" | "range"), values) = set else { return None };
    let facts = if *kind == "range" || values.iter().any(Expr::is_dots) {
        vec![
            Fact::Value(Relation::AtLeast, values.first()?.clone()),
            Fact::Value(Relation::AtMost, values.last()?.clone()),
        ]
    } else {
        vec![Fact::OneOf(values.iter().map(word).collect::<Option<_>>()?)]
    };
    Some(facts.into_iter().map(|fact| (fact, vec![name.clone()])).collect())
}

/// A number or a letter, as it stands in the input.
pub(super) fn word(value: &Expr) -> Option<String> {
    let letter =
        || value.name().filter(|name| name.indexes.is_empty()).map(|name| name.base.clone());
    value.constant().map(|value| value.to_string()).or_else(letter)
}
