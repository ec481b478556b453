//! `hardcase.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{Fault, Flaw, Streams};
use hardcase_disk::{Loaded, RealPath};
use serde::de::{Deserialize, Deserializer, Error as _};

use crate::{
    Blueprint, CheckerStyle, Constants, Credits, Edits, Group, ListedProgram, Maker, Reach, Role,
    suggest, units,
};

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
    #[serde(deserialize_with = "files")]
    files: Option<Streams>,
    oracle_reach: Reach,
    #[serde(deserialize_with = "crate::constants::read")]
    constants: Constants,
    suite: Suite,
    families: BTreeMap<String, Family>,
    subtasks: Vec<Subtask>,
}

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Suite {
    without: Vec<String>,
}

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Subtask {
    #[serde(deserialize_with = "subtask_name")]
    name: String,
    #[serde(deserialize_with = "points")]
    points: f64,
    require: Option<String>,
    #[serde(default, deserialize_with = "crate::constants::read")]
    constants: Constants,
    #[serde(default)]
    depends: Vec<String>,
    /// Relative to the folder.
    #[serde(default)]
    solved_by: Vec<PathBuf>,
}

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    /// A spec or a program, relative to the folder.
    generator: PathBuf,
    #[serde(default)]
    defeats: String,
    #[serde(default, deserialize_with = "arguments")]
    args: Option<Vec<String>>,
    #[serde(default, deserialize_with = "count")]
    count: Option<usize>,
    #[serde(default)]
    subtasks: Vec<String>,
}

/// A spec that is named alone still has its problem's.
pub(crate) fn constants_beside(spec: &Path) -> Result<Constants, Fault> {
    let file = crate::listing::existing(spec.with_file_name("hardcase.toml"));
    Ok(file.as_deref().map(load_toml::<Settings>).transpose()?.unwrap_or_default().constants)
}

pub fn load_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    let file = Loaded::pasted(path)?;
    toml::from_slice(&file.bytes).map_err(|error: toml::de::Error| {
        let flaw = Flaw::new(&file.bytes, error.span().unwrap_or(0..0), error.message());
        file.fault(flaw, None)
    })
}

impl Settings {
    pub fn apply(self, blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
        let Self { name: title, author, source, license, uuid, .. } = self;
        let [author, source] =
            [author, source].map(|text| text.filter(|text| !text.trim().is_empty()));
        blueprint.name = title.clone().unwrap_or(std::mem::take(&mut blueprint.name));
        blueprint.credits = Credits { title, author, source, license, uuid, rights_owner: None };
        blueprint.oracle_reach = self.oracle_reach;
        (blueprint.constants, blueprint.without) = (self.constants, self.suite.without);
        let names = Vec::from_iter(self.subtasks.iter().map(|subtask| &*subtask.name));
        for (name, Family { generator, defeats, args, count, subtasks }) in self.families {
            if let Some(unknown) = subtasks.iter().find(|own| !names.contains(&own.as_str())) {
                let fault = suggest::unknown("subtask", &names, unknown);
                return Err(fault.after(format!("in the family {name}, ")));
            }
            let generator = Maker::at(&folder.join(generator));
            if args.is_some() && matches!(generator, Maker::Spec(_)) {
                return Err(Fault::new(format!(
                    "the family {name} has `args`, and only a program takes them"
                )));
            }
            blueprint.families.push(crate::Family {
                name,
                defeats,
                generator,
                arguments: args,
                count,
                subtasks,
            });
        }
        self.subtasks.into_iter().try_for_each(|subtask| subtask.add_to(blueprint, folder))?;
        blueprint.fill_statement();
        blueprint.fill_programs()?;
        blueprint.grading =
            (!blueprint.subtasks.is_empty()).then(|| Group::of_subtasks(&blueprint.subtasks));
        blueprint.edit(&Edits {
            checker_style: self.checker_style,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            files: self.files,
            ..Edits::default()
        })
    }
}

impl Subtask {
    fn add_to(self, blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
        let Self { name, points, require, constants, depends, .. } = self;
        let refuse = |why: String| {
            let file = folder.join("hardcase.toml");
            Fault::new(format!("in {}, the subtask `{name}` {why}", file.display()))
        };
        if blueprint.subtasks.iter().any(|earlier| earlier.name == name) {
            return Err(refuse("is declared twice".to_owned()));
        }
        let is_earlier =
            |name: &&String| blueprint.subtasks.iter().any(|earlier| earlier.name == **name);
        if let Some(other) = depends.iter().find(|name| !is_earlier(name)) {
            return Err(refuse(format!("depends on `{other}`, which is no earlier subtask")));
        }
        if let Some(own) = constants.keys().find(|own| !blueprint.constants.contains_key(*own)) {
            return Err(refuse(format!("sets {own}, which is not among the [constants]")));
        }
        let mut solved_by = Vec::new();
        for typed in &self.solved_by {
            let (path, shown) = (folder.join(typed), typed.display().to_string());
            let missing = |_| refuse(format!("is solved by {shown}, which does not exist"));
            let real = path.real().map_err(missing)?;
            let is_same = |own: &ListedProgram| own.code.path.real().is_ok_and(|own| own == real);
            if !blueprint.submissions.iter().any(is_same) {
                let code = crate::Code { name: shown, ..blueprint.submission(&path)? };
                blueprint.submissions.push(ListedProgram { role: Role::Partial, code });
            }
            let listed = blueprint.submissions.iter().filter(|own| is_same(own));
            solved_by.extend(listed.map(|own| own.code.path.clone()));
        }
        let (points, require) = (Some(points), require.filter(|text| !text.trim().is_empty()));
        let group = None;
        blueprint.subtasks.push(crate::Subtask {
            name,
            points,
            require,
            constants,
            depends,
            solved_by,
            group,
        });
        Ok(())
    }
}

/// It names a folder in a package.
fn subtask_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let plain = |name: &str| {
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let rule = "a subtask's name is a letter or a digit, and then those, `-` and `_`";
        is_plain.then(|| name.to_owned()).ok_or(rule.to_owned())
    };
    like_the_flag(from, plain).map(Option::unwrap_or_default)
}

fn points<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let points = Some(f64::deserialize(from)?).filter(|points| (0.0..=1e9).contains(points));
    points.ok_or_else(|| D::Error::custom("points are a number from 0 to 1e9"))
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

fn arguments<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    like_the_flag(from, units::arguments)
}

fn files<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Streams>, D::Error> {
    like_the_flag(from, units::files)
}

fn count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    like_the_flag(from, |text| {
        let count = text.parse().ok().filter(|count| (1..=1000).contains(count));
        count.ok_or("it must be from 1 to 1000".to_owned())
    })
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
