//! `hardcase.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{Fault, Flaw};
use hardcase_disk::Loaded;
use serde::de::{Deserialize, Deserializer, Error as _};

use crate::{Blueprint, CheckerStyle, Credits, Edits, Maker, Reach, units};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// A file with none is of version 1.
    #[serde(deserialize_with = "version")]
    version: (),
    name: Option<String>,
    author: Option<String>,
    source: Option<String>,
    license: Option<String>,
    uuid: Option<String>,
    #[serde(deserialize_with = "time_limit")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "memory_limit")]
    memory_limit: Option<u64>,
    #[serde(deserialize_with = "tolerance")]
    tolerance: Option<f64>,
    ignore_case: bool,
    #[serde(deserialize_with = "checker_style")]
    checker_style: Option<CheckerStyle>,
    oracle_reach: Reach,
    families: BTreeMap<String, Family>,
}

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    /// A spec or a program, relative to the folder.
    generator: PathBuf,
    #[serde(default)]
    defeats: String,
}

impl Settings {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        let file = Loaded::text(path)?;
        toml::from_slice(&file.bytes).map_err(|error: toml::de::Error| {
            let flaw = Flaw::new(&file.bytes, error.span().unwrap_or(0..0), error.message());
            file.fault(flaw, None)
        })
    }

    pub fn apply(self, blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
        let Self { name: title, author, source, license, uuid, .. } = self;
        let [author, source] =
            [author, source].map(|text| text.filter(|text| !text.trim().is_empty()));
        blueprint.name = title.clone().unwrap_or(std::mem::take(&mut blueprint.name));
        blueprint.credits = Credits { title, author, source, license, uuid, rights_owner: None };
        blueprint.oracle_reach = self.oracle_reach;
        for (name, Family { generator, defeats }) in self.families {
            let generator = Maker::at(&folder.join(generator));
            blueprint.families.push(crate::Family { name, defeats, generator });
        }
        blueprint.edit(&Edits {
            checker_style: self.checker_style,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            ..Edits::default()
        })
    }
}

/// A string or a number, read as the flag of the same name would be.
fn like_the_flag<'de, T, D: Deserializer<'de>>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let value = toml::Value::deserialize(from)?;
    let text = match value {
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        other => {
            let why = format!("expected a string or a number, found a {}", other.type_str());
            return Err(D::Error::custom(why));
        }
    };
    parse(&text).map(Some).map_err(|why| D::Error::custom(format!("cannot use `{text}`: {why}")))
}

fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    like_the_flag(from, units::duration)
}

fn memory_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    like_the_flag(from, units::memory)
}

fn tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    like_the_flag(from, units::tolerance)
}

fn checker_style<'de, D: Deserializer<'de>>(from: D) -> Result<Option<CheckerStyle>, D::Error> {
    like_the_flag(from, units::checker_style)
}

fn version<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    match u32::deserialize(from)? {
        FORMAT_VERSION => Ok(()),
        other => Err(D::Error::custom(format!(
            "this hardcase reads version {FORMAT_VERSION}, not {other}"
        ))),
    }
}
