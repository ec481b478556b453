//! Games with very many tilings, whose number is known.

use hardcase_core::Source;
use hardcase_problems::domino::{Game, Solution, Tilings};

use super::{digits_of_full_set, relabelled};

/// Lays a star: two rows with `centre` on the dark cells of a chessboard, and on each light cell
/// a different digit, up to `centre`. However it is tiled, it takes the same tiles, so a star of
/// L columns has the (L + 1)th Fibonacci number of tilings.
fn lay_star(source: &mut Source, game: &mut Game, corner: usize, centre: u8, length: usize) {
    let mut rays: Vec<_> = (0..=centre).collect();
    source.shuffle(&mut rays);
    for (top, ray) in (corner..corner + length).zip(rays) {
        let bottom = top + game.columns;
        let (dark, light) = if is_dark(game, top) { (top, bottom) } else { (bottom, top) };
        (game.cells[dark], game.cells[light]) = (Some(centre), Some(ray));
        game.tiles.push((centre, ray));
    }
}

/// A star on cells that follow each other in reading order. No tile is forced, and there would be
/// more tilings if one could wrap from the end of a row to the start of the next.
pub(super) fn wrapped_star(source: &mut Source) -> Game {
    // With an odd number of columns, the cells on either side of a wrap differ in colour.
    let columns: usize = 3 + 2 * source.even(0..=source.scale([0, 0, 1, 1]));
    let (start, rays) =
        (source.even(0..=columns - 1), source.count(1..=source.scale([2, 4, 9, 9])));
    let mut game = empty_game(usize::div_ceil(start + 2 * rays, 2 * columns) * 2, columns);
    for ray in 0..rays {
        game.cells[start + 2 * ray..][..2].copy_from_slice(&[Some(0), Some(ray as u8)]);
        game.tiles.push((0, ray as u8));
    }
    relabelled(source, &game)
}

fn is_dark(game: &Game, cell: usize) -> bool {
    (cell / game.columns + cell % game.columns).is_multiple_of(2)
}

fn empty_game(rows: usize, columns: usize) -> Game {
    Game { rows, columns, tiles: Vec::new(), cells: vec![None; rows * columns] }
}

/// Each two rows hold a long star and a short one. The star of 0, a lone double, comes last.
pub(super) fn full_set_of_stars(source: &mut Source) -> Game {
    let digits = digits_of_full_set(source);
    let mut game = empty_game(digits, digits + 1);
    let mut short_stars: Vec<_> = (1..=digits / 2).rev().collect();
    source.shuffle(&mut short_stars[..digits / 2 - 1]);
    for (band, short) in short_stars.into_iter().enumerate() {
        let long = game.columns - short;
        let lengths = if source.chance(1, 2) { [short, long] } else { [long, short] };
        let mut corner = 2 * band * game.columns;
        for length in lengths {
            lay_star(source, &mut game, corner, length as u8 - 1, length);
            corner += length;
        }
    }
    game
}

/// Only one 0 is on a dark cell. Moving it to a light one leaves the double 0 without a place.
pub(super) fn late_dead_end(source: &mut Source) -> Option<Game> {
    let mut game = full_set_of_stars(source);
    let last = |dark, zero| {
        let fits = |&at: &usize| is_dark(&game, at) == dark && (game.cells[at] == Some(0)) == zero;
        (0..game.cells.len()).rfind(fits)
    };
    let (from, to) = (last(true, true)?, last(false, false)?);
    game.cells.swap(from, to);
    Some(relabelled(source, &game))
}

/// Stars with covered rows between them, so that their counts multiply.
pub(super) fn separate_stars(source: &mut Source) -> Option<(Game, Solution)> {
    let stars = source.count(1..=source.scale([1, 2, 3, 4]));
    let columns = source.scale([2, 4, 6, 10]);
    let (mut game, mut tilings) = (empty_game(3 * stars - 1, columns), 1);
    for star in 0..stars {
        let length = source.count(1..=columns.min(10 - star));
        let corner = 3 * star * columns + source.even(0..=columns - length);
        lay_star(source, &mut game, corner, 9 - star as u8, length);
        tilings *= (0..length).fold((0, 1), |(a, b), _| (b, a + b)).1;
    }
    let mark = |at: usize| game.cells[at].map_or(b'X', |_| b"nuX"[at / columns % 3]);
    let example = (0..game.cells.len()).map(mark).collect();
    Some((relabelled(source, &game), Some(Tilings { example, others: tilings - 1 })))
}
