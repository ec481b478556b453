//! A problem as a task that CMS imports.

use hardcase_core::{Fault, Language, Streams, with_unix_lines};
use serde_json::{Value, json};

use super::{FILE, NAME};
use crate::export::adapters::Caller;
use crate::export::score_groups::ScoreGroup;
use crate::export::single::Single;
use crate::export::sources::safe_name;
use crate::export::statement;
use crate::export::unwritten::Part;
use crate::statement::language_word;
use crate::yaml::{self, number};
use crate::{Blueprint, Build, Export, Package, Spacing};

/// The loader lists this folder whenever a task has a manager.
pub(super) const NOTE: &str = "sol/README";
/// CMS takes tests in the order of their names, and `1000` comes before `101`.
const MOST_IN_ORDER: usize = 1_000;
const MOST_PLACES: i32 = 6;

pub(super) fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package) = (export.blueprint, Package::default());
    let title = statement::title(blueprint);
    let name = safe_name(&blueprint.name).replace('.', "_");
    let name = if blueprint.staging.graders.is_empty() { name } else { name.replace('-', "_") };
    add_graders(export, &mut package, &name)?;
    let mut task = json!({
        "name": name,
        "title": title,
        "primary_language": blueprint.statement.language(),
        "time_limit": export.seconds()?,
        "memory_limit": blueprint.memory_limit.div_ceil(1 << 20),
        "infile": blueprint.files.input.as_deref().unwrap_or_default(),
        "outfile": blueprint.files.output.as_deref().unwrap_or_default(),
        "token_mode": "disabled",
        "score_mode": "max_subtask",
    });
    let names = add_tests(export, &mut package, &mut task)?;
    let judges = export.judges(&mut package, Caller::Cms, &[Spacing::BlankLines])?;
    if let Some(manager) = &judges.interactor {
        add_program(export, &mut package, "manager", manager);
        package.add(NOTE, "CMS needs this folder. A stub for each language would go here.\n");
        task["user_io"] = "std_io".into();
    } else if blueprint.files != Streams::default() {
        package.wrote(Part::FileNames);
    }
    judges.checker.iter().for_each(|checker| add_program(export, &mut package, "checker", checker));
    package.restore(&blueprint.extras, NAME, FILE, &mut task);
    package.add(FILE, yaml::text(&task)?);
    add_statement(blueprint, &title, &mut package)?;
    export.add_sidecar(&mut package, names)?;
    package.restore_files(&blueprint.extras, NAME).map(|()| package)
}

/// CMS calls a program's file by the task's `name`.
fn add_graders(export: &Export, package: &mut Package, name: &str) -> Result<(), Fault> {
    for mut grader in export.graders()? {
        if export.blueprint.interactor.is_some() {
            return Err(Fault::new(
                "CMS builds an interactive task's programs with a stub, and not with a grader",
            ));
        }
        if grader.language == Language::JAVA {
            grader.files[0].name = "grader.java".to_owned();
            if !grader.has_class("grader") {
                package.warn(
                    "CMS starts a Java program at the class `grader`, and the grader has none",
                );
            }
            package.warn(format!("in CMS a Java program is {name}.java, so any public class of it must be called {name}"));
        }
        grader.importing(name).add_to(package, "sol");
    }
    Ok(())
}

/// Gives the name of each group's subtask.
fn add_tests(
    export: &Export,
    package: &mut Package,
    task: &mut Value,
) -> Result<Vec<String>, Fault> {
    let score_groups = export.whole_score_groups()?;
    score_groups
        .iter()
        .try_for_each(|score_group| export.refuse_partial_needs(score_group, &score_groups))?;
    let groups = Vec::from_iter(
        score_groups.iter().flat_map(|score_group| score_group.split_with_needs(&score_groups)),
    );
    let points = Vec::from_iter(groups.iter().map(|group| group.points.unwrap_or(0.0)));
    let mut places = Vec::from_iter(groups.iter().flat_map(|group| group.tests.clone()));
    let copy = |place: &usize| format!("#COPY: {}\n", export.tests[*place].name);
    // GEN can say one sum, or whole points that come to 100.
    let is_plain =
        points.iter().all(|points| points.fract() == 0.0) && points.iter().sum::<f64>() == 100.0;
    let (script, names) = match &score_groups[..] {
        [only] if only.is_sum() => {
            task["total_value"] = json!(only.points.map(number));
            (places.iter().map(copy).collect(), vec![only.name.clone()])
        }
        _ if is_plain && places.len() <= MOST_IN_ORDER => {
            let lines = |(group, points): (&ScoreGroup, _)| {
                format!("#ST: {points}\n{}", String::from_iter(group.tests.iter().map(copy)))
            };
            (
                groups.iter().zip(&points).map(lines).collect(),
                groups.iter().map(|group| group.name.clone()).collect(),
            )
        }
        _ => {
            places.sort_unstable();
            places.dedup();
            let parameters = groups.iter().zip(&points).map(|(group, &points)| {
                let numbers = group.tests.iter().filter_map(|test| places.binary_search(test).ok());
                let names = Vec::from_iter(numbers.map(|number| format!("{number:03}")));
                json!([number(points), format!("({})$", names.join("|"))])
            });
            (task["score_type"], task["score_type_parameters"]) =
                ("GroupMin".into(), parameters.collect());
            (
                String::from_iter(places.iter().map(copy)),
                groups.iter().map(|group| group.name.clone()).collect(),
            )
        }
    };
    package.add("gen/GEN", script);
    for (number, &place) in places.iter().enumerate() {
        let test = &export.tests[place];
        package.add(format!("input/input{number}.txt"), &test.input[..]);
        package.add(format!("output/output{number}.txt"), with_unix_lines(&test.answer.answer));
    }
    let public = (0..places.len()).filter(|&number| export.tests[places[number]].is_sample);
    task["public_testcases"] =
        Vec::from_iter(public.map(|number| number.to_string())).join(",").into();
    task["n_input"] = places.len().into();
    // CMS rounds each subtask's score to this many places, and the total too.
    let is_exact =
        |places: &i32| points.iter().all(|own| (own * 10_f64.powi(*places)).fract() == 0.0);
    let places = if export.may_give_points() { None } else { (0..MOST_PLACES).find(is_exact) };
    task["score_precision"] = places.unwrap_or(MOST_PLACES).into();
    Ok(names)
}

/// CMS takes an executable, and compares outputs in its own way if there is none.
fn add_program(export: &Export, package: &mut Package, name: &str, program: &Single) {
    let path =
        package.add_single(&format!("check/{name}"), program, program.duty(name == "checker"));
    let built = match program.code() {
        "c" | "cpp" => {
            (export.build)(&Build { code: program.staged(), standard: "gnu++20", links: true })
        }
        _ if program.text.starts_with(b"#!") => Ok(program.text.clone()),
        "python3" => Ok([b"#!/usr/bin/env python3\n", &program.text[..]].concat()),
        _ => Err(Fault::new("hardcase builds only C and C++ for it")),
    };
    match built {
        Ok(executable) => package.add(format!("check/{name}"), executable),
        Err(why) => package.warn(format!(
            "CMS judges wrongly until you build {path} with -static as check/{name}: {why}"
        )),
    }
}

fn add_statement(blueprint: &Blueprint, title: &str, package: &mut Package) -> Result<(), Fault> {
    let own = &blueprint.statement;
    package.add("statement/statement.tex", statement::tex(own, title));
    package.warnings.extend(statement::warnings_of_pictures(own));
    for version in own.translations() {
        let text = statement::tex(&version.alone(own), version.title.as_deref().unwrap_or(title));
        package.add(format!("statement/{}.tex", language_word(&version.language)), text);
    }
    for version in own.pdfs() {
        let is_alone = own.pdfs().count() == 1 && version.language == own.language();
        let stem = if is_alone { "statement" } else { language_word(&version.language) };
        package.add(format!("statement/{stem}.pdf"), &version.text[..]);
    }
    own.versions.iter().for_each(|version| package.wrote(Part::File(version.path.clone())));
    if own.pdfs().all(|version| version.language != own.language()) {
        package.warn("CMS takes a statement only as statement/statement.pdf; add that, or import with --no-statement");
    }
    package.copy_all("statement", &own.pictures)?;
    // The loader fails on a folder there.
    let mut files = blueprint.attachments.iter();
    files.try_for_each(|file| package.copy(format!("att/{}", file.name.replace('/', "_")), file))
}
