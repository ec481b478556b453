//! Rows that are the edges of a graph: finding them, and making others.

use std::collections::{BTreeSet, HashSet};

use crate::format::{Format, Graph, Rule};
use crate::shape::{Formula, Id, Item, Node, Passes};
use crate::table::Table;

/// Between vertices that are numbered from 0.
pub type Edge = [usize; 2];

const RULES: [Rule; 6] =
    [Rule::Ascending, Rule::Connected, Rule::Acyclic, Rule::OneWay, Rule::NoRepeats, Rule::NoLoops];
const MOST_VERTICES: i128 = 1 << 21;

/// Each loop whose rows start with two single fields: its count, and those two.
pub fn pairs(format: &Format) -> Vec<(Id, Formula, [Id; 2])> {
    let mut blocks = vec![&format.nodes];
    let mut found = Vec::new();
    while let Some(block) = blocks.pop() {
        for node in block {
            let Node::Repeat { id, passes, body } = node else { continue };
            blocks.push(body);
            if let (Passes::Counted(edges), [Node::Line(items)]) = (passes, &body[..])
                && let [Item::One(u), Item::One(v), ..] = items[..]
            {
                found.push((*id, *edges, [u, v]));
            }
        }
    }
    found
}

pub fn find(format: &mut Format, table: &Table) {
    let found = pairs(format).into_iter();
    let found =
        found.filter_map(|(id, edges, ends)| Some((id, graph(format, table, edges, ends)?)));
    format.graphs.extend(Vec::from_iter(found));
    settle(format);
}

fn graph(format: &Format, table: &Table, edges: Formula, ends: [Id; 2]) -> Option<Graph> {
    let [u, v] = ends.map(|end| &format.fields[&end]);
    let base = u.low.seen.min(v.low.seen).min(1);
    if base < 0 || [u, v].iter().any(|end| !end.is_integer() || end.is_size) {
        return None;
    }
    // Rows in order, some with equal ends, are ranges.
    let pairs = || table.column(ends[0]).iter().zip(table.column(ends[1]));
    if pairs().all(|(u, v)| u.number <= v.number) && pairs().any(|(u, v)| u.number == v.number) {
        return None;
    }
    let holds_ends = |&id: &Id| {
        let last = Formula::offset(id, base - 1);
        let mut cells = ends.iter().flat_map(|&end| table.column(end));
        let field = &format.fields[&id];
        let is_own_count = edges == Formula::offset(id, 0);
        if u.names.or(v.names).is_some() {
            return u.names == v.names && u.high.tie() == Some(last);
        }
        field.is_integer()
            && field.high.seen <= MOST_VERTICES
            && !is_own_count
            && cells.all(|cell| cell.number <= table.value(last, cell))
    };
    let sizes = u.visible.iter().copied().filter(holds_ends);
    let vertices =
        sizes.min_by_key(|&id| (edges != Formula::offset(id, -1), format.fields[&id].high.seen))?;
    let mut rules = BTreeSet::from(RULES);
    for (us, vs) in table.groups(ends[0]).zip(table.groups(ends[1])) {
        let edges = us.iter().zip(vs).map(|(u, v)| [u, v].map(|end| (end.number - base) as usize));
        let (edges, count) =
            (Vec::from_iter(edges), table.value(Formula::offset(vertices, 0), &us[0]));
        rules.retain(|&rule| keeps(rule, count as usize, &edges));
    }
    // A graph with no edges has no rows to show for it.
    let count = Formula::offset(vertices, 0);
    let is_bare = |size: Id| {
        let mut cells = table.column(size).iter();
        size > vertices && cells.any(|cell| cell.number == 0 && table.value(count, cell) != 1)
    };
    if edges.ids().any(is_bare) {
        rules.remove(&Rule::Connected);
    }
    Some(Graph { edges, vertices, base, ends, rules, degree: None, depth: None })
}

/// Drops the graphs that promise too little to be one, and gives the fields of the rest the bounds
/// that follow from their rules.
pub fn settle(format: &mut Format) {
    for graph in format.graphs.clone().values() {
        let has = |rule| graph.rules.contains(&rule);
        format.field_mut(graph.vertices).is_size = true;
        for end in graph.ends {
            let end = format.field_mut(end);
            end.high.ties = vec![Formula::offset(graph.vertices, graph.base - 1)];
            (end.low.value, end.high.value) = (graph.base, i128::MAX);
        }
        if let Formula::Linear { of, times: 1, plus: 0 } = graph.edges
            && format.fields.get(&of).is_some_and(|count| count.visible.contains(&graph.vertices))
        {
            let most = match has(Rule::OneWay) || has(Rule::Acyclic) {
                true => Formula::Pairs(graph.vertices),
                false => Formula::OrderedPairs(graph.vertices),
            };
            let count = format.field_mut(of);
            count.high.ties =
                Vec::from_iter((has(Rule::NoRepeats) && has(Rule::NoLoops)).then_some(most));
            count.low.ties =
                Vec::from_iter(has(Rule::Connected).then(|| Formula::offset(graph.vertices, -1)));
        }
    }
}

pub fn keeps(rule: Rule, vertices: usize, edges: &[Edge]) -> bool {
    let set = || HashSet::<&Edge>::from_iter(edges);
    match rule {
        Rule::Ascending => edges.iter().all(|[u, v]| u < v),
        Rule::NoLoops => edges.iter().all(|[u, v]| u != v),
        Rule::NoRepeats => set().len() == edges.len(),
        Rule::OneWay => {
            let set = set();
            edges.iter().all(|&[u, v]| u == v || !set.contains(&[v, u]))
        }
        Rule::Connected => edges.len() + 1 >= vertices && is_connected(vertices, edges),
        Rule::Acyclic => is_acyclic(edges),
    }
}

fn is_connected(vertices: usize, edges: &[Edge]) -> bool {
    let (mut parents, mut parts) = (Vec::from_iter(0..vertices), vertices);
    for edge in edges {
        let [u, v] = edge.map(|mut end| {
            while parents[end] != end {
                parents[end] = parents[parents[end]];
                end = parents[end];
            }
            end
        });
        parents[u] = v;
        parts -= usize::from(u != v);
    }
    parts <= 1
}

fn is_acyclic(edges: &[Edge]) -> bool {
    let mut edges = edges.to_vec();
    edges.sort_unstable();
    let mut waiting = std::collections::HashMap::<usize, usize>::new();
    edges.iter().for_each(|&[_, to]| *waiting.entry(to).or_default() += 1);
    let mut free =
        Vec::from_iter(edges.iter().map(|edge| edge[0]).filter(|from| !waiting.contains_key(from)));
    free.dedup();
    while let Some(from) = free.pop() {
        let out = &edges[edges.partition_point(|edge| edge[0] < from)..];
        for &[_, to] in out.iter().take_while(|edge| edge[0] == from) {
            let arcs = waiting.entry(to).or_default();
            *arcs -= 1;
            free.extend((*arcs == 0).then_some(to));
        }
    }
    waiting.values().all(|&arcs| arcs == 0)
}

/// Edges that keep `rules`, but break `broken`: a path, and then ever longer hops. Too few edges
/// for a path still join the first vertex to the last.
pub fn make(
    vertices: usize,
    count: usize,
    rules: &BTreeSet<Rule>,
    broken: Option<Rule>,
) -> Option<Vec<Edge>> {
    let joined = if broken == Some(Rule::Connected) { vertices.checked_sub(1)? } else { vertices };
    // The vertex that is left out is the second, since the first and the last are often special.
    let shift = vertices - joined;
    let hops = || (1..joined).flat_map(move |hop| (0..joined - hop).map(move |u| [u, u + hop]));
    let lacks = |barred: &[Rule]| !barred.iter().any(|rule| rules.contains(rule));
    let backs = if lacks(&[Rule::Ascending, Rule::Acyclic, Rule::OneWay]) { usize::MAX } else { 0 };
    let loops = if lacks(&[Rule::NoLoops]) { joined } else { 0 };
    let all =
        hops().chain(hops().map(|[u, v]| [v, u]).take(backs)).chain((0..loops).map(|u| [u, u]));
    let all = all.map(|edge| edge.map(|end| if end > 0 { end + shift } else { end }));
    let mut edges = Vec::from_iter(all.cycle().take(count));
    if let Some(last) = edges.last_mut().filter(|_| count + 1 < joined) {
        last[1] = vertices - 1;
    }
    if let Some(last) = edges.last_mut() {
        match broken {
            Some(Rule::Acyclic) => *last = [vertices.clamp(1, 4) - 1, 0],
            Some(Rule::OneWay) => *last = [1, 0],
            Some(Rule::NoRepeats) => *last = [0, 1],
            Some(Rule::NoLoops) => *last = [1, 1],
            Some(Rule::Ascending | Rule::Connected) | None => {}
        }
    }
    if broken == Some(Rule::Ascending) {
        // The mirror image keeps every other rule.
        edges.iter_mut().flatten().for_each(|end| *end = vertices.saturating_sub(*end + 1));
    }
    let is_whole = edges.len() == count && edges.iter().flatten().all(|&end| end < vertices);
    let is_right = || match broken {
        Some(rule) => !keeps(rule, vertices, &edges),
        None => rules.iter().all(|&rule| keeps(rule, vertices, &edges)),
    };
    (is_whole && is_right()).then_some(edges)
}
