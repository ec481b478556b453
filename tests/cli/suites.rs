//! `slowest`, `stress --guided`, `build` and `audit`.

use serde_json::Value;

use crate::needs;
use crate::support::{Desk, checkout};

/// The answer is the greatest value.
fn problem() -> Desk {
    let desk = Desk::new();
    let reading = "input()\nvalues = list(map(int, input().split()))\n";
    desk.write("p/input.spec", "n: 1..50\na[n]: -99..99\n")
        .write(
            "p/solution.py",
            format!(
                "{reading}best = values[0]\nfor i in range(1, \
            len(values)):\n    if values[i] > best:\n        best = values[i]\nprint(best)\n"
            ),
        )
        .write("p/oracle.py", format!("{reading}print(max(values))\n"))
        .write("p/wrong/from_zero.py", format!("{reading}print(max(0, *values))\n"))
        .write(
            "p/slow/dawdles.py",
            format!(
                "{reading}while len(values) == 50: \
            pass\nprint(max(values))\n"
            ),
        )
        .write("p/samples/1.in", "2\r\n1 2")
        .write("p/tests/mine.in", "3\n7 7 7\n")
        .write("p/hardcase.toml", "time-limit = '300ms'\n")
        .write("rare.py", format!("{reading}print(max(values) + (values == [2, 1, 1]))\n"));
    desk
}

fn manifest(desk: &Desk, folder: &str) -> Vec<Value> {
    let manifest: Value =
        serde_json::from_str(&desk.read(&format!("{folder}/manifest.json"))).unwrap();
    assert_eq!(manifest["version"], 1);
    manifest["tests"].as_array().unwrap().clone()
}

#[test]
fn a_suite_is_valid_explained_and_strong() {
    needs!("python3");
    let desk = problem();
    desk.run("build p --out suite --most-tests 14").exits(0);
    let tests = manifest(&desk, "suite");
    assert_eq!(tests.len(), 14);
    assert_eq!([&tests[0]["origin"], &tests[1]["origin"]], ["samples/1.in", "tests/mine.in"]);
    for test in &tests {
        let path = format!("suite/{}.in", test["name"].as_str().unwrap());
        desk.run(&format!("validate p {path} --strict")).exits(0);
        assert_eq!(test["sha256"], hardcase_disk::sha256(desk.read(&path).as_bytes()));
        assert!(test["answered_by"] == "oracle" && test["why"][0].is_string(), "{test}");
    }
    let audit = desk.run("audit p suite --no-mutants --json").exits(0).json();
    assert_eq!(audit["unreached"], Value::Array(Vec::new()));
}

#[test]
fn a_killer_is_sought_once_and_then_kept() {
    needs!("python3");
    let desk = problem();
    desk.write("p/input.spec", "n: 1..3\na[n]: 1..7\n");
    std::fs::remove_dir_all(desk.path("p/slow"))
        .and(std::fs::remove_dir_all(desk.path("p/wrong")))
        .unwrap();
    desk.run("build p --out suite --against rare.py --time 60s").exits(0);
    let first = manifest(&desk, "suite");
    let killer = first.iter().find(|test| test["group"] == "killer").unwrap();
    assert_eq!(desk.read(&format!("suite/{}.in", killer["name"].as_str().unwrap())), "3\n2 1 1\n");
    desk.run("build p --out suite --against rare.py --time 1ms").exits(0);
    assert_eq!(manifest(&desk, "suite"), first);
    desk.run("build p --out other --against p/oracle.py --time 1ms").exits(1).says("survives");
}

#[test]
fn a_build_keeps_to_its_own_files_and_writes_nothing_if_a_right_program_fails() {
    needs!("python3");
    let desk = problem();
    desk.write("suite/notes.txt", "mine").write("suite/01-sample.in", "mine");
    desk.run("build p --out suite --most-tests 8")
        .exits(2)
        .says("01-sample.in is not a file that hardcase wrote");
    assert_eq!(std::fs::read_dir(desk.path("suite")).unwrap().count(), 2);
    std::fs::remove_file(desk.path("suite/01-sample.in")).unwrap();
    desk.run("build p --out suite --most-tests 8").exits(0);
    desk.run("build p --out suite --most-tests 6").exits(0);
    assert_eq!(std::fs::read_dir(desk.path("suite")).unwrap().count(), 2 * 6 + 2);
    assert_eq!(desk.read("suite/notes.txt"), "mine");

    let before = manifest(&desk, "suite");
    desk.write("p/right/not_really.py", "print(0)\n");
    desk.run("build p --out suite")
        .exits(1)
        .says("right/not_really.py should pass")
        .says("nothing was written");
    assert_eq!(manifest(&desk, "suite"), before);
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    needs!("python3");
    let desk = problem();
    let digest = |folder: &str| {
        let hashes = manifest(&desk, folder)
            .into_iter()
            .map(|test| format!("{}{}", test["sha256"], test["answer_sha256"]));
        hardcase_disk::sha256(String::from_iter(hashes).as_bytes())[..16].to_owned()
    };
    desk.run("build p --out one --jobs 1").exits(0);
    desk.run("build p --out two --jobs 3").exits(0);
    assert_eq!([digest("one"), digest("two")], ["252b7b503c67092e"; 2]);
    let families =
        [("invasion", "huge-hubs"), ("polygon", "spiral"), ("mortgage", "deciding-payment")];
    let inputs = families.map(|(name, family)| {
        desk.run(&format!("gen {name} --family {family} --size medium")).exits(0).stdout
    });
    assert_eq!(&hardcase_disk::sha256(inputs.concat().as_bytes())[..16], "7e1a8d09ebe0c4ea");
}

#[test]
fn an_audit_reports_all_that_is_weak_in_a_folder_of_any_naming() {
    needs!("python3");
    let desk = problem();
    for (name, text) in [
        ("a.in", "\u{FEFF}2\r\n5 1\r\n"),
        ("a.out", "5\r\n"),
        ("deep/er/01", "1\n9\n"),
        ("deep/er/01.a", "8\n"),
        ("bad.in", "1\n100\n"),
        ("input/input7.txt", "2\n5 1\n"),
        ("output/output7.txt", "5\n"),
        ("README.md", "hello"),
    ] {
        desk.write(&format!("weak/{name}"), text);
    }
    let ran = desk
        .run("audit p weak")
        .exits(1)
        .says("bad.in: invalid: line 2")
        .says("deep/er/01: wrong answer file");
    let ran = ran
        .says("input/input7.txt: a duplicate of a.in")
        .says("n is never 50: its greatest is 2")
        .says("a is never -99");
    let ran = ran
        .says("2 of 2 wrong and slow programs survive 4 tests (2 run)")
        .says("slow/dawdles.py needs only");
    ran.says("-        best = values[i]\n+        pass\n  killed by:\n  | 2\n  | 0 1\n");
    desk.run("audit p p/wrong").exits(2).says("there are no tests");
}

#[test]
fn cpp_mutants_are_killed_on_request() {
    needs!("g++");
    let desk = Desk::new();
    let solution = "#include <cstdio>\nint main() \
        { int n; scanf(\"%d\", &n); if (n >= 3) n *= 2; printf(\"%d\\n\", n); }\n";
    desk.write("p/input.spec", "n: 0..9\n").write("p/solution.cpp", solution);
    assert_eq!(
        desk.run("build p --out plain --json").exits(0).json()["mutants"],
        Value::Array(Vec::new())
    );
    desk.run("build p --out suite --mutants --time 1s").exits(0);
    let audit = desk.run("audit p suite --time 1s --json").exits(0).json();
    let mutants = audit["mutants"].as_array().unwrap();
    assert!(mutants.iter().all(|it| it["killer"].is_null()), "{audit}");
    assert!(
        mutants
            .iter()
            .any(|it| it["killed"] == true && it["diff"].as_str().unwrap().contains("n > 3"))
    );
}

#[test]
fn slowest_counts_blocks_without_noise_and_beats_uniform_inputs() {
    needs!("g++");
    let desk = Desk::new();
    desk.write("input.spec", "n: 1..3000\na[n]: 1..1e9\n");
    let search = |flags: &str| {
        let line = format!(
            "slowest input.spec {} --seed 1 --cases 60 --json {flags}",
            checkout("bench/search/quicksort.cpp")
        );
        desk.run(&line).exits(0).json()["cost"].as_u64().unwrap()
    };
    let cost = search("--save slow.in --jobs 1");
    assert_eq!(search("--jobs 3"), cost);
    assert!(cost > 10 * search("--uniform"));
    desk.run("validate input.spec slow.in --strict").exits(0);
}

#[test]
fn slowest_says_that_a_count_was_cut_off_though_the_plain_build_is_in_time() {
    needs!("gcc");
    // The plain build folds the loop away.
    let folds = r#"#include <stdio.h>
        int main(void) {
            long n, sum = 0;
            scanf("%ld", &n);
            for (long i = 0; i < n; i++) sum += 3;
            printf("%ld\n", sum);
        }"#;
    let desk = Desk::new();
    desk.write("long.spec", "n: 1e9\n").write("short.spec", "n: 9\n").write("a.c", folds);
    for (spec, is_cut_off) in [("long", true), ("short", false)] {
        let line = format!("slowest {spec}.spec a.c --cases 1 --time-limit 100ms --json");
        assert_eq!(desk.run(&line).exits(0).json()["cut_off"], is_cut_off);
    }
}

#[test]
fn slowest_stops_at_the_time_limit_in_any_language() {
    needs!("python3");
    let desk = problem();
    let found = desk.run("slowest p p/slow/dawdles.py --json").exits(1).json();
    assert_eq!([&found["unit"], &found["verdict"]], ["seconds", "time limit"]);
    assert!(desk.read(found["saved"].as_str().unwrap()).starts_with("50\n"));
}

#[test]
fn feedback_finds_a_bug_that_as_many_plain_inputs_miss() {
    needs!("g++");
    let file = |name: &str| checkout(&format!("bench/search/comments/{name}"));
    let line = format!(
        "stress {} {} --oracle {} --seed 2 --cases 12000",
        file("input.spec"),
        file("wrong/forgets_a_dash.cpp"),
        file("solution.cpp")
    );
    Desk::new().run(&format!("{line} --size small")).exits(0);
    for flag in ["", " --guided"] {
        Desk::new().run(&format!("{line}{flag}")).exits(1).says("| <!-----><\n");
    }
}

#[test]
fn slowest_scales_a_pattern_up_and_says_how_it_grew() {
    needs!("g++");
    let desk = Desk::new();
    let [spec, program] =
        ["texts.spec", "naive_search.cpp"].map(|name| checkout(&format!("bench/search/{name}")));
    let line = format!(
        "slowest {spec} {program} --no-families --seed 1 --cases 900 --time-limit 100ms --json"
    );
    let found = desk.run(&line).exits(1).json();
    assert!((1.8..2.2).contains(&found["growth"].as_f64().unwrap()) && found["family"].is_null());
    assert!(found["bytes"].as_u64() > Some(1_000_000));
}

#[test]
fn a_suite_holds_a_branch_of_the_solution_that_few_inputs_take() {
    needs!("gcc");
    let desk = Desk::new();
    let solution = r#"#include <stdio.h>
        int main() { int a, b; scanf("%d %d", &a, &b); if (a % 7 == 3 && b % 3 == 2) fputs("rare", stderr); puts("1"); }"#;
    desk.write("p/input.spec", "a: 0..99, b: 0..99\n").write("p/solution.c", solution);
    desk.run("build p --out tests --most-tests 12 --seed 1").exits(0);
    let takes_it = manifest(&desk, "tests").into_iter().any(|test| {
        let input = desk.read(&format!("tests/{}.in", test["name"].as_str().unwrap()));
        let [a, b] = [0, 1]
            .map(|place| input.split_whitespace().nth(place).unwrap().parse::<u32>().unwrap());
        a % 7 == 3 && b % 3 == 2
    });
    assert!(takes_it);
}
