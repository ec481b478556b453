//! `show`: one problem's rules, limits, families and samples.

use std::fmt::Write;

use hardcase_core::printable;
use hardcase_harness::search::Rig;
use hardcase_harness::{Assembly, Part};
use hardcase_package::{Subtask, TimeLimit};
use serde_json::{Value, json};

use super::{App, Result, Status, list};
use crate::args::Choice;
use crate::ui::{HEADING, Table, plain, text};

pub fn run(app: &App, choice: &Choice) -> Result<Status> {
    let mut assembly = app.open(choice, &[Part::Generator])?;
    // With no generator of its own, a problem's inputs come from its validators and tests.
    if assembly.rig.subject.generator.is_none() {
        match app.open(choice, &[Part::Generator, Part::Validator]) {
            Ok(learned) => assembly = learned,
            Err(fault) => app.console.warn(&format!("no input can be generated: {fault}")),
        }
    }
    app.console.result(|| page(&assembly), || as_json(&assembly));
    Ok(Status::Clean)
}

fn page(Assembly { blueprint, rig: Rig { subject, .. }, sources, .. }: &Assembly) -> String {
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

fn as_json(Assembly { blueprint, rig: Rig { subject, .. }, sources, .. }: &Assembly) -> Value {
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
