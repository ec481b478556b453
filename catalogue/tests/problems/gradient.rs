use hardcase_catalogue::Gradient;
use hardcase_core::{Problem, Rules, Size, Source};
use hardcase_problems::gradient::{self, MOST_PIXELS, Picture};

use crate::standard::{cases, exhaust, parse, refusal};

standard_tests!(Gradient);

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    let pictures: usize = (1..=3).flat_map(|n| (1..=3).map(move |m| 3_usize.pow(n * m))).sum();
    assert_eq!(exhaust::<Gradient>(), pictures);
}

/// The cases are inspected directly, as an outline of 8 million numbers is too large for a test.
#[test]
fn size_max_reaches_every_limit() {
    let reaches = |wanted: fn(Picture) -> bool| cases::<Gradient>(Size::Max, 20).any(wanted);
    assert!(reaches(|picture| 2 * picture.shades.len() as u64 == MOST_PIXELS));
    assert!(reaches(|picture| picture.shades.contains(&0) && picture.shades.contains(&u16::MAX)));
}

#[test]
fn small_answers_are_mixed() {
    let label = |it: Picture| gradient::Gradient::label(&it, &Gradient::solve(&it)).unwrap();
    let labels: Vec<_> = cases::<Gradient>(Size::Small, 2_000).map(label).collect();
    for kind in ["one pixel", "in between", "as large as fits"] {
        let count = labels.iter().filter(|&&label| label == kind).count();
        assert!(count >= 200, "{kind}: {count} of 2000");
    }
}

/// The answer when a square counts if `accepts` its slope and `same` finds each pixel on its plane.
fn mistaken(picture: &Picture, accepts: fn(i32, i32) -> bool, same: Comparison) -> u32 {
    let fits = |top: usize, left: usize, side: usize| {
        let at = |i: usize, j: usize| i32::from(picture.row(top + i)[left + j]);
        let (down, across) = (at(1, 0) - at(0, 0), at(0, 1) - at(0, 0));
        let on_plane = |(i, j)| {
            let far_corner = i + j == 2 * side - 2;
            same(at(i, j), at(0, 0) + down * i as i32 + across * j as i32, far_corner)
        };
        accepts(down, across) && grid(side, side).all(on_plane)
    };
    let found = |&side: &usize| {
        grid(picture.rows + 1 - side, picture.columns + 1 - side).any(|(i, j)| fits(i, j, side))
    };
    (2..=picture.rows.min(picture.columns)).rfind(found).unwrap_or(1).pow(2) as u32
}

type Comparison = fn(shade: i32, expected: i32, far_corner: bool) -> bool;

fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
}

#[test]
fn small_pictures_expose_each_near_miss() {
    let exposed = |accepts, same| {
        let differs = |it: &Picture| mistaken(it, accepts, same) != Gradient::solve(it);
        cases::<Gradient>(Size::Small, 2_000).filter(differs).count()
    };
    let exact: Comparison = |shade, expected, _| shade == expected;
    let right: fn(i32, i32) -> bool = |i, j| i == 0 || j == 0 || i.abs() == j.abs();
    assert_eq!(exposed(right, exact), 0);
    let mistakes = [
        ("no S + K i", exposed(|i, j| i == 0 || i.abs() == j.abs(), exact)),
        ("no S + K j", exposed(|i, j| j == 0 || i.abs() == j.abs(), exact)),
        ("no S + K (i + j)", exposed(|i, j| i == 0 || j == 0 || i == -j, exact)),
        ("no S + K (i - j)", exposed(|i, j| i == 0 || j == 0 || i == j, exact)),
        ("no K = 0", exposed(|i, j| (i == 0) != (j == 0) || (i != 0 && i.abs() == j.abs()), exact)),
        (
            "no K < 0",
            exposed(|i, j| (i == 0 && j >= 0) || (i > 0 && (j == 0 || i == j.abs())), exact),
        ),
        ("any plane", exposed(|_, _| true, exact)),
        ("far corner", exposed(right, |shade, expected, far| far || shade == expected)),
        ("wrap-around", exposed(right, |shade, expected, _| shade as u16 == expected as u16)),
    ];
    assert!(mistakes.iter().all(|&(_, count)| count >= 20), "{mistakes:?}");
}

#[test]
fn extra_spaces_are_allowed() {
    assert_eq!(
        parse::<Gradient>(" 1  2 \n  7   8 \n 0  0 \n"),
        parse::<Gradient>("1 2\n7 8\n0 0\n")
    );
}

#[test]
fn limits_are_enforced() {
    assert!(refusal::<Gradient>("2001 1\n").contains("N, an integer from 1 to 2000"));
    assert!(refusal::<Gradient>("1 0\n").contains("M, an integer from 1 to 2000"));
    assert!(
        refusal::<Gradient>("1 1\n65536\n0 0\n").contains("a shade, an integer from 0 to 65535")
    );
    let largest = format!("2000 2000\n{}", ("0 ".repeat(2_000) + "\n").repeat(2_000));
    let refused = refusal::<Gradient>(&(largest.repeat(2) + "1 1\n0\n0 0\n"));
    assert!(refused.contains("from 0 to 8000000, found 8000001"), "{refused}");
}

#[test]
fn simplifying_crops_to_a_gradient_and_lowers_it() {
    let mut source = Source::random(0, Size::Max);
    let mut picture = Picture::from_fn(200, 150, |i, j| match (i, j) {
        (90..130, 40..80) => (30_000 + 77 * (i + j)) as u16,
        _ => source.even(0..=u16::MAX),
    });
    let mut simpler = None;
    while gradient::Gradient::simplify(&picture, &mut |offer| {
        simpler =
            (Gradient::solve(&offer) >= 9 && offer.shades[0] != offer.shades[1]).then_some(offer);
        simpler.is_some()
    }) {
        picture = simpler.take().unwrap();
    }
    assert_eq!(picture.shades.len(), 9);
    assert!(picture.shades.iter().all(|&shade| shade <= 4), "{picture:?}");
}

#[test]
fn a_drawing_lines_up_the_shades() {
    let picture = &parse::<Gradient>("2 2\n5 10\n100 7\n0 0\n")[0];
    let drawing = "       1   2\n   +--------\n 1 |   5  10\n 2 | 100   7\n";
    assert_eq!(gradient::Gradient::draw(picture).unwrap(), drawing);
}
