//! Arguments, exit statuses and JSON fields.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use super::desk;
use crate::needs;
use crate::support::{Desk, HARDCASE};

/// The types that were seen at each path.
type Shape = BTreeMap<String, BTreeSet<&'static str>>;

fn note_shape(value: &Value, path: &str, shape: &mut Shape) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    shape.entry(path.to_owned()).or_default().insert(kind);
    for item in value.as_array().into_iter().flatten() {
        note_shape(item, &format!("{path}[]"), shape);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        note_shape(field, &format!("{path}.{key}"), shape);
    }
}

#[test]
fn every_argument_is_still_accepted() {
    let desk = Desk::new();
    // `--help` ends the command once all that stands before it has been parsed.
    let status = |line: &str| match line.starts_with("help") {
        true => desk.run(line).code,
        false => desk.run(&format!("{line} --help")).code,
    };
    let lines = include_str!("../../release/arguments.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        assert_eq!(status(line), 0, "{line}");
    }
    for line in ["no-such-command", "list extra", "list --no-such-flag", "gen p --size no-such"] {
        assert_eq!(status(line), 2, "{line}");
    }
}

#[test]
fn every_command_keeps_its_exit_status_and_json_fields() {
    needs!("gcc");
    for block in include_str!("../../release/fields.txt").split("\n\n").skip(1) {
        let (head, fields) = block.split_once('\n').unwrap();
        let (status, line) = head.split_once(' ').unwrap();
        let ran = desk().run(&format!("{line} --json"));
        assert_eq!(ran.code.to_string(), status, "{line}: {ran:?}");
        let mut shape = Shape::new();
        note_shape(&ran.json(), "", &mut shape);
        for (kind, paths) in fields.lines().map(|row| row.trim().split_once(' ').unwrap()) {
            for path in paths.split(' ') {
                let mut kinds = shape.remove(path).unwrap_or_else(|| panic!("{line}: no {path}"));
                kinds.remove("null");
                let may_differ = kind == "null" || (kind.ends_with('?') && kinds.is_empty());
                let is_same = kinds == [kind.trim_end_matches('?')].into();
                assert!(is_same || may_differ, "{line}: {path} is {kinds:?}, not {kind}");
            }
        }
    }
}

#[test]
fn an_interrupted_search_exits_130() {
    needs!("gcc");
    let desk = desk();
    super::aim_the_log(&desk);
    let mut search =
        desk.command(HARDCASE, "stress sums logs.c --time 1m --jobs 1 --json --allow .");
    let search = search.stdout(Stdio::piped());
    let mut search = search.spawn().unwrap();
    while !desk.path("log").exists() {
        assert_eq!(search.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    desk.run_program("sh", &format!("-c 'kill -INT {}'", search.id()), b"").exits(0);
    let output = search.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["interrupted"], true);
}
