use hardcase_catalogue::Domino;
use hardcase_core::{
    Judgement, Problem, Reader, Rules, Size, Source, Strictness, Subject, read_cases, visit_cases,
    write_cases,
};
use hardcase_oracles::domino::all_tilings;
use hardcase_problems::domino::{Domino as DominoRules, Game};

use crate::standard::{assert_reaches, cases, check, exhaust, parse, refusal};

standard_tests!(Domino);

const SQUARE: &str = "2 3 2\n0 1 2 0\n0 1 X\n2 0 X\n0 0 0\n";

fn total(game: &Game) -> u64 {
    Domino::solve(game).map_or(0, |tilings| tilings.others + 1)
}

fn family(name: &str) -> impl Iterator<Item = Game> {
    let generate = Domino::FAMILIES.iter().find(|family| family.name == name).unwrap().generate;
    (0..10).map(move |seed| generate(&mut Source::random(seed, Size::Max)).unwrap())
}

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let games = |area: usize| -> usize {
        (1..=area / 2).map(|k| choose(6, k) * choose(area, 2 * k) * 9_usize.pow(k as u32)).sum()
    };
    assert_eq!(exhaust::<Domino>(), 2 * games(2) + 3 * games(4) + games(6));
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Domino>(&[
        ("the number of cases", 200),
        ("M", 1),
        ("M", 20),
        ("N", 1),
        ("N", 20),
        ("M times N", 110),
        ("K", 55),
        ("a tile's digit", 0),
        ("a tile's digit", 9),
    ]);
}

#[test]
fn answers_are_balanced_and_counts_are_kind() {
    for size in [Size::Small, Size::Medium, Size::Max] {
        let totals: Vec<_> = cases::<Domino>(size, 500).map(|game| total(&game)).collect();
        let [none, one] = [0, 1].map(|count| totals.iter().filter(|&&it| it == count).count());
        let several = 500 - none - one;
        assert!((150..=300).contains(&none) && several >= 50, "{size:?}: {none}, {one}, {several}");
        assert!(totals.iter().all(|&total| total < 1_000_000), "{:?}", totals.iter().max());
    }
}

#[test]
fn many_impossible_games_have_the_right_digits() {
    let near_misses = cases::<Domino>(Size::Small, 500).filter(|game| {
        let mut on_tiles: Vec<_> = game.tiles.iter().flat_map(|&(a, b)| [a, b]).collect();
        let mut on_grid: Vec<_> = game.cells.iter().flatten().copied().collect();
        on_tiles.sort_unstable();
        on_grid.sort_unstable();
        on_tiles == on_grid && total(game) == 0
    });
    let count = near_misses.count();
    assert!(count >= 50, "only {count} of 500");
}

#[test]
fn families_keep_their_word() {
    assert!(family("full-set").all(|game| game.tiles.len() == 55 && total(&game) > 0));
    assert!(family("late-dead-end").all(|game| total(&game) == 0));
    assert!(family("needs-memo").all(|game| total(&game) > 10_000_000_000));
}

#[test]
fn broken_promises_are_refused() {
    for (text, error) in [
        ("3 3 1\n", "expected M times N to be even, found 9"),
        ("8 14 1\n", "expected M times N to be from 2 to 110, found 112"),
        ("2 2 3\n", "expected K, an integer from 1 to 2, found `3`"),
        ("2 2 2\n1 2 2 1\n", "expected distinct tiles, found `2 1` again"),
        ("1 2 1\n1 2\n1 x\n", "expected `X` or a digit, an integer from 0 to 9, found `x`"),
    ] {
        let found = refusal::<Domino>(text);
        assert!(found.ends_with(error), "{found}");
    }
}

#[test]
fn a_wrong_number_of_digits_is_open_and_impossible() {
    let text = b"1 4 1\n1 2\n1 2 1 2\n\n1 2 1\n1 2\nX X\n0 0 0\n";
    let mut reader = Reader::new(text, Strictness::Strict);
    let warnings = visit_cases::<DominoRules>(&mut reader, |game| assert_eq!(total(&game), 0));
    assert_eq!(warnings.unwrap().len(), 2);
}

#[test]
fn the_checker_accepts_exactly_the_tilings() {
    for (seed, game) in (0..).zip(cases::<Domino>(Size::Small, 300)) {
        let (tilings, mut source) = (all_tilings(&game), Source::random(seed, Size::Small));
        let input = String::from_utf8(write_cases::<DominoRules>(std::slice::from_ref(&game)));
        let accepts = |picture: &[u8]| {
            let mut output = picture.chunks(game.columns).collect::<Vec<_>>().join(&b'\n');
            output.extend(format!("\n{}\n", tilings.len() - 1).bytes());
            check::<Domino>(input.as_ref().unwrap(), output) == Judgement::Right
        };
        for tiling in &tilings {
            assert!(accepts(tiling), "{game:?}");
            let mut damaged = tiling.clone();
            damaged[source.even(0..=tiling.len() - 1)] = source.pick(b"[]nuX\xFF");
            assert_eq!(accepts(&damaged), tilings.contains(&damaged), "{game:?}");
        }
    }
}

#[test]
fn the_checker_says_what_is_wrong() {
    let twice = "2 2 2\n0 1 1 1\n0 1\n0 1\n0 0 0\n";
    for (input, output, reason) in [
        (SQUARE, "[]X\n[]X\n2\n", "expected 1 other tilings, found 2"),
        (SQUARE, "impossible\n", "expected a tiling"),
        (SQUARE, "[]X\n1\n", "expected row 2 of a tiling"),
        (SQUARE, "[]X\n[]X\n", "expected the number of other tilings"),
        (SQUARE, "[]X\n[]X\n1\nmore\n", "expected the end of the file"),
        (SQUARE, "[]n\n[]u\n1\n", "line 1, column 3: expected `X`"),
        (SQUARE, "[]X\nXXX\n1\n", "holds a digit"),
        (SQUARE, "[]X\nuuX\n1\n", "lacks its other half"),
        (twice, "n[\n]u\n0\n", "lacks its other half"),
        (twice, "[]\n[]\n0\n", "`0 1` is used twice"),
        (twice, "nn\nuu\n0\n", "`0 0` is not in the game"),
        ("1 4 2\n0 1 1 1\n0 1 X X\n0 0 0\n", "[]XX\n0\n", "`1 1` is not used"),
    ] {
        let judgement = check::<Domino>(input, output);
        assert!(
            matches!(&judgement, Judgement::Wrong(why) if why.contains(reason)),
            "{judgement:?}"
        );
    }
    let checker = Subject::of::<Domino>().checker;
    let judgement = checker.check(SQUARE.as_bytes(), b"nnX\nuuX\n1\n", b"impossible\n");
    assert!(matches!(judgement, Ok(Judgement::BadReference(_))));
}

#[test]
fn simplifying_takes_a_full_game_down_to_a_few_tiles() {
    let text = |game: &Game| write_cases::<DominoRules>(std::slice::from_ref(game));
    let rank = |game: &Game| (game.tiles.len(), game.cells.len(), text(game));
    let ambiguous = Vec::from_iter(family("full-set").filter(|game| total(game) > 1));
    assert!(!ambiguous.is_empty());
    for mut game in ambiguous {
        while DominoRules::simplify(&game.clone(), &mut |simpler| {
            let legal =
                read_cases::<DominoRules>(&mut Reader::new(&text(&simpler), Strictness::Strict));
            let taken = legal.is_ok() && rank(&simpler) < rank(&game) && total(&simpler) > 1;
            if taken {
                game = simpler;
            }
            taken
        }) {}
        assert!(game.cells.len() <= 30, "{game:?}");
    }
    let mut offers = Vec::new();
    DominoRules::simplify(&parse::<Domino>(SQUARE)[0], &mut |game| {
        offers.push(game);
        true
    });
    assert_eq!(offers, parse::<Domino>("2 2 2\n0 1 2 0\n0 1\n2 0\n0 0 0\n"));
}
