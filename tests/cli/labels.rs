//! A test's name and reason are true of it, and a warning says whom it is about.

use serde_json::Value;

use crate::needs;
use crate::support::Desk;

/// Each test's group and input.
fn suite(desk: &Desk) -> Vec<(String, String)> {
    let manifest: Value = serde_json::from_str(&desk.read("suite/manifest.json")).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let tests = manifest["tests"].as_array().unwrap().iter();
    tests
        .map(|test| (text(&test["group"]), desk.read(&format!("suite/{}.in", text(&test["name"])))))
        .collect()
}

#[test]
fn a_stand_in_is_not_named_for_a_size_or_a_family() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/input.spec", "n: 2..5000\na[n]: 1..50\n")
        .write("p/solution.py", "print(input())\n");
    desk.write("p/validator.py", "input()\na = input().split()\nassert all(map(str.__ne__, a, a[1:])), 'neighbours are equal'\n");
    let ran = desk.run("build p --out suite --most-tests 20").exits(0);
    ran.says("all-equal")
        .says("neighbours are equal")
        .says("hardcase.toml")
        .never_says("of full size;");
    for (group, input) in suite(&desk) {
        let count: usize = input.lines().next().unwrap().parse().unwrap();
        assert!(!group.starts_with("all-"), "{group}");
        assert!(
            count >= 2500 || !["large", "one-biggest-case"].contains(&&*group),
            "{group}: {count}"
        );
    }
}

#[test]
fn a_generator_that_knows_no_sizes_gives_no_test_the_name_of_one() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/generator.py", "import sys\nprint(int(sys.argv[1]) % 100 + 1, 5)\n");
    std::fs::remove_file(desk.path("p/input.spec")).unwrap();
    desk.run("build p --out suite --most-tests 10").exits(0).never_says("full size");
    assert!(suite(&desk).iter().all(|(group, _)| ["sample", "random"].contains(&&**group)));
}

#[test]
fn a_family_that_makes_an_invalid_input_is_named() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/wide.py", "import sys\nprint(500, int(sys.argv[1]) % 100 + 1)\n");
    desk.write("p/hardcase.toml", "[families.too-wide]\ngenerator = 'wide.py'\n");
    for line in ["build p --out suite", "gen p --family too-wide", "stress p add.py --size max"] {
        desk.run(line).exits(2).says("in the family too-wide").says("`args`");
    }
}
