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
    "t: 1..100\nrepeat t {\nn: 1..1e4, m: 1..1e4\nrepeat n { a[m]: 0..9 }\n}\nrequire \
     sum(n*m) <= 1e4",
    "n: 1..1e4, m: 1..1e4\nrequire n*m <= 1e4\nrepeat n { /[01]{m}/ }",
    "n: 2..1e4\np[i in 2..n]: 1..i-1 sorted\nq[n]: permutation from 0",
    "k: 0..100, t[k]: (a: 1..9, b: \"x\" | \"y z\")\n\"\"\nx: -1.50..9.99, y: x..100",
    "n: 1..1e3, m: 0..1e4\ngraph(n, m) connected { u, v, w: 1..9 }",
    "n: 1..1e3, m: 0..1e4\ngraph(n, m) directed acyclic from 0 { u, v }",
    "n: 1..1e9, m: 0..1e3\ngraph(n, m) directed loops multi { u, v }",
    "n: 1..1e3, m: 0..1e3\ngraph(n, m) acyclic { u, v\nrequire u < v }",
    "repeat 1..20 { /[A-Za-z ]{0,30}/ } until \"END\"",
    "repeat 0..50 { a: 0..3, b: 0..3 } until \"0 \
     0\"\n/(0|[1-9][0-9]{0,3})([+*](0|[1-9][0-9]?)){0,50}/",
    "repeat 1..100 { a: 1..2^100, b: -2^70..a\nrequire a != b }",
    "n: 20..50\na[n]: 1..9\nrepeat i in 1..n { x: a[i]..max(a) + i }\nrequire n % 2 == 0",
    "n: 1..200\nrepeat n { k: 0..n, next[k]: 1..n distinct }\nrequire sum(k) <= 2*n",
    "n: 1..100\nx[n]: 0.0..1.0\nrequire sum(x) < 5",
    "n: 2..99\nc[n]: 0..3\ntree(n) { u, v\nrequire c[u] + c[v] > 0 }",
    "n: 2..99, s: /[ab]{n}/, k: 0..n\nrequire s[1] == \"b\" and count(s, \"a\") <= k",
    "n: 1..1e3\nx[1]: 1..100, x[i in 2..n]: x[i-1]+1..100\nrequire sum(x) > len(x) - 1",
    "n: 1..1e3\nrepeat i in 1..n { l: r[i-1]+1..99.99, r: l..99.99 }",
    "n: 2..1e3\nx[n]: 1..3\nrequire all(i in 2..n, x[i] != x[i-1]) and any(i in 1..n, x[i] == 2)",
    "n: 2..30\nrepeat n { s: /[.#]{n}/ }\nrequire all(i in 1..n, all(j in 1..i, s[i][j] == s[j][i]))",
    "n: 1..99\nrepeat n { x: -9..9 }\nrequire sum(i in 1..n, i*x[i]) != 7 and all(x != 3)",
    "t: 1..99\nrepeat t { a: -10^50..1e1000, b: a+1..10^1000+1 }\nrequire sum(len(b)) <= 9999",
    "n: 1..99\na[n]: 0..2^200 distinct sorted\nrequire a[n] % 3 != 1",
    "n: 1..99\nx[n]: -1.5..100 up to 3 places\ny: x[1]..100 up to 4 places",
    r#"q: 1..1e3
    var size = 0
    repeat q {
      either { "push", x: 1..9
               size += 1 }
      or     { "pop"
               size -= 1 }
      require size >= 0
    }"#,
    r#"let most = 50
    n: 1..most
    var total = 0.0
    var last = "a"
    repeat n {
      t: 1..3, if t == 1 { x: 0.0..9.9
        total = total + x/3 } else if t == 2 { w: "a" | "b"
        require w != last
        last = w }
      if total > 5 { 0..if(t == 3, 1, 9) }
    }"#,
    "k: 1..5\ns: /[a-c]{1,999}/\nrepeat 3 { t: /[a-c]{1,999}/\nrequire pieces(t, s) <= k }",
];

/// A spec, an input that it takes, one that it refuses, and part of the reason.
pub const RULES: &[(&str, &str, &str, &str)] = &[
    ("n: 1..2.5e5", "250000\n", "250001\n", "from 1 to 250000"),
    ("n: -5..5", "0\n", "-0\n", "written as `0`"),
    ("x: 0.00..9.99", "9.90\n", "9.9\n", "written as `9.90`"),
    ("x: 0..2^64", "18446744073709551616\n", "18446744073709551617\n", "expected x"),
    ("a: -9..9, b: a/2", "-3 -2\n", "-3 -1\n", "from -2 to -2"),
    ("a: -9..9, b: a%4, c: -2^2, d: 2^3^2", "-3 1 -4 512\n", "-3 -3 -4 512\n", "from 1 to 1"),
    ("a: 1..9\nrequire a / 2.0 > 1", "3\n", "2\n", "is broken"),
    ("a: 0..9, b: 0..9\nrequire 1 <= a < b or not a != 0", "0 0\n", "2 2\n", "is broken"),
    ("\"+\" | \"-\"\n\"\"", "+\n\n", "+\n", "end of the line"),
    ("n: 1..5\n/[a-c]{1,n}/", "2\nab\n", "2\nabc\n", "of length 3"),
    ("/(ab|c){2}d?/", "abcd\n", "abd\n", "column 3"),
    ("k: 1..2, /[a-z ]+/", "1 a  b \n", "1\n", "expected"),
    ("n: 0..3\na[n]: 1..9 distinct sorted", "0\n\n", "2\n4 4\n", "item 2 repeats"),
    ("a[3]: 1..9, sorted", "1 1 2\n", "1 3 2\n", "item 3 is out of order"),
    ("p[i in 1..2]: 0..i-1", "0 1\n", "1 0\n", "from 0 to 0"),
    ("t[2]: (a: 1..3, b: a..3) distinct", "1 2 1 3\n", "1 2 1 2\n", "repeats"),
    ("p[3]: permutation from 0", "2 0 1\n", "1 2 3\n", "from 0 to 2"),
    (
        "repeat 1..2 { a: 0..9, b: 0..9 } until \"0\"",
        "0 5\n0\n",
        "1 1\n1 1\n1 1\n0\n",
        "greatest number",
    ),
    ("repeat 2..3 { 1..9 }", "1\n2\n", "1\n", "at least 2"),
    ("either { \"a\", 1..2 } or { \"b\" }", "b\n", "c\n", "`a` or `b`"),
    (
        "tree(4) { u, v }",
        "1 2\n3 4\n4 1\n",
        "1 2\n2 3\n3 1\n",
        "line 3, column 1: the edge 3 1 closes a cycle",
    ),
    ("graph(3, 2) { u, v }", "1 2\n3 2\n", "1 2\n2 1\n", "repeats"),
    ("graph(3, 1) from 0 { u, v }", "0 2\n", "1 1\n", "is a loop"),
    ("graph(3, 2) directed connected { u, v }", "1 2\n3 2\n", "1 2\n2 1\n", "not connected"),
    ("graph(3, 3) directed acyclic { u, v }", "1 2\n2 3\n1 3\n", "1 2\n2 3\n3 1\n", "has a cycle"),
    ("graph(1e18, 2) loops multi { u, v }", "5 5\n5 5\n", "0 5\n5 5\n", "expected u"),
    (
        "repeat 2 { repeat 2 { x: 1..9 }\nrequire sum(x) <= 3 }",
        "1\n2\n2\n1\n",
        "1\n2\n2\n2\n",
        "are 4 and 3",
    ),
    (
        "repeat 2 { s: /[ab]+/ }\nrequire sum(len(s)) == 3 and count(s, \"b\") == 1",
        "ab\na\n",
        "ab\nb\n",
        "count",
    ),
    (
        "a[3]: 1..9\nk: 1..3\nrequire count(a > a[k]) == 1 and gcd(a) == 2",
        "2 4 6\n2\n",
        "2 4 6\n1\n",
        "are 2 and 1",
    ),
    ("x[2]: 1..9\ny[2]: 1..9\nrequire distinct(x, y)", "1 1\n1 2\n", "1 1\n2 2\n", "repeats"),
    ("a[2]: 1..9\nb: min(a)..max(a) + len(a)", "3 5\n7\n", "3 5\n8\n", "from 3 to 7"),
    ("a[2]: 1..9\nk: 1..3\nrequire a[k] > 0", "1 1\n2\n", "1 1\n3\n", "index is out of range"),
    ("x[i in 1..3]: x[i-1]+1..9", "1 2 9\n", "1 3 3\n", "from 4 to 9"),
    (
        "x[1]: -9..9\nx[i in 2..3]: -9..x[i-1]\nlen(x) + sum(x)",
        "2\n-1 -1\n3\n",
        "2\n-1 0\n4\n",
        "to -1",
    ),
    (
        "repeat i in 1..2 { l: r[i-1]..9, r: l..9 }\nrepeat i in 1..2 { l: r[i-1]..9, r: l..9 }",
        "1 5\n5 9\n0 1\n1 1\n",
        "1 5\n5 9\n0 2\n1 1\n",
        "from 2 to 9",
    ),
    ("a[3]: 1..9\nrequire all(i in 2..3, a[i] != a[i-1])", "1 2 1\n", "1 2 2\n", "at i = 3"),
    (
        "repeat 1..3 { a: 1..9 } until \"0\"\nrequire any(i in 1..count(a), a[i] == i)",
        "3\n2\n0\n",
        "2\n1\n0\n",
        "is broken",
    ),
    (
        "a[2]: 1..9\nrequire any(a > 5) and count(i in 1..2, a[i] > i) == 1",
        "1 6\n",
        "2 6\n",
        "are 2 and 1",
    ),
    (
        "n: 1..1e40",
        "10000000000000000000000000000000000000000\n",
        "10000000000000000000000000000000000000001\n",
        "expected n",
    ),
    (
        "a: -1e40..1e40, b: 0..1e40\nrequire a < b and a % 7 == 5",
        "-9 0\n",
        "12 9\n",
        "`a < b` is broken",
    ),
    ("n: 0..1e40", "70\n", "070\n", "expected n"),
    ("x: 0..9 up to 2 places, y: 0..9 up to 2 places", "3 0.10\n", "3 0.125\n", "expected y"),
    ("x: -1..1 up to 1 place", "-0.5\n", "1.\n", "written as `1`"),
    (
        "a: 1..9\nvar v = a\nlet w = v\nv += 2\nb: w..v\nrequire b != v - 1",
        "3\n5\n",
        "3\n4\n",
        "is broken",
    ),
    (
        "repeat 2 { a: 1..9\nlet twice = 2*a }\nrequire sum(twice) <= 6",
        "1\n2\n",
        "2\n2\n",
        "are 8 and 6",
    ),
    ("t: 1..2, if t == 1 { 5 }\n7", "2\n7\n", "1\n7\n", "a space"),
    (
        "s: /[a-c]+/, t: /[a-c]+/\nrequire pieces(t, s) <= 2",
        "abc bcab\n",
        "abc bcaa\n",
        "are 3 and 2",
    ),
];
