//! Promises about a whole list or graph are learned, and do not hide the limit of its size.

use hardcase_core::{Patience, Validator};
use hardcase_spec::Spec;

use crate::body;

/// With `truth` as the validator, what is learned from `sample` has each of `parts`.
#[track_caller]
fn learns(truth: &str, sample: &str, parts: &[&str]) {
    let truth = Spec::parse("truth", truth.as_bytes()).unwrap();
    let validator = |input: &[u8]| truth.passes(input, Patience::Much);
    let learned = hardcase_infer::infer(&[sample.as_bytes()], Some(&validator), &[]).unwrap();
    assert!(parts.iter().all(|part| body(&learned).contains(part)), "{}", learned.text);
    assert!(!learned.text.contains("refused"), "{}", learned.text);
}

#[test]
fn intervals_within_groups() {
    learns(
        "t: 2..1e4, m: 1..5000\nrepeat m { l: 1..t, r: l..t, g: 1..10 }\nrequire disjoint(l, r, g)",
        "20 3\n1 4 2\n6 9 2\n3 7 5\n",
        &["1..5000", "disjoint(l, r, "],
    );
    learns(
        "m: 1..3000\nrepeat m { l: 0..1e9, r: l+1..1e9 }\nrequire disjoint(l, r-1)",
        "3\n11 14\n2 5\n6 9\n",
        &["1..3000", "+1..1e9 }", "-1)"],
    );
}

#[test]
fn polygons() {
    let points = "n: 3..2000\nrepeat n { x: -1e6..1e6, y: -1e6..1e6 }\nrequire";
    let sample = "4\n0 0\n5 1\n6 4\n1 3\n";
    let ranges = "x: -1e6..1e6, y: -1e6..1e6";
    learns(&format!("{points} polygon(x, y)"), sample, &["3..2000", ranges, "polygon(x, y)"]);
    learns(
        &format!("{points} convex(x, y) and anticlockwise(x, y)"),
        sample,
        &["3..2000", ranges, "convex(x, y)", "anticlockwise(x, y)"],
    );
}

#[test]
fn degree_and_depth() {
    let sample = "5\n1 2\n3 1\n2 4\n5 2\n";
    learns("n: 1..3000\ntree(n) degree 4 { u, v }", sample, &["1..3000", "degree 4"]);
    learns("n: 1..3000\ntree(n) depth 20 { u, v }", sample, &["1..3000", "depth 20"]);
    learns(
        "n: 2..900, m: 0..4000\ngraph(n, m) degree 10 { u, v }",
        "5 3\n1 2\n3 1\n2 4\n",
        &["2..900", "4000", "degree 10"],
    );
}

#[test]
fn brackets_primes_and_regions() {
    learns("s: /[()]{2,1000}/\nrequire balanced(s)", "(()())\n", &["1000}", "balanced(s)"]);
    learns(
        "n: 1..500\na[n]: 2..1e6\nrequire all(prime(a))",
        "4\n7 2 13 7\n",
        &["1..500", "all(prime(a))"],
    );
    learns(
        "h: 1..50, w: 1..50\nrepeat h { s: /[.#]{w}/ }\nrequire connected(s, \".\")",
        "3 4\n..#.\n#...\n##.#\n",
        &["n: 1..50, m: 1..50", "connected(s, \".\")"],
    );
}

#[test]
fn names_of_earlier_rows() {
    learns(
        "n: 2..300, m: 0..5000\nrepeat n { s: /[a-z]{1,12}/ }\nrequire distinct(s)\ngraph(n, m) as s { u, v }",
        "3 1\nash\nbirch\ncedar\nash cedar\n",
        &["2..300", "5000", "graph(n, m) as s"],
    );
    learns(
        "n: 1..300, q: 1..500\nid[n]: 1..1e9 distinct\nrepeat q { x: 1..n as id }",
        "3 4\n70 15 44\n44\n70\n44\n15\n",
        &["1..300", "1..500", "1..n as a"],
    );
}
