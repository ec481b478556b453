//! A problem of the Library Checker, whose tests exist only as calls of its generators.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardcase_core::{Fault, Language};
use hardcase_disk::{Loaded, RealPath, entries, files_below, folder_of};
use serde::Deserialize;

use crate::archive::within;
use crate::extras::Keys;
use crate::guard::has_ending_among;
use crate::listing::existing;
use crate::plan::Listed;
use crate::read::Reader;
use crate::settings::load_toml;
use crate::{Blueprint, Call, Code, Leftover, Origin, Role, Staged, TimeLimit, Wording, units};

pub const READER: Reader = Reader {
    knows: |path| path.join("info.toml").is_file() && path.join("sol").is_dir(),
    read,
    parts: &["gen", "sol"],
};

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    wrong: bool,
    function: bool,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// All that its programs may include.
struct Headers<'a> {
    folder: &'a Path,
    own: Files,
    /// The repository's, which are on the include path.
    common: Files,
}

fn load(folder: &Path, paths: Vec<PathBuf>) -> Result<Files, Fault> {
    let sources = paths
        .into_iter()
        .filter(|path| Language::of(path).is_some() || has_ending_among(path, "h hpp hh inc"));
    sources
        .map(|path| {
            Ok((path.strip_prefix(folder).unwrap_or(&path).to_owned(), Loaded::raw(&path)?.bytes))
        })
        .collect()
}

impl<'a> Headers<'a> {
    fn new(folder: &'a Path, params: &toml::Table) -> Result<Self, Fault> {
        let defines = params.iter().map(|(name, value)| match value {
            toml::Value::Integer(number) => format!("#define {name} (long long){number}\n"),
            toml::Value::Float(number) => format!("#define {name} {number:?}\n"),
            other => format!("#define {name} {:?}\n", other.as_str().unwrap_or_default()),
        });
        let mut own = load(folder, files_below(folder)?)?;
        own.insert("params.h".into(), String::from_iter(defines).into());
        let real = folder.real().unwrap_or_default();
        let common =
            real.ancestors().map(|above| above.join("common")).find(|common| common.is_dir());
        let common =
            common.map(|common| load(&common, entries(&common))).transpose()?.unwrap_or_default();
        Ok(Self { folder, own, common })
    }

    fn program(&self, name: &str) -> Result<Code, Fault> {
        let (path, entry) = (within(self.folder, name)?, within(Path::new(""), name)?);
        let beside =
            self.common.iter().map(|(name, text)| (entry.with_file_name(name), text.clone()));
        let files = beside.chain(self.own.clone()).collect();
        Ok(Code { staged: Some(Staged { files: Arc::new(files), entry }), ..Code::at(&path) })
    }

    /// One that is only a function, with the grader that calls it.
    fn function(&self, name: &str) -> Result<Code, Fault> {
        let is_part = |path: &Path| path == name || folder_of(path) == "grader";
        let own = self.own.iter().filter(|(path, _)| is_part(path));
        let own =
            own.map(|(path, text)| (path.file_name().unwrap_or_default().into(), text.clone()));
        let files = self.common.clone().into_iter().chain(own).collect();
        Ok(Code {
            staged: Some(Staged { files: Arc::new(files), entry: PathBuf::new() }),
            ..self.program(name)?
        })
    }
}

/// The English text, with its headings and limits in place of `@{keyword.input}` and `@{param.N}`.
fn filled(task: &Loaded, params: &toml::Table) -> Wording {
    let template = String::from_utf8_lossy(&task.bytes);
    let mut pieces = template.split("@{");
    let (mut text, mut is_english) = (pieces.next().unwrap_or_default().to_owned(), true);
    for (key, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        let value = match key.split_once('.') {
            Some(("lang", language)) => {
                is_english = ["en", "end"].contains(&language);
                None
            }
            Some(("keyword", heading)) => Some(heading.to_owned()),
            Some(("param", name)) => match params.get(name) {
                Some(toml::Value::Integer(number)) => Some(number.to_string()),
                Some(toml::Value::Float(number)) => Some(number.to_string()),
                other => other.and_then(toml::Value::as_str).map(str::to_owned),
            },
            _ => None,
        };
        if is_english {
            text.extend([&value.unwrap_or_default(), rest]);
        }
    }
    Wording { name: task.name.clone(), text: text.into_bytes(), is_apart: false }
}

fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let path = folder.join("info.toml");
    let mut keys = Keys::new(&path, Default::default());
    let info: Info = keys.read_from("", load_toml::<toml::Value>(&path)?)?;
    let (headers, mut blueprint) =
        (Headers::new(folder, &info.params)?, Blueprint::packaged(folder));
    keys.report(&mut blueprint, "forum");
    blueprint.credits.title = info.title;
    blueprint.time_limit =
        TimeLimit::Stated(units::stated_time(&info.timelimit.to_string(), folder)?);
    blueprint.memory_limit = 1 << 30;
    let statement = existing(folder.join("task.md")).map(|path| Loaded::text(&path)).transpose()?;
    blueprint.statement.wording = statement.as_ref().map(|file| filled(file, &info.params));
    blueprint.statement.markdown = statement.map(|file| file.bytes);
    blueprint.statement.find_pictures(folder);
    blueprint.add_validator(headers.program(info.verifier.as_deref().unwrap_or("verifier.cpp"))?);
    let checker = headers.program(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    blueprint.checkers.push(blueprint.checker(checker));
    blueprint.enlist(Role::Right, headers.program("sol/correct.cpp")?);
    for own in info.solutions.iter().filter(|own| own.name != "correct.cpp") {
        let name = format!("sol/{}", own.name);
        let code = if own.function { headers.function(&name)? } else { headers.program(&name)? };
        match own.expect.as_deref() {
            Some("TLE") => blueprint.enlist(Role::Slow, code),
            Some("WA" | "RE") => blueprint.enlist(Role::Wrong, code),
            _ if own.wrong => blueprint.enlist(Role::Wrong, code),
            // It may pass or fail, so there is nothing to hold it to.
            _ if own.allow_wa || own.allow_re || own.allow_tle => {
                blueprint.leftovers.push(Leftover {
                    path: code.path,
                    complaint: None,
                    is_misnamed: false,
                });
            }
            _ => blueprint.enlist(Role::Right, code),
        }
    }
    let tests =
        info.tests.iter().map(|tests| listed(tests, &headers)).collect::<Result<Vec<_>, _>>()?;
    blueprint.plan(tests.into_iter().flatten().collect(), Vec::new());
    let hashes = Loaded::text(&folder.join("hash.json")).ok();
    let hashes: BTreeMap<String, String> =
        hashes.and_then(|file| serde_json::from_slice(&file.bytes).ok()).unwrap_or_default();
    for file in blueprint.plan.iter_mut().flat_map(|plan| &mut plan.files) {
        let name = file.path.rsplit('/').next().unwrap_or_default().replace(".ans", ".out");
        file.sha256 = hashes.get(&name).cloned();
    }
    Ok(blueprint)
}

fn listed(Tests { name, number }: &Tests, headers: &Headers) -> Result<Vec<Listed>, Fault> {
    let program = headers.program(&format!("gen/{name}"))?;
    let stem = program.path.file_stem().unwrap_or_default().display().to_string();
    let tests = (0..*number).map(|index| {
        let own = format!("{stem}_{index:02}");
        let input = match name.ends_with(".in") {
            true => Origin::File(program.path.with_file_name(format!("{own}.in"))),
            false => Origin::Call(Call {
                program: program.clone(),
                arguments: vec![index.to_string()],
                seeds: vec![0],
                file: String::new(),
                test: None,
            }),
        };
        Listed { name: own, input, answer: None, is_sample: stem == "example" }
    });
    Ok(tests.collect())
}
