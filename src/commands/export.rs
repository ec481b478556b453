//! `export`: a package that a judge imports.

use std::path::{Path, PathBuf};

use hardcase_core::Verdict;
use hardcase_harness::package::{Export, Format, check_destination};
use hardcase_harness::suite::Role;
use serde_json::json;

use super::Status;
use super::lineup::{Lineup, troubles};
use crate::args;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{Console, GOOD, plain};

pub fn run(opened: &Opened, args: &args::Export, console: &Console) -> Result<Status> {
    let (subject, opponents, out) = (&opened.subject, &args.suite.opponents, args.out.as_path());
    let needed: Vec<_> = opened
        .own_paths()
        .chain(opponents.against.iter().map(PathBuf::as_path))
        .chain([Path::new(".")])
        .collect();
    let check = || check_destination(out, args.force, &needed);
    check()?;
    let parts = opened.for_export()?;
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    if args.format != Format::Domjudge
        && !name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    {
        console.warn(&format!(
            "judges want a folder's name to be of a-z and 0-9 alone, and `{name}` is not"
        ));
    }
    if subject.statement().is_none() {
        console.warn("there is no statement.md or statement.tex, so the statement is only a title");
    }
    let lineup = Lineup::new(opened, opponents, args.suite.mutants, console)?;
    let (right, others): (Vec<_>, Vec<_>) =
        lineup.contenders.iter().partition(|it| it.role == Role::Right);
    if right.is_empty() {
        return Err(Error::new(
            "a package needs a program that is accepted; give one with --solution",
        ));
    }
    let built = lineup.build(opened, &args.suite, Vec::new(), console)?;

    let mut files = Vec::new();
    if built.failures.is_empty() {
        let rows = lineup.enter(opened, opponents, |arena| {
            others
                .iter()
                .map(|&it| Ok((it, arena.row(it, &built.tests)?)))
                .collect::<Result<Vec<_>>>()
        });
        let mut failing = rows?;
        failing.retain(|(_, row)| {
            let sleeps = row.cells.iter().flatten().any(|it| {
                it.verdict == Some(Verdict::TimeLimit) && it.cpu < subject.time_limit / 2
            });
            if sleeps {
                console.warn(&format!(
                    "{} is left out: it hangs without using the CPU, which \
                    stalls judges that have no wall clock",
                    row.program
                ));
            }
            row.failures() > 0 && !sleeps
        });
        let export = Export {
            format: args.format,
            subject,
            credits: &parts.credits,
            validators: &parts.validators,
            checker: parts.checker.as_ref(),
            tolerance: parts.tolerance,
            tests: &built.tests,
            right: &right,
            failing: &failing,
        };
        let package = export.package()?;
        check()?;
        package.write(args.format, out)?;
        files.extend(package.paths().map(str::to_owned));
    }
    let page = || {
        let programs = files
            .iter()
            .filter_map(|path| path.strip_prefix("submissions/"))
            .map(|path| format!("  {path}\n"));
        let listing = String::from_iter(programs) + &troubles(&built);
        match files.is_empty() {
            true => listing + "nothing was written\n",
            false => format!(
                "{GOOD}wrote {}{GOOD:#}, with {} tests and these programs:\n{listing}",
                plain(&out.display().to_string()),
                built.tests.len()
            ),
        }
    };
    console.result(page, || {
        json!({
            "seed": opponents.seed,
            "written": !files.is_empty(),
            "files": files,
            "survivors": built.survivors,
        })
    });
    Ok(Status::finding_if(files.is_empty() || !built.survivors.is_empty()))
}
