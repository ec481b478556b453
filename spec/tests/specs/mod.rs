//! Specs that between them use every form of the language.

use hardcase_spec::Spec;

pub fn parse(text: &str) -> Spec {
    Spec::parse("test.spec", text.as_bytes())
        .unwrap_or_else(|mistake| panic!("{text}\n{mistake:?}"))
}

pub const SPECS: &[&str] = &[
    r#"t: 1..1e4
    repeat t {
      n: 2..2e4, q: 1..2e4
      a[n]: -1e9..1e9
      tree(n) { u, v, w: 1..100 }
      repeat q {
        either { "1", i: 1..n, x: -1e9..1e9 }
        or     { "2", l: 1..n, r: l..n }
      }
    }
    require sum(n) <= 2e4 and sum(q) <= 2e4"#,
    r#"repeat 1..5 {
      n: 1..1e3, m: 0..min(1e4, n*(n-1)/2)
      repeat m { u: 1..n-1, v: u+1..n, d: 1..100 }
      require distinct(u, v)
    } until "0 0""#,
    "n: 60\nrepeat n*(n-1)/2 { u: 1..n, v: u+1..n }\nrequire distinct(u, v) and sorted(u, v)",
    "h: 1..300, w: 1..300\nrepeat h { row: /[.#]{w}/ }",
    "h: 1..5, w: 1..5\nrepeat h { row: /[.S]{w}/ }\nrequire count(row, \"S\") == 1",
    "t: 1..1e3\nrepeat t { s: /[a-z]{1,1e5}/ }\nrequire sum(len(s)) <= 1e5",
    "n: 1..1e4\nrepeat n { s: /[ab]{1,20}/ }\nrequire distinct(s)",
    "n: 1..1e5\na[n]: 1..1000 distinct",
    "n: 0..1e4\na[n]: -1e18..1e18 distinct sorted",
    "n: 1..1e4, k: 1..n\na[n]: 1..1e9\nrequire sum(a) <= 1e5",
    "t: 1..100\nrepeat t {\nn: 1..1e4, m: 1..1e4\nrepeat n { a[m]: 0..9 }\n}\nrequire sum(n*m) <= 1e4",
    "n: 1..1e4, m: 1..1e4\nrequire n*m <= 1e4\nrepeat n { /[01]{m}/ }",
    "n: 2..1e4\np[i in 2..n]: 1..i-1 sorted\nq[n]: permutation from 0",
    "k: 0..100, t[k]: (a: 1..9, b: \"x\" | \"y z\")\n\"\"\nx: -1.50..9.99, y: x..100",
    "n: 1..1e3, m: 0..1e4\ngraph(n, m) connected { u, v, w: 1..9 }",
    "n: 1..1e3, m: 0..1e4\ngraph(n, m) directed acyclic from 0 { u, v }",
    "n: 1..1e9, m: 0..1e3\ngraph(n, m) directed loops multi { u, v }",
    "n: 1..1e3, m: 0..1e3\ngraph(n, m) acyclic { u, v\nrequire u < v }",
    "repeat 1..20 { /[A-Za-z ]{0,30}/ } until \"END\"",
    "repeat 0..50 { a: 0..3, b: 0..3 } until \"0 0\"\n/(0|[1-9][0-9]{0,3})([+*](0|[1-9][0-9]?)){0,50}/",
    "repeat 1..100 { a: 1..2^100, b: -2^70..a\nrequire a != b }",
    "n: 20..50\na[n]: 1..9\nrepeat i in 1..n { x: a[i]..max(a) + i }\nrequire n % 2 == 0",
    "n: 1..200\nrepeat n { k: 0..n, next[k]: 1..n distinct }\nrequire sum(k) <= 2*n",
    "n: 1..100\nx[n]: 0.0..1.0\nrequire sum(x) < 5",
];
