//! `hardcase.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::Flaw;
use hardcase_harness::{CheckerStyle, Reach};
use serde::de::{Deserialize, Deserializer, Error as _};

use crate::error::Result;
use crate::files::Loaded;
use crate::units;

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// A file with none is of version 1.
    #[serde(deserialize_with = "version")]
    version: (),
    pub name: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub uuid: Option<String>,
    #[serde(deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    #[serde(deserialize_with = "memory_limit")]
    pub memory_limit: Option<u64>,
    #[serde(deserialize_with = "tolerance")]
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    #[serde(deserialize_with = "checker_style")]
    pub checker_style: Option<CheckerStyle>,
    oracle_reach: OracleReach,
    pub families: BTreeMap<String, Family>,
}

#[derive(Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct OracleReach {
    bytes: Option<u64>,
    value: Option<u64>,
}

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    /// A spec or a program, relative to the folder.
    pub generator: PathBuf,
    #[serde(default)]
    pub defeats: String,
}

impl Settings {
    pub fn load(path: &Path) -> Result<Self> {
        let file = Loaded::text(path)?;
        toml::from_slice(&file.bytes).map_err(|error: toml::de::Error| {
            let flaw = Flaw::new(&file.bytes, error.span().unwrap_or(0..0), error.message());
            file.error(flaw)
        })
    }

    pub fn oracle_reach(&self) -> Reach {
        let OracleReach { bytes, value } = self.oracle_reach;
        Reach { bytes: bytes.unwrap_or(u64::MAX), value: value.unwrap_or(u64::MAX) }
    }
}

type Parsed<'de, T, D> = std::result::Result<T, <D as Deserializer<'de>>::Error>;

/// A string or a number, read as the flag of the same name would be.
fn like_the_flag<'de, T, D: Deserializer<'de>>(
    from: D,
    parse: fn(&str) -> std::result::Result<T, String>,
) -> Parsed<'de, Option<T>, D> {
    let value = toml::Value::deserialize(from)?;
    let text = match value {
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        other => {
            return Err(D::Error::custom(format!(
                "expected a string or a number, found a {}",
                other.type_str()
            )));
        }
    };
    parse(&text).map(Some).map_err(|why| D::Error::custom(format!("cannot use `{text}`: {why}")))
}

fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Option<Duration>, D> {
    like_the_flag(from, units::duration)
}

fn memory_limit<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Option<u64>, D> {
    like_the_flag(from, units::memory)
}

fn tolerance<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Option<f64>, D> {
    like_the_flag(from, units::tolerance)
}

fn checker_style<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Option<CheckerStyle>, D> {
    like_the_flag(from, units::checker_style)
}

fn version<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, (), D> {
    match u32::deserialize(from)? {
        FORMAT_VERSION => Ok(()),
        other => Err(D::Error::custom(format!(
            "this hardcase reads version {FORMAT_VERSION}, not {other}"
        ))),
    }
}
