//! The edges of a tree or a graph.

use hardcase_core::{Size, Source};
use rustc_hash::FxHashSet;

use crate::program::{Graph, GraphRules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeShape {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// Each vertex hangs from one of the few before it.
    Deep,
    /// A path that ends in a star.
    Broom,
}

/// Where the edges that no spanning tree needs go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spread {
    Anywhere,
    Nearby,
    AtAHub,
    AcrossTwoSides,
    WithinTwoParts,
    /// Among as few vertices as can hold them.
    Crowded,
}

/// The ends of `count` edges, one after another. The rules must allow that many. A `family`
/// has either its own shape or none at all.
pub fn edges(
    graph: &Graph,
    vertices: i128,
    count: usize,
    family: Option<Option<TreeShape>>,
    source: &mut Source,
) -> Vec<i128> {
    use Spread::{AcrossTwoSides, Anywhere, AtAHub, Crowded, Nearby, WithinTwoParts};
    use TreeShape::{Binary, Broom, Caterpillar, Deep, Path, Random, Star};
    if count == 0 {
        return Vec::new();
    }
    let rules = graph.rules;
    let is_tiny = source.size() == Size::Tiny;
    let is_plain = is_tiny || source.is_uniform() || family.is_some();
    let wanted = family.flatten();
    // Vertices that no edge could touch take no memory.
    let used = vertices.min(2 * count as i128 + 1_024) as usize;
    let is_forest = rules.acyclic && !rules.directed;
    let (edges, seen) = (Vec::with_capacity(count), FxHashSet::default());
    let mut builder = Builder { rules, vertices: used, edges, seen, cursor: 0 };
    if rules.connected || is_forest || wanted.is_some() || (!is_plain && source.chance(1, 4)) {
        let may_turn =
            rules.directed && !rules.acyclic && !is_tiny && wanted.is_none() && source.chance(1, 2);
        let shape = if is_plain {
            wanted.unwrap_or(Random)
        } else {
            source.pick(&[Random, Random, Path, Star, Caterpillar, Binary, Deep, Broom])
        };
        builder.grow_tree(shape, count.min(used - 1), count >= used, may_turn, source);
    }
    let extra = count - builder.edges.len();
    let spread = if is_plain || extra == 0 {
        Anywhere
    } else {
        source.pick(&[Anywhere, Anywhere, Nearby, AtAHub, AcrossTwoSides, WithinTwoParts, Crowded])
    };
    source.repeat(extra, |source| builder.add_edge(spread, count, source));

    let mut labels = Vec::from_iter(0..used);
    let mut edges = builder.edges;
    if !is_tiny && (is_plain || source.chance(2, 3)) {
        // Vertex 1 is often the root or the start, so it sometimes keeps its place in the shape.
        let kept = usize::from(wanted.is_some() || (!is_plain && source.chance(1, 3)));
        source.shuffle(&mut labels[kept..]);
    }
    if !is_tiny && (is_plain || source.chance(1, 2)) {
        source.shuffle(&mut edges);
        let mut edges = edges.iter_mut().filter(|_| !rules.directed);
        source.repeat(if rules.directed { 0 } else { count }, |source| {
            edges.next().filter(|_| source.chance(1, 2)).map(|ends| ends.reverse())
        });
    }
    let gap = (vertices - 1) / (used as i128 - 1).max(1);
    let offset = |label| if label == used - 1 { vertices - 1 } else { label as i128 * gap };
    edges.into_iter().flatten().map(|vertex| graph.base + offset(labels[vertex])).collect()
}

struct Builder {
    rules: GraphRules,
    vertices: usize,
    edges: Vec<[usize; 2]>,
    seen: FxHashSet<[usize; 2]>,
    /// No pair before this one, in counting order, is free.
    cursor: usize,
}

impl Builder {
    fn grow_tree(
        &mut self,
        shape: TreeShape,
        count: usize,
        more_follow: bool,
        may_turn: bool,
        source: &mut Source,
    ) {
        let (half, mut child) = (count.div_ceil(2), 0);
        self.edges = source.repeat(count, |source| {
            child += 1;
            let parent = match shape {
                TreeShape::Random => source.even(0..=child - 1),
                TreeShape::Star => 0,
                TreeShape::Binary => (child - 1) / 2,
                TreeShape::Deep => child - 1 - source.even(0..=(child - 1).min(3)),
                TreeShape::Caterpillar if child > half => source.even(0..=half),
                TreeShape::Broom if child > half => half,
                TreeShape::Path | TreeShape::Caterpillar | TreeShape::Broom => child - 1,
            };
            if may_turn && source.chance(1, 2) { [child, parent] } else { [parent, child] }
        });
        if more_follow {
            self.seen = self.edges.iter().map(|&edge| self.key(edge)).collect();
        }
    }

    fn key(&self, [u, v]: [usize; 2]) -> [usize; 2] {
        if self.rules.directed && !self.rules.acyclic { [u, v] } else { [u.min(v), u.max(v)] }
    }

    fn add_edge(&mut self, spread: Spread, count: usize, source: &mut Source) {
        let last = self.vertices - 1;
        let tries = source.scale([1, 3, 3, 3]);
        for spread in [spread, spread, Spread::Anywhere].into_iter().take(tries) {
            let crowd = (2 * count).isqrt().min(last);
            let u = source.even(0..=if spread == Spread::Crowded { crowd } else { last });
            let v = match spread {
                Spread::Anywhere => source.even(0..=last),
                Spread::Crowded => source.even(0..=crowd),
                Spread::Nearby => source.even(u.saturating_sub(3)..=last.min(u + 3)),
                Spread::AtAHub => 0,
                Spread::AcrossTwoSides => (source.even(0..=last / 2) * 2 + 1 - u % 2).min(last),
                Spread::WithinTwoParts if u <= last / 2 => source.even(0..=last / 2),
                Spread::WithinTwoParts => source.even(last / 2 + 1..=last),
            };
            if self.try_edge([u, v]) {
                return;
            }
        }
        while !self.try_edge([self.cursor / self.vertices, self.cursor % self.vertices]) {
            self.cursor += 1;
        }
    }

    fn try_edge(&mut self, edge: [usize; 2]) -> bool {
        let (rules, key) = (self.rules, self.key(edge));
        let is_allowed = (edge[0] != edge[1] || (rules.loops && !rules.acyclic))
            && (rules.multi || self.seen.insert(key));
        self.edges.extend(is_allowed.then_some(if rules.acyclic { key } else { edge }));
        is_allowed
    }
}
