//! Idea: a town's threat is K less its distance to the nearest base, or 0 if it is safe. Threats
//! are kept from base to base, and a new base spreads only where it raises one, greatest first,
//! through a bucket queue. Roads of length K or more carry no threat, and are left out.
//! A threat matters only if it can reach a safe town, so whenever the work has doubled, one search
//! back from the safe towns raises every threat as far as is harmless, which stops idle spreading.
//!
//! Cost: a threat rises at most K times, so O(K (N + M) + A) for all the bases together.
//!
//! Tested against all-pairs distances, and at full size against planted answers and a search from
//! many bases at once.

use hardcase_problems::invasion::{Country, LARGEST_SAFE_DISTANCE, Road, SafeCounts};

const BUCKETS: usize = LARGEST_SAFE_DISTANCE as usize + 1;

pub fn solve(country: &Country) -> SafeCounts {
    let mut counts = vec![0; country.bases.len()];
    if counts.is_empty() {
        return counts;
    }
    let network = Network::new(country);
    let mut threats = Threats::new(country.towns);
    let mut budget = network.exits.len() + country.towns;
    for (count, &base) in counts.iter_mut().zip(&country.bases) {
        if threats.work > budget {
            threats.saturate(&network, country.safe_distance);
            budget = 2 * threats.work;
        }
        threats.spread(&network, [base], country.safe_distance);
        if threats.safe_towns == 0 {
            break;
        }
        *count = threats.safe_towns;
    }
    counts
}

/// One direction of a road.
#[derive(Clone, Copy, Default)]
struct Exit {
    to: u16,
    length: u16,
}

/// The exits of all the towns in one array, town by town.
struct Network {
    starts: Vec<u32>,
    exits: Vec<Exit>,
}

impl Network {
    fn new(country: &Country) -> Self {
        let roads = short_roads(country);
        let mut starts = vec![0_u32; country.towns + 1];
        for road in &roads {
            starts[usize::from(road.from)] += 1;
            starts[usize::from(road.to)] += 1;
        }
        for town in 0..country.towns {
            starts[town + 1] += starts[town];
        }
        let mut exits = vec![Exit::default(); 2 * roads.len()];
        for road in &roads {
            for (from, to) in [(road.from, road.to), (road.to, road.from)] {
                let start = &mut starts[usize::from(from)];
                *start -= 1;
                exits[*start as usize] = Exit { to, length: road.length.into() };
            }
        }
        Self { starts, exits }
    }

    fn exits(&self, town: usize) -> &[Exit] {
        &self.exits[self.starts[town] as usize..self.starts[town + 1] as usize]
    }
}

/// Filters without a branch, which random lengths would often mispredict.
fn short_roads(country: &Country) -> Vec<Road> {
    let (mut roads, mut kept) = (country.roads.clone(), 0);
    for &road in &country.roads {
        roads[kept] = road;
        kept += usize::from(road.length < country.safe_distance);
    }
    roads.truncate(kept);
    roads
}

struct Threats {
    by_town: Vec<u8>,
    safe_towns: u32,
    queue: BucketQueue,
    /// How many towns and exits have been visited.
    work: usize,
}

impl Threats {
    fn new(towns: usize) -> Self {
        Self {
            by_town: vec![0; towns],
            safe_towns: towns as u32,
            queue: BucketQueue::new(towns),
            work: 0,
        }
    }

    /// Sets each threat to the town's distance from the nearest safe town, or to `most`.
    fn saturate(&mut self, network: &Network, most: u8) {
        let mut nearness = Self::new(self.by_town.len());
        let safe = (0..).zip(&self.by_town).filter(|&(_, &threat)| threat == 0);
        nearness.spread(network, safe.map(|(town, _)| town), most);
        for (threat, nearness) in self.by_town.iter_mut().zip(nearness.by_town) {
            *threat = most - nearness;
        }
    }

    fn spread(&mut self, network: &Network, origins: impl IntoIterator<Item = u16>, threat: u8) {
        for origin in origins {
            if self.by_town[usize::from(origin)] < threat {
                self.raise(origin, threat);
            }
        }
        while let Some((town, threat)) = self.queue.pop() {
            if self.by_town[town] != threat {
                continue;
            }
            let mut exits = network.exits(town).iter();
            self.work += 1 + exits.len();
            while let Some(exit) = exits.find(|exit| self.is_raised(exit, threat)) {
                self.raise(exit.to, threat - exit.length as u8);
            }
        }
    }

    fn is_raised(&self, exit: &Exit, threat: u8) -> bool {
        u32::from(self.by_town[usize::from(exit.to)]) + u32::from(exit.length) < u32::from(threat)
    }

    fn raise(&mut self, town: u16, threat: u8) {
        let before = std::mem::replace(&mut self.by_town[usize::from(town)], threat);
        self.safe_towns -= u32::from(before == 0);
        // A threat of 1 is spent by any road.
        if threat > 1 {
            self.queue.push(town, threat);
        }
    }
}

/// A linked list of towns for each threat, all in one array.
struct BucketQueue {
    /// A bit for each threat whose list is not empty.
    occupied: u128,
    heads: [u32; BUCKETS],
    /// A town, and the next link of its list.
    links: Vec<(u16, u32)>,
}

impl BucketQueue {
    const END: u32 = u32::MAX;

    fn new(capacity: usize) -> Self {
        Self { occupied: 0, heads: [Self::END; BUCKETS], links: Vec::with_capacity(capacity) }
    }

    fn push(&mut self, town: u16, threat: u8) {
        let next = std::mem::replace(&mut self.heads[usize::from(threat)], self.links.len() as u32);
        self.links.push((town, next));
        self.occupied |= 1 << threat;
    }

    /// A town with the greatest threat, and that threat.
    fn pop(&mut self) -> Option<(usize, u8)> {
        let threat = self.occupied.checked_ilog2()? as usize;
        let (town, next) = self.links[self.heads[threat] as usize];
        self.heads[threat] = next;
        if next == Self::END {
            self.occupied ^= 1 << threat;
            if self.occupied == 0 {
                self.links.clear();
            }
        }
        Some((town.into(), threat as u8))
    }
}
