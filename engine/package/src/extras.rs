//! What a package holds that hardcase has no use for. It goes along to the same format, and is named
//! on the way to any other.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{entries, files_below, name_within};
use serde::de::{DeserializeOwned, Deserializer};
use serde_json::{Map, Value};

use crate::read::name_of;
use crate::{Blueprint, Leftover, PerTest};

#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The name of the format that they were read from.
    pub(crate) format: &'static str,
    pub(crate) settings: Vec<Setting>,
    pub(crate) files: Vec<Asset>,
    /// Such as a test's description. Each is named by its ending.
    pub(crate) beside_tests: PerTest<Vec<Asset>>,
    pub(crate) test_settings: PerTest<Map<String, Value>>,
}

/// A file, with the name that it has among others of its kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub name: String,
    pub path: PathBuf,
}

impl Asset {
    /// Each file in `folder`, if that exists.
    pub(crate) fn all_in(folder: &Path) -> Result<Vec<Self>, Fault> {
        let files = if folder.is_dir() { files_below(folder)? } else { Vec::new() };
        let named = files.into_iter().map(|path| Self { name: name_within(&path, folder), path });
        Ok(named.collect())
    }

    /// The same, but for what lies at or below one of the names in `known`.
    pub(crate) fn others_in(folder: &Path, known: &str) -> Result<Vec<Self>, Fault> {
        let is_known = |path: &Path| {
            let mut names = known.split_whitespace().chain([crate::export::checksums::CHECKSUMS]);
            names.any(|name| path.starts_with(folder.join(name)))
        };
        let mut all = Vec::new();
        for entry in entries(folder).into_iter().filter(|path| !is_known(path)) {
            for path in files_below(&entry)?.into_iter().filter(|path| !is_known(path)) {
                let name = name_within(&path, folder);
                all.push(Self { name, path });
            }
        }
        Ok(all)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub file: String,
    /// The keys that lead to it, with `.` between them.
    pub key: String,
    /// `None` if it cannot be written again as it is.
    pub value: Option<Value>,
}

impl Extras {
    /// Notes a key whose value means nothing once the package is laid out anew.
    pub(crate) fn lose(&mut self, file: &str, key: &str) {
        self.settings.push(Setting { file: file.to_owned(), key: key.to_owned(), value: None });
    }
}

impl Display for Setting {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "`{}` of {}", self.key, self.file)
    }
}

/// Reads a file of settings into types, and notes each key that these have no field for.
pub(crate) struct Keys {
    path: PathBuf,
    whole: Value,
    unread: Vec<String>,
}

impl Keys {
    pub fn new(path: &Path, mut whole: Value) -> Self {
        drop_nulls(&mut whole);
        Self { path: path.to_owned(), whole, unread: Vec::new() }
    }

    pub fn of_yaml(path: &Path) -> Result<Self, Fault> {
        Ok(Self::new(path, crate::yaml::load(path, &Default::default())?))
    }

    pub fn read<T: DeserializeOwned + Default>(&mut self) -> Result<T, Fault> {
        self.read_part("", &self.whole.clone())
    }

    /// A part that may take several shapes, once its shape is known.
    pub fn read_part<T: DeserializeOwned + Default>(
        &mut self,
        key: &str,
        part: &Value,
    ) -> Result<T, Fault> {
        if part.is_null() { Ok(T::default()) } else { self.read_from(key, part) }
    }

    pub fn read_from<'a, T: DeserializeOwned>(
        &mut self,
        key: &str,
        source: impl Deserializer<'a>,
    ) -> Result<T, Fault> {
        let mut note = |path: serde_ignored::Path| self.unread.push(plain_key(key, &path));
        let noting = serde_ignored::Deserializer::new(source, &mut note);
        serde_path_to_error::deserialize(noting).map_err(|error| {
            let (file, key) = (self.path.display(), plain_key(key, error.path()));
            let place = if key.is_empty() { key } else { format!("`{key}` in ") };
            Fault::new(format!("cannot use {place}{file}: {}", error.inner()))
        })
    }

    pub fn unread(&self) -> impl Iterator<Item = &String> {
        self.unread.iter()
    }

    /// Passes over keys that say nothing new, by any part of their names.
    pub fn forget(&mut self, names: &str) {
        self.unread.retain(|key| !is_among(key, names));
    }

    /// For a key that was read only in part.
    pub fn keep(&mut self, key: &str) {
        self.unread.push(key.to_owned());
    }

    pub fn refuse(&self, what: impl Display) -> Fault {
        Fault::new(format!("{} has {what}, which is not supported", self.path.display()))
    }

    /// Warns of the unread keys, but for the `harmless` ones, which change no verdict.
    pub fn report(mut self, blueprint: &mut Blueprint, harmless: &str) {
        self.unread.sort();
        self.unread.dedup();
        let unknown = self.unread.iter().filter(|key| !is_among(key, harmless));
        let unknown = Vec::from_iter(unknown.map(|key| format!("`{key}`"))).join(", ");
        if !unknown.is_empty() {
            let complaint = format!(
                "hardcase does not follow {unknown} in {}, so its verdicts may not be the judge's",
                self.path.display()
            );
            blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
        }
        for key in self.unread {
            let value = key.split('.').try_fold(&self.whole, Value::get).cloned();
            blueprint.extras.settings.push(Setting { file: name_of(&self.path), key, value });
        }
    }
}

fn is_among(key: &str, names: &str) -> bool {
    let key = format!(".{key}.");
    names.split_whitespace().any(|name| key.contains(&format!(".{name}.")))
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// With no places in lists, and none of serde's marks.
fn plain_key(start: &str, path: &impl Display) -> String {
    let path = format!("{start}.{path}");
    let is_name = |part: &&str| !part.starts_with(['$', '?']) && part.parse::<usize>().is_err();
    let names = path.split(['.', '@', '[', ']']).filter(|part| !part.is_empty()).filter(is_name);
    Vec::from_iter(names).join(".")
}
