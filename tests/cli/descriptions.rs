//! One problem gets the same features however its input is described.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::needs;
use crate::support::Desk;

const SPEC: &str = "towns: 2..2000, roads: 1..min(towns*(towns-1)/2, 3000)
repeat roads { u: 1..towns-1, v: u+1..towns, w: 1..1e9 }
require distinct(u, v)
";
const SCRIPT: &str = "INT(2, 2000, towns) SPACE INT(1, 3000, roads) NEWLINE
ASSERT(roads <= towns*(towns-1)/2)
REPI(i, roads) INT(1, towns-1, u[i]) SPACE INT(u[i]+1, towns, v[i]) SPACE INT(1, 10^9, w) NEWLINE END
ASSERT(UNIQUE(u, v))
";
/// As much of testlib's interface as the validator needs.
const HEADER: &str = r"#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
enum { _fail };
void quitf(int, const char *) { std::exit(3); }
void registerValidation(int, char **) {}
void __testlib_ensure(bool holds, const char *) { if (!holds) std::exit(3); }
#define ensure(promise) __testlib_ensure(promise, #promise)
struct InStream {
    int readInt(int lo, int hi, const char *) {
        long long value = 0; int digit = getchar();
        ensure('1' <= digit && digit <= '9');
        for (; '0' <= digit && digit <= '9' && value <= hi; digit = getchar()) value = 10 * value + digit - '0';
        ungetc(digit, stdin), ensure(lo <= value && value <= hi);
        return value;
    }
    void readSpace() { ensure(getchar() == ' '); }
    void readEoln() { ensure(getchar() == '\n'); }
    void readEof() { ensure(getchar() == EOF); }
    template <class... Arguments> void init(Arguments...) {}
} inf;
";
const TESTLIB: &str = r#"#include "testlib.h"
#include <set>
int main(int count, char **words) {
    registerValidation(count, words);
    int n = inf.readInt(2, 2000, "towns"); inf.readSpace();
    int m = inf.readInt(1, std::min(n * (n - 1) / 2, 3000), "roads"); inf.readEoln();
    std::set<std::pair<int, int>> seen;
    while (m--) {
        int u = inf.readInt(1, n - 1, "u"); inf.readSpace();
        int v = inf.readInt(u + 1, n, "v"); inf.readSpace();
        inf.readInt(1, 1000000000, "w"); inf.readEoln();
        ensure(seen.insert({u, v}).second);
    }
    inf.readEof();
}
"#;
const PYTHON: &str = r"import re, sys
lines = sys.stdin.readlines()
assert all(re.fullmatch(r'([1-9]\d* )+[1-9]\d*\n', line) for line in lines)
towns, roads = map(int, lines[0].split())
assert 2 <= towns <= 2000 and roads == len(lines) - 1 and roads <= 3000
seen = set()
for line in lines[1:]:
    u, v, w = map(int, line.split())
    assert u < v <= towns and w <= 10**9 and (u, v) not in seen
    seen.add((u, v))
";
const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\nprint(2, 1)\nprint(1, 2, random.randint(777001, 777999))\n";
/// It adds up the first `MOST` weights.
const PROGRAM: &str = r#"#include <stdio.h>
int main() { long long n, m, w, sum = 0; scanf("%lld%lld", &n, &m);
    for (int i = 0; i < m; i++) scanf("%*d%*d%lld", &w), sum += i < MOST ? w : 0;
    printf("%lld\n", sum); }
"#;
const GRAPH_KILLERS: [&str; 6] =
    ["path", "star", "improving-hub", "heaviest-path", "growing-unions", "complete-graph"];

fn problem(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("p/samples/1.in", "4 3\n1 2 5\n2 4 19\n1 4 7\n")
        .write("p/samples/2.in", "5 4\n2 3 100\n1 5 1\n3 4 100\n1 2 8\n")
        .write("p/solution.c", PROGRAM.replace("MOST", "9999"))
        .write("p/oracle.c", PROGRAM.replace("MOST", "m"))
        .write("large.c", PROGRAM.replace("MOST", "1000"))
        .write("small.c", PROGRAM.replace("MOST", "2"));
    for (name, text) in files {
        desk.write(&format!("p/{name}"), text);
    }
    desk
}

fn families(desk: &Desk) -> BTreeSet<String> {
    let shown = desk.run("show p --json").exits(0).json();
    let all = shown["families"].as_array().unwrap().iter();
    all.map(|family| family["name"].as_str().unwrap().to_owned()).collect()
}

fn numbers(text: &str) -> Vec<u64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn found(desk: &Desk, program: &str) -> Vec<u64> {
    let stressed: Value = desk
        .run(&format!("stress p {program} --no-stored --seed 1 --cases 300 --json"))
        .exits(1)
        .json();
    numbers(stressed["findings"][0]["input"].as_str().unwrap())
}

/// What needs no true limits. `count` is the name of the number of edges.
fn assert_small_features(desk: &Desk, count: &str) {
    let all = families(desk);
    assert!(GRAPH_KILLERS.iter().all(|name| all.contains(*name)), "{all:?}");
    desk.run("verify p --exhaustive --cases 40").exits(0);
    assert_eq!(found(desk, "small.c")[..2], [3, 3]);
    desk.write(
        "p/hardcase.toml",
        format!("[[subtasks]]\nname = 'few'\npoints = 100\nrequire = '{count} <= 2'\n"),
    );
    assert_eq!(
        numbers(
            &desk.run("gen p --subtask few --family one-biggest-case --size max").exits(0).stdout
        )[1],
        2
    );
    desk.run("validate p p/samples/1.in --subtask few").exits(1);
    desk.write("p/hardcase.toml", "");
}

fn assert_all_features(files: &[(&str, &str)]) {
    needs!("python3", "g++");
    let (desk, wanted) = (problem(files), families(&problem(&[("input.spec", SPEC)])));
    for has_generator in [false, true] {
        if has_generator {
            let draws =
                desk.write("p/generator.py", GENERATOR).run("gen p --size small --seed 1").exits(0);
            let is_own = |seed| {
                desk.run(&format!("gen p --size small --seed {seed}")).stdout.contains(" 777")
            };
            assert!(draws.stdout.contains(" 777") || (2..12).any(is_own));
        }
        assert_eq!(Vec::from_iter(wanted.difference(&families(&desk))), [""; 0]);
        assert_small_features(&desk, "roads");
        let star = numbers(&desk.run("gen p --family star --size max").exits(0).stdout);
        let degree = |town| star[2..].chunks(3).filter(|edge| edge[..2].contains(&town)).count();
        assert_eq!((star[0], (1..=2000).map(degree).max()), (2000, Some(1999)));
        let slowest = desk.run("slowest p p/solution.c --cases 8 --seed 1 --json").exits(0).json();
        assert!(slowest["bytes"].as_u64().unwrap() > 20_000, "{slowest}");
    }
    let audit = desk.run("audit p p/samples --no-mutants");
    audit.says("towns is never 2000");
    desk.run("stress p large.c --no-stored --seed 1 --cases 40 --time 2s").exits(1);
}

#[test]
fn a_spec() {
    assert_all_features(&[("input.spec", SPEC)]);
}

#[test]
fn a_checktestdata_script() {
    assert_all_features(&[("validator.ctd", SCRIPT)]);
}

#[test]
fn a_testlib_validator() {
    assert_all_features(&[("validator.cpp", TESTLIB), ("testlib.h", HEADER)]);
}

#[test]
fn a_python_validator() {
    assert_all_features(&[("validator.py", PYTHON)]);
}

#[test]
fn samples_alone() {
    needs!("g++");
    assert_small_features(&problem(&[]), "m");
}

#[test]
fn infer_says_what_each_line_rests_on() {
    needs!("python3");
    let desk = problem(&[]);
    desk.run("infer p").exits(0).says("  # from the tests");
    desk.write("p/validator.py", PYTHON.replace(" and w <= 10**9", ""));
    let asked = desk.run("infer p").exits(0).says("towns: 2..2000");
    asked.says("from the validator's answers, but the greatest w from the tests");
    problem(&[("validator.ctd", SCRIPT)])
        .run("infer p")
        .exits(0)
        .says("  # from the validator's source");
}
