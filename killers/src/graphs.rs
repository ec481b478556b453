//! Graphs that start at vertex 0, and whose goal is the last vertex that they use. The order of the
//! edges is part of a killer. Arcs go from lower to higher numbers, but for a grid's rungs.

use hardcase_core::Source;

/// What a graph may use at most.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub vertices: usize,
    pub edges: usize,
    pub lightest: i64,
    pub heaviest: i64,
    pub is_directed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// Or its capacity.
    pub weight: i64,
}

impl Room {
    /// Leaves out what does not fit.
    fn holding(self, edges: impl IntoIterator<Item = (usize, usize, i64)>) -> Vec<Edge> {
        let inside = edges.into_iter().filter(|&(from, to, _)| from.max(to) < self.vertices);
        let edge = |(from, to, weight): (_, _, i64)| Edge {
            from,
            to,
            weight: weight.clamp(self.lightest, self.heaviest),
        };
        inside.take(self.edges).map(edge).collect()
    }

    fn shuffled(
        self,
        edges: impl IntoIterator<Item = (usize, usize, i64)>,
        source: &mut Source,
    ) -> Vec<Edge> {
        let mut edges = self.holding(edges);
        source.shuffle(&mut edges);
        edges
    }
}

/// Each step of a chain finds a shorter way to the hubs, which then pass it on to all the leaves.
fn hubs(room: Room, has_decoys: bool) -> Vec<Edge> {
    let (width, stride) = if has_decoys { (3, 2) } else { (1, 1) };
    let hubs = (room.edges / room.vertices.max(1)).clamp(1, room.vertices / 4 + 1);
    let steps = (room.vertices.saturating_sub(hubs) / (2 * width))
        .min(room.edges / (2 * (hubs + width)))
        .min((room.heaviest / (stride + 1) - 1).max(0) as usize);
    let (first_hub, mut edges) = (width * steps + 1, Vec::new());
    for step in 0..steps {
        let (from, weight) = (width * step, (stride + 1) * (steps - step + 1) as i64);
        edges.extend(has_decoys.then_some((from, from + 1, 1)));
        edges.extend((first_hub..first_hub + hubs).map(|hub| (from, hub, weight)));
        // The last leads far away, which keeps the queue's mean distance high.
        let is_last = step + 1 == steps;
        edges.push(if is_last {
            (0, from + width, room.heaviest)
        } else {
            (from, from + width, stride)
        });
        edges.extend(has_decoys.then_some((from, from + 2, 1)));
    }
    let leaves =
        room.vertices.saturating_sub(first_hub + hubs).min((room.edges - edges.len()) / hubs);
    for leaf in 1..=leaves {
        // A search that stops at its goal must still get through all the rest.
        let weight = if leaf == leaves { room.heaviest } else { 1 };
        edges.extend(
            (first_hub..first_hub + hubs).map(|hub| (hub, first_hub + hubs + leaf - 1, weight)),
        );
    }
    room.holding(edges)
}

/// Defeats SPFA, D'Esopo-Pape, and Dijkstra with no check for stale entries or with its heap the
/// wrong way round.
pub fn improving_hub(room: Room, _: &mut Source) -> Vec<Edge> {
    hubs(room, false)
}

/// Defeats SPFA with small labels first or large labels last: a decoy is always at the queue's front.
pub fn hub_with_decoys(room: Room, _: &mut Source) -> Vec<Edge> {
    hubs(room, true)
}

/// Ten rows, with light rungs and heavy rails: defeats SPFA in any order of the edges.
pub fn narrow_grid(room: Room, source: &mut Source) -> Vec<Edge> {
    let vertices = room.vertices.min(room.edges / (2 + usize::from(room.is_directed)) + 1);
    let (rows, mut edges) = (vertices.isqrt().clamp(1, 10), Vec::new());
    for vertex in 1..vertices {
        if vertex % rows > 0 {
            edges.push((vertex - 1, vertex, 1));
            edges.extend(room.is_directed.then_some((vertex, vertex - 1, 1)));
        }
        if vertex >= rows {
            edges.push((vertex - rows, vertex, source.even(1..=room.heaviest.max(1))));
        }
    }
    room.shuffled(edges, source)
}

/// A chain of layers with two vertices each, and so ever more equal paths: defeats relaxing on a tie,
/// marking a vertex late, and a blocking flow that tries a dead end twice.
pub fn equal_paths(room: Room, _: &mut Source) -> Vec<Edge> {
    let layers = (room.vertices.saturating_sub(3) / 2).min(room.edges.saturating_sub(1) / 4);
    let last = 2 * layers + 1;
    let sources =
        |to: usize| if to < 3 { 0..1 } else { (to - 1) / 2 * 2 - 1..(to - 1) / 2 * 2 + 1 };
    let inner = (1..=last).flat_map(|to| sources(to).map(move |from| (from, to, room.heaviest)));
    room.holding(inner.chain([(last, last + 1, room.heaviest / 3 + 1)]))
}

/// Defeats an infinity that is too small, sums in 32 bits, and Bellman-Ford's early exit.
pub fn heaviest_path(room: Room, source: &mut Source) -> Vec<Edge> {
    room.shuffled((1..room.vertices).map(|to| (to - 1, to, room.heaviest)), source)
}

/// Each detour pays off only after all that follows has been settled: defeats Dijkstra with
/// negative arcs, which takes exponential time.
pub fn negative_detours(room: Room, _: &mut Source) -> Vec<Edge> {
    let levels = (room.lightest.min(-2).unsigned_abs().ilog2() as usize - 1)
        .min(room.vertices / 3)
        .min(room.edges / 4);
    let detours = (0..levels).flat_map(|step| {
        let (from, level) = (2 * step, (levels - step) as i64);
        [
            (from, from + 2, 0),
            (from, from + 1, level),
            (from + 1, from + 2, -level - (1 << (level - 1))),
        ]
    });
    room.holding(detours.chain((2 * levels + 1..room.vertices).map(|leaf| (2 * levels, leaf, 0))))
}

/// Zadeh's network, in which ever longer paths send one unit to and fro over each middle arc:
/// defeats Edmonds-Karp, and Dinic with no current arc.
pub fn many_augmentations(room: Room, _: &mut Source) -> Vec<Edge> {
    let side = (room.edges / 3).isqrt().min(room.vertices / 4).min(room.heaviest.max(0) as usize);
    let spare = room.edges.saturating_sub(side * (side + 2)) / (2 * side + 4);
    let chain = 2 * spare.min(room.vertices.saturating_sub(2 * side + 2) / 4);
    let (sides, sink) = ([chain + 1, chain + 1 + side], 2 * (chain + side) + 1);
    let pairs = (0..side)
        .flat_map(|left| (0..side).map(move |right| (sides[0] + left, sides[1] + right, 1)));
    let mut edges = Vec::from_iter(pairs);
    for depth in 0..=chain {
        edges.extend(
            (depth > 0)
                .then(|| {
                    [
                        (depth - 1, depth, room.heaviest),
                        (sink - depth, sink - depth + 1, room.heaviest),
                    ]
                })
                .into_iter()
                .flatten(),
        );
        for place in (0..side).filter(|_| depth % 2 == 0) {
            let [entry, exit] = [depth / 2 % 2, 1 - depth / 2 % 2].map(|own| sides[own] + place);
            edges.extend([(depth, entry, side as i64), (exit, sink - depth, side as i64)]);
        }
    }
    room.holding(edges)
}

/// Full layers with capacities of every size: defeats Ford-Fulkerson, and a flow that is never undone.
pub fn dense_layers(room: Room, source: &mut Source) -> Vec<Edge> {
    let width = (room.edges / room.vertices.max(1))
        .max((room.edges / 20).isqrt())
        .clamp(1, room.vertices / 4 + 1);
    let layers = (room.vertices.saturating_sub(2) / width)
        .min(room.edges.saturating_sub(2 * width) / (width * width) + 1);
    let (sink, mut edges) = (layers * width + 1, Vec::new());
    for vertex in 1..sink {
        let next = (vertex - 1) / width * width + width + 1;
        edges.extend((vertex <= width).then_some((0, vertex, room.heaviest)));
        edges.extend((next == sink).then_some((vertex, sink, room.heaviest)));
        for to in next..(next + width).min(if next == sink { 0 } else { sink }) {
            let most = (room.heaviest / width as i64) >> (4 * source.even(0..=3));
            edges.push((vertex, to, source.even(1..=most.max(1))));
        }
    }
    room.shuffled(edges, source)
}

/// Joins one growing set to single vertices, from each side in turn and by rising weight: defeats
/// union-find with neither ranks nor compression, and merging large into small.
pub fn growing_unions(room: Room, _: &mut Source) -> Vec<Edge> {
    let vertices = room.vertices.min(room.edges + 1);
    room.holding((1..vertices).map(|new| {
        let weight = (i128::from(room.heaviest) * new as i128 / vertices as i128) as i64;
        if new < vertices / 2 { (0, new, weight) } else { (new, 0, weight) }
    }))
}

/// Pairs `[left, right]`. A band is matched in full, and then each further vertex on the left
/// searches all of it in vain: defeats Kuhn's algorithm, and its deep recursion.
pub fn alternating_band([left, right]: [usize; 2], edges: usize) -> Vec<[usize; 2]> {
    let width = (edges / left.max(1)).clamp(2, right.max(2));
    let left = left.min(edges / width);
    let band = right.min(left / 2 + 1);
    let neighbours = |own: usize| {
        ((own + 1).min(band).saturating_sub(width)..(own + 1).min(band))
            .map(move |other| [own, other])
    };
    (0..left).flat_map(neighbours).collect()
}

/// Cliques of `size` vertices each, with weights close together: defeats work for each triangle, and
/// a search that prunes by the best total so far.
pub fn cliques(room: Room, size: usize, source: &mut Source) -> Vec<Edge> {
    let firsts = (0..room.vertices / size.max(1)).map(|clique| clique * size);
    let pairs = firsts.flat_map(|first| {
        (first..first + size).flat_map(move |to| (first..to).map(move |from| (from, to)))
    });
    let lightest = room.lightest.midpoint(room.heaviest);
    let weighed = |(from, to)| (from, to, source.even(lightest..=room.heaviest));
    let edges = Vec::from_iter(pairs.take(room.edges).map(weighed));
    room.shuffled(edges, source)
}
