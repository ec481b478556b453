//! As `checkers`, on larger boards and with any number of ways to win.

use hardcase_core::{CheckFn, Flaw, Reader, Rules, Writer};

use crate::checkers::{Board, Checkers, Jumps, read_board};

pub const LARGEST_SIDE: usize = 500;

pub struct CheckersGold;

impl Rules for CheckersGold {
    type Case = Board;
    type Answer = Jumps;

    const NAME: &'static str = "checkers-gold";
    const CHECKER: Option<CheckFn<Board>> = Checkers::CHECKER;

    fn read(input: &mut Reader) -> Result<Board, Flaw> {
        read_board(input, LARGEST_SIDE)
    }

    fn write(board: &Board, out: &mut Writer) {
        Checkers::write(board, out);
    }

    fn write_answer(board: &Board, jumps: &Jumps, out: &mut Writer) {
        Checkers::write_answer(board, jumps, out);
    }

    fn label(board: &Board, jumps: &Jumps) -> Option<&'static str> {
        Checkers::label(board, jumps)
    }

    fn draw(board: &Board) -> Option<String> {
        Checkers::draw(board)
    }

    fn simplify(board: &Board, take: &mut dyn FnMut(Board) -> bool) -> bool {
        Checkers::simplify(board, take)
    }
}
