//! What a package's files of settings say.

use std::collections::BTreeMap;
use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::Loaded;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::extras::Keys;
use crate::yaml::{scalar, words};
use crate::{Arguments, Credits};

/// `problem.yaml`. A `Value` is a key that may be written in several ways.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    problem_format_version: Value,
    pub r#type: Value,
    pub validation: Value,
    pub validator_flags: Value,
    #[serde(alias = "scoring")]
    pub grading: Grading,
    pub limits: Limits,
    constants: BTreeMap<String, Value>,
    pub name: Value,
    author: Value,
    pub credits: Value,
    pub source: Value,
    license: Value,
    rights_owner: Value,
    uuid: Value,
}

impl Config {
    pub fn is_legacy(&self) -> bool {
        let version = &self.problem_format_version;
        version.is_null() || scalar(version).starts_with("legacy")
    }

    /// The words that say what kind of problem it is, as version 2025-09 spells them.
    pub fn kinds(&self) -> Vec<String> {
        let words = [words(&self.r#type), words(&self.validation)].concat().into_iter();
        words.map(|word| if word == "score" { "scoring".to_owned() } else { word }).collect()
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds().iter().any(|own| own == kind)
    }

    /// Each `{{name}}` and `{{name.variant}}`, with its value.
    pub fn constants(&self) -> Vec<(String, String)> {
        let all = self.constants.iter().flat_map(|(name, constant)| {
            let value = constant.get("value").unwrap_or(constant);
            let variants = constant.as_object().into_iter().flatten();
            let variants =
                variants.map(move |(variant, value)| (format!("{name}.{variant}"), value));
            variants.chain([(name.clone(), value), (format!("{name}.value"), value)])
        });
        all.map(|(name, value)| (format!("{{{{{name}}}}}"), scalar(value))).collect()
    }

    pub fn credits(&self) -> Credits {
        let first_title = self.name.as_object().and_then(|titles| titles.values().next());
        Credits {
            title: names(&self.name).or_else(|| names(first_title?)),
            author: names(&self.credits).or_else(|| names(&self.author)),
            source: names(&self.source),
            license: names(&self.license),
            rights_owner: names(&self.rights_owner),
            uuid: names(&self.uuid),
        }
    }
}

/// Of a title, of persons or of sources, each of which may be a string, a list or a map.
fn names(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::Array(items) => Vec::from_iter(items.iter().filter_map(names)).join(", "),
        Value::Object(map) => {
            names(["en", "name", "authors"].iter().find_map(|key| map.get(*key))?)?
        }
        other => scalar(other),
    };
    (!text.trim().is_empty()).then_some(text)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Grading {
    pub objective: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub memory: Option<f64>,
    pub time_limit: Value,
    pub time_resolution: Option<f64>,
    pub validation_passes: Option<u32>,
    pub time_multiplier: Option<f64>,
    pub time_multipliers: Multipliers,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Multipliers {
    pub ac_to_time_limit: Option<f64>,
}

/// `domjudge-problem.ini`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Ini {
    pub name: Option<String>,
    pub timelimit: Option<String>,
    pub special_run: String,
    pub special_compare: String,
}

impl Ini {
    pub fn keys(path: &Path) -> Result<Keys, Fault> {
        let text = if path.exists() { Loaded::text(path)?.bytes } else { Vec::new() };
        let text = String::from_utf8_lossy(&text);
        let lines = text.lines().filter(|line| !line.trim_start().starts_with([';', '#']));
        let pairs = lines.filter_map(|line| line.split_once('=')).map(|(key, value)| {
            (key.trim().to_owned(), Value::from(value.trim().trim_matches(['\'', '"'])))
        });
        Ok(Keys::new(path, Map::from_iter(pairs).into()))
    }
}

/// What `test_group.yaml`, `testdata.yaml` or a single test's file gives to programs.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Flags {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Value,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Value,
    pub args: Value,
}

impl Flags {
    /// Each key comes from the nearest file that has it.
    pub fn or(self, far: Self) -> Self {
        let nearest = |near: Value, far| if near.is_null() { far } else { near };
        Self {
            input_validator_args: nearest(self.input_validator_args, far.input_validator_args),
            output_validator_args: nearest(self.output_validator_args, far.output_validator_args),
            args: nearest(self.args, far.args),
        }
    }
}

/// Words for all validators, or a map that names some.
pub fn arguments(value: &Value) -> Arguments {
    let Some(map) = value.as_object() else {
        return Arguments { shared: words(value), named: Vec::new() };
    };
    // The legacy format names only one.
    let legacy = map.get("name").and_then(Value::as_str).zip(map.get("flags"));
    let named = legacy.into_iter().chain(map.iter().map(|(name, own)| (&**name, own)));
    let named = named.map(|(name, own)| (name.to_owned(), words(own))).collect();
    Arguments { shared: Vec::new(), named }
}
