//! What holds of every right answer, on a board of any size.

use hardcase_core::{Judgement, Relation, Rules, Source, Writer, expect_same};
use hardcase_problems::checkers::{Board, Checkers, Jumps, Square, Wins, between, check, wins};

type Solve = fn(&Board) -> Jumps;

pub const fn relations<R: Rules<Case = Board, Answer = Jumps>>() -> [Relation<R>; 4] {
    [
        Relation { name: "the jumps are legal and win", holds: replays },
        Relation { name: "degrees and connectivity decide the outcome", holds: agrees_with_euler },
        Relation { name: "transposing the board keeps the outcome", holds: same_when_transposed },
        Relation { name: "a win can be resumed halfway", holds: can_be_resumed },
    ]
}

fn replays(board: &Board, jumps: &Jumps, _: Solve, _: &mut Source) -> Result<(), String> {
    let mut out = Writer::default();
    Checkers::write_answer(board, jumps, &mut out);
    let text = out.into_bytes();
    match check(std::slice::from_ref(board), &text, &text) {
        Judgement::Right => Ok(()),
        Judgement::Wrong(why) | Judgement::BadReference(why) => Err(why),
    }
}

fn agrees_with_euler(board: &Board, jumps: &Jumps, _: Solve, _: &mut Source) -> Result<(), String> {
    expect_same(&(wins(board) != Wins::None), &jumps.is_some())
}

fn same_when_transposed(
    board: &Board,
    jumps: &Jumps,
    solve: Solve,
    _: &mut Source,
) -> Result<(), String> {
    let transposed = Board::from_fn(board.side, |(row, column)| board.at((column, row)));
    expect_same(&jumps.is_some(), &solve(&transposed).is_some())
}

fn can_be_resumed(
    board: &Board,
    jumps: &Jumps,
    solve: Solve,
    _: &mut Source,
) -> Result<(), String> {
    let Some(trail) = jumps else { return Ok(()) };
    let mut board = board.clone();
    for jump in trail[..trail.len() / 2].windows(2) {
        board.put(jump[0], Square::Empty);
        board.put(between(jump[0], jump[1]), Square::Empty);
        board.put(jump[1], Square::King);
    }
    solve(&board).map(drop).ok_or_else(|| "what is left is called impossible".to_owned())
}
