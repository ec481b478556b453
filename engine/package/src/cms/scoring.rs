//! A CMS task's tests, and how they are scored.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::Loaded;
use regex_automata::meta::Regex;
use serde_json::Value;

use super::read::Task;
use crate::extras::Keys;
use crate::grading::Aggregation;
use crate::listing::existing;
use crate::plan::{Batch, Listed};
use crate::{Blueprint, Leftover, Origin};

const MOST_TESTS: u64 = 100_000;

/// A subtask's points, and the numbers of its tests.
type Group = (f64, Vec<usize>);

/// What `gen/GEN` says.
#[derive(Default)]
struct Script {
    /// Of each test, if it has one.
    names: Vec<Option<String>>,
    groups: Vec<Group>,
}

fn script(path: &Path) -> Result<Script, Fault> {
    let (mut script, text) = (Script::default(), Loaded::text(path)?.bytes);
    for line in String::from_utf8_lossy(&text).lines() {
        let (call, comment) = line.split_once('#').unwrap_or((line, ""));
        let copied = comment.trim().strip_prefix("COPY:").map(str::trim);
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let refuse =
                |_| Fault::new(format!("in {}, `{points}` is no number of points", path.display()));
            script.groups.push((points.trim().parse().map_err(refuse)?, Vec::new()));
        } else if !call.trim().is_empty() || copied.is_some() {
            script
                .groups
                .last_mut()
                .into_iter()
                .for_each(|(_, tests)| tests.push(script.names.len()));
            script.names.push(copied.filter(|name| !name.contains('/')).map(str::to_owned));
        }
    }
    Ok(script)
}

/// Each names its tests by a count, by a pattern or by a list, and a test's name is its number.
fn groups(parameters: &Value, count: usize) -> Option<Vec<Group>> {
    let mut tests = Vec::from_iter((0..count).map(|number| (format!("{number:03}"), number)));
    tests.sort();
    let mut left = tests.iter().map(|&(_, number)| number);
    let those = |counts: &dyn Fn(&str) -> bool| {
        tests.iter().filter(|(name, _)| counts(name)).map(|&(_, number)| number).collect()
    };
    let groups = parameters.as_array()?.iter().map(|group| {
        let [points, targets] = [(0, "max_score"), (1, "testcases")]
            .map(|(place, key)| group.get(place).unwrap_or(&group[key]));
        let members = match targets {
            Value::Number(size) => left.by_ref().take(size.as_u64()? as usize).collect(),
            Value::Array(names) => those(&|name| names.iter().any(|own| own == name)),
            Value::String(pattern) => {
                let syntax = regex_automata::util::syntax::Config::new().unicode(false).utf8(false);
                let pattern =
                    Regex::builder().syntax(syntax).build(&format!("^(?:{pattern})")).ok()?;
                those(&|name| pattern.is_match(name))
            }
            _ => return None,
        };
        Some((points.as_f64()?, members))
    });
    groups.collect()
}

pub(super) fn read(
    task: &Task,
    keys: &Keys,
    folder: &Path,
    blueprint: &mut Blueprint,
) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let path = existing(folder.join("gen/GEN"));
    let Script { names, groups: listed } =
        path.as_deref().map(script).transpose()?.unwrap_or_default();
    let count = task.n_input.map_or(names.len(), |count| count.min(MOST_TESTS) as usize);
    let (tests, places) = tests(&names, count, folder);
    let (kind, parameters) = (task.score_type.as_deref(), &task.score_type_parameters);
    let is_set = [kind.is_some(), !parameters.is_null(), task.n_input.is_some()];
    if is_set[..2].contains(&true) && is_set.contains(&false) {
        let complaint = format!(
            "CMS and hardcase follow the `score_type` of {} only with `score_type_parameters` and `n_input`",
            folder.display()
        );
        blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
    }
    let unknown = || {
        keys.refuse(format!(
            "the `score_type` `{}` with these parameters",
            kind.unwrap_or_default()
        ))
    };
    let (groups, total) = match kind.filter(|_| !is_set.contains(&false)) {
        None => (listed, task.total_value.unwrap_or(100.0)),
        Some("Sum") => (Vec::new(), parameters.as_f64().ok_or_else(unknown)? * count as f64),
        Some("GroupMin") => (groups(parameters, count).ok_or_else(unknown)?, 0.0),
        // With no checker every test earns all or nothing, so a product is a minimum.
        Some("GroupMul") if blueprint.judges().next().is_none() => {
            (groups(parameters, count).ok_or_else(unknown)?, 0.0)
        }
        Some(_) => return Err(unknown()),
    };
    let batches = (1..).zip(&groups).map(|(number, (points, members))| {
        let own = members.iter().filter_map(|&member| places.get(member).copied()).collect();
        Batch::whole(format!("subtask{number}"), *points, own)
    });
    let all = || Batch {
        aggregation: Aggregation::Sum,
        ..Batch::whole("all".into(), total, places.clone())
    };
    Ok((tests, if groups.is_empty() { vec![all()] } else { batches.collect() }))
}

/// With no copies, and then for each number the place of its test.
fn tests(names: &[Option<String>], count: usize, folder: &Path) -> (Vec<Listed>, Vec<usize>) {
    let (mut tests, mut places) = (Vec::<Listed>::new(), Vec::new());
    for number in 0..count {
        let name = names.get(number).cloned().flatten().unwrap_or(format!("input{number}"));
        let [input, answer] =
            ["input", "output"].map(|kind| folder.join(format!("{kind}/{kind}{number}.txt")));
        let is_copy = |test: &Listed| matches!(&test.input, Origin::File(path) if test.name == name && std::fs::read(path).ok() == std::fs::read(&input).ok());
        places.push(tests.iter().position(is_copy).unwrap_or(tests.len()));
        if places[number] == tests.len() {
            let (input, answer) = (Origin::File(input), existing(answer).map(Origin::File));
            tests.push(Listed { name, input, answer, is_sample: false });
        }
    }
    (tests, places)
}
