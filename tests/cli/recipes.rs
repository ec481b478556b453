//! A suite has one home, and its manifest is enough to make it again.

use std::collections::BTreeMap;

use crate::needs;
use crate::support::Desk;

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";

fn summing(desk: &Desk, name: &str) {
    desk.write(&format!("{name}/input.spec"), "n: 1..5000\na[n]: 1..1e6\n")
        .write(&format!("{name}/solution.py"), SUM)
        .write(&format!("{name}/wrong/first.py"), "input()\nprint(input().split()[0])\n")
        .write(&format!("{name}/samples/1.in"), "2\n1 2\n")
        .write(&format!("{name}/samples/1.ans"), "3\n");
}

fn files(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let names = desk
        .path(folder)
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), desk.read(&format!("{folder}/{name}")))).collect()
}

fn built() -> Desk {
    let desk = Desk::new();
    summing(&desk, "p");
    desk.run("build p --most-tests 6 --seed 3").exits(0).says("to p/tests");
    desk
}

/// Leaves what git would have.
fn check_out(desk: &Desk) {
    let ignored = desk.read("p/tests/.gitignore");
    let names = Vec::from_iter(ignored.lines().filter(|line| line.starts_with('/')));
    assert!(!names.is_empty());
    names
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path(&format!("p/tests{name}"))).unwrap());
}

#[test]
fn a_build_with_nothing_changed_does_nothing() {
    needs!("python3");
    let desk = built();
    let before = files(&desk, "p/tests");
    desk.write("p/input.spec", "n: 1..5000\r\na[n]: 1..1e6\r\n");
    desk.run_after("cd p &&", "build .")
        .exits(0)
        .says("nothing has changed: tests has its 6 tests");
    desk.run("build p --force").exits(0).says("wrote 6 tests").says("seed 3");
    assert_eq!(files(&desk, "p/tests"), before);
    desk.write("p/solution.py", "from helper import *\n").write("p/helper.py", SUM);
    desk.run("build p").exits(0).says("wrote 6 tests");
    desk.write("p/helper.py", SUM.replace("sum", "1 + sum"));
    desk.run("build p").never_says("nothing has changed");
}

#[test]
fn every_command_makes_the_files_again_from_a_checkout() {
    needs!("python3");
    let desk = built();
    let before = files(&desk, "p/tests");
    for line in ["build p", "audit p --no-mutants", "test p", "export p --format cms --out cms"] {
        check_out(&desk);
        desk.run(line).exits(0);
        assert_eq!(files(&desk, "p/tests"), before, "{line}");
    }
    assert_eq!(desk.path("cms/input").read_dir().unwrap().count(), 6);
}

#[test]
fn another_release_is_named_and_replaces_nothing_unasked() {
    needs!("python3");
    let desk = built();
    check_out(&desk);
    let mut manifest: serde_json::Value =
        serde_json::from_str(&desk.read("p/tests/manifest.json")).unwrap();
    manifest["build"]["release"] = "0.0.7".into();
    manifest["tests"][5]["sha256"] = "0".repeat(64).into();
    desk.write("p/tests/manifest.json", manifest.to_string());
    let before = files(&desk, "p/tests");
    desk.run("build p").exits(2).says("hardcase 0.0.7 made it").says("other bytes");
    desk.run("build p --seed 4").exits(2).says("hardcase 0.0.7 made the suite");
    assert_eq!(files(&desk, "p/tests"), before);
    desk.run("build p --force").exits(0).says("wrote 6 tests");
}

#[test]
fn adding_a_test_renames_no_other() {
    needs!("python3");
    let desk = built();
    let mut before = files(&desk, "p/tests");
    before.retain(|name, _| name.ends_with(".in"));
    desk.write("p/regressions/tiny.in", "1\n7\n").run("build p --most-tests 7").exits(0);
    let after = files(&desk, "p/tests");
    assert!(before.iter().all(|(name, text)| after.get(name) == Some(text)), "{:?}", after.keys());
    assert_eq!(after["07-regression.in"], "1\n7\n");
}

#[test]
fn a_contests_suites_serve_every_command_wherever_they_lie() {
    needs!("python3");
    let desk = Desk::new();
    ["c/one", "c/two"].iter().for_each(|name| summing(&desk, name));
    desk.run("build c --out suites --most-tests 3").exits(0);
    desk.run("audit c suites --no-mutants").exits(0);
    assert_eq!(
        desk.run("audit c/one --suite suites --no-mutants --json").json()["columns"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    desk.write(
        "c/two/wrong/rare.py",
        SUM.replace("print(", "a = input()\nprint((a == '5 5') + ")
            .replace("int, input()", "int, a"),
    );
    desk.run("test c --suite suites")
        .exits(1)
        .says("rare.py is wrong")
        .says("it passes every test");
    desk.run("report c --suite suites --out page.html").exits(0);
    let page = desk.read("page.html");
    assert!(
        page.contains("wrong/rare.py survives")
            && page.contains("the problem has changed since the suite was built"),
        "{page}"
    );
    desk.write("c/one/input.spec", "n: 1..6000\na[n]: 1..1e6\n")
        .run("report --out page.html")
        .exits(0);
    assert_eq!(desk.read("page.html").matches("have changed since this audit").count(), 1);
}

#[test]
fn a_suite_of_other_rules_is_not_shipped_unasked() {
    needs!("python3");
    let desk = built();
    desk.write("p/input.spec", "n: 1..9000\na[n]: 1..1e6\n");
    desk.run("export p --format cms --out cms").exits(2).says("run `hardcase build`");
}
