//! A package's groups of tests: what each gives to the validators, and how it is scored.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, entries, name_within};
use serde_json::{Map, Value};

use super::settings::{Config, Flags, arguments};
use crate::grading::{Aggregation, Legacy, Member, Rule};
use crate::listing::{SELF_TESTS, existing};
use crate::yaml::{self, scalar, words};
use crate::{
    Arguments, Comparison, Group, PerTest, Spacing, Staging, Subtask, TestGroup, discover,
};

const FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// Links may lead round in a circle.
const MOST_DEPTH: usize = 16;

type Keys = Map<String, Value>;

fn flags_in(
    folder: &Path,
    own: Option<PathBuf>,
    data: &Path,
    staging: &Staging,
) -> Result<Flags, Fault> {
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(data));
    let shared = folders.flat_map(|folder| FILES.map(|name| folder.join(name)));
    own.into_iter()
        .chain(shared)
        .try_fold(Flags::default(), |near, path| yaml::load(&path, staging).map(|far| near.or(far)))
}

/// The folder that holds a group's first test, and the number of its tests.
fn first_and_count(group: &Path) -> Result<(PathBuf, usize), Fault> {
    let (tests, _) = discover(group)?;
    let first = tests.first().and_then(|test| test.input.parent());
    Ok((first.unwrap_or(group).to_owned(), tests.len()))
}

/// An input that is not among the tests gets those of the widest subtask, or of `data/secret`.
pub(super) fn flags(
    data: &Path,
    subtasks: &[Subtask],
    staging: &Staging,
) -> Result<PerTest<Flags>, Fault> {
    let widest = crate::subtask::widest(subtasks).and_then(|subtask| subtask.group.as_ref());
    let usual =
        widest.map_or(Ok(data.join("secret")), |group| Ok(first_and_count(&group.folder)?.0))?;
    let mut all = PerTest::always(flags_in(&usual, None, data, staging)?);
    let folders = SELF_TESTS.map(|(name, _)| data.join(name)).into_iter().chain([data.to_owned()]);
    let mut tests = Vec::new();
    for folder in folders.filter(|folder| folder.is_dir()) {
        for test in discover(&folder)?.0 {
            let own = existing(test.input.with_extension("yaml"));
            let flags = flags_in(test.input.parent().unwrap_or(data), own.clone(), data, staging)?;
            if own.is_some() || flags != *all.usual() {
                all.set(&Loaded::text(&test.input)?.bytes, flags.clone());
            }
            tests.push((test.input, flags.args));
        }
    }
    // A test is known by its input alone.
    for (path, args) in
        tests.iter().filter(|_| all.all().iter().any(|own| own.args != all.usual().args))
    {
        if all.of(&Loaded::text(path)?.bytes).args != *args {
            let path = path.display();
            return Err(Fault::new(format!(
                "{path} differs from another test only in its `args`, which is not supported"
            )));
        }
    }
    Ok(all)
}

pub(super) fn checker_arguments(flags: &Flags, config: &Config) -> Arguments {
    let mut arguments = arguments(&flags.output_validator_args);
    arguments.shared.splice(..0, words(&config.validator_flags));
    arguments
}

/// What the format's default output validator makes of its arguments.
pub(super) fn comparison(all: &Arguments) -> Comparison {
    let arguments = all.of("default_validator".as_ref());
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
        spacing: if has("space_change_sensitive") { Spacing::Exact } else { Spacing::Free },
    }
}

/// The grading, if the problem is scored, and the subtasks.
pub(super) fn scoring(
    data: &Path,
    config: &Config,
    staging: &Staging,
) -> Result<(Option<Group>, Vec<Subtask>), Fault> {
    let tree = Tree { data, config, staging };
    let grading = config.is("scoring").then(|| tree.root()).transpose()?;
    let secret = grading.as_ref().and_then(Group::secret);
    let mut subtasks = Vec::new();
    for folder in entries(&data.join("secret")).into_iter().filter(|path| path.is_dir()) {
        let name = crate::read::name_of(&folder);
        let own = secret
            .iter()
            .flat_map(|secret| secret.groups())
            .find(|own| own.name == tree.name(&folder));
        let (first, tests) = first_and_count(&folder)?;
        let flags = flags_in(&first, None, data, staging)?;
        let usual = flags_in(&data.join("secret"), None, data, staging)?;
        let is_told_apart = flags.input_validator_args != usual.input_validator_args;
        let checker_arguments = checker_arguments(&flags, config);
        let (validator_arguments, comparison) =
            (arguments(&flags.input_validator_args), comparison(&checker_arguments));
        let group = TestGroup {
            folder,
            tests,
            validator_arguments,
            checker_arguments,
            comparison,
            is_told_apart,
        };
        if own.is_some() || grading.is_none() {
            subtasks.push(Subtask {
                name,
                points: own.and_then(points),
                group: Some(group),
                ..Subtask::default()
            });
        }
    }
    if grading.is_none() && !subtasks.iter().any(Subtask::is_told_apart) {
        subtasks.clear();
    }
    // A validator that holds some groups to their limits needs no arguments for the full ones.
    let mut groups = Vec::from_iter(subtasks.iter_mut().flat_map(|subtask| &mut subtask.group));
    if groups.len() == 1 || groups.iter().filter(|group| !group.is_told_apart).count() == 1 {
        groups.iter_mut().for_each(|group| group.is_told_apart = true);
    }
    Ok((grading, subtasks))
}

/// What a subtask is worth, as far as its settings say.
fn points(group: &Group) -> Option<f64> {
    group.best().or(match &group.rule {
        Rule::Legacy(rule) if !rule.is_custom && rule.score_flag() == "min" => Some(rule.accept),
        _ => None,
    })
}

struct Tree<'a> {
    data: &'a Path,
    config: &'a Config,
    staging: &'a Staging,
}

impl Tree<'_> {
    fn name(&self, path: &Path) -> String {
        name_within(path, self.data)
    }

    fn keys(&self, folder: &Path) -> Result<Keys, Fault> {
        let [new, old] = FILES.map(|name| yaml::load::<Keys>(&folder.join(name), self.staging));
        Ok(old?.into_iter().chain(new?).filter(|(_, value)| !value.is_null()).collect())
    }

    fn tests_below(&self, folder: &Path) -> Result<Vec<Member>, Fault> {
        let tests = if folder.is_dir() { discover(folder)?.0 } else { Vec::new() };
        let mut names = Vec::from_iter(tests.iter().map(|test| self.name(&test.input)));
        names.sort();
        Ok(names.into_iter().map(Member::Test).collect())
    }

    fn root(&self) -> Result<Group, Fault> {
        if self.config.is_legacy() {
            return self.legacy(self.data, Keys::new());
        }
        let secret = self.modern(&self.data.join("secret"), Some(100.0), Aggregation::Sum)?;
        Ok(Group::above(self.tests_below(&self.data.join("sample"))?, secret))
    }

    fn refuse(&self, folder: &Path, key: &str, value: &Value) -> Fault {
        Fault::new(format!("in {}, `{key}` cannot be `{}`", folder.display(), scalar(value)))
    }

    fn legacy(&self, folder: &Path, mut keys: Keys) -> Result<Group, Fault> {
        keys.extend(self.keys(folder)?);
        let text = |key: &str| keys.get(key).map(scalar).unwrap_or_default();
        let numbers = |key: &str, usual: &[f64]| {
            let Some(value) = keys.get(key) else { return Ok(usual.to_vec()) };
            let numbers =
                words(value).iter().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>();
            numbers
                .filter(|all| all.len() == usual.len())
                .ok_or_else(|| self.refuse(folder, key, value))
        };
        let range = numbers("range", &[f64::NEG_INFINITY, f64::INFINITY])?;
        let rule = Legacy {
            stops: text("on_reject") != "continue",
            accept: numbers("accept_score", &[1.0])?[0],
            reject: numbers("reject_score", &[0.0])?[0],
            range: (range[0], range[1]),
            less_is_better: self.config.grading.objective == "min",
            flags: keys.get("grader_flags").map(words).unwrap_or_default(),
            is_custom: text("grading") == "custom",
            has_own_scores: words(&self.config.validation).iter().any(|word| word == "score"),
        };
        let (mut paths, mut members) = (entries(folder), Vec::new());
        paths.sort();
        let is_root = folder == self.data;
        paths.retain(|path| !is_root || path.ends_with("sample") || path.ends_with("secret"));
        for path in paths {
            let name = self.name(&path);
            if path.is_dir() && name.matches('/').count() < MOST_DEPTH {
                members.push(Member::Group(self.legacy(&path, keys.clone())?));
            } else if name.ends_with(".in") && path.with_extension("ans").is_file() {
                members.push(Member::Test(name));
            }
        }
        Ok(Group { name: self.name(folder), rule: Rule::Legacy(rule), members })
    }

    fn modern(
        &self,
        folder: &Path,
        most: Option<f64>,
        aggregation: Aggregation,
    ) -> Result<Group, Fault> {
        let keys = self.keys(folder)?;
        let most = match keys.get("max_score") {
            None => most,
            Some(value) if value == "unbounded" => None,
            Some(value) => {
                Some(value.as_f64().ok_or_else(|| self.refuse(folder, "max_score", value))?)
            }
        };
        let aggregation = match keys.get("score_aggregation") {
            None => aggregation,
            Some(value) => match value.as_str() {
                Some("pass-fail") => Aggregation::PassFail,
                Some("sum") => Aggregation::Sum,
                Some("min") => Aggregation::Min,
                _ => return Err(self.refuse(folder, "score_aggregation", value)),
            },
        };
        let mut groups = entries(folder);
        groups.retain(|path| folder == self.data.join("secret") && path.join(FILES[0]).is_file());
        groups.sort();
        let groups = groups
            .iter()
            .map(|path| self.modern(path, None, Aggregation::PassFail).map(Member::Group));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        let members = if groups.is_empty() { self.tests_below(folder)? } else { groups };
        let needs = keys.get("require_pass").map(words).unwrap_or_default();
        Ok(Group {
            name: self.name(folder),
            rule: Rule::Modern { most, aggregation, needs },
            members,
        })
    }
}
