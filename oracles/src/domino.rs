//! Fills the first free cell in every way.

use hardcase_problems::domino::{Game, Solution, Tilings};

pub const REACH: &str = "games of up to 16 tiles, and larger ones whose digits leave little choice";

const FREE: u8 = b'.';

pub fn solve(game: &Game) -> Solution {
    let mut solution: Solution = None;
    search(game, u64::MAX, |tiling| match &mut solution {
        Some(tilings) => tilings.others += 1,
        None => solution = Some(Tilings { example: tiling.to_vec(), others: 0 }),
    });
    solution
}

/// Every tiling, row by row, as printed.
pub fn all_tilings(game: &Game) -> Vec<Vec<u8>> {
    let mut tilings = Vec::new();
    search(game, u64::MAX, |tiling| tilings.push(tiling.to_vec()));
    tilings
}

/// Visits at most `limit` positions, and returns how many it visited.
fn search(game: &Game, limit: u64, on_tiling: impl FnMut(&[u8])) -> u64 {
    let picture = game.cells.iter().map(|cell| cell.map_or(b'X', |_| FREE)).collect();
    let unused = game.tiles.iter().fold(0, |set, &(a, b)| set | tile(a, b));
    let mut search = Search { game, picture, on_tiling, visits_left: limit };
    search.fill(0, unused);
    limit - search.visits_left
}

/// One bit for each tile.
type TileSet = u128;

fn tile(a: u8, b: u8) -> TileSet {
    1 << (10 * a.min(b) + a.max(b))
}

struct Search<'a, F> {
    game: &'a Game,
    picture: Vec<u8>,
    on_tiling: F,
    visits_left: u64,
}

impl<F: FnMut(&[u8])> Search<'_, F> {
    /// Every cell before `from` is covered.
    fn fill(&mut self, from: usize, unused: TileSet) {
        if self.visits_left == 0 {
            return;
        }
        self.visits_left -= 1;
        let Some(cell) = (from..self.picture.len()).find(|&cell| self.picture[cell] == FREE) else {
            if unused == 0 {
                (self.on_tiling)(&self.picture);
            }
            return;
        };
        let right = ((cell + 1) % self.game.columns != 0).then_some((cell + 1, b"[]"));
        let below = Some((cell + self.game.columns, b"nu"));
        for (other, &[first, second]) in [right, below].into_iter().flatten() {
            if self.picture.get(other) != Some(&FREE) {
                continue;
            }
            let digit = |at: usize| self.game.cells[at].expect("a free cell has a digit");
            let needed = tile(digit(cell), digit(other));
            if unused & needed != 0 {
                (self.picture[cell], self.picture[other]) = (first, second);
                self.fill(cell + 1, unused & !needed);
                (self.picture[cell], self.picture[other]) = (FREE, FREE);
            }
        }
    }
}

/// Estimated nanoseconds.
///
/// Each tile laid leaves at most two choices. That bound is far too high for most large games,
/// so these get a short trial of the search, which gives the true count if it ends.
pub fn steps(game: &Game) -> f64 {
    const TRIAL: u64 = 10_000;
    let mut positions = game.tiles.iter().fold(2.0, |bound, _| 2.0 * bound);
    if positions > TRIAL as f64 {
        let visited = search(game, TRIAL, |_| {});
        if visited < TRIAL {
            positions = visited as f64;
        }
    }
    200.0 + 10.0 * game.cells.len() as f64 + 30.0 * positions
}
