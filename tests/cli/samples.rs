//! `run`: a program on its samples, wherever they lie.

use serde_json::json;

use crate::needs;
use crate::support::{Desk, checkout};

const ADD: &str = "print(sum(map(int, input().split())))\n";

fn verdicts(desk: &Desk, line: &str) -> Vec<String> {
    let result = desk.run(&format!("{line} --json")).json();
    let tests = result["tests"].as_array().unwrap_or_else(|| panic!("{result}"));
    tests.iter().map(|test| test["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn samples_are_found_where_each_tool_keeps_them() {
    needs!("python3");
    let cph =
        json!({ "tests": [{ "input": "1 2", "output": "3" }, { "input": "2 2", "output": "5" }] });
    let yaml = "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n  - name: one\n    in: |\n      1 2\n    out: |\n      3\n  - in: 2 2\n    out: 5\n";
    let pairs = |stem: &str, ending: &str| {
        let files = [
            ("1.in", "1 2\r\n"),
            ("2.in", "\u{FEFF}2 2"),
            (&format!("1.{ending}"), "3\r\n"),
            (&format!("2.{ending}"), "5"),
        ];
        Vec::from(files.map(|(name, text)| (format!("{stem}{name}"), text.to_owned())))
    };
    let others = [("b.py", ""), ("b_1.in", "7 7"), ("b_1.ans", "0")]
        .map(|(name, text)| (name.to_owned(), text.to_owned()));
    for (program, files) in [
        ("a.py", pairs("test/sample-", "out")),
        ("a/main.py", pairs("a/tests/sample-", "out")),
        ("a.py", [pairs("a_", "ans"), others.to_vec()].concat()),
        (
            "a.py",
            vec![(".cph/.a.py_0123456789abcdef0123456789abcdef.prob".into(), cph.to_string())],
        ),
        ("src/bin/a.py", vec![("testcases/a.yml".into(), yaml.into())]),
    ] {
        let desk = Desk::new();
        files.iter().for_each(|(name, text)| _ = desk.write(name, text));
        desk.write(program, ADD);
        assert_eq!(
            verdicts(&desk, &format!("run {program}")),
            ["passed", "wrong answer"],
            "{files:?}"
        );
    }
}

#[test]
fn another_programs_samples_are_not_taken() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("a.py", ADD).write("b.py", "").write("b_1.in", "7 7").write("b_1.ans", "0");
    desk.run("run a.py").exits(2).says("no samples for a.py");
    desk.write("a_1.in", "1 2\n").write("a_1.ans", "3\n");
    desk.run("stress . a.py --oracle a.py --cases 20").exits(0).says("guessed from 1 test");
}

#[test]
fn a_difference_is_shown_with_the_flag_that_would_allow_it() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "a.py",
        "import sys\nprint('thinking', file=sys.stderr)\nprint('same')\nprint(1 / 3)\n",
    );
    desk.write("test/1.in", "\n").write("test/1.out", "same\n0.333333\n");
    let ran =
        desk.run("run a.py").exits(1).says("1 | same\n  2 - 0.333333\n  2 + 0.3333333333333333\n");
    ran.says("| thinking").says("--tolerance").says("a.py passed 0 of 1 test, 1 failed");
    let test = &desk.run("run a.py --tolerance 1e-6 --json").exits(0).json()["tests"][0];
    assert!(
        test["cpu_seconds"].as_f64() > Some(0.0) && test["memory_bytes"].as_u64() > Some(1 << 20)
    );
}

#[test]
fn paths_may_be_files_folders_or_problems_and_a_missing_answer_is_no_pass() {
    needs!("python3", "g++");
    let desk = Desk::adding();
    desk.write("more/x.in", "2 2\n").write("more/x.out", "4\n").write("mine.txt", "20 22\n");
    assert_eq!(verdicts(&desk, "run times.py p more/x.in more/x.out"), ["wrong answer", "passed"]);
    assert_eq!(verdicts(&desk, "run times.py more"), ["passed"]);
    desk.run("run add.py mine.txt")
        .exits(0)
        .says("| 42")
        .says("ran on 1 test, 1 could not be checked");
    assert_eq!(verdicts(&desk, "run times.py mine.txt --oracle add.py"), ["wrong answer"]);
    desk.run("run add.py nowhere").exits(2).says("cannot read nowhere");
    for own in ["toposort/solution.cpp", "guess/solution.cpp", "subarray/oracle.py"] {
        desk.run(&format!("run {}", checkout(&format!("examples/{own}")))).exits(0);
    }
}
