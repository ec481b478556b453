//! A Kattis package, legacy or 2025-09, as a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{ExampleKind, Fault, Language};
use hardcase_disk::{Loaded, list};

use super::groups::{self, comparison};
use super::roster::add_submissions;
use super::settings::{Config, Flags, Ini, arguments};
use super::{INI, extras, generators, statement};
use crate::extras::Keys;
use crate::yaml::{scalar, words};

use crate::listing::{existing, is_checktestdata, self_tests};
use crate::read::name_of;
use crate::{
    Blueprint, CheckerStyle, InputValidator, Interactor, PerTest, Staging, TimeLimit, units,
};

const USUAL_MEMORY_MIB: f64 = 2_048.0;
/// DOMjudge's, for a problem that states none and has no `problem.yaml`.
const USUAL_TIME: Duration = Duration::from_secs(10);
/// An export states the time limit, so the margins around it no longer matter.
const MARGINS: &str = "time_safety_margin time_limit_to_tle";
const HARMLESS: &str = "name version credits source source_url embargo_until keywords languages \
    allow_file_writing show_test_data_groups limits";
const HARMLESS_IN_INI: &str = "externalid probid short-name color points allow_submit allow_judge";
const KINDS: [&str; 6] = ["pass-fail", "default", "custom", "scoring", "interactive", "multi-pass"];

pub fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let mut blueprint = read_with(folder, folder.join("data"))?;
    generators::add_plan(&mut blueprint, folder).map(|()| blueprint)
}

pub(super) fn read_with(folder: &Path, data: PathBuf) -> Result<Blueprint, Fault> {
    let (mut keys, mut ini_keys) =
        (Keys::of_yaml(&folder.join("problem.yaml"))?, Ini::keys(&folder.join(INI))?);
    let (config, ini): (Config, Ini) = (keys.read()?, ini_keys.read()?);
    if !(ini.special_run.is_empty() && ini.special_compare.is_empty())
        && inside(folder, &["output_validator", "output_validators"])?.is_empty()
    {
        return Err(ini_keys.refuse("a `special_compare` or a `special_run` that lies on a server"));
    }
    refuse_unsupported(&config, folder)?;
    let constants = config.constants();
    let staging = Staging { constants, included: included(folder), ..Staging::default() };
    let (grading, subtasks) = groups::scoring(&data, &config, &staging)?;
    let groups = groups::flags(&data, &subtasks, &staging)?;
    let checker_arguments = groups.map(|flags| groups::checker_arguments(flags, &config));
    let memory = config.limits.memory.unwrap_or(USUAL_MEMORY_MIB);
    let mut blueprint = Blueprint {
        folder: Some(folder.to_owned()),
        credits: config.credits(),
        statement: statement::read(folder, &config, &staging)?,
        time_limit: time_limit(&config, &ini, folder)?,
        program_arguments: groups.map(|flags| words(&flags.args)),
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
    blueprint.credits.title = blueprint.credits.title.or(ini.name);
    blueprint.extras.format = if config.is_legacy() { "kattis" } else { "icpc" };
    extras::read(&mut blueprint, folder, &data)?;
    report(keys, &config, &mut blueprint);
    ini_keys.report(&mut blueprint, HARMLESS_IN_INI);
    Ok(blueprint)
}

fn report(mut keys: Keys, config: &Config, blueprint: &mut Blueprint) {
    let statement = &blueprint.statement;
    let is_written = |language: &String| {
        language == statement.language()
            || statement.versions.iter().any(|own| own.language == *language)
    };
    // Each of these says more than the one line that is taken from it.
    let richer = [
        ("name", config.name.as_object().is_some_and(|titles| !titles.keys().all(is_written))),
        ("credits", config.credits.is_object()),
        ("source", config.source.is_object() || config.source.is_array()),
    ];
    richer.iter().filter(|(_, is_richer)| *is_richer).for_each(|(key, _)| keys.keep(key));
    keys.forget(MARGINS);
    keys.report(blueprint, HARMLESS);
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
        let most_passes = if has_passes { config.limits.validation_passes.unwrap_or(2) } else { 1 };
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

fn checkers(
    blueprint: &mut Blueprint,
    folder: &Path,
    config: &Config,
) -> Result<Vec<PathBuf>, Fault> {
    if folder.join("output_validator").is_dir() {
        return Ok(vec![folder.join("output_validator")]);
    }
    // With no `problem.yaml`, DOMjudge takes whatever output validator there is.
    let is_custom = words(&config.validation).iter().any(|word| word == "custom");
    let is_implied =
        !folder.join("problem.yaml").exists() && folder.join("output_validators").is_dir();
    if config.is_legacy() && !is_custom && !is_implied {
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

fn time_limit(config: &Config, ini: &Ini, folder: &Path) -> Result<TimeLimit, Fault> {
    let limits = &config.limits;
    let in_file = || {
        Some(
            String::from_utf8_lossy(&Loaded::text(&folder.join(".timelimit")).ok()?.bytes)
                .into_owned(),
        )
    };
    let stated = (!limits.time_limit.is_null()).then(|| scalar(&limits.time_limit));
    if let Some(text) = stated.or_else(in_file).or_else(|| ini.timelimit.clone()) {
        return units::stated_time(&text, folder).map(TimeLimit::Stated);
    }
    if !folder.join("problem.yaml").exists() {
        return Ok(TimeLimit::Stated(USUAL_TIME));
    }
    let later = limits.time_multipliers.ac_to_time_limit;
    let usual = if config.is_legacy() { 5.0 } else { 2.0 };
    let resolution = limits.time_resolution.filter(|seconds| !seconds.is_nan()).unwrap_or(1.0);
    Ok(TimeLimit::Derived {
        multiplier: limits.time_multiplier.or(later).unwrap_or(usual).clamp(1.0, 1e3),
        resolution: Duration::from_secs_f64(resolution.clamp(1e-3, 1e3)),
    })
}
