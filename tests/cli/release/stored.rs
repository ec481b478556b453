//! Problem folders, suites and state.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::desk;
use crate::needs;
use crate::support::{Desk, HARDCASE};

/// In `state/runs`.
const STORED_CASES: u64 = 8_156;

fn load(desk: &Desk, path: &str) -> Value {
    serde_json::from_str(&desk.read(path)).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn texts<'a>(list: &'a Value, field: &str) -> BTreeSet<&'a str> {
    items(list).map(|item| item[field].as_str().unwrap()).collect()
}

/// The paths of all files below `folder`, relative to it.
fn files(desk: &Desk, folder: &str) -> BTreeSet<String> {
    let found = desk.run_program("find", &format!("{folder} -type f"), b"").exits(0).stdout;
    found.lines().map(|path| path[folder.len() + 1..].to_owned()).collect()
}

/// Whether `new` has all that `old` has. Objects may have gained fields.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        // Reading and writing a float may change its last digit.
        _ if old.is_f64() => {
            (new.as_f64().zip(old.as_f64())).is_some_and(|(new, old)| (new - old).abs() < 1e-9)
        }
        _ => new == old,
    }
}

#[test]
fn every_setting_of_a_folder_takes_effect() {
    needs!("gcc");
    let desk = desk();
    desk.write("close", "7.0001\n").write("far", "7.1\n");
    let shown = json!({
        "name": "Sums",
        "time_limit_seconds": 3.0,
        "memory_limit_bytes": 128 << 20,
        "statement": desk.read("sums/statement.md"),
        "samples": [{ "input": "2\n3 4\n1 2\nab\n", "answer": "7\n" }],
    });
    for (line, fields) in [
        ("show sums", shown),
        ("gen sums --family equal --seed 1", json!({ "family": "equal" })),
        ("gen sums --family single --seed 1", json!({ "family": "single" })),
        ("check sums sums/samples/1.in close", json!({ "right": true })),
        ("check sums sums/samples/1.in far", json!({ "right": false })),
        ("check sums sums/samples/1.in far --checker accepts.c", json!({ "right": true })),
        ("stress sums sums/solution.c --cases 2", json!({ "bases": { "stored": 2 } })),
    ] {
        let printed = desk.run(&format!("{line} --json")).json();
        assert!(holds(&printed, &fields), "{line}: {printed}");
    }
    let families = &desk.run("show sums --json").json()["families"];
    assert!(texts(families, "defeats").is_superset(&["sets", "pairs"].into()));

    let edges = String::from_iter((2..=9).map(|leaf| format!("1 {leaf}\n")));
    desk.write("sums/tests/long.in", format!("9\n{}\n{edges}a\n", ["100"; 9].join(" ")));
    desk.write("sums/tests/great.in", "1\n901\na\n");
    desk.run("build sums --out built --most-tests 8").exits(0);
    let manifest = load(&desk, "built/manifest.json");
    let own = items(&manifest["tests"]).filter(|test| test["group"] == "own");
    let bases = Vec::from_iter(own.map(|test| &test["answered_by"]));
    assert_eq!(bases, ["solver", "solver", "oracle"], "the first two are past `oracle-reach`");

    desk.run("export sums --format icpc --out package --most-tests 8").exits(0);
    let yaml = desk.read("package/problem.yaml");
    for value in ["Ada Setter", "Spring Cup", "cc by-sa", "5f0c1f0e-7a55-4c1b-9d3e-2b6f8a4c7d10"] {
        assert!(yaml.contains(value), "{value} is not in:\n{yaml}");
    }
}

#[test]
fn a_rebuild_replaces_a_suite_and_reuses_its_killer() {
    needs!("gcc");
    let desk = desk();
    let (old, killer) = (load(&desk, "suite/manifest.json"), desk.read("suite/07-killer.in"));
    // The new test moves the others to new names, and a new seed would find another killer.
    desk.write("sums/tests/new.in", "1\n5\na\n").write("suite/notes.txt", "mine");
    desk.run("build sums --out suite --most-tests 9 --seed 5").exits(0);
    let new = load(&desk, "suite/manifest.json");
    let names = texts(&new["tests"], "name");
    let listed = names.iter().flat_map(|name| [format!("{name}.in"), format!("{name}.ans")]);
    let mut tests = files(&desk, "suite");
    tests.retain(|file| file.ends_with(".in") || file.ends_with(".ans"));
    assert_eq!(tests, listed.collect());
    assert!(!names.is_superset(&texts(&old["tests"], "name")));
    assert!(names.iter().any(|name| desk.read(&format!("suite/{name}.in")) == killer));
    assert_eq!(desk.read("suite/notes.txt"), "mine");
    for (new, old) in [(&new, &old), (&new["tests"][0], &old["tests"][0])] {
        assert!(old.as_object().unwrap().keys().all(|key| new.get(key).is_some()), "{new}");
    }
}

#[test]
fn an_audit_reads_a_suite() {
    needs!("gcc");
    let audit = desk().run("audit sums suite --no-mutants --json").exits(0).json();
    let test = json!({ "has_answer_file": true, "checked": true });
    assert!(holds(&audit["tests"], &vec![test; 8].into()), "{audit}");
    let programs = ["right/negates.c", "wrong/rare.c", "wrong/three.c"].into();
    assert!(texts(&audit["programs"], "program").is_superset(&programs), "{audit}");
}

#[test]
fn a_seed_still_builds_the_same_tests() {
    needs!("gcc");
    let desk = desk();
    desk.run("build seeds --out built").exits(0);
    let [old, new] =
        ["seeds", "built"].map(|folder| load(&desk, &format!("{folder}/manifest.json")));
    for test in items(&old["tests"]) {
        let hashes = json!({ "sha256": test["sha256"], "answer_sha256": test["answer_sha256"] });
        assert!(items(&new["tests"]).any(|new| holds(new, &hashes)), "{test}");
    }
}

#[test]
fn merging_loses_no_file_and_no_field() {
    let desk = desk();
    let merged = desk.run("merge .hardcase --state joined --json").exits(1).json();
    assert!(holds(&merged, &json!({ "cases": STORED_CASES, "runs": 1, "missing": [] })));
    for file in files(&desk, ".hardcase") {
        let [old, new] = [".hardcase", "joined"].map(|state| format!("{state}/{file}"));
        if !file.ends_with(".json") {
            assert_eq!(desk.read(&new), desk.read(&old));
            continue;
        }
        let mut old = load(&desk, &old);
        if let Some(saved) = old.get_mut("saved") {
            *saved = new.replace(".json", ".in").into();
        }
        assert!(holds(&load(&desk, &new), &old), "{file}: {}", desk.read(&new));
    }
}

#[test]
fn findings_and_audits_are_reported_and_findings_promoted() {
    let desk = desk();
    let mut findings = files(&desk, ".hardcase/findings");
    findings.retain(|file| file.ends_with(".json"));
    assert_eq!(findings.len(), 4);
    desk.run("report --out page.html").exits(0);
    let page = desk.read("page.html");
    for file in findings {
        let path = format!(".hardcase/findings/{file}");
        let finding = load(&desk, &path);
        let field = |name: &str| finding[name].as_str().unwrap();
        for name in ["problem", "program", "verdict", "reason", "input", "expected", "actual"] {
            assert!(page.contains(field(name).trim_end()), "{name} of {file} is not reported");
        }
        let written = desk.run(&format!("promote {path} sums --json")).exits(0).json();
        let written = items(&written["files"]).map(|path| desk.read(path.as_str().unwrap()));
        assert_eq!(Vec::from_iter(written.take(2)), [field("input"), field("expected")]);
    }
    // Of a drawn finding, of the audit, and of the run.
    for part in ["<circle", "right/negates.c", "07-killer", &STORED_CASES.to_string()] {
        assert!(page.replace(',', "").contains(part), "{part} is not reported");
    }
}

#[test]
fn a_campaign_resumes_from_its_counts_and_choices() {
    needs!("gcc");
    // A busy machine may use up a short campaign before it has replayed all the choices.
    let replays_all = |seconds: u32| {
        let desk = desk();
        desk.run_program("rm", "-r sums/right sums/wrong", b"").exits(0);
        let findings = files(&desk, ".hardcase/findings");
        let line =
            format!("fuzz sums --solution logs.c --time {seconds} --seed 2 -j 1 --json --allow .");
        super::aim_the_log(&desk);
        let output = desk.command(HARDCASE, &line).output();
        let printed: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        let cases = printed["cases"].as_u64().unwrap();
        assert_eq!(printed["problems"][0]["cases_in_all"], STORED_CASES + cases);
        assert_eq!(files(&desk, ".hardcase/findings"), findings);
        let [log, chosen] = ["log", "chosen-inputs.txt"].map(|file| desk.read(file));
        let tried = BTreeSet::from_iter(log.split("\n\n"));
        chosen.trim_end().split("\n\n").all(|input| tried.contains(input))
    };
    assert!([1, 3, 9].into_iter().any(replays_all));
}
