//! The values that a killer or a pattern wants, written out before a loop is made. They are wishes:
//! one that is out of range, or that breaks a promise, gives way to a random value.

use hardcase_core::{Size, Source};
use hardcase_killers::arrays;
use hardcase_killers::graphs::{Edge, Room, alternating_band, cliques};
use rustc_hash::FxHashMap;

use super::aims::Target;
use super::arranging::Layout;
use super::field_roles::{Home, Network, Row, Shape};
use super::killers::{Killer, LARGE};
use super::{MOST_VALUES, Maker, network};
use crate::program::{Content, Expr, Field, Form, Loop, Slot, Step};

/// A list of special numbers is this long at most, and then starts over.
const MOST_SPECIAL: usize = 1_000;

#[derive(Default)]
pub struct Script {
    /// By slot: a value for each pass of its loop.
    pub columns: FxHashMap<Slot, (Home, Vec<i128>)>,
    pub layouts: Vec<Layout>,
    /// What queries are aimed at, and the value that waits for a pair's second field.
    pub targets: FxHashMap<Slot, Target>,
    pub other_half: Option<(Slot, i128)>,
    /// For each field of text, the literals that it keeps to.
    pub words: FxHashMap<Slot, Vec<Vec<u8>>>,
    /// The length of the text that queries ask about.
    pub text_length: usize,
}

impl<'p> Maker<'p> {
    pub(super) fn killer(&self) -> Option<Killer> {
        self.style.filter(|_| !self.spread)?.killer
    }

    pub(super) fn pass_of(&self, home: Home) -> usize {
        (self.state.values[home.index] - self.state.values[home.first]) as usize
    }

    /// One value, or a lower limit on a size, or else the range as it is.
    #[inline]
    pub(super) fn scripted_range(
        &mut self,
        field: &Field,
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> (i128, i128) {
        let is_scripted = self.killer().is_some()
            || self.scale.is_some()
            || self.script.columns.contains_key(&field.slot);
        if !is_scripted || self.spread || lo > hi {
            return (lo, hi);
        }
        let value = match self.script.columns.get(&field.slot) {
            Some((home, column)) => column.get(self.pass_of(*home)).copied(),
            None if self.plan.field_roles.sizes.contains(&field.slot) => {
                return (lo, self.scripted_count(field.slot, hi, source).clamp(lo, hi));
            }
            None => self.scripted_scalar(field.slot, (lo, hi), source),
        };
        // Another try would have other values, as after a draw.
        self.draws += u64::from(lo < hi);
        value.filter(|value| (lo..=hi).contains(value)).map_or((lo, hi), |value| (value, value))
    }

    /// The most that the size in `slot` should be.
    pub(super) fn scripted_count(&mut self, slot: Slot, most: i128, source: &mut Source) -> i128 {
        if let Some(scale) = self.scale {
            return scale.count(slot, most);
        }
        if let Some(count) = self.vertices_in_complete_graph(slot, most) {
            return count;
        }
        let mut networks = self.plan.field_roles.networks();
        let own = networks.find(|(row, own)| {
            row.home.count == slot && own.bounds[1].is_decided_by(slot.saturating_sub(1))
        });
        match (self.killer(), own) {
            (Some(Killer::Word(word, is_swapped)), _) => {
                self.word_count(word, is_swapped, slot).unwrap_or(most)
            }
            (Some(killer), Some((_, own))) => {
                let count = self.scaled(0, most).clamp(0, MOST_VALUES) as usize;
                let wanted = self.room_of(own, count).and_then(|(_, room)| {
                    Some((room, wanted_edges(killer, own, room, &mut source.clone())?))
                });
                wanted.map_or(most, |(room, edges)| {
                    let unused = room.vertices - 1 - goal(&edges);
                    (edges.len() + if own.rules.connected { unused } else { 0 }) as i128
                })
            }
            _ => most,
        }
    }

    /// If `slot` counts a graph's vertices: as many as the edges can join into whole cliques.
    fn vertices_in_complete_graph(&self, slot: Slot, most: i128) -> Option<i128> {
        let (Killer::CompleteGraph, field_roles) = (self.killer()?, &self.plan.field_roles) else {
            return None;
        };
        let (row, _) = field_roles
            .networks()
            .find(|(_, own)| !own.is_tree && own.bounds[1].slots() == [slot])?;
        let edges = self.scaled(0, field_roles.greatest[row.home.length]).clamp(1, MOST_VALUES);
        Some((((8 * edges + 1).isqrt() + 1) / 2).min(self.scaled(0, most).max(2)))
    }

    fn scripted_scalar(
        &self,
        slot: Slot,
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> Option<i128> {
        let field_roles = &self.plan.field_roles;
        let turn = field_roles.scalars.iter().position(|&own| own == slot)?;
        if let Some(scale) = self.scale {
            return Some(scale.pattern.scalar(slot, (lo, hi), source));
        }
        match (self.killer()?, field_roles.labels.iter().position(|&own| own == slot)) {
            (
                Killer::Network(_) | Killer::CompleteGraph | Killer::Tree(_) | Killer::Matching,
                Some(place),
            ) => [lo, hi].get(place).copied(),
            (Killer::Word(word, _), Some(_)) => {
                Some((word.needle)(usize::try_from(hi).ok()?) as i128)
            }
            (Killer::Numbers(make), _) if hi >= LARGE => {
                let all = make(u64::try_from(hi).unwrap_or(u64::MAX), turn + 8);
                let place = if self.size == Size::Max { turn } else { source.even(0..=turn + 7) };
                all.get(place.min(all.len().checked_sub(1)?)).map(|&value| value.into())
            }
            _ => None,
        }
    }

    /// Gives the values of a graph's ends or of a permutation, which are made ahead.
    pub(super) fn write_script(
        &mut self,
        repeat: &'p Loop,
        passes: usize,
        source: &mut Source,
    ) -> Option<Vec<i128>> {
        self.script.columns.retain(|_, (home, _)| home.index != repeat.index);
        if self.style.is_none_or(|style| style.killer.is_none()) && self.scale.is_none() {
            return None;
        }
        let mut given = None;
        for row in self.plan.field_roles.rows.iter().filter(|row| row.home.index == repeat.index) {
            let mut columns = self.columns(repeat, row, passes, source).unwrap_or_default();
            match (&repeat.content, &columns[..]) {
                (Content::Edges(_), [(_, from), (_, to), ..])
                    if matches!(row.shape, Shape::Edges(_))
                        && columns[0].0 == row.numbers[0]
                        && from.len() == passes =>
                {
                    given = Some(from.iter().zip(to).flat_map(|(&from, &to)| [from, to]).collect());
                    columns.drain(..2);
                }
                (&Content::Permutation(base), [(_, values)]) if values.len() == passes => {
                    let (mut places, mut ranks) = (Vec::from_iter(0..passes), vec![0; passes]);
                    places.sort_by_key(|&place| values[place]);
                    places.into_iter().zip(base..).for_each(|(place, rank)| ranks[place] = rank);
                    given = Some(ranks);
                }
                _ => {}
            }
            self.script
                .columns
                .extend(columns.into_iter().map(|(slot, column)| (slot, (row.home, column))));
        }
        given
    }

    /// As the loop starts. A bound that depends on the row is taken at its widest.
    pub(super) fn range_ahead(&mut self, repeat: &Loop, slot: Slot) -> (i128, i128) {
        let mut range = (self.plan.field_roles.least[slot], self.plan.field_roles.greatest[slot]);
        repeat.body.visit(&mut |step| {
            if let Step::Field(Field { slot: own, form: Form::Number { lo, hi, places }, .. }) =
                step
                && *own == slot
            {
                let mut now = |bound| {
                    Some(bound)
                        .filter(|bound: &&Expr| bound.is_decided_by(repeat.index.min(repeat.first)))
                        .and_then(|bound| self.state.bounds(bound, bound, *places).ok())
                };
                range = (
                    now(lo).map_or(range.0, |both| both.0),
                    now(hi).map_or(range.1, |both| both.1),
                );
            }
        });
        // So that no killer's arithmetic overflows.
        let [lo, hi] = [range.0, range.1.max(range.0)]
            .map(|bound| bound.clamp(i64::MIN.into(), u64::MAX.into()));
        (lo, hi)
    }

    fn columns(
        &mut self,
        repeat: &'p Loop,
        row: &'p Row,
        passes: usize,
        source: &mut Source,
    ) -> Option<Vec<(Slot, Vec<i128>)>> {
        if let Some(scale) = self.scale.filter(|_| !self.spread) {
            let ranges = Vec::from_iter(
                row.numbers.iter().map(|&slot| (slot, self.range_ahead(repeat, slot))),
            );
            let columns = scale.pattern.columns(row.home.index, &ranges, passes, source);
            return match &row.shape {
                Shape::Edges(own) if matches!(repeat.content, Content::Edges(_)) => {
                    self.lawful(own, columns)
                }
                _ => Some(columns),
            };
        }
        let killer = self.killer()?;
        let offset = |slots: [Slot; 2], pairs: Vec<[i128; 2]>, this: &mut Self| {
            let column = |side: usize| {
                let (lo, _) = this.range_ahead(repeat, slots[side]);
                (slots[side], Vec::from_iter(pairs.iter().map(|pair| lo + pair[side])))
            };
            Some(Vec::from_iter((0..2).map(column)))
        };
        let width = |slot, this: &mut Self| {
            let (lo, hi) = this.range_ahead(repeat, slot);
            (hi - lo).min(1 << 62) as usize
        };
        let widened = |pairs: Vec<[usize; 2]>| {
            Vec::from_iter(pairs.into_iter().map(|pair| pair.map(|own| own as i128)))
        };
        match (killer, &row.shape) {
            (Killer::Word(word, _), _) => self.probes(word, repeat, row, passes, source),
            (_, Shape::Edges(own)) => {
                let (span, room) = self.room_of(own, passes)?;
                let wanted = wanted_edges(killer, own, room, source)?;
                let labels = if matches!(killer, Killer::Matching | Killer::Slope(_)) {
                    Vec::from_iter(0..room.vertices)
                } else {
                    network::labels(room.vertices, goal(&wanted), source)
                };
                let mut edges =
                    network::fitted(wanted, own.rules, room.vertices, passes, room.heaviest);
                if matches!(killer, Killer::Tree(_)) {
                    source.shuffle(&mut edges);
                }
                let label = |vertex: usize| {
                    if labels[vertex] + 1 == room.vertices {
                        span.1
                    } else {
                        span.0 + labels[vertex] as i128
                    }
                };
                let weight = own.weight.filter(|_| {
                    matches!(killer, Killer::Network(_) | Killer::CompleteGraph | Killer::Slope(_))
                });
                Some(edge_columns(own, weight, &edges, label))
            }
            (Killer::Matching, &Shape::Pairs(slots)) => {
                let sides = slots.map(|slot| width(slot, self) + 1);
                offset(slots, widened(alternating_band(sides, passes)), self)
            }
            (Killer::Tree(_) | Killer::Slope(_), &Shape::Parents(slot)) => {
                let parent =
                    if let Killer::Tree(parent) = killer { parent } else { |vertex, _| vertex - 1 };
                let (lo, _) = self.range_ahead(repeat, slot);
                Some(vec![(
                    slot,
                    (1..=passes).map(|vertex| lo + parent(vertex, passes + 1) as i128).collect(),
                )])
            }
            (Killer::Points(_), &Shape::Points([x, _])) if self.plan.aims.is_aimed(x) => None,
            (Killer::Points(make), &Shape::Points(slots)) => {
                let points = make(width(slots[0], self).min(1 << 60) as i64, passes, source);
                offset(slots, points.into_iter().map(|point| point.map(i128::from)).collect(), self)
            }
            (Killer::SquareRoots, &Shape::Range(slots)) => {
                let ranges = arrays::zigzag_ranges(width(slots[0], self) + 1, passes, source);
                offset(slots, widened(ranges), self)
            }
            _ => {
                let values = self.plan.field_roles.values(row).iter().enumerate();
                let column = |(turn, &slot): (usize, &Slot)| {
                    let range = self.range_ahead(repeat, slot);
                    Some((slot, self.column(killer, row, (turn, passes), range, source)?))
                };
                Some(values.filter_map(column).collect())
            }
        }
    }

    /// For the value that comes at `turn` in its row.
    fn column(
        &self,
        killer: Killer,
        row: &Row,
        (turn, passes): (usize, usize),
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> Option<Vec<i128>> {
        let most = hi.max(0) as u64;
        Some(match killer {
            Killer::Numbers(make) if hi >= LARGE => {
                let all = make(most, (passes + turn).clamp(20, MOST_SPECIAL));
                let skipped =
                    turn + if self.size == Size::Max { 0 } else { source.even(0..=all.len()) };
                all.into_iter()
                    .map(i128::from)
                    .filter(|&value| value >= lo)
                    .cycle()
                    .skip(skipped)
                    .take(passes)
                    .collect()
            }
            Killer::Keys(make) if hi >= 10 * LARGE => {
                make(most, passes).into_iter().map(i128::from).collect()
            }
            Killer::Ranks(make) => make(passes)
                .into_iter()
                .map(|rank| lo + (hi - lo + 1) * rank as i128 / passes as i128)
                .collect(),
            Killer::Slope(rises) => {
                (0..passes).map(|place| on_a_slope((lo, hi), rises, place, passes)).collect()
            }
            Killer::SquareRoots => {
                let values = arrays::root_many_values(
                    u64::try_from(hi - lo).unwrap_or(u64::MAX),
                    passes,
                    source,
                );
                values.into_iter().map(|value| lo + i128::from(value)).collect()
            }
            Killer::Grid(is_wall) => {
                let (place, rows) = row
                    .outer
                    .map(|outer| (self.pass_of(outer), self.state.values[outer.length] as usize))?;
                (0..passes)
                    .map(|column| if is_wall([place, column], [rows, passes]) { hi } else { lo })
                    .collect()
            }
            _ => return None,
        })
    }

    /// With the first and the last label. Vertices that no edge could touch take no memory.
    fn room_of(&mut self, own: &Network, edges: usize) -> Option<((i128, i128), Room)> {
        let (lo, hi) =
            self.state.bounds(&own.bounds[0], &own.bounds[1], 0).ok().filter(|(lo, hi)| lo < hi)?;
        let field_roles = &self.plan.field_roles;
        let weights = own.weight.map_or([1, 1], |slot| {
            [field_roles.least[slot], field_roles.greatest[slot].max(field_roles.least[slot])]
        });
        let [lightest, heaviest] =
            weights.map(|bound| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let vertices = hi.saturating_sub(lo).min(2 * edges as i128 + 1_024) as usize + 1;
        Some((
            (lo, hi),
            Room { vertices, edges, lightest, heaviest, is_directed: own.rules.directed },
        ))
    }

    /// A pattern's columns, without the edges that the graph's rules forbid.
    fn lawful(
        &mut self,
        own: &Network,
        columns: Vec<(Slot, Vec<i128>)>,
    ) -> Option<Vec<(Slot, Vec<i128>)>> {
        let count = columns.first()?.1.len();
        let ((lo, _), room) = self.room_of(own, count)?;
        let value = |slot, place: usize| {
            columns
                .iter()
                .find(|(own, _)| Some(*own) == slot)
                .map_or(1, |(_, column)| column[place])
        };
        let edges = (0..count).map(|place| {
            let [from, to] =
                own.ends.map(|slot| (value(Some(slot), place) - lo) as usize % room.vertices);
            Edge { from, to, weight: value(own.weight, place) as i64 }
        });
        let edges =
            network::fitted(edges.collect(), own.rules, room.vertices, count, room.heaviest);
        Some(edge_columns(own, own.weight, &edges, |vertex| lo + vertex as i128))
    }
}

fn on_a_slope((lo, hi): (i128, i128), rises: bool, place: usize, count: usize) -> i128 {
    let climbed = (hi - lo + 1) * place as i128 / count as i128;
    if rises { lo + climbed } else { hi - climbed }
}

fn goal(edges: &[Edge]) -> usize {
    edges.iter().map(|edge| edge.from.max(edge.to)).max().unwrap_or(0)
}

fn wanted_edges(
    killer: Killer,
    own: &Network,
    room: Room,
    source: &mut Source,
) -> Option<Vec<Edge>> {
    let edge = |from, to| Edge { from, to, weight: room.heaviest };
    let half = room.vertices / 2;
    match killer {
        Killer::Network(make) => Some(make(room, source)),
        Killer::CompleteGraph if !own.is_tree => Some(cliques(room, room.vertices, source)),
        Killer::Tree(parent) if own.is_tree || !own.is_declared => {
            Some((1..room.vertices).map(|to| edge(parent(to, room.vertices), to)).collect())
        }
        Killer::Slope(rises) if own.is_tree => {
            let weights = (room.lightest.into(), room.heaviest.into());
            let weight = |to| on_a_slope(weights, rises, to, room.vertices) as i64;
            Some(
                (1..room.vertices)
                    .map(|to| Edge { weight: weight(to), ..edge(to - 1, to) })
                    .collect(),
            )
        }
        Killer::Matching if !own.is_tree => Some(
            alternating_band([half, half], room.edges)
                .into_iter()
                .map(|[left, right]| edge(left, half + right))
                .collect(),
        ),
        _ => None,
    }
}

fn edge_columns(
    own: &Network,
    weight: Option<Slot>,
    edges: &[Edge],
    label: impl Fn(usize) -> i128,
) -> Vec<(Slot, Vec<i128>)> {
    let ends = |edge: &Edge| {
        let mut ends = [label(edge.from), label(edge.to)];
        if own.lesser.is_some_and(|lesser| ends[lesser] > ends[1 - lesser]) {
            ends.reverse();
        }
        ends
    };
    let [from, to] =
        [0, 1].map(|end| (own.ends[end], edges.iter().map(|edge| ends(edge)[end]).collect()));
    [from, to]
        .into_iter()
        .chain(weight.map(|slot| (slot, edges.iter().map(|edge| edge.weight.into()).collect())))
        .collect()
}
