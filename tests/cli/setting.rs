//! What a setter needs between a solution and a package.

use serde_json::{Value, json};

use crate::needs;
use crate::support::Desk;

fn names(desk: &Desk, folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(desk.path(folder))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(files.filter(|name| name.ends_with(".in")));
    names.sort();
    names
}

#[test]
fn a_built_suite_ships_as_it_is_and_is_missed_otherwise() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/tests/near_the.edge.in", "99 100\n")
        .write("rare.py", "a, b = map(int, input().split())\nprint(a + b + (a == 37))\n");
    desk.run("build p --out suite --against rare.py --most-tests 4 --time 60s").exits(0);
    assert!(names(&desk, "suite").contains(&"02-near_the.edge.in".to_owned()));
    desk.run("export p --format kattis --out plain --most-tests 4")
        .exits(0)
        .says("lacks a killer")
        .says("kills rare.py");
    let whole = desk.run("export p --format kattis --out whole --suite suite").exits(0);
    assert!(!whole.stderr.contains("killer"), "{}", whole.stderr);
    assert_eq!(
        [names(&desk, "whole/data/sample"), names(&desk, "whole/data/secret")].concat(),
        names(&desk, "suite")
    );
    desk.write("suite/02-near_the.edge.ans", "5\n");
    desk.run("export p --format kattis --out broken --suite suite")
        .exits(1)
        .says("nothing was written");
}

#[test]
fn a_family_gets_its_arguments_and_its_count() {
    needs!("python3");
    let desk = Desk::adding();
    let families = "[families.fifty]\ngenerator = 'generator.py'\nargs = '50 {seed} x'\ncount = 3\n\
        [families.sixty]\ngenerator = 'generator.py'\nargs = '60 1{seed} x'\ncount = 2\n";
    desk.write("p/hardcase.toml", families).write(
        "p/generator.py",
        "import sys\n_, a, seed, x = sys.argv\nassert x == 'x'\nprint(a, int(seed) % 97 + 1)\n",
    );
    desk.run("build p --out suite --most-tests 2").exits(0);
    let firsts = names(&desk, "suite")
        .into_iter()
        .map(|name| desk.read(&format!("suite/{name}"))[..2].to_owned());
    let mut firsts = Vec::from_iter(firsts);
    firsts.sort();
    assert_eq!(firsts, ["1 ", "50", "50", "50", "60", "60"]);
}

fn weaknesses(desk: &Desk) -> Vec<Value> {
    desk.run("audit p p/samples --no-mutants --json").exits(0).json()["weaknesses"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn weak_checkers_and_validators_are_shown_and_sound_ones_are_not() {
    needs!("python3");
    let desk = Desk::adding();
    let start = "import sys\nout, ans = (open(path).read().split() for path in sys.argv[2:4])\n";
    let strict = "import re, sys\nsys.exit(not re.fullmatch(r'\\d+ \\d+\\n', sys.stdin.read()))\n";
    desk.write("p/checker.py", format!("{start}sys.exit(out != ans)\n"))
        .write("p/validator.py", strict);
    assert_eq!(weaknesses(&desk), [(); 0].map(|()| json!(null)));
    for (check, words) in [
        ("sys.exit(out[:1] != ans)", "more text after the answer"),
        ("sys.exit(len(out) != 1 or int(out[0]) != int(ans[0]))", "crashes"),
        ("sys.exit(len(out) > 1 or any(a != b for a, b in zip(out, ans)))", "an empty output"),
    ] {
        desk.write("p/checker.py", format!("{start}{check}\n"));
        let [only] = &weaknesses(&desk)[..] else { panic!("{check}: {:?}", weaknesses(&desk)) };
        assert!(
            only["part"] == "checker" && only["reason"].as_str().unwrap().contains(words),
            "{only}"
        );
        assert_eq!(only["input"].as_str().unwrap().len(), 4);
    }
    desk.write("p/checker.py", format!("{start}sys.exit(out != ans)\n"))
        .write("p/validator.py", "a, b = map(int, input().split())\n");
    let reasons = Vec::from_iter(
        weaknesses(&desk).iter().map(|own| format!("{} {}", own["part"], own["reason"])),
    );
    assert!(
        matches!(&reasons[..], [one, other] if one.contains("trailing text") && other.contains("loose layout")),
        "{reasons:?}"
    );
}

#[test]
fn files_that_must_be_refused_are_checked_and_shipped() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/invalid_input/zero.in", "0 1\n")
        .write("p/invalid_output/off.in", "1 1\n")
        .write("p/invalid_output/off.out", "3\n");
    desk.run("export p --format icpc --out out --most-tests 2").exits(0);
    assert_eq!(
        ["invalid_input/zero.in", "invalid_output/off.ans"]
            .map(|name| desk.read(&format!("out/data/{name}"))),
        ["0 1\n", "2\n"]
    );
    desk.write("p/invalid_input/fine.in", "1 1\n").write("p/invalid_output/off.out", "2\n");
    desk.run("test p --time 1s")
        .exits(1)
        .says("fine.in should be invalid")
        .says("off.out should be refused");
}

#[test]
fn a_slow_program_is_timed_past_the_limit() {
    needs!("python3");
    let desk = Desk::adding();
    let busy = |seconds| {
        format!("import time\nwhile time.process_time() < {seconds}: pass\n{}", desk.read("add.py"))
    };
    desk.write("p/slow/a.py", busy(0.6)).write("p/hardcase.toml", "time-limit = 0.5\n");
    let audit = desk.run("audit p p/samples --no-mutants --json").exits(0).json();
    assert!(
        audit["slow_seconds"].as_f64() >= Some(0.6) && audit["slow_cut_off"] == false,
        "{audit}"
    );
    assert!(audit["proposed_time_limit"].as_f64().is_some_and(|limit| limit < 0.5), "{audit}");
    desk.run("export p --format icpc --out out --suite p/samples")
        .exits(0)
        .says("should need 1.5 times the time limit");
}

#[test]
fn a_contest_is_built_and_exported_problem_by_problem() {
    needs!("python3");
    let desk = Desk::adding();
    for name in ["a", "b"] {
        desk.write(&format!("round/{name}/input.spec"), desk.read("p/input.spec"))
            .write(&format!("round/{name}/solution.py"), desk.read("add.py"));
    }
    desk.write("round/broken/input.spec", "n: 5..1\n");
    let built = desk.run("build round --out suites --most-tests 3 --json").exits(2).json();
    assert_eq!(
        Value::from_iter(
            built["problems"].as_array().unwrap().iter().map(|own| own["result"].clone())
        ),
        json!(["ok", "ok", "error"])
    );
    desk.run("export round --format hydro --out packages --suite suites")
        .exits(2)
        .says("1 could not be checked");
    assert_eq!(names(&desk, "packages/b/testdata"), names(&desk, "suites/b"));
}
