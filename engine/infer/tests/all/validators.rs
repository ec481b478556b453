//! With a validator, the spec that comes out is the one that a person wrote.

use std::cell::Cell;

use hardcase_core::Size;

use crate::{accepts, body, draw, inferred, parse};

fn assert_learnt(truth: &str, tests: &[&str]) {
    let (spec, questions) = (parse(truth), Cell::new(0));
    let validator = |input: &[u8]| {
        questions.set(questions.get() + 1);
        accepts(&spec, input)
    };
    assert!(tests.iter().all(|test| accepts(&spec, test.as_bytes())));
    assert_eq!(body(&inferred(tests, Some(&validator))), truth);
    assert!(questions.get() < 400, "{} questions", questions.get());
}

#[test]
fn bounds_are_the_true_ones_and_chance_promises_go() {
    assert_learnt("n: 1..2e4\na[n]: -1e9..1e9", &["3\n1 2 3\n"]);
    assert_learnt("a: 7..12345, b: a..2^31-1", &["10 20\n"]);
    assert_learnt("n: 1..100, k: 1..n\na[n]: 0.00..9.99", &["3 2\n1.50 2.25 0.75\n"]);
}

#[test]
fn true_promises_stay() {
    assert_learnt("n: 2..1000\na[n]: 1..1e9 distinct sorted", &["3\n2 5 19\n"]);
    assert_learnt("n: 1..500\np[n]: permutation from 0", &["4\n2 0 3 1\n"]);
    assert_learnt("n: 2..300\nrequire n % 2 == 0\na[n]: 1..9", &["4\n1 7 7 2\n"]);
}

#[test]
fn trees_and_graphs_get_their_rules() {
    assert_learnt("n: 2..1000\ntree(n) { u, v, w: 1..100 }", &["4\n1 2 5\n1 3 9\n3 4 2\n"]);
    let square = ["4 5\n1 2\n2 3\n3 4\n1 4\n1 3\n"];
    assert_learnt(
        "n: 2..500, m: n-1..min(n*(n-1)/2, 2000)\ngraph(n, m) connected { u, v }",
        &square,
    );
    assert_learnt(
        "n: 2..500, m: 1..min(n*(n-1)/2, 2000)\ngraph(n, m) directed acyclic { u, v }",
        &square,
    );
    assert_learnt("n: 1..500, m: 1..2000\nrepeat m { u: 1..n, v: 1..n }", &square);
}

#[test]
fn ranges_are_not_taken_for_edges() {
    let truth = "n: 1..500, m: 1..300\nrepeat m { l: 1..n, r: l..n }";
    assert_learnt(truth, &["5 3\n1 2\n2 5\n1 4\n"]);
}

#[test]
fn text_gets_its_class_and_its_marks() {
    assert_learnt("s: /[a-z]{1,1000}/", &["abba\n"]);
    let maze = "n: 1..50, m: 2..60\nrepeat n { s: /[#.S]{m}/ }\nrequire count(s, \"S\") == 1";
    assert_learnt(maze, &["2 3\n.S#\n#..\n"]);
}

#[test]
fn cases_get_their_limit_on_the_sum() {
    let truth = "t: 1..100\nrepeat t {\n  n: 1..2000\n  a[n]: 1..1e9\n}\nrequire sum(n) <= 2000";
    assert_learnt(truth, &["2\n3\n10 20 30\n4\n5 5 1 7\n"]);
}

#[test]
fn queries_branch() {
    let truth = "n: 1..1000, q: 1..500\nrepeat q {\n  either { \"1\", x: 1..n }\n  or     { \"2\", l: 1..n, r: l..n }\n}";
    assert_learnt(truth, &["5 4\n1 3\n2 1 4\n1 5\n2 2 2\n"]);
}

#[test]
fn the_validator_tells_equal_counts_apart() {
    assert_learnt("k: 1..50, n: 1..99\na[n]: 0..1000", &["3 3\n10 20 15\n"]);
    assert_learnt("n: 1..99, k: 1..50\na[n]: 0..1000", &["3 3\n10 20 15\n"]);
}

#[test]
fn a_promise_that_cannot_be_said_leaves_the_range_wide() {
    let is_rough = |input: &[u8]| {
        let number = String::from_utf8_lossy(input).trim().parse::<u64>().unwrap_or(0);
        (2..=1_000_000).contains(&number) && [2, 3, 5].iter().all(|by| number % by != 0)
    };
    let text = inferred(&["7\n", "121\n"], Some(&is_rough)).text;
    assert!(text.contains("..1e6-1  # n: some values are refused"), "{text}");
    assert!(text.contains("# It refused"), "{text}");
}

#[test]
fn draws_from_what_was_learnt_are_valid() {
    let truth = parse(
        "n: 2..300, q: 1..300\np[i in 1..n-1]: 1..i\nrepeat q { a: 1..n, b: 1..n\nrequire a != b }",
    );
    let tests = ["5 2\n1 1 2 4\n1 3\n5 2\n"];
    let learnt = inferred(&tests, Some(&|input| accepts(&truth, input)));
    for (seed, size) in (0..30).zip([Size::Small, Size::Medium, Size::Max].into_iter().cycle()) {
        assert!(accepts(&truth, &draw(&learnt.spec, seed, size)), "{}", learnt.text);
        assert!(accepts(&learnt.spec, &draw(&truth, seed, size)), "{}", learnt.text);
    }
}

#[test]
fn a_validator_that_refuses_the_tests_is_not_believed() {
    let text = inferred(&["2\n5 6\n"], Some(&|_| false)).text;
    assert!(text.contains("refuses the tests") && text.contains("A guess"), "{text}");
}

#[test]
fn an_integer_is_long_only_under_a_round_limit() {
    assert_learnt("n: 0..10^1000-1", &["20\n"]);
    for most in [4_300, usize::MAX] {
        let validator = |input: &[u8]| {
            let digits = input.trim_ascii_end();
            digits.len() <= most && digits.iter().all(u8::is_ascii_digit)
        };
        let text = inferred(&["20\n"], Some(&validator)).text;
        assert!(text.contains("no upper bound was found") && !text.contains("10^"), "{text}");
    }
}
