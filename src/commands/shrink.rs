//! `shrink`: make a failing input small.

use std::time::Instant;

use hardcase_disk::Loaded;
use hardcase_harness::Part;
use hardcase_harness::search::Budget;
use hardcase_harness::store::FindingRecord;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::{Choice, Shrink};
use crate::ui::{GOOD, plain, record_json, render_record, shell_line};

pub fn run(app: &App, args: &Shrink) -> Result<Status> {
    let Choice { problem, overrides } = &args.choice;
    let (blueprint, input) = (app.read(problem, overrides)?, Loaded::pasted(&args.input)?);
    app.catch_interrupts();
    let task = app.assemble(problem, blueprint, overrides, Part::ALL, Some(&input.bytes))?;
    let subject = &task.harness.subject;
    let input = app.validated(subject, input)?;
    let submission = task.submission(&args.program, &args.compile.options()?)?;

    let (started, budget) = (Instant::now(), args.time.map(Budget::of_time).unwrap_or_default());
    let found = task.harness.shrink(&submission, &input.bytes, &input.name, budget)?;
    let seconds = started.elapsed().as_secs_f64();
    let words = [
        "shrink".to_owned(),
        args.choice.problem.clone(),
        submission.name(),
        args.input.display().to_string(),
    ];
    let again = shell_line(
        words.into_iter().chain(args.choice.overrides.flags()).chain(args.compile.flags()),
    );
    let mut records = Vec::from_iter(
        found.map(|found| FindingRecord::new(subject, submission.name(), found, again)),
    );
    let conditions = task.conditions(&args.compile.options()?);
    records.iter_mut().for_each(|record| record.conditions = Some(conditions.clone()));
    let status = app.save(&mut records, args.save.as_deref());

    let passes = || {
        let what = format!("{} does not fail on {}", submission.name(), input.name);
        format!("{GOOD}nothing to shrink{GOOD:#}: {}\n", plain(&what))
    };
    app.console.result(
        || records.first().map_or_else(passes, render_record),
        || json!({ "seconds": seconds, "findings": Vec::from_iter(records.iter().map(record_json)) }),
    );
    Ok(status)
}
