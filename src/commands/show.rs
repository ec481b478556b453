//! `show`: one problem's rules, limits, families and samples.

use std::fmt::Write;

use hardcase_core::printable;
use hardcase_harness::search::Harness;
use hardcase_harness::{Part, Task};
use hardcase_package::{Subtask, TimeLimit};
use serde_json::{Value, json};

use super::{App, Result, Status, list};
use crate::args::Choice;
use crate::ui::{HEADING, Table, plain, text};

pub fn run(app: &App, choice: &Choice) -> Result<Status> {
    // Validators are a source of inputs too, but one that cannot be built should not hide the rest.
    let task = match app.open(choice, &[Part::Generator, Part::Validator]) {
        Ok(task) => task,
        Err(fault) => {
            let task = app.open(choice, &[Part::Generator])?;
            app.console.warn(&format!("nothing is learned from the validators: {fault}"));
            task
        }
    };
    app.console.result(|| page(&task), || as_json(&task));
    Ok(Status::Clean)
}

fn page(Task { blueprint, harness: Harness { subject, .. }, sources, .. }: &Task) -> String {
    let mut page =
        blueprint.statement.text().map(|text| printable(text) + "\n").unwrap_or_default();
    let heading = |title: &str| format!("{HEADING}## {}{HEADING:#}\n\n", plain(title));

    let [time, memory] = list::limits(blueprint);
    let _ = writeln!(page, "{}Time: {time}. Memory: {memory}.", heading("Limits"));
    if let Some(reach) = subject.oracle.as_ref().and_then(|oracle| oracle.reach()) {
        let _ = writeln!(page, "The oracle's reach: {}.", plain(&reach));
    }
    if let Some(domain) = subject.generator.as_ref().and_then(|it| it.tiny_domain()) {
        let _ = writeln!(page, "The tiny domain: {}.", plain(&domain));
    }
    if !sources.is_empty() {
        let _ = writeln!(page, "Inputs come from {}.", plain(&sources.join("; ")));
    }

    let families = subject.generator.as_ref().map(|it| it.families()).unwrap_or_default();
    if !families.is_empty() {
        let mut table = Table::new(&["family", "defeats"]);
        families.into_iter().for_each(|family| table.row([family.name, family.defeats]));
        let _ = write!(page, "\n{}{}", heading("Families"), table.render());
    }

    if !blueprint.subtasks.is_empty() {
        let mut table = Table::new(&["subtask", "points", "requires"]);
        for Subtask { name, points, require, .. } in &blueprint.subtasks {
            let points = points.map(|points| points.to_string());
            table.row([Some(name.clone()), points, require.clone()].map(Option::unwrap_or_default));
        }
        let _ = write!(page, "\n{}{}", heading("Subtasks"), table.render());
    }

    for (index, sample) in subject.samples().enumerate() {
        let _ = write!(page, "\n{}", heading(&format!("Sample {}", index + 1)));
        let picture = subject.validator.as_ref().and_then(|it| it.draw(&sample.input));
        let picture = picture.as_ref().map(String::as_bytes);
        for (title, block) in [
            ("Input", Some(&*sample.input)),
            ("Drawn", picture),
            ("Output", sample.answer.as_deref()),
        ] {
            let Some(block) = block.map(printable) else { continue };
            let _ = writeln!(page, "{title}:{}", if block.is_empty() { " nothing" } else { "" });
            page.extend(
                block.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"),
            );
        }
    }
    page
}

fn as_json(Task { blueprint, harness: Harness { subject, .. }, sources, .. }: &Task) -> Value {
    let generator = subject.generator.as_ref();
    let families = generator.map(|it| it.families()).unwrap_or_default().into_iter();
    let samples = subject.samples();
    let mut json = list::summary(blueprint);
    json["time_limit_derived"] = matches!(blueprint.time_limit, TimeLimit::Derived { .. }).into();
    json["statement"] = blueprint.statement.text().map(text).into();
    json["oracle_reach"] = subject.oracle.as_ref().and_then(|oracle| oracle.reach()).into();
    json["sources"] = json!(sources);
    json["interactive"] = blueprint.interactor.as_ref().is_some_and(|own| own.is_live).into();
    json["subtasks"] = (blueprint.subtasks.iter())
        .map(|own| json!({ "name": own.name, "points": own.points, "require": own.require }))
        .collect();
    json["tiny_domain"] = generator.and_then(|it| it.tiny_domain()).into();
    json["families"] =
        families.map(|it| json!({ "name": it.name, "defeats": it.defeats })).collect();
    json["samples"] = samples
        .map(|sample| json!({ "input": text(&sample.input), "answer": sample.answer.as_deref().map(text) }))
        .collect();
    json
}
