//! A Kattis package, legacy or 2025-09, as a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_core::{Subject, decode};
use hardcase_harness::disk::list;
use hardcase_harness::suite::{Role, discover};
use hardcase_harness::{
    BuildOptions, CheckerStyle, Executable, Language, Limits, Program, Request, TokenChecker,
};
use yaml_rust2::{Yaml, YamlLoader};

use super::folder::stored;
use super::programs::Listed;
use super::{Layout, name_of};
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::ui::{Console, Progress};
use crate::units;

const USUAL_MEMORY_MIB: f64 = 2_048.0;
const LONGEST_ACCEPTED_RUN: Duration = Duration::from_secs(60);
const SUBMISSIONS: [(&str, Role); 6] = [
    ("accepted", Role::Right),
    ("wrong_answer", Role::Wrong),
    ("run_time_error", Role::Wrong),
    ("rejected", Role::Wrong),
    ("time_limit_exceeded", Role::Slow),
    ("brute_force", Role::Slow),
];

/// What a package has that a problem folder does not.
pub struct Package {
    pub validators: Vec<PathBuf>,
    pub validator_arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// With no stated time limit, it is this many times the slowest accepted run.
    time_multiplier: f64,
}

pub fn layout(folder: &Path, console: &Console) -> Result<Layout> {
    let config = load(&folder.join("problem.yaml"))?;
    refuse_unsupported(&config, folder)?;
    let is_legacy =
        config["problem_format_version"].as_str().is_none_or(|it| it.starts_with("legacy"));
    let inside = |names: &[&str]| {
        names
            .iter()
            .map(|it| folder.join(it))
            .filter(|it| it.is_dir())
            .map(|it| Ok(list(&it)?))
            .collect::<Result<Vec<_>>>()
            .map(|it| it.concat())
    };
    let runnable = |mut paths: Vec<PathBuf>| {
        paths.retain(|path| {
            let is_note = path.extension().is_some_and(|it| {
                ["yaml", "md", "txt", "h", "hpp"].iter().any(|ending| it == *ending)
            });
            let is_known = path.is_dir() || Language::of(path).is_some();
            if !is_known && !is_note {
                console.warn(&format!(
                    "{} is left out: its language is not supported",
                    path.display()
                ));
            }
            is_known
        });
        paths
    };

    let mut layout =
        Layout { name: name_of(folder), folder: folder.to_owned(), ..Layout::default() };
    layout.spec = Some(folder.join("input.spec")).filter(|path| path.exists());
    layout.checker = Some(folder.join("output_validator")).filter(|it| it.is_dir());
    if layout.checker.is_none()
        && (!is_legacy || words(&config["validation"]).iter().any(|it| it == "custom"))
    {
        layout.checker = runnable(inside(&["output_validators"])?).into_iter().next();
        if layout.checker.is_none() && is_legacy {
            return Err(Error::new(format!(
                "{} has custom validation, and no output validator that can be run",
                folder.display()
            )));
        }
    }
    for (name, role) in SUBMISSIONS {
        for path in runnable(inside(&[&format!("submissions/{name}")])?) {
            layout.programs.push(Listed {
                role,
                name: format!("{name}/{}", path.file_name().unwrap_or_default().display()),
                path: Some(path),
            });
        }
    }
    let accepted =
        layout.programs.iter().filter(|it| it.role == Role::Right).filter_map(|it| it.path.clone());
    layout.solution = accepted.min_by_key(|path| {
        !matches!(Language::of(path), Some(Language::C | Language::Cpp | Language::Rust))
    });
    for path in inside(&["data/sample"])?
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "in" || it == "ans"))
    {
        layout.files.push(stored(
            path,
            format!("samples/{}", path.file_name().unwrap_or_default().display()),
        )?);
    }
    let statements = inside(&["statement", "problem_statement"])?;
    for (ending, name) in [("md", "statement.md"), ("tex", "statement.tex")] {
        let named = |it: &&PathBuf| {
            [format!("problem.en.{ending}"), format!("problem.{ending}")]
                .iter()
                .any(|name| it.ends_with(name))
        };
        layout.files.extend(
            statements.iter().find(named).map(|path| stored(path, name.to_owned())).transpose()?,
        );
    }

    let limits = &config["limits"];
    layout.settings.checker_style = Some(CheckerStyle::Kattis);
    layout.settings.memory_limit =
        Some((number(&limits["memory"]).unwrap_or(USUAL_MEMORY_MIB).clamp(1.0, 1e6) as u64) << 20);
    layout.settings.time_limit = stated_time_limit(limits, folder)?;
    let multiplier = number(&limits["time_multiplier"])
        .or(number(&limits["time_multipliers"]["ac_to_time_limit"]));
    layout.package = Some(Package {
        validators: runnable(inside(&["input_validators", "input_format_validators"])?),
        validator_arguments: group_setting(folder, "input_validator")?,
        checker_arguments: [
            words(&config["validator_flags"]),
            group_setting(folder, "output_validator")?,
        ]
        .concat(),
        time_multiplier: multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }).clamp(1.0, 1e3),
    });
    Ok(layout)
}

fn load(path: &Path) -> Result<Yaml> {
    let text = String::from_utf8_lossy(&Loaded::text(path)?.bytes).into_owned();
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|error| Error::new(format!("{} is not valid YAML: {error}", path.display())))?;
    match documents.into_iter().next().unwrap_or(Yaml::Null) {
        settings @ (Yaml::Hash(_) | Yaml::Null) => Ok(settings),
        _ => Err(Error::new(format!("{} should hold keys and values", path.display()))),
    }
}

/// Of a string, or of a list.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(str::to_owned).collect()
        }
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok().filter(|it: &f64| it.is_finite())
}

fn refuse_unsupported(config: &Yaml, folder: &Path) -> Result<()> {
    let types = [words(&config["type"]), words(&config["validation"])].concat();
    let mut unsupported =
        types.iter().filter(|it| !["pass-fail", "default", "custom"].contains(&it.as_str()));
    unsupported.next().map_or(Ok(()), |kind| {
        let kind = if kind == "score" { "scoring" } else { kind };
        Err(Error::new(format!(
            "{} is of the type `{kind}`, and {kind} problems are not supported",
            folder.display()
        )))
    })
}

/// The arguments that the secret tests give to a validator.
fn group_setting(folder: &Path, validator: &str) -> Result<Vec<String>> {
    let places = [
        "data/secret/test_group.yaml",
        "data/secret/testdata.yaml",
        "data/test_group.yaml",
        "data/testdata.yaml",
    ];
    for path in places.iter().map(|it| folder.join(it)).filter(|it| it.exists()) {
        let group = load(&path)?;
        let values = ["args", "flags"].map(|it| &group[format!("{validator}_{it}").as_str()]);
        if let Some(value) = values.into_iter().find(|it| !it.is_badvalue()) {
            return Ok(words(value));
        }
    }
    Ok(Vec::new())
}

fn stated_time_limit(limits: &Yaml, folder: &Path) -> Result<Option<Duration>> {
    let read = |name: &str| {
        Some(String::from_utf8_lossy(&decode(std::fs::read(folder.join(name)).ok()?)).into_owned())
    };
    let in_ini = |ini: String| {
        Some(
            ini.lines()
                .find_map(|line| line.trim().strip_prefix("timelimit"))?
                .replace(['=', '\'', '"'], ""),
        )
    };
    let stated = words(&limits["time_limit"])
        .pop()
        .or_else(|| read(".timelimit"))
        .or_else(|| in_ini(read("domjudge-problem.ini")?));
    let parse = |text: String| {
        units::duration(text.trim()).map_err(|why| {
            Error::new(format!(
                "cannot use the time limit `{}` of {}: {why}",
                text.trim(),
                folder.display()
            ))
        })
    };
    stated.map(parse).transpose()
}

impl Package {
    /// The format's default output validator.
    pub fn comparison(&self) -> TokenChecker {
        let has = |flag: &str| self.checker_arguments.iter().any(|it| it == flag);
        let value = |flag: &str| {
            self.checker_arguments
                .windows(2)
                .rfind(|it| it[0] == flag || it[0] == "float_tolerance")?[1]
                .parse()
                .ok()
        };
        TokenChecker {
            absolute: value("float_absolute_tolerance"),
            relative: value("float_relative_tolerance"),
            ignores_case: !has("case_sensitive"),
            minds_spaces: has("space_change_sensitive"),
        }
    }

    /// As the format works it out.
    pub fn derived_time_limit(&self, layout: &Layout, subject: &Subject) -> Result<Duration> {
        let _progress = Progress::waiting("timing the accepted programs");
        let accepted = layout
            .programs
            .iter()
            .filter(|it| it.role == Role::Right)
            .filter_map(|it| it.path.as_deref());
        let limits = Limits { time: LONGEST_ACCEPTED_RUN, ..Limits::of(subject) };
        let programs: Vec<_> = accepted
            .filter_map(|path| Executable::build(path, &BuildOptions::default()).ok())
            .map(|it| Program::new(it, limits))
            .collect();
        let mut slowest = Duration::ZERO;
        for test in discover(&layout.folder.join("data")).unwrap_or_default() {
            let input = Loaded::text(&test.input)?.bytes;
            for program in &programs {
                slowest = slowest.max(program.run(Request::reading(&input))?.cpu);
            }
        }
        Ok(Duration::from_secs_f64((slowest.as_secs_f64() * self.time_multiplier).ceil().max(1.0)))
    }
}
