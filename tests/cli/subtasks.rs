//! Subtasks, scores and partial points.

use serde_json::Value;

use crate::needs;
use crate::support::{Desk, checkout};

const SUBTASKS: &str = "[[subtasks]]\nname = \"small\"\npoints = 30\nrequire = \"a <= 10 and b <= 10\"\n\
    solved-by = [\"partial/low.c\"]\n[[subtasks]]\nname = \"all\"\npoints = 70\n";

fn adder(sum: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", {sum}); }}\n"
    )
}

fn adding() -> Desk {
    let desk = Desk::new();
    desk.write("p/input.spec", "a: 1..1000, b: 1..1000\n")
        .write("p/hardcase.toml", SUBTASKS)
        .write("p/solution.c", adder("a + b"))
        .write("p/partial/low.c", adder("a == 777 ? 0 : a % 900 + b"));
    desk
}

fn scores(audit: &Value) -> Vec<f64> {
    audit["programs"].as_array().unwrap().iter().map(|row| row["score"].as_f64().unwrap()).collect()
}

#[test]
fn a_subtask_narrows_each_command() {
    needs!("cc");
    let desk = adding();
    assert_eq!(desk.run("gen p --subtask small --family all-largest").exits(0).stdout, "10 10\n");
    desk.feed("validate p --subtask small", "11 1\n").exits(1);
    desk.feed("validate p", "11 1\n").exits(0);
    desk.run("stress p p/partial/low.c --subtask small --cases 200").exits(0);
    desk.run("stress p --seed 1").exits(1);
    desk.run("gen p --subtask smal").exits(2).says("`small`");
    desk.write("p/hardcase.toml", SUBTASKS.replace("a <=", "c <="));
    desk.run("gen p").exits(2).says("the subtask small");
}

#[test]
fn an_audit_fails_a_program_that_scores_more_or_less_than_it_should() {
    needs!("cc");
    let desk = adding();
    desk.run("build p --out suite --most-tests 6").exits(0);
    assert_eq!(
        scores(&desk.run("audit p suite --no-mutants --json").exits(0).json()),
        [100.0, 30.0]
    );
    desk.write("weak/1.in", "1 2\n").write("weak/2.in", "50 60\n");
    desk.run("audit p weak --no-mutants").exits(1).says("solves the subtask all, and should not");
    desk.write("p/partial/low.c", adder("a % 10 + b"));
    desk.run("audit p suite --no-mutants").exits(1).says("does not solve the subtask small");
    desk.run("test p").exits(1);
}

#[test]
fn partial_points_are_the_same_in_a_folder_and_in_both_of_its_packages() {
    needs!("cc", "python3");
    let desk = adding();
    desk.write("p/partial/low.c", adder("a + b + (a > 10)")).write(
        "p/checker.c",
        "#include <stdio.h>\nint main(int n, char **w) { int x = -9, y; fscanf(fopen(w[2], \"r\"), \"%d\", &x); \
         fscanf(fopen(w[3], \"r\"), \"%d\", &y); if (x != y + 1) return x != y; fputs(\"points 0.5 near\\n\", stderr); return 7; }\n",
    );
    desk.run("build p --out suite --most-tests 4").exits(0);
    assert_eq!(
        scores(&desk.run("audit p suite --no-mutants --json").exits(0).json()),
        [100.0, 65.0]
    );
    for format in ["kattis", "icpc"] {
        desk.run(&format!("export p --format {format} --out {format} --most-tests 4")).exits(0);
        let audit = desk.run(&format!("audit {format} --no-mutants --json")).exits(0).json();
        assert_eq!(scores(&audit), [100.0, 65.0], "{format}");
        desk.feed(&format!("validate {format} --subtask small"), "11 1\n").exits(1);
        desk.feed(&format!("validate {format} --subtask all"), "11 1\n").exits(0);
    }
    desk.run("export p --format domjudge --out p.zip").exits(2).says("only passes or fails");
}

/// The tests of `big` are all even, which `even.c` needs.
fn package(problem: &str, [file, small, big]: [&str; 3]) -> Desk {
    let desk = Desk::new();
    desk.write("k/problem.yaml", problem)
        .write("k/.timelimit", "1\n")
        .write(&format!("k/data/secret/small/{file}"), small)
        .write(&format!("k/data/secret/big/{file}"), big)
        .write("k/submissions/accepted/sum.c", adder("a + b"))
        .write("k/submissions/partially_accepted/even.c", adder("a / 2 * 2 + b"))
        .write(
            "k/input_validators/check.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **w) { int a, b, m = atoi(w[1]); char c; \
             return scanf(\"%d %d %c\", &a, &b, &c) == 2 && a > 0 && b > 0 && a <= m && b <= m ? 42 : 43; }\n",
        );
    for (name, a, b) in [
        ("small/1", 1, 2),
        ("small/2", 4, 9),
        ("big/1", 500, 3),
        ("big/2", 80, 900),
        ("big/3", 2, 77),
    ] {
        desk.write(&format!("k/data/secret/{name}.in"), format!("{a} {b}\n"));
        desk.write(&format!("k/data/secret/{name}.ans"), format!("{}\n", a + b));
    }
    desk
}

#[test]
fn a_legacy_package_is_graded_as_it_says_and_a_leak_is_found_with_no_spec() {
    needs!("cc");
    let group = |points, most| {
        format!("accept_score: {points}\ngrader_flags: min\ninput_validator_flags: '{most}'\n")
    };
    let desk = package("type: scoring\n", ["testdata.yaml", &group(30, 10), &group(70, 1000)]);
    desk.write(
        "k/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: accept_if_any_accepted\n",
    );
    assert_eq!(scores(&desk.run("audit k --no-mutants --json").exits(0).json()), [100.0, 70.0]);
    let leak = desk
        .run("stress k k/submissions/partially_accepted/even.c --subtask big --json")
        .exits(1)
        .json();
    assert_eq!(leak["findings"][0]["input"], "1 1\n");
    desk.write("a.c", adder("a > 10 ? 0 : a + b"));
    desk.run("stress k a.c --subtask small --cases 200").exits(0);
}

#[test]
fn a_later_package_has_prerequisites_and_expected_scores() {
    needs!("cc");
    let group = |points, most| format!("max_score: {points}\ninput_validator_args: ['{most}']\n");
    let problem = "problem_format_version: 2025-09\ntype: scoring\n";
    let desk = package(problem, ["test_group.yaml", &group(30, 10), &group(70, 1000)]);
    desk.write("k/submissions/submissions.yaml", "partially_accepted/*:\n  score: [20, 40]\n");
    desk.run("audit k --no-mutants").exits(1).says("scores 70, and should score 20 to 40");
    desk.write("k/submissions/partially_accepted/even.c", adder("a > 10 ? 0 : a + b"));
    assert_eq!(scores(&desk.run("audit k --no-mutants --json").exits(0).json()), [100.0, 30.0]);
    desk.write("k/data/secret/small/test_group.yaml", group(30, 10) + "require_pass: secret/big\n");
    assert_eq!(scores(&desk.run("audit k --no-mutants --json").exits(1).json()), [100.0, 0.0]);
}

#[test]
fn each_partial_program_of_the_example_solves_just_its_own_subtask() {
    needs!("g++", "python3");
    let (desk, problem) = (Desk::new(), checkout("examples/inversions"));
    desk.run(&format!("build {problem} --out suite --most-tests 3")).exits(0);
    let audit = desk.run(&format!("audit {problem} suite --no-mutants --json")).exits(0).json();
    assert_eq!(scores(&audit), [100.0, 30.0, 20.0]);
}
