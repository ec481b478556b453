use hardcase_catalogue::Polygon;
use hardcase_core::{Problem, Reader, Rules, Size, Source, Strictness};
use hardcase_problems::polygon::{self, Path, Point, bounds, mapped, turn};

use crate::standard::{assert_reaches, cases, exhaust, parse, refusal};

standard_tests!(Polygon);

fn edges(path: &Path) -> impl Iterator<Item = (Point, Point)> {
    path.iter().copied().zip(path.iter().copied().cycle().skip(1))
}

fn has_proper_crossing(path: &Path) -> bool {
    let splits = |(from, to), (a, b)| turn(from, to, a).signum() * turn(from, to, b).signum() < 0;
    edges(path).any(|one| edges(path).any(|other| splits(one, other) && splits(other, one)))
}

#[test]
fn the_tiny_domain_is_enumerated_whole() {
    // The colourings of a cycle with 9 colours.
    let paths: i32 = (3..=5).map(|n| 8_i32.pow(n) + 8 * (-1_i32).pow(n)).sum();
    assert_eq!(exhaust::<Polygon>(), paths as usize);
}

#[test]
fn size_max_reaches_every_limit() {
    assert_reaches::<Polygon>(&[
        ("the number of cases", 25),
        ("N", 40_000),
        ("X", 1),
        ("X", 30_000),
        ("Y", 1),
        ("Y", 30_000),
    ]);
}

#[test]
fn answers_are_balanced_at_every_size() {
    for (size, count) in [(Size::Small, 2_000), (Size::Medium, 500), (Size::Max, 100)] {
        let percent = cases::<Polygon>(size, count).filter(Polygon::solve).count() as u64 * 100;
        let percent = percent / count;
        assert!((35..=65).contains(&percent), "{percent}% are simple at {size:?}");
    }
}

#[test]
fn most_failures_are_touches_without_a_crossing() {
    for size in [Size::Small, Size::Medium] {
        let failing: Vec<_> =
            cases::<Polygon>(size, 400).filter(|it| !Polygon::solve(it)).collect();
        let crossing = failing.iter().filter(|path| has_proper_crossing(path)).count();
        assert!(crossing > 0 && crossing * 2 < failing.len(), "{crossing} cross at {size:?}");
    }
}

#[test]
fn some_simple_polygons_miss_a_long_edge_by_a_hair() {
    let grazes = |path: &Path| {
        edges(path).filter(|(from, to)| (from.x - to.x).abs() > 5_000).any(|(from, to)| {
            let beside = path.iter().filter(|&&it| from.min(to) < it && it < from.max(to));
            beside.into_iter().any(|&point| (1..=50).contains(&turn(from, to, point).abs()))
        })
    };
    let count = cases::<Polygon>(Size::Small, 2_000).filter(Polygon::solve).filter(grazes).count();
    assert!(count >= 20, "only {count} of 2000");
}

#[test]
fn one_line_cuts_nearly_every_edge_of_the_comb() {
    let comb = (Polygon::FAMILIES[0].generate)(&mut Source::random(0, Size::Max)).unwrap();
    let (low, high) = bounds(&comb);
    let middle = low.x.midpoint(high.x);
    assert!(edges(&comb).filter(|(a, b)| (a.x <= middle) != (b.x <= middle)).count() > 39_990);
}

#[test]
fn open_inputs_get_a_warning_and_are_not_simple() {
    for text in ["2\n1 1\n2 2\n0\n", "4\n1 1\n1 1\n2 1\n1 2\n0\n", "4\n1 1\n2 1\n1 2\n1 1\n0\n"] {
        let mut input = Reader::new(text.as_bytes(), Strictness::Lenient);
        let path = polygon::Polygon::read(&mut input).unwrap();
        input.terminator("0").unwrap();
        assert_eq!(input.finish().unwrap().len(), 1, "{text}");
        assert!(!Polygon::solve(&path));
    }
}

#[test]
fn numbers_past_the_limits_are_refused() {
    assert_eq!(
        refusal::<Polygon>("40001\n"),
        "line 1, column 1: expected N, an integer from 1 to 40000, found `40001`"
    );
    assert_eq!(
        refusal::<Polygon>("3\n1 30001\n"),
        "line 2, column 3: expected Y, an integer from 1 to 30000, found `30001`"
    );
}

#[test]
fn simplifying_undoes_a_shift_a_stretch_and_a_shear() {
    let small = parse::<Polygon>("4\n1 1\n3 1\n3 2\n2 1\n0\n").remove(0);
    let mut path = mapped(&small, |x, y| (700 * x + 11, 2_100 * x + 70 * y));
    let doubles_back = |path: &Path| {
        let others = turn(path[0], path[1], path[2]) != 0 && !path[..3].contains(&path[3]);
        others && turn(path[0], path[1], path[3]) == 0
    };
    while polygon::Polygon::simplify(&path.clone(), &mut |offer| {
        doubles_back(&offer).then(|| path = offer).is_some()
    }) {}
    assert!(path.iter().all(|point| point.x.max(point.y) <= 3), "{path:?}");
}

#[test]
fn a_picture_shows_a_vertex_on_an_edge() {
    let path = parse::<Polygon>("4\n1 1\n3 1\n3 2\n2 1\n0\n").remove(0);
    let picture = polygon::Polygon::draw(&path).unwrap();
    assert!(picture.starts_with("    2  .  .  c\n    1  a d+  b\n       1  2  3\n"), "{picture}");
    assert_eq!(polygon::Polygon::draw(&mapped(&path, |x, y| (100 * x, y))), None);
}
