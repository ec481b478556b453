//! Constants, the plan of a suite, and what subtasks and programs may say of themselves.

use crate::needs;
use crate::support::{Desk, checkout};

fn groups(desk: &Desk) -> Vec<(String, String)> {
    let manifest: serde_json::Value =
        serde_json::from_str(&desk.read("p/tests/manifest.json")).unwrap();
    let tests = manifest["tests"].as_array().unwrap().iter();
    let input =
        |name: &serde_json::Value| desk.read(&format!("p/tests/{}.in", name.as_str().unwrap()));
    tests.map(|test| (test["group"].as_str().unwrap().to_owned(), input(&test["name"]))).collect()
}

const SUBTASKS: &str = r#"
[constants]
A = 1e3
[[subtasks]]
name = "low"
points = 30
constants = { A = 10 }
[[subtasks]]
name = "full"
points = 60
depends = ["low"]
[families.top]
generator = "echo.py"
args = "{A} 77"
subtasks = ["low"]
[families.big]
generator = "echo.py"
args = "999 78"
"#;

fn with_subtasks() -> Desk {
    let desk = Desk::adding();
    desk.write("p/input.spec", "a: 1..A, b: 1..100\n")
        .write("p/hardcase.toml", SUBTASKS)
        .write(
            "p/statement.md",
            "# Add\n\nHere a is at most {{A}}, and in one subtask {{low.A}}.\n",
        )
        .write("p/echo.py", "import sys\nprint(*sys.argv[1:])\n");
    desk
}

#[test]
fn a_constant_is_a_name_in_the_spec_and_its_mistakes_keep_their_place() {
    let desk = Desk::new();
    desk.write("hardcase.toml", "[constants]\nLONGEST = 3\nLOW = -5\n")
        .write("input.spec", "x: LOW..2*LONGEST\ns: /[A-Z]{LONGEST}LOW/\n");
    desk.feed("validate . -", "-5\nABCLOW\n").exits(0);
    desk.feed("validate input.spec -", "7\nABCLOW\n").exits(1).says("from -5 to 6");
    desk.write("input.spec", "x: LOW..LONGEST, y: 1..zz\n");
    assert_eq!(desk.run("gen . --json").exits(2).json()["column"], 24);
    desk.write("input.spec", "LOW: 1..9\n").run("gen .").exits(2).says("the name of a constant");
    desk.write("hardcase.toml", "[constants]\nN = \"many\"\n")
        .run("gen .")
        .exits(2)
        .says("must be a number");
}

#[test]
fn a_subtask_gives_its_constants_to_its_spec_and_its_families() {
    needs!("python3");
    let desk = with_subtasks();
    desk.run("build p --most-tests 6")
        .exits(0)
        .says("add up to 90")
        .never_says("refuses")
        .never_says("stands in");
    let tests = groups(&desk);
    let of = |group: &str| {
        Vec::from_iter(tests.iter().filter(|test| test.0 == group).map(|test| &*test.1))
    };
    assert_eq!((of("top"), of("big")), (vec!["10 77\n"], vec!["999 78\n"]));
    desk.feed("validate p - --subtask low", "11 1\n").exits(1);
    desk.run("export p --format dmoj --out out").exits(0);
    assert!(desk.read("out/sources/statement.md").contains("at most 1000, and in one subtask 10."));

    desk.write("p/hardcase.toml", SUBTASKS.replace("{A} 77", "11 77"));
    desk.run("build p").exits(0).says("the family top does not fit the subtask low");
}

#[test]
fn a_subtask_scores_only_with_those_that_it_depends_on() {
    needs!("python3");
    let desk = with_subtasks();
    desk.write(
        "p/partial/never_five.py",
        "a, b = map(int, input().split())\nprint(a + b + (a == 5))\n",
    )
    .write("t/1.in", "5 1\n")
    .write("t/2.in", "500 1\n")
    .write("p/hardcase.toml", SUBTASKS.replace("depends", "require = \"a > 10\"\ndepends"));
    let score =
        || desk.run("audit p t --no-mutants --json").json()["programs"][1]["score"].as_f64();
    assert_eq!(score(), Some(0.0));
    desk.write("p/hardcase.toml", SUBTASKS.replace("depends = [\"low\"]", "require = \"a > 10\""));
    assert_eq!(score(), Some(60.0));
    desk.write("p/hardcase.toml", SUBTASKS.replace("depends = [\"low\"]", "depends = [\"full\"]"));
    desk.run("show p").exits(2).says("no earlier subtask");
}

#[test]
fn a_suite_does_without_the_families_that_are_named() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/input.spec", "n: 1..50\na[n]: 1..99\n")
        .write("p/samples/1.in", "1\n2\n")
        .write("p/samples/1.ans", "1\n");
    let has_it = || groups(&desk).iter().any(|test| test.0 == "reversed");
    desk.run("build p").exits(0);
    assert!(has_it());
    desk.write("p/hardcase.toml", "[suite]\nwithout = [\"reversed\"]\n").run("build p").exits(0);
    assert!(!has_it());
    desk.run("gen p --family reversed").exits(0);
    desk.write("p/hardcase.toml", "[suite]\nwithout = [\"reverse\"]\n")
        .run("build p")
        .exits(2)
        .says("reversed");
}

#[test]
fn a_borderline_program_may_pass_or_time_out_and_nothing_else() {
    needs!("python3");
    let desk = Desk::adding();
    let add = "a, b = map(int, input().split())\nwhile a == 100 and SLOW: pass\nprint(a + b)\n";
    desk.write("p/hardcase.toml", "time-limit = 0.3\n")
        .write("p/borderline/quick.py", add.replace("SLOW", "False"))
        .write("p/borderline/slow.py", add.replace("SLOW", "True"));
    desk.run("build p --most-tests 5").exits(0);
    desk.run("audit p --no-mutants").exits(0).says("times out");
    desk.run("export p --format icpc --out icpc").exits(0).says("borderline/slow.py");
    desk.run("audit icpc --no-mutants").exits(0).says("times out");
    desk.write("p/borderline/wrong.py", "print(0)\n");
    desk.run("audit p --no-mutants").exits(1).says("FAILS");
    desk.run("test p").exits(1).says("wrong.py is borderline");
}

#[test]
fn dialogues_show_their_length_and_the_interactors_last_words() {
    needs!("python3");
    let desk = Desk::new();
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nfor turn in range(n):\n  print(turn, flush=True)\n  input()\n\
                      print(-1, flush=True)\nprint(f'took {n} turns', file=sys.stderr)\n";
    desk.write("p/input.spec", "n: 1..9\n")
        .write("p/interactor.py", interactor)
        .write("p/solution.py", "while input() != '-1': print('go', flush=True)\n")
        .write("p/samples/1.in", "2\n")
        .write("p/tests/1.in", "7\n");
    desk.run("run p/solution.py p/tests").exits(0).says("took 7 turns").says("at most 7 exchanges");
    let audit = desk.run("audit p --no-mutants --json").exits(0).json();
    assert_eq!(audit["programs"][0]["most_exchanges"], 7);
    desk.run("audit p --no-mutants").says("took 7 turns");
    desk.run(&format!("run {0}/solution.cpp {0}", checkout("examples/subarray")))
        .never_says("exchanges");
}

#[test]
fn a_checker_gets_a_constant_and_a_mistyped_one_is_not_exported() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/hardcase.toml", "[constants]\nMOST = 3\n")
        .write("p/limits.py", "MOST = {{MOST}}\n")
        .write(
            "p/checker.py",
            "import sys, limits\nsys.exit(int(open(sys.argv[2]).read()) > limits.MOST)\n",
        )
        .write("p/statement.md", "# Add\n\nAt most {{MOTS}}.\n");
    desk.run("run add.py p").exits(0);
    desk.write("p/hardcase.toml", "[constants]\nMOST = 2\n").run("run add.py p").exits(1);
    desk.write("p/hardcase.toml", "[constants]\nMOST = 200\n");
    desk.run("export p --format icpc --out out")
        .exits(2)
        .says("has {{MOTS}}, and hardcase.toml no");
    assert!(!desk.path("out").exists());
}

#[test]
fn a_convex_polygon_reaches_the_limits_of_its_corners() {
    let desk = Desk::new();
    desk.write(
        "a.spec",
        "n: 3..50\nrepeat n { x: -1e6..1e6, y: -1e6..1e6 }\nrequire convex(x, y)\n",
    );
    let made = (0..12).map(|seed| desk.run(&format!("gen a.spec --size max --seed {seed}")).stdout);
    let made = String::from_iter(made);
    assert!(made.contains("\n-1000000 ") && made.contains("\n1000000 "));
    desk.run("gen a.spec --family all-largest").says("line 3: `convex(x, y)` rules out");
}
