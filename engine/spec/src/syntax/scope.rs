//! Which names are visible where, and the rows that aggregates go over.

use super::{Parsed, Slip};
use crate::program::{Column, Feed, Fold, Program, Slot, Span, Table, TableId, Type, Variable};

const RESERVED: [&str; 11] =
    ["let", "var", "if", "and", "or", "not", "in", "repeat", "either", "require", "until"];

/// A loop's index, and the first value of that.
pub type Position = (Slot, Slot);

/// One name's meaning from here on. Entries are never removed, so aggregates can still find them.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub slot: Slot,
    /// Whether it stands for a whole array.
    pub is_array: bool,
    /// Of the loop that it is read in.
    pub position: Option<Position>,
    /// What was visible just before it.
    previous: Option<usize>,
}

struct OpenBlock {
    first_entry: usize,
    visible_before: Option<usize>,
    position: Option<Position>,
    tables: Vec<TableId>,
}

#[derive(Default)]
pub struct Scope {
    pub program: Program,
    entries: Vec<Entry>,
    visible: Option<usize>,
    open: Vec<OpenBlock>,
}

/// Where the rows of an aggregate come from.
pub struct Rows {
    depth: usize,
    sites: Vec<(Slot, Vec<Entry>, Option<Position>)>,
    pub types: Vec<Type>,
}

impl Scope {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// `position` is given for the body of a loop.
    pub fn open(&mut self, position: Option<Position>) {
        let position = position.or(self.open.last().and_then(|block| block.position));
        self.open.push(OpenBlock {
            first_entry: self.entries.len(),
            visible_before: self.visible,
            position,
            tables: Vec::new(),
        });
    }

    /// Gives the tables that the block owns.
    pub fn close(&mut self) -> Vec<TableId> {
        let block = self.open.pop().expect("each close follows an open");
        self.visible = block.visible_before;
        block.tables
    }

    pub fn variable(&mut self, name: impl Into<String>, kind: Type) -> Slot {
        self.program.variables.push(Variable {
            name: name.into(),
            kind,
            used: false,
            feeds: Vec::new(),
            column_of: Vec::new(),
            empties: Vec::new(),
        });
        self.program.variables.len() - 1
    }

    pub fn declare(&mut self, name: &str, span: Span, slot: Slot, is_array: bool) -> Parsed<()> {
        if RESERVED.contains(&name) {
            return Err(Slip::new(span, format!("`{name}` is reserved"), "choose another name"));
        }
        if self.find(name).is_some() {
            return Err(Slip::new(
                span,
                format!("`{name}` is already in use"),
                "choose another name; one is free again after its block",
            ));
        }
        let position = self.open.last().and_then(|block| block.position);
        self.entries.push(Entry {
            name: name.to_owned(),
            slot,
            is_array,
            position,
            previous: self.visible,
        });
        self.visible = Some(self.entries.len() - 1);
        Ok(())
    }

    fn chain(&self, from: Option<usize>) -> impl Iterator<Item = &Entry> {
        std::iter::successors(from.map(|at| &self.entries[at]), |entry| {
            entry.previous.map(|at| &self.entries[at])
        })
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.chain(self.visible).find(|entry| entry.name == name)
    }

    /// The latest use of the name, visible or not.
    pub fn find_anywhere(&self, name: &str) -> Option<&Entry> {
        self.find(name).or_else(|| self.entries.iter().rfind(|entry| entry.name == name))
    }

    pub fn unknown(&self, name: &str, span: Span) -> Slip {
        if self.find_anywhere(name).is_some() {
            let hint = format!(
                "after its block only aggregates see it, as in `sum({name})` or `max({name})`"
            );
            return Slip::new(span, format!("`{name}` is not visible here"), hint);
        }
        let distance = |entry: &&Entry| {
            strsim::damerau_levenshtein(&entry.name.to_lowercase(), &name.to_lowercase())
        };
        let hint = match self
            .entries
            .iter()
            .min_by_key(distance)
            .filter(|it| distance(it) <= name.len() / 3)
        {
            Some(near) => format!("did you mean `{}`?", near.name),
            None if RESERVED.contains(&name) => {
                format!("`{name}` is reserved, and means nothing here")
            }
            None => format!("a name needs a range before it is used, as in `{name}: 1..100`"),
        };
        Slip::new(span, format!("unknown name `{name}`"), hint)
    }

    /// Says where an array's elements are read, which its entry outlives.
    pub fn place_array(&mut self, position: Position) {
        self.entries.last_mut().expect("it was just declared").position = Some(position);
    }

    /// The table that holds the elements of `array`.
    pub fn kept(&mut self, array: &Entry) -> TableId {
        let (_, first) = array.position.expect("an array is read in a loop");
        let is_kept = |feed: &&Feed| self.program.tables[feed.table].fold == Fold::Keep;
        if let Some(feed) = self.program.variables[array.slot].feeds.iter().find(is_kept) {
            return feed.table;
        }
        let table = self.program.tables.len();
        let words = array.name.clone();
        self.program.tables.push(Table {
            fold: Fold::Keep,
            columns: 0..0,
            terms: Vec::new(),
            pure: true,
            words,
        });
        let variable = &mut self.program.variables[array.slot];
        variable.used = true;
        variable.feeds.push(Feed { table, columns: vec![Column::Value(array.slot)] });
        self.program.variables[first].empties.push(table);
        table
    }

    /// The places where all of `names` have just got a value, in the nearest block that has any.
    pub fn rows(&self, names: &[String], span: &Span) -> Parsed<Rows> {
        let site = |at: usize| {
            let last = &self.entries[at];
            let meaning = |name: &String| {
                let there = self.chain(Some(at)).find(|entry| entry.name == *name)?;
                let same = self.find(name).is_none_or(|here| here.slot == there.slot);
                (same && (!there.is_array || last.position.is_some())).then(|| there.clone())
            };
            let columns = (!last.is_array && names.contains(&last.name))
                .then(|| names.iter().map(meaning).collect::<Option<Vec<_>>>());
            Some((last.slot, columns??, last.position))
        };
        for (depth, block) in self.open.iter().enumerate().rev() {
            let sites: Vec<_> = (block.first_entry..self.entries.len()).filter_map(site).collect();
            let types = |columns: &[Entry]| {
                Vec::from_iter(columns.iter().map(|it| self.program.variables[it.slot].kind))
            };
            let Some(first) = sites.first().map(|site| types(&site.1)) else { continue };
            if sites.iter().any(|site| types(&site.1) != first) {
                return Err(Slip::new(
                    span.clone(),
                    "this goes over fields of one name and different types",
                    "give them different names",
                ));
            }
            return Ok(Rows { depth, sites, types: first });
        }
        let hint = "an aggregate's names must be read together, in one block or in arrays";
        Err(Slip::new(span.clone(), format!("`{}` do not make rows", names.join("` and `")), hint))
    }

    pub fn add_table(&mut self, rows: Rows, table: Table) -> TableId {
        let id = self.program.tables.len();
        self.program.tables.push(table);
        self.open[rows.depth].tables.push(id);
        for (slot, entries, position) in rows.sites {
            let mut columns = Vec::new();
            for entry in entries {
                self.program.variables[entry.slot].used = true;
                self.program.variables[entry.slot].column_of.push(id);
                columns.push(match position.filter(|_| entry.is_array) {
                    Some((index, first)) => {
                        Column::Alongside { array: self.kept(&entry), index, first }
                    }
                    None => Column::Value(entry.slot),
                });
            }
            self.program.variables[slot].feeds.push(Feed { table: id, columns });
        }
        id
    }
}
