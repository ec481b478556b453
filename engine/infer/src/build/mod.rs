//! Makes a question for the validator: a test with some fields changed, and the rest made to fit.
//!
//! Each field takes the test's own values in turn, round again if it runs out, so with no change
//! the question is the test. That keeps most of the promises that nobody has guessed.

mod fields;

use std::collections::{BTreeMap, HashSet};

use crate::format::{Format, Kind, Promise, Rule};
use crate::graphs::{self, Edge};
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
    /// Fields whose every value is moved, and how far.
    pub shifts: BTreeMap<Id, i128>,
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
pub fn build(format: &Format, test: &Table, change: &Change) -> Option<Vec<u8>> {
    let ids = format.fields.keys().chain(format.counts.keys()).max().map_or(0, |last| last + 1);
    let is_resized = change.others != Others::Kept
        || change
            .pins
            .keys()
            .any(|id| format.fields[id].is_size || format.fields[id].kind == Kind::Passes);
    let slots = vec![Slot::default(); ids];
    let mut builder =
        Builder { format, test, change, is_resized, slots, out: Vec::new(), tokens: 0 };
    builder.block(&format.nodes, Row { number: 0, is_last: true, tries: 0 })?;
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
    /// Its text in each row so far, if other fields refer to that.
    listed: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct Row {
    number: usize,
    is_last: bool,
    /// How often it has turned out to repeat an earlier one.
    tries: u64,
}

struct Builder<'a> {
    format: &'a Format,
    test: &'a Table<'a>,
    change: &'a Change,
    is_resized: bool,
    slots: Vec<Slot>,
    out: Vec<u8>,
    tokens: i128,
}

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
        let (format, edges) = (self.format, self.edges(id, count)?);
        let unique = format.promises.iter().filter_map(|promise| match promise {
            Promise::Distinct(ids) if format.fields[&ids[0]].within == Some(id) => Some(ids),
            _ => None,
        });
        let (unique, mut seen) = (Vec::from_iter(unique), HashSet::new());
        for number in 0..count {
            self.slots[id].value = number as i128 + 1;
            if let Some((graph, edge)) = format.graphs.get(&id).zip(edges.get(number)) {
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
        let Some(graph) = self.format.graphs.get(&id).filter(|_| self.is_resized || wish.is_some())
        else {
            return Some(Vec::new());
        };
        let vertices = self.slots[graph.vertices].value.clamp(0, MOST_TOKENS) as usize;
        graphs::make(vertices, count, &graph.rules, wish.copied().flatten())
    }
}
