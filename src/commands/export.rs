//! `export`: a package that a judge imports.

use hardcase_harness::{Exported, Part};
use hardcase_package::Destination;
use serde_json::json;

use super::build::troubles;
use super::{App, Result, Status};
use crate::args::Export;
use crate::ui::{GOOD, plain};

pub fn run(app: &App, args: &Export) -> Result<Status> {
    let (mut assembly, opponents) = (app.open(&args.choice, Part::ALL)?, &args.suite.opponents);
    let destination =
        Destination::claim(&args.out, args.force, &assembly.blueprint, &opponents.against)?;
    args.format
        .refuse_early(&assembly.blueprint, &args.out)?
        .iter()
        .for_each(|warning| app.console.warn(warning));
    assembly.adopt_data()?;
    let arena = app.arena(&assembly, opponents, args.suite.mutants, true)?;
    let Exported { built, tests, files } =
        assembly.export(&arena, args.suite.most_tests, args.format, destination)?;

    let page = || {
        let programs = files
            .iter()
            .filter_map(|path| Some(format!("  {}\n", path.strip_prefix("submissions/")?)));
        let (listing, out) = (
            String::from_iter(programs) + &troubles(&built),
            plain(&args.out.display().to_string()),
        );
        match files.is_empty() {
            true => listing + "nothing was written\n",
            false => format!(
                "{GOOD}wrote {out}{GOOD:#}, with {tests} tests and these programs:\n{listing}"
            ),
        }
    };
    app.console.result(page, || {
        json!({ "seed": opponents.seed, "written": !files.is_empty(), "files": files, "survivors": built.survivors })
    });
    Ok(app.status(files.is_empty() || !built.survivors.is_empty()))
}
