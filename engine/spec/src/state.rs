//! The values seen so far, and what formulas come to.

mod arranged;
mod edit;
mod names;
mod texts;

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::long;
use crate::pieces::Substrings;
use crate::program::{
    Assign, Block, Column, Expr, Feed, Fold, Loop, Program, Slot, Sweep, Table, TableId, Type,
};
use crate::promises::brackets;
use crate::seen::{Key, Seen};
use crate::value::{Operator, Ratio, Text, Trouble, Worked};

/// Passes, rows and pattern positions for one file, beyond those that its length pays for.
pub const MOST_STEPS: u64 = 30_000_000;
const STEPS_FOR_A_BYTE: u64 = 16;

pub struct State<'p> {
    program: &'p Program,
    pub values: Vec<i128>,
    rows: Vec<Rows>,
    texts: Vec<u8>,
    pub steps_left: u64,
    counts: Option<edit::Counts>,
    /// Of the latest text that another was cut into pieces of.
    substrings: Option<(i128, Substrings)>,
}

#[derive(Default)]
struct Rows {
    cells: Vec<i128>,
    /// How many rows `total` or `seen` covers. It stops before a row that breaks a promise.
    folded: usize,
    total: Option<Ratio>,
    seen: Seen,
    /// While rows are edited: their terms, as the leaves of a tree whose node 1 is the total.
    tree: Vec<Ratio>,
    /// Where the cells are names: the index of each of the first `indexed`.
    indexes: FxHashMap<Vec<u8>, i128>,
    indexed: usize,
}

/// Recording values.
impl<'p> State<'p> {
    pub fn new(program: &'p Program, bytes: usize) -> Self {
        Self {
            program,
            values: vec![0; program.variables.len()],
            rows: program.tables.iter().map(|_| Rows::default()).collect(),
            texts: program.literals.clone(),
            steps_left: MOST_STEPS + STEPS_FOR_A_BYTE * bytes as u64,
            counts: None,
            substrings: None,
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Worked<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.is_exhausted() { Err(Trouble::TooMuchWork) } else { Ok(()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }

    #[inline]
    pub fn start_pass(&mut self, block: &Block) {
        block.tables.iter().for_each(|&table| self.rows[table] = Rows::default());
    }

    pub fn start_loop(&mut self, repeat: &Loop, first: i128, count: i128) -> Worked<()> {
        let arrays = &self.program.variables[repeat.first].empties;
        arrays.iter().for_each(|&array| self.keep_rows(array, 0));
        first.checked_add(count).ok_or(Trouble::Overflow)?;
        self.values[repeat.first] = first;
        self.set(repeat.length, count)
    }

    /// Sets the index for pass number `pass`, from 0.
    #[inline]
    pub fn count_pass(&mut self, repeat: &Loop, pass: i128) -> Worked<()> {
        self.spend(1)?;
        self.set(repeat.index, self.values[repeat.first] + pass)
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: i128) -> Worked<()> {
        self.values[slot] = value;
        self.program.variables[slot].feeds.iter().try_for_each(|feed| self.add_row(feed))
    }

    pub fn assign(&mut self, Assign { slot, value, .. }: &Assign) -> Worked<()> {
        let value = self.work_out(value)?.floor(self.program.variables[*slot].kind.scale())?;
        self.set(*slot, value)
    }

    /// The value of each `var`.
    pub fn running(&self) -> impl Iterator<Item = i128> {
        self.program.running.iter().map(|&slot| self.values[slot])
    }

    pub fn restore_running(&mut self, values: &[i128]) {
        self.program.running.iter().zip(values).for_each(|(&slot, &old)| self.values[slot] = old);
    }

    pub fn set_text(&mut self, slot: Slot, text: &[u8]) -> Worked<()> {
        let place = Text { start: self.texts.len(), length: text.len() };
        if self.program.variables[slot].used {
            self.texts.extend_from_slice(text);
        }
        self.set(slot, place.pack())
    }

    fn add_row(&mut self, feed: &Feed) -> Worked<()> {
        for &column in &feed.columns {
            let cell = self.cell(column)?;
            self.rows[feed.table].cells.push(cell);
        }
        Ok(())
    }

    fn cell(&self, column: Column) -> Worked<i128> {
        match column {
            Column::Value(slot) => Ok(self.values[slot]),
            Column::Alongside { array, index, first } => {
                self.element(array, self.values[index], first)
            }
        }
    }

    pub fn row_count(&self, table: TableId) -> usize {
        self.rows[table].cells.len() / self.program.tables[table].columns.len().max(1)
    }

    /// Forgets the rows after the first `count`.
    pub fn keep_rows(&mut self, id: TableId, count: usize) {
        let table = &self.program.tables[id];
        while self.rows[id].folded > count {
            self.rows[id].folded -= 1;
            if self.unfold(id, table).is_none() {
                self.unfold_all(id);
            }
        }
        self.rows[id].cells.truncate(count * table.columns.len().max(1));
        self.rows[id].indexed = self.rows[id].indexed.min(count);
    }

    fn unfold(&mut self, id: TableId, table: &Table) -> Option<()> {
        self.load(id, self.rows[id].folded);
        match table.fold {
            _ if !table.pure => return None,
            Fold::With(Operator::Add) => {
                let term = self.work_out(&table.terms[0].0).ok()?;
                self.rows[id].total =
                    Some(Operator::Subtract.apply(self.rows[id].total?, term).ok()?);
            }
            Fold::With(_) => return None,
            Fold::Distinct => {
                let key = self.key(table).ok()?;
                self.rows[id].seen.remove(&key);
            }
            Fold::Keep | Fold::Sorted | Fold::Whole(_) => {}
        }
        Some(())
    }

    fn unfold_all(&mut self, id: TableId) {
        let rows = &mut self.rows[id];
        *rows = Rows { cells: std::mem::take(&mut rows.cells), ..Rows::default() };
    }
}

/// Formulas.
impl State<'_> {
    #[inline]
    pub fn work_out(&mut self, expr: &Expr) -> Worked {
        match *expr {
            Expr::Constant(value) => Ok(value),
            Expr::Variable { slot, scale } => Ok(Ratio { over: self.values[slot], under: scale }),
            _ => self.work_out_parts(expr),
        }
    }

    #[inline]
    pub fn whole(&mut self, expr: &Expr) -> Worked<i128> {
        self.work_out(expr)?.floor(1)
    }

    pub fn holds(&mut self, expr: &Expr) -> Worked<bool> {
        Ok(self.work_out(expr)?.over != 0)
    }

    /// A field's range, in units of its last place.
    #[inline]
    pub fn bounds(&mut self, lo: &Expr, hi: &Expr, places: usize) -> Worked<(i128, i128)> {
        let scale = if places == 0 { 1 } else { 10_i128.pow(places as u32) };
        Ok((self.work_out(lo)?.ceiling(scale)?, self.work_out(hi)?.floor(scale)?))
    }

    fn both(&mut self, [a, b]: &[Expr; 2]) -> Worked<(Ratio, Ratio)> {
        Ok((self.work_out(a)?, self.work_out(b)?))
    }

    fn work_out_parts(&mut self, expr: &Expr) -> Worked {
        Ok(match expr {
            Expr::Constant(_) | Expr::Variable { .. } => self.work_out(expr)?,
            &Expr::Running { slot, scale } => Ratio { over: self.values[slot], under: scale },
            Expr::Over { sweep, index, parts } => self.sweep(*sweep, *index, parts)?,
            Expr::If(parts) => {
                let holds = self.holds(&parts[0])?;
                self.work_out(&parts[if holds { 1 } else { 2 }])?
            }
            Expr::Long(operator, sides) => {
                self.both(sides).and_then(|(a, b)| self.long(*operator, a, b))?
            }
            Expr::Spelled(inner) => {
                let digits = self.whole(inner)?.to_string();
                self.store(digits.as_bytes()).into()
            }
            Expr::Pieces(sides) => {
                self.both(sides).and_then(|(text, whole)| self.pieces(text, whole))?
            }
            Expr::Element { array, first, index, scale, is_padded } => {
                let index = self.whole(index)?;
                if *is_padded && index < self.values[*first] {
                    return Ok(0.into());
                }
                Ratio { over: self.element(*array, index, *first)?, under: *scale }
            }
            Expr::Aggregate(table) => self.aggregate(*table)?,
            Expr::Arithmetic(operator, sides) => {
                self.both(sides).and_then(|(a, b)| operator.apply(a, b))?
            }
            Expr::Compare { relation, of_text, sides } => {
                let (a, b) = self.both(sides)?;
                relation.holds(self.compare(a, b, *of_text)?).into()
            }
            Expr::And(sides) => (self.holds(&sides[0])? && self.holds(&sides[1])?).into(),
            Expr::Or(sides) => (self.holds(&sides[0])? || self.holds(&sides[1])?).into(),
            Expr::Not(inner) => (!self.holds(inner)?).into(),
            Expr::Prime(inner) => {
                let number = self.work_out(inner)?.floor(1)?.max(0);
                hardcase_killers::numbers::is_prime(
                    number.try_into().map_err(|_| Trouble::Overflow)?,
                )
                .into()
            }
            Expr::Balanced(text) => {
                let text = self.work_out(text)?;
                self.spend(self.text(text)?.len() as u64)?;
                brackets::holds(self.text(text)?).into()
            }
            Expr::Abs(inner) => {
                let value = self.work_out(inner)?;
                Ratio { over: value.over.checked_abs().ok_or(Trouble::Overflow)?, ..value }
            }
            Expr::Length(text) => (Text::unpack(self.work_out(text)?.over).length as i128).into(),
            Expr::Character(sides) => {
                let (text, index) = self.both(sides)?;
                let (text, index) = (Text::unpack(text.over), index.floor(1)?);
                if !(1..=text.length as i128).contains(&index) {
                    return Err(Trouble::NoSuchIndex);
                }
                Text { start: text.start + index as usize - 1, length: 1 }.pack().into()
            }
            Expr::Occurrences(sides) => {
                let (text, part) = self.both(sides)?;
                self.count_in(text, part)?.into()
            }
        })
    }

    fn sweep(&mut self, sweep: Sweep, index: Slot, [from, to, term]: &[Expr; 3]) -> Worked {
        let mut total = Ratio::from(sweep == Sweep::All);
        let (first, last, before) = (self.whole(from)?, self.whole(to)?, self.steps_left);
        for value in first..=last {
            // A sweep that is far past the limit at this rate is given up at once.
            let spent = u128::from(before.saturating_sub(self.steps_left));
            let is_hopeless = spent > u128::from(MOST_STEPS / 30)
                && sweep != Sweep::Any
                && spent / value.abs_diff(first)
                    > 4 * u128::from(before) / last.abs_diff(value).max(1);
            self.spend(if is_hopeless { u64::MAX } else { 1 })?;
            self.values[index] = value;
            let term = self.work_out(term)?;
            match sweep {
                Sweep::Sum => total = Operator::Add.apply(total, term)?,
                _ if term.over != total.over => return Ok(term),
                _ => {}
            }
        }
        Ok(total)
    }

    fn element(&self, array: TableId, index: i128, first: Slot) -> Worked<i128> {
        let place = index.checked_sub(self.values[first]).and_then(|it| usize::try_from(it).ok());
        place.and_then(|at| self.rows[array].cells.get(at).copied()).ok_or(Trouble::NoSuchIndex)
    }

    fn text(&self, packed: Ratio) -> Worked<&[u8]> {
        let Text { start, length } = Text::unpack(packed.over);
        self.texts.get(start..start.saturating_add(length)).ok_or(Trouble::NoSuchIndex)
    }

    fn compare(&self, a: Ratio, b: Ratio, of_text: bool) -> Worked<Ordering> {
        if of_text { Ok(self.text(a)?.cmp(self.text(b)?)) } else { a.compare(b) }
    }
}

/// Aggregates.
impl State<'_> {
    fn load(&mut self, id: TableId, row: usize) {
        let columns = self.program.tables[id].columns.clone();
        let cells = &self.rows[id].cells[row * columns.len()..][..columns.len()];
        self.values[columns].copy_from_slice(cells);
    }

    /// What `feed` would add to its sum, given the values now.
    pub fn term_of(&mut self, feed: &Feed) -> Worked {
        let table = &self.program.tables[feed.table];
        for (slot, &column) in table.columns.clone().zip(&feed.columns) {
            self.values[slot] = self.cell(column)?;
        }
        self.work_out(&table.terms[0].0)
    }

    pub fn aggregate(&mut self, id: TableId) -> Worked {
        let table = &self.program.tables[id];
        if let Some(&total) = self.rows[id].tree.get(1) {
            return Ok(total);
        }
        if let Fold::Whole(arrangement) = table.fold {
            return self.is_arranged(id, arrangement).map(Ratio::from);
        }
        if !table.pure {
            self.unfold_all(id);
        }
        while self.rows[id].folded < self.row_count(id) {
            self.spend(1)?;
            let row = self.rows[id].folded;
            self.load(id, row);
            let kept = match table.fold {
                Fold::With(operator) => {
                    let term = self.work_out(&table.terms[0].0)?;
                    let total = &mut self.rows[id].total;
                    *total = Some(total.map_or(Ok(term), |total| operator.apply(total, term))?);
                    true
                }
                Fold::Distinct => self.key(table).map(|key| self.rows[id].seen.insert(key))?,
                Fold::Sorted => row == 0 || self.compare_rows(id, row - 1, row)?.is_le(),
                Fold::Keep | Fold::Whole(_) => true,
            };
            if !kept {
                return Ok(false.into());
            }
            self.rows[id].folded += 1;
        }
        match (table.fold, self.rows[id].total) {
            (Fold::With(Operator::Gcd), total) => {
                Operator::Gcd.apply(total.unwrap_or(0.into()), 0.into())
            }
            (Fold::With(Operator::Add), total) => Ok(total.unwrap_or(0.into())),
            (Fold::With(_), total) => total.ok_or(Trouble::NoRows),
            _ => Ok(true.into()),
        }
    }

    /// The first row, from 0, that is a repeat or out of order, once the aggregate has said so.
    pub fn offending_row(&self, id: TableId) -> usize {
        self.rows[id].folded
    }

    /// The rows' terms, if they are single numbers.
    pub fn sort_keys(&mut self, id: TableId, rows: std::ops::Range<usize>) -> Option<Vec<i128>> {
        let [(term, kind @ Type::Number(_))] = &self.program.tables[id].terms[..] else {
            return None;
        };
        rows.map(|row| {
            self.load(id, row);
            self.work_out(term).and_then(|value| value.floor(kind.scale())).ok()
        })
        .collect()
    }

    pub fn compare_rows(&mut self, id: TableId, one: usize, other: usize) -> Worked<Ordering> {
        for (term, kind) in &self.program.tables[id].terms {
            self.load(id, one);
            let a = self.work_out(term)?;
            self.load(id, other);
            let b = self.work_out(term)?;
            let order = match kind {
                Type::Long => long::compare(self.text(a)?, self.text(b)?),
                _ => self.compare(a, b, *kind == Type::Text)?,
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }

    /// Of the loaded row. Equal rows, and only they, have equal keys.
    fn key(&mut self, table: &Table) -> Worked<Key> {
        let short = match &table.terms[..] {
            [(only, Type::Number(0))] => i64::try_from(self.whole(only)?).ok(),
            [(a, Type::Number(0)), (b, Type::Number(0))] => {
                let halves =
                    i32::try_from(self.whole(a)?).ok().zip(i32::try_from(self.whole(b)?).ok());
                halves.map(|(a, b)| i64::from(a) << 32 | i64::from(b as u32))
            }
            _ => None,
        };
        if let Some(short) = short {
            return Ok(Key::Short(short as u64));
        }
        let mut key = Vec::new();
        for (term, kind) in &table.terms {
            let value = self.work_out(term)?.reduced()?;
            if matches!(kind, Type::Text | Type::Long) {
                key.extend(self.text(value)?.iter().chain(b"\n"));
            } else {
                key.extend([value.over, value.under].map(i128::to_le_bytes).as_flattened());
            }
        }
        Ok(Key::Long(key))
    }
}
