use hardcase_catalogue::{Checkers, CheckersGold};
use hardcase_core::{Odometer, Problem, Rules, Size, Source, printable, write_cases};
use hardcase_oracles::checkers::all_wins;
use hardcase_problems::checkers::{Board, Jumps, Square, dark_squares};

use crate::standard::{assert_reaches, cases, exhaust, parse, refusal};

standard_tests!(Checkers);

type CheckersRules = <Checkers as Problem>::Rules;

pub fn text(board: &Board) -> String {
    printable(&write_cases::<CheckersRules>(std::slice::from_ref(board)))
}

/// At each size, a fifth of the boards or more are winnable, and as many are near misses.
pub fn assert_balanced<P: Problem<Rules: Rules<Case = Board, Answer = Jumps>>>(at_max: u64) {
    for (size, count) in [(Size::Small, 1_000), (Size::Medium, 300), (Size::Max, at_max)] {
        let lost = Vec::from_iter(cases::<P>(size, count).filter(|it| P::solve(it).is_none()));
        let near = lost.iter().filter(|board| is_near_miss(board)).count();
        let mix = [count as usize - lost.len(), lost.len(), near];
        let enough = mix.iter().all(|&part| part as u64 * 5 >= count);
        assert!(enough, "{size:?}: winnable, impossible, near misses: {mix:?}");
    }
}

/// Whether changing one square makes the board winnable. To be quick, it looks only around kings
/// and odd squares in a graph that has few of them, so it can overlook a near miss.
fn is_near_miss(board: &Board) -> bool {
    let mut suspects = [const { Vec::new() }; 4];
    for place in dark_squares(board.side) {
        let degree =
            board.diagonal(place, 1).filter(|&at| board.at(at) == Square::Opponent).count();
        if degree % 2 == 1 || (degree > 0 && board.at(place) == Square::King) {
            suspects[(place.0 + place.1) % 4 - place.0 % 2].push(place);
        }
    }
    let few = suspects.into_iter().filter(|places| places.len() <= 6).flatten();
    few.flat_map(|place| board.diagonal(place, 1).chain([place])).any(|place| {
        let mut changed = board.clone();
        let is_empty = board.at(place) == Square::Empty;
        changed.put(place, if is_empty { Square::Opponent } else { Square::Empty });
        Checkers::solve(&changed).is_some()
    })
}

fn tiny_gold_boards() -> Vec<Board> {
    let mut odometer = Odometer::new();
    std::iter::from_fn(|| odometer.turn(CheckersGold::generate)).flatten().collect()
}

#[test]
fn the_tiny_domain_is_that_of_gold_less_the_boards_with_several_wins() {
    let wins = Vec::from_iter(tiny_gold_boards().iter().map(all_wins));
    assert_eq!(exhaust::<Checkers>(), wins.iter().filter(|wins| wins.len() <= 1).count());
    assert!(wins.iter().any(|wins| wins.len() == 1 && wins[0].len() > 3));
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Checkers>(&[("N", 30)]);
}

#[test]
fn answers_are_balanced_and_near_misses_are_common() {
    assert_balanced::<Checkers>(300);
}

#[test]
fn the_promise_is_checked_as_playing_every_move_would() {
    let mut seen = [0; 3];
    for board in cases::<CheckersGold>(Size::Small, 5_000).chain(tiny_gold_boards()) {
        let wins = all_wins(&board).len();
        seen[wins.min(2)] += 1;
        if wins <= 1 {
            assert_eq!(parse::<Checkers>(&text(&board)), [board]);
        } else {
            assert!(refusal::<Checkers>(&text(&board)).contains("at most one winning sequence"));
        }
    }
    assert!(seen.iter().all(|&boards| boards >= 1_000), "{seen:?}");
}

#[test]
fn errors_say_what_is_wrong_and_where() {
    for (text, error) in [
        ("31\n", "line 1, column 1: expected N, an integer from 4 to 30, found `31`"),
        ("4\nK+-+\n", "line 2, column 1: expected `-`, a light square, found `K`"),
        ("4\n-+-+\n+-k-\n", "line 3, column 3: expected `+`, `K` or `o` on a dark square"),
        ("4\n-+-\n", "on a dark square, found the end of the line"),
        ("4\n-+-+-\n", "line 2, column 5: expected the end of the row after 4 squares"),
        ("4\n-+-+\n", "expected row 2, found the end of the file"),
        ("4\n-o-+\n+-+-\n-+-+\n+-+-\n", "expected at least one king"),
        ("4\n-K-+\n+-+-\n-+-+\n+-+-\n", "expected at least one opponent"),
        ("4\n-K-K\n+-o-\n-+-+\n+-+-\n", "found two kings that can win"),
        ("6\n-+-K-+\n+-o-o-\n-+-+-+\n+-o-o-\n-+-+-+\n+-+-+-\n", "found one with a loop"),
    ] {
        let found = refusal::<Checkers>(text);
        assert!(found.contains(error), "{found}");
    }
}

#[test]
fn a_board_is_drawn_with_its_row_and_column_numbers() {
    let board = &parse::<Checkers>("4\n-K-+\n+-o-\n-+-+\n+-+-\n")[0];
    let picture = "   1 2 3 4\n 1   K   .\n 2 .   o\n 3   .   .\n 4 .   .\n";
    assert_eq!(CheckersRules::draw(board).unwrap(), picture);
    assert_eq!(CheckersRules::draw(&Board::empty(500)), None);
}

#[test]
fn a_long_win_simplifies_to_a_short_one() {
    let fails = |board: &Board| Checkers::solve(board).is_some_and(|trail| trail.len() > 3);
    let long_path = Checkers::FAMILIES.iter().find(|it| it.name == "long-path").unwrap();
    for seed in 0..10 {
        let mut board = (long_path.generate)(&mut Source::random(seed, Size::Max)).unwrap();
        while CheckersRules::simplify(&board.clone(), &mut |simpler| {
            fails(&simpler).then(|| board = simpler).is_some()
        }) {}
        assert!(board.side <= 7 && board.all(Square::Opponent).count() == 3, "{}", text(&board));
    }
}
