//! A folder of Hydro's, as a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::Fault;
use hardcase_disk::{Loaded, entries, folder_of};
use serde::Deserialize;
use serde_json::{Value, json};

use super::subtasks::{self, Case, Subtask};
use super::{ABOUT, CONFIG, FILES, NAME, config_in, write};
use crate::archive::within;
use crate::extras::Keys;
use crate::guard::has_ending_among;

use crate::sidecar::Sidecar;
use crate::yaml::scalar;
use crate::{
    Asset, Blueprint, CheckerStyle, Code, Comparison, Leftover, PerTest, Spacing, Statement,
    TextKind, TimeLimit, Version, units,
};

const HARMLESS: &str = "detail langs score subType target key id";
const HARMLESS_ABOUT: &str = "pid owner tag difficulty hidden nSubmit nAccept docId domainId html";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    r#type: Option<String>,
    pub time: Value,
    pub memory: Value,
    filename: String,
    checker_type: Option<String>,
    /// Each of these three is a name, or a map with a `file`.
    checker: Value,
    interactor: Value,
    validator: Value,
    multi_pass: u32,
    judge_extra_files: Vec<String>,
    user_extra_files: Vec<String>,
    redirect: Value,
    pub cases: Vec<Case>,
    pub subtasks: Vec<Subtask>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct About {
    title: Value,
    content: Option<String>,
}

pub(super) fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let path = config_in(folder).unwrap_or_else(|| folder.join("testdata").join(CONFIG));
    let data = folder_of(&path);
    let mut keys = match has_ending_among(&path, "ini") {
        true => Keys::new(&path, from_ini(&String::from_utf8_lossy(&Loaded::text(&path)?.bytes))),
        false => Keys::of_yaml(&path)?,
    };
    let config: Config = keys.read()?;
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.extras.format = NAME;
    let sidecar = Sidecar::read(&mut blueprint, folder)?;
    add_statement(&mut blueprint, folder, &sidecar)?;
    if !config.filename.is_empty() {
        blueprint
            .use_files(&format!("{}.in", config.filename), &format!("{}.out", config.filename))?;
    }
    add_programs(&mut blueprint, &config, &keys, data, &sidecar)?;
    let subtasks = subtasks::listed(&config, data);
    add_limits(&mut blueprint, &config, &subtasks, folder)?;
    let (tests, batches) = subtasks::read(&subtasks, &keys, data, &sidecar, &mut blueprint)?;
    keys.report(&mut blueprint, HARMLESS);
    if data != folder {
        let known = format!("testdata sources {FILES} {ABOUT}");
        let mut others = Asset::others_in(folder, &known)?;
        others.retain(|file| language_of(&file.path).is_none() || file.name.contains('/'));
        blueprint.extras.files = others;
    }
    sidecar.plan(&mut blueprint, tests, batches);
    Ok(blueprint)
}

/// A count, and then a line `input|output|seconds|score|KiB` for each test.
fn from_ini(text: &str) -> Value {
    let count = text.lines().next().and_then(|line| line.trim().parse().ok()).unwrap_or(0);
    let subtasks = text.lines().skip(1).take(count).map(|line| {
        let field = |place: usize| line.split('|').nth(place).map(str::trim);
        json!({
            "cases": [{ "input": field(0), "output": field(1) }],
            "time": field(2).map(|seconds| format!("{seconds}s")),
            "score": field(3).and_then(|score| score.parse::<f64>().ok()),
            "memory": field(4).and_then(|size| size.parse::<u64>().ok()).map(|size| size / 1024),
        })
    });
    json!({ "subtasks": Vec::from_iter(subtasks) })
}

/// Of a statement's file: `problem.md`, or such as `problem_zh.md`.
fn language_of(path: &Path) -> Option<String> {
    let stem = path.file_stem().filter(|_| has_ending_among(path, "md pdf"))?.to_string_lossy();
    let rest = stem.strip_prefix("problem")?;
    Some(if rest.is_empty() { "en" } else { rest.strip_prefix(['_', '.'])? }.to_owned())
}

fn add_statement(blueprint: &mut Blueprint, folder: &Path, sidecar: &Sidecar) -> Result<(), Fault> {
    let mut keys = Keys::of_yaml(&folder.join(ABOUT))?;
    let About { title, content } = keys.read()?;
    keys.report(blueprint, HARMLESS_ABOUT);
    if !title.is_null() {
        blueprint.credits.title = Some(scalar(&title));
    }
    let mut versions = Vec::new();
    for path in entries(folder) {
        versions.extend(
            language_of(&path).map(|language| Version::at(&path, &language)).transpose()?.flatten(),
        );
    }
    if let Some(content) = content.filter(|_| versions.is_empty()) {
        let (language, path) = ("en".to_owned(), folder.join(ABOUT));
        versions.push(Version {
            language,
            title: None,
            kind: TextKind::Markdown,
            text: content.into(),
            path,
        });
    }
    for version in versions.iter_mut().filter(|version| version.kind == TextKind::Markdown) {
        version.text = String::from_utf8_lossy(&version.text).replace("file://", "").into();
    }
    let own = Statement::among(versions);
    // An export keeps the statement as it was in `sources`.
    blueprint.statement = match sidecar.exists() {
        true => Statement { versions: own.versions, ..blueprint.statement.clone() },
        false => own,
    };
    let statement = &mut blueprint.statement;
    statement.find_pictures(&folder.join(FILES));
    let mut files = Asset::all_in(&folder.join(FILES))?;
    files.retain(|file| statement.pictures.iter().all(|own| write::flat(&own.name) != file.name));
    blueprint.attachments = files;
    Ok(())
}

/// A test has its own limits, or else its subtask's, or else the problem's. hardcase has one of each.
fn add_limits(
    blueprint: &mut Blueprint,
    config: &Config,
    subtasks: &[Subtask],
    folder: &Path,
) -> Result<(), Fault> {
    let nearest = |all: [&Value; 3], usual: &str| {
        all.into_iter().find(|own| !own.is_null() && *own != 0).map_or(usual.to_owned(), scalar)
    };
    let (mut times, mut memories, bare) = (Vec::new(), Vec::new(), [Subtask::default()]);
    for subtask in if subtasks.is_empty() { &bare } else { subtasks } {
        let bare = [Case::default()];
        for case in if subtask.cases.is_empty() { &bare } else { &subtask.cases[..] } {
            times.push(time(&nearest([&case.time, &subtask.time, &config.time], "1s"), folder)?);
            let memory = nearest([&case.memory, &subtask.memory, &config.memory], "256m");
            memories.push(units::stated_memory(&memory, folder)?);
        }
    }
    let time = times.iter().copied().max().unwrap_or_default();
    let memory = memories.iter().copied().max().unwrap_or_default();
    (blueprint.time_limit, blueprint.memory_limit) = (TimeLimit::Stated(time), memory);
    if times.iter().any(|&own| own != time) || memories.iter().any(|&own| own != memory) {
        let complaint = format!(
            "the tests of {} have limits of their own, and hardcase gives all the greatest: {} s and {} MiB",
            folder.display(),
            time.as_secs_f64(),
            memory >> 20
        );
        blueprint.leftovers.push(Leftover::new(PathBuf::new(), complaint));
    }
    Ok(())
}

/// A whole number is milliseconds, and so is one that ends in `m`.
fn time(text: &str, folder: &Path) -> Result<Duration, Fault> {
    let text = text.trim().to_lowercase();
    let unit = match text.parse::<u64>() {
        Ok(_) => "ms",
        Err(_) if text.ends_with(['m', 'u']) => "s",
        Err(_) => "",
    };
    units::stated_time(&format!("{text}{unit}"), folder)
}

fn add_programs(
    blueprint: &mut Blueprint,
    config: &Config,
    keys: &Keys,
    data: &Path,
    sidecar: &Sidecar,
) -> Result<(), Fault> {
    if config.multi_pass > 1 || !config.redirect.is_null() {
        return Err(keys.refuse(if config.multi_pass > 1 { "`multi_pass`" } else { "`redirect`" }));
    }
    if let Some(name) = config.user_extra_files.first() {
        return Err(keys
            .refuse(format!("`user_extra_files`, so that programs are built or run with {name}")));
    }
    for name in &config.judge_extra_files {
        let path = within(data, name)?;
        let is_ours = sidecar.exists() && name.ends_with(".sh");
        if !is_ours && !has_ending_among(&path, "h hpp hh") {
            blueprint
                .leave_out(&path, "hardcase gives a checker no `judge_extra_files` but headers");
        }
    }
    let name = |own: &Value| own.as_str().or(own["file"].as_str()).map(str::to_owned);
    let program = |key: &str, own: &Value| {
        let name = name(own).ok_or_else(|| {
            Fault::new(format!("{} needs a `{key}`, and names none", data.join(CONFIG).display()))
        })?;
        within(data, &name).map(|path| Code::at(&path))
    };
    if !config.validator.is_null() {
        blueprint.add_validator(program("validator", &config.validator)?);
    }
    // The first release's exports hold programs that give their verdict by their exit code.
    let words = if sidecar.exists() && !sidecar.speaks_as_its_judge {
        CheckerStyle::Testlib
    } else {
        CheckerStyle::Hydro
    };
    let checker_type = config.checker_type.as_deref().unwrap_or("default");
    let preset = name(&config.checker).filter(|name| !name.contains('.'));
    let comparison = match (config.r#type.as_deref().unwrap_or("default"), checker_type, preset) {
        ("interactive", ..) => {
            return {
                let code = program("interactor", &config.interactor)?;
                blueprint.add_interactor(code, words.into())
            };
        }
        ("default", "default", _) => Spacing::Gaps.into(),
        ("default", "strict", _) => Spacing::AllButLastBreak.into(),
        ("default", "testlib", Some(name)) => preset_comparison(&name)
            .ok_or_else(|| keys.refuse(format!("the stock checker `{name}`")))?,
        ("default", "testlib", None) => {
            return blueprint.add_checker(program("checker", &config.checker)?, words.into());
        }
        ("default", "kattis", _) => {
            blueprint.checker_style = CheckerStyle::Kattis;
            return blueprint
                .add_checker(program("checker", &config.checker)?, CheckerStyle::Kattis.into());
        }
        ("default", other, _) => return Err(keys.refuse(format!("the `checker_type` `{other}`"))),
        (other, ..) => return Err(keys.refuse(format!("the `type` `{other}`"))),
    };
    blueprint.comparison = PerTest::always(comparison);
    Ok(())
}

/// As the checker of that name in testlib compares.
fn preset_comparison(name: &str) -> Option<Comparison> {
    let plain = Comparison::default();
    let within = |error| Comparison { absolute: Some(error), ..plain };
    let near = |error| Comparison { relative: Some(error), ..within(error) };
    Some(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => plain,
        "lcmp" => Spacing::BlankLines.into(),
        "fcmp" => Spacing::AllButLastBreak.into(),
        "yesno" | "nyesno" => Comparison { ignores_case: true, ..plain },
        "rcmp4" => near(1e-4),
        "rcmp6" | "dcmp" => near(1e-6),
        "rcmp9" => near(1e-9),
        "rcmp" | "acmp" => within(1.5e-6),
        "rncmp" => within(1.5e-5),
        _ => return None,
    })
}
