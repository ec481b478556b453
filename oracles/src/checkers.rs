//! Plays every move of every king.

use std::ops::ControlFlow;

use hardcase_problems::checkers::{Board, Jumps, Position, Square};

pub const REACH: &str =
    "boards with up to about 10 opponents, and many more if few squares offer a choice of jumps";

type Direction = (isize, isize);

const DIAGONALS: [Direction; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The first winning sequence.
pub fn solve(board: &Board) -> Jumps {
    search(board, ControlFlow::Break).break_value()
}

/// Every winning sequence.
pub fn all_wins(board: &Board) -> Vec<Vec<Position>> {
    let mut wins = Vec::new();
    let _ = search(board, |win| {
        wins.push(win);
        ControlFlow::<()>::Continue(())
    });
    wins
}

/// Hands each winning sequence to `on_win`, until that breaks off.
///
/// A sequence can be too long for the call stack, so the search keeps its own: each jump played,
/// with the number of diagonals tried so far from the square that it left.
fn search<T>(
    board: &Board,
    mut on_win: impl FnMut(Vec<Position>) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let opponents = count_opponents(board);
    let mut game = board.clone();
    let mut played: Vec<(Jump, usize)> = Vec::with_capacity(opponents);
    for start in positions(board).filter(|&start| square(board, start) == Square::King) {
        let (mut king, mut tried) = (start, 0);
        loop {
            if let Some(&direction) = DIAGONALS.get(tried) {
                tried += 1;
                if let Some(jump) =
                    Jump::new(board, king, direction).filter(|jump| jump.is_legal(&game))
                {
                    jump.play(&mut game);
                    played.push((jump, tried));
                    (king, tried) = (jump.to, 0);
                    if played.len() == opponents {
                        let left = played.iter().map(|(jump, _)| jump.from);
                        on_win(left.chain([king]).collect())?;
                    }
                }
            } else if let Some((jump, tried_before)) = played.pop() {
                jump.take_back(&mut game);
                (king, tried) = (jump.from, tried_before);
            } else {
                break;
            }
        }
    }
    ControlFlow::Continue(())
}

#[derive(Clone, Copy)]
struct Jump {
    from: Position,
    over: Position,
    to: Position,
}

impl Jump {
    /// `None` if it would leave the board.
    fn new(board: &Board, from: Position, (down, right): Direction) -> Option<Self> {
        let step = |(row, column): Position| {
            Some((row.checked_add_signed(down)?, column.checked_add_signed(right)?))
        };
        let over = step(from)?;
        let to = step(over)?;
        (to.0 < board.side && to.1 < board.side).then_some(Self { from, over, to })
    }

    fn is_legal(self, board: &Board) -> bool {
        square(board, self.over) == Square::Opponent && square(board, self.to) == Square::Empty
    }

    fn play(self, board: &mut Board) {
        put(board, self.from, Square::Empty);
        put(board, self.over, Square::Empty);
        put(board, self.to, Square::King);
    }

    fn take_back(self, board: &mut Board) {
        put(board, self.from, Square::King);
        put(board, self.over, Square::Opponent);
        put(board, self.to, Square::Empty);
    }
}

fn square(board: &Board, (row, column): Position) -> Square {
    board.squares[row * board.side + column]
}

fn put(board: &mut Board, (row, column): Position, square: Square) {
    board.squares[row * board.side + column] = square;
}

fn positions(board: &Board) -> impl Iterator<Item = Position> {
    (0..board.side).flat_map(|row| (0..board.side).map(move |column| (row, column)))
}

fn count_opponents(board: &Board) -> usize {
    board.squares.iter().filter(|&&square| square == Square::Opponent).count()
}

/// Estimated nanoseconds, from a bound on the number of sequences.
///
/// A square with w ways out leaves a choice of w - 1 to a king that has just arrived, and no
/// choice the next time. A king stays on one of four lattices, so only that lattice's choices
/// count.
pub fn steps(board: &Board) -> f64 {
    let mut first_jumps = [0.0; 4];
    let mut choices = [1.0_f64; 4];
    for (row, column) in positions(board).filter(|(row, column)| (row + column) % 2 == 1) {
        let lattice = row % 2 + (row + column) % 4 / 2 * 2;
        let ways = || ways_out(board, (row, column)) as f64;
        match square(board, (row, column)) {
            Square::Empty => choices[lattice] *= (ways() - 1.0).max(1.0),
            // A king that comes back to its start may have two ways left.
            Square::King => first_jumps[lattice] += ways() * (ways() - 2.0).max(1.0),
            Square::Opponent => {}
        }
    }
    let opponents = count_opponents(board);
    let three_each_jump = (1..opponents).fold(1.0, |product, _| product * 3.0);
    let sequences: f64 = (0..4)
        .filter(|&lattice| first_jumps[lattice] > 0.0)
        .map(|lattice| first_jumps[lattice] * choices[lattice].min(three_each_jump))
        .sum();
    let estimate = 100.0 + 10.0 * board.squares.len() as f64 + 40.0 * sequences * opponents as f64;
    estimate.min(f64::MAX)
}

/// The jumps over an opponent that start here, whatever stands behind it.
fn ways_out(board: &Board, from: Position) -> usize {
    DIAGONALS
        .iter()
        .filter_map(|&direction| Jump::new(board, from, direction))
        .filter(|jump| square(board, jump.over) == Square::Opponent)
        .count()
}
