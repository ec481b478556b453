//! `check`: is this output right?

use std::path::Path;

use hardcase_core::{Basis, Fault, Judgement, Reference};
use hardcase_disk::Loaded;
use hardcase_harness::Part;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Check;
use crate::ui::{BAD, GOOD, plain};

pub fn run(app: &App, args: &Check) -> Result<Status> {
    let needs = [Part::Validator, Part::Checker, Part::Solution, Part::Oracle];
    let needs = if args.answer.is_some() { &needs[..2] } else { &needs };
    let subject = &app.open(&args.choice, needs)?.rig.subject.patient();
    let paths = [&args.input, &args.output].into_iter().chain(&args.answer);
    if paths.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Fault::new("only one of the files can be standard input"));
    }
    let input = app.valid_input(subject, &args.input)?;
    let output = Loaded::text(&args.output)?;
    let reference = match &args.answer {
        Some(path) => Reference { answer: Loaded::text(path)?.bytes, basis: Basis::Stored },
        None => subject.reference(&input.bytes)?.ok_or_else(|| {
            Fault::new(format!("nothing can answer {}; give the answer with --answer", input.name))
        })?,
    };
    let reason = match subject.checker.check(&input.bytes, &output.bytes, &reference.answer)? {
        Judgement::Right => None,
        Judgement::Wrong(why) => Some(why),
        Judgement::BadReference(why) => {
            return Err(Fault::new(format!("the reference answer is wrong: {why}")));
        }
    };
    let basis = reference.basis.name();
    let verdict = match &reason {
        None => format!("{GOOD}right{GOOD:#}"),
        Some(why) => {
            format!("{BAD}wrong answer{BAD:#}: {}", plain(&format!("{}: {why}", output.name)))
        }
    };
    app.console.result(
        || format!("{verdict} (against the {basis} answer)\n"),
        || json!({ "right": reason.is_none(), "reason": reason, "basis": basis }),
    );
    Ok(app.status(reason.is_some()))
}
