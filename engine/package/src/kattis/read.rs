//! A Kattis package, legacy or 2025-09, as a problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{ExampleKind, Fault, Language};
use hardcase_disk::{Loaded, entries, files_below, list};

use super::yaml::{self, Config, Group, arguments, words};
use crate::guard::has_ending_among;
use crate::listing::{existing, is_checktestdata};
use crate::read::name_of;
use crate::{
    Blueprint, CheckerStyle, Code, Comparison, InputValidator, PerTest, Role, SelfTest, Staging,
    Statement, TimeLimit, discover, units,
};

const USUAL_MEMORY_MIB: f64 = 2_048.0;
const SUBMISSIONS: [(&str, Role); 6] = [
    ("accepted", Role::Right),
    ("wrong_answer", Role::Wrong),
    ("run_time_error", Role::Wrong),
    ("rejected", Role::Wrong),
    ("time_limit_exceeded", Role::Slow),
    ("brute_force", Role::Slow),
];
/// The folders of `data` that test the validators. Those of outputs say whether these are right.
const SELF_TESTS: [(&str, Option<bool>); 3] =
    [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))];

pub fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let config: Config = yaml::load(&folder.join("problem.yaml"), &Staging::default())?;
    refuse_unsupported(&config, folder)?;
    let (data, constants) = (folder.join("data"), config.constants());
    let staging = Staging { constants, included: included(folder), ..Staging::default() };
    let groups = groups(&data, &staging)?;
    let checker_arguments = groups.map(|group| {
        let mut arguments = arguments(&group.output_validator_args);
        arguments.shared.splice(..0, words(&config.validator_flags));
        arguments
    });
    let memory = config.limits().memory.unwrap_or(USUAL_MEMORY_MIB);
    let mut blueprint = Blueprint {
        folder: Some(folder.to_owned()),
        credits: config.credits(),
        statement: statement(folder, &staging)?,
        time_limit: time_limit(&config, folder)?,
        memory_limit: (memory.clamp(1.0, 1e6) as u64) << 20,
        spec: existing(folder.join("input.spec")),
        comparison: checker_arguments.map(|all| comparison(&all.of("default_validator".as_ref()))),
        checker_style: CheckerStyle::Kattis,
        checker_arguments,
        forgives_submissions: true,
        self_tests: self_tests(&data)?,
        data: Some(data.clone()),
        staging,
        ..Blueprint::named(name_of(folder))
    };
    add_submissions(&mut blueprint, &folder.join("submissions"))?;
    blueprint.add_examples(&data.join("sample"), "samples", ExampleKind::Sample)?;
    for path in checkers(&mut blueprint, folder, &config)? {
        blueprint.checkers.push(blueprint.checker(blueprint.staging.program(&path)?));
    }
    add_validators(&mut blueprint, folder, &groups)?;
    Ok(blueprint)
}

fn refuse_unsupported(config: &Config, folder: &Path) -> Result<(), Fault> {
    let types = [words(&config.r#type), words(&config.validation)].concat();
    let is_supported = |kind: &&String| ["pass-fail", "default", "custom"].contains(&kind.as_str());
    let Some(kind) = types.iter().find(|kind| !is_supported(kind)) else { return Ok(()) };
    let (kind, folder) = (if kind == "score" { "scoring" } else { kind }, folder.display());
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

fn add_submissions(blueprint: &mut Blueprint, folder: &Path) -> Result<(), Fault> {
    let verdicts = Vec::from_iter(entries(folder).into_iter().filter(|path| path.is_dir()));
    let settings = folder.join("submissions.yaml");
    match entry_points(&settings, &verdicts, &blueprint.staging) {
        Ok(entry_points) => blueprint.staging.entry_points = entry_points,
        Err(fault) => blueprint.leave_out(&settings, &fault.message),
    }
    for path in &verdicts {
        if !SUBMISSIONS.iter().any(|(name, _)| path.ends_with(name)) {
            blueprint.leave_out(path, "its name is not that of a verdict");
        }
    }
    for (name, role) in SUBMISSIONS.into_iter().filter(|(name, _)| folder.join(name).is_dir()) {
        blueprint.add_submissions(&folder.join(name), role)?;
    }
    let accepted = blueprint.submissions.iter().filter(|listed| listed.role == Role::Right);
    let by_path = |code: &Code| Code { name: code.path.display().to_string(), ..code.clone() };
    blueprint.solutions.extend(accepted.map(|listed| by_path(&listed.code)));
    let is_native = |code: &Code| Language::of(&code.path).is_some_and(|own| own.is_native);
    blueprint.solutions.sort_by_key(|code| !is_native(code));
    blueprint.timed.clone_from(&blueprint.solutions);
    Ok(())
}

fn entry_points(
    settings: &Path,
    verdicts: &[PathBuf],
    staging: &Staging,
) -> Result<BTreeMap<PathBuf, String>, Fault> {
    let patterns: BTreeMap<String, Option<yaml::Submission>> = yaml::load(settings, staging)?;
    let globs = Vec::from_iter(patterns.into_iter().filter_map(|(pattern, submission)| {
        let glob = globset::GlobBuilder::new(&pattern).literal_separator(true).build().ok()?;
        Some((submission?.entrypoint?, glob.compile_matcher()))
    }));
    let found = verdicts.iter().flat_map(|verdict| entries(verdict)).filter_map(|path| {
        let own = path.strip_prefix(settings.parent()?).ok()?;
        let (name, _) =
            globs.iter().rfind(|(_, glob)| own.ancestors().any(|part| glob.is_match(part)))?;
        Some((path.canonicalize().ok()?, name.clone()))
    });
    Ok(found.collect())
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
    groups: &PerTest<Group>,
) -> Result<(), Fault> {
    let known = blueprint.leftovers.len();
    let all = inside(folder, &["input_validators", "input_format_validators"])?;
    let (scripts, others): (Vec<_>, _) = all.into_iter().partition(|path| is_checktestdata(path));
    for path in scripts.into_iter().chain(blueprint.runnable(others)) {
        blueprint.validators.push(InputValidator {
            code: blueprint.staging.program(&path)?,
            accepts_with_0: false,
            arguments: groups.map(|group| arguments(&group.input_validator_args).of(&path)),
        });
    }
    let foreign = blueprint.leftovers[known..].iter().filter(|left| left.path.exists());
    blueprint.foreign_validators =
        foreign.map(|left| blueprint.staging.program(&left.path)).collect::<Result<_, _>>()?;
    Ok(())
}

/// An input that is not among the tests gets the settings of `data/secret`.
fn groups(data: &Path, staging: &Staging) -> Result<PerTest<Group>, Fault> {
    let settings = |own: Option<PathBuf>, folder: &Path| {
        let folders = folder.ancestors().take_while(|folder| folder.starts_with(data));
        let shared = folders
            .flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
        own.into_iter().chain(shared).try_fold(Group::default(), |near, path| {
            yaml::load(&path, staging).map(|far| near.or(far))
        })
    };
    let mut groups = PerTest::always(settings(None, &data.join("secret"))?);
    let folders = SELF_TESTS.map(|(name, _)| data.join(name)).into_iter().chain([data.to_owned()]);
    for folder in folders.filter(|folder| folder.is_dir()) {
        let (tests, _) = discover(&folder)?;
        for test in tests {
            let own = Some(test.input.with_extension("yaml"));
            let group = settings(own, test.input.parent().unwrap_or(data))?;
            if group != *groups.usual() {
                groups.set(&Loaded::text(&test.input)?.bytes, group);
            }
        }
    }
    Ok(groups)
}

fn self_tests(data: &Path) -> Result<Vec<SelfTest>, Fault> {
    let mut tests = Vec::new();
    for (name, is_right) in SELF_TESTS.into_iter().filter(|(name, _)| data.join(name).is_dir()) {
        let files = files_below(&data.join(name))?.into_iter();
        tests.extend(files.filter(|path| path.extension() == Some("in".as_ref())).map(|input| {
            let [answer, output] = ["ans", "out"].map(|ending| input.with_extension(ending));
            match is_right {
                Some(is_right) => SelfTest::Output { input, answer, output, is_right },
                None => SelfTest::InvalidInput(input),
            }
        }));
    }
    Ok(tests)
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
        let (text, folder) = (text.trim(), folder.display());
        let refuse =
            |why| Fault::new(format!("cannot use the time limit `{text}` of {folder}: {why}"));
        return units::duration(text).map(TimeLimit::Stated).map_err(refuse);
    }
    let later = limits.time_multipliers.and_then(|all| all.get("ac_to_time_limit").copied());
    let usual = if config.is_legacy() { 5.0 } else { 2.0 };
    let resolution = limits.time_resolution.filter(|seconds| !seconds.is_nan()).unwrap_or(1.0);
    Ok(TimeLimit::Derived {
        multiplier: limits.time_multiplier.or(later).unwrap_or(usual).clamp(1.0, 1e3),
        resolution: Duration::from_secs_f64(resolution.clamp(1e-3, 1e3)),
    })
}

/// What the format's default output validator makes of its arguments.
fn comparison(arguments: &[String]) -> Comparison {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let value = |flag: &str| {
        let pair =
            arguments.windows(2).rfind(|pair| [flag, "float_tolerance"].contains(&&*pair[0]))?;
        pair[1].parse().ok().filter(|tolerance: &f64| tolerance.is_finite())
    };
    Comparison {
        absolute: value("float_absolute_tolerance"),
        relative: value("float_relative_tolerance"),
        ignores_case: !has("case_sensitive"),
        minds_spaces: has("space_change_sensitive"),
    }
}
