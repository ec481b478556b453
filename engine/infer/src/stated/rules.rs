//! From a statement's claims about names to rules about fields.

use std::collections::BTreeSet;

use hardcase_statement::{Claim, Expr, Fact, GraphFact, Relation, Statement};

use super::binding::{Binding, Layout, find};
use super::terms::with_products;
use crate::format::{Field, Format, Kind, Promise};
use crate::shape::{Id, Node, Passes};
use crate::table::Table;
use crate::term::{self, Atom, Term};

const MOST_RULES: usize = 400;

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

pub(super) struct Resolver<'a> {
    pub layout: &'a Layout,
    pub format: &'a Format,
    table: &'a Table<'a>,
    /// That of the claim in hand.
    pub line: Option<usize>,
}

/// The rules, the firm ones first, and the sentences with a claim that fits no field.
pub fn resolve(
    statement: &Statement,
    layout: &Layout,
    format: &Format,
    table: &Table,
) -> (Vec<Stated>, BTreeSet<usize>) {
    let mut resolver = Resolver { layout, format, table, line: None };
    let (mut rules, mut unresolved) = (Vec::<Stated>::new(), BTreeSet::new());
    for binding in &layout.bindings {
        let Some(Some(length)) = &binding.characters else { continue };
        let own = resolver.beside(binding, resolver.measure(binding.id), Relation::Equal, length);
        rules.extend(own.into_iter().map(|rule| Stated { rule, sentence: None, is_firm: true }));
    }
    for claim in &statement.claims {
        resolver.line = claim.line;
        let is_binding = statement.sentences[claim.sentence].is_binding;
        let is_of_the_input =
            is_binding || may_be_of_the_input(claim, &statement.sentences[claim.sentence].text);
        match resolver.rules(claim).filter(|_| is_of_the_input) {
            Some(found) => {
                // With no name, it is unclear which values of a row are distinct.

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
            None if is_binding && (claim.is_firm || is_a_promise(&claim.fact)) => {
                _ = unresolved.insert(claim.sentence)
            }
            None => {}
        }
        if rules.len() > MOST_RULES {
            rules.truncate(MOST_RULES);
            unresolved.insert(claim.sentence);
        }
    }
    rules.sort_by_key(|rule| !rule.is_firm);
    (rules, unresolved)
}

/// For a claim in the story, which also speaks of answers and examples.
fn may_be_of_the_input(claim: &Claim, sentence: &str) -> bool {
    match &claim.fact {
        Fact::Compare(_, Relation::Equal, _) | Fact::Value(Relation::Equal, _) => false,
        Fact::Remainder { .. } | Fact::Cases(..) | Fact::Occurs(..) => false,
        Fact::Compare(..) | Fact::Graph(_) | Fact::Alphabet(_) => true,
        // As in "numbered from 1 to n".
        Fact::Value(_, last) if !last.leaves().is_empty() => sentence.contains("numbered"),
        Fact::Order(_) | Fact::Distinct | Fact::DistinctTogether => {
            !claim.names.is_empty() && sentence.contains("given")
        }
        _ => !claim.names.is_empty(),
    }
}

/// Whether it is worth quoting where it fits no field, even if it is not firm.
fn is_a_promise(fact: &Fact) -> bool {
    match fact {
        Fact::Value(relation, _) | Fact::Length(relation, _) => *relation == Relation::AtMost,
        Fact::Distinct | Fact::DistinctTogether | Fact::Order(_) | Fact::Prime => true,
        Fact::Magnitude(..) | Fact::Remainder { .. } | Fact::Occurs(..) | Fact::Total(..) => true,
        _ => false,
    }
}

fn is_a_pair(rule: &Rule) -> bool {
    matches!(rule, Rule::Promise(Promise::Distinct(ids)) if ids.len() > 1)
}

impl Resolver<'_> {
    pub(super) fn field(&self, binding: &Binding) -> &Field {
        &self.format.fields[&binding.id]
    }

    pub(super) fn is_number(&self, binding: &Binding) -> bool {
        matches!(self.field(binding).kind, Kind::Number { .. })
    }

    /// Its value, or its length.
    pub(super) fn measure(&self, id: Id) -> Term {
        match self.format.fields[&id].kind {
            Kind::Number { .. } | Kind::Passes => term::field(id),
            _ => Term::Call("len", vec![term::field(id)]),
        }
    }

    /// Whether it has rows of its own, and not only a value in each case.
    pub(super) fn has_rows(&self, binding: &Binding) -> bool {
        let is_case = |within| {
            self.format.row(within).iter().any(|id| self.format.fields[id].is_size)
                || self.cases() == Some(within)
                    && binding.name.as_ref().is_none_or(|it| it.indexes.is_empty())
        };
        self.field(binding).within.is_some_and(|within| !is_case(within))
    }

    /// The loop that ends the input, after at most its own count.
    fn cases(&self) -> Option<Id> {
        match &self.format.nodes[..] {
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
                    self.format.fields.iter().find(|it| it.1.kind == Kind::Passes).map(|it| *it.0)
                })?;
                let id =
                    self.format.counts.get(&id).map_or(Some(id), |count| count.ids().next())?;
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
            // `arranged` needs all such claims at once.
            Fact::Arranged(_) => Some(Vec::new()),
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
}
