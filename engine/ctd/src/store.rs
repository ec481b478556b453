//! A script's variables. `UNIQUE` and `INARRAY` are kept up to date, and changes can be undone.

use rustc_hash::FxHashMap;

use crate::program::{Name, Program};
use crate::value::Value;

/// Indices, or a row of values. The usual lengths need no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tuple {
    Empty,
    One(i64),
    Two(i64, i64),
    Other(Vec<Value>),
}

impl Tuple {
    pub fn with(self, value: Value) -> Self {
        let whole = match value {
            Value::Int(units) | Value::Decimal { units, places: 0 } => Some(units),
            _ => None,
        };
        match (self, whole) {
            (Self::Empty, Some(first)) => Self::One(first),
            (Self::One(first), Some(second)) => Self::Two(first, second),
            (tuple, _) => {
                let mut values = tuple.into_values();
                values.push(value);
                Self::Other(values)
            }
        }
    }

    pub fn into_values(self) -> Vec<Value> {
        match self {
            Self::Empty => Vec::new(),
            Self::One(first) => vec![Value::Int(first)],
            Self::Two(first, second) => vec![Value::Int(first), Value::Int(second)],
            Self::Other(values) => values,
        }
    }
}

/// All that goes by one name.
#[derive(Default)]
struct Cells {
    plain: Option<Value>,
    /// Those with one index, while they come nearly in order.
    dense: Vec<Option<Value>>,
    sparse: FxHashMap<Tuple, Value>,
    count: usize,
}

impl Cells {
    #[inline]
    fn get(&self, index: &Tuple) -> Option<&Value> {
        let direct = match *index {
            Tuple::Empty => self.plain.as_ref(),
            Tuple::One(at) => self.dense.get(at as usize).and_then(Option::as_ref),
            _ => None,
        };
        direct.or_else(|| self.sparse.get(index))
    }

    fn replace(&mut self, index: &Tuple, value: Option<Value>) -> Option<Value> {
        self.count += usize::from(value.is_some());
        let old = match *index {
            Tuple::Empty => std::mem::replace(&mut self.plain, value),
            Tuple::One(at) if (0..self.dense.len() as i64 + 2).contains(&at) => {
                self.dense.resize(self.dense.len().max(at as usize + 1), None);
                let old = std::mem::replace(&mut self.dense[at as usize], value);
                old.or_else(|| self.sparse.remove(index))
            }
            _ => match value {
                Some(value) => self.sparse.insert(index.clone(), value),
                None => self.sparse.remove(index),
            },
        };
        self.count -= usize::from(old.is_some());
        old
    }
}

/// The rows that are set in all of some arrays.
#[derive(Default)]
struct Table {
    tally: FxHashMap<Tuple, u32>,
    rows: usize,
}

enum Change {
    Cell(Name, Tuple, Option<Value>),
    Unset(Name, Box<Cells>, Vec<Table>),
}

pub struct Store<'p> {
    program: &'p Program,
    variables: Vec<Cells>,
    tables: Vec<Table>,
    /// For each name, the tables that have it.
    watchers: Vec<Vec<usize>>,
    trail: Option<Vec<Change>>,
}

impl<'p> Store<'p> {
    pub fn new(program: &'p Program, can_undo: bool) -> Self {
        let mut watchers = vec![Vec::new(); program.names.len()];
        for (table, names) in program.tables.iter().enumerate() {
            names.iter().for_each(|&name| watchers[name].push(table));
        }
        watchers.iter_mut().for_each(Vec::dedup);
        Self {
            program,
            variables: program.names.iter().map(|_| Cells::default()).collect(),
            tables: program.tables.iter().map(|_| Table::default()).collect(),
            watchers,
            trail: can_undo.then(Vec::new),
        }
    }

    #[inline]
    pub fn get(&self, name: Name, index: &Tuple) -> Option<&Value> {
        self.variables[name].get(index)
    }

    pub fn watchers(&self, name: Name) -> &[usize] {
        &self.watchers[name]
    }

    pub fn set(&mut self, name: Name, index: Tuple, value: Value) {
        let old = self.replace(name, &index, Some(value));
        if let Some(trail) = &mut self.trail {
            trail.push(Change::Cell(name, index, old));
        }
    }

    pub fn unset(&mut self, name: Name) {
        let cells = Box::new(std::mem::take(&mut self.variables[name]));
        let tables = self.watchers[name].iter();
        let tables = tables.map(|&table| std::mem::take(&mut self.tables[table])).collect();
        if let Some(trail) = &mut self.trail {
            trail.push(Change::Unset(name, cells, tables));
        }
    }

    fn replace(&mut self, name: Name, index: &Tuple, value: Option<Value>) -> Option<Value> {
        self.tally(name, index, false);
        let old = self.variables[name].replace(index, value);
        self.tally(name, index, true);
        old
    }

    #[inline]
    fn tally(&mut self, name: Name, index: &Tuple, is_added: bool) {
        for &table in &self.watchers[name] {
            let row = self.program.tables[table].iter().try_fold(Tuple::Empty, |row, &column| {
                Some(row.with(self.variables[column].get(index)?.clone()))
            });
            let (Some(row), Table { tally, rows }) = (row, &mut self.tables[table]) else {
                continue;
            };
            if is_added {
                *tally.entry(row).or_default() += 1;
                *rows += 1;
            } else {
                if let Some(count @ 2..) = tally.remove(&row) {
                    tally.insert(row, count - 1);
                }
                *rows -= 1;
            }
        }
    }

    /// How many rows repeat another.
    pub fn repeats(&self, table: usize) -> usize {
        self.tables[table].rows - self.tables[table].tally.len()
    }

    pub fn is_unique(&self, table: usize) -> bool {
        let distinct = self.tables[table].tally.len();
        self.program.tables[table].iter().all(|&name| self.variables[name].count == distinct)
    }

    pub fn contains(&self, table: usize, value: Value) -> bool {
        self.tables[table].tally.contains_key(&Tuple::Empty.with(value))
    }

    pub fn mark(&self) -> usize {
        self.trail.as_ref().map_or(0, Vec::len)
    }

    pub fn undo(&mut self, mark: usize) {
        while self.mark() > mark {
            match self.trail.as_mut().and_then(Vec::pop) {
                Some(Change::Cell(name, index, old)) => drop(self.replace(name, &index, old)),
                Some(Change::Unset(name, cells, tables)) => {
                    self.variables[name] = *cells;
                    for (&place, table) in self.watchers[name].iter().zip(tables) {
                        self.tables[place] = table;
                    }
                }
                None => {}
            }
        }
    }
}
