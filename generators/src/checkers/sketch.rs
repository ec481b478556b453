//! A board built around a winning trail, and the small changes that spoil it.

use hardcase_core::Source;
use hardcase_problems::checkers::{Board, Position, Square, between, dark_squares};

use super::trails::{Trail, dark_square};

pub struct Sketch {
    pub board: Board,
    pub trail: Trail,
}

/// A change that leaves the board close to winnable. Now and then it is winnable still.
pub type Spoiler = fn(&mut Sketch, &mut Source);

/// All but the last add, remove or move a single piece.
pub const SPOILERS: &[Spoiler] = &[
    Sketch::block,
    Sketch::cut,
    Sketch::fork,
    Sketch::add_stray,
    Sketch::misplace_king,
    Sketch::detach_ring,
];

impl Sketch {
    pub fn new(side: usize, trail: Trail) -> Self {
        let mut board = Board::empty(side);
        for jump in trail.windows(2) {
            board.put(between(jump[0], jump[1]), Square::Opponent);
        }
        board.put(trail[0], Square::King);
        Self { board, trail }
    }

    /// Adds up to `count` kings that are not in the way.
    pub fn add_bystanders(&mut self, source: &mut Source, count: usize) {
        let side = self.board.side;
        let places = source.repeat(count, |source| dark_square(source, side));
        self.add_kings(places);
    }

    /// Puts a king on every square that is not in the way.
    pub fn crowd(&mut self) {
        self.add_kings(dark_squares(self.board.side));
    }

    /// Adds a king that can jump the first opponent along the other diagonal.
    pub fn add_rival(&mut self, source: &mut Source) {
        let (start, next) = (self.trail[0], self.trail[1]);
        let place = if source.chance(1, 2) { (start.0, next.1) } else { (next.0, start.1) };
        self.add(place, Square::King);
    }

    /// Puts a king on a square where the trail lands.
    pub fn block(&mut self, source: &mut Source) {
        let step = self.late_step(source);
        self.add(self.trail[step], Square::King);
    }

    /// Removes an opponent, if another is left.
    pub fn cut(&mut self, source: &mut Source) {
        if self.trail.len() > 2 {
            let step = source.even(1..=self.trail.len() - 2);
            self.board.put(between(self.trail[step - 1], self.trail[step]), Square::Empty);
        }
    }

    /// Adds an opponent beside the trail.
    fn fork(&mut self, source: &mut Source) {
        let from = self.trail[self.late_step(source) - source.even(0..=1)];
        let mut beside = self.board.diagonal(from, 1);
        match beside.find(|&place| self.board.at(place) == Square::Empty) {
            Some(place) => self.add(place, Square::Opponent),
            None => self.block(source),
        }
    }

    /// Adds an opponent anywhere, the edge and the trail included.
    fn add_stray(&mut self, source: &mut Source) {
        self.add(dark_square(source, self.board.side), Square::Opponent);
    }

    /// Moves the king to a later square of the trail.
    fn misplace_king(&mut self, source: &mut Source) {
        let step = source.even(1..=self.trail.len() - 1);
        self.board.put(self.trail[0], Square::Empty);
        self.board.put(self.trail[step], Square::King);
    }

    /// Adds a ring of four opponents that the king cannot reach, so that only connectivity fails.
    pub fn detach_ring(&mut self, source: &mut Source) {
        let side = self.board.side;
        let (row, column) = self.trail[0];
        let has_room = |&(r, c): &Position| r.min(c) >= 2 && r.max(c) + 2 < side;
        let fits_trail = |&(r, c): &Position| r % 2 == row % 2 && (r + c) % 4 != (row + column) % 4;
        let is_clear = |&(r, c): &Position| {
            let corners = [(r - 2, c), (r + 2, c), (r, c - 2), (r, c + 2)];
            let mut around = corners.into_iter().flat_map(|corner| self.board.diagonal(corner, 1));
            around.all(|near| self.board.at(near) == Square::Empty)
        };
        let centres = dark_squares(side).filter(has_room).filter(fits_trail).filter(is_clear);
        let centres = Vec::from_iter(centres);
        if centres.is_empty() {
            return self.block(source);
        }
        let centre = centres[source.even(0..=centres.len() - 1)];
        self.board.diagonal(centre, 1).for_each(|place| self.add(place, Square::Opponent));
    }

    /// An index into the trail past its start: often the last, which is the easiest to overlook.
    fn late_step(&self, source: &mut Source) -> usize {
        let last = self.trail.len() - 1;
        if source.chance(2, 3) { source.even(1..=last) } else { last }
    }

    fn add(&mut self, place: Position, piece: Square) {
        if self.board.at(place) == Square::Empty {
            self.board.put(place, piece);
        }
    }

    fn add_kings(&mut self, places: impl IntoIterator<Item = Position>) {
        places.into_iter().for_each(|place| self.add(place, Square::King));
        for &landing in self.trail.iter().filter(|&&landing| landing != self.trail[0]) {
            self.board.put(landing, Square::Empty);
        }
    }
}
