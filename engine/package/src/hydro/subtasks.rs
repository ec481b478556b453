//! Hydro's subtasks: those that it is told of, and those that it finds by the names of files.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{entries, slashed};
use regex_automata::meta::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::read::Config;
use crate::archive::within;
use crate::extras::Keys;
use crate::plan::{Batch, Listed};
use crate::sidecar::{Sidecar, place_of};
use crate::yaml::scalar;
use crate::{Blueprint, Leftover, Origin};

/// The name of an input, and then those that its answer may have. A subtask's number is `s`.
const NAMES: [(&str, &str); 4] = [
    (
        r"^(?<a>[0-9A-Za-z_.-]*?(?:(?<s>[0-9]*)[-_])?[0-9]+)\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)$",
        "$a.out $a.OUT $a.out.txt $a.OUT.TXT $a.ans $a.ANS $a.ans.txt $a.ANS.TXT $a.txt",
    ),
    (r"^(?<a>[^0-9]*)\.(?:in|IN)(?<n>[0-9]+)$", "$a.ou$n $a.out$n $a.OU$n $a.OUT$n"),
    (r"^(?<a>[^0-9]*(?<s>[0-9]+)[-_][0-9]+)\.(?:in|IN)$", "$a.out $a.ans $a.OUT $a.ANS"),
    (r"^(?<a>[0-9]+[-_].*)\.(?:in|IN)$", "$a.out $a.ans $a.OUT $a.ANS"),
];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Subtask {
    id: Value,
    r#type: Option<String>,
    score: f64,
    r#if: Vec<Value>,
    pub time: Value,
    pub memory: Value,
    pub cases: Vec<Case>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Case {
    input: Value,
    output: Value,
    score: f64,
    pub time: Value,
    pub memory: Value,
}

/// In the order in which they are scored.
pub(super) fn listed(config: &Config, data: &Path) -> Vec<Subtask> {
    let sum = Subtask { r#type: Some("sum".into()), ..Subtask::default() };
    if !config.cases.is_empty() {
        return vec![Subtask { cases: config.cases.clone(), ..sum }];
    }
    let mut subtasks = config.subtasks.clone();
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        subtasks.retain(|subtask| subtask.id.is_u64());
        for (number, case) in found_in(data) {
            let id = Value::from(number.unwrap_or(1));
            if subtasks.iter().all(|subtask| subtask.id != id) {
                let kind = if number.is_some() { Subtask::default() } else { sum.clone() };
                subtasks.push(Subtask { id: id.clone(), ..kind });
            }
            let own = subtasks.iter_mut().find(|subtask| subtask.id == id);
            own.into_iter().for_each(|subtask| subtask.cases.push(case.clone()));
        }
    }
    if subtasks.iter().all(|subtask| subtask.id.is_u64()) {
        subtasks.sort_by_key(|subtask| subtask.id.as_u64());
    }
    subtasks
}

/// Each with the number of its subtask, if its name has one.
fn found_in(data: &Path) -> Vec<(Option<u64>, Case)> {
    let paths = ["", "input", "output"].into_iter().flat_map(|folder| entries(&data.join(folder)));
    let names = Vec::from_iter(paths.filter_map(|path| path.strip_prefix(data).ok().map(slashed)));
    let syntax = regex_automata::util::syntax::Config::new().unicode(false).utf8(false);
    let rules = NAMES.map(|(input, answers)| {
        (Regex::builder().syntax(syntax).build(input).expect("the patterns are valid"), answers)
    });
    let found = names.iter().filter_map(|name| {
        rules.iter().find_map(|(input, answers)| {
            let mut parts = input.create_captures();
            input.captures(name, &mut parts);
            parts.is_match().then_some(())?;
            let answers = answers.split(' ').map(|answer| parts.interpolate_string(name, answer));
            let mut answers = answers.flat_map(|answer| {
                let renamed = answer.replace("input", "output").replace("INPUT", "OUTPUT");
                // Only `input1.txt` has an answer with the same ending.
                let is_other = !answer.ends_with(".txt")
                    || answer.contains(".out.")
                    || answer.contains(".ans.");
                [is_other.then(|| answer.clone()), (renamed != answer).then_some(renamed)]
                    .into_iter()
                    .flatten()
            });
            let answer = answers.find(|answer| answer != name && names.contains(answer))?;
            let number =
                parts.get_group_by_name("s").and_then(|span| name[span.range()].parse().ok());
            Some((
                number,
                Case { input: name.clone().into(), output: answer.into(), ..Case::default() },
            ))
        })
    });
    found.collect()
}

/// Those that state no score share what the others leave of `total`. The shares are whole, and the
/// last get the larger ones.
fn scores(total: f64, stated: &[f64], is_even: bool) -> Vec<f64> {
    let count = stated.iter().filter(|&&score| score == 0.0).count() as f64;
    let left = (total - stated.iter().sum::<f64>()).max(0.0);
    let mut turn = 0.0;
    let share = |&score: &f64| match score {
        0.0 if is_even => left / count,
        0.0 => {
            turn += 1.0;
            (left / count).floor() + f64::from(turn - 1.0 >= count - left % count)
        }
        _ => score,
    };
    stated.iter().map(share).collect()
}

pub(super) fn read(
    subtasks: &[Subtask],
    keys: &Keys,
    data: &Path,
    sidecar: &Sidecar,
    blueprint: &mut Blueprint,
) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let stated = Vec::from_iter(subtasks.iter().map(|subtask| subtask.score));
    // An export means what it states.
    let points = if sidecar.exists() { stated } else { scores(100.0, &stated, false) };
    let (mut tests, mut batches, mut names) = (Vec::new(), Vec::<Batch>::new(), Vec::new());
    for (place, (subtask, points)) in subtasks.iter().zip(points).enumerate() {
        let known = tests.len();
        let places = subtask
            .cases
            .iter()
            .map(|case| add(case, &mut tests, data))
            .collect::<Result<Vec<_>, _>>()?;
        let id = if subtask.id.is_null() { (place + 1).to_string() } else { scalar(&subtask.id) };
        let name = format!("subtask{id}");
        let own = Vec::from_iter(subtask.cases.iter().map(|case| case.score));
        let mut new = match subtask.r#type.as_deref().unwrap_or("min") {
            "min" if points == 0.0 && !sidecar.exists() => {
                let complaint = format!(
                    "{name} of {} is left out: it has no points, so Hydro never runs it",
                    data.display()
                );
                blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
                tests.truncate(known);
                Vec::new()
            }
            "min" => {
                let least = own.into_iter().filter(|&score| score > 0.0).fold(points, f64::min);
                vec![Batch::whole(name, least, places)]
            }
            "sum" => {
                let each = scores(points, &own, sidecar.exists());
                Batch::by_points(&name, &Vec::from_iter(places.into_iter().zip(each)))
            }
            other => return Err(keys.refuse(format!("a subtask of the `type` `{other}`"))),
        };
        let needed = Vec::from_iter(subtask.r#if.iter().map(scalar));
        if let Some(id) = needed.iter().find(|id| names.iter().all(|(own, _)| own != *id)) {
            return Err(
                keys.refuse(format!("an `if` that names {id}, which is no earlier subtask"))
            );
        }
        let needs = names
            .iter()
            .filter(|(id, _)| needed.contains(id))
            .flat_map(|(_, own): &(_, Vec<String>)| own.clone());
        let needs = Vec::from_iter(needs);
        new.iter_mut().for_each(|batch| batch.needs.clone_from(&needs));
        names.push((id, new.iter().map(|batch| batch.name.clone()).collect()));
        batches.extend(new);
    }
    Ok((tests.into_iter().map(|(_, test)| test).collect(), batches))
}

fn add(case: &Case, tests: &mut Vec<(String, Listed)>, data: &Path) -> Result<usize, Fault> {
    let origin = |name: &Value| match name {
        Value::Null => Ok(None),
        _ if name == "/dev/null" => Ok(None),
        _ => within(data, &scalar(name)).map(|path| Some(Origin::File(path))),
    };
    let (input, answer) = (origin(&case.input)?, origin(&case.output)?);
    let file = if input.is_some() { scalar(&case.input) } else { "empty".to_owned() };
    let input = input.unwrap_or(Origin::Text(Vec::new()));
    place_of(tests, &file, |name| Ok(Listed { name, input, answer, is_sample: false }))
}
