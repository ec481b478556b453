use std::collections::BTreeSet;

use hardcase_catalogue::CheckersGold;
use hardcase_core::{Judgement, Problem, Size, Source, Subject};
use hardcase_oracles::checkers::all_wins;
use hardcase_problems::checkers::{Board, Position, Square, dark_squares};

use crate::checkers::{assert_balanced, text};
use crate::standard::{assert_reaches, cases, check, exhaust};

standard_tests!(CheckersGold);

const RING: &str = "6\n-+-K-+\n+-o-o-\n-+-+-+\n+-o-o-\n-+-+-+\n+-+-+-\n";

fn family(name: &str, seed: u64, size: Size) -> Board {
    let family = CheckersGold::FAMILIES.iter().find(|family| family.name == name).unwrap();
    (family.generate)(&mut Source::random(seed, size)).unwrap()
}

/// Whether some king would win if only degrees mattered.
fn has_good_degrees(board: &Board) -> bool {
    let degree = |at| board.diagonal(at, 1).filter(|&it| board.at(it) == Square::Opponent).count();
    let class = |(row, column): Position| (row % 2, (row + column) % 4);
    board.all(Square::King).any(|king| {
        let graph = || dark_squares(board.side).filter(|&at| class(at) == class(king));
        let taken = graph().filter(|&at| degree(at) > 0 && board.at(at) != Square::Empty);
        taken.eq([king])
            && graph().map(degree).sum::<usize>() == 2 * board.all(Square::Opponent).count()
            && graph().filter(|&at| degree(at) % 2 == 1).count() == degree(king) % 2 * 2
    })
}

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let with_few_kings = |dark: usize, inner: usize| -> usize {
        (1..=inner).map(|k| choose(inner, k) * (dark - k + choose(dark - k, 2))).sum()
    };
    let side_4 = 3_usize.pow(8) - 2 * 2_usize.pow(8) + 1;
    assert_eq!(exhaust::<CheckersGold>(), side_4 + with_few_kings(12, 4) + with_few_kings(18, 8));
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<CheckersGold>(&[("N", 500)]);
}

#[test]
fn answers_are_balanced_and_near_misses_are_common() {
    assert_balanced::<CheckersGold>(150);
}

#[test]
fn small_boards_show_every_feature() {
    let features = ["closed loop", "revisit", "two winners", "blocking king", "disconnected"];
    let mut counts = [0; 5];
    for board in cases::<CheckersGold>(Size::Small, 3_000) {
        let wins = all_wins(&board);
        let wins_without = |king| {
            let mut fewer = board.clone();
            fewer.put(king, Square::Empty);
            CheckersGold::solve(&fewer).is_some()
        };
        let shown = [
            wins.iter().any(|trail| trail.first() == trail.last()),
            wins.iter().any(|trail| BTreeSet::from_iter(&trail[1..]).len() + 1 < trail.len()),
            wins.iter().any(|trail| trail[0] != wins[0][0]),
            wins.is_empty() && board.all(Square::King).any(wins_without),
            wins.is_empty() && has_good_degrees(&board),
        ];
        counts.iter_mut().zip(shown).for_each(|(count, shown)| *count += usize::from(shown));
    }
    assert!(counts.iter().all(|&count| count >= 30), "{features:?}: {counts:?}");
}

#[test]
fn families_are_as_hard_as_they_claim() {
    let jumps = |board: &Board| CheckersGold::solve(board).map(|trail| trail.len() - 1);
    for seed in 0..3 {
        let [lattice, crowd, longest, tangle, island] =
            ["flawed-lattice", "many-kings", "longest-trail", "tangle", "island"]
                .map(|name| family(name, seed, Size::Max));
        assert!(lattice.all(Square::Opponent).count() > 60_000 && jumps(&lattice).is_none());
        assert!(crowd.all(Square::King).count() > 30_000);
        assert!(jumps(&longest) > Some(60_000));
        assert!(jumps(&tangle) > Some(10_000), "{:?}", jumps(&tangle));
        assert!(has_good_degrees(&island) && jumps(&island).is_none());
    }
}

#[test]
fn the_checker_accepts_exactly_the_winning_sequences() {
    for board in cases::<CheckersGold>(Size::Small, 300) {
        let (input, wins) = (text(&board), all_wins(&board));
        for win in &wins {
            let dropped = (0..win.len()).map(|step| [&win[..step], &win[step + 1..]].concat());
            let backwards = win.iter().rev().copied().collect();
            for trail in dropped.chain([backwards, win.clone()]) {
                let lines =
                    trail.iter().map(|(row, column)| format!("{} {}\n", row + 1, column + 1));
                let judgement = check::<CheckersGold>(&input, String::from_iter(lines));
                assert_eq!(
                    judgement == Judgement::Right,
                    wins.contains(&trail),
                    "{input}{trail:?}"
                );
            }
        }
        assert_eq!(
            check::<CheckersGold>(&input, "impossible") == Judgement::Right,
            wins.is_empty()
        );
    }
}

#[test]
fn the_checker_says_why_it_refuses() {
    let refusals: [(&str, &[u8], &str); 11] = [
        (RING, b"impossible", "expected a winning sequence"),
        (RING, b"", "expected a row"),
        (RING, b"\xFF\0", "expected a row"),
        (RING, b"1 4 3 7", "expected a column"),
        (RING, b"3 2 1 4", "expected a king to start, found none on (3, 2)"),
        (RING, b"1 4 5 4", "from (1, 4) to (5, 4) is not two squares along a diagonal"),
        (RING, b"1 4 3 2 1 4", "passes over no opponent"),
        (RING, b"1 4 3 2 5 4 3 6", "1 of 4 opponents left"),
        (RING, b"1 4 3 2 5 4 3 6 1 4 done", "expected the end of the file"),
        ("4\n-K-+\n+-o-\n-+-K\n+-+-\n", b"1 2 3 4", "lands on another king"),
        ("4\n-K-+\n+-o-\n-+-o\n+-+-\n", b"1 2 3 4", "lands on an opponent"),
    ];
    for (input, output, reason) in refusals {
        let judgement = check::<CheckersGold>(input, output);
        assert!(
            matches!(&judgement, Judgement::Wrong(why) if why.contains(reason)),
            "{judgement:?}"
        );
    }
}

#[test]
fn a_win_exposes_a_reference_that_says_impossible() {
    let checker = Subject::of::<CheckersGold>().checker;
    let judgement = checker.check(RING.as_bytes(), b"1 4 3 2 5 4 3 6 1 4", b"impossible");
    assert!(matches!(judgement, Ok(Judgement::BadReference(_))), "{judgement:?}");
}
