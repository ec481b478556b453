//! The tests' tokens, field by field.

use std::collections::HashMap;

use crate::format::{Format, Kind};
use crate::read::Cursor;
use crate::shape::{Formula, Id, Node, decimal};

#[derive(Clone, Copy)]
pub struct Cell<'t> {
    pub text: &'t str,
    /// What the field's bounds are about: its value, or its length.
    pub number: i128,
    /// Its place among all tokens.
    at: usize,
    /// Its pass of the nearest loop, from 0.
    pub row: usize,
}

pub struct Table<'t> {
    columns: Vec<Vec<Cell<'t>>>,
}

impl<'t> Table<'t> {
    /// Or the first test that the structure does not explain.
    pub fn read(nodes: &[Node], tests: &'t [Vec<&'t str>]) -> Result<Self, usize> {
        let (mut columns, mut at) = (Vec::<Vec<Cell>>::new(), 0);
        for (test, lines) in tests.iter().enumerate() {
            let mut cursor = Cursor::new(lines);
            let read = cursor.block(nodes, 0, &mut |id, text, row| {
                columns.resize(columns.len().max(id + 1), Vec::new());
                at += 1;
                columns[id].push(Cell { text, number: 0, at, row });
            });
            read.filter(|()| cursor.lines.is_empty()).ok_or(test)?;
        }
        Ok(Self { columns })
    }

    /// Gives the cells their numbers, once the kinds of the fields are known.
    pub fn measure(&mut self, format: &Format) {
        for (&id, field) in &format.fields {
            if let Some(key) = field.names {
                let indexes = Vec::from_iter(self.indexes(id, key));
                let cells = self.columns.get_mut(id).into_iter().flatten();
                cells.zip(indexes).for_each(|(cell, index)| cell.number = index);
                continue;
            }
            for cell in self.columns.get_mut(id).into_iter().flatten() {
                cell.number = match field.kind {
                    Kind::Number { places } => decimal(cell.text)
                        .map_or(0, |(value, own)| value * 10_i128.pow((places - own) as u32)),
                    Kind::Passes => cell.row as i128,
                    _ => cell.text.len() as i128,
                };
            }
        }
    }

    /// For each cell of `id`, the row from 1 of the latest list of `key` that has its text, or else 0.
    pub fn indexes(&self, id: Id, key: Id) -> impl Iterator<Item = i128> {
        let (mut names, mut rows) = (self.column(key).iter().peekable(), HashMap::new());
        self.column(id).iter().map(move |cell| {
            while let Some(name) = names.next_if(|name| name.at < cell.at) {
                if name.row == 0 {
                    rows = HashMap::new();
                }
                rows.entry(name.text).or_insert(name.row as i128 + 1);
            }
            rows.get(cell.text).copied().unwrap_or(0)
        })
    }

    pub fn tokens(&self) -> usize {
        self.columns.iter().map(Vec::len).sum()
    }

    pub fn column(&self, id: Id) -> &[Cell<'t>] {
        self.columns.get(id).map_or(&[], Vec::as_slice)
    }

    /// The column, cut where its loop starts again.
    pub fn groups(&self, id: Id) -> impl Iterator<Item = &[Cell<'t>]> {
        self.column(id).chunk_by(|a, b| a.row < b.row)
    }

    /// What `formula` is worth where `cell` stands. An id with no column is the cell's own loop.
    pub fn value(&self, formula: Formula, cell: &Cell) -> i128 {
        formula.value(|id| {
            let column = self.column(id);
            let before = column.partition_point(|other| other.at < cell.at).checked_sub(1);
            before.map_or(cell.row as i128 + 1, |place| column[place].number)
        })
    }
}
