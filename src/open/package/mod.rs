//! A Kattis package, legacy or 2025-09, as a problem.

mod staging;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use hardcase_harness::disk::{entries, list};
use hardcase_harness::suite::{Role, discover};
use hardcase_harness::{CheckerStyle, Comparison, Language, PerTest};

use super::folder::stored;
use super::programs::Listed;
use super::{Layout, name_of};
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::units;
use yaml::{Config, Constants, Group, arguments_for, words};

const USUAL_MEMORY_MIB: f64 = 2_048.0;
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
    folder: PathBuf,
    constants: Constants,
    has_constants: bool,
    pub validators: Vec<PathBuf>,
    /// All must accept. With none, tokens are compared.
    pub checkers: Vec<PathBuf>,
    /// Those of `problem.yaml`, which come before a group's.
    checker_flags: Vec<String>,
    /// An input that is not among the tests gets the settings of `data/secret`.
    groups: PerTest<Group>,
    /// With no stated time limit, it is the least multiple of the resolution that is this many
    /// times the slowest accepted run.
    time_multiplier: f64,
    time_resolution: f64,
}

pub fn layout(folder: &Path) -> Result<Layout> {
    let config: Config = yaml::load(&folder.join("problem.yaml"), &Constants::default())?;
    refuse_unsupported(&config, folder)?;
    let is_legacy =
        config.problem_format_version.as_ref().is_none_or(|name| name.starts_with("legacy"));
    let inside = |names: &[&str]| {
        let folders = names.iter().map(|name| folder.join(name)).filter(|path| path.is_dir());
        Ok::<_, Error>(
            folders.map(|path| list(&path)).collect::<std::result::Result<Vec<_>, _>>()?.concat(),
        )
    };
    let mut layout =
        Layout { name: name_of(folder), folder: folder.to_owned(), ..Layout::default() };
    layout.spec = Some(folder.join("input.spec")).filter(|path| path.exists());
    layout.add_submissions()?;
    let samples = folder.join("data/sample");
    samples.is_dir().then(|| layout.add_tests(&samples, "samples")).transpose()?;

    let constants = config.constants.clone().unwrap_or_default();
    let statements = inside(&["statement", "problem_statement"])?;
    for ending in ["md", "tex"] {
        let names = [format!("problem.en.{ending}"), format!("problem.{ending}")];
        let Some(path) =
            statements.iter().find(|path| names.iter().any(|name| path.ends_with(name)))
        else {
            continue;
        };
        let mut file = stored(path, format!("statement.{ending}"))?;
        if ending == "md" {
            file.contents = constants.put_into(file.contents.into()).into();
        }
        layout.files.push(file);
    }

    let mut checkers =
        Vec::from_iter(Some(folder.join("output_validator")).filter(|path| path.is_dir()));
    if checkers.is_empty()
        && (!is_legacy || words(&config.validation).iter().any(|word| word == "custom"))
    {
        let known = layout.left_out.len();
        checkers = layout.runnable(inside(&["output_validators"])?);
        // With one of them missing, wrong answers would pass.
        if let Some(missing) = layout.left_out.get(known).filter(|_| checkers.is_empty()) {
            return Err(Error::new(format!("{missing}, so outputs cannot be judged")));
        }
        if checkers.is_empty() && is_legacy {
            let folder = folder.display();
            return Err(Error::new(format!(
                "{folder} has custom validation, and no output validator"
            )));
        }
    }
    let limits = config.limits.clone().unwrap_or_default();
    let later_multiplier =
        limits.time_multipliers.as_ref().and_then(|all| all.get("ac_to_time_limit"));
    let multiplier = limits.time_multiplier.or(later_multiplier.copied());
    layout.settings.checker_style = Some(CheckerStyle::Kattis);
    layout.settings.memory_limit =
        Some((limits.memory.unwrap_or(USUAL_MEMORY_MIB).clamp(1.0, 1e6) as u64) << 20);
    layout.settings.time_limit = stated_time_limit(limits.time_limit, folder)?;
    layout.package = Some(Package {
        folder: folder.to_owned(),
        validators: layout.runnable(inside(&["input_validators", "input_format_validators"])?),
        checkers,
        checker_flags: words(&config.validator_flags),
        groups: groups(&folder.join("data"), &constants)?,
        time_multiplier: multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }).clamp(1.0, 1e3),
        time_resolution: limits.time_resolution.unwrap_or(1.0).clamp(1e-3, 1e3),
        has_constants: config.constants.is_some(),
        constants,
    });
    Ok(layout)
}

impl Layout {
    fn add_submissions(&mut self) -> Result<()> {
        for folder in entries(&self.folder.join("submissions")).iter().filter(|path| path.is_dir())
        {
            let Some((verdict, role)) =
                SUBMISSIONS.into_iter().find(|(name, _)| folder.ends_with(name))
            else {
                self.leave_out(folder, "its name is not that of a verdict");
                continue;
            };
            for path in self.runnable(list(folder)?) {
                let name = format!("{verdict}/{}", path.file_name().unwrap_or_default().display());
                self.programs.push(Listed { role, name, path: Some(path) });
            }
        }
        let place = |listed: &Listed| {
            SUBMISSIONS.iter().position(|(name, _)| listed.name.starts_with(name))
        };
        self.programs.sort_by_key(place);
        Ok(())
    }

    /// A package's accepted programs, the compiled ones first.
    pub(super) fn accepted(&self) -> Vec<&Path> {
        let right = self.programs.iter().filter(|listed| listed.role == Role::Right);
        let mut paths = Vec::from_iter(right.filter_map(|listed| listed.path.as_deref()));
        paths.sort_by_key(|path| {
            !matches!(Language::of(path), Some(Language::C | Language::Cpp | Language::Rust))
        });
        paths
    }
}

fn refuse_unsupported(config: &Config, folder: &Path) -> Result<()> {
    let types = [words(&config.r#type), words(&config.validation)].concat();
    let mut unsupported =
        types.iter().filter(|kind| !["pass-fail", "default", "custom"].contains(&kind.as_str()));
    unsupported.next().map_or(Ok(()), |kind| {
        let kind = if kind == "score" { "scoring" } else { kind };
        Err(Error::new(format!(
            "{} is of the type `{kind}`, and {kind} problems are not supported",
            folder.display()
        )))
    })
}

fn groups(data: &Path, constants: &Constants) -> Result<PerTest<Group>> {
    // Each key comes from the nearest file that has it.
    let settings = |own: Option<PathBuf>, folder: &Path| {
        let folders = folder.ancestors().take_while(|folder| folder.starts_with(data));
        let shared = folders
            .flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
        own.into_iter().chain(shared).try_fold(Group::default(), |near, path| {
            let far: Group = yaml::load(&path, constants)?;
            let nearest = |near: serde_json::Value, far| if near.is_null() { far } else { near };
            Ok::<_, Error>(Group {
                input_validator_args: nearest(near.input_validator_args, far.input_validator_args),
                output_validator_args: nearest(
                    near.output_validator_args,
                    far.output_validator_args,
                ),
            })
        })
    };
    let usual = settings(None, &data.join("secret"))?;
    let mut groups = PerTest::always(usual.clone());
    let folders = SELF_TESTS.map(|name| data.join(name)).into_iter().chain([data.to_owned()]);
    for folder in folders.filter(|folder| folder.is_dir()) {
        for test in discover(&folder)?.0 {
            let own = Some(test.input.with_extension("yaml"));
            let group = settings(own, test.input.parent().unwrap_or(data))?;
            if group != usual {
                groups.set(&Loaded::text(&test.input)?.bytes, group);
            }
        }
    }
    Ok(groups)
}

/// The folders of `data` that test the validators.
pub const SELF_TESTS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];

fn stated_time_limit(in_yaml: Option<String>, folder: &Path) -> Result<Option<Duration>> {
    let read = |name: &str| {
        Some(String::from_utf8_lossy(&Loaded::text(&folder.join(name)).ok()?.bytes).into_owned())
    };
    let in_ini = |ini: String| {
        let value = ini.lines().find_map(|line| line.trim().strip_prefix("timelimit"))?;
        Some(value.replace(['=', '\'', '"'], ""))
    };
    let stated =
        in_yaml.or_else(|| read(".timelimit")).or_else(|| in_ini(read("domjudge-problem.ini")?));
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
    pub fn validator_arguments(&self, validator: &Path) -> PerTest<Vec<String>> {
        self.groups.map(|group| arguments_for(&group.input_validator_args, validator))
    }

    pub fn checker_arguments(&self, checker: &Path) -> PerTest<Vec<String>> {
        self.groups.map(|group| {
            [self.checker_flags.clone(), arguments_for(&group.output_validator_args, checker)]
                .concat()
        })
    }

    /// The format's default output validator.
    pub fn comparison(&self) -> PerTest<Comparison> {
        self.checker_arguments(Path::new("default_validator")).map(|arguments| {
            let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
            let value = |flag: &str| {
                let pair = arguments
                    .windows(2)
                    .rfind(|pair| pair[0] == flag || pair[0] == "float_tolerance")?;
                pair[1].parse().ok().filter(|tolerance: &f64| tolerance.is_finite())
            };
            Comparison {
                absolute: value("float_absolute_tolerance"),
                relative: value("float_relative_tolerance"),
                ignores_case: !has("case_sensitive"),
                minds_spaces: has("space_change_sensitive"),
            }
        })
    }

    /// As the format works it out.
    pub fn time_limit_for(&self, slowest_accepted: Duration) -> Duration {
        let steps = slowest_accepted.as_secs_f64() * self.time_multiplier / self.time_resolution;
        Duration::from_secs_f64(steps.ceil().max(1.0) * self.time_resolution)
    }
}
