//! Other people's packages, alone and as a contest.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::needs;
use crate::support::{Desk, HARDCASE, Ran};

/// It doubles a number, but prints 0 where `fails` holds of `n`.
fn doubling(fails: &str) -> String {
    let body = format!(r#"int n; scanf("%d", &n); printf("%d\n", ({fails}) ? 0 : 2 * n);"#);
    format!("#include <stdio.h>\nint main() {{ {body} }}\n")
}

/// Its secret test is 77, which is all that its wrong program fails on.
fn add_package(desk: &Desk, name: &str) {
    let files = [
        ("problem.yaml", "limits: {time_limit: 5}\n"),
        ("input.spec", "n: 1..99\n"),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "2\n"),
        ("data/secret/1.in", "77\n"),
        ("data/secret/1.ans", "154\n"),
        ("submissions/accepted/a.c", &doubling("0")),
        ("submissions/accepted/b.c", &doubling("n < 0")),
        ("submissions/wrong_answer/w.c", &doubling("n == 77")),
    ];
    for (file, text) in files {
        desk.write(&format!("{name}/{file}"), text);
    }
}

fn package() -> Desk {
    let desk = Desk::new();
    add_package(&desk, "k");
    desk
}

/// `a` is refused, and `b` and `day/c` are sound.
fn contest() -> Desk {
    let desk = Desk::new();
    desk.write("round/a/problem.yaml", "type: submit-answer\n");
    ["round/b", "round/day/c"].iter().for_each(|name| add_package(&desk, name));
    desk
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn reproduce(desk: &Desk, finding: &Value) -> Ran {
    let line = finding["reproduce"].as_str().unwrap().strip_prefix("hardcase ").unwrap();
    desk.run(&format!("{line} --json"))
}

#[test]
fn stress_tries_the_wrong_programs_on_the_secret_tests_first() {
    needs!("gcc");
    let desk = package();
    let json = desk.run("stress k --seed 1 --cases 2 --json").exits(1).json();
    let finding = &json["findings"][0];
    assert_eq!(finding["program"], "k/submissions/wrong_answer/w.c");
    assert_eq!(finding["first_seen_on"], "data/secret/1.in");
    assert_eq!(json["sources"], json!(["1 of the secret tests", "input.spec"]));
    assert_eq!(reproduce(&desk, finding).exits(1).json()["findings"][0]["input"], "77\n");
    desk.run("stress k --seed 1 --cases 1 --state fresh")
        .exits(0)
        .says("only 1 of the 2 stored")
        .says("inputs: 1 of");
    desk.run("fuzz k --time 1s --json").exits(0).says("data/secret/1.in");

    std::fs::remove_file(desk.path("k/submissions/wrong_answer/w.c")).unwrap();
    desk.run("stress k").exits(2).says("k has no wrong programs");
}

#[test]
fn no_stored_keeps_only_the_samples() {
    needs!("gcc");
    let desk = package();
    let json = desk.run("stress k --seed 1 --cases 2 --no-stored --json").exits(0).json();
    assert_eq!((&json["bases"]["stored"], &json["sources"]), (&json!(1), &json!([])));
    desk.write("mine.c", doubling("n > 1"));
    let json = desk.run("stress k mine.c --seed 1 --cases 50 --no-stored --json").exits(1).json();
    let again = reproduce(&desk, &json["findings"][0]).exits(1).says("--no-stored").json();
    assert_eq!(again["findings"][0]["first_seen_on"], Value::Null);
}

#[test]
fn a_secret_test_beyond_the_spec_is_left_out_aloud() {
    needs!("gcc");
    let desk = package();
    desk.write("k/input.spec", "n: 1..9\n");
    desk.run("stress k --cases 5").exits(0).says("left out as invalid; data/secret/1.in");
}

#[test]
fn verify_names_each_right_program_that_is_outvoted() {
    needs!("gcc");
    let desk = package();
    let page = desk.run("verify k --seed 1 --cases 20").exits(0).says("no disagreement").stdout;
    assert!(!page.contains("stored tests were run") && !page.contains("with itself"), "{page}");
    let audit = desk.run("audit k --no-mutants").exits(0).stdout;
    assert!(audit.ends_with("hardcase verify k\n"), "{audit}");

    desk.write("k/submissions/accepted/0.c", doubling("1 < n && n < 40"))
        .write("k/submissions/accepted/z.c", doubling("n > 80"));
    let json = desk.run("verify k --seed 1 --cases 300 --json").exits(1).json();
    let findings = &json["findings"];
    let outvoted = ["0", "z"].map(|stem| format!("k/submissions/accepted/{stem}.c"));
    assert_eq!(column(findings, "program"), json!(outvoted));
    assert_eq!(column(findings, "input"), json!(["2\n", "81\n"]));
    reproduce(&desk, &findings[1]).exits(1).says("accepted/z.c");
}

#[test]
fn a_folders_right_programs_vote_too_but_one_alone_cannot() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/input.spec", "n: 1..99\n").write("p/solution.c", doubling("n > 9"));
    desk.run("verify p").exits(2).says("no oracle");
    desk.write("p/right/a.c", doubling("0")).write("p/right/b.c", doubling("n < 0"));
    let json = desk.run("verify p --seed 1 --cases 300 --json").exits(1).json();
    assert_eq!(column(&json["findings"], "program"), json!(["p/solution.c"]));
}

#[test]
fn a_broken_problem_is_one_row_of_a_contest() {
    needs!("gcc");
    let desk = contest();
    for (line, status, result) in [
        ("stress round --cases 2", 1, "finding"),
        ("verify round --cases 5", 2, "ok"),
        ("audit round --no-mutants", 2, "ok"),
    ] {
        let problems = &desk.run(&format!("{line} --json")).exits(status).json()["problems"];
        assert_eq!(column(problems, "name"), json!(["a", "b", "day/c"]), "{line}");
        assert_eq!(column(problems, "result"), json!(["error", result, result]), "{line}");
        assert!(problems[0]["error"].as_str().unwrap().contains("submit-answer"));
    }
    let page = desk.run("stress round --cases 2 --state fresh").exits(1).stdout;
    let rows = Vec::from_iter(page.lines().map(|line| Vec::from_iter(line.split_whitespace())));
    assert_eq!(rows[2], ["b", "finding", "1", "1", "2"]);
    assert!(page.contains("  | 77\n") && page.contains("2 of 3 problems, 1 could not"), "{page}");
    desk.run("stress round mine.c").exits(2).says("such as round/a");

    desk.run("test round/a round/b --time 300ms --junit out.xml").exits(2).says("\nround/b  ok");
    assert!(desk.read("out.xml").contains("submit-answer problems are not supported"));
    std::fs::remove_dir_all(desk.path("round/a")).unwrap();
    desk.run("verify round --cases 5").exits(0).says("findings in 0 of 2 problems");
}

#[test]
fn ctrl_c_shows_the_rows_so_far() {
    needs!("gcc");
    let desk = Desk::new();
    ["round/a", "round/b", "round/c"].iter().for_each(|name| add_package(&desk, name));
    let marks = doubling(&format!("!fopen({:?}, \"w\")", desk.path("started")));
    desk.write("round/b/submissions/wrong_answer/w.c", marks);
    let mut command = desk.command(HARDCASE, "stress round --time 10m --jobs 1 --json --allow .");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    while !desk.path("started").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    desk.run_program("kill", &format!("-INT {}", child.id()), b"").exits(0);
    let json: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(column(&json["problems"], "result"), json!(["finding", "interrupted"]));
}
