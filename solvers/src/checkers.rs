//! Idea: opponents are the edges of a graph, and a win is an Euler trail. A jump keeps row + column
//! modulo 4, so there are two graphs, one for each way to jump an opponent. They share no square,
//! so one table of exits holds both, and each gets one attempt of Hierholzer's algorithm.
//!
//! Cost: O(N^2) time, with one byte a square and no recursion.
//!
//! Tested against playing every move, and at full size by replaying its jumps and against a count
//! of degrees and components.

use hardcase_problems::checkers::{Board, Jumps, Square};

/// For each square, a bit for each diagonal that has an opponent to jump: up left, up right, down
/// left, down right. So direction `d` is the opposite of `3 - d`.
type Exits = Vec<u8>;

/// What decides whether one of the two graphs is worth an attempt.
#[derive(Clone, Copy, Default)]
struct Census {
    odd_squares: u32,
    kings: u32,
    last_king: usize,
}

pub fn solve(board: &Board) -> Jumps {
    let first = board.squares.iter().position(|&square| square == Square::Opponent)?;
    // A king keeps the parity of its row, so it can only jump opponents on the other rows.
    let parity = first / board.side % 2;
    let (mut exits, opponents) = exits(board, parity)?;
    census(board, &exits, 1 - parity).into_iter().find_map(|graph| {
        let starts_odd = exits[graph.last_king].count_ones() % 2;
        // A second king would be landed on.
        if graph.kings != 1 || graph.odd_squares != 2 * starts_odd {
            return None;
        }
        let trail = euler_trail(&mut exits, board.side, graph.last_king, opponents);
        let side = board.side as u32;
        let position = |&square: &u32| ((square / side) as usize, (square % side) as usize);
        (trail.len() > opponents).then(|| trail.iter().rev().map(position).collect())
    })
}

/// The exits and the number of opponents, unless one is on the edge or on a row of another parity.
fn exits(board: &Board, parity: usize) -> Option<(Exits, usize)> {
    let side = board.side;
    let (mut exits, mut opponents) = (vec![0; side * side], 0);
    for (row, squares) in board.squares.chunks_exact(side).enumerate() {
        let held = || squares.iter().map(|&square| u8::from(square == Square::Opponent));
        let count = held().map(u16::from).sum::<u16>();
        if count == 0 {
            continue;
        }
        let at_the_ends = [squares[0], squares[side - 1]].contains(&Square::Opponent);
        if row % 2 != parity || row == 0 || row == side - 1 || at_the_ends {
            return None;
        }
        opponents += usize::from(count);
        let (above, below) = ((row - 1) * side, (row + 1) * side);
        for (direction, start) in [below + 2, below, above + 2, above].into_iter().enumerate() {
            for (exit, held) in exits[start..start + side - 2].iter_mut().zip(held().skip(1)) {
                *exit |= held << direction;
            }
        }
    }
    Some((exits, opponents))
}

fn census(board: &Board, exits: &[u8], parity: usize) -> [Census; 2] {
    /// Bit `exits` says whether they are odd in number.
    const ODD: u32 = 0b0110_1001_1001_0110;
    let side = board.side;
    let mut graphs = [Census::default(); 2];
    for row in (parity..side).step_by(2) {
        for first in [1 - parity, 3 - parity] {
            let graph = &mut graphs[(row + first) / 2 % 2];
            for square in (row * side + first..(row + 1) * side).step_by(4) {
                graph.odd_squares += ODD >> exits[square] & 1;
                if board.squares[square] == Square::King && exits[square] != 0 {
                    (graph.kings, graph.last_king) = (graph.kings + 1, square);
                }
            }
        }
    }
    graphs
}

/// Uses up every exit that can be reached from `start`, and gives the trail backwards.
fn euler_trail(exits: &mut [u8], side: usize, start: usize, edges: usize) -> Vec<u32> {
    let side = side as isize;
    let steps = [-2 * side - 2, -2 * side + 2, 2 * side - 2, 2 * side + 2];
    let (mut open, mut finished) = (Vec::with_capacity(edges + 1), Vec::with_capacity(edges + 1));
    open.push(start as u32);
    while let Some(square) = open.pop() {
        let mut at = square as usize;
        while exits[at] != 0 {
            let direction = exits[at].trailing_zeros() as usize % 4;
            exits[at] ^= 1 << direction;
            open.push(at as u32);
            at = at.wrapping_add_signed(steps[direction]);
            exits[at] ^= 8 >> direction;
        }
        finished.push(at as u32);
    }
    finished
}
