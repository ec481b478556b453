//! The promises of a tree or a graph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::Graph;
use crate::promises::degrees::{self, Limits};
use crate::state::State;
use crate::value::Worked;

impl Graph {
    pub fn limits(&self, state: &mut State) -> Worked<Option<Limits>> {
        let [degree, depth] = [&self.degree, &self.depth].map(|limit| {
            let most = limit.as_ref().map_or(Ok(i128::MAX), |limit| state.whole(limit));
            most.map(|most| most.clamp(0, u32::MAX.into()) as usize)
        });
        let has_any = self.degree.is_some() || self.depth.is_some();
        Ok(has_any.then_some(Limits { degree: degree?, depth: depth? }))
    }
}

pub struct Edge {
    pub ends: [i128; 2],
    /// Where its line is in the input.
    pub start: usize,
}

/// Says what is wrong, and at which edge if it is one edge's fault.
pub fn check(
    graph: &Graph,
    vertices: i128,
    limits: Option<Limits>,
    edges: &[Edge],
) -> Result<(), (Option<usize>, String)> {
    let rules = graph.rules;
    let (count, pairs) = renumber(graph.base, vertices, edges);
    let (mut seen, mut parents, mut joins) = (FxHashSet::default(), Vec::from_iter(0..count), 0);
    let is_forest = rules.acyclic && !rules.directed;
    for (edge, &[u, v]) in edges.iter().zip(&pairs) {
        let refuse = |why: &str| {
            Err((Some(edge.start), format!("the edge {} {} {why}", edge.ends[0], edge.ends[1])))
        };
        if u == v && !rules.loops {
            return refuse("is a loop");
        }
        if !rules.multi
            && !is_forest
            && !seen.insert(if rules.directed { (u, v) } else { (u.min(v), u.max(v)) })
        {
            return refuse("repeats an earlier one");
        }
        let [u, v] = [u, v].map(|end| root(&mut parents, end));
        if u == v && is_forest {
            return refuse("closes a cycle");
        }
        parents[u.max(v)] = u.min(v);
        joins += i128::from(u != v);
    }
    if rules.connected && vertices - joins > 1 {
        return Err((
            None,
            format!("the graph is not connected: it has {} parts", vertices - joins),
        ));
    }
    if let Some(Limits { degree, depth }) = limits {
        let measures = [
            ("a vertex has the degree", degrees::greatest_degree(count, &pairs), degree),
            ("the tree has the depth", degrees::depth(count, &pairs), depth),
        ];
        if let Some((what, found, most)) =
            measures.into_iter().find(|(_, found, most)| found > most)
        {
            return Err((None, format!("{what} {found}, and the limit is {most}")));
        }
    }
    if rules.acyclic && rules.directed && has_cycle(count, pairs) {
        return Err((None, "the graph has a cycle".to_owned()));
    }
    Ok(())
}

/// Vertices from 0, and how many. Memory follows the edges, however many vertices are claimed.
fn renumber(base: i128, vertices: i128, edges: &[Edge]) -> (usize, Vec<[usize; 2]>) {
    if vertices <= 4 * edges.len() as i128 {
        return (
            vertices.max(0) as usize,
            edges.iter().map(|edge| edge.ends.map(|end| (end - base) as usize)).collect(),
        );
    }
    let mut numbers = FxHashMap::default();
    let mut number = |end| {
        let next = numbers.len();
        *numbers.entry(end).or_insert(next)
    };
    let pairs = edges.iter().map(|edge| edge.ends.map(&mut number)).collect();
    (numbers.len(), pairs)
}

fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}

fn has_cycle(count: usize, mut arcs: Vec<[usize; 2]>) -> bool {
    arcs.sort_unstable();
    let mut waiting = vec![0_usize; count];
    arcs.iter().for_each(|&[_, to]| waiting[to] += 1);
    let mut free = Vec::from_iter((0..count).filter(|&vertex| waiting[vertex] == 0));
    while let Some(from) = free.pop() {
        for &[_, to] in arcs[arcs.partition_point(|arc| arc[0] < from)..]
            .iter()
            .take_while(|arc| arc[0] == from)
        {
            waiting[to] -= 1;
            free.extend((waiting[to] == 0).then_some(to));
        }
    }
    waiting.iter().any(|&arcs| arcs > 0)
}
