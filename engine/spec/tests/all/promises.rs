//! Promises that are kept by construction: each check against its rule written out, and each maker
//! at full size.

use std::collections::HashSet;

use hardcase_core::{Generator, Method, Recipe, Size, Source, Strictness, Validator};
use hardcase_spec::{Literals, Spec};

use super::specs::parse;

fn holds(spec: &Spec, rows: &[Vec<i64>]) -> bool {
    let lines =
        rows.iter().map(|row| Vec::from_iter(row.iter().map(i64::to_string)).join(" ") + "\n");
    let input = format!("{}\n{}", rows.len(), String::from_iter(lines));
    spec.validate(input.as_bytes(), Strictness::Strict).unwrap().is_ok()
}

/// The promise agrees with `rule` on random rows, of which many keep it and many do not.
fn agrees(promise: &str, fields: &[&str], most: [i64; 2], rule: impl Fn(&[Vec<i64>]) -> bool) {
    let row = Vec::from_iter(fields.iter().map(|name| format!("{name}: 0..9"))).join(", ");
    let spec = parse(&format!("n: 0..9\nrepeat n {{ {row} }}\nrequire {promise}"));
    let (mut source, mut kept) = (Source::uniform(1, Size::Small), 0);
    for _ in 0..20_000 {
        let rows = source.list(0..=most[0] as usize, |source| {
            source.repeat(fields.len(), |source| source.even(0..=most[1]))
        });
        assert_eq!(holds(&spec, &rows), rule(&rows), "{promise}: {rows:?}");
        kept += usize::from(rule(&rows));
    }
    assert!((500..19_500).contains(&kept), "{promise}: {kept}");
}

fn cross(a: &[i64], b: &[i64], c: &[i64]) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn is_simple(points: &[Vec<i64>]) -> bool {
    let n = points.len();
    let lies_on = |p: &[i64], a: &[i64], b: &[i64]| {
        cross(a, b, p) == 0 && (0..2).all(|k| (a[k] - p[k]) * (b[k] - p[k]) <= 0)
    };
    let pairs = (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
    n >= 3
        && pairs.into_iter().all(|(i, j)| {
            let [a, b, c, d] = [i, i + 1, j, j + 1].map(|at| &points[at % n][..]);
            let touches = j != i && j != (i + 1) % n && lies_on(c, a, b);
            let crosses =
                cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0;
            !touches && !crosses
        })
}

#[test]
fn polygons_are_told_as_by_every_pair_of_sides() {
    agrees("polygon(x, y)", &["x", "y"], [8, 4], is_simple);
    agrees("convex(x, y) and clockwise(x, y)", &["x", "y"], [6, 4], |points| {
        let n = points.len();
        n >= 3
            && (0..n).all(|i| {
                (2..n).all(|k| cross(&points[i], &points[(i + 1) % n], &points[(i + k) % n]) < 0)
            })
    });
}

#[test]
fn boxes_are_told_as_by_their_points() {
    agrees("disjoint(a, b, c, d, g)", &["a", "b", "c", "d", "g"], [9, 2], |rows| {
        let mut points = rows.iter().flat_map(|r| {
            (r[0]..=r[1]).flat_map(move |x| (r[2]..=r[3]).map(move |y| (x, y, r[4])))
        });
        let mut seen = HashSet::new();
        points.all(|point| seen.insert(point))
    });
    agrees("disjoint(s, s+k-1)", &["s", "k"], [4, 6], |rows| {
        (0..20)
            .all(|x| rows.iter().filter(|row| (row[0]..row[0] + row[1]).contains(&x)).count() < 2)
    });
}

fn draw(spec: &Spec, family: &str, size: Size, seed: u64) -> String {
    let place = spec.families().iter().position(|known| known.name == family);
    let method =
        if family.is_empty() { Method::General } else { Method::Family(place.expect(family)) };
    let made = spec
        .require(&mut Source::random(seed, size), Recipe { method, ..Recipe::default() })
        .unwrap();
    assert_eq!(spec.validate(&made.input, Strictness::Strict).unwrap(), Ok(vec![]));
    String::from_utf8(made.input).unwrap()
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines()
        .map(|line| line.split_whitespace().map(|token| token.parse().unwrap()).collect())
        .collect()
}

/// Each has the count 5,000 first.
pub const KEPT_AT_FULL_SIZE: &[&str] = &[
    "n: 1..5000\nrepeat n { l: 1..1e4, r: l+1..1e4 }\nrequire disjoint(l, r)",
    "n: 1..5000, t: 9..600\nrepeat n { l: 0..t-1, r: l+1..t, room: 1..9 }\nrequire disjoint(l, r-1, room)",
    "n: 1..5000\nrepeat n { s: -1e9..1e9, k: 5..1e6 }\nrequire disjoint(s, s+k-1) and sorted(s)",
    "n: 1..5000\nrepeat n { a: 0..99, b: 0..99, c: a+1..100, d: b+1..100 }\nrequire disjoint(a, c-1, b, d-1)",
    "n: 1..5000\nrepeat n { x: -999..999, y: -999..999, r: 1..50 }\nrequire disjoint(x-r, x+r, y-r, y+r)",
    "n: 3..5000\nrepeat n { x: 0..100, y: -1e9..1e9 }\nrequire polygon(x, y) and clockwise(x, y)",
    "n: 3..5000\nrepeat n { x: -1e6..1e6, y: -1e6..1e6 }\nrequire convex(x, y) and anticlockwise(x, y)",
    "n: 3..5000\np[n]: (x: 0.00..99.99, y: 0.00..99.99)\nrequire polygon(x, y)",
    "n: 1..5000\ntree(n) degree 3 depth 11 { u, v }",
    "n: 2..5000, m: 0..7000\ngraph(n, m) connected degree 3 { u, v }",
    "n: 2..5000, m: 0..1e5\ngraph(n, m) directed acyclic degree 10 { u, v }",
    "n: 2..5000\ns: /[()\\[\\]]{n}/\nrequire balanced(s)",
    "n: 1..5000\nrepeat n { s: /[()a]{1,9}/\nrequire balanced(s) }",
    "n: 1..5000\na[n]: 2..1e9 distinct\nrequire all(prime(a))",
    "h: 2..5000, w: 2..9\nrepeat h { s: /[.#S]{w}/ }\nrequire connected(s, \".S\") and count(s, \"S\") == 1",
    "n: 2..5000, m: 0..9000\nrepeat n { s: /[a-z]{1,9}/ }\nrequire distinct(s)\ngraph(n, m) as s { u, v }",
    "n: 1..5000\nid[n]: 1..1e9 distinct\nrepeat n { a: 1..n as id, b: 1..n as id\nrequire a <= b }",
    "n: 1..5000\nrepeat i in 1..n { s: /[a-z]{4}/, boss: 1..i as s }",
];

#[test]
fn each_promise_is_kept_at_full_size_and_in_every_family() {
    for text in KEPT_AT_FULL_SIZE {
        let spec = parse(text);
        let full = draw(&spec, "one-biggest-case", Size::Max, 0);
        assert_eq!(full.split_whitespace().next(), Some("5000"), "{text}");
        for family in spec.families() {
            draw(&spec, &family.name, Size::Medium, 0);
        }
        let small =
            HashSet::<String>::from_iter((0..60).map(|seed| draw(&spec, "", Size::Small, seed)));
        assert!(small.len() > 30, "{text}");
    }
}

#[test]
fn what_breaks_a_promise_is_refused_by_name() {
    for (text, input, words) in [
        ("n: 1..9\ntree(n) degree 2 { u, v }", "4\n1 2\n1 3\n1 4\n", "degree 3"),
        ("n: 1..9\ntree(n) depth 1 { u, v }", "3\n1 2\n2 3\n", "depth 2"),
        ("s: /[()\\[\\]]+/\nrequire balanced(s)", "([)]\n", "balanced(s)"),
        ("repeat 2 { s: /[.#]{2}/ }\nrequire connected(s, \".\")", ".#\n#.\n", "connected"),
        ("s[2]: /[a-z]+/\nx: 1..2 as s", "ash elm\noak\n", "one of s[1] to s[2]"),
    ] {
        let flaw = parse(text).validate(input.as_bytes(), Strictness::Strict).unwrap().unwrap_err();
        assert!(flaw.message().contains(words), "{flaw}");
    }
    let inside =
        Spec::parse("", b"repeat 3 { x: 0..9, y: 0..9\nrequire convex(x, y) }").unwrap_err();
    assert!(inside.flaw.message().contains("after their loop"));
}

#[test]
fn a_promise_that_is_too_costly_to_check_gives_a_smaller_input() {
    let spec = parse("n: 1..2e5\na[n]: 1..n\nrequire all(i in 1..n, count(a, i) <= 50)");
    let made = spec
        .require(
            &mut Source::random(0, Size::Max),
            Recipe { method: Method::Family(0), ..Recipe::default() },
        )
        .unwrap();
    assert!(made.input.len() > 2_000 && made.shortfall.is_some());
    assert_eq!(spec.validate(&made.input, Strictness::Strict).unwrap(), Ok(vec![]));
}

#[test]
fn points_are_asked_about_inside_outside_and_on_a_polygon() {
    let spec = parse(
        "repeat 50 { x: -1e9..1e9, y: -1e9..1e9 }\nrequire convex(x, y) and anticlockwise(x, y)\nrepeat 500 { a: -1e9..1e9, b: -1e9..1e9 }",
    );
    let all = rows(&draw(&spec, "convex-position", Size::Max, 0));
    let (corners, queries) = all.split_at(50);
    let side = |query: &Vec<i64>| {
        (0..50).map(|at| cross(&corners[at], &corners[(at + 1) % 50], query).signum()).min()
    };
    for wanted in [-1, 0, 1] {
        let count = queries
            .iter()
            .filter(|query| !corners.contains(query) && side(query) == Some(wanted))
            .count();
        assert!(count >= 25, "{wanted}: {count}");
    }
}

#[test]
fn keys_are_asked_about_both_present_and_absent() {
    for range in ["1..1e18", "/[a-z]{9}/"] {
        let text = draw(
            &parse(&format!("a[500]: {range}\nrepeat 500 {{ x: {range} }}")),
            "one-biggest-case",
            Size::Max,
            0,
        );
        let tokens = Vec::from_iter(text.split_whitespace());
        let present = tokens[500..].iter().filter(|token| tokens[..500].contains(token)).count();
        assert!((100..400).contains(&present), "{range}: {present}");
    }
}

#[test]
fn paths_are_asked_about_deep_on_both_sides_of_the_root() {
    let all = rows(&draw(
        &parse("n: 2..1001, p[i in 2..n]: 1..i-1\nrepeat 300 { u: 1..n, v: 1..n }"),
        "two-arms",
        Size::Max,
        0,
    ));
    assert!((4..1001).all(|vertex| all[0][vertex - 1] == vertex as i64 - 2));
    let deep =
        all[1..].iter().filter(|ends| (ends[0] + ends[1]) % 2 == 1 && ends[0].min(ends[1]) > 950);
    assert!(deep.count() > 75);
}

#[test]
fn values_rise_along_a_path() {
    let all = rows(&draw(
        &parse("a[99]: 1..1e9\ntree(99) { u, v, w: 1..1e9 }"),
        "rising-path",
        Size::Max,
        0,
    ));
    assert!(all[0].is_sorted() && all[1..].is_sorted_by_key(|edge| edge[2]));
    assert!((1..99).all(|at| all[at][..2] == [at as i64, at as i64 + 1]));
}

#[test]
fn ranges_by_start_and_length_are_wide_and_varied() {
    let all = rows(&draw(
        &parse("n: 1..1e5\nrepeat 999 { l: 1..n, k: 1..n-l+1 }"),
        "widest-ranges",
        Size::Max,
        0,
    ));
    assert!(
        all[1..].iter().all(|query| query[1] > 99_000) && HashSet::<_>::from_iter(&all).len() > 500
    );
}

#[test]
fn literals_and_near_misses_are_planted() {
    let (spec, mut literals) = (parse("s: /[a-z]{1,30}/, x: 1..1e9"), Literals::default());
    literals.add(["lantern", "%d", "998244353"]);
    let draws = (0..300)
        .map(|seed| spec.draw_with(&literals, &mut Source::random(seed, Size::Small)).unwrap());
    let text = String::from_utf8(Vec::from_iter(draws).concat()).unwrap();
    let tokens = HashSet::<_>::from_iter(text.split_whitespace());
    assert!(
        ["lantern", "lanternlantern", "998244353", "998244352"]
            .iter()
            .all(|token| tokens.contains(token))
    );
    assert!(tokens.iter().any(|token| token.len() == 6 && token.starts_with("lan")));
}
