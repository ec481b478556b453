//! Bases appear one by one; count the towns that are still far from all of them.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use hardcase_core::{Cases, Figure, Flaw, Reader, Rules, Writer, halvings};

pub const MOST_TOWNS: usize = 10_000;
pub const MOST_ROADS: usize = 100_000;
pub const LONGEST_ROAD: u8 = 100;
pub const LARGEST_SAFE_DISTANCE: u8 = 100;
const MOST_DRAWN_TOWNS: usize = 16;

/// Towns are counted from 0 here, and from 1 in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Road {
    pub from: u16,
    pub to: u16,
    pub length: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Country {
    pub towns: usize,
    pub roads: Vec<Road>,
    /// In the order in which they are built.
    pub bases: Vec<u16>,
    /// A town is safe at this distance from every base, or more.
    pub safe_distance: u8,
}

/// The number of safe towns after each base.
pub type SafeCounts = Vec<u32>;

pub struct Invasion;

impl Rules for Invasion {
    type Case = Country;
    type Answer = SafeCounts;

    const NAME: &'static str = "invasion";
    const CASES: Cases = Cases::Until { terminator: "0 0 0 0", most: 25 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Country, Flaw> {
        let towns = input.int("N", 1..=MOST_TOWNS)?;
        let road_count = input.int("M", 0..=most_roads(towns))?;
        let base_count = input.int("A", 0..=towns)?;
        let safe_distance = input.int("K", 1..=LARGEST_SAFE_DISTANCE)?;
        input.end_line()?;
        let roads = read_roads(input, towns, road_count)?;
        let bases = input.repeat("A", base_count, |input| {
            let town = input.int("the town of a base", 1..=towns as u16)?;
            input.end_line()?;
            Ok(town - 1)
        })?;
        input.allow_empty_line();
        Ok(Country { towns, roads, bases, safe_distance })
    }

    /// The towns stand in a ring, and a star marks a base.
    fn figure(country: &Country) -> Option<Figure> {
        let label = |town: usize| {
            let mark = if country.bases.contains(&(town as u16)) { "*" } else { "" };
            format!("{}{mark}", town + 1)
        };
        let roads = country.roads.iter();
        let edges = roads.map(|it| ([it.from, it.to].map(usize::from), it.length.to_string()));
        (country.towns <= MOST_DRAWN_TOWNS)
            .then(|| Figure::graph((0..country.towns).map(label).collect(), edges.collect(), false))
    }

    fn write(country: &Country, out: &mut Writer) {
        let Country { towns, roads, bases, safe_distance } = country;
        out.line([*towns, roads.len(), bases.len(), usize::from(*safe_distance)]);
        for road in roads {
            out.line([road.from + 1, road.to + 1, road.length.into()]);
        }
        for base in bases {
            out.line([base + 1]);
        }
    }

    fn write_answer(_: &Country, counts: &SafeCounts, out: &mut Writer) {
        for &count in counts {
            out.line([count]);
        }
        out.end_line();
    }

    fn label(_: &Country, counts: &SafeCounts) -> Option<&'static str> {
        Some(match counts.last() {
            None => "no bases",
            Some(0) => "no town stays safe",
            Some(_) => "some towns stay safe",
        })
    }

    fn simplify(country: &Country, take: &mut dyn FnMut(Country) -> bool) -> bool {
        let mut cuts = halvings(country.towns / 2).flat_map(|count| {
            let starts = (0..=country.towns - count).step_by(count);
            starts.map(move |start| country.without_towns(start..start + count))
        });
        let mut merges = country.roads.iter().flat_map(|&road| {
            [road.length, 0].into_iter().filter_map(move |by| country.merged(road).nearer(by))
        });
        // A distance of exactly K survives only if a road and K fall together.
        let mut shortenings = (0..country.roads.len()).filter_map(|index| {
            let by = country.roads[index].length.min(country.safe_distance) - 1;
            let mut shorter = (by > 0).then(|| country.clone())?;
            shorter.roads[index].length -= by;
            shorter.nearer(by)
        });
        cuts.any(&mut *take) || merges.any(&mut *take) || shortenings.any(take)
    }
}

/// No pair of towns has two roads, so few towns cannot have many.
pub fn most_roads(towns: usize) -> usize {
    (towns * (towns - 1) / 2).min(MOST_ROADS)
}

impl Road {
    /// A road between two towns, given in either order.
    pub fn between(one: usize, other: usize, length: u8) -> Self {
        Self { from: one.min(other) as u16, to: one.max(other) as u16, length }
    }
}

impl Country {
    fn without_towns(&self, gone: Range<usize>) -> Self {
        self.mapped(self.towns - gone.len(), |town| match town {
            _ if town < gone.start => Some(town),
            _ if town < gone.end => None,
            _ => Some(town - gone.len()),
        })
    }

    /// The two ends of `road` become one town.
    fn merged(&self, road: Road) -> Self {
        let (kept, gone) = (usize::from(road.from), usize::from(road.to));
        self.mapped(self.towns - 1, |town| {
            Some(if town == gone { kept } else { town - usize::from(town > gone) })
        })
    }

    /// Renumbers the towns, and drops the roads and bases that no longer fit.
    fn mapped(&self, towns: usize, number: impl Fn(usize) -> Option<usize>) -> Self {
        let mut pairs = HashSet::new();
        let roads = self.roads.iter().filter_map(|road| {
            let (one, other) = (number(road.from.into())?, number(road.to.into())?);
            let road = Road::between(one, other, road.length);
            (one != other && pairs.insert((road.from, road.to))).then_some(road)
        });
        let bases = self.bases.iter().filter_map(|&base| Some(number(base.into())? as u16));
        Self { towns, roads: roads.collect(), bases: bases.take(towns).collect(), ..*self }
    }

    fn nearer(self, by: u8) -> Option<Self> {
        (by < self.safe_distance).then(|| Self { safe_distance: self.safe_distance - by, ..self })
    }
}

fn read_roads(input: &mut Reader, towns: usize, count: usize) -> Result<Vec<Road>, Flaw> {
    let last = towns as u16;
    let mut offsets = Vec::with_capacity(count);
    let roads = input.repeat("M", count, |input| {
        let from = input.int("T1", 1..=last - 1)?;
        offsets.push(input.token_span().start);
        let to = input.int("T2", from + 1..=last)?;
        let length = input.int("D", 1..=LONGEST_ROAD)?;
        input.end_line()?;
        Ok(Road { from: from - 1, to: to - 1, length })
    })?;
    let Some(index) = first_repeat(towns, &roads) else { return Ok(roads) };
    let (from, to, start) = (roads[index].from + 1, roads[index].to + 1, offsets[index]);
    let why = format!("expected a new pair of towns, found a second road between {from} and {to}");
    Err(input.flaw(start..start + from.to_string().len(), why))
}

/// The first road that joins the same towns as an earlier one.
fn first_repeat(towns: usize, roads: &[Road]) -> Option<usize> {
    /// Up to here, comparing all pairs is cheaper than a table of the towns.
    const FEW_ROADS: usize = 16;
    let pair = |road: &Road| (road.from, road.to);
    if roads.len() <= FEW_ROADS {
        return (0..roads.len())
            .find(|&index| roads[..index].iter().any(|road| pair(road) == pair(&roads[index])));
    }
    if !has_repeat(towns, roads) {
        return None;
    }
    let mut pairs = HashSet::new();
    roads.iter().position(|road| !pairs.insert(pair(road)))
}

/// Groups the roads by T1 with a counting sort, then looks for a T2 twice in a group. That is
/// linear on every input, and its tables fit in the cache, which a bit for each pair would not.
fn has_repeat(towns: usize, roads: &[Road]) -> bool {
    let mut places = vec![0_u32; towns];
    for road in roads {
        places[usize::from(road.from)] += 1;
    }
    for town in 1..towns {
        places[town] += places[town - 1];
    }
    let mut grouped = vec![[0; 2]; roads.len()];
    for road in roads {
        let place = &mut places[usize::from(road.from)];
        *place -= 1;
        grouped[*place as usize] = [road.from, road.to];
    }
    let mut latest_from = vec![u16::MAX; towns];
    grouped
        .iter()
        .any(|&[from, to]| std::mem::replace(&mut latest_from[usize::from(to)], from) == from)
}
