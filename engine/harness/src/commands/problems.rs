//! The commands that describe a problem, or start one: `list`, `show`, `infer` and `init`.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::{cannot_write, write_file};
use hardcase_package::{Blueprint, TimeLimit, USUAL_TIME_LIMIT};
use serde::Serialize;

use super::{Problem, Result, Workspace, json};
use crate::{Needs, Part, Task};

/// The wrong program that `init` writes.
pub const WRONG: &str = "wrong/allows_empty.py";

const TEMPLATE: [(&str, &str); 8] = [
    ("hardcase.toml", include_str!("template/hardcase.toml")),
    ("statement.md", include_str!("template/statement.md")),
    ("input.spec", include_str!("template/input.spec")),
    ("solution.py", include_str!("template/solution.py")),
    ("oracle.py", include_str!("template/oracle.py")),
    (WRONG, include_str!("template/allows_empty.py")),
    ("samples/1.in", "5\n2 -3 4 -1 2\n"),
    ("samples/1.ans", "5\n"),
];

#[derive(Serialize)]
pub struct Listed {
    pub problems: Vec<Summary>,
}

#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    /// The statement's first heading.
    pub title: String,
    /// Only the default where the limit is derived, as no program is timed here.
    pub time_limit_seconds: f64,
    pub memory_limit_bytes: u64,
}

#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub summary: Summary,
    pub time_limit_derived: bool,
    #[serde(serialize_with = "json::any_bytes")]
    pub statement: Option<Vec<u8>>,
    pub oracle_reach: Option<String>,
    pub sources: Vec<String>,
    pub interactive: bool,
    pub subtasks: Vec<ShownSubtask>,
    pub tiny_domain: Option<String>,
    pub families: Vec<ShownFamily>,
    pub samples: Vec<ShownSample>,
}

#[derive(Serialize)]
pub struct ShownSubtask {
    pub name: String,
    pub points: Option<f64>,
    pub require: Option<String>,
}

#[derive(Serialize)]
pub struct ShownFamily {
    pub name: String,
    pub defeats: String,
}

#[derive(Serialize)]
pub struct ShownSample {
    #[serde(serialize_with = "json::bytes")]
    pub input: Vec<u8>,
    #[serde(serialize_with = "json::any_bytes")]
    pub answer: Option<Vec<u8>>,
    #[serde(skip)]
    pub drawing: Option<String>,
}

#[derive(Serialize)]
pub struct Inferred {
    pub spec: String,
}

/// What a command has written.
#[derive(Serialize)]
pub struct Files {
    pub files: Vec<String>,
}

impl Files {
    pub fn at(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { files: paths.into_iter().map(|path| path.as_ref().display().to_string()).collect() }
    }
}

impl Summary {
    fn of(blueprint: &Blueprint) -> Self {
        let statement = json::text(blueprint.statement.markdown.as_deref().unwrap_or_default());
        let title = statement.lines().find_map(|line| line.strip_prefix("# "));
        let time_limit = match blueprint.time_limit {
            TimeLimit::Stated(time) => time,
            TimeLimit::Derived { .. } => USUAL_TIME_LIMIT,
        };
        Self {
            name: blueprint.name.clone(),
            title: title.unwrap_or(&blueprint.name).to_owned(),
            time_limit_seconds: time_limit.as_secs_f64(),
            memory_limit_bytes: blueprint.memory_limit,
        }
    }
}

pub fn list(Workspace { catalogue, .. }: &Workspace) -> Result<Listed> {
    let names = catalogue.iter().map(hardcase_package::catalogue_name);
    let problems = names.map(|name| Ok(Summary::of(&hardcase_package::read(&name, catalogue)?)));
    Ok(Listed { problems: problems.collect::<Result<_>>()? })
}

pub fn show(workspace: &Workspace, problem: &Problem) -> Result<Shown> {
    // Validators are a source of inputs too, but one that cannot be built should not hide the rest.
    let task = match workspace.open(problem, Needs::of(&[Part::Generator, Part::Validator])) {
        Ok(task) => task,
        Err(fault) => {
            let task = workspace.open(problem, Needs::of(&[Part::Generator]))?;
            workspace.context.warn(&format!("nothing is learned from the validators: {fault}"));
            task
        }
    };
    let (blueprint, subject) = (&task.blueprint, &task.harness.subject);
    let families = subject.generator.iter().flat_map(|generator| generator.families());
    let subtasks = blueprint.subtasks.iter().cloned();
    let samples = subject.samples().map(|sample| ShownSample {
        input: sample.input.to_vec(),
        answer: sample.answer.as_deref().map(<[u8]>::to_vec),
        drawing: subject.validator.as_ref().and_then(|format| format.draw(&sample.input)),
    });
    Ok(Shown {
        summary: Summary::of(blueprint),
        time_limit_derived: matches!(blueprint.time_limit, TimeLimit::Derived { .. }),
        statement: blueprint.statement.text().map(<[u8]>::to_vec),
        oracle_reach: subject.oracle.as_ref().and_then(|oracle| oracle.reach()),
        sources: task.sources.clone(),
        interactive: blueprint.interactor.as_ref().is_some_and(|interactor| interactor.is_live),
        subtasks: subtasks
            .map(|subtask| ShownSubtask {
                name: subtask.name,
                points: subtask.points,
                require: subtask.require,
            })
            .collect(),
        tiny_domain: subject.generator.as_ref().and_then(|generator| generator.tiny_domain()),
        families: families
            .map(|family| ShownFamily { name: family.name, defeats: family.defeats })
            .collect(),
        samples: samples.collect(),
    })
}

pub fn infer(workspace: &Workspace, problem: &Problem) -> Result<Inferred> {
    let whole = workspace.read(problem, &[], problem.uses_stored_tests())?;
    // Its own spec has no say. With `> input.spec`, the shell has just emptied that.
    let mut blueprint = Blueprint { spec: None, families: Vec::new(), ..whole };
    // A generator only stands in for tests.
    if !blueprint.examples.is_empty() {
        blueprint.generator = None;
    }
    let needs = Needs {
        starts_plainly: problem.starts_plainly,
        ..Needs::of(&[Part::Generator, Part::Validator])
    };
    Ok(Inferred { spec: Task::new(&workspace.context, blueprint, None, needs)?.infer()? })
}

pub fn init(folder: &Path) -> Result<Files> {
    let paths = TEMPLATE.map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let taken = taken.display();
        return Err(Fault::new(format!("{taken} exists already, so nothing was written")));
    }
    for (path, (_, contents)) in paths.iter().zip(TEMPLATE) {
        write_file(path, contents.as_bytes()).map_err(cannot_write(path))?;
    }
    Ok(Files::at(paths))
}
