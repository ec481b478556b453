//! The text of a killer or a pattern, and the queries that probe it.

use hardcase_core::Source;

use super::Maker;
use super::field_roles::Row;
use super::killers::{Killer, Word};
use crate::program::{Loop, Slot};

/// What a query's number says of its substrings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Start,
    End,
    Length,
}

impl<'p> Maker<'p> {
    /// The most that a needle's length, or a number of texts, should be.
    pub(super) fn word_count(&self, word: Word, is_swapped: bool, slot: Slot) -> Option<i128> {
        let field_roles = &self.plan.field_roles;
        let haystack = field_roles.haystack(is_swapped)?;
        if field_roles.texts.iter().any(|text| text.home.is_some_and(|home| home.count == slot)) {
            return Some(word.rows);
        }
        let is_needle = field_roles.texts.iter().any(|text| text.count == slot)
            && (slot != haystack.count || haystack.home.is_some());
        let length = self.scaled(0, field_roles.greatest[haystack.slot]).min(u32::MAX.into());
        is_needle.then(|| (word.needle)(length as usize) as i128)
    }

    pub(super) fn scripted_text(
        &mut self,
        slot: Slot,
        members: &[u8],
        length: usize,
        source: &mut Source,
    ) -> Option<Vec<u8>> {
        let field_roles = &self.plan.field_roles;
        if let Some(scale) = self.scale.filter(|_| !self.spread) {
            let (_, letters) = scale
                .pattern
                .columns(slot, &[(slot, (0, members.len() as i128 - 1))], length, source)
                .pop()?;
            return Some(letters.into_iter().map(|letter| members[letter as usize]).collect());
        }
        let killer = self.killer()?;
        let own = field_roles.texts.iter().find(|text| text.slot == slot)?;
        match killer {
            Killer::Word(word, is_swapped) => {
                let is_haystack = field_roles.haystack(is_swapped)?.slot == slot;
                let number =
                    own.home.map_or(0, |home| self.pass_of(home)) + usize::from(!is_haystack);
                if is_haystack {
                    self.script.text_length = length;
                }
                let letters = &members[members
                    .iter()
                    .position(|&own| own == b'a')
                    .filter(|at| at + 1 < members.len())
                    .unwrap_or(0)..];
                Some(
                    (word.text)(length, number)
                        .into_iter()
                        .map(|letter| letters[usize::from(letter - b'a') % letters.len()])
                        .collect(),
                )
            }
            Killer::Grid(is_wall) if own.is_grid => {
                let size = [self.state.values[own.home?.length] as usize, length];
                let row = self.pass_of(own.home?);
                let legend = Legend::of(members);
                Some((0..length).map(|column| legend.cell([row, column], size, is_wall)).collect())
            }
            _ => None,
        }
    }

    /// Where the spec leaves open what a number means, each query takes one of the meanings.
    pub(super) fn probes(
        &mut self,
        word: Word,
        repeat: &'p Loop,
        row: &Row,
        passes: usize,
        source: &mut Source,
    ) -> Option<Vec<(Slot, Vec<i128>)>> {
        use Part::{End, Length, Start};
        let text = Some(self.script.text_length).filter(|&length| length > 0)?;
        let places = if row.labels.is_empty() { &row.numbers } else { &row.labels };
        let ends = Vec::from_iter(places.iter().map(|&slot| self.plan.directions[slot].ends));
        let is_subtracted = |place: usize| self.plan.directions[places[place]].subtracts;
        let readings: &[&[Part]] = match ends[..] {
            [_] => &[&[Start]],
            [_, true] => &[&[Start, End]],
            [_, _] if is_subtracted(0) => &[&[Start, Length], &[Length, Start]],
            [_, _] => &[&[Start, Start]],
            [_, true, _]
                if !is_subtracted(1)
                    || is_subtracted(0) && self.plan.directions[places[1]].starts =>
            {
                &[&[Start, End, Start], &[Start, Start, Length]]
            }
            [_, _, _] if is_subtracted(0) && !is_subtracted(1) => &[&[Length, Start, Start]],
            [_, _, _] => &[
                &[Start, Start, Length],
                &[Length, Start, Start],
                &[Start, End, Start],
                &[Start, Start, Length],
            ],
            [_, false, true, _] => &[&[Start, Start, End, End]],
            [_, _, _, _] => &[&[Start, End, Start, End]],
            _ => return None,
        };
        let base = places.iter().map(|&slot| self.range_ahead(repeat, slot).0).min()?;
        let mut columns =
            Vec::from_iter(places.iter().map(|&slot| (slot, Vec::with_capacity(passes))));
        source.repeat(passes, |source| {
            let (probe, reading) =
                ((word.probe)(text, source), readings[source.even(0..=readings.len() - 1)]);
            // From 0, an end may well be the place after the last.
            let past = i128::from(base == 0 && source.chance(1, 2));
            for (place, (_, column)) in columns.iter_mut().enumerate() {
                let turn = reading[..place].iter().filter(|&&part| part == reading[place]).count();
                let (start, length) = (base + probe.starts[turn] as i128, probe.length as i128);
                column.push(match reading[place] {
                    Start => start,
                    End => start + length - 1 + past,
                    Length => length,
                });
            }
        });
        Some(columns)
    }
}

/// What a grid's characters most likely stand for.
struct Legend {
    open: u8,
    wall: u8,
    /// For the first cell and the last.
    marks: Vec<u8>,
}

impl Legend {
    fn of(members: &[u8]) -> Self {
        let first = |usual: &[u8]| usual.iter().copied().find(|own| members.contains(own));
        let open = first(b".0").unwrap_or(members[0]);
        let wall = first(b"#*X1")
            .filter(|&wall| wall != open)
            .or(members.iter().copied().rfind(|&own| own != open))
            .unwrap_or(open);
        let mut marks = Vec::from_iter(
            members.iter().copied().filter(|&own| open == b'.' && own != open && own != wall),
        );
        marks.sort_by_key(|mark| !b"SsA@".contains(mark));
        Self { open, wall, marks }
    }

    fn cell(
        &self,
        cell: [usize; 2],
        size: [usize; 2],
        is_wall: fn([usize; 2], [usize; 2]) -> bool,
    ) -> u8 {
        let corner = [[0, 0], size.map(|side| side - 1)].iter().position(|&corner| corner == cell);
        let mark = corner.and_then(|corner| self.marks.get(corner).copied());
        mark.unwrap_or(if is_wall(cell, size) { self.wall } else { self.open })
    }
}
