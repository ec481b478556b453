//! `export`: a package that a judge imports.

use hardcase_core::Verdict;
use hardcase_harness::in_parallel;
use hardcase_harness::package::{Destination, Export, Format, main_class};
use hardcase_harness::suite::{Arena, Contender, Role, Row, Test};
use serde_json::json;

use super::Status;
use super::lineup::{Lineup, troubles};
use crate::args;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{Console, GOOD, Progress, plain};

pub fn run(opened: &Opened, args: &args::Export, console: &Console) -> Result<Status> {
    let (subject, opponents, out) = (&opened.subject, &args.suite.opponents, args.out.as_path());
    let destination = Destination::claim(out, args.force, opened.protected(&opponents.against))?;
    let warn = |warning: &str| console.warn(warning);
    let parts = opened.for_export()?;
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    if args.format != Format::Domjudge
        && !name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    {
        warn(&format!(
            "judges want a folder's name to be of a-z and 0-9 alone, and `{name}` is not"
        ));
    }
    if subject.statement().is_none() {
        warn("there is no statement.md or statement.tex, so the statement is only a title");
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
                .map(|&contender| Ok((contender, whole_row(arena, contender, &built.tests)?)))
                .collect::<Result<Vec<_>>>()
        });
        let mut failing = rows?;
        failing.retain(|(_, row)| {
            let sleeps = row.cells.iter().flatten().any(|it| {
                it.verdict == Some(Verdict::TimeLimit) && it.cpu < subject.time_limit / 2
            });
            if sleeps {
                warn(&format!(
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
            ignores_case: parts.ignores_case,
            tests: &built.tests,
            right: &right,
            failing: &failing,
            main_class,
        };
        let package = export.package()?;
        let progress = Progress::waiting("trying the package's programs");
        let found =
            export.try_programs(&package, &destination.scratch(), opponents.jobs.count())?;
        drop(progress);
        package.warnings.iter().chain(&found).for_each(|warning| warn(warning));
        destination.write(&package, args.format)?;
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

/// A row stops after a few timeouts, but a crash or a wrong answer on any test changes a program's
/// folder. So the other tests get a short run, in which a timeout says nothing.
fn whole_row(arena: Arena, contender: &Contender, tests: &[Test]) -> Result<Row> {
    let mut row = arena.row(contender, tests)?;
    let program = contender.program.with_time_limit(arena.subject.time_limit / 4);
    let hasty = Contender { program, path: contender.path.clone(), role: contender.role };
    let unrun = Vec::from_iter((0..tests.len()).filter(|&place| row.cells[place].is_none()));
    let cells = in_parallel(arena.jobs, &unrun, |&place| {
        Ok(arena.row(&hasty, &tests[place..=place])?.cells[0])
    })?;
    for (place, cell) in unrun.into_iter().zip(cells) {
        row.cells[place] = cell.filter(|cell| cell.verdict != Some(Verdict::TimeLimit));
    }
    Ok(row)
}
