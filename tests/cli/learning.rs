//! Problems with no spec and no generator, whose inputs are learned from what they do have.

use crate::needs;
use crate::support::{Desk, checkout};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const SUM_OF_SET: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";
const LIST_VALIDATOR: &str = "import re, sys\ntext = sys.stdin.read()\n\
    assert re.fullmatch(r'[1-9]\\d*\\n[1-9]\\d*( [1-9]\\d*)*\\n', text)\n\
    n, *a = map(int, text.split())\nassert len(a) == n <= 3000 and max(a) <= 70000\nsys.exit(42)\n";

/// With a package in `p` whose sample is `input` and `answer`.
fn package(input: &str, answer: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: P\nlimits:\n  time_limit: 2\n")
        .write("p/data/sample/1.in", input)
        .write("p/data/sample/1.ans", answer);
    desk
}

fn summing() -> Desk {
    let desk = package("3\n5 9 2\n", "16\n");
    desk.write("p/input_validators/v.py", LIST_VALIDATOR)
        .write("p/submissions/accepted/sum.py", SUM)
        .write("set.py", SUM_OF_SET);
    desk
}

fn finding(desk: &Desk, line: &str) -> serde_json::Value {
    desk.run(&format!("{line} --seed 1 --json")).exits(1).json()["findings"][0].clone()
}

#[test]
fn a_black_box_validator_gives_the_smallest_input_and_the_real_limits() {
    needs!("python3");
    let desk = summing();
    assert_eq!(finding(&desk, "stress p set.py --cases 300")["input"], "2\n1 1\n");
    let full = |seed| desk.run(&format!("gen p --size max --seed {seed}")).exits(0).stdout;
    let largest = (1..6).map(full).find(|input| input.starts_with("3000\n")).unwrap();
    desk.write("large.in", largest).run("validate p large.in").exits(0);
    desk.run("infer p").exits(0).says("1..3000").says("1..7e4");
}

#[test]
fn a_checktestdata_script_validates_and_generates() {
    needs!("python3");
    let desk = summing();
    std::fs::remove_file(desk.path("p/input_validators/v.py")).unwrap();
    let script = "INT(2, 50, n) NEWLINE\nREP(n, SPACE) INT(2, 9) END NEWLINE\n";
    desk.write("p/input_validators/v.ctd", script).write("bad.in", "1\n2\n");
    assert_eq!(finding(&desk, "stress p set.py --cases 300")["input"], "2\n2 2\n");
    desk.run("validate p bad.in").exits(1);
}

#[test]
fn a_hard_promise_is_kept_by_mutation() {
    needs!("python3");
    let desk = package("(()())\n", "2\n");
    let depths = "import itertools, sys\ns = sys.stdin.read()\n\
        d = list(itertools.accumulate(1 if c == '(' else -1 for c in s[:-1]))\n";
    let balanced = "assert s[-1:] == '\\n' and set(s[:-1]) == set('()') and len(s) < 100\n\
        assert min(d) >= 0 and d[-1] == 0\nsys.exit(42)\n";
    desk.write("p/input_validators/v.py", format!("{depths}{balanced}"))
        .write("p/submissions/accepted/a.py", format!("{depths}print(max(d))\n"))
        .write("shallow.py", format!("{depths}print(min(3, max(d)))\n"));
    assert_eq!(finding(&desk, "stress p shallow.py --cases 600")["input"], "(((())))\n");
}

#[test]
fn a_validator_that_takes_only_the_sample_does_not_end_the_run() {
    needs!("python3");
    let desk = summing();
    let picky = "import sys\nsys.exit(42 if sys.stdin.read() == '3\\n5 9 2\\n' else 43)\n";
    desk.write("p/input_validators/v.py", picky);
    desk.run("stress p set.py --cases 15 --seed 1").exits(0).says("only 1 input was tried");
}

#[test]
fn the_jurys_tests_are_run_unless_they_are_left_out() {
    needs!("python3");
    let desk = summing();
    desk.write("p/data/secret/1.in", "2\n31337 4242\n")
        .write("p/data/secret/1.ans", "35579\n")
        .write("odd.py", "input()\ns = sum(map(int, input().split()))\nprint(s + (s == 35579))\n");
    assert_eq!(finding(&desk, "stress p odd.py --cases 5")["first_seen_on"], "data/secret/1.in");
    desk.run("stress p odd.py --cases 5 --seed 1 --no-stored").exits(0);
}

#[test]
fn an_accepted_program_that_is_outvoted_blames_nobody_else() {
    needs!("python3");
    let desk = summing();
    desk.write("p/submissions/accepted/a_set.py", SUM_OF_SET)
        .write("p/submissions/accepted/total.py", SUM)
        .write("sum.py", SUM);
    desk.run("stress p sum.py --cases 60 --seed 1").exits(0);
    desk.run("verify p --cases 100 --seed 1").exits(1).says("a_set.py").says("outvoted by");
}

#[test]
fn a_split_jury_blames_no_outsider() {
    needs!("python3");
    let desk = summing();
    desk.write("p/submissions/accepted/a_set.py", SUM_OF_SET).write("sum.py", SUM);
    desk.run("stress p sum.py --cases 60 --seed 1").exits(0).says("evenly split");
    desk.run("verify p --cases 100 --seed 1").exits(1).says("either may be the wrong one");
}

#[test]
fn samples_alone_are_searched_and_the_finding_says_that_it_is_a_guess() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("test/sample-1.in", "3\n5 9 2\n").write("test/sample-2.in", "5\n1 7 7 3 4\n");
    desk.write("brute.py", SUM).write("a.py", SUM.replace("split()", "split()[:5]"));
    let ran = desk.run("stress . a.py --oracle brute.py --seed 1 --cases 400").exits(1);
    ran.says("| 1 1 1 1 1 1\n").says("the format was guessed").says("hardcase infer");
}

#[test]
fn nobody_is_blamed_on_a_guessed_input_that_the_oracle_refuses() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("samples/1.in", "3\n5 10 15\n").write("samples/2.in", "2\n10 10\n");
    let picky =
        "input()\na = list(map(int, input().split()))\nassert sum(a) % 5 == 0\nprint(a[0])\n";
    desk.write("brute.py", picky).write("a.py", picky);
    desk.run("stress . a.py --oracle brute.py --seed 1 --cases 60").exits(0).says("format guessed");
}

#[test]
fn every_command_that_needs_inputs_works_on_the_example_package() {
    needs!("g++", "python3");
    let (desk, package) = (Desk::new(), checkout("examples/rising-run"));
    let wrong = checkout("examples/rising-run/submissions/wrong_answer/level_days.cpp");
    desk.write("big.in", "7\n5 800 13 13 70 9 1\n");
    desk.run(&format!("shrink {package} {wrong} big.in")).exits(1).says("| 0 0\n");
    desk.run(&format!("slowest {package} {wrong} --time 1s")).exits(0);
    desk.run(&format!("audit {package} --most-mutants 0 --time 1s")).exits(1).says("level_days");
    desk.run(&format!("build {package} --out t --most-mutants 0 --time 1s")).exits(0);
    desk.run(&format!("audit {package} t --most-mutants 0 --time 1s")).exits(0);
    desk.run(&format!("fuzz {package} --time 1s")).exits(0);
}

#[test]
fn an_off_by_one_is_found_where_the_answer_jumps_though_the_tie_is_ruled_out() {
    needs!("python3");
    let desk = package("5000 70000\n", "no\n");
    let read = "import sys\ntext = sys.stdin.read()\na, b = map(int, text.split())\n";
    let valid = "assert text == f'{a} {b}\\n' and 0 < a < 10**6 and 0 < b < 10**6\n\
        assert a + 51234 != b\nsys.exit(42)\n";
    let reaches = |far| format!("{read}print('yes' if a + {far} >= b else 'no')\n");
    desk.write("p/input_validators/v.py", format!("{read}{valid}"))
        .write("p/submissions/accepted/a.py", reaches(51234))
        .write("long.py", reaches(51235));
    assert_eq!(finding(&desk, "stress p long.py --cases 1300")["actual"], "yes\n");
}

#[test]
fn a_suite_does_without_inputs_that_only_the_validator_allows() {
    needs!("python3");
    let desk = summing();
    let picky =
        "input()\na = list(map(int, input().split()))\nassert max(a) < 9999\nprint(sum(a))\n";
    desk.write("p/submissions/accepted/z.py", picky)
        .write("p/submissions/wrong_answer/set.py", SUM_OF_SET);
    let built = desk.run("build p --out suite --seed 1 --json").exits(1).json();
    assert_eq!((&built["written"], &built["survivors"]), (&true.into(), &serde_json::json!([])));
    assert_eq!(built["left_out"][0]["program"], "accepted/z.py");
    desk.run("audit p suite --no-mutants").exits(0);
}

#[test]
fn an_answer_file_may_hold_more_than_an_output_does() {
    needs!("python3");
    let desk = summing();
    let checker = "import sys\nanswer, proof = open(sys.argv[2]).read().split()\n\
        sys.exit(42 if sys.stdin.read().split() == [answer] else 43)\n";
    desk.write("p/problem.yaml", "name: P\nvalidation: custom\nlimits:\n  time_limit: 2\n")
        .write("p/output_validators/check.py", checker)
        .write("p/data/sample/1.ans", "16 proof\n")
        .write("p/submissions/wrong_answer/zero.py", "print(0)\n");
    let audit = desk.run("audit p p/data --no-mutants --json").exits(0).json();
    assert_eq!(audit["programs"][1]["verdicts"][0], "wrong answer", "{audit}");
}

#[test]
fn a_suite_never_has_the_answers_of_an_accepted_program_that_is_outvoted() {
    needs!("python3");
    let desk = summing();
    desk.write("p/input.spec", "n: 1..9\na[n]: 1..9\n")
        .write("p/submissions/accepted/a.py", SUM_OF_SET);
    desk.run("build p --out suite --most-tests 9").exits(2).says("no majority");
    desk.write("p/submissions/accepted/z.py", SUM);
    let built = desk.run("build p --out suite --most-tests 9 --json").exits(1).json();
    assert_eq!(
        (&built["written"], &built["failures"][0]["program"]),
        (&false.into(), &"accepted/a.py".into())
    );
    assert_eq!(built["failures"].as_array().unwrap().len(), 1);
}

#[test]
fn an_estimated_limit_grows_on_an_input_that_the_jury_finds_hard() {
    needs!("python3");
    let desk = summing();
    let taking = |seconds| {
        format!(
            "import time\ninput()\na = list(map(int, input().split()))\n\
            while a == [313, 37] and time.process_time() < {seconds}: pass\nprint(sum(a))\n"
        )
    };
    desk.write("p/problem.yaml", "name: P\n")
        .write("p/submissions/accepted/sum.py", taking(0.6))
        .write("p/submissions/time_limit_exceeded/a.py", taking(1.3))
        .write("p/submissions/time_limit_exceeded/b.py", taking(99.0))
        .write("hard/1.in", "2\n313 37\n");
    let audit = desk.run("audit p hard --no-mutants --json").exits(1).json();
    let verdicts = [1, 2].map(|place| &audit["programs"][place]["verdicts"][0]);
    assert_eq!(verdicts, ["passed", "time limit"], "{audit}");
}

#[test]
fn slowest_and_show_go_by_a_derived_time_limit() {
    needs!("python3");
    let desk = summing();
    assert_eq!(desk.run("show p --json").exits(0).json()["time_limit_derived"], false);
    desk.write("p/problem.yaml", "name: P\n")
        .write("slow.py", "import time\nwhile time.process_time() < 1.6: pass\n");
    let found = desk.run("slowest p slow.py --cases 1 --json").exits(1).json();
    assert_eq!(found["verdict"], "time limit");
    desk.run("show p").exits(0).says("Time: from the accepted programs' times.");
    assert_eq!(desk.run("show p --json").exits(0).json()["time_limit_derived"], true);
}
