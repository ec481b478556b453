//! A package means to hardcase what it means to its judge, by rules taken from the judges' own code.

use serde_json::{Value, json};

use crate::needs;
use crate::support::Desk;

const ADD: &str = "print(sum(map(int, input().split())))\n";

/// With the tests `1 2` and `2 2` in `folder`, and a right program.
fn with_tests(folder: &str) -> Desk {
    let desk = Desk::new();
    desk.write("add.py", ADD);
    for number in [1, 2] {
        desk.write(&format!("{folder}/{number}.in"), format!("{number} 2\n"))
            .write(&format!("{folder}/{number}.out"), format!("{}\n", number + 2));
    }
    desk
}

/// The exit status of `check`, for the answer `3 4` and `5` on two lines.
fn verdicts(desk: &Desk, problem: &str, outputs: &[&str]) -> Vec<i32> {
    desk.write("in", "1 2\n").write("answer", "3 4\n5\n");
    let check = |output| {
        desk.write("out", output).run(&format!("check {problem} in out --answer answer")).code
    };
    outputs.iter().map(check).collect()
}

/// Of a program that fails only where the first number is `fails_on`.
fn score(desk: &Desk, problem: &str, fails_on: u32) -> Value {
    desk.write(
        "part.py",
        format!("a, b = map(int, input().split())\nprint(a + b + (a == {fails_on}))\n"),
    );
    let audit = desk
        .run(&format!("audit {problem} --solution add.py --against part.py --no-mutants --json"))
        .json();
    audit["programs"].as_array().unwrap().last().unwrap()["score"].clone()
}

#[test]
fn each_judges_own_comparison_is_read_and_goes_along() {
    needs!("python3", "g++");
    let desk = with_tests("d");
    desk.write("d/init.yml", "test_cases: [{in: 1.in, out: 1.out}]\n")
        .write("h/testdata/config.yaml", "time: 1s\n")
        .write("c/task.yaml", "name: add\nn_input: 0\ninfile: ''\noutfile: ''\n");
    let outputs = ["3 4 \n5\n\n", "3  4\n5", "3 4\n\n5\n", "3\n4\n5\n"];
    assert_eq!(verdicts(&desk, "h", &outputs), [0, 1, 1, 1]);
    assert_eq!(verdicts(&desk, "c", &outputs), [0, 0, 1, 1]);
    assert_eq!(verdicts(&desk, "d", &outputs), [0, 0, 0, 1]);
    for format in ["hydro", "kattis"] {
        desk.run(&format!("export d --solution add.py --format {format} --out {format}")).exits(0);
        assert_eq!(verdicts(&desk, format, &outputs), [0, 0, 0, 1], "{format}");
    }
}

#[test]
fn dmoj_has_pretests_usual_points_and_batches_by_name() {
    needs!("python3");
    let desk = with_tests("d");
    desk.write("d/init.yml", "test_cases: [{in: 1.in, out: 1.out}, {in: 2.in, out: 2.out}]\n");
    assert_eq!(score(&desk, "d", 1), 1.0);
    desk.write("d/init.yml", "pretest_test_cases: [{in: 1.in, out: 1.out}]\ntest_cases: [{in: 2.in, out: 2.out, points: 7}]\n");
    assert_eq!([score(&desk, "d", 1), score(&desk, "d", 9)], [0.0, 7.0]);
    for format in ["dmoj", "cms", "hydro", "icpc"] {
        desk.run(&format!("export d --solution add.py --format {format} --out {format}")).exits(0);
        assert_eq!([score(&desk, format, 1), score(&desk, format, 9)], [0.0, 7.0], "{format}");
    }
    for (name, first) in [("a.1.1", 1), ("a.1.2", 2), ("a.2.1", 3)] {
        desk.write(&format!("z/{name}.in"), format!("{first} 0\n"))
            .write(&format!("z/{name}.out"), format!("{first}\n"));
    }
    desk.run_program("python3", "-m zipfile -c d/all.zip z", b"").exits(0);
    desk.write("d/init.yml", "archive: all.zip\ntest_cases: {case_points: [10, 20]}\n");
    assert_eq!(score(&desk, "d", 2), 20.0);
}

#[test]
fn a_bridged_checker_gets_its_arguments_in_its_own_order() {
    needs!("python3");
    let desk = with_tests("d");
    let init = "test_cases: [{in: 1.in, out: 1.out}]\nchecker:\n  name: bridged\n  args: {files: longer.py, lang: PY3, args_format_string: 'ORDER'}\n";
    desk.write("d/longer.py", "import sys\nanswer, output = (len(open(path).read()) for path in sys.argv[1:])\nsys.exit(output < answer)\n")
        .write("d/init.yml", init.replace("ORDER", "{answer_file} {output_file}"));
    let outputs = ["1", "1234567890"];
    assert_eq!(verdicts(&desk, "d", &outputs), [1, 0]);
    desk.run("export d --solution add.py --format icpc --out k").exits(0);
    assert_eq!(verdicts(&desk, "k", &outputs), [1, 0]);
    desk.write("d/init.yml", init.replace("ORDER", "--strict {output_file}"));
    desk.run("show d").exits(2).says("`--strict` in its `args_format_string`");
}

#[test]
fn hydro_finds_subtasks_by_name_and_shares_its_hundred_in_whole_points() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("add.py", ADD)
        .write("h/problem.yaml", "title: Add\n")
        .write("g/problem.yaml", "title: Add\n");
    for (first, name) in (1..).zip(["t1-1", "t1-2", "t2-1"]) {
        for stem in [format!("h/testdata/{name}"), format!("g/testdata/a{first}")] {
            desk.write(&format!("{stem}.in"), format!("{first} 0\n"))
                .write(&format!("{stem}.out"), format!("{first}\n"));
        }
    }
    assert_eq!(
        [score(&desk, "h", 1), score(&desk, "g", 1), score(&desk, "g", 3)],
        [50.0, 67.0, 66.0]
    );
}

#[test]
fn hydro_has_limits_for_subtasks_stock_checkers_and_verdicts_in_words() {
    needs!("python3");
    let desk = with_tests("h/testdata");
    let config = "subtasks:\n- {time: 5s, cases: [{input: 1.in, output: 1.out}]}\n- {cases: [{input: 2.in, output: 2.out, memory: 1g}]}\n";
    desk.write("h/testdata/config.yaml", config);
    desk.run("export h --solution add.py --format hydro --out again")
        .exits(0)
        .says("5 s and 1024 MiB")
        .says("`memoryMax` to 1024m");
    desk.write("h/testdata/config.yaml", "checker_type: testlib\nchecker: rcmp4\n");
    assert_eq!(verdicts(&desk, "h", &["3.00001\n4 5", "3.1 4 5"]), [0, 1]);
    desk.write("h/testdata/config.yaml", "checker_type: testlib\nchecker: echo.py\n")
        .write("h/testdata/echo.py", "import sys\nsys.stderr.write(open(sys.argv[2]).read())\n");
    assert_eq!(
        verdicts(&desk, "h", &["ok fine", "wrong answer no", "", "points 50 half"]),
        [0, 1, 1, 1]
    );
}

#[test]
fn cms_groups_name_their_tests_by_count_by_pattern_or_by_list() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("add.py", ADD);
    for number in 0..3 {
        desk.write(&format!("c/input/input{number}.txt"), format!("{number} 0\n"))
            .write(&format!("c/output/output{number}.txt"), format!("{number}\n"));
    }
    for parameters in [
        "[[10, 2], [5, 1]]",
        r"[[10, '\d\d[01]'], [5, '.*2']]",
        "[[10, ['000', '001']], [5, ['002']]]",
    ] {
        let task = format!(
            "nome: Add\nn_input: 3\ninfile: ''\noutfile: ''\nscore_type: GroupMin\nscore_type_parameters: {parameters}\n"
        );
        assert_eq!(score(desk.write("c/task.yaml", task), "c", 1), 5.0, "{parameters}");
    }
}

#[test]
fn a_key_that_is_not_followed_is_named_and_goes_along_to_its_own_format() {
    needs!("python3");
    let desk = with_tests("d");
    desk.write(
        "d/init.yml",
        "hints: [unicode]\nnovel: 1\ntest_cases: [{in: 1.in, out: 1.out, weight: 2}]\n",
    );
    let same = desk.run("export d --solution add.py --format dmoj --out again").exits(0);
    same.says("does not follow `novel`, `test_cases.weight`")
        .says("no place in the package: `test_cases.weight`")
        .never_says("hints");
    assert!(desk.read("again/init.yml").contains("unicode"));
    desk.run("export d --solution add.py --format polygon --out other")
        .exits(0)
        .says("`hints` of init.yml");
    let xml = desk.read("other/problem.xml");
    desk.write("other/problem.xml", xml.replace("<judging", "<judging novel='1'"));
    desk.run("solve other d/1.in").exits(0).says("does not follow `judging.novel` in");
    desk.write("k/problem.yaml", "novel: 1\n").write("k/data/secret/testdata.yaml", "other: 1\n");
    desk.run("solve k d/1.in --solution add.py")
        .says("`novel` in k/problem.yaml")
        .says("`other` in k/data/secret");
    desk.write("d/init.yml", "test_cases: [{in: 1.in, points: many}]\n");
    desk.run("show d").exits(2).says("cannot use `test_cases.points` in d/init.yml");
}

#[test]
fn polygon_points_may_be_percentages() {
    needs!("python3");
    let desk = Desk::new();
    let xml = r#"<problem><judging treat-points-from-checker-as-percent="true"><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit><input-path-pattern>%d</input-path-pattern>
        <answer-path-pattern>%d.a</answer-path-pattern><tests><test points="200"/></tests></testset></judging>
        <assets><checker><source path="check.py"/></checker></assets></problem>"#;
    let checker = "import sys\nif open(sys.argv[2]).read() != '3\\n':\n    sys.stderr.write('points 1 near')\n    sys.exit(7)\n";
    desk.write("p/problem.xml", xml)
        .write("p/1", "1 2\n")
        .write("p/1.a", "3\n")
        .write("p/check.py", checker)
        .write("add.py", ADD);
    assert_eq!(score(&desk, "p", 1), 2.0);
    for format in ["polygon", "kattis", "dmoj"] {
        desk.run(&format!("export p --solution add.py --format {format} --out {format}")).exits(0);
        assert_eq!(score(&desk, format, 1), json!(2.0), "{format}");
    }
}

#[test]
fn domjudge_needs_only_its_ini() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/domjudge-problem.ini", "name = 'Two'\ntimelimit='7'\ncolor = red\n")
        .write("p/data/secret/1.in", "1 2\n")
        .write("p/submissions/accepted/add.py", ADD);
    desk.run("export p --format icpc --out k").exits(0).says("`color` of domjudge-problem.ini");
    let settings = desk.read("k/problem.yaml");
    assert!(settings.contains("time_limit: 7") && settings.contains("'Two'"), "{settings}");
}

#[test]
fn the_first_releases_stock_checker_is_still_a_comparison() {
    let desk = with_tests("h/testdata");
    desk.write("h/testdata/config.yaml", "checker_type: testlib\nchecker: checker.cpp\n")
        .write("h/testdata/checker.cpp", include_str!("../release/exported/tokens.cpp"));
    assert_eq!(verdicts(&desk, "h", &["3.00001\n4 5", "3.1 4 5"]), [0, 1]);
}
