//! Idea: exact cover on bitboards, taking the cell or tile with the fewest options. The first free
//! cell has at most two, so it is enough to tell none, one and more apart: all forced tiles are
//! laid in sweeps, and only then does the search fork. Forks are memoised on the free cells and
//! the unused tiles.
//!
//! Cost: O(K) word operations a sweep, over exponentially many positions at worst. The memo has a
//! fixed ceiling, and the recursion is at most K deep.
//!
//! Tested against filling the first free cell in every way, and against planted counts.

use hardcase_problems::domino::{Game, Solution, Tilings};
use rustc_hash::FxHashMap;

/// A table of 35 MB. When it is full it starts afresh, since recent positions matter most.
const MOST_REMEMBERED: usize = 900_000;

pub fn solve(game: &Game) -> Solution {
    if !digits_tally(game) {
        return None;
    }
    let (mut search, start) = Search::new(game);
    let others = search.count(start).checked_sub(1)?;
    Some(Tilings { example: picture(game, search.example?), others })
}

/// Whether each digit is as common on the tiles as on the grid.
fn digits_tally(game: &Game) -> bool {
    let mut surplus = [0_i32; 10];
    game.cells.iter().flatten().for_each(|&digit| surplus[usize::from(digit)] += 1);
    for &(a, b) in &game.tiles {
        surplus[usize::from(a)] -= 1;
        surplus[usize::from(b)] -= 1;
    }
    surplus == [0; 10]
}

fn picture(game: &Game, laid: Places) -> Vec<u8> {
    let mut picture = vec![b'X'; game.cells.len()];
    for cell in members(laid.lying) {
        (picture[cell], picture[cell + 1]) = (b'[', b']');
    }
    for cell in members(laid.standing) {
        (picture[cell], picture[cell + game.columns]) = (b'n', b'u');
    }
    picture
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// A set of places for a tile, each known by its upper left cell.
#[derive(Clone, Copy, Default)]
struct Places {
    lying: u128,
    standing: u128,
}

#[derive(Clone, Copy, Default)]
struct Position {
    free: u128,
    /// A bit for each tile, by its index in the game.
    unused: u64,
    /// The places on free cells that match an unused tile.
    open: Places,
    laid: Places,
}

struct Search {
    columns: usize,
    places_of_tile: Vec<Places>,
    /// For each cell, the tile that would lie there and the one that would stand there.
    tiles_at: [[u8; 2]; 128],
    memo: FxHashMap<[u64; 3], u64>,
    example: Option<Places>,
}

impl Search {
    fn new(game: &Game) -> (Self, Position) {
        let mut search = Self {
            columns: game.columns,
            places_of_tile: Vec::with_capacity(game.tiles.len()),
            tiles_at: [[0; 2]; 128],
            memo: FxHashMap::default(),
            example: None,
        };
        let mut start = Position { unused: (1 << game.tiles.len()) - 1, ..Position::default() };
        let (mut holding, mut last_column) = ([0_u128; 10], 0_u128);
        for (cell, digit) in game.cells.iter().enumerate() {
            if let Some(digit) = *digit {
                holding[usize::from(digit)] |= 1 << cell;
                start.free |= 1 << cell;
            }
        }
        (1..=game.rows).for_each(|row| last_column |= 1 << (row * game.columns - 1));
        for (tile, &(a, b)) in game.tiles.iter().enumerate() {
            let (a, b) = (holding[usize::from(a)], holding[usize::from(b)]);
            let matches = |step: usize| (a & b >> step) | (b & a >> step);
            let (lying, standing) = (matches(1) & !last_column, matches(game.columns));
            members(lying).for_each(|cell| search.tiles_at[cell][0] = tile as u8);
            members(standing).for_each(|cell| search.tiles_at[cell][1] = tile as u8);
            start.open.lying |= lying;
            start.open.standing |= standing;
            search.places_of_tile.push(Places { lying, standing });
        }
        (search, start)
    }

    fn count(&mut self, mut position: Position) -> u64 {
        if self.lay_forced_tiles(&mut position).is_none() {
            return 0;
        }
        if position.free == 0 {
            self.example.get_or_insert(position.laid);
            return 1;
        }
        let key = [position.free as u64, (position.free >> 64) as u64, position.unused];
        if let Some(&count) = self.memo.get(&key) {
            return count;
        }
        // Nothing is forced, so both options of the first free cell are open.
        let cell = position.free.trailing_zeros() as usize;
        let mut count = 0;
        for standing in [false, true] {
            let mut next = position;
            self.lay(&mut next, cell, standing);
            count += self.count(next);
        }
        if self.memo.len() == MOST_REMEMBERED {
            self.memo.clear();
        }
        self.memo.insert(key, count);
        count
    }

    /// Goes on until every cell and tile has two options or more. `None` if one has none.
    fn lay_forced_tiles(&self, position: &mut Position) -> Option<()> {
        loop {
            while self.sweep_cells(position)? {}
            if !self.sweep_tiles(position)? {
                return Some(());
            }
        }
    }

    /// Covers the cells that have one option, and says whether there were any.
    fn sweep_cells(&self, position: &mut Position) -> Option<bool> {
        let Places { lying, standing } = position.open;
        let (left, up) = (lying << 1, standing << self.columns);
        let (across, upright) = (lying | left, standing | up);
        if position.free != across | upright {
            return None;
        }
        let forced = position.free & !((lying & left) | (standing & up) | (across & upright));
        let mut lay_all = |places, standing| {
            members(places).try_for_each(|cell| {
                let open = if standing { position.open.standing } else { position.open.lying };
                (open >> cell & 1 == 1).then(|| self.lay(position, cell, standing))
            })
        };
        lay_all(lying & (forced | forced >> 1), false)?;
        lay_all(standing & (forced | forced >> self.columns), true)?;
        Some(forced != 0)
    }

    /// Lays the tiles that have one option, and says whether there were any.
    fn sweep_tiles(&self, position: &mut Position) -> Option<bool> {
        let unused = position.unused;
        for tile in members(unused.into()) {
            let (places, open) = (self.places_of_tile[tile], position.open);
            let (lying, standing) = (places.lying & open.lying, places.standing & open.standing);
            let either = lying | standing;
            if (either & either.checked_sub(1)?) | (lying & standing) == 0 {
                self.lay(position, either.trailing_zeros() as usize, lying == 0);
            }
        }
        Some(position.unused != unused)
    }

    #[inline]
    fn lay(&self, position: &mut Position, cell: usize, standing: bool) {
        let tile = usize::from(self.tiles_at[cell][usize::from(standing)]);
        let (places, first) = (self.places_of_tile[tile], 1_u128 << cell);
        let cells = first | first << if standing { self.columns } else { 1 };
        position.free ^= cells;
        position.unused ^= 1 << tile;
        position.open.lying &= !(places.lying | cells | cells >> 1);
        position.open.standing &= !(places.standing | cells | cells >> self.columns);
        *if standing { &mut position.laid.standing } else { &mut position.laid.lying } |= first;
    }
}
