//! The kinds of board that both checkers problems use.

use hardcase_core::{Size, Source};
use hardcase_problems::checkers::{
    Board, Jumps, Position, SMALLEST_SIDE, Square, Wins, between, dark_squares, wins,
};

use super::sketch::{SPOILERS, Sketch};
use super::trails::{Shape, dark_square, trail};

const ANY_SHAPE: &[Shape] =
    &[Shape::Path, Shape::Tangle, Shape::Tangle, Shape::Loop, Shape::Zigzag, Shape::Lattice];

/// What sets one problem's boards apart from the other's.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The largest side at each size.
    pub sides: [usize; 4],
    /// Whether at most one sequence may win.
    pub single_win: bool,
}

impl Variant {
    /// Winnable boards, and about as many that just fail to be.
    pub fn any(self, source: &mut Source) -> Option<Board> {
        if source.size() == Size::Tiny {
            return self.keep(tiny(source)?);
        }
        // Few boards have room for a detached ring unless it is planned for.
        if source.chance(1, 16) {
            return self.island(source);
        }
        let spoiled = source.chance(1, 2);
        let mut sketch = self.sketch(source, spoiled);
        if spoiled {
            source.pick(SPOILERS)(&mut sketch, source);
            if source.chance(1, 8) {
                scatter(&mut sketch.board, source);
            }
        }
        self.keep(sketch.board)
    }

    pub fn planted(self, source: &mut Source) -> Option<(Board, Jumps)> {
        let Sketch { board, trail } = self.sketch(source, false);
        Some((self.keep(board)?, Some(trail)))
    }

    /// A full lattice with one flaw, which a search finds only after trying every way round.
    pub fn flawed_lattice(self, source: &mut Source) -> Option<Board> {
        let mut sketch = self.longest(source, Shape::Lattice);
        source.pick(&[Sketch::cut, Sketch::block])(&mut sketch, source);
        self.keep(sketch.board)
    }

    /// A long trail with a king on every square that it leaves free.
    pub fn crowded(self, source: &mut Source) -> Option<Board> {
        let shape = if self.single_win { Shape::Path } else { source.pick(ANY_SHAPE) };
        let mut sketch = self.longest(source, shape);
        sketch.crowd();
        if source.chance(1, 3) || self.breaks_promise(&sketch.board) {
            sketch.block(source);
        }
        self.keep(sketch.board)
    }

    /// A trail and a ring apart from it.
    pub fn island(self, source: &mut Source) -> Option<Board> {
        let side = source.scale(self.sides);
        let (shape, jumps) = (source.pick(ANY_SHAPE), source.count(1..=side * side / 12));
        let mut sketch = Sketch::new(side, trail(source, side, shape, jumps));
        sketch.detach_ring(source);
        self.keep(sketch.board)
    }

    /// A board that is won only by a last jump over one edge: the top, bottom, left or right.
    pub fn overshoot(self, source: &mut Source, edge: usize) -> Option<Board> {
        let Sketch { board: Board { side, .. }, trail } = self.longest(source, Shape::Path);
        let rotated = |(row, column): Position| (side - 1 - row, side - 1 - column);
        let turned = |place: Position, edge: usize| {
            let (row, column) = if edge % 2 == 1 { rotated(place) } else { place };
            if edge >= 2 { (column, row) } else { (row, column) }
        };
        // Whichever edge the trail comes near is turned to the top, and from there to `edge`.
        let trail = (0..4).find_map(|near| {
            let mut trail = Vec::from_iter(trail.iter().map(|&place| turned(place, near)));
            trail.truncate(trail.iter().rposition(|place| place.0 == 1)? + 1);
            Some(trail)
        })?;
        let column = trail[trail.len() - 1].1;
        let last = (0, if column >= 2 { column - 1 } else { column + 1 });
        let mut board = Sketch::new(side, trail.iter().map(|&it| turned(it, edge)).collect()).board;
        board.put(turned(last, edge), Square::Opponent);
        self.keep(board)
    }

    /// The largest board, and as many jumps of `shape` as are found to fit.
    pub fn longest(self, source: &mut Source, shape: Shape) -> Sketch {
        let side = source.scale(self.sides);
        Sketch::new(side, trail(source, side, shape, side * side / 4))
    }

    /// A winnable board. If it is `to_be_spoiled`, it may have loops whatever the promise.
    fn sketch(self, source: &mut Source, to_be_spoiled: bool) -> Sketch {
        let largest = source.scale(self.sides);
        // Few shapes fit the smallest boards, so most boards are larger.
        let roomy = if source.chance(7, 8) { largest.min(7) } else { SMALLEST_SIDE };
        let side = source.count(roomy..=largest);
        let any_shape = !self.single_win || (to_be_spoiled && source.chance(1, 2));
        let shape = if any_shape { source.pick(ANY_SHAPE) } else { Shape::Path };
        let most = side * side / 4;
        let most = if source.size() == Size::Small { most.min(10) } else { most };
        let jumps = if shape == Shape::Loop { most } else { source.count(1..=most) };
        let mut sketch = Sketch::new(side, trail(source, side, shape, jumps));
        let bystanders = source.pick(&[0, 0, 1, 2, side, side * side / 8]);
        sketch.add_bystanders(source, bystanders);
        if source.chance(if shape == Shape::Zigzag { 7 } else { 1 }, 8) {
            sketch.add_rival(source);
        }
        sketch
    }

    fn breaks_promise(self, board: &Board) -> bool {
        self.single_win && !matches!(wins(board), Wins::None | Wins::One)
    }

    fn keep(self, board: Board) -> Option<Board> {
        (!self.breaks_promise(&board)).then_some(board)
    }
}

/// Adds opponents with no plan, some of them on the edge or behind one another.
fn scatter(board: &mut Board, source: &mut Source) {
    let side = board.side;
    for from in source.list(1..=side, |source| dark_square(source, side)) {
        let behind = board.diagonal(from, 2).next().map(|to| between(from, to));
        for place in std::iter::once(from).chain(behind) {
            if board.at(place) == Square::Empty {
                board.put(place, Square::Opponent);
            }
        }
    }
}

fn tiny(source: &mut Source) -> Option<Board> {
    let side = source.even(SMALLEST_SIDE..=6);
    let is_inner = |(row, column): Position| row.min(column) > 0 && row.max(column) < side - 1;
    let mut board = Board::from_fn(side, |place| match side {
        SMALLEST_SIDE => [Square::Empty, Square::King, Square::Opponent][source.even(0..=2)],
        _ if is_inner(place) && source.chance(1, 3) => Square::Opponent,
        _ => Square::Empty,
    });
    if side > SMALLEST_SIDE {
        let free = Vec::from_iter(dark_squares(side).filter(|&at| board.at(at) == Square::Empty));
        // The two kings may be one and the same.
        let first = source.even(0..=free.len() - 1);
        let second = source.even(first..=free.len() - 1);
        board.put(free[first], Square::King);
        board.put(free[second], Square::King);
    }
    [Square::King, Square::Opponent].iter().all(|it| board.squares.contains(it)).then_some(board)
}

/// The family of [`Variant::overshoot`] for one edge.
macro_rules! off_the_edge {
    ($variant:expr, $name:literal, $edge:literal) => {
        Family {
            name: concat!("off-the-", $name),
            defeats: concat!("a missing bounds test: only a jump over the ", $name, " would win"),
            generate: |source| $variant.overshoot(source, $edge),
        }
    };
}
pub(crate) use off_the_edge;
