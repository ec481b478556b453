//! Which rows a statement's words about a graph are about, and the rules that follow.

use std::collections::BTreeSet;

use hardcase_statement::GraphFact;

use super::rules::{self, Stated};
use crate::format::{Evidence, Format, Graph, Promise, Rule, Side};
use crate::shape::{Formula, Id};
use crate::term::{self, Term};

/// `is_doubtful` is whether some sentence was not understood, or `None` to use no guess at all.
pub fn find(format: &mut Format, guess: &Format, stated: &[Stated], is_doubtful: Option<bool>) {
    let says = |fact| stated.iter().any(|it| it.rule == rules::Rule::Graph(fact));
    let mut is_first = true;
    let lists = crate::graphs::pairs(format);
    for &(id, edges, ends) in &lists {
        let is_of_queries = edges.ids().any(|of| {
            format
                .fields
                .get(&of)
                .and_then(|it| it.name.as_deref())
                .is_some_and(|it| it.eq_ignore_ascii_case("q"))
        });
        let guessed = guess
            .graphs
            .get(&id)
            .filter(|it| is_doubtful.is_some() && (it.is_tree() || says(GraphFact::Mentioned)));
        is_first &= !is_of_queries;
        let is_unbounded =
            ends.iter().any(|end| format.fields[end].high.from != Evidence::Statement);
        let Some((vertices, base)) = vertices(format, ends)
            .or(guessed.filter(|_| is_unbounded).map(|it| (it.vertices, it.base)))
        else {
            continue;
        };
        let mut rules = own_rules(format, ends);
        let is_tree = edges == Formula::offset(vertices, -1)
            && (says(GraphFact::Tree)
                || says(GraphFact::Connected)
                || guessed.is_some_and(Graph::is_tree));
        if is_tree {
            rules.extend([Rule::Connected, Rule::NoLoops, Rule::NoRepeats, Rule::OneWay]);
        } else if is_first {
            let facts = [
                (GraphFact::Connected, Rule::Connected),
                (GraphFact::NoLoops, Rule::NoLoops),
                (GraphFact::NoRepeats, Rule::NoRepeats),
            ];
            rules.extend(facts.into_iter().filter(|&(fact, _)| says(fact)).map(|(_, rule)| rule));
            if says(GraphFact::Acyclic) && !rules.contains(&Rule::Ascending) {
                rules.extend([Rule::Acyclic, Rule::NoLoops]);
            }
            let is_two_way =
                guess.graphs.get(&id).is_some_and(|it| !it.rules.contains(&Rule::OneWay));
            let is_undirected = !says(GraphFact::Directed)
                && !is_two_way
                && (says(GraphFact::NoRepeats) || is_doubtful.is_some());
            rules.extend(
                (rules.contains(&Rule::NoRepeats) && is_undirected).then_some(Rule::OneWay),
            );
            let is_allowed = |rule: &Rule| match rule {
                Rule::NoLoops => says(GraphFact::Loops),
                Rule::NoRepeats | Rule::OneWay => says(GraphFact::Repeats),
                Rule::Connected => false,
                Rule::Ascending | Rule::Acyclic => true,
            };
            let guesses = guessed
                .filter(|_| is_unbounded || is_doubtful == Some(true))
                .into_iter()
                .flat_map(|it| &it.rules);
            for &rule in guesses.filter(|rule| !is_allowed(rule)) {
                if rules.insert(rule) {
                    format.field_mut(ends[0]).notes.insert("the tests suggest the graph's rules");
                }
            }
        }
        let (mut degree, mut depth) = (None, None);
        for own in stated.iter().filter(|_| is_first || is_tree) {
            match own.rule {
                rules::Rule::Graph(GraphFact::Degree(most)) => degree = Some(most),
                rules::Rule::Graph(GraphFact::Depth(most)) if is_tree => depth = Some(most),
                _ => {}
            }
        }
        is_first = false;
        if degree.is_some()
            || [Rule::Connected, Rule::NoRepeats, Rule::Acyclic]
                .iter()
                .any(|rule| rules.contains(rule))
        {
            format.promises.retain(|promise| !is_a_rule(promise, ends));
            format.graphs.insert(id, Graph { edges, vertices, base, ends, rules, degree, depth });
        } else if rules.contains(&Rule::NoLoops)
            && !own_rules(format, ends).contains(&Rule::NoLoops)
        {
            format.promises.push(Promise::Differs { field: ends[1], from: ends[0] });
        }
    }
    crate::graphs::settle(format);
    // Such as the edges between the two sides of a graph.
    if let Some((.., ends)) = lists.first().filter(|_| {
        is_first
            && stated
                .iter()
                .any(|it| it.is_firm && it.rule == rules::Rule::Graph(GraphFact::NoRepeats))
    }) {
        format.promises.push(Promise::Distinct(ends.to_vec()));
    }
    // A list of parents is a tree if each comes before its child.
    for (&id, field) in
        guess.fields.iter().filter(|_| is_first && is_doubtful.is_some() && says(GraphFact::Tree))
    {
        let is_index = |tie: &Formula| tie.ids().any(|of| Some(of) == field.within);
        let has_own = format.fields[&id]
            .high
            .terms
            .iter()
            .any(|it| term::ids(it).iter().any(|&of| Some(of) == field.within));
        if field.high.tie().as_ref().is_some_and(is_index) && !has_own {
            format.field_mut(id).high.ties.clone_from(&field.high.ties);
        }
    }
}

/// The field that counts the vertices, and the first of them, by the bounds of the ends.
fn vertices(format: &Format, [u, v]: [Id; 2]) -> Option<(Id, i128)> {
    let last = |end: Id| {
        format.fields[&end].high.terms.iter().filter_map(term::shifted).find(|&(of, _)| of != u)
    };
    let (count, shift) = last(v).or(last(u))?;
    let base = format.reach(u, Side::Low).min(format.reach(v, Side::Low));
    let is_same =
        last(u).is_some_and(|(own, _)| own == count) && format.fields.get(&count)?.is_integer();
    (is_same && (0..=1).contains(&base) && shift == base - 1).then_some((count, base))
}

fn is_a_rule(promise: &Promise, [u, v]: [Id; 2]) -> bool {
    let differ = |a, b| Term::Call("!=", vec![term::field(a), term::field(b)]);
    match promise {
        Promise::Holds { term, .. } => [differ(u, v), differ(v, u)].contains(term),
        other => *other == Promise::Distinct(vec![u, v]),
    }
}

/// Those that the bounds and promises of the ends make.
fn own_rules(format: &Format, ends: [Id; 2]) -> BTreeSet<Rule> {
    let mut rules = BTreeSet::new();
    if format.fields[&ends[1]].low.terms.iter().any(|it| term::shifted(it) == Some((ends[0], 1))) {
        rules.extend([Rule::Ascending, Rule::NoLoops, Rule::OneWay]);
    } else if format.fields[&ends[1]]
        .low
        .terms
        .iter()
        .chain(&format.fields[&ends[1]].high.terms)
        .any(|it| term::ids(it).contains(&ends[0]))
    {
        // A graph would lose that order.
        return rules;
    }
    for promise in format.promises.iter().filter(|promise| is_a_rule(promise, ends)) {
        rules.insert(if matches!(promise, Promise::Distinct(_)) {
            Rule::NoRepeats
        } else {
            Rule::NoLoops
        });
    }
    rules
}

/// The sentences that promise something of a graph, where none was found.
pub fn unused(format: &Format, stated: &[Stated]) -> BTreeSet<usize> {
    let has_parents = format.fields.values().any(|field| {
        field.high.terms.iter().any(|it| term::ids(it).iter().any(|&of| Some(of) == field.within))
    });
    let is_unused = |it: &&Stated| match it.rule {
        rules::Rule::Graph(GraphFact::Tree) => {
            !has_parents && !format.graphs.values().any(Graph::is_tree)
        }
        rules::Rule::Graph(GraphFact::Connected | GraphFact::Acyclic) => format.graphs.is_empty(),
        rules::Rule::Graph(GraphFact::Degree(_)) => {
            format.graphs.values().all(|graph| graph.degree.is_none())
        }
        rules::Rule::Graph(GraphFact::Depth(_)) => {
            format.graphs.values().all(|graph| graph.depth.is_none())
        }
        _ => false,
    };
    stated.iter().filter(|it| it.is_firm).filter(is_unused).filter_map(|it| it.sentence).collect()
}
