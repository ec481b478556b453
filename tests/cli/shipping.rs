//! What ships is what was checked, and an export loses nothing.

use crate::needs;
use crate::support::Desk;

#[test]
fn force_replaces_only_what_an_export_wrote_and_nobody_changed() {
    needs!("python3");
    let desk = Desk::adding();
    desk.run("build p --out suite --most-tests 3").exits(0);
    let export =
        |out: &str| desk.run(&format!("export p --suite suite --format dmoj --force --out {out}"));
    desk.write("theirs/init.yml", "test_cases: []\n");
    export("theirs").exits(2).says("init.yml");
    for _ in 0..2 {
        export("ours").exits(0);
    }
    desk.run_program("sh", "-c 'cd ours && sha256sum --check hardcase.sha256'", b"").exits(0);
    desk.write("ours/tests/01-sample.out", "4\n").write("ours/.git/HEAD", "");
    export("ours").exits(2).says(".git/HEAD, tests/01-sample.out");
    assert_eq!(desk.read("ours/tests/01-sample.out"), "4\n");

    let zip = || desk.run("export p --suite suite --format domjudge --force --out p.zip");
    for _ in 0..2 {
        zip().exits(0);
    }
    let add = "-c \"import zipfile; zipfile.ZipFile('p.zip', 'a').writestr('data/secret/mine.in', '1 1')\"";
    desk.run_program("python3", add, b"").exits(0);
    zip().exits(2).says("data/secret/mine.in");
}

#[test]
fn a_suite_that_the_problem_has_moved_on_from_is_noticed() {
    needs!("python3");
    let desk = Desk::adding();
    desk.run("build p --out p/tests --most-tests 6").exits(0);
    let export = || desk.run("export p --suite p/tests --format dmoj --force --out out");
    desk.write("p/input.spec", "# Two numbers.\na: 1..100,  b: 1..100\n");
    export().exits(0).never_says("stale");
    desk.write("p/input.spec", "a: 1..5000, b: 1..100\n");
    export().exits(0).says("has changed").says("a reaches only 100 of 5000");
    desk.write("p/input.spec", "a: 1..50, b: 1..100\n").run("test p").exits(1).says("is invalid");

    let differs = "a, b = map(int, input().split())\nprint(a + b - (a == 100))\n";
    desk.write("p/input.spec", "a: 1..100, b: 1..100\n")
        .write("p/solution.py", differs)
        .write("p/oracle.py", differs);
    desk.run("test p").exits(1).says(".ans is wrong");
}

#[test]
fn an_invalid_test_of_a_package_fails_its_test() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("k/problem.yaml", "name: Echo\n")
        .write("k/.timelimit", "2\n")
        .write("k/submissions/accepted/a.py", "print(input())\n");
    desk.write("k/input_validators/v.ctd", "INT(1, 9) NEWLINE\n");
    for (name, text) in [("sample/1", "1\n"), ("secret/big", "10\n")] {
        desk.write(&format!("k/data/{name}.in"), text).write(&format!("k/data/{name}.ans"), text);
    }
    desk.run("test k").exits(1).says("the secret tests are valid").says("big.in");
}

#[test]
fn an_own_test_ships_once() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/tests/edge/mine.in", "37  41 \r\n")
        .run("build p --out p/tests --most-tests 4")
        .exits(0);
    desk.run("audit p --no-mutants").exits(0).never_says("duplicate").never_says("no answer file");
    desk.run("export p --suite p/tests --format dmoj --out out").exits(0).says("with 4 tests");
}
