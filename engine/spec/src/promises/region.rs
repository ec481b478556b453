//! A grid whose open cells are one region, by steps up, down, left and right.

use std::collections::VecDeque;

type Cell = [usize; 2];

/// For each cell, the one before it on a way from the first open cell that crosses fewest walls.
fn ways(rows: &[&[u8]], open: &[u8]) -> Vec<Vec<Option<Cell>>> {
    let mut before = Vec::from_iter(rows.iter().map(|row| vec![None; row.len()]));
    let mut queue = VecDeque::from_iter(open_cells(rows, open).next());
    queue.iter().for_each(|&[row, column]| before[row][column] = Some([row, column]));
    while let Some(here @ [row, column]) = queue.pop_front() {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        for next @ [row, column] in
            [[up, column], [row + 1, column], [row, left], [row, column + 1]]
        {
            let Some(way @ None) = before.get_mut(row).and_then(|row| row.get_mut(column)) else {
                continue;
            };
            *way = Some(here);
            if open.contains(&rows[row][column]) {
                queue.push_front(next)
            } else {
                queue.push_back(next)
            }
        }
    }
    before
}

fn open_cells<'a>(rows: &'a [&[u8]], open: &'a [u8]) -> impl Iterator<Item = Cell> + 'a {
    let cells =
        (0..rows.len()).flat_map(|row| (0..rows[row].len()).map(move |column| [row, column]));
    cells.filter(|&[row, column]| open.contains(&rows[row][column]))
}

/// The walls that must go for the open cells to be joined. `None` if empty rows part them.
pub fn walls_in_the_way(rows: &[&[u8]], open: &[u8]) -> Option<Vec<Cell>> {
    let (mut before, mut walls) = (ways(rows, open), Vec::new());
    for mut cell in open_cells(rows, open) {
        // A cell that is joined points at itself.
        while let Some(next) =
            Some(before[cell[0]][cell[1]].replace(cell)?).filter(|&next| next != cell)
        {
            walls.extend((!open.contains(&rows[cell[0]][cell[1]])).then_some(cell));
            cell = next;
        }
    }
    Some(walls)
}

pub fn holds(rows: &[&[u8]], open: &[u8]) -> bool {
    walls_in_the_way(rows, open).is_some_and(|walls| walls.is_empty())
}
