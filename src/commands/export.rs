//! `export`: a package that a judge imports.

use std::path::{Path, PathBuf};

use hardcase_disk::{entries, files_below};
use hardcase_harness::{Exported, Part, Tests};
use hardcase_package::{Blueprint, Destination};
use serde_json::json;

use super::build::{Written, troubles};
use super::{App, Result, Status};
use crate::args::Export;
use crate::ui::{GOOD, counted, plain};

const ALL_BUT_INPUTS: &[Part] =
    &[Part::Validator, Part::Solution, Part::Oracle, Part::Checker, Part::Interactor];

pub fn run(app: &App, args: &Export) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&args.choice.problem));
    problem_set.refuse("--against", !args.suite.targets.against.is_empty())?;
    let ending = if args.format.is_zip() { ".zip" } else { "" };
    let round = problem_set.run(app, |typed| {
        let suite = args.built.as_ref().map(|folder| problem_set.place_in(folder, typed, ""));
        export(app, args, typed, suite.as_deref(), &problem_set.place_in(&args.out, typed, ending))
    })?;
    Ok(round.show(app, args.suite.targets.seed, |one| one.page.clone()))
}

fn export(
    app: &App,
    args: &Export,
    typed: &str,
    suite: Option<&Path>,
    out: &Path,
) -> Result<Written> {
    let (overrides, targets) = (&args.choice.overrides, &args.suite.targets);
    let blueprint = app.read(typed, overrides)?;
    let earlier = earlier_suites(app, &blueprint);
    let tests = match suite {
        Some(folder) => Tests::Suite(folder),
        None if has_secret_tests(&blueprint) && !args.suite.asks_for_tests() => Tests::Stored,
        None => Tests::Built(args.suite.most_tests(), &earlier),
    };
    let builds = matches!(tests, Tests::Built(..));
    let read = blueprint.folder.iter().map(|_| Path::new(typed)).chain(suite).map(Path::to_owned);
    let read = Vec::from_iter(read.chain(targets.against.clone()));
    let parts = if builds { Part::ALL } else { ALL_BUT_INPUTS };
    let mut task = app.assemble(typed, blueprint, overrides, parts, None)?;
    let destination = Destination::claim(out, args.force, &task.blueprint, &read)?;
    args.format
        .refuse_early(&task.blueprint, out)?
        .iter()
        .for_each(|warning| app.console.warn(warning));
    if suite.is_none() {
        task.adopt_data()?;
    }
    let suite_task = app.suite_task(&task, targets, args.suite.mutants, builds)?;
    let Exported { built, tests, files, programs } =
        task.export(&suite_task, tests, args.format, destination)?;

    let listing = String::from_iter(programs.iter().map(|place| format!("  {}\n", plain(place))))
        + &troubles(&built, builds);
    let (out, tests) =
        (plain(&out.display().to_string()), if files.is_empty() { 0 } else { tests });
    let page = match files.is_empty() {
        true => listing + "nothing was written\n",
        false => format!(
            "{GOOD}wrote {out}{GOOD:#}, with {} and these programs:\n{listing}",
            counted(tests as u64, "test")
        ),
    };
    let json = json!({ "seed": targets.seed, "written": !files.is_empty(), "files": files, "survivors": built.survivors });
    Ok(Written {
        page,
        json,
        built,
        has_searched: builds,
        tests,
        typed: typed.to_owned(),
        caveats: task.caveats.clone(),
    })
}

fn has_secret_tests(blueprint: &Blueprint) -> bool {
    let files = blueprint.own_data().and_then(|data| files_below(&data.join("secret")).ok());
    files.into_iter().flatten().any(|path| path.extension() == Some("in".as_ref()))
}

/// Where a `build` may have left one.
fn earlier_suites(app: &App, blueprint: &Blueprint) -> Vec<PathBuf> {
    let inside = blueprint.folder.iter().flat_map(|folder| entries(folder));
    let here = std::env::current_dir().unwrap_or_default();
    let real = app.store.suites().into_iter().chain(inside).flat_map(|path| path.canonicalize());
    let mut folders =
        Vec::from_iter(real.map(|path| path.strip_prefix(&here).unwrap_or(&path).to_owned()));
    folders.sort();
    folders.dedup();
    folders
}
