//! Aligned columns.

use super::{HEADING, plain};

pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        Self { rows: vec![headings.iter().map(|&heading| heading.to_owned()).collect()] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| plain(&cell)).collect());
    }

    /// Columns of numbers are aligned on the right.
    pub fn render(&self) -> String {
        let is_number =
            |cell: &String| cell.chars().all(|it| it.is_ascii_digit() || "~,.".contains(it));
        let columns = (0..self.rows[0].len()).map(|column| {
            let cells = || self.rows.iter().filter_map(move |row| row.get(column));
            (
                cells().map(|cell| cell.chars().count()).max().unwrap_or(0),
                cells().skip(1).all(is_number),
            )
        });
        let columns: Vec<_> = columns.collect();
        let lines = self.rows.iter().enumerate().map(|(index, row)| {
            let cells = row.iter().zip(&columns).map(|(cell, &(width, numbers))| match numbers {
                true => format!("{cell:>width$}"),
                false => format!("{cell:width$}"),
            });
            let line = cells.collect::<Vec<_>>().join("  ");
            let style = if index == 0 { HEADING } else { anstyle::Style::new() };
            format!("{style}{}{style:#}\n", line.trim_end())
        });
        lines.collect()
    }
}
