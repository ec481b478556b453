//! Idea: start from a face that is built at compile time, and walk along each hand.
//!
//! Cost: one tangent and at most 21 cells for each hand.
//!
//! Tested against the cell-by-cell oracle on all 1,440 times.

use hardcase_problems::clock::{Face, SIDE, Time};

const CENTRE: usize = SIDE / 2;

const BLANK: Face = {
    let mut face = [[b' '; SIDE]; SIDE];
    let mut along = 0;
    while along < SIDE {
        let mark = if along % 10 == 0 { b'@' } else { b'X' };
        (face[0][along], face[SIDE - 1][along]) = (mark, mark);
        (face[along][0], face[along][SIDE - 1]) = (mark, mark);
        along += 1;
    }
    (face[2][CENTRE - 1], face[2][CENTRE + 1], face[SIDE - 3][CENTRE]) = (b'1', b'2', b'6');
    (face[CENTRE][2], face[CENTRE][CENTRE], face[CENTRE][SIDE - 3]) = (b'9', b'*', b'3');
    face
};

pub fn solve(time: &Time) -> Face {
    let (hour, minute) = (i32::from(time.hour), i32::from(time.minute));
    let mut face = BLANK;
    draw_hand(&mut face, 60 * hour + minute, 15);
    draw_hand(&mut face, 12 * minute, 21);
    face
}

/// The hand is worked out as if it were within 45 degrees of straight up, and then turned.
fn draw_hand(face: &mut Face, half_degrees: i32, length: i32) {
    let quarter_turns = (half_degrees + 90) / 180;
    let slope = (f64::from(half_degrees - 180 * quarter_turns) / 2.0).to_radians().tan();
    let sideways = |along: i32| (slope * f64::from(along)).round() as i32;
    let lying = usize::from(quarter_turns % 2 == 1);
    for along in
        (1..).take_while(|&along| along * along + sideways(along).pow(2) <= length * length)
    {
        let across = sideways(along);
        let mark = match (across - sideways(along - 1), sideways(along + 1) - across) {
            (0, 0) => b"|-"[lying],
            (1, 1) => b"/\\"[lying],
            (-1, -1) => b"\\/"[lying],
            _ => b'o',
        };
        let turned = [(-along, across), (across, along), (along, -across), (-across, -along)];
        let (down, right) = turned[quarter_turns as usize % 4];
        face[(CENTRE as i32 + down) as usize][(CENTRE as i32 + right) as usize] = mark;
    }
}
