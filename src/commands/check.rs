//! `check`: is this output right?

use std::path::Path;

use hardcase_core::{Award, Basis, Fault, Judgement, Reference};
use hardcase_disk::Loaded;
use hardcase_harness::Part;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Check;
use crate::ui::{BAD, GOOD, plain};

pub fn run(app: &App, args: &Check) -> Result<Status> {
    let needs = [Part::Validator, Part::Checker, Part::Solution, Part::Oracle];
    let needs = if args.answer.is_some() { &needs[..2] } else { &needs };
    let subject = &app.open_batch(&args.choice, needs)?.harness.subject.patient();
    let paths = [&args.input, &args.output].into_iter().chain(&args.answer);
    if paths.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Fault::new("only one of the files can be standard input"));
    }
    let input = app.valid_input(subject, &args.input)?;
    let output = Loaded::text(&args.output)?;
    let reference = match &args.answer {
        Some(path) => Reference { answer: Loaded::pasted(path)?.bytes, basis: Basis::Stored },
        None => subject.reference(&input.bytes)?.ok_or_else(|| {
            Fault::new(format!("nothing can answer {}; give the answer with --answer", input.name))
        })?,
    };
    let (judgement, award) =
        subject.checker.mark(&input.bytes, &output.bytes, &reference.answer)?;
    let (share, points) = match award {
        Some(Award::Share(share)) => (Some(share), None),
        Some(Award::Points(points)) => (None, Some(points)),
        None => (None, None),
    };
    let reason = match judgement {
        Judgement::Right => share.filter(|&share| share < 1.0).map(Award::shortfall),
        Judgement::Wrong(why) => Some(why),
        Judgement::BadReference(why) => {
            return Err(Fault::new(format!("the reference answer is wrong: {why}")));
        }
    };
    let basis = reference.basis.name();
    let verdict = match &reason {
        None => format!(
            "{GOOD}right{GOOD:#}{}",
            points.map(|own| format!(", for {own} points")).unwrap_or_default()
        ),
        Some(why) => {
            format!("{BAD}wrong answer{BAD:#}: {}", plain(&format!("{}: {why}", output.name)))
        }
    };
    app.console.result(
        || format!("{verdict} (against the {basis} answer)\n"),
        || json!({ "right": reason.is_none(), "reason": reason, "basis": basis, "share": share, "points": points }),
    );
    Ok(app.status(reason.is_some()))
}
