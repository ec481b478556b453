//! Cover a grid of digits with a set of dominoes, and count the ways.

use std::time::Duration;

use hardcase_core::{Cases, CheckFn, Flaw, Judgement, Reader, Rules, Writer, compare_answers};

pub const LONGEST_SIDE: usize = 20;
pub const MOST_CELLS: usize = 110;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub rows: usize,
    pub columns: usize,
    pub tiles: Vec<(u8, u8)>,
    /// Row by row. `None` is `X`.
    pub cells: Vec<Option<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tilings {
    /// Any one tiling, row by row, as printed: `[`, `]`, `n`, `u` and `X`.
    pub example: Vec<u8>,
    /// How many more there are.
    pub others: u64,
}

/// `None` is `impossible`.
pub type Solution = Option<Tilings>;

pub struct Domino;

impl Rules for Domino {
    type Case = Game;
    type Answer = Solution;

    const NAME: &'static str = "domino";
    const CASES: Cases = Cases::Until { terminator: "0 0 0", most: 200 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;
    const CHECKER: Option<CheckFn<Game>> = Some(|games, output, reference| {
        compare_answers(games, output, reference, read_others, compare_others)
    });

    fn read(input: &mut Reader) -> Result<Game, Flaw> {
        let rows = input.int("M", 1..=LONGEST_SIDE)?;
        let columns = input.int("N", 1..=LONGEST_SIDE)?;
        let area = rows * columns;
        input.limit("M times N", area, 2..=MOST_CELLS)?;
        if area % 2 == 1 {
            return Err(input.broken(format!("expected M times N to be even, found {area}")));
        }
        let count = input.int("K", 1..=area / 2)?;
        input.end_line()?;
        let tiles = read_tiles(input, count)?;
        let mut cells = Vec::with_capacity(area);
        input.repeat("M", rows, |input| {
            for _ in 0..columns {
                let covered = input.accept("X")?;
                cells.push(if covered { None } else { Some(input.int("`X` or a digit", 0..=9)?) });
            }
            input.end_line()
        })?;
        let digits = cells.iter().flatten().count();
        if digits != 2 * count {
            input.warn(format!("the grid has {digits} digits, but the tiles cover {}", 2 * count));
        }
        input.allow_empty_line();
        Ok(Game { rows, columns, tiles, cells })
    }

    fn write(game: &Game, out: &mut Writer) {
        out.line([game.rows, game.columns, game.tiles.len()]);
        out.line(game.tiles.iter().flat_map(|&(a, b)| [a, b]));
        for row in game.cells.chunks(game.columns) {
            for &cell in row {
                out.word([symbol(cell)]);
            }
            out.end_line();
        }
    }

    fn write_answer(game: &Game, solution: &Solution, out: &mut Writer) {
        match solution {
            None => out.word("impossible").end_line(),
            Some(Tilings { example, others }) => {
                example.chunks(game.columns).for_each(|row| out.word(row).end_line());
                out.line([*others]);
            }
        }
        out.end_line();
    }

    fn label(_: &Game, solution: &Solution) -> Option<&'static str> {
        Some(match solution {
            None => "impossible",
            Some(Tilings { others: 0, .. }) => "one tiling",
            Some(_) => "several tilings",
        })
    }

    fn draw(game: &Game) -> Option<String> {
        let mut picture = "   ".to_owned();
        picture.extend((1..=game.columns).map(|column| format!("{column:3}")));
        for (index, row) in game.cells.chunks(game.columns).enumerate() {
            picture += &format!("\n{:2}|", index + 1);
            picture.extend(row.iter().map(|&cell| format!("{:>3}", char::from(symbol(cell)))));
        }
        for line in game.tiles.chunks(12) {
            picture.push('\n');
            picture.extend(line.iter().map(|(a, b)| format!("[{a}|{b}]")));
        }
        Some(picture + "\n")
    }

    fn simplify(game: &Game, take: &mut dyn FnMut(Game) -> bool) -> bool {
        let mut offer = |simpler: Game| simpler != *game && take(simpler);
        offer(game.cropped())
            || game.with_fewer_tiles().any(&mut offer)
            || offer(game.slid_left().cropped())
            || offer(game.transposed().slid_left().transposed().cropped())
            || (1..=LONGEST_SIDE).rev().filter_map(|width| game.reflowed(width)).any(&mut offer)
            || (game.rows > game.columns && offer(game.transposed()))
            || offer(game.renamed_in_order())
    }
}

fn symbol(cell: Option<u8>) -> u8 {
    cell.map_or(b'X', |digit| b'0' + digit)
}

/// A number below 55 for each tile, the same whichever way it is turned.
pub fn kind((a, b): (u8, u8)) -> usize {
    let (low, high) = (usize::from(a.min(b)), usize::from(a.max(b)));
    high * (high + 1) / 2 + low
}

fn read_tiles(input: &mut Reader, count: usize) -> Result<Vec<(u8, u8)>, Flaw> {
    let mut seen = 0_u64;
    let tiles = input.repeat("K", count, |input| {
        let (a, b) = (input.int("a tile's digit", 0..=9)?, input.int("a tile's digit", 0..=9)?);
        if seen >> kind((a, b)) & 1 == 1 {
            return Err(input.broken(format!("expected distinct tiles, found `{a} {b}` again")));
        }
        seen |= 1 << kind((a, b));
        Ok((a, b))
    })?;
    input.end_line()?;
    Ok(tiles)
}

/// Reads an answer, refuses an illegal tiling, and gives the number of other tilings.
fn read_others(game: &Game, output: &mut Reader) -> Result<Option<u64>, Flaw> {
    if output.accept("impossible")? {
        return Ok(None);
    }
    let mut picture = Vec::with_capacity(game.cells.len());
    let mut starts = Vec::with_capacity(game.rows);
    for number in 1..=game.rows {
        let wanted = format_args!("row {number} of a tiling, of length {}", game.columns);
        let row = output.word(wanted)?;
        if row.len() != game.columns {
            return Err(output.refuse(wanted));
        }
        picture.extend_from_slice(row);
        starts.push(output.token_span().start);
    }
    game.check_tiling(&picture).map_err(|(cell, why)| {
        let at = starts[cell / game.columns] + cell % game.columns;
        output.flaw(at..at + 1, why)
    })?;
    output.int("the number of other tilings", 0..=i64::MAX as u64).map(Some)
}

fn compare_others(_: &Game, found: &Option<u64>, expected: &Option<u64>) -> Judgement {
    match (found, expected) {
        (None, Some(_)) => Judgement::Wrong("expected a tiling, found `impossible`".into()),
        (Some(_), None) => {
            Judgement::BadReference("the output tiles a game said to be impossible".into())
        }
        (Some(found), Some(expected)) if found != expected => {
            Judgement::Wrong(format!("expected {expected} other tilings, found {found}"))
        }
        _ => Judgement::Right,
    }
}

/// The rules of the board.
impl Game {
    /// Refuses a `picture`, of one byte a cell, with the first cell at fault and the reason.
    pub fn check_tiling(&self, picture: &[u8]) -> Result<(), (usize, String)> {
        let given = self.tiles.iter().fold(0_u64, |set, &tile| set | 1 << kind(tile));
        let mut unused = given;
        for (cell, &mark) in picture.iter().enumerate() {
            let refuse = |why: &str| Err((cell, why.to_owned()));
            let column = cell % self.columns;
            let (other, other_mark) = match (self.cells[cell], mark) {
                (None, b'X') => continue,
                (None, _) => return refuse("expected `X`, as this cell is covered already"),
                (_, b'[') => ((column + 1 < self.columns).then_some(cell + 1), b']'),
                (_, b']') => ((column > 0).then(|| cell - 1), b'['),
                (_, b'n') => (Some(cell + self.columns), b'u'),
                (_, b'u') => (cell.checked_sub(self.columns), b'n'),
                _ => return refuse("expected `[`, `]`, `n` or `u`, as this cell holds a digit"),
            };
            let Some(other) = other.filter(|&other| picture.get(other) == Some(&other_mark)) else {
                return refuse("this half of a tile lacks its other half");
            };
            if let Some((a, b)) = self.tile_on(cell, other).filter(|_| cell < other) {
                let tile = 1 << kind((a, b));
                if unused & tile == 0 {
                    let why =
                        if given & tile == 0 { "is not in the game" } else { "is used twice" };
                    return refuse(&format!("the tile `{a} {b}` {why}"));
                }
                unused ^= tile;
            }
        }
        match self.tiles.iter().find(|&&tile| unused >> kind(tile) & 1 == 1) {
            Some((a, b)) => Err((0, format!("the tile `{a} {b}` is not used"))),
            None => Ok(()),
        }
    }

    /// The digits of two cells, unless one is covered.
    pub fn tile_on(&self, first: usize, second: usize) -> Option<(u8, u8)> {
        self.cells[first].zip(self.cells[second])
    }

    /// Every two cells that share a side, in reading order.
    pub fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        (0..self.cells.len()).flat_map(|cell| {
            let right = (cell % self.columns + 1 < self.columns).then_some((cell, cell + 1));
            let below = cell + self.columns;
            right.into_iter().chain((below < self.cells.len()).then_some((cell, below)))
        })
    }

    /// What is left once two cells are covered by the tile that matches them, if there is one.
    pub fn after_covering(&self, first: usize, second: usize) -> Option<Self> {
        let wanted = kind(self.tile_on(first, second)?);
        let tile = self.tiles.iter().position(|&tile| kind(tile) == wanted)?;
        Some(self.without(tile, first, second))
    }

    fn without(&self, tile: usize, first: usize, second: usize) -> Self {
        let mut rest = self.clone();
        rest.tiles.remove(tile);
        (rest.cells[first], rest.cells[second]) = (None, None);
        rest
    }
}

/// Games that are like this one.
impl Game {
    pub fn transposed(&self) -> Self {
        let column = |column| self.cells.iter().copied().skip(column).step_by(self.columns);
        self.with_grid(self.rows, (0..self.columns).flat_map(column).collect())
    }

    pub fn renamed(&self, names: [u8; 10]) -> Self {
        let name = |digit: u8| names[usize::from(digit)];
        Self {
            tiles: self.tiles.iter().map(|&(a, b)| (name(a), name(b))).collect(),
            cells: self.cells.iter().map(|cell| cell.map(name)).collect(),
            ..*self
        }
    }

    fn with_grid(&self, columns: usize, cells: Vec<Option<u8>>) -> Self {
        Self { rows: cells.len() / columns, columns, tiles: self.tiles.clone(), cells }
    }

    /// Drops a tile with two cells: neighbours that match it, then any two that match it, and
    /// then any neighbours, since an impossible game may have no match.
    fn with_fewer_tiles(&self) -> impl Iterator<Item = Self> + use<'_> {
        let holding =
            move |digit| (0..self.cells.len()).filter(move |&at| self.cells[at] == Some(digit));
        let covered = self.neighbours().filter_map(|(a, b)| self.after_covering(a, b));
        let apart = self.tiles.iter().filter_map(move |&(a, b)| {
            let first = holding(a).next()?;
            self.after_covering(first, holding(b).rfind(|&second| second != first)?)
        });
        let free = self.neighbours().filter(|&(a, b)| self.tile_on(a, b).is_some());
        let unmatched = free.zip((0..self.tiles.len()).cycle());
        let unmatched = unmatched.map(|((a, b), tile)| self.without(tile, a, b));
        covered.chain(apart).chain(unmatched).filter(|game| !game.tiles.is_empty())
    }

    /// Drops the rows and columns with no digit.
    fn cropped(&self) -> Self {
        if self.cells.iter().all(Option::is_none) {
            return self.clone();
        }
        self.without_empty_rows().transposed().without_empty_rows().transposed().made_even()
    }

    fn without_empty_rows(&self) -> Self {
        let rows = self.cells.chunks(self.columns).filter(|row| row.iter().any(Option::is_some));
        self.with_grid(self.columns, rows.flatten().copied().collect())
    }

    /// Mends an odd area with a covered row or column, whichever is shorter.
    fn made_even(self) -> Self {
        if self.cells.len().is_multiple_of(2) {
            self
        } else if self.columns > self.rows {
            self.transposed().made_even().transposed()
        } else {
            self.with_grid(self.columns, [&self.cells[..], &vec![None; self.columns]].concat())
        }
    }

    fn slid_left(&self) -> Self {
        let mut game = self.clone();
        game.cells.chunks_mut(self.columns).for_each(|row| row.sort_by_key(Option::is_none));
        game
    }

    /// The digits alone in rows of a new width, if that makes a smaller grid.
    fn reflowed(&self, columns: usize) -> Option<Self> {
        let digits: Vec<_> = self.cells.iter().copied().filter(Option::is_some).collect();
        let fits = digits.len().is_multiple_of(columns) && digits.len() < self.cells.len();
        fits.then(|| self.with_grid(columns, digits))
    }

    /// Numbers the digits as they first appear in the text.
    fn renamed_in_order(&self) -> Self {
        let on_tiles = self.tiles.iter().flat_map(|&(a, b)| [a, b]);
        let (mut names, mut next) = ([None; 10], 0..);
        for digit in on_tiles.chain(self.cells.iter().flatten().copied()) {
            let name = &mut names[usize::from(digit)];
            *name = name.or_else(|| next.next());
        }
        self.renamed(names.map(Option::unwrap_or_default))
    }
}
