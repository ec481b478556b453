//! `problem.xml`, as a problem.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::Loaded;
use serde::Deserialize;

use crate::archive::within;
use crate::extras::Keys;
use crate::guard::has_ending_among;
use crate::listing::existing;
use crate::plan::{Batch, Listed};
use crate::statement::language_code;
use crate::{
    Asset, Blueprint, Call, Code, Convention, Leftover, Origin, Role, Scale, SelfTest, Statement,
    TextKind, TimeLimit, Version, units,
};

const LARGEST_XML: u64 = 16 << 20;
/// These say how the package was made, and repeat what its files show.
const REDUNDANT: &str = "revision url cpu-name cpu-speed test-count method type binary copy \
    checker.name stages main statements properties stresses";
const HARMLESS: &str = "tags tutorials documents feedback-policy attachments extra-tags";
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
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    points_are_percent: bool,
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
    assets: List<Named>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(rename = "@name")]
    name: String,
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

fn load(path: &Path, keys: &mut Keys) -> Result<Problem, Fault> {
    let refuse = |why: String| Fault::new(format!("cannot use {}: {why}", path.display()));
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_XML) {
        return Err(refuse(format!("it is past the limit of {} MiB", LARGEST_XML >> 20)));
    }
    let text = Loaded::text(path)?.bytes;
    let text = String::from_utf8_lossy(&text);
    let problem: Problem = keys.read_from("", &mut quick_xml::de::Deserializer::from_str(&text))?;
    if problem.judging.run_count.is_some_and(|count| count > 1) {
        return Err(refuse(
            "its programs are run twice, which is not supported for Polygon".into(),
        ));
    }
    Ok(problem)
}

/// The sources that are built with each solution. Their headers lie beside them.
fn graders(files: &Files, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let mut all = Vec::<PathBuf>::new();
    for File { path, for_types, assets } in &files.resources.items {
        let is_for_solutions = match &assets.items[..] {
            [] => for_types.is_some(),
            assets => assets.iter().any(|asset| asset.name == "solution"),
        };
        let Some(language) = Language::of(path.as_ref()).filter(|_| is_for_solutions) else {
            continue;
        };
        if all.iter().any(|earlier| Language::of(earlier) == Some(language)) {
            return Err(Fault::new(format!(
                "{path} is a second grader in {}, which is not supported",
                language.name
            )));
        }
        all.push(within(folder, path)?);
    }
    Ok(all)
}

pub fn read(folder: &Path) -> Result<Blueprint, Fault> {
    let path = folder.join("problem.xml");
    let mut keys = Keys::new(&path, Default::default());
    let Problem { short_name, names, judging, files, assets } = load(&path, &mut keys)?;
    let none = || Fault::new(format!("the problem.xml of {} has no testset", folder.display()));
    let main = judging.testset.iter().min_by_key(|own| own.name != "tests").ok_or_else(none)?;
    let mut blueprint = Blueprint::packaged(folder);
    blueprint.name = short_name.unwrap_or(blueprint.name);
    blueprint.extras.format = "polygon";
    keys.forget(REDUNDANT);
    keys.report(&mut blueprint, HARMLESS);
    add_statement(&mut blueprint, &names.items, folder)?;
    blueprint.time_limit =
        TimeLimit::Stated(units::stated_time(&format!("{}ms", main.time_limit.trim()), folder)?);
    blueprint.memory_limit =
        units::stated_memory(&format!("{}B", main.memory_limit.trim()), folder)?;
    blueprint.use_files(&judging.input_file, &judging.output_file)?;
    let scale = if judging.points_are_percent { Scale::Percent } else { Scale::default() };
    if let Some(interactor) = &assets.interactor {
        blueprint.add_interactor(
            interactor.code(folder)?,
            Convention { scale, ..Convention::default() },
        )?;
    }
    if let Some(checker) = &assets.checker {
        blueprint
            .add_checker(checker.code(folder)?, Convention { scale, ..Convention::default() })?;
    }
    for validator in &assets.validators.items {
        blueprint.add_validator(validator.code(folder)?);
    }
    blueprint.add_graders(graders(&files, folder)?, None)?;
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
            "time-limit-exceeded-or-accepted" => blueprint.enlist(Role::Borderline, code),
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

fn add_statement(blueprint: &mut Blueprint, names: &[Name], folder: &Path) -> Result<(), Fault> {
    let (mut versions, mut pictures) = (Vec::new(), Vec::<Asset>::new());
    for Name { language, value } in names {
        let path = within(&folder.join("statement-sections"), language)?;
        let mut own = Asset::all_in(&path)?;
        own.retain(|file| has_ending_among(&file.path, "png jpg jpeg pdf svg eps gif"));
        own.retain(|file| pictures.iter().all(|known| known.name != file.name));
        pictures.extend(own);
        let pdf = within(&folder.join("statements/.pdf"), language)?.join("problem.pdf");
        let (language, text) = (language_code(language).to_owned(), sections(&path)?);
        versions
            .extend(existing(pdf).map(|pdf| Version::at(&pdf, &language)).transpose()?.flatten());
        if !text.is_empty() {
            versions.push(Version {
                language,
                title: Some(value.clone()),
                kind: TextKind::Tex,
                text,
                path,
            });
        }
    }
    blueprint.statement = Statement { pictures, ..Statement::among(versions) };
    let main = names
        .iter()
        .min_by_key(|name| language_code(&name.language) != blueprint.statement.language());
    blueprint.credits.title = main.map(|name| name.value.clone());
    Ok(())
}

fn sections(folder: &Path) -> Result<Vec<u8>, Fault> {
    let mut tex = Vec::new();
    for (name, heading) in SECTIONS {
        let Some(path) = existing(folder.join(format!("{name}.tex"))) else { continue };
        if !heading.is_empty() {
            tex.extend(format!("\n\n\\section*{{{heading}}}\n").bytes());
        }
        tex.extend(Loaded::text(&path)?.bytes);
    }
    Ok(tex)
}
