//! Full-size inputs are full-size and varied, or say why not.

use std::collections::HashSet;

use hardcase_core::{Generator, Method, Recipe, Size, Source, Strictness, Validator};

use super::specs::parse;

struct Made {
    lines: Vec<String>,
    shortfall: Option<String>,
}

/// A valid input of the family, or with no name a random one.
fn full(text: &str, family: &str, seed: u64) -> Made {
    let (spec, mut recipe) = (parse(text), Recipe::default());
    if !family.is_empty() {
        let index = spec.families().iter().position(|known| known.name == family);
        recipe.method = Method::Family(index.expect(text));
    }
    let made = spec.require(&mut Source::random(seed, Size::Max), recipe).unwrap();
    assert_eq!(spec.validate(&made.input, Strictness::Strict).unwrap(), Ok(vec![]), "{text}");
    let lines = String::from_utf8(made.input).unwrap().lines().map(String::from).collect();
    Made { lines, shortfall: made.shortfall.map(|shortfall| shortfall.words) }
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// What follows `n: 2..1000`, and promises that random values seldom keep.
const SELDOM_KEPT: &[(&str, &[&str])] = &[
    ("a[n]: 0..5", &["count(a, 0) == 1", "count(a, 5) == n / 3", "sum(a) == 4*n and a[1] == 0"]),
    (
        "a[n]: 1..1e9",
        &[
            "sum(a) % 1000 == 0 and min(a) == 1",
            "max(a) == n",
            "gcd(a) > 1",
            "gcd(a) == 12",
            "max(a) - min(a) <= 1000",
            "a[1] == 500 and a[n] == 7",
            "count(a % 2 == 0) == 3",
            "count(a, 1) == 2 or count(a, 2) == 2",
        ],
    ),
    ("a[n]: -1e9..1e9", &["sum(a) == 0", "sum(abs(a)) <= 1e6", "count(a > 0) == 1"]),
    ("a[n]: 1..1e9\nb[n]: 1..1e9", &["sum(a) == sum(b)", "count(a < b) == 0"]),
    ("a[n]: 0..1e9 distinct sorted", &["a[1] == 0 and a[n] == 1e9"]),
    ("k: 1..n\na[n]: 1..k", &["count(a, k) >= 1 and count(a, 1) == k"]),
    ("p[n]: permutation", &["p[1] == 1 and p[n] == n"]),
    ("x[n]: 0.000..9.999", &["sum(x) == 9*n"]),
    ("c[n]: \".\" | \"wall\" | \"S\"", &["count(c, \"S\") == 1"]),
    (
        "s: /[a-d]{n}/",
        &[
            "count(s, \"a\") == 7 and s[1] == \"a\" and s[n] != \"b\"",
            "count(s, \"a\") == count(s, \"b\")",
            "count(s, \"ab\") == 0",
        ],
    ),
    ("repeat n { s: /#[.#ST]{9}#/ }", &["count(s, \"S\") == 1 and count(s, \"T\") == 1"]),
    ("repeat n { s: /[.*]{40}/\nrequire count(s, \"*\") == 1 }", &["n % 8 == 0"]),
    ("repeat n { a: 1..1e9, b: 1..1e9\nrequire a*b <= 1e9 }", &["max(a) == 1e9"]),
    ("repeat n { either { \"1\", x: 1..999 } or { \"2\", y: 1..999 } }", &["count(x) <= 10"]),
];

fn seldom_kept() -> impl Iterator<Item = String> {
    SELDOM_KEPT.iter().flat_map(|(body, promises)| {
        promises.iter().map(move |promise| format!("n: 2..1000\n{body}\nrequire {promise}"))
    })
}

#[test]
fn promises_that_random_values_seldom_keep_cost_no_size() {
    for text in seldom_kept() {
        let [one, other] = [1, 2].map(|seed| full(&text, "one-biggest-case", seed));
        assert_eq!((&*one.lines[0], &one.shortfall), ("1000", &None), "{text}");
        assert_ne!(one.lines, other.lines, "{text}");
        for family in ["all-smallest", "all-largest"] {
            assert_eq!(full(&text, family, 1).lines[0], "1000", "{family} of {text}");
        }
        let large = (0..30).filter(|&seed| numbers(&full(&text, "", seed).lines[0])[0] > 900);
        assert!(large.count() >= 15, "{text}");
    }
}

#[test]
fn a_repaired_input_is_made_again_from_its_choices() {
    for text in seldom_kept() {
        let spec = parse(&text);
        for (seed, size) in (0..4).flat_map(|seed| [(seed, Size::Medium), (seed, Size::Max)]) {
            let mut source = Source::random(seed, size).recorded();
            let made = spec.require(&mut source, Recipe::default()).unwrap();
            let mut again = Source::replay(source.into_recording().values(), size);
            let again = spec.generate(&mut again, Recipe::default()).unwrap().expect(&text);
            // A replay leaves out the tries that failed, and so may not know why it is smaller.
            assert!(again.input == made.input && (size != Size::Max || again == made), "{text}");
        }
    }
}

#[test]
fn the_one_start_is_anywhere_in_each_case() {
    let text = "t: 1..200\nrepeat t {\nn: 1..50\ns: /[.#ST]{n}/\n\
        require count(s, \"S\") == 1 and count(s, \"T\") == 1\n}\nrequire sum(n) <= 1e4";
    let lines = full(text, "one-biggest-case", 1).lines;
    let starts = lines.iter().filter_map(|line| line.find('S'));
    assert!(starts.collect::<HashSet<_>>().len() > 40, "{lines:?}");
}

#[test]
fn a_fixed_size_is_repaired_even_when_small_was_asked_for() {
    let spec = parse("repeat 30 { a[30]: 1..1e9 }\nrequire sum(a) == 4e11");
    let made = spec.require(&mut Source::random(1, Size::Small), Recipe::default()).unwrap();
    assert_eq!(numbers(str::from_utf8(&made.input).unwrap()).iter().sum::<i64>(), 400_000_000_000);
}

#[test]
fn ranges_are_wide_and_varied_however_they_are_spelled() {
    for (row, [start, end]) in [
        ("l: 1..n, r: l..n, k: 1..r-l+1", [0, 1]),
        ("l: 1..n, r: 1..n\nrequire l <= r", [0, 1]),
        ("r: 1..n, l: 1..r", [1, 0]),
        ("a: 1..n, b: 1..n, c: 1..n\nrequire a < b < c", [0, 2]),
        ("x1: 1..n, y1: 1..n, x2: x1..n, y2: y1..n", [1, 3]),
        ("either { \"1\", l: 1..n, r: l..n, p: l..r } or { \"2\", r: 1..n, l: 1..r }", [1, 2]),
    ] {
        let text = format!("n: 3..1000, q: 1..500\nrepeat q {{ {row} }}");
        for (family, width) in [("widest-ranges", 900), ("one-biggest-case", 200)] {
            let rows =
                Vec::from_iter(full(&text, family, 1).lines[1..].iter().map(|row| numbers(row)));
            let widths: i64 = rows.iter().map(|row| (row[end] - row[start]).abs()).sum();
            assert!(widths > 500 * width, "{family} of {row}");
            assert!(HashSet::<_>::from_iter(rows).len() > 400, "{family} of {row}");
        }
    }
}

#[test]
fn a_field_that_limits_a_size_leaves_it_room() {
    for text in [
        "k: 1..1e9, n: 1..500\nrequire n <= k\na[n]: 1..9",
        "n: 1..500, k: 0..n-1\na[n-k]: 1..9",
        "repeat 1 { n: 1..1e3, m: 0..n\na[m]: 1..9 }\nrequire sum(n) <= 500",
    ] {
        assert_eq!(numbers(&full(text, "all-smallest", 1).lines[1]), [1; 500], "{text}");
    }
}

#[test]
fn what_cannot_be_had_is_said_with_its_line() {
    for (text, family, words) in [
        ("n: 1..9\na[n]: 1..99 distinct", "all-equal", "line 2: `a[n]` rules out the family's"),
        (
            "s: /[01]{99}/\nrequire count(s, \"0\") == 1",
            "all-smallest",
            "line 2: `count(s, \"0\") == 1` rules",
        ),
        (
            "n: 1..2e4\na[n]: 1..999\nrequire max(a) == n",
            "one-biggest-case",
            "line 3: `max(a) == n` was not kept",
        ),
        (
            "t: 1..99\nrepeat t {\nn: 1..1e6\n/a{n}/ }",
            "most-cases",
            "line 3: `n: 1..1e6` was held down",
        ),
    ] {
        let said = full(text, family, 1).shortfall.expect(text);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_limit_past_what_a_file_holds_is_approached() {
    let spec = parse("n: 1..2e7\nrepeat n { \"x\" }");
    let recipe = Recipe { method: Method::Family(0), ..Recipe::default() };
    let made = spec.require(&mut Source::random(1, Size::Max), recipe).unwrap();
    assert!(made.input.len() > 2 * 14_000_000 && made.shortfall.unwrap().words.contains("line 1"));
}

#[test]
fn what_depends_on_earlier_rows_costs_no_size() {
    for body in [
        "x[i in 1..n]: x[i-1]+1..1e9",
        "x[1]: 1..20000, x[i in 2..n]: x[i-1]+1..21000",
        "x[1]: 1..1e9, x[i in 2..n]: -1e9..x[i-1]-2",
        "x[i in 1..n]: if(i == 1, -1e9, x[i-1])..1e9",
        "repeat i in 1..n { l: r[i-1]+1..1e6, r: l+1..1e6 }",
        "var last = 0\nrepeat n { t: last+1..1e9\nlast = t }",
        "var left = 1e6\nrepeat n { x: 1..left\nleft -= x }",
        "x[n]: 1..3\nrequire all(i in 2..n, x[i] != x[i-1])",
        "x[n]: 1..1e9\nrequire all(i in 2..n, x[i] > x[i-1])",
        "x[n]: 1..1e9\nrequire all(i in 1..n-1, abs(x[i+1] - x[i]) <= 5)",
        "x[n]: 1..1e9\nrequire any(i in 2..n, x[i] == x[i-1])",
        "repeat n { x: 1..9, y: 1..9 }\nrequire all(i in 2..n, x[i] == x[i-1] or y[i] == y[i-1])",
        "p[n]: permutation\nrequire all(i in 1..n, p[i] != i)",
        "s: /[a-c]{n}/\nrequire all(i in 2..n, s[i] != s[i-1])",
        "s: /[a-z]{n}/\nt: /[a-z]{n}/\nrequire pieces(t, s) <= 3",
        "var depth = 0\nrepeat n { c: \"(\" | \")\"\ndepth += if(c == \"(\", 1, -1)\nrequire depth >= 0 }\nrequire depth == 0",
    ] {
        let text = format!("n: 2..20000\n{body}");
        let [one, other] = [1, 2].map(|seed| full(&text, "one-biggest-case", seed));
        assert_eq!((&*one.lines[0], &one.shortfall), ("20000", &None), "{text}");
        assert_ne!(one.lines, other.lines, "{text}");
        let large = (0..8).filter(|&seed| numbers(&full(&text, "", seed).lines[0])[0] > 18_000);
        assert!(large.count() >= 4, "{text}");
    }
}

#[test]
fn a_rising_value_limits_its_count_and_spreads_over_its_range() {
    let lines = |text| full(text, "one-biggest-case", 1).lines;
    assert_eq!(lines("n: 1..1e5\nx[i in 1..n]: x[i-1]+1..100")[0], "100");
    let values = numbers(&lines("n: 1..1000\nx[i in 1..n]: x[i-1]+1..1e9")[1]);
    assert!((400_000_000..600_000_000).contains(&values[500]), "{}", values[500]);
}

#[test]
fn long_numbers_reach_their_length_and_their_bound() {
    let text = "n: 1..10^100000";
    assert_eq!(full(text, "all-largest", 1).lines, [format!("1{}", "0".repeat(100_000))]);
    let digits = &full(text, "one-biggest-case", 1).lines[0];
    assert_eq!((digits.len(), HashSet::<_>::from_iter(digits.chars()).len()), (100_000, 10));
}
