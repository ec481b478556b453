//! Sequences of jumps, laid out before there is any piece on the board.

use hardcase_core::Source;
use hardcase_problems::checkers::{Board, Position, Square, between};

/// The squares that a king stands on: at least two, and no jump is made twice.
pub type Trail = Vec<Position>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// No square twice.
    Path,
    /// Free to cross itself.
    Tangle,
    /// Ends where it starts, if the board has room.
    Loop,
    /// Over a straight line of opponents, which a second king could jump as well.
    Zigzag,
    /// Round every ring of a lattice.
    Lattice,
}

/// A trail of at most `jumps` jumps.
pub fn trail(source: &mut Source, side: usize, shape: Shape, jumps: usize) -> Trail {
    let mut trail = match shape {
        Shape::Zigzag if side >= 5 => zigzag(source, side, jumps),
        Shape::Lattice if side >= 6 && jumps >= 4 => lattice(source, side, jumps / 4),
        Shape::Loop => longest_loop(wander(source, side, jumps, true)),
        _ => wander(source, side, jumps, shape == Shape::Tangle),
    };
    if source.chance(1, 2) {
        trail.iter_mut().for_each(|square| *square = (square.1, square.0));
    }
    if source.chance(1, 2) {
        trail.iter_mut().for_each(|square| *square = (side - 1 - square.0, side - 1 - square.1));
    }
    trail
}

pub fn dark_square(source: &mut Source, side: usize) -> Position {
    let row = source.even(0..=side - 1);
    let first = 1 - row % 2;
    (row, first + 2 * source.even(0..=(side - 1 - first) / 2))
}

/// The deepest branch of a random depth-first search. A plain random walk would soon be trapped.
fn wander(source: &mut Source, side: usize, jumps: usize, may_cross: bool) -> Trail {
    let start = dark_square(source, side);
    let straight_in_8 = source.pick(&[0, 0, 4, 7]);
    let search = |source: &mut Source| {
        let mut used = Board::empty(side);
        used.put(start, Square::King);
        let (mut branch, mut deepest, mut shared) = (vec![start], Vec::new(), 0);
        while let Some(&from) = branch.last() {
            if branch.len() > deepest.len() {
                deepest.truncate(shared);
                deepest.extend_from_slice(&branch[shared..]);
                shared = branch.len();
            }
            if branch.len() > jumps {
                break;
            }
            let mark = |to| if may_cross { between(from, to) } else { to };
            let free = used.diagonal(from, 2).filter(|&to| used.at(mark(to)) == Square::Empty);
            if let Some(to) = choose_jump(source, &branch, free, straight_in_8) {
                used.put(mark(to), Square::King);
                branch.push(to);
            } else {
                branch.pop();
                shared = shared.min(branch.len());
            }
        }
        deepest
    };
    if jumps > 200 { source.bulk(search) } else { source.span(search) }
}

fn choose_jump(
    source: &mut Source,
    branch: &[Position],
    free: impl Iterator<Item = Position>,
    straight_in_8: u32,
) -> Option<Position> {
    let (mut options, mut count) = ([(0, 0); 4], 0_usize);
    for to in free {
        if matches!(branch, &[.., last, from] if between(last, to) == from)
            && source.chance(straight_in_8, 8)
        {
            return Some(to);
        }
        options[count] = to;
        count += 1;
    }
    Some(options[source.even(0..=count.checked_sub(1)?)])
}

/// The longest stretch that returns to its first square, or the whole trail if none does.
fn longest_loop(trail: Trail) -> Trail {
    let mut visits: Vec<_> = trail.iter().zip(0_usize..).collect();
    visits.sort_unstable();
    let returns = visits.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    match returns.map(|pair| (pair[0].1, pair[1].1)).max_by_key(|(from, to)| to - from) {
        Some((from, to)) => trail[from..=to].to_vec(),
        None => trail,
    }
}

fn zigzag(source: &mut Source, side: usize, jumps: usize) -> Trail {
    let top = source.even(0..=side - 3);
    let columns = (1 - top % 2..side).step_by(2).take(jumps + 1);
    [top, top + 2].into_iter().cycle().zip(columns).collect()
}

/// A closed trail round at most `rings` rings of four opponents, each touching its neighbours.
fn lattice(source: &mut Source, side: usize, rings: usize) -> Trail {
    let across = ((side - 2) / 4).min(rings.isqrt());
    let down = ((side - 1) / 4).min(rings / across);
    let top = source.even(0..=(side - 1 - 4 * down).min(side - 2 - 4 * across));
    let left = 1 - top % 2;
    // Down the left halves of the first rings. On the way back up, a tour of each row of rings.
    let mut trail: Trail = (0..=2 * down).map(|step| (2 * step, 2 - step % 2 * 2)).collect();
    for row in (0..down).rev().map(|ring| 4 * ring + 2) {
        let columns = (2..2 * across).map(|step| 2 * step);
        let wave = |peak| move |column| (if column % 4 == 0 { row } else { peak }, column);
        trail.extend(columns.clone().map(wave(row + 2)));
        trail.push((row, 4 * across));
        trail.extend(columns.rev().map(wave(row - 2)));
        trail.push((row - 2, 2));
    }
    trail.pop();
    let start = source.even(0..=trail.len() - 1);
    trail.rotate_left(start);
    trail.push(trail[0]);
    trail.into_iter().map(|(row, column)| (row + top, column + left)).collect()
}
