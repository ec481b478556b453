//! From a statement's claims about names to rules about fields.

use std::collections::BTreeSet;

use hardcase_statement::{Claim, Expr, Fact, GraphFact, Name, Relation, Statement};

use super::binding::{Binding, Layout, find, is_any};
use crate::model::{Field, Kind, Model, Promise};
use crate::shape::{Id, Node, Passes};
use crate::table::Table;
use crate::term::{self, Atom, Term};

const MOST_RULES: usize = 400;
/// Of the ways in which the names of one formula may be fields.
const MOST_WAYS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    Compare(Term, Relation, Term),
    Holds(Term),
    Promise(Promise),
    Permutation(Id),
    Words(Id, Vec<String>),
    Alphabet(Id, BTreeSet<u8>),
    FreePlaces(Id),
    Graph(GraphFact),
}

#[derive(Clone, Debug)]
pub struct Stated {
    pub rule: Rule,
    pub sentence: Option<usize>,
    pub is_firm: bool,
}

/// The fields that a claim names, or with no names, those on its line or else all.
pub fn subjects<'l>(claim: &Claim, layout: &'l Layout) -> Vec<&'l Binding> {
    let is_on = |line| layout.bindings.iter().any(|it| it.line == line);
    let line = claim.line.filter(|&line| is_on(line));
    if claim.names.is_empty() {
        return layout
            .bindings
            .iter()
            .filter(|it| !it.is_length && line.is_none_or(|line| it.line == line))
            .collect();
    }
    let names =
        claim.names.iter().map(|name| with_products(&Expr::Leaf(name.clone()), &layout.bindings));
    names.filter_map(|name| Some(find(&layout.bindings, name.name()?))).flatten().collect()
}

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

struct Resolver<'a> {
    layout: &'a Layout,
    model: &'a Model,
    table: &'a Table<'a>,
    /// That of the claim in hand.
    line: Option<usize>,
}

/// The rules, the firm ones first, and the sentences with a claim that fits no field.
pub fn resolve(
    statement: &Statement,
    layout: &Layout,
    model: &Model,
    table: &Table,
) -> (Vec<Stated>, BTreeSet<usize>) {
    let mut resolver = Resolver { layout, model, table, line: None };
    let (mut rules, mut unresolved) = (Vec::<Stated>::new(), BTreeSet::new());
    for binding in &layout.bindings {
        let Some(Some(length)) = &binding.characters else { continue };
        let own = resolver.beside(binding, resolver.measure(binding.id), Relation::Equal, length);
        rules.extend(own.into_iter().map(|rule| Stated { rule, sentence: None, is_firm: true }));
    }
    for claim in &statement.claims {
        resolver.line = claim.line;
        let is_binding = statement.sentences[claim.sentence].is_binding;
        let is_of_the_input = match &claim.fact {
            _ if is_binding => true,
            Fact::Compare(_, relation, _) | Fact::Value(relation, _)
                if *relation == Relation::Equal =>
            {
                false
            }
            Fact::Remainder { .. } | Fact::Cases(..) | Fact::Occurs(..) => false,
            Fact::Compare(..) | Fact::Graph(_) | Fact::Alphabet(_) => true,
            // As in "numbered from 1 to n".
            Fact::Value(_, last) if !last.leaves().is_empty() => {
                statement.sentences[claim.sentence].text.contains("numbered")
            }
            Fact::Order(_) | Fact::Distinct | Fact::DistinctTogether => {
                !claim.names.is_empty()
                    && statement.sentences[claim.sentence].text.contains("given")
            }
            _ => !claim.names.is_empty(),
        };
        match resolver.rules(claim).filter(|_| is_of_the_input) {
            Some(found) => {
                // With no name, it is unclear which values of a row are distinct.
                let is_a_pair = |rule: &Rule| matches!(rule, Rule::Promise(Promise::Distinct(ids)) if ids.len() > 1);
                let is_unclear = claim.fact == Fact::Distinct && found.iter().any(is_a_pair);
                unresolved.extend(is_unclear.then_some(claim.sentence));
                let found = found.into_iter().filter(|rule| {
                    rules.iter().all(|own| own.rule != *rule || (claim.is_firm && !own.is_firm))
                });
                let found = Vec::from_iter(found);
                rules.extend(found.into_iter().map(|rule| Stated {
                    rule,
                    sentence: Some(claim.sentence),
                    is_firm: claim.is_firm,
                }));
            }
            None => {
                let is_a_promise = matches!(
                    claim.fact,
                    Fact::Magnitude(..)
                        | Fact::Distinct
                        | Fact::DistinctTogether
                        | Fact::Order(_)
                        | Fact::Prime
                        | Fact::Remainder { .. }
                        | Fact::Occurs(..)
                        | Fact::Total(..)
                        | Fact::Value(Relation::AtMost, _)
                        | Fact::Length(Relation::AtMost, _)
                );
                unresolved.extend(
                    (is_binding && (claim.is_firm || is_a_promise)).then_some(claim.sentence),
                );
            }
        }
        if rules.len() > MOST_RULES {
            rules.truncate(MOST_RULES);
            unresolved.insert(claim.sentence);
        }
    }
    rules.sort_by_key(|rule| !rule.is_firm);
    (rules, unresolved)
}

impl Resolver<'_> {
    fn field(&self, binding: &Binding) -> &Field {
        &self.model.fields[&binding.id]
    }

    fn is_number(&self, binding: &Binding) -> bool {
        matches!(self.field(binding).kind, Kind::Number { .. })
    }

    /// Its value, or its length.
    fn measure(&self, id: Id) -> Term {
        match self.model.fields[&id].kind {
            Kind::Number { .. } | Kind::Passes => term::field(id),
            _ => Term::Call("len", vec![term::field(id)]),
        }
    }

    /// Whether it has rows of its own, and not only a value in each case.
    fn has_rows(&self, binding: &Binding) -> bool {
        let is_case = |within| {
            self.model.row(within).iter().any(|id| self.model.fields[id].is_size)
                || self.cases() == Some(within)
                    && binding.name.as_ref().is_none_or(|it| it.indexes.is_empty())
        };
        self.field(binding).within.is_some_and(|within| !is_case(within))
    }

    /// The loop that ends the input, after at most its own count.
    fn cases(&self) -> Option<Id> {
        match &self.model.nodes[..] {
            [Node::Repeat { id, passes: Passes::Open(_), .. }] => Some(*id),
            [Node::Line(_), Node::Repeat { id, body, .. }] if body.len() > 1 => Some(*id),
            _ => None,
        }
    }

    fn rules(&self, claim: &Claim) -> Option<Vec<Rule>> {
        let named = subjects(claim, self.layout);
        let on_line = Claim { names: Vec::new(), ..claim.clone() };
        // "A string of letters" may follow the name of its length.
        let suitable = |suits: &dyn Fn(&Binding) -> bool| {
            let lists = [named.clone(), subjects(&on_line, self.layout)]
                .into_iter()
                .take(1 + usize::from(claim.line.is_some()));
            lists
                .map(|list| Vec::from_iter(list.into_iter().filter(|it| suits(it))))
                .find(|list| !list.is_empty())
        };
        let texts = || suitable(&|it| !self.is_number(it));
        let numbers = || {
            let is_meant = |it: &&&Binding| {
                self.is_number(it)
                    && (!claim.names.is_empty() || claim.line.is_some() || !self.field(it).is_size)
            };
            Some(Vec::from_iter(named.iter().filter(is_meant).copied()))
                .filter(|list| !list.is_empty())
        };
        let each = |list: Vec<&Binding>, left: &dyn Fn(Id) -> Term, relation, right: &Expr| {
            let rules = list.iter().flat_map(|it| self.beside(it, left(it.id), relation, right));
            Some(Vec::from_iter(rules)).filter(|rules| !rules.is_empty())
        };
        let call = |function| move |id| Term::Call(function, vec![self.measure(id)]);
        match &claim.fact {
            Fact::Compare(left, relation, right) => self.compare(left, *relation, right),
            Fact::Holds(promise) => {
                let ways = self.ways(&[&with_products(promise, &self.layout.bindings)], None)?;
                Some(ways.into_iter().flatten().map(Rule::Holds).collect())
            }
            // A number whose digits are counted is text.
            Fact::Value(Relation::Greater | Relation::AtLeast, zero)
                if numbers().is_none() && zero.constant() == Some(0) =>
            {
                Some(Vec::new())
            }
            Fact::Value(relation, value)
                if !named.is_empty() && named.iter().all(|it| it.is_length) =>
            {
                each(named.clone(), &|id| self.measure(id), *relation, value)
            }
            Fact::Value(relation, value) => each(numbers()?, &term::field, *relation, value),
            Fact::Magnitude(relation, value) => {
                // "All numbers" may take in some that are never negative.
                let all = numbers()?;
                let is_signed = |it: &Binding| {
                    !claim.names.is_empty()
                        || all.iter().any(|own| {
                            self.field(own).line == self.field(it).line
                                && self.field(own).low.seen < 0
                        })
                };
                let (signed, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| is_signed(it));
                let rules = [
                    each(signed, &call("abs"), *relation, value),
                    each(others, &term::field, *relation, value),
                ];
                Some(rules.into_iter().flatten().flatten().collect())
            }
            Fact::Length(relation, value) => match texts() {
                Some(texts) => each(texts, &|id| self.measure(id), *relation, value),
                // That of a list is in the layout.
                None => named.iter().any(|it| self.has_rows(it)).then(Vec::new),
            },
            Fact::Total(relation, value) => each(
                texts().or_else(|| suitable(&|it| self.field(it).is_size && it.first.is_some()))?,
                &call("total"),
                *relation,
                value,
            ),
            Fact::Remainder { of, is } => {
                let rest = |id| Term::binary('%', self.measure(id), Term::integer(*of));
                each(
                    numbers().or_else(|| texts().filter(|_| !claim.names.is_empty()))?,
                    &rest,
                    Relation::Equal,
                    &Expr::integer(*is),
                )
            }
            Fact::Occurs(mark, relation, count) => {
                let times = |id| {
                    let binding = self.layout.bindings.iter().find(|it| it.id == id);
                    let is_of_each = claim.names.iter().any(|name| name.indexes.len() == 1);
                    let is_a_grid = !is_of_each && binding.is_some_and(|it| self.has_rows(it));
                    let parts = vec![term::field(id), Term::Leaf(Atom::Text(mark.clone()))];
                    Term::Call(if is_a_grid { "occurrences" } else { "count" }, parts)
                };
                each(texts()?, &times, *relation, count)
            }
            Fact::Prime => {
                Some(numbers()?.into_iter().map(|it| Rule::Holds(call("prime")(it.id))).collect())
            }
            Fact::Cases(relation, count) => {
                let id = self.cases().or_else(|| {
                    self.model.fields.iter().find(|it| it.1.kind == Kind::Passes).map(|it| *it.0)
                })?;
                let id = self.model.counts.get(&id).map_or(Some(id), |count| count.ids().next())?;
                Some(vec![Rule::Compare(
                    term::field(id),
                    *relation,
                    Term::integer(count.constant()?),
                )])
            }
            Fact::Order(relation) => {
                let rows = suitable(&|it| self.has_rows(it) && self.is_number(it))?;
                let rules = rows.into_iter().take(claim.names.len().max(1)).flat_map(|it| {
                    let order = if relation.is_rising() {
                        Promise::Sorted(it.id)
                    } else {
                        Promise::Descending(it.id)
                    };
                    [Some(order), relation.is_strict().then(|| Promise::Distinct(vec![it.id]))]
                });
                (relation.is_rising() || relation.is_falling())
                    .then(|| rules.flatten().map(Rule::Promise).collect())
            }
            Fact::Distinct | Fact::DistinctTogether => {
                self.distinct(claim, suitable(&|it| self.has_rows(it)), &named)
            }
            Fact::Permutation => {
                let is_a_list = |it: &Binding| {
                    self.field(it).is_element
                        || (!claim.names.is_empty() && named.iter().any(|own| own.id == it.id))
                };
                let rows = suitable(&|it| {
                    self.has_rows(it) && self.field(it).is_integer() && is_a_list(it)
                })?;
                Some(rows.into_iter().map(|it| Rule::Permutation(it.id)).collect())
            }
            Fact::Alphabet(class) => {
                // A list of digits may be described as a string of them is.
                let list = texts().or_else(|| {
                    suitable(&|it| self.has_rows(it)).filter(|_| !claim.names.is_empty())
                })?;
                let words = Vec::from_iter(class.iter().map(|&one| char::from(one).to_string()));
                let fits = |it: &&Binding| {
                    self.table
                        .column(it.id)
                        .iter()
                        .all(|cell| cell.text.bytes().all(|one| class.contains(&one)))
                };
                let list = if claim.names.is_empty() {
                    list.into_iter().filter(fits).collect()
                } else {
                    list
                };
                let rules = list.into_iter().flat_map(|it| match self.is_number(it) {
                    true => self.one_of(it, &words),
                    false => vec![Rule::Alphabet(it.id, class.clone())],
                });
                Some(Vec::from_iter(rules)).filter(|rules| !rules.is_empty())
            }
            Fact::OneOf(words) if let [word] = &words[..] => {
                let cells =
                    claim.names.iter().map(|name| self.ways(&[&Expr::Leaf(name.clone())], None));
                let cells = cells.collect::<Option<Vec<_>>>()?.into_iter().flatten().flatten();
                Some(
                    cells
                        .map(|cell| {
                            Rule::Holds(Term::Call(
                                "==",
                                vec![cell, Term::Leaf(Atom::Text(word.clone()))],
                            ))
                        })
                        .collect(),
                )
            }
            Fact::OneOf(words) => {
                let fits = |it: &Binding| {
                    self.table
                        .column(it.id)
                        .iter()
                        .all(|cell| words.iter().any(|word| cell.text.contains(&**word)))
                };
                Some(suitable(&fits)?.into_iter().flat_map(|it| self.one_of(it, words)).collect())
            }
            Fact::Places { is_exact, .. } => {
                let decimals = named.iter().filter(|it| {
                    !is_exact && matches!(self.field(it).kind, Kind::Number { places: 1.. })
                });
                Some(decimals.map(|it| Rule::FreePlaces(it.id)).collect())
            }
            Fact::Exists(kind) => {
                let all = Vec::from_iter(self.layout.bindings.iter().filter(|it| !it.is_length));
                let meant = Some(named.clone()).filter(|it| {
                    !claim.names.is_empty() && it.iter().any(|it| !self.field(it).is_size)
                });
                Some(
                    meant
                        .unwrap_or(all)
                        .into_iter()
                        .flat_map(|it| self.existences(it, kind.as_deref()))
                        .map(Rule::Holds)
                        .collect(),
                )
            }
            Fact::Graph(fact) => Some(vec![Rule::Graph(*fact)]),
        }
    }

    /// What "at least one" may mean of a field. The tests veto most of these.
    fn existences(&self, binding: &Binding, kind: Option<&str>) -> Vec<Term> {
        const FEW: usize = 4;
        let (field, own) = (self.field(binding), || term::field(binding.id));
        let compare = |left, sign, right| Term::Call(sign, vec![left, Term::integer(right)]);
        let any = |test| Term::Call("any", vec![test]);
        match (&field.kind, kind) {
            (Kind::Text { class, .. }, _) if class.len() <= FEW && field.high.seen > 1 => {
                let count = if self.has_rows(binding) { "occurrences" } else { "count" };
                let marks =
                    class.iter().map(|&mark| Term::Leaf(Atom::Text(char::from(mark).into())));
                marks.map(|mark| compare(Term::Call(count, vec![own(), mark]), ">=", 1)).collect()
            }
            _ if !field.is_integer() || !self.has_rows(binding) || field.in_branch => Vec::new(),
            (_, Some(parity @ ("even" | "odd"))) => {
                vec![any(compare(
                    Term::binary('%', own(), Term::integer(2)),
                    "==",
                    (parity == "odd").into(),
                ))]
            }
            (_, Some("equal" | "same")) => vec![Term::Call(
                "<",
                ["least", "greatest"].map(|end| Term::Call(end, vec![own()])).into(),
            )],
            (_, Some(_)) => vec![any(compare(own(), ">", 0))],
            _ if field.low.seen >= 0
                && field.high.seen < FEW as i128
                && !field.is_element
                && field.line == binding.id =>
            {
                (field.low.seen..=field.high.seen)
                    .map(|value| any(compare(own(), "==", value)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn one_of(&self, binding: &Binding, words: &[String]) -> Vec<Rule> {
        let id = binding.id;
        let numbers =
            words.iter().map(|word| word.parse::<i128>().ok()).collect::<Option<BTreeSet<_>>>();
        let ends = numbers.as_ref().and_then(|all| Some((*all.first()?, *all.last()?, all.len())));
        let is_longer = self.table.column(id).iter().any(|cell| cell.text.len() > 1)
            || binding.characters.is_some();
        match ends.filter(|_| self.is_number(binding)) {
            Some((least, most, count)) if most.abs_diff(least) < count as u128 => {
                let ends = [(Relation::AtLeast, least), (Relation::AtMost, most)];
                ends.map(|(relation, end)| {
                    Rule::Compare(term::field(id), relation, Term::integer(end))
                })
                .into()
            }
            None if is_longer && words.iter().all(|word| word.len() == 1) => {
                vec![Rule::Alphabet(id, words.concat().bytes().collect())]
            }
            _ => vec![Rule::Words(id, words.to_vec())],
        }
    }

    fn distinct(
        &self,
        claim: &Claim,
        rows: Option<Vec<&Binding>>,
        named: &[&Binding],
    ) -> Option<Vec<Rule>> {
        let is_together = claim.fact == Fact::DistinctTogether;
        let is_a_row = |it: &&Binding| self.has_rows(it);
        let are_singles = named.len() > 1
            && !claim.names.is_empty()
            && !is_together
            && (!named.iter().any(is_a_row)
                || (claim.line.is_some() && named.iter().all(|it| !self.field(it).is_element)));
        if are_singles {
            let pairs = named
                .iter()
                .enumerate()
                .flat_map(|(at, one)| named[..at].iter().map(move |other| (other.id, one.id)));
            return Some(
                pairs
                    .map(|(a, b)| Rule::Compare(term::field(a), Relation::Unequal, term::field(b)))
                    .collect(),
            );
        }
        let rows = rows?;
        let is_nameless = claim.names.is_empty();
        let groups = rows.chunk_by(|a, b| {
            (is_together || is_nameless) && self.field(a).within == self.field(b).within
        });
        // With no names it is about what a row starts with: a name, or a point or a pair.
        let most = if !is_nameless {
            usize::MAX
        } else if self.is_number(rows[0]) {
            2
        } else {
            1
        };
        let rules = groups.map(|group| {
            Rule::Promise(Promise::Distinct(group.iter().take(most).map(|it| it.id).collect()))
        });
        Some(rules.collect())
    }

    /// `left` is about `binding`, and `right` is as the statement has it.
    fn beside(&self, binding: &Binding, left: Term, relation: Relation, right: &Expr) -> Vec<Rule> {
        let ways = self.ways(&[&with_products(right, &self.layout.bindings)], Some(binding));
        ways.into_iter()
            .flatten()
            .map(|mut terms| Rule::Compare(left.clone(), relation, terms.remove(0)))
            .collect()
    }

    fn compare(&self, left: &Expr, relation: Relation, right: &Expr) -> Option<Vec<Rule>> {
        let sides = [left, right].map(|side| with_products(side, &self.layout.bindings));
        let names = [sides[0].leaves(), sides[1].leaves()].concat();
        let is_an_index = |name: &&Name| {
            is_any(&Expr::Leaf((*name).clone())) && find(&self.layout.bindings, name).is_empty()
        };
        // Such as 1 <= i <= n.
        if names.is_empty()
            || (names.iter().any(is_an_index)
                && names.iter().all(|it| {
                    it.indexes.len() < 2
                        && (it.indexes.is_empty() || !it.indexes.iter().any(is_any))
                }))
        {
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
            let is_a_character = matches!(&left, Term::Call("at", parts) if term::measured(&parts[0]).is_some_and(|id| self.measure_is_length(id)));
            Some(match right.constant().filter(|_| is_a_character) {
                Some(digit) => Rule::Holds(Term::Call(relation.sign(), vec![left, Term::Leaf(Atom::Text(digit.to_string()))])),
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
    fn ways(&self, exprs: &[&Expr], subject: Option<&Binding>) -> Option<Vec<Vec<Term>>> {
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
        self.model
            .fields
            .get(&id)
            .is_some_and(|field| !matches!(field.kind, Kind::Number { .. } | Kind::Passes))
    }
}
