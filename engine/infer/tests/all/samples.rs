//! With no validator: the structure, and caution.

use hardcase_core::Size;

use crate::{accepts, body, draw, inferred, parse};

fn assert_has(tests: &[&str], part: &str) {
    let inferred = inferred(tests, None);
    assert!(body(&inferred).contains(part), "no `{part}` in\n{}", inferred.text);
}

#[test]
fn counts_are_formulas() {
    assert_has(&["3\n50 70\n", "5\n90 80 80 60\n"], "a[n-1]");
    assert_has(&["2\n5 7 7 1\n", "3\n9 8 8 6 4 4\n", "1\n3 3\n"], "[2*n]");
    assert_has(&["2\n5 7 7 1\n", "3\n9 8 8 6 4 4 1 1\n"], "a[2^n]");
    assert_has(&["2 3\n5 7 7 1 8 8\n", "4 2\n9 8 8 6 4 4 1 1\n", "1 1\n7\n"], "a[n*m]");
    assert_has(&["2 3\n5 7 7\n1 8 8\n", "1 2\n9 9\n"], "repeat n { a[m]");
    assert_has(&["3\n7\n3 8\n8 1 1\n", "2\n4\n4 4\n"], "repeat i in 1..n { a[i]");
    assert_has(&["3\n2 7 7\n0\n4 1 9 9 2\n"], "a[k]");
}

#[test]
fn cases_end_by_a_count_a_line_or_the_file() {
    assert_has(&["2\n3\n10 20 20\n4\n5 5 1 7\n"], "repeat t {");
    assert_has(&["5\n10 20 20 10 10\n4\n5 5 1 7\n1\n9\n0\n"], "} until \"0\"");
    assert_has(&["11 20\n30 14\n", "15 16\n17 17\n18 12\n99 20\n", "70 10\n"], "repeat 1..10 {");
}

#[test]
fn a_branch_may_first_show_in_a_later_case() {
    assert_has(&["2\n2\nadd 5\nadd 7\n4\nadd 1\npop\npop\nadd 3\n"], "{ \"pop\" }");
}

#[test]
fn tokens_have_kinds() {
    assert_has(&["0012\n", "9000\n"], "]{4}/");
    assert_has(&[&format!("{}\n", "1234567890".repeat(5))], "/[1-9][0-9]{");
    assert_has(&["4\n1101\n", "3\n110\n"], "/[01]{n}/");
    assert_has(&["2\n12\n33\n", "3\n122\n213\n321\n"], "/[123]{n}/");
    assert_has(&["1.5 2\n", "0.25 7\n"], "0.25..2.00");
    assert_has(&["4\nleft\nright\nright\nleft\n"], "\"left\" | \"right\"");
    assert_has(&["12:30\n", "09:05\n"], "{2}:[");
}

#[test]
fn white_space_is_mended() {
    let spec = inferred(&["3 \r\n1  5 5\r\n\r\n", "0\n", "2\n4 4"], None).spec;
    assert!(["3\n1 5 5\n", "0\n\n", "2\n4 4\n"].iter().all(|test| accepts(&spec, test.as_bytes())));
}

#[test]
fn draws_keep_what_the_samples_keep() {
    let tests =
        ["4 2\n3 1 4 2\n1 2\n3 1\n3 4\n1 3\n2 4\n", "3 3\n2 3 1\n2 1\n2 3\n1 1\n2 3\n1 3\n"];
    let truth = parse(
        "n: 2..20, q: 1..20\np[n]: permutation\ntree(n) { u, v }\nrepeat q { l: 1..n, r: l..n }",
    );
    let guess = inferred(&tests, None);
    assert!(guess.text.starts_with("# A guess"));
    for (seed, size) in (0..30).zip([Size::Small, Size::Max].into_iter().cycle()) {
        assert!(accepts(&truth, &draw(&guess.spec, seed, size)), "{}", guess.text);
    }
}
