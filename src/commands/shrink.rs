//! `shrink`: make a failing input small.

use std::time::Instant;

use hardcase_disk::Loaded;
use hardcase_harness::Part;
use hardcase_harness::search::Budget;
use hardcase_harness::store::Exhibit;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::{Choice, Shrink};
use crate::ui::{GOOD, exhibit_json, plain, render_exhibit, shell_line};

pub fn run(app: &App, args: &Shrink) -> Result<Status> {
    let Choice { problem, overrides } = &args.choice;
    let (blueprint, input) = (app.read(problem, overrides)?, Loaded::pasted(&args.input)?);
    app.catch_interrupts();
    let task = app.assemble(problem, blueprint, overrides, Part::ALL, Some(&input.bytes))?;
    let subject = &task.rig.subject;
    let input = app.validated(subject, input)?;
    let entrant = task.entrant(&args.program, &args.compile.options()?)?;

    let (started, budget) = (Instant::now(), args.time.map(Budget::of_time).unwrap_or_default());
    let found = task.rig.shrink(&entrant, &input.bytes, &input.name, budget)?;
    let seconds = started.elapsed().as_secs_f64();
    let words = [
        "shrink".to_owned(),
        args.choice.problem.clone(),
        entrant.name(),
        args.input.display().to_string(),
    ];
    let again = shell_line(
        words.into_iter().chain(args.choice.overrides.flags()).chain(args.compile.flags()),
    );
    let mut exhibits =
        Vec::from_iter(found.map(|found| Exhibit::new(subject, entrant.name(), found, again)));
    let conditions = task.conditions(&args.compile.options()?);
    exhibits.iter_mut().for_each(|exhibit| exhibit.conditions = Some(conditions.clone()));
    let status = app.save(&mut exhibits, args.save.as_deref());

    let passes = || {
        let what = format!("{} does not fail on {}", entrant.name(), input.name);
        format!("{GOOD}nothing to shrink{GOOD:#}: {}\n", plain(&what))
    };
    app.console.result(
        || exhibits.first().map_or_else(passes, render_exhibit),
        || json!({ "seconds": seconds, "findings": Vec::from_iter(exhibits.iter().map(exhibit_json)) }),
    );
    Ok(status)
}
