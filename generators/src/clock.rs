//! Times of day. There are only 1,440, so the families just gather the awkward ones.

use hardcase_core::{Family, Plant, Relation, Solve, Source, expect_same};
use hardcase_problems::clock::{Clock, Face, Time};

const MINUTES_A_DAY: u32 = 24 * 60;

pub const TINY_DOMAIN: &str = "every time of day";

pub const FAMILIES: &[Family<Clock>] = &[
    Family {
        name: "any-time",
        defeats: "rounding errors at a few angles, and slow printing",
        generate: |source| Some(at_minute(source.even(0..=MINUTES_A_DAY - 1))),
    },
    Family {
        name: "overlapping-hands",
        defeats: "drawing the hands in the wrong order",
        generate: |source| {
            Some(at_minute(source.even(0..=21) * MINUTES_A_DAY / 22 + source.even(0..=1)))
        },
    },
    Family {
        name: "axes-and-diagonals",
        defeats: "infinite slopes, and the switch from rows to columns at 45 degrees",
        generate: |source| Some(at_minute(15 * source.even(0..=MINUTES_A_DAY / 15 - 1))),
    },
];

pub const PLANT: Option<Plant<Clock>> = None;

pub const RELATIONS: &[Relation<Clock>] = &[
    Relation {
        name: "twelve hours later the face is the same",
        holds: |time, face, solve, _| {
            expect_same(face, &solve(&Time { hour: (time.hour + 12) % 24, ..*time }))
        },
    },
    Relation { name: "as long before midnight, the hands are mirrored", holds: mirrors },
];

pub fn generate(source: &mut Source) -> Option<Time> {
    Some(Time { hour: source.even(0..=23), minute: source.even(0..=59) })
}

fn at_minute(minute: u32) -> Time {
    Time { hour: (minute / 60 % 24) as u8, minute: (minute % 60) as u8 }
}

fn mirrors(time: &Time, face: &Face, solve: Solve<Clock>, _: &mut Source) -> Result<(), String> {
    let other =
        solve(&at_minute(MINUTES_A_DAY - 60 * u32::from(time.hour) - u32::from(time.minute)));
    let mirrored = |(&left, &right): (&u8, &u8)| match left {
        b'/' => right == b'\\',
        b'\\' => right == b'/',
        b'0'..=b'9' => right.is_ascii_digit(),
        _ => right == left,
    };
    let differs =
        face.iter().zip(&other).position(|(a, b)| !a.iter().zip(b.iter().rev()).all(mirrored));
    differs.map_or(Ok(()), |row| Err(format!("row {} differs", row + 1)))
}
