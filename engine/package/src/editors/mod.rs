//! The samples that an editor or a tool keeps for one source file.

mod adding;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use adding::Editor;
use hardcase_core::{Example, ExampleKind, Fault, Language, with_plain_spaces};
use hardcase_disk::{Loaded, entries, folder_of};
use serde_json::Value;

use crate::discover::tests_in;
use crate::yaml::{self, scalar};
use crate::{Blueprint, Edits, Staging, TestFiles, units};

#[derive(Default)]
pub(crate) struct Kept {
    samples: Vec<Example>,
    edits: Edits,
    /// The file that says so.
    interactive: Option<PathBuf>,
}

/// These tools write an empty answer where they have none.
fn sample(path: String, input: &Value, answer: &Value) -> Example {
    let [input, answer] = [input, answer].map(|text| {
        if text.is_null() { Vec::new() } else { with_plain_spaces(scalar(text).into()) }
    });
    let answer = (!answer.trim_ascii().is_empty()).then(|| answer.into());
    Example { kind: ExampleKind::Sample, path, input: input.into(), answer }
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    (1..).zip(list.as_array().into_iter().flatten())
}

/// The source that CP Editor keeps `test` for, as `a_1.in` for `a.cpp`.
pub(crate) fn owner_of(test: &TestFiles) -> Option<String> {
    let (stem, number) = test.name.strip_suffix(".in")?.rsplit_once('_')?;
    let is_source =
        |path: &PathBuf| path.file_stem() == Some(stem.as_ref()) && Language::of(path).is_some();
    let is_owned =
        number.parse::<u32>().is_ok() && entries(folder_of(&test.input)).iter().any(is_source);
    is_owned.then(|| stem.to_owned())
}

/// The tests that CP Editor keeps for `program`.
fn tests_beside(program: &Path) -> Vec<TestFiles> {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut tests = tests_in(folder_of(program));
    tests.retain(|test| owner_of(test).is_some_and(|owner| owner == stem));
    tests
}

impl Kept {
    pub fn of(program: &Path) -> Result<Option<Self>, Fault> {
        let file = cph_file(program).or_else(|| cargo_compete_file(program));
        let kept = match file {
            Some(file) => Self::in_file(&file)?,
            None => Some(Self::beside(program)?),
        };
        Ok(kept.filter(|kept| !kept.samples.is_empty() || kept.interactive.is_some()))
    }

    /// Each different set that is kept for a source in `folder`, with the first such source.
    pub fn all_in(folder: &Path) -> Result<Vec<(PathBuf, Self)>, Fault> {
        let sources =
            [folder.to_owned(), folder.join("src/bin")].map(|folder| entries(&folder)).concat();
        let mut all = Vec::<(PathBuf, Self)>::new();
        for source in sources.into_iter().filter(|path| Language::of(path).is_some()) {
            let Some(kept) = Self::of(&source)? else { continue };
            let inputs = |kept: &Self| {
                Vec::from_iter(kept.samples.iter().map(|sample| sample.input.clone()))
            };
            if all.iter().all(|(_, other)| inputs(other) != inputs(&kept)) {
                all.push((source, kept));
            }
        }
        Ok(all)
    }

    /// `None` unless it is cph's or cargo-compete's.
    pub fn in_file(path: &Path) -> Result<Option<Self>, Fault> {
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("prob") => Self::of_cph(path).map(Some),
            Some("yml" | "yaml") => Self::of_cargo_compete(path).map(Some),
            _ => Ok(None),
        }
    }

    fn beside(program: &Path) -> Result<Self, Fault> {
        let mut holder = Blueprint::default();
        holder.add_tests(&tests_beside(program), "", ExampleKind::Sample)?;
        holder
            .examples
            .iter_mut()
            .for_each(|own| _ = own.answer.take_if(|answer| answer.trim_ascii().is_empty()));
        Ok(Self { samples: holder.examples, ..Self::default() })
    }

    fn of_cph(path: &Path) -> Result<Self, Fault> {
        let problem: Value = serde_json::from_slice(&Loaded::text(path)?.bytes)
            .map_err(|error| Fault::new(format!("cannot use {}: {error}", path.display())))?;
        let samples = items(&problem["tests"]).map(|(number, test)| {
            sample(format!("test {number}"), &test["input"], &test["output"])
        });
        let edits = Edits {
            time_limit: problem["timeLimit"]
                .as_u64()
                .filter(|&own| own > 0)
                .map(Duration::from_millis),
            memory_limit: units::memory(&scalar(&problem["memoryLimit"])).ok(),
            ..Edits::default()
        };
        Ok(Self {
            samples: samples.collect(),
            edits,
            interactive: (problem["interactive"] == true).then(|| path.to_owned()),
        })
    }

    fn of_cargo_compete(path: &Path) -> Result<Self, Fault> {
        let suite: Value = yaml::load(path, &Staging::default())?;
        let samples = items(&suite["cases"]).map(|(number, case)| {
            let name =
                case["name"].as_str().map_or_else(|| format!("case {number}"), str::to_owned);
            sample(name, &case["in"], &case["out"])
        });
        let errors =
            ["relative_error", "absolute_error"].map(|key| suite["match"]["Float"][key].as_f64());
        let edits = Edits {
            time_limit: suite["timelimit"]
                .as_str()
                .map(|text| units::stated_time(text, path))
                .transpose()?,
            tolerance: errors.into_iter().flatten().reduce(f64::max),
            ..Edits::default()
        };
        Ok(Self {
            samples: samples.collect(),
            edits,
            interactive: (suite["type"] == "Interactive").then(|| path.to_owned()),
        })
    }

    pub fn replace_samples(self, blueprint: &mut Blueprint) -> Result<(), Fault> {
        blueprint.examples.retain(|example| example.kind != ExampleKind::Sample);
        match self.interactive {
            Some(file) => blueprint
                .leave_out(&file, "the problem is interactive, so its samples are dialogues"),
            None => drop(blueprint.examples.splice(..0, self.samples)),
        }
        blueprint.edit(&self.edits)
    }
}

/// Its name ends in a hash of the source's path, which is stale once the folder has moved.
fn cph_file(program: &Path) -> Option<PathBuf> {
    let name = program.file_name()?.to_str()?;
    let files = std::fs::read_dir(folder_of(program).join(".cph")).ok()?.flatten().filter(|file| {
        let own = file.file_name().to_string_lossy().into_owned();
        let stem = own.strip_suffix(".prob").and_then(|stem| stem.rsplit_once('_'));
        stem.is_some_and(|(stem, _)| stem == name || stem.strip_prefix('.') == Some(name))
    });
    files
        .max_by_key(|file| file.metadata().and_then(|own| own.modified()).ok())
        .map(|file| file.path())
}

/// The source is usually `src/bin/NAME.rs`.
fn cargo_compete_file(program: &Path) -> Option<PathBuf> {
    let name = program.file_stem()?.to_str()?.replace('_', "-");
    let whole = std::path::absolute(program).ok()?;
    let mut files = whole
        .ancestors()
        .skip(1)
        .take(3)
        .map(|folder| folder.join(format!("testcases/{name}.yml")));
    files.find(|file| file.is_file())
}
