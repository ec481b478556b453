//! A rule that makes an input of any size, so that what is costly when small can be scaled up.
//!
//! A list is cut into stretches, whose rows go to a few lanes in turn. In each lane, every field is an
//! arithmetic progression, follows the field before it, or is random.

use std::cell::Cell;

use hardcase_core::Source;

use super::field_roles::FieldRoles;
use crate::program::Slot;

const STRETCHES: usize = 3;
const LANES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// By slot: a size is this many quarters of the scale.
    quarters: Vec<u8>,
    /// By the slot of a list.
    layouts: Vec<[Stretch; STRETCHES]>,
    /// By the slot of a field.
    terms: Vec<[[Term; LANES]; STRETCHES]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stretch {
    /// Its share of the list. With none, it has one row in each lane beyond the first.
    weight: usize,
    lanes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Term {
    anchor: Anchor,
    offset: i128,
    slope: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Anchor {
    Least,
    Middle,
    Greatest,
    /// The least, plus half the list's length.
    HalfWay,
    Previous,
    Random,
}

/// A pattern at one size.
pub struct Scale<'a> {
    pub pattern: &'a Pattern,
    size: usize,
    /// The least size at which a count that was asked for would meet its limit.
    pub limit: Cell<usize>,
}

impl<'a> Scale<'a> {
    pub fn new(pattern: &'a Pattern, size: usize) -> Self {
        Self { pattern, size, limit: usize::MAX.into() }
    }

    pub fn count(&self, slot: Slot, most: i128) -> i128 {
        let quarters = i128::from(self.pattern.quarters[slot]);
        // What is met at once, such as three kinds of query, is no limit on growth.
        if most >= 512 {
            self.limit
                .update(|limit| limit.min((most.min(u32::MAX.into()) * 4 / quarters) as usize));
        }
        self.size as i128 * quarters / 4
    }
}

impl Term {
    fn random(random: &mut Source) -> Self {
        use Anchor::{Greatest, HalfWay, Least, Middle, Previous, Random};
        let anchor = random.pick(&[
            Least, Least, Least, Greatest, Greatest, Middle, HalfWay, Previous, Previous, Random,
        ]);
        let inwards = if anchor == Greatest { -1 } else { 1 };
        match anchor {
            Previous => Self { anchor, offset: random.pick(&[1, -1, 1, -1, 2, 0]), slope: 0 },
            _ => Self {
                anchor,
                offset: inwards * random.pick(&[0, 0, 1]),
                slope: inwards * random.pick(&[0, 0, 1, 1, 2, 3]),
            },
        }
    }

    fn value(
        self,
        step: usize,
        length: usize,
        previous: i128,
        (lo, hi): (i128, i128),
        source: &mut Source,
    ) -> i128 {
        let start = match self.anchor {
            Anchor::Least => lo,
            Anchor::Middle => lo.midpoint(hi),
            Anchor::Greatest => hi,
            Anchor::HalfWay => lo + length as i128 / 2,
            Anchor::Previous => previous,
            Anchor::Random => return super::numbers::draw(lo, hi, |range| source.even(range)),
        };
        lo + (start + self.offset + self.slope * step as i128 - lo).rem_euclid(hi - lo + 1)
    }
}

impl Pattern {
    pub fn random(field_roles: &FieldRoles, random: &mut Source) -> Self {
        let slots = field_roles.greatest.len();
        let stretch = |place, random: &mut Source| Stretch {
            weight: usize::from(place == 0 || random.chance(1, 2)),
            lanes: random.pick(&[1, 1, 2]),
        };
        let layouts =
            random.repeat(slots, |random| std::array::from_fn(|place| stretch(place, random)));
        let terms = random.repeat(slots, |random| {
            [(); STRETCHES].map(|()| [(); LANES].map(|()| Term::random(random)))
        });
        Self {
            quarters: random.repeat(slots, |random| random.pick(&[4, 4, 4, 2, 8])),
            layouts,
            terms,
        }
    }

    #[must_use]
    pub fn mutated(mut self, field_roles: &FieldRoles, random: &mut Source) -> Self {
        for _ in 0..random.pick(&[1, 1, 1, 2, 2, 3]) {
            let (list, fields) = &field_roles.lists[random.even(0..=field_roles.lists.len() - 1)];
            let (place, field) = (random.even(0..=STRETCHES - 1), random.pick(fields));
            let stretch = &mut self.layouts[*list][place];
            let lane = random.even(0..=stretch.lanes - 1);
            let term = &mut self.terms[field][place][lane];
            match random.even(0..=11) {
                0 if !field_roles.sizes.is_empty() => {
                    self.quarters[random.pick(&field_roles.sizes)] = random.pick(&[1, 2, 4, 8])
                }
                1 if !field_roles.scalars.is_empty() => {
                    self.terms[random.pick(&field_roles.scalars)][0][0] = Term::random(random)
                }
                2 => stretch.weight = random.even(usize::from(place == 0)..=2),
                3 => stretch.lanes = LANES + 1 - stretch.lanes,
                4 => term.offset = (term.offset + random.pick(&[1, -1])).clamp(-3, 3),
                5 => term.slope = (term.slope + random.pick(&[1, -1])).clamp(-4, 4),
                6..=8 => {
                    stretch.weight = stretch.weight.max(1);
                    fields
                        .iter()
                        .for_each(|&field| self.terms[field][place][lane] = Term::random(random));
                }
                _ => *term = Term::random(random),
            }
        }
        self
    }

    pub fn scalar(&self, slot: Slot, (lo, hi): (i128, i128), source: &mut Source) -> i128 {
        let (lo, hi) = (lo.max(i64::MIN.into()), hi.min(u64::MAX.into()));
        self.terms[slot][0][0].value(0, 0, lo, (lo.min(hi), hi), source)
    }

    /// For each of the `fields` of a list, with its range.
    pub fn columns(
        &self,
        list: Slot,
        fields: &[(Slot, (i128, i128))],
        length: usize,
        source: &mut Source,
    ) -> Vec<(Slot, Vec<i128>)> {
        let layout = &self.layouts[list];
        let fixed = |stretch: &Stretch| if stretch.weight == 0 { stretch.lanes - 1 } else { 0 };
        let shared = length.saturating_sub(layout.iter().map(fixed).sum());
        let whole: usize = layout.iter().map(|stretch| stretch.weight).sum();
        let mut columns =
            Vec::from_iter(fields.iter().map(|&(slot, _)| (slot, Vec::with_capacity(length))));
        let mut before = 0;
        for (place, stretch) in layout.iter().enumerate() {
            let rows = fixed(stretch) + shared * (before + stretch.weight) / whole
                - shared * before / whole;
            before += stretch.weight;
            for row in 0..rows.min(length - columns[0].1.len()) {
                let mut previous = 0;
                for ((slot, range), (_, column)) in fields.iter().zip(&mut columns) {
                    let term = self.terms[*slot][place][row % stretch.lanes];
                    previous = term.value(row / stretch.lanes, length, previous, *range, source);
                    column.push(previous);
                }
            }
        }
        columns
    }
}
