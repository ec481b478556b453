//! Whether the cell at `[row, column]` of a grid of `[rows, columns]` is a wall. The first and the
//! last cell are open, and all open cells are connected.

/// One corridor from side to side: defeats deep recursion, and sweeping until nothing changes.
pub fn snake([row, column]: [usize; 2], [rows, columns]: [usize; 2]) -> bool {
    let gap = if row % 4 == 1 { columns - 1 } else { 0 };
    row % 2 == 1 && row + 1 < rows && column != gap
}

/// One corridor to the centre: defeats sweeps in all four directions too.
pub fn spiral([row, column]: [usize; 2], [rows, columns]: [usize; 2]) -> bool {
    let ring = row.min(column).min(rows - 1 - row).min(columns - 1 - column);
    let is_door = column == ring && row == ring + 1 && 2 * ring + 2 < rows.min(columns);
    (ring % 2 == 1) != is_door
}

/// Single pillars, around which there are ever more shortest paths: defeats a search that marks a
/// cell only when it leaves the queue.
pub fn pillars([row, column]: [usize; 2], [rows, columns]: [usize; 2]) -> bool {
    row % 8 == 3 && column % 8 == 3 && row + 1 < rows && column + 1 < columns
}
