//! Changing values that are already recorded, so that a formula follows in about constant time.

use rustc_hash::FxHashMap;

use super::State;
use crate::program::{Fold, TableId};
use crate::value::{Operator, Ratio, Text, Worked};

/// By text: how often each part that was asked about occurs in it.
pub type Counts = FxHashMap<i128, Vec<(i128, i128)>>;

pub fn occurrences(text: &[u8], part: &[u8]) -> i128 {
    text.windows(part.len().max(1)).filter(|&window| window == part).count() as i128
}

impl State<'_> {
    /// Runs `edit` with the totals of `tables` kept up to date. Their block must then be read again.
    pub fn editing<T>(&mut self, tables: &[TableId], edit: impl FnOnce(&mut Self) -> T) -> T {
        self.counts = Some(Counts::default());
        for &table in tables {
            self.rows[table].tree = self.tree(table).unwrap_or_default();
        }
        let edited = edit(self);
        self.counts = None;
        edited
    }

    fn tree(&mut self, table: TableId) -> Option<Vec<Ratio>> {
        let Fold::With(operator) = self.program.tables[table].fold else { return None };
        let rows = self.row_count(table);
        let mut tree = vec![Ratio::from(0); 2 * rows];
        for row in 0..rows {
            tree[rows + row] = self.term(table, row).ok()?;
        }
        for node in (1..rows).rev() {
            tree[node] = operator.apply(tree[2 * node], tree[2 * node + 1]).ok()?;
        }
        Some(tree)
    }

    pub fn term(&mut self, table: TableId, row: usize) -> Worked {
        self.load(table, row);
        self.work_out(&self.program.tables[table].terms[0].0)
    }

    pub fn total_mut(&mut self, table: TableId) -> Option<&mut Ratio> {
        self.rows[table].tree.get_mut(1)
    }

    pub fn cells(&self, table: TableId) -> &[i128] {
        &self.rows[table].cells
    }

    pub fn set_cell(&mut self, table: TableId, cell: usize, value: i128) -> Worked<()> {
        self.rows[table].cells[cell] = value;
        let (shape, rows) = (&self.program.tables[table], self.rows[table].tree.len() / 2);
        let (Fold::With(operator), 1..) = (shape.fold, rows) else { return Ok(()) };
        let mut node = rows + cell / shape.columns.len();
        let (mut new, tree) = (self.term(table, node - rows)?, &mut self.rows[table].tree);
        if operator == Operator::Add {
            let total = operator.apply(Operator::Subtract.apply(tree[1], tree[node])?, new)?;
            (tree[node], tree[1]) = (new, total);
            return Ok(());
        }
        while std::mem::replace(&mut tree[node], new) != new && node > 1 {
            node /= 2;
            new = operator.apply(tree[2 * node], tree[2 * node + 1])?;
        }
        Ok(())
    }

    pub fn bytes(&self, text: i128) -> &[u8] {
        self.text(text.into()).unwrap_or_default()
    }

    /// Gives the text, packed.
    pub fn store(&mut self, text: &[u8]) -> i128 {
        self.texts.extend_from_slice(text);
        Text { start: self.texts.len() - text.len(), length: text.len() }.pack()
    }

    pub fn set_character(&mut self, text: i128, at: usize, character: u8) {
        let Text { start, length } = Text::unpack(text);
        self.substrings.take_if(|(of, _)| *of == text);
        let mut counts = self.counts.as_mut().and_then(|counts| counts.get_mut(&text));
        for sign in [-1, 1] {
            for (part, count) in counts.iter_mut().flat_map(|counts| counts.iter_mut()) {
                let part = Text::unpack(*part);
                let near = (at + 1).saturating_sub(part.length)..length.min(at + part.length);
                let near = self.texts[start..].get(near).unwrap_or_default();
                *count += sign * occurrences(near, &self.texts[part.start..][..part.length]);
            }
            self.texts[start + at] = character;
        }
    }

    pub(super) fn count_in(&mut self, text: Ratio, part: Ratio) -> Worked<i128> {
        let known = self.counts.as_ref().and_then(|counts| counts.get(&text.over));
        if let Some(&(_, count)) = known.into_iter().flatten().find(|(of, _)| *of == part.over) {
            return Ok(count);
        }
        let length = self.text(text)?.len();
        self.spend(length as u64 * (1 + self.text(part)?.len() as u64 / 64))?;
        let count = occurrences(self.text(text)?, self.text(part)?);
        // One character may be a piece of another text, and change with it.
        if let Some(counts) = self.counts.as_mut().filter(|_| length > 1) {
            counts.entry(text.over).or_default().push((part.over, count));
        }
        Ok(count)
    }
}
