//! The chains that cross the sweep line, from the bottom up: linked, so that neighbours are at
//! hand, and listed in blocks, so that a point can be found among them.

use std::cmp::Ordering;

use hardcase_problems::polygon::{LARGEST_COORDINATE, Point, turn};

/// A block that grows past this is halved.
const LONGEST_BLOCK: usize = 64;
/// Two chains outside the limits give every other one two neighbours.
const FLOOR: Id = 0;
const CEILING: Id = 1;

/// The number of a chain or a block.
type Id = u16;

#[derive(Clone, Copy)]
struct Edge {
    from: Point,
    to: Point,
}

impl Edge {
    /// Positive above the edge, and negative below it.
    fn side(self, point: Point) -> i32 {
        turn(self.from, self.to, point)
    }

    /// Vertices are distinct, so edges with the same end are consecutive, and may share it.
    fn stays_below(self, upper: Self) -> bool {
        match self.to.cmp(&upper.to) {
            Ordering::Less => upper.side(self.to) < 0,
            Ordering::Equal => true,
            Ordering::Greater => self.side(upper.to) > 0,
        }
    }
}

/// An edge in half the room, so that those which a search looks at stay in the cache.
#[derive(Clone, Copy)]
struct PackedEdge([i16; 4]);

impl From<Edge> for PackedEdge {
    fn from(Edge { from, to }: Edge) -> Self {
        Self([from.x, from.y, to.x, to.y].map(|it| it as i16))
    }
}

#[derive(Clone, Copy)]
struct Chain {
    below: Id,
    above: Id,
    block: Id,
}

pub struct Line {
    chains: Vec<Chain>,
    /// The current edge of each chain.
    edges: Vec<PackedEdge>,
    blocks: Vec<Vec<Id>>,
    /// The blocks that are not empty, from the bottom up.
    order: Vec<Id>,
    /// The lowest chain of each of those.
    lowest: Vec<Id>,
    /// The chain under the latest change, which is often under the next one too.
    finger: Id,
}

/// Events. Each fails if it shows that two edges meet.
impl Line {
    pub fn new(vertices: usize) -> Self {
        let far = LARGEST_COORDINATE + 1;
        let level = |y| Edge { from: Point { x: 0, y }, to: Point { x: far, y } };
        let (mut chains, mut edges) =
            (Vec::with_capacity(vertices + 2), Vec::with_capacity(vertices + 2));
        chains.extend([Chain { below: FLOOR, above: CEILING, block: 0 }; 2]);
        edges.extend([0, far].map(level).map(PackedEdge::from));
        let mut block = Vec::with_capacity(LONGEST_BLOCK + 2);
        block.push(FLOOR);
        Self {
            chains,
            edges,
            blocks: vec![block],
            order: vec![0],
            lowest: vec![FLOOR],
            finger: FLOOR,
        }
    }

    /// Starts a chain from `from` to each of `ends`, and gives them in that order.
    pub fn open(&mut self, from: Point, ends: [Point; 2]) -> Option<[Id; 2]> {
        let below = self.chain_under(from);
        let Chain { above, block, .. } = self.chain(below);
        let spread = turn(from, ends[0], ends[1]);
        if spread == 0 || self.edge(above).side(from) == 0 {
            return None;
        }
        let (lower, upper) = (self.chains.len() as Id, self.chains.len() as Id + 1);
        let (low, high, ids) = match spread > 0 {
            true => (ends[0], ends[1], [lower, upper]),
            false => (ends[1], ends[0], [upper, lower]),
        };
        self.chains.push(Chain { below, above: upper, block });
        self.chains.push(Chain { below: lower, above, block });
        self.edges.extend([low, high].map(|to| PackedEdge::from(Edge { from, to })));
        self.list_pair(below, lower);
        self.finger = upper;
        (self.link(below, lower) && self.link(upper, above)).then_some(ids)
    }

    /// Replaces the edge of chain `id` by its successor, which ends at `to`.
    pub fn extend(&mut self, id: Id, to: Point) -> bool {
        let Chain { below, above, .. } = self.chain(id);
        let edge = Edge { from: self.edge(id).to, to };
        self.edges[usize::from(id)] = edge.into();
        self.edge(below).stays_below(edge) && edge.stays_below(self.edge(above))
    }

    /// Ends chain `id` and the one that it joins. They are neighbours, since a chain between them
    /// would have been seen to meet one.
    pub fn close(&mut self, id: Id) -> bool {
        let Chain { below, above, .. } = self.chain(id);
        let pair = if self.edge(above).to == self.edge(id).to { [id, above] } else { [below, id] };
        pair.into_iter().for_each(|id| self.unlist(id));
        self.finger = self.chain(pair[0]).below;
        self.link(self.finger, self.chain(pair[1]).above)
    }
}

/// Keeping order.
impl Line {
    fn chain(&self, id: Id) -> Chain {
        self.chains[usize::from(id)]
    }

    fn edge(&self, id: Id) -> Edge {
        let [a, b, c, d] = self.edges[usize::from(id)].0.map(i32::from);
        Edge { from: Point { x: a, y: b }, to: Point { x: c, y: d } }
    }

    /// Makes two chains neighbours, and says whether their edges stay apart.
    fn link(&mut self, lower: Id, upper: Id) -> bool {
        self.chains[usize::from(lower)].above = upper;
        self.chains[usize::from(upper)].below = lower;
        self.edge(lower).stays_below(self.edge(upper))
    }

    /// The highest chain that is strictly below `point`.
    fn chain_under(&self, point: Point) -> Id {
        let under = |id: Id| self.edge(id).side(point) > 0;
        if under(self.finger) && !under(self.chain(self.finger).above) {
            return self.finger;
        }
        let block = &self.blocks[usize::from(self.order[count_leading(&self.lowest, under) - 1])];
        block[count_leading(block, under) - 1]
    }

    /// Lists `lower` and the next id just after `below`.
    fn list_pair(&mut self, below: Id, lower: Id) {
        let (block, fresh) = (self.chain(below).block, self.blocks.len() as Id);
        let members = &mut self.blocks[usize::from(block)];
        let place = position(members, below) + 1;
        members.insert(place, lower + 1);
        members.insert(place, lower);
        if members.len() > LONGEST_BLOCK {
            let mut half = Vec::with_capacity(LONGEST_BLOCK + 2);
            half.extend(members.drain(LONGEST_BLOCK / 2..));
            for &id in &half {
                self.chains[usize::from(id)].block = fresh;
            }
            let rank = position(&self.order, block) + 1;
            self.order.insert(rank, fresh);
            self.lowest.insert(rank, half[0]);
            self.blocks.push(half);
        }
    }

    fn unlist(&mut self, id: Id) {
        let block = self.chain(id).block;
        let members = &mut self.blocks[usize::from(block)];
        let place = position(members, id);
        members.remove(place);
        if place == 0 {
            let rank = position(&self.order, block);
            match members.first() {
                Some(&next) => self.lowest[rank] = next,
                None => _ = (self.order.remove(rank), self.lowest.remove(rank)),
            }
        }
    }
}

/// As `partition_point`, but three probes at a time. Each probe is a chain of loads, and the
/// processor can follow three chains at once where a binary search would wait for each.
#[inline]
fn count_leading(ids: &[Id], holds: impl Fn(Id) -> bool) -> usize {
    let (mut start, mut length) = (0, ids.len());
    while length > 3 {
        let quarter = length / 4;
        let probe = |nth: usize| usize::from(holds(ids[start + nth * quarter - 1]));
        start += quarter * (probe(1) + probe(2) + probe(3));
        length -= 3 * quarter;
    }
    start + ids[start..start + length].iter().filter(|&&id| holds(id)).count()
}

/// Where `id` is in `ids`. Skipping whole chunks compiles to vector instructions.
fn position(ids: &[Id], id: Id) -> usize {
    const CHUNK: usize = 8;
    let lacks = |chunk: &&[Id; CHUNK]| chunk.iter().fold(true, |all, &it| all & (it != id));
    let start = CHUNK * ids.as_chunks().0.iter().take_while(lacks).count();
    start + ids[start..].iter().take_while(|&&it| it != id).count()
}
