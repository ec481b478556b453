//! Aims queries at what they ask about. Drawn blindly, a point is never on a polygon's side, a key is
//! never present, and two vertices are never the ends of a tree.

use hardcase_core::Source;
use rustc_hash::FxHashMap;

use super::Maker;
use super::families::Values;
use super::field_roles::{FieldRoles, Row, Shape};
use crate::program::Slot;
use crate::promises::degrees::breadth_first;

/// With fewer values than this, keys are present by luck.
const MANY_KEYS: i128 = 30;

/// What a field is aimed at, by the first field of that.
#[derive(Clone, Copy, Debug)]
enum Aim {
    /// With the field that takes the other half.
    Point(Slot, Slot),
    Path(Slot, Slot),
    Key(Slot),
}

/// What a field's values are kept as.
#[derive(Clone, Copy, Debug)]
enum Record {
    /// After the value of this earlier field, which names the target.
    Pair(Slot),
    /// Beside the vertex that it is the parent of.
    Parent,
    Key(Slot),
}

#[derive(Debug, Default)]
pub struct Aims {
    aims: FxHashMap<Slot, Aim>,
    records: FxHashMap<Slot, Record>,
    /// Each target, after the index of its loop.
    homes: Vec<(Slot, Slot)>,
}

/// What has been made of one target.
#[derive(Default)]
pub struct Target {
    pairs: Vec<[i128; 2]>,
    texts: Vec<Vec<u8>>,
    /// Of a tree: its vertices by their distance from the root, and from each end of a longest path.
    orders: Option<[Vec<i128>; 3]>,
}

impl Aims {
    pub fn new(roles: &FieldRoles) -> Self {
        let mut all = Self::default();
        for (place, row) in roles.rows.iter().enumerate() {
            for earlier in
                roles.rows[..place].iter().filter(|earlier| earlier.home.index != row.home.index)
            {
                all.aim_pair(earlier, row);
            }
        }
        let listed = roles
            .rows
            .iter()
            .flat_map(|row| roles.values(row).iter().map(|&slot| (slot, Some(row.home))));
        let numbers = listed.chain(roles.scalars.iter().map(|&slot| (slot, None)));
        let numbers = numbers.filter(|&(slot, _)| {
            roles.greatest[slot].saturating_sub(roles.least[slot]) >= MANY_KEYS
        });
        let words = roles
            .texts
            .iter()
            .filter(|text| !text.is_grid || text.count == text.slot)
            .map(|text| (text.slot, text.home));
        for mut fields in [Vec::from_iter(numbers), Vec::from_iter(words)] {
            fields.retain(|(slot, _)| {
                !all.aims.contains_key(slot) && !all.records.contains_key(slot)
            });
            fields.sort_by_key(|&(slot, _)| slot);
            for &(slot, home) in &fields {
                let first = fields.iter().find(|&&(other, home)| {
                    home.is_some() && roles.greatest[other] == roles.greatest[slot]
                });
                // A row's own fields are not about each other, though those of another kind of query are.
                let is_beside = |first| {
                    roles
                        .rows
                        .iter()
                        .any(|row| row.numbers.contains(&first) && row.numbers.contains(&slot))
                };
                if let Some(&(first, Some(of))) =
                    first.filter(|&&(first, _)| first < slot && !is_beside(first))
                {
                    all.aims.insert(slot, Aim::Key(first));
                    all.records.insert(first, Record::Key(first));
                    all.records.extend(
                        home.filter(|home| home.index == of.index)
                            .map(|_| (slot, Record::Key(first))),
                    );
                    all.homes.push((of.index, first));
                }
            }
        }
        all
    }

    fn aim_pair(&mut self, earlier: &Row, row: &Row) {
        let (first, aim, record) = match (&earlier.shape, &row.shape, &row.labels[..]) {
            (
                &(Shape::Points([x, y]) | Shape::Polygon([x, y])),
                &Shape::Points([own, other]),
                _,
            ) => (x, (own, Aim::Point(x, other)), (y, Record::Pair(x))),
            (Shape::Edges(tree), Shape::Plain | Shape::Range(_), &[own, other, ..])
                if tree.is_tree =>
            {
                let [u, v] = tree.ends;
                (u, (own, Aim::Path(u, other)), (v, Record::Pair(u)))
            }
            (&Shape::Parents(parent), Shape::Plain | Shape::Range(_), &[own, other, ..]) => {
                (parent, (own, Aim::Path(parent, other)), (parent, Record::Parent))
            }
            _ => return,
        };
        self.aims.entry(aim.0).or_insert(aim.1);
        self.records.insert(record.0, record.1);
        self.homes.push((earlier.home.index, first));
    }

    pub fn is_empty(&self) -> bool {
        self.aims.is_empty()
    }

    pub fn is_aimed(&self, slot: Slot) -> bool {
        self.aims.contains_key(&slot)
    }
}

fn any<'a, T>(items: &'a [T], source: &mut Source) -> Option<&'a T> {
    items.len().checked_sub(1).map(|last| &items[source.even(0..=last)])
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

impl Target {
    /// A corner, a point of a side, one step from either, or a point among the corners.
    fn point(&self, source: &mut Source) -> Option<[i128; 2]> {
        let at = source.even(0..=self.pairs.len().checked_sub(1)?);
        let (one, next) = (self.pairs[at], self.pairs[(at + 1) % self.pairs.len()]);
        let side = [next[0].checked_sub(one[0])?, next[1].checked_sub(one[1])?];
        let steps = i64::try_from(gcd(side[0], side[1]).max(1)).ok()?;
        let [two, three] = [*any(&self.pairs, source)?, *any(&self.pairs, source)?];
        let (kind, step) = (source.even(0..=5), i128::from(source.even(0..=steps)));
        Some([0, 1].map(|axis| {
            let on_side = one[axis] + side[axis] / i128::from(steps) * step;
            match kind {
                0 => one[axis],
                1 => on_side,
                2 => on_side.saturating_add(source.even(-1..=1_i64).into()),
                3 => (one[axis] + side[axis] / 2).saturating_add(source.even(-1..=1_i64).into()),
                _ => one[axis] / 3 + two[axis] / 3 + three[axis] / 3,
            }
        }))
    }

    /// Two vertices that are far apart, on a way up to the root, neighbours, or the same.
    fn path(&mut self, source: &mut Source) -> Option<[i128; 2]> {
        let edge = *any(&self.pairs, source)?;
        if self.orders.is_none() {
            let base = *self.pairs.iter().flatten().min()?;
            let vertices = usize::try_from(self.pairs.iter().flatten().max()? - base)
                .ok()
                .filter(|&last| last <= self.pairs.len())?
                + 1;
            let edges =
                Vec::from_iter(self.pairs.iter().map(|edge| edge.map(|end| (end - base) as usize)));
            let mut root = 0;
            self.orders = Some([(); 3].map(|()| {
                let order = breadth_first(vertices, &edges, root);
                root = order[vertices - 1].0;
                order.into_iter().map(|(vertex, _)| base + vertex as i128).collect()
            }));
        }
        let [by_depth, from_one_end, from_the_other] = self.orders.as_ref()?;
        let mut far = |order: &[i128]| order[order.len() - 1 - source.even(0..=order.len() / 50)];
        let pairs = [
            [far(from_one_end), far(from_the_other)],
            [by_depth[0], far(by_depth)],
            edge,
            [edge[1]; 2],
        ];
        let mut pair = pairs[source.pick(&[0, 0, 0, 0, 0, 0, 1, 1, 2, 3])];
        pair.rotate_left(source.even(0..=1));
        Some(pair)
    }
}

impl Maker<'_> {
    pub(super) fn forget_targets(&mut self, index: Slot) {
        for (_, target) in self.plan.aims.homes.iter().filter(|&&(home, _)| home == index) {
            self.script.targets.remove(target);
        }
    }

    fn aim(&self, slot: Slot) -> Option<Aim> {
        let is_free = self.aims && self.style.is_none_or(|style| style.values == Values::Spread);
        if is_free { self.plan.aims.aims.get(&slot).copied() } else { None }
    }

    #[inline]
    pub(super) fn note_target(&mut self, slot: Slot, value: i128) {
        if !self.aims {
            return;
        }
        let targets = &mut self.script.targets;
        match self.plan.aims.records.get(&slot) {
            Some(&Record::Pair(first)) => {
                targets.entry(first).or_default().pairs.push([self.state.values[first], value])
            }
            Some(&Record::Key(first)) => targets.entry(first).or_default().pairs.push([value; 2]),
            Some(Record::Parent) => {
                let pairs = &mut targets.entry(slot).or_default().pairs;
                pairs.push([value, self.plan.field_roles.least[slot] + pairs.len() as i128 + 1]);
            }
            None => {}
        }
    }

    /// One value that is aimed, or else the range as it is.
    #[inline]
    pub(super) fn aimed_range(
        &mut self,
        slot: Slot,
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> (i128, i128) {
        let waiting =
            self.script.other_half.take_if(|&mut (own, _)| own == slot).map(|(_, value)| value);
        let value = waiting.or_else(|| {
            let aim = self.aim(slot).filter(|_| lo < hi && !self.spread && source.chance(2, 3))?;
            self.draws += 1;
            let (Aim::Point(of, _) | Aim::Path(of, _) | Aim::Key(of)) = aim;
            let target = self.script.targets.get_mut(&of)?;
            let (other, mut pair) = match aim {
                Aim::Point(_, other) => (other, target.point(source)?),
                Aim::Path(_, other) => (other, target.path(source)?),
                Aim::Key(_) => {
                    return Some(
                        any(&target.pairs, source)?[0]
                            .saturating_add(source.pick(&[0, 0, 0, 0, 1, -1])),
                    );
                }
            };
            if matches!(aim, Aim::Path(..)) && self.plan.directions[slot].starts {
                pair.sort_unstable();
            }
            self.script.other_half = Some((other, pair[1]));
            Some(pair[0])
        });
        value.filter(|value| (lo..=hi).contains(value)).map_or((lo, hi), |value| (value, value))
    }

    /// An earlier word, to take the place of one that was drawn.
    pub(super) fn aimed_text(&self, slot: Slot, source: &mut Source) -> Option<Vec<u8>> {
        let Aim::Key(of) =
            self.aim(slot).filter(|_| self.killer().is_none() && source.chance(1, 2))?
        else {
            return None;
        };
        any(&self.script.targets.get(&of)?.texts, source).cloned()
    }

    pub(super) fn note_text(&mut self, slot: Slot, start: usize) {
        if let Some(&Record::Key(first)) = self.plan.aims.records.get(&slot).filter(|_| self.aims) {
            self.script.targets.entry(first).or_default().texts.push(self.out[start..].to_vec());
        }
    }
}
