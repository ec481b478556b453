//! Which files are tests, answers and problems.

use crate::needs;
use crate::support::Desk;

const ADD: &str = "print(sum(map(int, input().split())))\n";
const ANY_SUM: &str = "import sys\nwanted, parts = (sum(map(int, open(path).read().split())) for path in sys.argv[1:3])\nsys.exit(wanted != parts)\n";

#[test]
fn a_compiled_program_or_a_programs_own_output_is_no_answer() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("a.py", ADD).write("a.in", "1 2\n").write("a.out", b"\x7FELF\x02");
    desk.run("run a.py").exits(0).says("a.out is left out").says("1 could not be checked");
    desk.write("a.out", "4\n").run("run a.py").exits(1);
    for source in ["open('cows.out', 'w')", "name = \"cows\"\nopen(name + \".out\", \"w\")"] {
        let desk = Desk::new();
        desk.write("a.py", format!("{source}.write('3')\n"))
            .write("cows.in", "1 2\n")
            .write("cows.out", "stale\n");
        desk.run("run a.py --files cows").exits(0).says("a.py may have written it");
        desk.write("cows.ans", "4\n").run("run a.py --files cows").exits(1);
    }
}

#[test]
fn a_folder_here_wins_over_the_catalogue() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("collatz/input.spec", "7..7\n");
    assert_eq!(desk.run("gen collatz").exits(0).stdout, "7\n");
    assert_ne!(desk.run("gen catalogue:collatz").exits(0).stdout, "7\n");
    desk.run("list").exits(0).says("Collatz");
    desk.write("polygon/notes.txt", "").run("gen polygon").exits(0).says("holds no problem");
}

#[test]
fn run_judges_any_test_under_the_problems_checker() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/checker.py", ANY_SUM)
        .write("echo.py", "print(input())\n")
        .write("p/echo.py", "print(input())\n");
    desk.write("more/1.in", "4 5\n")
        .write("more/1.ans", "9\n")
        .write("other/samples/1.in", "2 2\n")
        .write("other/samples/1.ans", "4\n");
    for line in ["echo.py p more", "echo.py more/1.in p", "echo.py p other", "p/echo.py more"] {
        desk.run(&format!("run {line}")).exits(0).never_says("could not be checked");
    }
    desk.run("run echo.py more").exits(1);
    desk.write("more/checker.py", ANY_SUM)
        .write("more/echo.py", "print(input())\n")
        .run("run more/echo.py")
        .exits(0);
}

#[test]
fn a_packages_tests_are_judged_by_it_however_they_are_named() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: P\nvalidator_flags: float_tolerance 1e-6\n")
        .write("p/data/sample/1.in", "3\n")
        .write("p/data/sample/1.ans", "3\n")
        .write("real.py", "print(float(input()))\n");
    for tests in ["p", "p/data", "p/data/sample", "p/data/sample/1.in"] {
        desk.run(&format!("run real.py {tests}")).exits(0).says("1 of 1 test");
    }
}

#[test]
fn run_knows_a_findings_answer_and_its_checker() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("any.py", ANY_SUM)
        .run("stress p/input.spec times.py --oracle add.py --checker any.py --save small.in")
        .exits(1);
    for paths in
        [".hardcase/findings/*.in", ".hardcase/findings/*", ".hardcase/findings", "small.in"]
    {
        desk.write("times.py", "print(-1)\n")
            .run_after("", &format!("run times.py {paths}"))
            .exits(1)
            .says("0 of 1 test");
        desk.write("times.py", "print(input())\n")
            .run_after("", &format!("run times.py {paths}"))
            .exits(0)
            .says("1 of 1 test");
    }
}

#[test]
fn every_command_finds_an_editors_samples() {
    let desk = Desk::new();
    desk.write("a.py", ADD).write("a_1.in", "1 2\n").write("a_1.ans", "3\n");
    let shape = |line: &str| desk.run(line).exits(0).stdout.split_whitespace().count();
    assert_eq!(shape("gen ."), 2);
    desk.write("b.py", ADD)
        .write(".cph/.b.py_0.prob", r#"{"tests": [{"input": "1 2 3 9\n", "output": "15\n"}]}"#);
    desk.run("infer .").exits(2).says("several problems").says("b.py");
    assert_eq!([shape("gen a.py"), shape("gen b.py")], [2, 4]);
}

#[test]
fn spaces_from_a_web_page_are_spaces_but_not_in_an_output() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/input.spec", "a:\u{a0}1..100,\u{2009}b: 1..100\n")
        .write("p/hardcase.toml", "time-limit\u{a0}= '1s'\n");
    desk.write("p/samples/1.in", "\u{200b}1\u{a0}2\n").write("p/samples/1.ans", "3\u{202f}\n");
    desk.write("bytes.py", "print(sum(map(int, open(0, 'rb').read().split())))\n")
        .run("run bytes.py p")
        .exits(0);
    assert_eq!(desk.feed("solve p", "20\u{a0}22\n").exits(0).stdout, "42\n");
    desk.write("odd.py", "print('3\\xa0')\n").run("run odd.py p").exits(1);
}

#[test]
fn run_does_not_miss_an_oracle() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("input.spec", "1..9, 1..9\n")
        .write("samples/1.in", "1 2\n")
        .write("samples/1.ans", "3\n");
    desk.write("a.py", ADD).write("brute.py", ADD).run("run a.py").exits(0).never_says("warning");
    desk.run("stress . a.py --cases 3").says("brute.py is not used");
}

#[test]
fn two_findings_never_share_a_record() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("q/input.spec", desk.read("p/input.spec")).write("zero.py", "print(0)\n");
    let saved = |line: &str| {
        desk.run(&format!("stress {line} --json")).exits(1).json()["findings"][0]["saved"]
            .to_string()
    };
    let lines =
        ["p/input.spec zero.py", "q/input.spec zero.py", "q/input.spec zero.py --time-limit 9s"];
    let mut all = lines.map(|line| saved(&format!("{line} --oracle add.py"))).to_vec();
    all.dedup();
    assert_eq!(all.len(), 3);
    assert_eq!(saved("p/input.spec zero.py --oracle add.py"), all[0]);
    desk.run("stress p/input.spec zero.py --oracle times.py").exits(1);
    assert!(
        desk.read(&all[0].trim_matches('"').replace(".in", ".json"))
            .contains(r#""expected": "1\n""#)
    );
}
