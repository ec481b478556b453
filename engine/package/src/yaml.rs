//! YAML as packages have it.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::Loaded;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Staging;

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

pub fn text(value: &Value) -> Result<String, Fault> {
    // Judges read YAML in several dialects, which all agree on a quoted string.
    serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { quote_all: true })
        .map_err(|error| Fault::new(format!("cannot write YAML: {error}")))
}

/// Judges want whole points written as whole numbers.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as u64).into() } else { value.into() }
}
