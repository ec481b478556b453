//! The known killers, as a spec's families.

use hardcase_core::{Generator, Method, Recipe, Size, Source, Strictness, Validator};

use super::specs::parse;

/// Its lines, each cut into words. It must be valid, and be what was asked for.
fn family(text: &str, name: &str) -> Vec<Vec<String>> {
    let spec = parse(text);
    let place = spec.families().iter().position(|own| own.name == name).expect(name);
    let recipe = Recipe { method: Method::Family(place), ..Recipe::default() };
    let made = spec.require(&mut Source::random(1, Size::Max), recipe).unwrap();
    assert_eq!(
        (spec.validate(&made.input, Strictness::Strict).unwrap(), made.shortfall),
        (Ok(vec![]), None),
        "{text}"
    );
    let lines = str::from_utf8(&made.input).unwrap().lines();
    lines.map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

fn numbers(line: &[String]) -> Vec<usize> {
    line.iter().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_hard_string_comes_with_queries_that_probe_it_however_they_are_written() {
    type Reading = fn(&[usize]) -> Option<[usize; 3]>;
    let forms: [(&str, Reading); 5] = [
        ("a: 1..n, b: 1..n, k: 1..n-max(a, b)+1", |own| Some([own[0] - 1, own[1] - 1, own[2]])),
        ("k: 1..n, a: 1..n-k+1, b: 1..n-k+1", |own| Some([own[1] - 1, own[2] - 1, own[0]])),
        ("a: 1..n, b: a..n, c: 1..n, d: c..n", |own| {
            (own[1] - own[0] == own[3] - own[2])
                .then(|| [own[0] - 1, own[2] - 1, own[1] - own[0] + 1])
        }),
        ("a: 1..n, b: a..n, c: 1..n-(b-a)", |own| {
            Some([own[0] - 1, own[2] - 1, own[1] - own[0] + 1])
        }),
        ("a: 0..n-1, b: 0..n-1, k: 1..n\nrequire a+k <= n and b+k <= n", |own| {
            Some([own[0], own[1], own[2]])
        }),
    ];
    let hash = |word: &str| {
        word.bytes().fold(0_u64, |hash, letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
    };
    for (query, read) in forms {
        let lines = family(
            &format!("n: 1..9000, q: 1..200\ns: /[a-z]{{n}}/\nrepeat q {{ {query} }}"),
            "thue-morse",
        );
        let pairs = lines[2..].iter().filter_map(|line| read(&numbers(line)));
        let pairs = Vec::from_iter(
            pairs.map(|[a, b, length]| [a, b].map(|start| &lines[1][0][start..start + length])),
        );
        assert!(pairs.iter().filter(|[a, b]| a == b && a.len() > 999).count() > 15, "{query}");
        assert!(pairs.iter().filter(|[a, b]| a != b && hash(a) == hash(b)).count() > 15, "{query}");
    }
}

#[test]
fn a_pattern_is_half_as_long_as_its_text_whichever_comes_first() {
    let lengths = |text, name| {
        Vec::from_iter(family(text, name).iter().rev().take(2).rev().map(|line| line[0].len()))
    };
    assert_eq!(lengths("s: /[a-z]{1,5000}/\nt: /[a-z]{1,5000}/", "long-borders"), [5_000, 2_500]);
    assert_eq!(
        lengths("s: /[a-z]{1,5000}/\nt: /[a-z]{1,5000}/", "long-borders-swapped"),
        [2_500, 5_000]
    );
    assert_eq!(
        lengths("m: 1..4000, n: 1..5000\nt: /[01]{m}/\ns: /[01]{n}/", "all-match"),
        [2_500, 5_000]
    );
}

#[test]
fn a_hard_graph_keeps_its_rules_and_starts_where_the_input_says() {
    for edges in
        ["graph(n, m)", "graph(n, m) connected", "graph(n, m) directed acyclic", "repeat m"]
    {
        let ends = if edges == "repeat m" { "u: 1..n, v: 1..n" } else { "u, v" };
        let text =
            format!("n: 2..2000, m: 1..4000, s: 1..n, t: 1..n\n{edges} {{ {ends}, w: 1..1e9 }}");
        for name in [
            "improving-hub",
            "hub-with-decoys",
            "narrow-grid",
            "equal-paths",
            "many-augmentations",
            "growing-unions",
        ] {
            assert_eq!(numbers(&family(&text, name)[0])[2..], [1, 2_000]);
        }
        let rows =
            Vec::from_iter(family(&text, "improving-hub")[1..].iter().map(|line| numbers(line)));
        let hub = rows[0][1];
        let improving = Vec::from_iter(rows.iter().filter(|row| row[1] == hub).map(|row| row[2]));
        assert!(
            rows[0][0] == 1 && improving.len() > 500 && improving.iter().rev().is_sorted(),
            "{edges}"
        );
    }
}

#[test]
fn numbers_points_grids_trees_and_permutations_get_theirs() {
    let all = |text, name| family(text, name).concat().join(" ");
    assert_eq!(all("n: 1..1e18", "pseudoprimes"), "341550071728321");
    assert!(all("t: 1..99\nrepeat t { n: 2..1e18 }", "pseudoprimes").contains(" 299210837 "));
    assert_eq!(
        all("n: 1..4\nrepeat n { x: -50..50, y: -50..50 }", "convex-position"),
        "4 50 -50 50 50 -50 50 -50 -50"
    );
    let maze = family("n: 2..9, m: 2..9\nrepeat n { row: /[.#ST]{m}/ }", "snake");
    assert_eq!(
        [1, 2, 4, 9].map(|row| &*maze[row][0]),
        ["S........", "########.", ".########", "........T"]
    );
    assert_eq!(all("n: 2..7\np[i in 2..n]: 1..i-1", "binary-tree"), "7 1 1 2 2 3 3");
    let ranks = numbers(&family("n: 1..1001\np[n]: permutation", "against-middle-pivot")[1]);
    assert_eq!(ranks[500], 1_001);
    assert_eq!(all("n: 2\na[n]: 1..9\nx: 3..7", "low-against-high"), "2 1 1 7");
}

#[test]
fn a_pattern_is_valid_at_every_size_or_makes_nothing() {
    let spec = parse(
        "n: 2..3000, m: 1..9000\ns: /[a-c]{n}/\np[n]: permutation\ngraph(n, m) connected { u, v, w: -5..1e9 }",
    );
    let (random, mut pattern, mut made) = (&mut Source::uniform(1, Size::Max), None, 0);
    for size in [2, 9, 64, 700].repeat(30) {
        pattern = spec.pattern(pattern.as_ref(), random);
        if let Some((input, limit)) = spec.follow(pattern.as_ref().unwrap(), size) {
            assert!(spec.validate(&input, Strictness::Strict).unwrap().is_ok() && limit <= 12_000);
            made += 1;
        }
    }
    assert!(made > 100, "{made}");
    assert!(parse("n: 1..9").pattern(None, random).is_none());
}

#[test]
fn a_complete_graph_is_as_large_as_the_edges_allow() {
    let graph = "n: 1..200, m: 0..min(n*(n-1)/2, 250)\ngraph(n, m) { u, v, w: 0..1e6 }";
    let lines = family(graph, "complete-graph");
    assert_eq!(numbers(&lines[0]), [22, 231]);
    let ends = Vec::from_iter(lines[1..].iter().flat_map(|line| numbers(&line[..2])));
    assert!((1..=22).all(|own| ends.iter().filter(|&&end| end == own).count() == 21));
}
