//! BAPCtools's `generators.yaml`, which says how to make the tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardcase_core::Fault;
use hardcase_disk::{files_below, name_within};
use serde_json::{Map, Value};
use sha2::{Digest, Sha512};

use super::read::read_with;
use crate::archive::within;
use crate::listing::existing;
use crate::plan::calls_among;
use crate::yaml::{self, scalar, words};
use crate::{Blueprint, Call, Code, Origin, Plan, Planned, Staged, Staging};

const ENDINGS: [&str; 4] = ["in", "ans", "out", "yaml"];
const MOST_COUNT: i64 = 1000;

/// What a directory hands down.
#[derive(Clone, Default)]
struct InheritedConfig {
    solution: Option<String>,
    salt: String,
}

struct Planner<'a> {
    blueprint: &'a Blueprint,
    folder: &'a Path,
    bundles: &'a Value,
    files: Vec<Planned>,
    /// Each key, and the path of the test or group that it names.
    known: Vec<(String, String)>,
    /// Each directory and a key that it includes, which may come later in the file.
    includes: Vec<(String, String)>,
}

/// Tests that lie in `data` already are taken as they are.
pub(super) fn add_plan(blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
    let (path, data) = (folder.join("generators/generators.yaml"), folder.join("data"));
    let root: Value = yaml::load(&path, &Staging::default())?;
    let mut planner = Planner {
        blueprint,
        folder,
        bundles: &root["generators"],
        files: Vec::new(),
        known: Vec::new(),
        includes: Vec::new(),
    };
    let in_file = |fault: Fault| fault.after(format!("in {}, ", path.display()));
    planner.directory("", &root, InheritedConfig::default()).map_err(in_file)?;
    for (directory, key) in std::mem::take(&mut planner.includes) {
        planner.include(&directory, &key).map_err(in_file)?;
    }
    let mut files = planner.files;
    blueprint.calls = calls_among(&files);
    files.retain(|file| !data.join(&file.path).exists());
    if files.iter().any(|file| file.path.ends_with(".in")) {
        for path in if data.is_dir() { files_below(&data)? } else { Vec::new() } {
            let below = name_within(&path, &data);
            files.push(Planned { path: below, origin: Origin::File(path), sha256: None });
        }
        blueprint.plan = Some(Plan { files, settle });
    }
    Ok(())
}

fn settle(old: Blueprint, data: &Path) -> Result<Blueprint, Fault> {
    let Blueprint { folder, calls, parts, .. } = old;
    Ok(Blueprint { calls, parts, ..read_with(&folder.unwrap_or_default(), data.to_owned())? })
}

fn is_directory(rule: &Value) -> bool {
    let makes_a_test = ["generate", "copy", "in"].iter().any(|key| rule.get(key).is_some());
    rule.is_object() && !makes_a_test && rule.get("in.statement").is_none()
}

fn counts(rule: &Value) -> Result<Vec<i64>, Fault> {
    let count = &rule["count"];
    let range = |text: &str| {
        let (first, last) = text.split_once("..=")?;
        Some((first.parse().ok()?, last.parse().ok()?))
    };
    let counts = match count {
        Value::Null => Some(vec![1]),
        Value::Array(all) => all.iter().map(Value::as_i64).collect(),
        _ => (count.as_i64().map(|last| (1, last)).or_else(|| range(count.as_str()?)))
            .filter(|(first, last): &(i64, i64)| last.saturating_sub(*first) < MOST_COUNT)
            .map(|(first, last)| Vec::from_iter(first..=last)),
    };
    counts.ok_or_else(|| Fault::new(format!("`count` cannot be `{}`", scalar(count))))
}

/// Each child with its key. Those of a list are numbered.
fn children(rule: &Value) -> Vec<(&String, &Value)> {
    let maps = rule["data"].as_array().map_or(std::slice::from_ref(&rule["data"]), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flat_map(Map::iter).collect()
}

impl InheritedConfig {
    fn under(self, rule: &Value) -> Self {
        let solution = rule.get("solution").map(|own| own.as_str().unwrap_or_default().to_owned());
        Self {
            solution: solution.or(self.solution),
            salt: rule.get("random_salt").map_or(self.salt, scalar),
        }
    }

    fn seed(&self, command: &str, count: i64) -> u32 {
        let turn = if count == 1 { String::new() } else { format!(":{}", count - 1) };
        let hash = Sha512::digest(format!("{}{turn}{}", self.salt, command.trim()));
        hash[60..].iter().fold(0, |seed, &byte| seed << 8 | u32::from(byte)) & (u32::MAX >> 1)
    }
}

impl Planner<'_> {
    fn add(&mut self, path: String, origin: Origin) -> Result<(), Fault> {
        within(self.folder, &path)?;
        self.files.retain(|file| file.path != path);
        self.files.push(Planned { path, origin, sha256: None });
        Ok(())
    }

    /// `path` is empty, or ends in `/`.
    fn directory(
        &mut self,
        path: &str,
        rule: &Value,
        inherited: InheritedConfig,
    ) -> Result<(), Fault> {
        let inherited = inherited.under(rule);
        for name in
            ["test_group.yaml", "testdata.yaml"].into_iter().filter(|&name| rule[name].is_object())
        {
            self.add(format!("{path}{name}"), Origin::Text(yaml::text(&rule[name])?.into()))?;
        }
        let all = children(rule);
        let total: usize =
            all.iter().flat_map(|(_, child)| counts(child)).map(|own| own.len()).sum();
        let mut number = 0;
        for (key, child) in all {
            let key = if ["~", "null"].contains(&&**key) { "" } else { key };
            for count in counts(child)? {
                number += 1;
                let number = rule["data"]
                    .is_array()
                    .then(|| format!("{number:0width$}", width = total.to_string().len()));
                let turn = child.get("count").map(|_| count.to_string());
                let pieces =
                    number.into_iter().chain((!key.is_empty()).then(|| key.to_owned())).chain(turn);
                let own = format!("{path}{}", Vec::from_iter(pieces).join("-"));
                if is_directory(child) {
                    self.directory(&format!("{own}/"), child, inherited.clone())?;
                } else {
                    self.test(&own, child, inherited.clone().under(child), count)?;
                }
                self.known.push((key.to_owned(), own));
            }
        }
        self.includes.extend(words(&rule["include"]).into_iter().map(|key| (path.to_owned(), key)));
        Ok(())
    }

    fn include(&mut self, path: &str, key: &str) -> Result<(), Fault> {
        let named = Vec::from_iter(
            self.known.iter().filter(|(own, _)| own == key).map(|(_, path)| path.clone()),
        );
        named.first().ok_or_else(|| {
            Fault::new(format!("`{key}` is included, and names no test or group"))
        })?;
        for file in self.files.clone() {
            let is_meant = |own: &String| {
                file.path.strip_prefix(own).is_some_and(|rest| rest.starts_with(['.', '/']))
            };
            let name = file.path.rsplit('/').next().unwrap_or_default();
            let own = format!("{path}{name}");
            if named.iter().any(is_meant)
                && !name.starts_with("test_group.")
                && self.files.iter().all(|file| file.path != own)
            {
                self.add(own, Origin::Same(file.path.clone()))?;
            }
        }
        Ok(())
    }

    fn test(
        &mut self,
        stem: &str,
        rule: &Value,
        inherited: InheritedConfig,
        count: i64,
    ) -> Result<(), Fault> {
        let command = rule.as_str().or(rule["generate"].as_str());
        let call = command.map(|command| self.call(command, &inherited, count)).transpose()?;
        let copied = rule["copy"]
            .as_str()
            .map(|name| within(&self.folder.join("generators"), name))
            .transpose()?;
        for ending in ENDINGS {
            let file = copied
                .as_ref()
                .map(|stem| stem.with_added_extension(ending))
                .filter(|file| file.is_file());
            let origin = match (&rule[ending], file) {
                (own @ Value::Object(_), _) if ending == "yaml" => {
                    Origin::Text(yaml::text(own)?.into())
                }
                (Value::Null | Value::Object(_), Some(file)) => Origin::File(file),
                (Value::Null | Value::Object(_), None) => match (ending, &call) {
                    ("in", Some(call)) => Origin::Call(call.clone()),
                    ("in", None) => return Ok(()),
                    ("ans", _)
                        if let Some(origin) = self.answer(stem, &inherited, call.as_ref())? =>
                    {
                        origin
                    }
                    _ => continue,
                },
                (text, _) => {
                    let text = scalar(text);
                    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                    Origin::Text((text + end).into())
                }
            };
            self.add(format!("{stem}.{ending}"), origin)?;
        }
        Ok(())
    }

    fn answer(
        &self,
        stem: &str,
        inherited: &InheritedConfig,
        call: Option<&Call>,
    ) -> Result<Option<Origin>, Fault> {
        if stem.starts_with("invalid_input") {
            return Ok(None);
        }
        let mut texts =
            call.iter().flat_map(|call| call.program.files()).flat_map(|files| files.into_values());
        let may_write = texts.any(|text| text.windows(4).any(|four| four == b".ans"));
        let written_by = call
            .filter(|_| may_write)
            .map(|call| Call { file: "testcase.ans".into(), ..call.clone() });
        let by = match inherited.solution.as_deref().map(|own| own.trim_start_matches('/')) {
            _ if self.blueprint.interactor.is_some() => return Ok(Some(Origin::Text(Vec::new()))),
            None | Some("") => self.blueprint.solutions.first().cloned(),
            Some(name) => Some(self.blueprint.submission(&within(self.folder, name)?)?),
        };
        Ok(by.map(|by| Origin::Answer { by, written_by }))
    }

    fn call(&self, command: &str, inherited: &InheritedConfig, count: i64) -> Result<Call, Fault> {
        let command = self.blueprint.staging.put_constants(command.into());
        let command = String::from_utf8_lossy(&command);
        let seed = inherited.seed(&command, count).to_string();
        let words = shlex::split(&command.replace("{count}", &count.to_string()))
            .ok_or_else(|| Fault::new(format!("`{command}` has a quote that never ends")))?;
        let mut words = words.into_iter().map(|word| word.replace("{name}", "testcase"));
        let program = self.program(&words.next().unwrap_or_default())?;
        let (mut arguments, mut seeds) = (Vec::from_iter(words), Vec::new());
        for (place, word) in arguments.iter_mut().enumerate() {
            if let Some((before, (_, after))) = word
                .split_once("{seed")
                .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            {
                *word = format!("{before}{seed}{after}");
                seeds.push(place);
            }
        }
        Ok(Call { program, arguments, seeds, file: "testcase.in".into(), test: None })
    }

    fn program(&self, name: &str) -> Result<Code, Fault> {
        let (folder, staging) = (self.folder.join("generators"), &self.blueprint.staging);
        let parts = words(&self.bundles[name])
            .iter()
            .map(|part| within(&folder, part))
            .collect::<Result<Vec<_>, _>>()?;
        let Some(first) = parts.first() else {
            let path = within(&folder, name)?;
            let missing = || Fault::new(format!("there is no generator {name}"));
            return staging.program(&existing(path).ok_or_else(missing)?);
        };
        let mut files = std::collections::BTreeMap::new();
        for part in &parts {
            let own = staging.program(part)?.files()?;
            files.extend(own.into_iter().map(|(name, text)| (PathBuf::from(name), text)));
        }
        let entry = first.file_name().unwrap_or_default().into();
        Ok(Code { staged: Some(Staged { files: Arc::new(files), entry }), ..Code::at(first) })
    }
}
