//! A Kattis package, legacy or 2025-09, as a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{ExampleKind, Fault, Language};
use hardcase_disk::{Loaded, list};

use super::generators;
use super::groups::{self, comparison};
use super::roster::add_submissions;
use super::yaml::{self, Config, Flags, arguments, words};
use crate::guard::has_ending_among;
use crate::listing::{existing, is_checktestdata, self_tests};
use crate::read::name_of;
use crate::{
    Blueprint, CheckerStyle, InputValidator, Interactor, PerTest, Staging, Statement, TimeLimit,
    units,
};

const USUAL_MEMORY_MIB: f64 = 2_048.0;
const KINDS: [&str; 6] = ["pass-fail", "default", "custom", "scoring", "interactive", "multi-pass"];

pub fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let mut blueprint = read_with(folder, folder.join("data"))?;
    generators::add_plan(&mut blueprint, folder).map(|()| blueprint)
}

pub(super) fn read_with(folder: &Path, data: PathBuf) -> Result<Blueprint, Fault> {
    let config: Config = yaml::load(&folder.join("problem.yaml"), &Staging::default())?;
    refuse_unsupported(&config, folder)?;
    let constants = config.constants();
    let staging = Staging { constants, included: included(folder), ..Staging::default() };
    let (grading, subtasks) = groups::scoring(&data, &config, &staging)?;
    let groups = groups::flags(&data, &subtasks, &staging)?;
    let checker_arguments = groups.map(|flags| groups::checker_arguments(flags, &config));
    let memory = config.limits().memory.unwrap_or(USUAL_MEMORY_MIB);
    let mut blueprint = Blueprint {
        folder: Some(folder.to_owned()),
        credits: config.credits(),
        statement: statement(folder, &staging)?,
        time_limit: time_limit(&config, folder)?,
        memory_limit: (memory.clamp(1.0, 1e6) as u64) << 20,
        spec: existing(folder.join("input.spec")),
        comparison: checker_arguments.map(comparison),
        grading,
        subtasks,
        checker_style: CheckerStyle::Kattis,
        checker_arguments,
        forgives_submissions: true,
        self_tests: [self_tests(&data)?, self_tests(&folder.join("generators"))?].concat(),
        data: Some(data.clone()),
        staging,
        ..Blueprint::named(name_of(folder))
    };
    add_submissions(&mut blueprint, &folder.join("submissions"))?;
    blueprint.add_examples(&data.join("sample"), "samples", ExampleKind::Sample)?;
    for path in checkers(&mut blueprint, folder, &config)? {
        blueprint.checkers.push(blueprint.checker(blueprint.staging.program(&path)?));
    }
    add_interactor(&mut blueprint, &config)?;
    if blueprint.grading.is_some() {
        let grader = blueprint.runnable(inside(folder, &["graders"])?).pop();
        blueprint.grader = grader.map(|path| blueprint.staging.program(&path)).transpose()?;
    }
    add_validators(&mut blueprint, folder, &groups)?;
    Ok(blueprint)
}

/// The output validator is the interactor, if the problem needs one.
fn add_interactor(blueprint: &mut Blueprint, config: &Config) -> Result<(), Fault> {
    let (is_live, has_passes) = (config.is("interactive"), config.is("multi-pass"));
    if is_live || has_passes {
        let [judge] =
            std::mem::take(&mut blueprint.checkers).try_into().map_err(|all: Vec<_>| {
                let (name, count) = (&blueprint.name, all.len());
                Fault::new(format!(
                    "{name} needs one output validator to run its programs, and has {count}"
                ))
            })?;
        let most_passes =
            if has_passes { config.limits().validation_passes.unwrap_or(2) } else { 1 };
        blueprint.interactor = Some(Interactor { judge, is_live, most_passes });
    }
    Ok(())
}

fn refuse_unsupported(config: &Config, folder: &Path) -> Result<(), Fault> {
    let unknown = config.kinds().into_iter().find(|kind| !KINDS.contains(&kind.as_str()));
    let (Some(kind), folder) = (unknown, folder.display()) else { return Ok(()) };
    let why = format!("is of the type `{kind}`, and {kind} problems are not supported");
    Err(Fault::new(format!("{folder} {why}")))
}

/// What lies in those of `folder`'s folders that have these names.
fn inside(folder: &Path, names: &[&str]) -> Result<Vec<PathBuf>, Fault> {
    let folders = names.iter().map(|name| folder.join(name)).filter(|path| path.is_dir());
    Ok(folders.map(|path| list(&path)).collect::<Result<Vec<_>, _>>()?.concat())
}

fn included(folder: &Path) -> Vec<(Language, PathBuf)> {
    let included = Language::ALL.into_iter().filter_map(|language| {
        let codes = language.codes.iter().chain(&["default"]);
        let mut places = codes.map(|code| folder.join("include").join(code));
        Some((language, places.find(|place| place.is_dir())?))
    });
    included.collect()
}

fn statement(folder: &Path, staging: &Staging) -> Result<Statement, Fault> {
    let mut files = inside(folder, &["statement", "problem_statement"])?;
    let text = |ending: &str| {
        let names = [format!("problem.en.{ending}"), format!("problem.{ending}")];
        let path = files.iter().find(|path| names.iter().any(|name| path.ends_with(name)));
        path.map(|path| Ok(Loaded::text(path)?.bytes)).transpose()
    };
    // TeX has its own way to write a constant.
    let in_tex = staging.constants.iter().map(|(sequence, value)| {
        (format!("\\constant{}", &sequence[1..sequence.len() - 1]), value.clone())
    });
    let in_tex = Staging { constants: in_tex.collect(), ..Staging::default() };
    let markdown = text("md")?.map(|text| staging.put_constants(text));
    let tex = text("tex")?.map(|text| in_tex.put_constants(text));
    files
        .retain(|path| !name_of(path).starts_with("problem.") || has_ending_among(path, "png jpg"));
    Ok(Statement { markdown, tex, attachments: files })
}

fn checkers(
    blueprint: &mut Blueprint,
    folder: &Path,
    config: &Config,
) -> Result<Vec<PathBuf>, Fault> {
    if folder.join("output_validator").is_dir() {
        return Ok(vec![folder.join("output_validator")]);
    }
    if config.is_legacy() && !words(&config.validation).iter().any(|word| word == "custom") {
        return Ok(Vec::new());
    }
    let known = blueprint.leftovers.len();
    let checkers = blueprint.runnable(inside(folder, &["output_validators"])?);
    let missing = blueprint.leftovers.get(known).and_then(|left| left.complaint.as_ref());
    Err(Fault::new(match missing {
        _ if !checkers.is_empty() => return Ok(checkers),
        // Wrong answers would pass without it.
        Some(missing) => format!("{missing}, so outputs cannot be judged"),
        None if !config.is_legacy() => return Ok(checkers),
        None => format!("{} has custom validation, and no output validator", folder.display()),
    }))
}

fn add_validators(
    blueprint: &mut Blueprint,
    folder: &Path,
    groups: &PerTest<Flags>,
) -> Result<(), Fault> {
    let known = blueprint.leftovers.len();
    let all = inside(folder, &["input_validators", "input_format_validators"])?;
    let (scripts, others): (Vec<_>, _) = all.into_iter().partition(|path| is_checktestdata(path));
    for path in scripts.into_iter().chain(blueprint.runnable(others)) {
        blueprint.validators.push(InputValidator {
            code: blueprint.staging.program(&path)?,
            accepts_with_0: false,
            is_packaged: true,
            arguments: groups.map(|group| arguments(&group.input_validator_args).of(&path)),
        });
    }
    let foreign = blueprint.leftovers[known..].iter().filter(|left| left.path.exists());
    blueprint.foreign_validators =
        foreign.map(|left| blueprint.staging.program(&left.path)).collect::<Result<_, _>>()?;
    Ok(())
}

fn time_limit(config: &Config, folder: &Path) -> Result<TimeLimit, Fault> {
    let read = |name: &str| {
        Some(String::from_utf8_lossy(&Loaded::text(&folder.join(name)).ok()?.bytes).into_owned())
    };
    let in_ini = || {
        let ini = read("domjudge-problem.ini")?;
        let value = ini.lines().find_map(|line| line.trim().strip_prefix("timelimit"))?;
        Some(value.replace(['=', '\'', '"'], ""))
    };
    let limits = config.limits();
    if let Some(text) = limits.time_limit.or_else(|| read(".timelimit")).or_else(in_ini) {
        return units::stated_time(&text, folder).map(TimeLimit::Stated);
    }
    let later = limits.time_multipliers.and_then(|all| all.get("ac_to_time_limit").copied());
    let usual = if config.is_legacy() { 5.0 } else { 2.0 };
    let resolution = limits.time_resolution.filter(|seconds| !seconds.is_nan()).unwrap_or(1.0);
    Ok(TimeLimit::Derived {
        multiplier: limits.time_multiplier.or(later).unwrap_or(usual).clamp(1.0, 1e3),
        resolution: Duration::from_secs_f64(resolution.clamp(1e-3, 1e3)),
    })
}
