//! Which names are visible where, and the rows that aggregates go over.

use super::{Parsed, Slip};
use crate::program::{
    Column, Expr, Feed, Fold, Program, Slot, Span, Table, TableId, Type, Variable,
};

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
    /// The slot of the first part, for an array that is given in several.
    origin: Slot,
    /// If it has one value in each pass of a loop: the block that holds that loop.
    host: Option<usize>,
    /// What a `let` stands for, if that can be put in its place.
    pub formula: Option<Expr>,
    /// What was visible just before it.
    previous: Option<usize>,
}

/// For each block in turn, the fields of its own if it is a loop's.
pub type Roster = Vec<Vec<(String, Type)>>;

struct OpenBlock {
    number: usize,
    is_loop: bool,
    /// Tables for its fields that were indexed before they were declared.
    awaited: Vec<(String, TableId)>,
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
    pub roster: Roster,
    /// From the reading before.
    known: Option<Roster>,
    /// Whether a formula has indexed a name that was not visible.
    pub looks_back: bool,
    /// The array that the loop which is being read adds to.
    pub continued: Option<Entry>,
}

pub struct History {
    pub table: TableId,
    pub first: Slot,
    pub kind: Type,
    /// Whether its loop is still being read.
    pub is_growing: bool,
}

/// Where the rows of an aggregate come from.
pub struct Rows {
    depth: usize,
    sites: Vec<(Slot, Vec<Entry>, Option<Position>)>,
    pub types: Vec<Type>,
}

impl Scope {
    pub fn knowing(known: Option<Roster>) -> Self {
        Self { known, ..Self::default() }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// `position` is given for the body of a loop.
    pub fn open(&mut self, position: Option<Position>) {
        let is_loop = position.is_some();
        let position = position.or(self.open.last().and_then(|block| block.position));
        self.roster.push(Vec::new());
        self.open.push(OpenBlock {
            number: self.roster.len() - 1,
            is_loop,
            awaited: Vec::new(),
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
        let continued = self.continued.clone().filter(|array| array.name == name);
        if self.find(name).is_some() && continued.is_none() {
            return Err(Slip::new(
                span,
                format!("`{name}` is already in use"),
                "choose another name; one is free again after its block",
            ));
        }
        let mut position = self.open.last().and_then(|block| block.position);
        if let Some(array) = continued.as_ref().filter(|_| !is_array) {
            position = position.zip(array.position).map(|((index, _), (_, first))| (index, first));
            let table = self.kept(array);
            self.feed(slot, table);
        }
        self.entries.push(Entry {
            origin: continued.map_or(slot, |array| array.origin),
            host: None,
            formula: None,
            name: name.to_owned(),
            slot,
            is_array,
            position,
            previous: self.visible,
        });
        self.visible = Some(self.entries.len() - 1);
        Ok(())
    }

    /// The name that was just declared is a field's.
    pub fn enrol(&mut self) {
        let [.., host, own] = &self.open[..] else { return };
        let Some(entry) = self.entries.last_mut().filter(|_| own.is_loop) else { return };
        entry.host = Some(host.number);
        self.roster[own.number].push((entry.name.clone(), self.program.variables[entry.slot].kind));
        let awaited = own.awaited.iter().find(|(name, _)| *name == entry.name);
        let (slot, table) = (entry.slot, awaited.map(|&(_, table)| table));
        table.into_iter().for_each(|table| self.feed(slot, table));
    }

    /// The name that was just declared stands for `formula`.
    pub fn define(&mut self, formula: Expr) {
        self.entries.last_mut().expect("it was just declared").formula = Some(formula);
    }

    /// Frees a visible name, for good.
    pub fn forget(&mut self, name: &str) {
        let slot = self.find(name).map(|entry| entry.slot);
        let own = self.entries.iter_mut().filter(|own| own.name == name && Some(own.slot) == slot);
        own.for_each(|entry| entry.name.clear());
    }

    /// The elements of an array, or else the history of a field.
    pub fn list(&mut self, name: &str) -> Option<History> {
        let Some(array) = self.find(name).filter(|entry| entry.is_array).cloned() else {
            return self.history(name);
        };
        let ((_, first), kind) = (array.position?, self.program.variables[array.slot].kind);
        Some(History { table: self.kept(&array), first, kind, is_growing: false })
    }

    /// The values that a field has had in the passes of its loop.
    pub fn history(&mut self, name: &str) -> Option<History> {
        let visible = self.find(name).cloned();
        self.looks_back |= visible.is_none();
        if visible.is_none()
            && let Some(own) = self.later_field(name)
        {
            return Some(own);
        }
        let is_open = |host| self.open.iter().any(|block| Some(block.number) == host);
        let Some(entry) = self.find_anywhere(name).filter(|entry| is_open(entry.host)).cloned()
        else {
            // The next reading will know.
            let (kind, is_guess) = (Type::Number(0), visible.is_none() && self.known.is_none());
            return is_guess.then_some(History { table: 0, first: 0, kind, is_growing: true });
        };
        let ((index, first), is_growing) = (entry.position?, visible.is_some());
        self.program.variables[index].used |= is_growing;
        let kind = self.program.variables[entry.slot].kind;
        Some(History { table: self.kept(&entry), first, kind, is_growing })
    }

    fn later_field(&mut self, name: &str) -> Option<History> {
        let (depth, kind) = self.open.iter().enumerate().rev().find_map(|(depth, block)| {
            let fields = self.known.as_ref()?.get(block.number)?;
            fields.iter().find(|(own, _)| own == name).map(|&(_, kind)| (depth, kind))
        })?;
        let (index, first) = self.open[depth].position?;
        self.program.variables[index].used = true;
        let awaited = self.open[depth].awaited.iter().find(|(own, _)| own == name);
        let table = awaited.map(|&(_, table)| table).unwrap_or_else(|| {
            let table = self.new_array(name, first);
            self.open[depth].awaited.push((name.to_owned(), table));
            table
        });
        Some(History { table, first, kind, is_growing: true })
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
        self.program.kept(array.slot).unwrap_or_else(|| {
            let table = self.new_array(&array.name, first);
            self.feed(array.slot, table);
            table
        })
    }

    fn new_array(&mut self, name: &str, first: Slot) -> TableId {
        let (table, words) = (self.program.tables.len(), name.to_owned());
        let (fold, terms) = (Fold::Keep, Vec::new());
        self.program.tables.push(Table { fold, columns: 0..0, terms, pure: true, words });
        self.program.variables[first].empties.push(table);
        table
    }

    fn feed(&mut self, slot: Slot, table: TableId) {
        let variable = &mut self.program.variables[slot];
        variable.used = true;
        variable.feeds.push(Feed { table, columns: vec![Column::Value(slot)] });
    }

    /// The places where all of `names` have just got a value, in the nearest block that has any.
    pub fn rows(&self, names: &[String], span: &Span) -> Parsed<Rows> {
        let site = |at: usize| {
            let last = &self.entries[at];
            let meaning = |name: &String| {
                let there = self.chain(Some(at)).find(|entry| entry.name == *name)?;
                let same = self.find(name).is_none_or(|here| here.origin == there.origin)
                    && !self.program.running.contains(&there.slot);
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
