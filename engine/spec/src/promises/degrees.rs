//! Graphs whose degrees are bounded, and trees whose depth is. Vertex 0 is the root.

use rustc_hash::FxHashSet;

use crate::program::GraphRules;

pub type Edge = [usize; 2];

#[derive(Clone, Copy)]
pub struct Limits {
    pub degree: usize,
    pub depth: usize,
}

/// Each vertex in the order of a search by breadth, with its parent and the place of that edge.
pub fn breadth_first(
    vertices: usize,
    edges: &[Edge],
    root: usize,
) -> Vec<(usize, Option<[usize; 2]>)> {
    let mut around = vec![Vec::new(); vertices];
    for (place, &[u, v]) in edges.iter().enumerate() {
        around[u].push([v, place]);
        around[v].push([u, place]);
    }
    let (mut order, mut is_met, mut done) =
        (Vec::with_capacity(vertices), vec![false; vertices], 0);
    for start in (root..vertices).chain(0..root) {
        order.extend((!std::mem::replace(&mut is_met[start], true)).then_some((start, None)));
        while let Some(&(parent, _)) = order.get(done) {
            done += 1;
            let new = around[parent]
                .iter()
                .filter(|[next, _]| !std::mem::replace(&mut is_met[*next], true));
            order.extend(new.map(|&[next, place]| (next, Some([parent, place]))));
        }
    }
    order
}

pub fn greatest_degree(vertices: usize, edges: &[Edge]) -> usize {
    let mut degrees = vec![0; vertices];
    edges.iter().flatten().for_each(|&end| degrees[end] += 1);
    degrees.into_iter().max().unwrap_or(0)
}

/// In edges.
pub fn depth(vertices: usize, edges: &[Edge]) -> usize {
    let mut depths = vec![0; vertices];
    for (vertex, above) in breadth_first(vertices, edges, 0) {
        depths[vertex] = above.map_or(0, |[parent, _]| depths[parent] + 1);
    }
    depths.into_iter().max().unwrap_or(0)
}

/// Moves the edges that are past a limit to vertices with room. `None` if there is too little.
pub fn keep(limits: Limits, rules: GraphRules, vertices: usize, edges: &mut [Edge]) -> Option<()> {
    let (mut degrees, mut depths, mut ranks) =
        (vec![0; vertices], vec![0; vertices], vec![0; vertices]);
    let (mut open, mut is_spanning) = (Vec::new(), vec![false; edges.len()]);
    for (rank, (vertex, above)) in breadth_first(vertices, edges, 0).into_iter().enumerate() {
        ranks[vertex] = rank;
        if let Some([wanted, place]) = above {
            let has_room =
                |parent: usize| degrees[parent] < limits.degree && depths[parent] < limits.depth;
            while open.pop_if(|last| !has_room(*last)).is_some() {}
            let parent = if has_room(wanted) { wanted } else { *open.last()? };
            edges[place] = edges[place].map(|end| if end == vertex { end } else { parent });
            (degrees[vertex], depths[vertex], is_spanning[place]) = (1, depths[parent] + 1, true);
            degrees[parent] += 1;
        }
        open.push(vertex);
    }
    let key =
        |[u, v]: Edge| if rules.directed && !rules.acyclic { [u, v] } else { [u.min(v), u.max(v)] };
    let (spanning, others): (Vec<_>, Vec<_>) =
        (0..edges.len()).partition(|&place| is_spanning[place]);
    let mut seen = FxHashSet::from_iter(spanning.into_iter().map(|place| key(edges[place])));
    let mut takes = |degrees: &mut [usize], [u, v]: Edge| {
        let has_room = degrees[u].max(degrees[v]) + usize::from(u == v) < limits.degree;
        let is_taken = has_room && (rules.multi || seen.insert(key([u, v])));
        [u, v].into_iter().for_each(|end| degrees[end] += usize::from(is_taken));
        is_taken
    };
    let mut moved =
        Vec::from_iter(others.into_iter().filter(|&place| !takes(&mut degrees, edges[place])));
    for gap in 1.. {
        open.retain(|&vertex| degrees[vertex] < limits.degree);
        if moved.is_empty() || open.len() <= gap {
            break;
        }
        for (&u, &v) in open.iter().zip(open.iter().cycle().skip(gap)) {
            if let Some(place) = moved.pop_if(|_| takes(&mut degrees, [u, v])) {
                edges[place] = [u, v];
            }
        }
    }
    if rules.directed && rules.acyclic {
        edges.iter_mut().for_each(|edge| edge.sort_by_key(|&end| ranks[end]));
    }
    moved.is_empty().then_some(())
}
