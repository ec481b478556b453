//! `hack`: many submissions at once.

use serde_json::Value;

use crate::needs;
use crate::support::Desk;

/// Other systems cannot confine.
const HACK: &str = if cfg!(target_os = "linux") {
    "hack p s --cases 200"
} else {
    "hack p s --cases 200 --no-sandbox"
};

fn contest() -> Desk {
    let desk = Desk::adding();
    for (name, answer) in [
        ("ann/1.py", "a + b"),
        ("ann/old/2.py", "b + a"),
        ("bob.py", "sum([a, b])"),
        ("cat.py", "a - -b"),
        ("dan.py", "a * b"),
        ("eve.py", "(a + b) % 150"),
        ("fay.py", "min(a + b, 149)"),
        ("gus.py", "a +"),
    ] {
        desk.write(
            &format!("s/{name}"),
            format!("a, b = map(int, input().split())\nprint({answer})\n"),
        );
    }
    desk
}

#[track_caller]
fn assert_results(hacked: &Value) {
    let programs = hacked["programs"].as_array().unwrap();
    let results = Vec::from_iter(programs.iter().map(|own| own["result"].as_str().unwrap()));
    assert_eq!(results[..4], ["passes"; 4]);
    assert_eq!(results[4..], ["fails a stored test", "exposed", "exposed", "cannot be built"]);
    assert_eq!(hacked["tests"].as_array().unwrap().len(), 1);
    assert!(programs[5..7].iter().all(|own| own["test"] == hacked["tests"][0]));
}

#[test]
fn one_test_rejects_all_that_it_can_and_a_second_run_repeats_nothing() {
    needs!("python3");
    let desk = contest();
    assert_results(&desk.run(&format!("{HACK} --out o --json")).exits(1).json());
    desk.run("run s/eve.py o").exits(1);
    desk.run("run s/fay.py o").exits(1);
    desk.run("run s/bob.py o").exits(0);
    // What is stored stands for the search, so a record that is edited shows through.
    let folder = std::fs::read_dir(desk.path(".hardcase/hacks")).unwrap().next().unwrap().unwrap();
    for file in std::fs::read_dir(folder.path()).unwrap().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap();
        if text.contains("bob.py") {
            std::fs::write(file.path(), text.replace("passes", "cannot be built")).unwrap();
        }
    }
    desk.run(&format!("{HACK} --out o"))
        .exits(1)
        .says("2 of 8 submissions exposed, by 1 test in o")
        .says("2 could not be built");
}

#[test]
fn with_no_reference_a_clear_majority_is_one() {
    needs!("python3");
    let desk = contest();
    ["p/oracle.py", "p/solution.py"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    assert_results(&desk.run(&format!("{HACK} --out o --json")).exits(1).json());
    ["s/bob.py", "s/cat.py", "s/eve.py", "s/fay.py"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    desk.run(&format!("{HACK} --out o")).exits(2).says("3 different submissions");
}

#[test]
fn shards_are_merged_into_one_result() {
    needs!("python3");
    let desk = contest();
    for shard in 1..=2 {
        let line = format!("{HACK} --shard {shard}/2 --state state{shard} --out o{shard} --json");
        assert_eq!(desk.run(&line).exits(1).json()["programs"].as_array().unwrap().len(), 4);
    }
    let merged = desk.run("merge state1 state2 --json").exits(1).json();
    assert_eq!(merged["exposed"].as_array().unwrap().len(), 2);
    assert_results(&desk.run(&format!("{HACK} --out o --json")).exits(1).json());
}
