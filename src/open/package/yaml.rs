//! What a package's YAML files say.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::Loaded;

/// `problem.yaml`. A `Value` is a key that may be written in several ways.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    pub problem_format_version: Option<String>,
    pub r#type: Value,
    pub validation: Value,
    pub validator_flags: Value,
    pub limits: Option<Limits>,
    pub constants: Option<Constants>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub memory: Option<f64>,
    pub time_limit: Option<String>,
    pub time_resolution: Option<f64>,
    pub time_multiplier: Option<f64>,
    pub time_multipliers: Option<BTreeMap<String, f64>>,
}

/// `test_group.yaml`, `testdata.yaml`, or a single test's file.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Group {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Value,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Value,
}

/// An entry of `submissions.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Submission {
    pub entrypoint: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Constants(BTreeMap<String, Value>);

impl Constants {
    /// With `{{name}}` and `{{name.variant}}` replaced.
    pub fn put_into(&self, text: Vec<u8>) -> Vec<u8> {
        let sequences = self.0.iter().flat_map(|(name, constant)| {
            let value = constant.get("value").unwrap_or(constant);
            let variants = constant.as_object().into_iter().flatten();
            let variants =
                variants.map(move |(variant, value)| (format!("{name}.{variant}"), value));
            variants.chain([(name.clone(), value), (format!("{name}.value"), value)])
        });
        sequences.fold(text, |text, (name, value)| {
            let (sequence, value) = (format!("{{{{{name}}}}}"), scalar(value));
            let pieces = text.utf8_chunks().map(|chunk| {
                [chunk.valid().replace(&sequence, &value).as_bytes(), chunk.invalid()].concat()
            });
            pieces.flatten().collect()
        })
    }
}

/// A missing or empty file says nothing.
pub fn load<T: DeserializeOwned + Default>(path: &Path, constants: &Constants) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text = constants.put_into(Loaded::text(path)?.bytes);
    let options = serde_saphyr::options! {
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
    };
    let read = serde_saphyr::from_str_with_options(&String::from_utf8_lossy(&text), options);
    read.map(Option::unwrap_or_default).map_err(|error| {
        Error::new(format!("{} is not valid YAML for a package: {error}", path.display()))
    })
}

fn scalar(value: &Value) -> String {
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

/// What the validator at `path` gets of `arguments`, which may be a map that names validators.
pub fn arguments_for(arguments: &Value, path: &Path) -> Vec<String> {
    let Some(map) = arguments.as_object() else { return words(arguments) };
    let is_named = |name: &str| [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()));
    let mut entries = map.iter().map(|(name, own)| (&**name, own));
    // The legacy format names only one.
    let legacy = map.get("name").and_then(Value::as_str).zip(map.get("flags"));
    let own = legacy
        .filter(|(name, _)| is_named(name))
        .or_else(|| entries.find(|(name, _)| is_named(name)));
    own.map(|(_, own)| words(own)).unwrap_or_default()
}
