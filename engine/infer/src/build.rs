//! Makes a question for the validator: a test with some fields changed, and the rest made to fit.
//!
//! Each field takes the test's own values in turn, round again if it runs out, so with no change
//! the question is the test. That keeps most of the promises that nobody has guessed.

use std::collections::{BTreeMap, HashSet};

use hardcase_core::{derive_seed, spell_scaled};

use crate::graphs::{self, Edge};
use crate::model::{Kind, Model, Promise, Rule, Side};
use crate::shape::{Formula, Id, Item, Node, Passes};
use crate::table::Table;

const MOST_TOKENS: i128 = 4_200_000;
const MOST_BYTES: usize = 24 << 20;
const MOST_TRIES_FOR_A_ROW: u64 = 60;

/// What a field is changed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum To {
    /// For text, its length.
    Value(Formula),
    /// The same, but only where that lies among the values that the tests have.
    FamiliarValue(Formula),
    /// Its value in the row before, and this much more.
    Previous(i128),
    /// Text with this character, at its start or else at its end.
    Having { byte: u8, at_start: bool },
}

/// Which of a field's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    First,
    LastRow,
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Change {
    pub pins: BTreeMap<Id, (To, At)>,
    /// Loops whose edges are made afresh, and the rule that they break.
    pub edges: BTreeMap<Id, Option<Rule>>,
    pub others: Others,
}

/// What becomes of the fields that are not pinned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    #[default]
    Kept,
    LeastSizes,
    Least,
    /// Sizes are least, and values lie all over their ranges.
    Scattered,
}

impl Change {
    pub fn pin(mut self, id: Id, to: To, at: At) -> Self {
        self.pins.insert(id, (to, at));
        self
    }

    pub fn set(self, id: Id, value: i128) -> Self {
        self.pin(id, To::Value(Formula::Fixed(value)), At::All)
    }
}

/// Nothing if the change has no place in this test, breaks what is known, or is too large.
pub fn build(model: &Model, test: &Table, change: &Change) -> Option<Vec<u8>> {
    let ids = model.fields.keys().chain(model.counts.keys()).max().map_or(0, |last| last + 1);
    let is_resized = change.others != Others::Kept
        || change
            .pins
            .keys()
            .any(|id| model.fields[id].is_size || model.fields[id].kind == Kind::Passes);
    let slots = vec![Slot::default(); ids];
    let mut builder =
        Builder { model, test, change, is_resized, slots, out: Vec::new(), tokens: 0 };
    builder.block(&model.nodes, Row { number: 0, is_last: true, tries: 0 })?;
    change.pins.keys().all(|&id| builder.slots[id].was_pinned).then_some(builder.out)
}

#[derive(Clone, Default)]
struct Slot {
    value: i128,
    text: Vec<u8>,
    /// How many of the test's values have been used.
    taken: usize,
    was_pinned: bool,
    /// Whether the latest value is a pinned one.
    is_pinned: bool,
    /// The next value to try for a row that repeats another.
    spare: i128,
    end: Option<i128>,
    marks_placed: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Row {
    number: usize,
    is_last: bool,
    /// How often it has turned out to repeat an earlier one.
    tries: u64,
}

struct Builder<'a> {
    model: &'a Model,
    test: &'a Table<'a>,
    change: &'a Change,
    is_resized: bool,
    slots: Vec<Slot>,
    out: Vec<u8>,
    tokens: i128,
}

/// Lines and loops.
impl Builder<'_> {
    fn value(&self, formula: Formula) -> i128 {
        formula.value(|id| self.slots[id].value)
    }

    fn block(&mut self, nodes: &[Node], row: Row) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(items) => self.line(items, row),
            Node::Either { key, branches } => {
                self.field(*key, row)?;
                let word = &self.slots[*key].text;
                self.line(
                    &branches.iter().find(|branch| branch.word.as_bytes() == word)?.items,
                    row,
                )
            }
            Node::Repeat { id, passes, body } => {
                let count = match passes {
                    Passes::Counted(count) => self.value(*count),
                    Passes::Open(_) => self.number(*id, row).0,
                };
                self.rows(*id, count, &mut |this, row| this.block(body, row))?;
                if let Passes::Open(Some(last)) = passes {
                    self.out.extend(last.bytes().chain(*b"\n"));
                }
                Some(())
            }
        })
    }

    fn line(&mut self, items: &[Item], row: Row) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::One(id) | Item::Text(id) => self.field(*id, row),
            Item::Array { id, count, fields } => {
                self.rows(*id, self.value(*count), &mut |this, row| {
                    fields.iter().try_for_each(|&id| this.field(id, row))
                })
            }
        })?;
        self.out.push(b'\n');
        Some(())
    }

    fn rows(
        &mut self,
        id: Id,
        count: i128,
        write: &mut dyn FnMut(&mut Self, Row) -> Option<()>,
    ) -> Option<()> {
        let count = usize::try_from(count).ok().filter(|_| count < MOST_TOKENS - self.tokens)?;
        let (model, edges) = (self.model, self.edges(id, count)?);
        let unique = model.promises.iter().filter_map(|promise| match promise {
            Promise::Distinct(ids) if model.fields[&ids[0]].within == Some(id) => Some(ids),
            _ => None,
        });
        let (unique, mut seen) = (Vec::from_iter(unique), HashSet::new());
        for number in 0..count {
            self.slots[id].value = number as i128 + 1;
            if let Some((graph, edge)) = model.graphs.get(&id).zip(edges.get(number)) {
                (0..2).for_each(|end| {
                    self.slots[graph.ends[end]].end = Some(edge[end] as i128 + graph.base)
                });
            }
            let start = self.out.len();
            for tries in 0.. {
                write(self, Row { number, is_last: number + 1 == count, tries })?;
                let key = |ids: &[Id]| {
                    Vec::from_iter(ids.iter().map(|&id| (id, self.slots[id].text.clone())))
                };
                let keys = Vec::from_iter(unique.iter().map(|ids| key(ids)));
                if keys.iter().all(|key| !seen.contains(key)) {
                    seen.extend(keys);
                    break;
                }
                (tries < MOST_TRIES_FOR_A_ROW).then(|| self.out.truncate(start))?;
            }
        }
        Some(())
    }

    /// None at all, if the test's own will do.
    fn edges(&self, id: Id, count: usize) -> Option<Vec<Edge>> {
        let wish = self.change.edges.get(&id);
        let Some(graph) = self.model.graphs.get(&id).filter(|_| self.is_resized || wish.is_some())
        else {
            return Some(Vec::new());
        };
        let vertices = self.slots[graph.vertices].value.clamp(0, MOST_TOKENS) as usize;
        graphs::make(vertices, count, &graph.rules, wish.copied().flatten())
    }
}

/// Fields.
impl Builder<'_> {
    fn field(&mut self, id: Id, row: Row) -> Option<()> {
        let (value, own) = self.number(id, row);
        let text = match self.model.fields[&id].kind {
            Kind::Number { places: 0 } => value.to_string().into_bytes(),
            Kind::Number { places } => {
                let is_same = self.test.column(id).get(own).filter(|cell| cell.number == value);
                is_same
                    .map_or_else(|| spell_scaled(value, places), |cell| cell.text.into())
                    .into_bytes()
            }
            _ => self.text(
                id,
                own,
                usize::try_from(value).ok().filter(|&length| length < MOST_BYTES)?,
                row,
            ),
        };
        if !text.is_empty() && !matches!(self.out.last(), None | Some(b'\n')) {
            self.out.push(b' ');
        }
        self.out.extend(&text);
        (self.slots[id].value, self.slots[id].text) = (value, text);
        self.tokens += 1;
        (self.out.len() < MOST_BYTES).then_some(())
    }

    fn pin(&self, id: Id, row: Row) -> Option<To> {
        let (field, &(to, at)) = (&self.model.fields[&id], self.change.pins.get(&id)?);
        let slot = &self.slots[id];
        let is_due = match at {
            At::First => !slot.was_pinned || (row.tries > 0 && slot.is_pinned),
            At::LastRow => row.is_last,
            At::All => true,
        };
        let fits = match to {
            To::FamiliarValue(value) => {
                (field.low.seen..=field.high.seen).contains(&self.value(value))
            }
            To::Previous(_) => row.number > 0,
            To::Value(_) | To::Having { .. } => true,
        };
        (is_due && fits).then_some(to)
    }

    /// The field's next value or length, and which of the test's cells it stands for.
    fn number(&mut self, id: Id, row: Row) -> (i128, usize) {
        let (field, cells, pin) =
            (&self.model.fields[&id], self.test.column(id), self.pin(id, row));
        let slot = &mut self.slots[id];
        slot.taken += usize::from(row.tries == 0);
        (slot.was_pinned, slot.is_pinned) = (slot.was_pinned || pin.is_some(), pin.is_some());
        let (own, previous, end) =
            (slot.taken.saturating_sub(1) % cells.len().max(1), slot.value, slot.end);
        let value = match pin {
            Some(To::Value(value) | To::FamiliarValue(value)) => self.value(value),
            Some(To::Previous(more)) => previous + more,
            _ => end.unwrap_or_else(|| {
                self.fitted(id, cells.get(own).map_or(field.low.seen, |cell| cell.number), row)
            }),
        };
        (value, own)
    }

    /// `own`, or the nearest value that keeps the field's ties and promises.
    fn fitted(&mut self, id: Id, own: i128, row: Row) -> i128 {
        let (model, field) = (self.model, &self.model.fields[&id]);
        let tie = |side| field.bound(side).tie().map(|tie| self.value(tie));
        let (floor, ceiling) =
            (tie(Side::Low).unwrap_or(i128::MIN), tie(Side::High).unwrap_or(i128::MAX));
        // Until its constant bound is found, a tied field is taken to have none.
        let is_open = field.high.tie().is_some() && field.high.value == field.high.seen;
        let (low, high) = (
            field.low.value.max(floor),
            if is_open { ceiling } else { field.high.value.min(ceiling) },
        );
        let has = |promise| model.promises.contains(&promise);
        let (step, previous) = (i128::from(model.is_distinct(id)), self.slots[id].value);
        let is_least = match self.change.others {
            Others::Kept => false,
            Others::LeastSizes | Others::Scattered => field.is_size || field.kind == Kind::Passes,
            Others::Least => field.has_range(),
        };
        let mut value = if is_least { low } else { own };
        if has(Promise::Sorted(id)) {
            value = if self.is_resized && step > 0 { low } else { value };
            value = if row.number > 0 { value.max(previous + step) } else { value };
        } else if has(Promise::Descending(id)) {
            value = if self.is_resized && step > 0 { high } else { value };
            value = if row.number > 0 { value.min(previous - step) } else { value };
        } else if self.is_scattered(row) && !field.takes_room() && field.has_range() {
            let (slot, span) =
                (&mut self.slots[id], high.saturating_sub(low).max(0).saturating_add(1));
            slot.spare += 1;
            let scattered = derive_seed(id as u64, slot.spare as u64).into();
            value = low + if step > 0 { slot.spare } else { scattered } % span;
        }
        if field.is_text() && row.tries > 2 {
            value = value.saturating_add(row.tries as i128 / 3).min(high);
        }
        value = value.min(ceiling).max(floor);
        for promise in model.promises.iter().filter(|promise| promise.field() == id) {
            let is_broken = match *promise {
                Promise::Parity { rest, .. } => value.rem_euclid(2) != rest,
                Promise::Differs { from, .. } => value == self.slots[from].value,
                _ => false,
            };
            value += i128::from(is_broken) * if value < high { 1 } else { -1 };
        }
        value
    }

    fn text(&mut self, id: Id, own: usize, length: usize, row: Row) -> Vec<u8> {
        let field = &self.model.fields[&id];
        let pin = self.change.pins.get(&id).filter(|_| self.slots[id].is_pinned).map(|&(to, _)| to);
        let own = self
            .test
            .column(id)
            .get(own)
            .map_or(field.example.as_str(), |cell| cell.text)
            .as_bytes();
        let (mut head, own) = own.split_at(
            usize::from(matches!(field.kind, Kind::Text { head: Some(_), .. })).min(length),
        );
        let length = length - head.len();
        let mut text = match (&field.kind, pin) {
            (_, Some(To::Previous(_))) => {
                head = &[];
                self.slots[id].text.clone()
            }
            (Kind::Text { class, .. }, _) if self.is_scattered(row) || own.is_empty() => {
                let (class, seed) =
                    (Vec::from_iter(class), derive_seed(row.number as u64, row.tries));
                Vec::from_iter(
                    (0..length)
                        .map(|at| *class[derive_seed(seed, at as u64) as usize % class.len()]),
                )
            }
            (Kind::Text { .. }, _) => Vec::from_iter(own.iter().copied().cycle().take(length)),
            _ => own.to_vec(),
        };
        let marks = self.mark_once(id, &mut text, row);
        if let Some(To::Having { byte, at_start }) = pin {
            let mut places = (0..text.len()).filter(|&at| !marks.contains(&text[at]));
            if let Some(at) = if at_start { places.next() } else { places.next_back() } {
                text[at] = byte;
            }
        }
        if let (Some(To::Having { byte, at_start: true }), [_]) = (pin, head) {
            return [&[byte], own].concat();
        }
        [head, &text].concat()
    }

    fn is_scattered(&self, row: Row) -> bool {
        row.tries > 0 || self.change.others == Others::Scattered
    }

    /// Leaves one of each character that must occur once, and gives those.
    fn mark_once(&mut self, id: Id, text: &mut [u8], row: Row) -> Vec<u8> {
        let marks =
            Vec::from_iter(self.model.promises.iter().filter_map(|promise| match *promise {
                Promise::Once { field, mark } if field == id => Some(mark),
                _ => None,
            }));
        let Kind::Text { class, .. } = &self.model.fields[&id].kind else { return marks };
        let filler = class.iter().rfind(|byte| !marks.contains(byte)).copied().unwrap_or(b'.');
        let placed = &mut self.slots[id].marks_placed;
        if row.number == 0 {
            placed.clear();
        }
        for byte in text.iter_mut().filter(|byte| marks.contains(byte)) {
            if placed.contains(byte) { *byte = filler } else { placed.push(*byte) }
        }
        let missing = marks.iter().filter(|mark| row.is_last && !placed.contains(mark));
        text.iter_mut()
            .filter(|byte| !marks.contains(byte))
            .zip(missing)
            .for_each(|(byte, mark)| *byte = *mark);
        marks
    }
}
