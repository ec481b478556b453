//! Games made by laying tiles and reading off their digits; most are then slightly spoilt.

mod relations;
mod stars;

use hardcase_core::{Family, Plant, Size, Source};
use hardcase_problems::domino::{Domino, Game, LONGEST_SIDE, MOST_CELLS, kind};

pub use relations::RELATIONS;
use stars::{full_set_of_stars, late_dead_end, separate_stars, wrapped_star};

pub const TINY_DOMAIN: &str = "grids of 2 or 4 cells or of 2 rows by 3 columns, with digits from 0 \
    to 2 in any 2 K cells, and any K tiles of those digits in one order, each with its lower digit \
    first";

pub const FAMILIES: &[Family<Domino>] = &[
    Family {
        name: "full-set",
        defeats: "slow searches: a random game with every tile and no hole",
        generate: |source| {
            let digits = digits_of_full_set(source);
            let game = source.bulk(|source| packed_game(source, digits, digits + 1, 0));
            Some(disguised(source, game))
        },
    },
    Family {
        name: "late-dead-end",
        defeats: "filling the first free cell: millions of good starts, but one tile fits nowhere",
        generate: late_dead_end,
    },
    Family {
        name: "near-miss",
        defeats: "tallies of digits in place of a search: a full game with two digits swapped",
        generate: |source| {
            let digits = digits_of_full_set(source);
            let mut game =
                source.bulk(|source| packed_game(source, digits, digits + 1, MOST_ECHOES));
            swap_digits(source, &mut game);
            Some(disguised(source, game))
        },
    },
    Family {
        name: "longest-side",
        defeats: "small arrays, and tiles that wrap round an edge: thin grids of 20 rows or \
            columns",
        generate: |source| {
            let columns = source.scale([2, 6, LONGEST_SIDE, LONGEST_SIDE]);
            let rows = source.even(1..=source.scale([2, 2, 2, MOST_CELLS / LONGEST_SIDE]));
            Some(game_of_shape(source, rows, columns))
        },
    },
    Family {
        name: "needs-memo",
        defeats: "counting tilings one by one, and 32-bit counts: there are over ten billion",
        generate: |source| {
            let game = full_set_of_stars(source);
            Some(disguised(source, game))
        },
    },
];

pub const PLANT: Option<Plant<Domino>> = Some(separate_stars);

/// An echo about doubles the tilings. So few leave them easy to count one by one.
const MOST_ECHOES: usize = 8;

/// The two cells under a tile, in reading order.
type Place = (usize, usize);

pub fn generate(source: &mut Source) -> Option<Game> {
    if source.size() == Size::Tiny {
        return Some(tiny_game(source));
    }
    if source.size() < Size::Max && source.chance(1, 16) {
        return Some(wrapped_star(source));
    }
    let area = source.scale([4, 12, 48, MOST_CELLS]);
    let rows = match source.size() {
        Size::Max => source.pick(&[10, 10, 10, 9, 8, 7, 6, 5, 2, 1]),
        size => source.pick(&[2, 1, 2, 3, if size == Size::Small { 3 } else { 5 }, area / 8 + 1]),
    };
    let step = 1 + rows % 2;
    let columns = step * source.count(1..=(area / rows).min(LONGEST_SIDE) / step);
    Some(game_of_shape(source, rows, columns))
}

fn tiny_game(source: &mut Source) -> Game {
    let (rows, columns) = source.pick(&[(1, 2), (2, 1), (2, 2), (1, 4), (4, 1), (2, 3)]);
    let count = source.count(1..=rows * columns / 2);
    let set = full_set(3);
    let tiles = subset(source, count, set.len()).into_iter().map(|tile| set[tile]).collect();
    let mut cells = vec![None; rows * columns];
    for cell in subset(source, 2 * count, rows * columns) {
        cells[cell] = Some(source.int(0..=2));
    }
    Game { rows, columns, tiles, cells }
}

/// `count` rising numbers below `end`.
fn subset(source: &mut Source, count: usize, end: usize) -> Vec<usize> {
    let mut from = 0;
    let mut next = |left| {
        from = source.even(from..=end - left) + 1;
        from - 1
    };
    (1..=count).rev().map(&mut next).collect()
}

fn full_set(digits: u8) -> Vec<(u8, u8)> {
    (0..digits).flat_map(|high| (0..=high).map(move |low| (low, high))).collect()
}

/// All the tiles of D digits fill D rows of D + 1 cells.
fn digits_of_full_set(source: &Source) -> usize {
    source.scale([2, 4, 6, 10])
}

fn game_of_shape(source: &mut Source, rows: usize, columns: usize) -> Game {
    let (holes, echoes) = (source.pick(&[0, 0, 1, 3]), source.pick(&[0, MOST_ECHOES, MOST_ECHOES]));
    let make = |source: &mut Source| match holes {
        0 => packed_game(source, rows, columns, echoes),
        _ => {
            let places = scattered_places(source, rows, columns, holes);
            laid_game(source, rows, columns, &places, echoes)
        }
    };
    let mut game = if source.size() == Size::Max { source.bulk(make) } else { make(source) };
    if source.chance(3, 4) {
        spoil(source, &mut game);
    }
    disguised(source, game)
}

/// Starts from parallel tiles, and turns random squares of two.
fn packed_game(source: &mut Source, rows: usize, columns: usize, echoes: usize) -> Game {
    let area = rows * columns;
    let step = if columns.is_multiple_of(2) { 1 } else { columns };
    let partner_of = |cell: usize| if cell / step % 2 == 1 { cell - step } else { cell + step };
    let mut partner: Vec<_> = (0..area).map(partner_of).collect();
    let turns = if rows.min(columns) == 1 { 0 } else { area * source.scale([1, 1, 4, 8]) / 2 };
    for _ in 0..turns {
        let a = source.even(0..=area - columns - 2);
        let (b, c, d) = (a + 1, a + columns, a + columns + 1);
        if (partner[a], partner[c]) == (b, d) {
            [partner[a], partner[b], partner[c], partner[d]] = [c, d, a, b];
        } else if (partner[a], partner[b]) == (c, d) && b % columns != 0 {
            [partner[a], partner[b], partner[c], partner[d]] = [b, a, d, c];
        }
    }
    let places: Vec<_> = partner.into_iter().enumerate().filter(|(a, b)| a < b).collect();
    laid_game(source, rows, columns, &places, echoes)
}

/// Fills the grid in reading order, skipping `holes` cells in 8 and any that are shut in.
fn scattered_places(source: &mut Source, rows: usize, columns: usize, holes: u32) -> Vec<Place> {
    let (mut places, mut taken) = (Vec::new(), 0_u128);
    for cell in 0..rows * columns {
        if taken >> cell & 1 == 1 || source.chance(holes, 8) {
            continue;
        }
        let can_lie = (cell + 1) % columns != 0 && taken >> (cell + 1) & 1 == 0;
        let other = match (can_lie, cell + columns < rows * columns) {
            (false, false) => continue,
            (true, true) if source.chance(1, 2) => cell + columns,
            (true, _) => cell + 1,
            (false, true) => cell + columns,
        };
        taken |= 1 << other;
        places.push((cell, other));
    }
    if places.is_empty() { vec![(0, 1)] } else { places }
}

/// Lays a tile on each place, mostly from as few digits as will do. An echo repeats a digit
/// across the diagonal of two parallel tiles, which lets them turn.
fn laid_game(
    source: &mut Source,
    rows: usize,
    columns: usize,
    places: &[Place],
    mut echoes: usize,
) -> Game {
    let fewest = (1..10).find(|&digits| kind((0, digits)) >= places.len()).unwrap_or(10);
    let mut pool = full_set((fewest + source.pick(&[0, 0, 1, 9])).min(10));
    let mut cells = vec![None; rows * columns];
    let mut tiles = Vec::with_capacity(places.len());
    for &(first, second) in places {
        let aside = columns + 1 - (second - first);
        let beside = first.checked_sub(aside).filter(|&it| places.contains(&(it, second - aside)));
        let echo = beside.and_then(|cell| cells[cell]).filter(|_| echoes > 0);
        let drawn = source.even(0..=pool.len() - 1);
        let mut onwards = (drawn..pool.len()).chain(0..drawn);
        let echoing = echo.and_then(|it| onwards.find(|&at| pool[at].0 == it || pool[at].1 == it));
        echoes -= usize::from(echoing.is_some());
        let (a, b) = pool.swap_remove(echoing.unwrap_or(drawn));
        let turned = if echoing.is_some() { echo == Some(a) } else { source.chance(1, 2) };
        (cells[first], cells[second]) =
            if turned { (Some(b), Some(a)) } else { (Some(a), Some(b)) };
        tiles.push((a, b));
    }
    Game { rows, columns, tiles, cells }
}

/// One small change. Most keep the tally of digits, so that only a search can refute the game.
fn spoil(source: &mut Source, game: &mut Game) {
    match source.even(0..=7) {
        0..=4 => swap_digits(source, game),
        5 => {
            let last = game.cells.len() - 1;
            game.cells.swap(source.even(0..=last), source.even(0..=last));
        }
        6 => {
            let cell = source.even(0..=game.cells.len() - 1);
            game.cells[cell] = game.cells[cell].map(|digit| digit ^ 1);
        }
        _ => replace_tile(source, game),
    }
}

fn replace_tile(source: &mut Source, game: &mut Game) {
    let is_spare = |&tile: &(u8, u8)| game.tiles.iter().all(|&it| kind(it) != kind(tile));
    if let Some(spare) = full_set(10).into_iter().find(is_spare) {
        let replaced = source.even(0..=game.tiles.len() - 1);
        game.tiles[replaced] = spare;
    }
}

fn swap_digits(source: &mut Source, game: &mut Game) {
    let mut free: Vec<_> = (0..game.cells.len()).filter(|&at| game.cells[at].is_some()).collect();
    let first = free[source.even(0..=free.len() - 1)];
    free.retain(|&cell| game.cells[cell] != game.cells[first]);
    if !free.is_empty() {
        game.cells.swap(first, free[source.even(0..=free.len() - 1)]);
    }
}

/// Perhaps transposed, and then [`relabelled`].
fn disguised(source: &mut Source, game: Game) -> Game {
    let game = if source.chance(1, 2) { game.transposed() } else { game };
    relabelled(source, &game)
}

/// Renames the digits, and shuffles and turns the tiles.
fn relabelled(source: &mut Source, game: &Game) -> Game {
    let (stride, shift) = (source.pick(&[1, 9, 3, 7]), source.even(0..=9));
    let mut game = game.renamed(std::array::from_fn(|digit| (digit as u8 * stride + shift) % 10));
    source.shuffle(&mut game.tiles);
    for (a, b) in &mut game.tiles {
        if source.chance(1, 2) {
            std::mem::swap(a, b);
        }
    }
    game
}
