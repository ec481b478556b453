//! Makes a list of edges keep a graph's rules, changing as little as it can.

use hardcase_core::Source;
use hardcase_killers::graphs::Edge;
use rustc_hash::FxHashSet;

use crate::program::GraphRules;

struct Fitting {
    rules: GraphRules,
    count: usize,
    edges: Vec<Edge>,
    seen: FxHashSet<[usize; 2]>,
    leaders: Vec<usize>,
    parts: usize,
}

/// `count` edges, unless the rules allow fewer. Those that are added are of weight `heavy`, and join
/// vertices with close numbers, which are seldom a shortcut.
pub fn fitted(
    wanted: Vec<Edge>,
    rules: GraphRules,
    vertices: usize,
    count: usize,
    heavy: i64,
) -> Vec<Edge> {
    let (edges, seen) = (Vec::with_capacity(count), FxHashSet::default());
    let mut fitting =
        Fitting { rules, count, edges, seen, leaders: (0..vertices).collect(), parts: vertices };
    wanted.into_iter().for_each(|edge| fitting.offer(edge));
    for to in (1..vertices).filter(|_| rules.connected) {
        if fitting.leader(to - 1) != fitting.leader(to) {
            fitting.offer(Edge { from: to - 1, to, weight: heavy });
        }
    }
    let pairs = (1..vertices)
        .chain([0])
        .flat_map(|gap| (gap..vertices).rev().map(move |high| [high, high - gap]));
    let mut before = usize::MAX;
    while std::mem::replace(&mut before, fitting.edges.len()) != before {
        for [from, to] in pairs.clone().flat_map(|[high, low]| [[high, low], [low, high]]) {
            if fitting.edges.len() == count {
                break;
            }
            fitting.offer(Edge { from, to, weight: heavy });
        }
    }
    fitting.edges
}

/// A label for each vertex. The start keeps the first, and the `goal` gets the last.
pub fn labels(vertices: usize, goal: usize, source: &mut Source) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..vertices);
    if let [_, inner @ .., _] = &mut labels[..] {
        source.shuffle(inner);
    }
    if goal > 0 {
        labels.swap(goal, vertices - 1);
    }
    labels
}

impl Fitting {
    fn leader(&mut self, mut vertex: usize) -> usize {
        while self.leaders[vertex] != vertex {
            self.leaders[vertex] = self.leaders[self.leaders[vertex]];
            vertex = self.leaders[vertex];
        }
        vertex
    }

    fn offer(&mut self, mut edge: Edge) {
        let GraphRules { directed, loops, multi, connected, acyclic } = self.rules;
        let rising = [edge.from.min(edge.to), edge.from.max(edge.to)];
        if directed && acyclic {
            [edge.from, edge.to] = rising;
        }
        let [one, other] = rising.map(|end| self.leader(end));
        let reserved = if connected && one == other { self.parts - 1 } else { 0 };
        let is_allowed = self.edges.len() + reserved < self.count
            && (edge.from != edge.to || (loops && !acyclic))
            && (one != other || directed || !acyclic)
            && (multi || self.seen.insert(if directed { [edge.from, edge.to] } else { rising }));
        if is_allowed {
            self.parts -= usize::from(one != other);
            self.leaders[other] = one;
            self.edges.push(edge);
        }
    }
}
