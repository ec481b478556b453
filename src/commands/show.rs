//! `show`: one problem's rules, limits, families and samples.

use std::fmt::Write;

use hardcase_core::{Subject, printable};
use serde_json::{Value, json};

use super::{Status, list};
use crate::ui::{Console, HEADING, Table, plain, text};

pub fn run(subject: &Subject, console: &Console) -> Status {
    console.result(|| page(subject), || as_json(subject));
    Status::Clean
}

fn page(subject: &Subject) -> String {
    let mut page = subject.statement().map(|it| printable(it) + "\n").unwrap_or_default();
    let heading = |title: &str| format!("{HEADING}## {}{HEADING:#}\n\n", plain(title));

    let [time, memory] = list::limits(subject);
    let _ = writeln!(page, "{}Time: {time}. Memory: {memory}.", heading("Limits"));
    if let Some(reach) = subject.oracle.as_ref().and_then(|oracle| oracle.reach()) {
        let _ = writeln!(page, "The oracle's reach: {}.", plain(&reach));
    }
    if let Some(domain) = subject.generator.as_ref().and_then(|it| it.tiny_domain()) {
        let _ = writeln!(page, "The tiny domain: {}.", plain(&domain));
    }

    let families = subject.generator.as_ref().map(|it| it.families()).unwrap_or_default();
    if !families.is_empty() {
        let mut table = Table::new(&["family", "defeats"]);
        families.into_iter().for_each(|family| table.row([family.name, family.defeats]));
        let _ = write!(page, "\n{}{}", heading("Families"), table.render());
    }

    for (index, sample) in subject.examples("samples").into_iter().enumerate() {
        let _ = write!(page, "\n{}", heading(&format!("Sample {}", index + 1)));
        let picture = subject.validator.as_ref().and_then(|it| it.draw(sample.input));
        let picture = picture.as_ref().map(String::as_bytes);
        for (title, block) in
            [("Input", Some(sample.input)), ("Drawn", picture), ("Output", sample.answer)]
        {
            let Some(block) = block.map(printable) else { continue };
            let _ = writeln!(page, "{title}:{}", if block.is_empty() { " nothing" } else { "" });
            page.extend(
                block.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"),
            );
        }
    }
    page
}

fn as_json(subject: &Subject) -> Value {
    let generator = subject.generator.as_ref();
    let families = generator.map(|it| it.families()).unwrap_or_default().into_iter();
    let samples = subject.examples("samples").into_iter();
    let mut json = list::summary(subject);
    json["statement"] = subject.statement().map(text).into();
    json["oracle_reach"] = subject.oracle.as_ref().and_then(|oracle| oracle.reach()).into();
    json["tiny_domain"] = generator.and_then(|it| it.tiny_domain()).into();
    json["families"] =
        families.map(|it| json!({ "name": it.name, "defeats": it.defeats })).collect();
    json["samples"] = samples
        .map(|it| json!({ "input": text(it.input), "answer": it.answer.map(text) }))
        .collect();
    json
}
