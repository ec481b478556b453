//! A problem as a folder that Hydro imports.

use hardcase_core::{Fault, Streams, with_unix_lines};
use serde_json::{Value, json};

use super::{ABOUT, CONFIG, FILES, NAME};
use crate::export::adapters::Caller;
use crate::export::score_groups::ScoreGroup;
use crate::export::single::Single;
use crate::export::statement;
use crate::export::unwritten::Part;
use crate::yaml::{self, number};
use crate::{Blueprint, Export, Package, Spacing};

/// What a judge takes unless it is set up otherwise. It refuses a problem that is past one.
const MOST_MEMORY_MIB: u64 = 512;
const MOST_CASES: usize = 100;
const MOST_SECONDS: f64 = 60.0;
const MOST_OUTPUT_MIB: usize = 32;

pub(super) fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package, score_groups) =
        (export.blueprint, Package::default(), export.whole_score_groups()?);
    let (time, memory) =
        ((export.seconds()? * 1e3).round(), blueprint.memory_limit.div_ceil(1 << 20));
    let subtasks = subtasks(export, &score_groups, &mut package)?;
    let mut config = json!({ "type": "default", "time": format!("{time}ms"), "memory": format!("{memory}m"), "subtasks": subtasks });
    let judges =
        export.judges(&mut package, Caller::Hydro, &[Spacing::Gaps, Spacing::AllButLastBreak])?;
    match (&judges.interactor, &judges.checker) {
        (Some(program), _) => {
            config["type"] = "interactive".into();
            add_program(export, &mut package, &mut config, "interactor", program)?;
        }
        (_, Some(program)) => {
            config["checker_type"] = "testlib".into();
            add_program(export, &mut package, &mut config, "checker", program)?;
        }
        _ if blueprint.comparison.usual().spacing == Spacing::AllButLastBreak => {
            config["checker_type"] = "strict".into();
        }
        _ => {}
    }
    if blueprint.grading.is_some() && export.may_give_points() {
        package.warn("Hydro rounds a part of a test's points down to a whole number, and calls it a wrong answer");
    }
    let stem = blueprint.files.input.as_ref().and_then(|name| name.strip_suffix(".in"));
    if let Some(stem) = stem.filter(|stem| blueprint.files == Streams::named(stem)) {
        config["filename"] = stem.into();
        package.wrote(Part::FileNames);
    }
    warn_of_limits(export, &score_groups, &mut package)?;
    package.restore(&blueprint.extras, NAME, CONFIG, &mut config);
    package.add(format!("testdata/{CONFIG}"), yaml::text(&config)?);
    add_statement(blueprint, &mut package)?;
    export.add_sidecar(
        &mut package,
        score_groups.into_iter().map(|score_group| score_group.name).collect(),
    )?;
    package.restore_files(&blueprint.extras, NAME).map(|()| package)
}

fn subtasks(
    export: &Export,
    score_groups: &[ScoreGroup],
    package: &mut Package,
) -> Result<Vec<Value>, Fault> {
    let mut subtasks = Vec::new();
    for (id, score_group) in (1..).zip(score_groups) {
        export.refuse_partial_needs(score_group, score_groups)?;
        let cases = Vec::from_iter(score_group.tests.iter().map(|&place| {
            let test = &export.tests[place];
            let [input, output] = ["in", "out"].map(|ending| format!("{}.{ending}", test.name));
            package.add(format!("testdata/{input}"), &test.input[..]);
            package.add(format!("testdata/{output}"), with_unix_lines(&test.answer.answer));
            let mut case = json!({ "input": input, "output": output });
            // Hydro's own shares are whole numbers, and so unequal.
            if score_group.is_sum() {
                case["score"] = number(score_group.worth());
            }
            case
        }));
        // A `min` of no points is never run.
        let kind =
            if score_group.is_sum() || score_group.points == Some(0.0) { "sum" } else { "min" };
        let needs = Vec::from_iter(score_group.needs.iter().map(|place| place + 1));
        subtasks.push(json!({ "id": id, "score": score_group.points.map(number), "type": kind, "if": needs, "cases": cases }));
    }
    let left = 100.0 - score_groups.iter().flat_map(|score_group| score_group.points).sum::<f64>();
    if left > 0.0 && score_groups.iter().any(|score_group| score_group.points == Some(0.0)) {
        let (id, left) = (score_groups.len() + 1, left.ceil());
        subtasks.push(json!({ "id": id, "score": number(left), "type": "sum", "cases": [] }));
        package.warn(format!(
            "Hydro gives what is left of 100 points to subtasks of none, so a last subtask with no tests holds {left}, which nobody can earn"
        ));
    }
    Ok(subtasks)
}

/// Hydro reads a checker's language from its ending alone, so scripts say it too.
fn add_program(
    export: &Export,
    package: &mut Package,
    config: &mut Value,
    key: &str,
    program: &Single,
) -> Result<(), Fault> {
    let (language, scripts): (_, &[_]) = match program.code() {
        "cpp" if export.builds_as(program, "c++14") => ("cc", &[]),
        "cpp" => ("cc.cc20o2", &[("compile.sh", "g++ -std=c++20 -O2 -o foo foo.cc -I/include")]),
        "python3" => (
            "py.py3",
            &[("compile.sh", "cp foo.py foo"), ("execute.sh", "exec python3 foo \"$@\"")],
        ),
        "c" => ("c", &[]),
        "rust" => ("rs", &[("compile.sh", "rustc --edition 2021 -O -o foo foo.rs")]),
        _ => {
            return Err(Fault::new(format!(
                "hardcase cannot give Hydro a {key} in {}",
                program.language.name
            )));
        }
    };
    let path =
        package.add_single(&format!("testdata/{key}"), program, program.duty(key == "checker"));
    config[key] = json!({ "file": path.trim_start_matches("testdata/"), "lang": language });
    for (name, line) in scripts {
        package.add(format!("testdata/{name}"), format!("{line}\n"));
    }
    if !scripts.is_empty() {
        config["judge_extra_files"] = scripts.iter().map(|&(name, _)| name).collect();
    }
    Ok(())
}

fn warn_of_limits(
    export: &Export,
    score_groups: &[ScoreGroup],
    package: &mut Package,
) -> Result<(), Fault> {
    let cases = score_groups.iter().map(|score_group| score_group.tests.len()).sum::<usize>();
    let seconds = (cases as f64 * export.seconds()?).ceil();
    let memory = export.blueprint.memory_limit.div_ceil(1 << 20);
    let output = export
        .tests
        .iter()
        .map(|test| test.answer.answer.len().div_ceil(1 << 20))
        .max()
        .unwrap_or(0);
    let settings = [
        (
            memory > MOST_MEMORY_MIB,
            format!("`memoryMax` to {memory}m (or export with --memory-limit {MOST_MEMORY_MIB})"),
        ),
        (cases > MOST_CASES, format!("`testcases_max` to {cases}")),
        (seconds > MOST_SECONDS, format!("`total_time_limit` to {seconds}")),
        (output > MOST_OUTPUT_MIB, format!("`stdio_size` to {}m", 2 * output)),
    ];
    for (_, remedy) in settings.iter().filter(|(is_past, _)| *is_past) {
        package.warn(format!(
            "the problem is past what Hydro's judge takes unless you raise its {remedy}"
        ));
    }
    Ok(())
}

/// Hydro's files lie in no folders.
pub(super) fn flat(name: &str) -> String {
    name.replace(['/', ' '], "_")
}

fn add_statement(blueprint: &Blueprint, package: &mut Package) -> Result<(), Fault> {
    let (own, mut about) = (&blueprint.statement, json!({ "title": statement::title(blueprint) }));
    package.restore(&blueprint.extras, NAME, ABOUT, &mut about);
    package.add(ABOUT, yaml::text(&about)?);
    let has_others = !own.versions.is_empty();
    let name = |language: &str| {
        if has_others {
            format!("problem_{}", language.replace('-', "_"))
        } else {
            "problem".to_owned()
        }
    };
    let translations = own.translations().map(|version| version.alone(own));
    for statement in [own.clone()].into_iter().chain(translations) {
        let Some(text) = statement.text().or((!has_others).then_some(b"")) else { continue };
        let mut text = String::from_utf8_lossy(&with_unix_lines(text)).into_owned();
        for reference in statement.references() {
            let Some(picture) = statement.picture(&reference) else { continue };
            for start in ["](", "](<", "]: ", "src=\"", "src='"] {
                text = text.replace(
                    &format!("{start}{reference}"),
                    &format!("{start}file://{}", flat(&picture.name)),
                );
            }
        }
        package.add(format!("{}.md", name(statement.language())), text);
    }
    for version in own.pdfs() {
        let file = format!("{}.pdf", name(&version.language));
        package.add(format!("{FILES}/{file}"), &version.text[..]);
        if own.text().is_none() {
            package.add(file, &version.text[..]);
        }
    }
    own.versions.iter().for_each(|version| package.wrote(Part::File(version.path.clone())));
    let mut files = own.pictures.iter().chain(&blueprint.attachments);
    files.try_for_each(|file| package.copy(format!("{FILES}/{}", flat(&file.name)), file))
}
