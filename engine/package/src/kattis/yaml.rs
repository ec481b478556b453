//! What a package's YAML files say.

use std::collections::BTreeMap;
use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::Loaded;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Arguments, Credits, Staging};

/// `problem.yaml`. A `Value` is a key that may be written in several ways.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    problem_format_version: Option<String>,
    pub r#type: Value,
    pub validation: Value,
    pub validator_flags: Value,
    pub grading: Value,
    pub scoring: Value,
    limits: Option<Limits>,
    constants: Option<BTreeMap<String, Value>>,
    name: Value,
    author: Value,
    credits: Value,
    source: Value,
    license: Value,
    rights_owner: Value,
    uuid: Value,
}

impl Config {
    pub fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|name| name.starts_with("legacy"))
    }

    /// The words that say what kind of problem it is, as version 2025-09 spells them.
    pub fn kinds(&self) -> Vec<String> {
        let words = [words(&self.r#type), words(&self.validation)].concat().into_iter();
        words.map(|word| if word == "score" { "scoring".to_owned() } else { word }).collect()
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds().iter().any(|own| own == kind)
    }

    pub fn limits(&self) -> Limits {
        self.limits.clone().unwrap_or_default()
    }

    /// Each `{{name}}` and `{{name.variant}}`, with its value.
    pub fn constants(&self) -> Vec<(String, String)> {
        let all = self.constants.iter().flatten().flat_map(|(name, constant)| {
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

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub memory: Option<f64>,
    pub time_limit: Option<String>,
    pub time_resolution: Option<f64>,
    pub validation_passes: Option<u32>,
    pub time_multiplier: Option<f64>,
    pub time_multipliers: Option<BTreeMap<String, f64>>,
}

/// What `test_group.yaml`, `testdata.yaml` or a single test's file gives to validators.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Flags {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Value,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Value,
}

impl Flags {
    /// Each key comes from the nearest file that has it.
    pub fn or(self, far: Self) -> Self {
        let nearest = |near: Value, far| if near.is_null() { far } else { near };
        Self {
            input_validator_args: nearest(self.input_validator_args, far.input_validator_args),
            output_validator_args: nearest(self.output_validator_args, far.output_validator_args),
        }
    }
}

/// A missing or empty file says nothing.
pub fn load<T: DeserializeOwned + Default>(path: &Path, staging: &Staging) -> Result<T, Fault> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text = staging.put_constants(Loaded::text(path)?.bytes);
    let options = serde_saphyr::options! {
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
    };
    let read = serde_saphyr::from_str_with_options(&String::from_utf8_lossy(&text), options);
    read.map(Option::unwrap_or_default).map_err(|error| {
        Fault::new(format!("{} is not valid YAML for a package: {error}", path.display()))
    })
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Of a string, or of a list, whose items are never split.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(str::to_owned).collect(),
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

pub fn text(value: &Value) -> Result<String, Fault> {
    // Judges read YAML in several dialects, which all agree on a quoted string.
    serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { quote_all: true })
        .map_err(|error| Fault::new(format!("cannot write YAML: {error}")))
}

/// Judges want whole points written as whole numbers.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as u64).into() } else { value.into() }
}
