//! `problem.xml`, as a problem.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_disk::{Loaded, entries};
use serde::Deserialize;

use crate::archive::within;
use crate::guard::has_ending_among;
use crate::listing::existing;
use crate::plan::{Batch, Listed};
use crate::{Blueprint, Call, Code, Leftover, Origin, Role, SelfTest, Statement, TimeLimit, units};

const LARGEST_XML: u64 = 16 << 20;
const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

/// An element whose children are all of one kind.
#[derive(Deserialize)]
struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    #[serde(rename = "@short-name")]
    short_name: Option<String>,
    names: List<Name>,
    judging: Judging,
    files: Files,
    assets: Assets,
}

#[derive(Deserialize)]
struct Name {
    #[serde(rename = "@language")]
    language: String,
    #[serde(rename = "@value")]
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Judging {
    #[serde(rename = "@input-file")]
    input_file: String,
    #[serde(rename = "@output-file")]
    output_file: String,
    #[serde(rename = "@run-count")]
    run_count: Option<u32>,
    testset: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Testset {
    #[serde(rename = "@name")]
    name: String,
    time_limit: String,
    memory_limit: String,
    input_path_pattern: String,
    output_path_pattern: String,
    answer_path_pattern: String,
    tests: List<Test>,
    groups: List<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    #[serde(rename = "@cmd")]
    command: String,
    #[serde(rename = "@from-file")]
    from_file: String,
    #[serde(rename = "@description")]
    description: String,
    #[serde(rename = "@sample")]
    sample: bool,
    #[serde(rename = "@group")]
    group: String,
    #[serde(rename = "@points")]
    points: f64,
    #[serde(rename = "@verdict")]
    verdict: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@points")]
    points: Option<f64>,
    #[serde(rename = "@points-policy")]
    policy: String,
    dependencies: List<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Files {
    resources: List<File>,
    executables: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    #[serde(rename = "@path")]
    path: String,
    #[serde(rename = "@for-types")]
    for_types: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Assets {
    checker: Option<Program>,
    interactor: Option<Program>,
    validators: List<Program>,
    solutions: List<Program>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Program {
    /// An export puts a program's role here, which says more than `rejected` does.
    #[serde(rename = "@note")]
    note: String,
    #[serde(rename = "@tag")]
    tag: String,
    source: File,
    testset: Testset,
}

impl Program {
    fn code(&self, folder: &Path) -> Result<Code, Fault> {
        within(folder, &self.source.path).map(|path| Code::at(&path))
    }
}

/// The file that a pattern such as `tests/%02d` gives for a test.
fn numbered(folder: &Path, pattern: &str, number: usize) -> Result<PathBuf, Fault> {
    let name = pattern.trim().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(format!("{before}{number:0width$}{after}"))
    });
    within(
        folder,
        &name.ok_or_else(|| {
            Fault::new(format!("`{pattern}` is no pattern for the names of tests"))
        })?,
    )
}

fn load(path: &Path) -> Result<Problem, Fault> {
    let refuse = |why: String| Fault::new(format!("cannot use {}: {why}", path.display()));
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_XML) {
        return Err(refuse(format!("it is past the limit of {} MiB", LARGEST_XML >> 20)));
    }
    let text = Loaded::text(path)?.bytes;
    let problem: Problem = quick_xml::de::from_str(&String::from_utf8_lossy(&text))
        .map_err(|error| refuse(error.to_string()))?;
    if problem.judging.run_count.is_some_and(|count| count > 1) {
        return Err(refuse(
            "its programs are run twice, which is not supported for Polygon".into(),
        ));
    }
    if let Some(grader) = problem.files.resources.items.iter().find(|file| file.for_types.is_some())
    {
        return Err(refuse(format!(
            "its programs are built with {}, and graders are not supported",
            grader.path
        )));
    }
    Ok(problem)
}

pub fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let Problem { short_name, names, judging, files, assets } = load(&folder.join("problem.xml"))?;
    let none = || Fault::new(format!("the problem.xml of {} has no testset", folder.display()));
    let main = judging.testset.iter().min_by_key(|own| own.name != "tests").ok_or_else(none)?;
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.name = short_name.unwrap_or(blueprint.name);
    if let Some(name) = names.items.iter().min_by_key(|name| name.language != "english") {
        blueprint.credits.title = Some(name.value.clone());
        blueprint.statement =
            statement(&within(&folder.join("statement-sections"), &name.language)?)?;
    }
    blueprint.time_limit =
        TimeLimit::Stated(units::stated_time(&format!("{}ms", main.time_limit.trim()), folder)?);
    blueprint.memory_limit =
        units::stated_memory(&format!("{}B", main.memory_limit.trim()), folder)?;
    blueprint.use_files(&judging.input_file, &judging.output_file)?;
    let [interactor, checker] = [&assets.interactor, &assets.checker]
        .map(|own| own.as_ref().map(|own| own.code(folder)).transpose());
    blueprint.add_judges(interactor?, checker?)?;
    for validator in &assets.validators.items {
        blueprint.add_validator(validator.code(folder)?);
    }
    add_solutions(&mut blueprint, &assets.solutions.items, folder)?;
    blueprint.self_tests = self_tests(&assets, folder)?;
    let mut tests = Vec::new();
    for (number, test) in (1..).zip(&main.tests.items) {
        let path = numbered(folder, &main.input_path_pattern, number)?;
        let Some(input) =
            existing(path.clone()).map(Origin::File).or_else(|| call(test, &files, folder))
        else {
            blueprint.leave_out(&path, "the package has neither the file nor a generator of it");
            continue;
        };
        let answer =
            existing(numbered(folder, &main.answer_path_pattern, number)?).map(Origin::File);
        let is_a_name =
            !test.description.is_empty() && crate::export::sources::is_safe(&test.description);
        let name = if is_a_name { test.description.clone() } else { format!("{number:02}") };
        tests.push((test, Listed { name, input, answer, is_sample: test.sample }));
    }
    let (marks, tests): (Vec<_>, _) = tests.into_iter().unzip();
    blueprint.plan(tests, batches(&marks, &main.groups.items));
    let calls = main.tests.items.iter().filter_map(|test| call(test, &files, folder));
    blueprint.calls = calls
        .filter_map(|origin| if let Origin::Call(call) = origin { Some(call) } else { None })
        .collect();
    for other in
        judging.testset.iter().filter(|own| own.name != main.name && own.name != "pretests")
    {
        blueprint.leave_out(&folder.join(&other.name), "only the main testset is read");
    }
    Ok(blueprint)
}

fn add_solutions(blueprint: &mut Blueprint, all: &[Program], folder: &Path) -> Result<(), Fault> {
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|own| own.tag != "main");
    for solution in all {
        let code = solution.code(folder)?;
        match &*solution.tag {
            "main" | "accepted" => blueprint.enlist(Role::Right, code),
            "time-limit-exceeded" | "time-limit-exceeded-or-memory-limit-exceeded" => {
                blueprint.enlist(Role::Slow, code)
            }
            "wrong-answer" | "presentation-error" | "memory-limit-exceeded" => {
                blueprint.enlist(Role::Wrong, code)
            }
            "rejected" => {
                let noted = [Role::Wrong, Role::Slow, Role::Partial]
                    .into_iter()
                    .find(|role| role.name() == solution.note);
                blueprint.enlist(noted.unwrap_or(Role::Against), code);
            }
            // It may pass or fail, so there is nothing to hold it to.
            _ => blueprint.leftovers.push(Leftover {
                path: code.path,
                complaint: None,
                is_misnamed: false,
            }),
        }
    }
    Ok(())
}

fn call(test: &Test, files: &Files, folder: &Path) -> Option<Origin> {
    let mut words = test.command.split_whitespace().map(|word| word.trim_matches('"').to_owned());
    let name = words.next()?;
    let mut programs = files.executables.items.iter().flat_map(|own| own.code(folder));
    let program = programs
        .find(|code| code.path.with_extension("").ends_with(&name) || code.path.ends_with(&name))?;
    let file = within(Path::new(""), &test.from_file).ok()?.display().to_string();
    Some(Origin::Call(Call {
        program,
        arguments: words.collect(),
        seeds: Vec::new(),
        file,
        test: None,
    }))
}

/// None if nothing has points.
fn batches(tests: &[&Test], groups: &[Group]) -> Vec<Batch> {
    let mut names = Vec::from_iter(groups.iter().map(|group| &*group.name));
    for test in tests {
        names.extend((!names.contains(&&*test.group)).then_some(&*test.group));
    }
    let mut batches: Vec<Batch> = Vec::new();
    for name in names {
        let own = (0..).zip(tests).filter(|(_, test)| test.group == name);
        let (own, name) = (
            Vec::from_iter(own.map(|(place, test)| (place, test.points))),
            if name.is_empty() { "all" } else { name },
        );
        let group = groups.iter().find(|group| group.name == name);
        let mut new = match group.filter(|group| group.policy == "complete-group") {
            None => Batch::by_points(name, &own),
            Some(group) => {
                let points = group.points.unwrap_or(own.iter().map(|(_, points)| points).sum());
                vec![Batch::whole(
                    name.to_owned(),
                    points,
                    own.iter().map(|&(place, _)| place).collect(),
                )]
            }
        };
        let needed = Vec::from_iter(group.iter().flat_map(|group| &group.dependencies.items));
        let is_needed = |batch: &&Batch| {
            batch
                .tests
                .iter()
                .any(|&place| needed.iter().any(|own| own.group == tests[place].group))
        };
        let needs =
            Vec::from_iter(batches.iter().filter(is_needed).map(|batch| batch.name.clone()));
        new.iter_mut().for_each(|batch| batch.needs.clone_from(&needs));
        batches.extend(new);
    }
    if batches.iter().all(|batch| batch.points == 0.0) { Vec::new() } else { batches }
}

fn self_tests(assets: &Assets, folder: &Path) -> Result<Vec<SelfTest>, Fault> {
    let mut all = Vec::new();
    for Program { testset, .. } in assets.validators.items.iter().chain(&assets.checker) {
        for (number, test) in
            (1..).zip(&testset.tests.items).filter(|(_, test)| test.group.is_empty())
        {
            let file = |pattern| numbered(folder, pattern, number);
            let input = file(&testset.input_path_pattern)?;
            all.push(match &*test.verdict {
                "invalid" => SelfTest::InvalidInput(input),
                "ok" | "wrong-answer" | "presentation-error" => {
                    let (answer, output) =
                        (file(&testset.answer_path_pattern)?, file(&testset.output_path_pattern)?);
                    SelfTest::Output { input, answer, output, is_right: test.verdict == "ok" }
                }
                _ => continue,
            });
        }
    }
    Ok(all)
}

fn statement(folder: &Path) -> Result<Statement, Fault> {
    let mut tex = Vec::new();
    for (name, heading) in SECTIONS {
        let Some(path) = existing(folder.join(format!("{name}.tex"))) else { continue };
        if !heading.is_empty() {
            tex.extend(format!("\n\n\\section*{{{heading}}}\n").bytes());
        }
        tex.extend(Loaded::text(&path)?.bytes);
    }
    let attachments =
        entries(folder).into_iter().filter(|path| has_ending_among(path, "png jpg")).collect();
    Ok(Statement { markdown: None, tex: (!tex.is_empty()).then_some(tex), attachments })
}
