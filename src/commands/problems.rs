//! The commands that describe a problem, or start one: `list`, `show`, `infer` and `init`.

use std::fmt::Write;
use std::path::Path;

use hardcase_core::printable;
use hardcase_harness::commands::problems::{self, Shown, ShownSubtask, Summary, WRONG};
use hardcase_harness::commands::shell_line;

use super::{App, Result, Status};
use crate::args::Choice;
use crate::ui::{HEADING, Table, plain};

fn limits(summary: &Summary) -> [String; 2] {
    [
        format!("{} s", summary.time_limit_seconds),
        format!("{} MiB", summary.memory_limit_bytes >> 20),
    ]
}

pub fn list(app: &App) -> Result<Status> {
    let listed = problems::list(&app.workspace)?;
    let mut table = Table::new(&["problem", "time", "memory", "title"]);
    for summary in &listed.problems {
        let [time, memory] = limits(summary);
        table.row([summary.name.clone(), time, memory, summary.title.clone()]);
    }
    app.console.result(|| table.render(), &listed);
    Ok(Status::Clean)
}

pub fn infer(app: &App, choice: &Choice) -> Result<Status> {
    let inferred = problems::infer(&app.workspace, &choice.problem())?;
    app.console.data(inferred.spec.as_bytes(), &inferred);
    Ok(Status::Clean)
}

pub fn init(app: &App, folder: &Path) -> Result<Status> {
    let (written, problem) = (problems::init(folder)?, folder.display().to_string());
    let verify = shell_line(["verify".into(), problem.clone()]);
    let stress = shell_line(["stress".into(), problem, folder.join(WRONG).display().to_string()]);
    let files = written.files.join("\n  ");
    app.console
        .result(|| plain(&format!("wrote:\n  {files}\ntry:\n  {verify}\n  {stress}\n")), &written);
    Ok(Status::Clean)
}

pub fn show(app: &App, choice: &Choice) -> Result<Status> {
    let shown = problems::show(&app.workspace, &choice.problem())?;
    app.console.result(|| page(&shown), &shown);
    Ok(Status::Clean)
}

fn page(shown: &Shown) -> String {
    let mut page = shown.statement.as_ref().map(|text| printable(text) + "\n").unwrap_or_default();
    let heading = |title: &str| format!("{HEADING}## {}{HEADING:#}\n\n", plain(title));

    let [mut time, memory] = limits(&shown.summary);
    if shown.time_limit_derived {
        time = "from the accepted programs' times".to_owned();
    }
    let _ = writeln!(page, "{}Time: {time}. Memory: {memory}.", heading("Limits"));
    if let Some(reach) = &shown.oracle_reach {
        let _ = writeln!(page, "The oracle's reach: {}.", plain(reach));
    }
    if let Some(domain) = &shown.tiny_domain {
        let _ = writeln!(page, "The tiny domain: {}.", plain(domain));
    }
    if !shown.sources.is_empty() {
        let _ = writeln!(page, "Inputs come from {}.", plain(&shown.sources.join("; ")));
    }

    if !shown.families.is_empty() {
        let mut table = Table::new(&["family", "defeats"]);
        for family in &shown.families {
            table.row([family.name.clone(), family.defeats.clone()]);
        }
        let _ = write!(page, "\n{}{}", heading("Families"), table.render());
    }

    if !shown.subtasks.is_empty() {
        let mut table = Table::new(&["subtask", "points", "requires"]);
        for ShownSubtask { name, points, require } in &shown.subtasks {
            let points = points.map(|points| points.to_string());
            table.row([Some(name.clone()), points, require.clone()].map(Option::unwrap_or_default));
        }
        let _ = write!(page, "\n{}{}", heading("Subtasks"), table.render());
    }

    for (number, sample) in (1..).zip(&shown.samples) {
        let _ = write!(page, "\n{}", heading(&format!("Sample {number}")));
        for (title, block) in [
            ("Input", Some(&*sample.input)),
            ("Drawn", sample.drawing.as_ref().map(String::as_bytes)),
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
