//! One king must jump every opponent, and at most one way to do so exists.

use std::iter::successors;

use hardcase_core::{CheckFn, Flaw, Judgement, Reader, Rules, Writer, compare_answers, halvings};

pub const SMALLEST_SIDE: usize = 4;
pub const LARGEST_SIDE: usize = 30;
/// A wider board does not fit a terminal.
const LARGEST_DRAWN_SIDE: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Empty,
    King,
    Opponent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub side: usize,
    /// Row by row. Pieces stand only where row + column is odd.
    pub squares: Vec<Square>,
}

/// A row and a column, counted from 0.
pub type Position = (usize, usize);

/// The squares that the winning king stands on, its start included. `None` is `impossible`.
pub type Jumps = Option<Vec<Position>>;

pub struct Checkers;

impl Rules for Checkers {
    type Case = Board;
    type Answer = Jumps;

    const NAME: &'static str = "checkers";
    const CHECKER: Option<CheckFn<Board>> = Some(check);

    fn read(input: &mut Reader) -> Result<Board, Flaw> {
        let board = read_board(input, LARGEST_SIDE)?;
        let found = match wins(&board) {
            Wins::None | Wins::One => return Ok(board),
            Wins::WithLoop => "one with a loop, which can be jumped both ways",
            Wins::TwoKings => "two kings that can win",
        };
        Err(input.broken(format!("expected at most one winning sequence, found {found}")))
    }

    fn write(board: &Board, out: &mut Writer) {
        out.line([board.side]);
        for (row, squares) in board.squares.chunks(board.side).enumerate() {
            let symbols = squares.iter().zip(row..).map(|(&square, sum)| symbol(square, sum));
            out.word(Vec::from_iter(symbols)).end_line();
        }
    }

    fn write_answer(_: &Board, jumps: &Jumps, out: &mut Writer) {
        match jumps {
            Some(trail) => trail.iter().for_each(|&(row, column)| out.line([row + 1, column + 1])),
            None => out.word("impossible").end_line(),
        }
    }

    fn label(_: &Board, jumps: &Jumps) -> Option<&'static str> {
        Some(if jumps.is_some() { "winnable" } else { "impossible" })
    }

    fn draw(board: &Board) -> Option<String> {
        if board.side > LARGEST_DRAWN_SIDE {
            return None;
        }
        let line = |margin: &str, cell: &dyn Fn(usize) -> char| {
            let cells: String = (0..board.side).flat_map(|column| [' ', cell(column)]).collect();
            format!("{margin:>2}{}\n", cells.trim_end())
        };
        let digit = |number: usize| char::from(b'0' + (number % 10) as u8);
        let tens = line("", &|column| if column < 9 { ' ' } else { digit((column + 1) / 10) });
        let mut picture = if board.side < 10 { String::new() } else { tens };
        picture += &line("", &|column| digit(column + 1));
        for row in 0..board.side {
            picture += &line(&(row + 1).to_string(), &|column| match symbol(
                board.at((row, column)),
                row + column,
            ) {
                b'-' => ' ',
                b'+' => '.',
                piece => piece.into(),
            });
        }
        Some(picture)
    }

    fn simplify(board: &Board, take: &mut dyn FnMut(Board) -> bool) -> bool {
        crops(board).any(&mut *take)
            || without_pieces(board, Square::King).any(&mut *take)
            || with_forced_jumps_played(board).any(&mut *take)
            || with_shortcuts(board).any(&mut *take)
            || without_pieces(board, Square::Opponent).any(&mut *take)
            || squeezes(board).any(&mut *take)
            || bends(board).any(|bent| crops(&bent).any(&mut *take))
    }
}

impl Board {
    pub fn empty(side: usize) -> Self {
        Self { side, squares: vec![Square::Empty; side * side] }
    }

    /// A board with `square(position)` on each dark square.
    pub fn from_fn(side: usize, mut square: impl FnMut(Position) -> Square) -> Self {
        let mut board = Self::empty(side);
        dark_squares(side).for_each(|position| board.put(position, square(position)));
        board
    }

    pub fn at(&self, (row, column): Position) -> Square {
        self.squares[row * self.side + column]
    }

    pub fn put(&mut self, (row, column): Position, square: Square) {
        self.squares[row * self.side + column] = square;
    }

    pub fn all(&self, square: Square) -> impl Iterator<Item = Position> + use<'_> {
        dark_squares(self.side).filter(move |&position| self.at(position) == square)
    }

    /// The squares of the board that are `distance` away along a diagonal.
    pub fn diagonal(
        &self,
        from: Position,
        distance: usize,
    ) -> impl Iterator<Item = Position> + use<> {
        let side = self.side;
        let [up, left] = [from.0, from.1].map(|line| line.wrapping_sub(distance));
        let (down, right) = (from.0 + distance, from.1 + distance);
        let corners = [(down, right), (down, left), (up, right), (up, left)];
        corners.into_iter().filter(move |&(row, column)| row < side && column < side)
    }
}

/// The squares where pieces may stand, row by row.
pub fn dark_squares(side: usize) -> impl Iterator<Item = Position> {
    (0..side).flat_map(move |row| (1 - row % 2..side).step_by(2).map(move |column| (row, column)))
}

/// The square that a jump passes over.
pub fn between(from: Position, to: Position) -> Position {
    (from.0.midpoint(to.0), from.1.midpoint(to.1))
}

/// How a square is written, where `sum` is its row plus its column.
#[inline]
fn symbol(square: Square, sum: usize) -> u8 {
    match square {
        _ if sum.is_multiple_of(2) => b'-',
        Square::Empty => b'+',
        Square::King => b'K',
        Square::Opponent => b'o',
    }
}

/// Reads a board, and checks all but the promise of a single win.
pub fn read_board(input: &mut Reader, largest_side: usize) -> Result<Board, Flaw> {
    let side = input.int("N", SMALLEST_SIDE..=largest_side)?;
    let mut squares = Vec::with_capacity(side * side);
    let empty_rows = b"-+".repeat(side);
    for row in 0..side {
        input.end_line()?;
        let text = input.word(format_args!("row {}", row + 1))?;
        check_row(input, text, &empty_rows[row % 2..][..side])?;
        squares.extend(text.iter().map(|&byte| match byte {
            b'K' => Square::King,
            b'o' => Square::Opponent,
            _ => Square::Empty,
        }));
    }
    for (piece, name) in [(Square::King, "king"), (Square::Opponent, "opponent")] {
        if !squares.contains(&piece) {
            return Err(input.broken(format!("expected at least one {name}, found none")));
        }
    }
    input.end_line()?;
    Ok(Board { side, squares })
}

/// `text` must be the `empty` row, but for pieces on dark squares.
fn check_row(input: &Reader, text: &[u8], empty: &[u8]) -> Result<(), Flaw> {
    // With no branch and no early exit, a good row is checked many bytes at a time.
    let fits = |(&byte, &bare): (&u8, &u8)| {
        (byte == bare) | ((bare == b'+') & ((byte == b'K') | (byte == b'o')))
    };
    let pairs = || text.iter().zip(empty);
    if pairs().fold(text.len() == empty.len(), |good, pair| good & fits(pair)) {
        return Ok(());
    }
    let column = pairs().take_while(|&pair| fits(pair)).count();
    Err(match empty.get(column) {
        Some(b'-') => input.refuse_at(column, "`-`, a light square"),
        Some(_) => input.refuse_at(column, "`+`, `K` or `o` on a dark square"),
        None => input.refuse_at(column, format_args!("the end of the row after {column} squares")),
    })
}

/// The winning sequences of a board. The last two kinds are more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wins {
    None,
    One,
    WithLoop,
    TwoKings,
}

/// Counts the wins by Euler's theorem, without looking for any.
///
/// A jump keeps row + column modulo 4, so kings come in two classes, and each opponent can be
/// jumped along one diagonal by the first class and along the other by the second.
pub fn wins(board: &Board) -> Wins {
    match [1, 3].map(|class| wins_of_class(board, class)) {
        [Wins::None, wins] | [wins, Wins::None] => wins,
        _ => Wins::TwoKings,
    }
}

/// Each opponent is an edge between two squares. A win is an Euler trail from the only king on
/// them. It is the only one just when they form a path, since any loop can be turned round.
fn wins_of_class(board: &Board, class: usize) -> Wins {
    let side = board.side;
    let mut degrees = vec![0_u8; side * side];
    let mut parents = Vec::from_iter(0..(side * side) as u32);
    let (mut touched, mut edges, mut merges) = (Vec::new(), 0, 0);
    for (row, column) in board.all(Square::Opponent) {
        if row.min(column) == 0 || row.max(column) == side - 1 {
            return Wins::None;
        }
        let step = if (row + column) % 4 == class { side - 1 } else { side + 1 };
        let ends = [row * side + column - step, row * side + column + step];
        for end in ends {
            touched.extend((degrees[end] == 0).then_some(end));
            degrees[end] += 1;
        }
        let [first, second] = ends.map(|end| root(&mut parents, end));
        parents[second] = first as u32;
        (edges, merges) = (edges + 1, merges + usize::from(first != second));
    }
    let is_odd = |square: usize| degrees[square] % 2 == 1;
    let odd = touched.iter().filter(|&&square| is_odd(square)).count();
    let mut taken = touched.iter().filter(|&&square| board.squares[square] != Square::Empty);
    let (Some(&start), None) = (taken.next(), taken.next()) else { return Wins::None };
    let can_start = board.squares[start] == Square::King && (odd == 0 || odd == 2 && is_odd(start));
    match can_start && merges + 1 == touched.len() {
        false => Wins::None,
        true if edges == merges => Wins::One,
        true => Wins::WithLoop,
    }
}

fn root(parents: &mut [u32], mut square: usize) -> usize {
    while parents[square] as usize != square {
        parents[square] = parents[parents[square] as usize];
        square = parents[square] as usize;
    }
    square
}

/// Accepts any winning sequence.
pub fn check(boards: &[Board], output: &[u8], reference: &[u8]) -> Judgement {
    compare_answers(boards, output, reference, replay, |_, won, winnable| match (won, winnable) {
        (false, true) => Judgement::Wrong("expected a winning sequence, found `impossible`".into()),
        (true, false) => {
            Judgement::BadReference("the output wins, but the reference says `impossible`".into())
        }
        _ => Judgement::Right,
    })
}

/// Plays the jumps of an answer, which must win. False is `impossible`.
fn replay(board: &Board, answer: &mut Reader) -> Result<bool, Flaw> {
    if answer.accept("impossible")? {
        return Ok(false);
    }
    let mut board = board.clone();
    let mut from = read_position(answer, board.side)?;
    if board.at(from) != Square::King {
        return Err(
            answer.broken(format!("expected a king to start, found none on {}", name(from)))
        );
    }
    board.put(from, Square::Empty);
    let opponents = board.all(Square::Opponent).count();
    for left in (1..=opponents).rev() {
        if answer.at_end() {
            let why = format!(
                "expected another jump, found the end with {left} of {opponents} opponents left"
            );
            return Err(answer.broken(why));
        }
        let to = read_position(answer, board.side)?;
        if let Some(obstacle) = obstacle(&board, from, to) {
            let (from, to) = (name(from), name(to));
            return Err(answer.broken(format!("the jump from {from} to {to} {obstacle}")));
        }
        board.put(between(from, to), Square::Empty);
        from = to;
    }
    Ok(true)
}

fn obstacle(board: &Board, from: Position, to: Position) -> Option<&'static str> {
    if from.0.abs_diff(to.0) != 2 || from.1.abs_diff(to.1) != 2 {
        return Some("is not two squares along a diagonal");
    }
    match (board.at(between(from, to)), board.at(to)) {
        (Square::Opponent, Square::Empty) => None,
        (Square::Opponent, Square::King) => Some("lands on another king"),
        (Square::Opponent, Square::Opponent) => Some("lands on an opponent"),
        _ => Some("passes over no opponent"),
    }
}

fn read_position(answer: &mut Reader, side: usize) -> Result<Position, Flaw> {
    Ok((answer.int("a row", 1..=side)? - 1, answer.int("a column", 1..=side)? - 1))
}

fn name((row, column): Position) -> String {
    format!("({}, {})", row + 1, column + 1)
}

/// The board with `edit` made at runs of `places`, the longest runs first.
fn edits(
    board: &Board,
    places: Vec<Position>,
    edit: fn(&mut Board, Position),
) -> impl Iterator<Item = Board> + use<'_> {
    let total = places.len();
    let runs =
        halvings(total).flat_map(move |run| (0..total).step_by(run).map(move |at| (at, run)));
    runs.map(move |(at, run)| {
        let mut edited = board.clone();
        places[at..].iter().take(run).for_each(|&place| edit(&mut edited, place));
        edited
    })
}

fn without_pieces(board: &Board, piece: Square) -> impl Iterator<Item = Board> + use<'_> {
    edits(board, board.all(piece).collect(), |board, place| board.put(place, Square::Empty))
}

/// Smaller windows on the board. Their corner is a light square, so colours stay as they are.
fn crops(board: &Board) -> impl Iterator<Item = Board> + use<'_> {
    halvings(board.side - SMALLEST_SIDE).flat_map(move |cut| {
        let even = cut - cut % 2;
        let mut corners =
            vec![(0, 0), (cut, cut), (0, even), (even, 0), (0, 2), (2, 0), (1, 3), (3, 1)];
        corners.sort_unstable();
        corners.dedup();
        corners.into_iter().map(move |(top, left)| {
            Board::from_fn(board.side - cut, |(row, column)| {
                let seen = (row + top, column + left);
                if seen.0.max(seen.1) < board.side { board.at(seen) } else { Square::Empty }
            })
        })
    })
}

/// Takes out a band of rows and one of columns where they cross at an opponent, which shortens a
/// trail in the middle.
fn squeezes(board: &Board) -> impl Iterator<Item = Board> + use<'_> {
    let widths = [4, 2].into_iter().filter(|width| board.side >= SMALLEST_SIDE + width);
    widths.flat_map(move |width| {
        let skip = move |line: usize, band: usize| if line < band { line } else { line + width };
        board.all(Square::Opponent).map(move |(top, left)| {
            let square = |(row, column)| board.at((skip(row, top), skip(column, left)));
            Board::from_fn(board.side - width, square)
        })
    })
}

/// Removes a ring of four opponents, or replaces three of a ring by the fourth. Either way, the
/// squares on the ring keep the parity of their degrees.
fn with_shortcuts(board: &Board) -> impl Iterator<Item = Board> + use<'_> {
    fn is_detour(board: &Board, centre: Position) -> bool {
        board.diagonal(centre, 1).filter(|&near| board.at(near) == Square::Opponent).count() >= 3
    }
    let centres = dark_squares(board.side).filter(|&centre| is_detour(board, centre));
    edits(board, centres.collect(), |board, centre| {
        if is_detour(board, centre) {
            for near in board.diagonal(centre, 1) {
                let held = board.at(near) == Square::Opponent;
                board.put(near, if held { Square::Empty } else { Square::Opponent });
            }
        }
    })
}

/// From each loose end, the jumps up to the first choice. The longest come first.
fn forced_trails(board: &Board) -> Vec<Vec<Position>> {
    let forced = |from: Position, last: Position| {
        let jumps = |&to: &Position| to != last && board.at(between(from, to)) == Square::Opponent;
        let mut onward = board.diagonal(from, 2).filter(jumps);
        onward.next().filter(|_| onward.next().is_none())
    };
    let trail =
        |end| successors(Some((end, end)), move |&(at, last)| Some((forced(at, last)?, at)));
    let ends = dark_squares(board.side).filter(|&end| forced(end, end).is_some());
    let mut trails: Vec<Vec<_>> = ends.map(|end| trail(end).map(|step| step.0).collect()).collect();
    trails.sort_by_key(|trail| std::cmp::Reverse(trail.len()));
    trails
}

/// Turns the jump at a loose end, so that a straight trail may fit a smaller board.
fn bends(board: &Board) -> impl Iterator<Item = Board> + use<'_> {
    forced_trails(board).into_iter().take(4).flat_map(move |trail| {
        let (end, pivot) = (trail[0], trail[1]);
        board.diagonal(pivot, 2).filter(move |&turned| turned != end).map(move |turned| {
            let mut bent = board.clone();
            for (from, to) in [(end, turned), (between(pivot, end), between(pivot, turned))] {
                bent.put(from, Square::Empty);
                bent.put(to, board.at(from));
            }
            bent
        })
    })
}

/// Shortens trails from their loose ends. A king on such an end moves along.
fn with_forced_jumps_played(board: &Board) -> impl Iterator<Item = Board> + use<'_> {
    forced_trails(board).into_iter().flat_map(move |trail| {
        halvings(trail.len() - 1).map(move |jumps| {
            let mut played = board.clone();
            for jump in trail[..=jumps].windows(2) {
                played.put(between(jump[0], jump[1]), Square::Empty);
            }
            if board.at(trail[0]) == Square::King {
                played.put(trail[0], Square::Empty);
                played.put(trail[jumps], Square::King);
            }
            played
        })
    })
}
