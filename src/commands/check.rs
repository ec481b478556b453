//! `check`: is this output right?

use std::path::Path;

use hardcase_core::{Basis, Judgement, Reference, Subject};
use serde_json::json;

use super::{Status, valid_input};
use crate::args::Check;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::ui::{BAD, Console, GOOD, plain};

pub fn run(subject: &Subject, args: &Check, console: &Console) -> Result<Status> {
    let paths = [&args.input, &args.output].into_iter().chain(&args.answer);
    if paths.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Error::new("only one of the files can be standard input"));
    }
    let input = valid_input(subject, &args.input, console)?;
    let output = Loaded::text(&args.output)?;
    let reference = match &args.answer {
        Some(path) => Reference { answer: Loaded::text(path)?.bytes, basis: Basis::Stored },
        None => subject.reference(&input.bytes)?.ok_or_else(|| {
            Error::new(format!("nothing can answer {}; give the answer with --answer", input.name))
        })?,
    };
    let reason = match subject.checker.check(&input.bytes, &output.bytes, &reference.answer)? {
        Judgement::Right => None,
        Judgement::Wrong(why) => Some(why),
        Judgement::BadReference(why) => {
            return Err(Error::new(format!("the reference answer is wrong: {why}")));
        }
    };
    let basis = reference.basis.name();
    let verdict = match &reason {
        None => format!("{GOOD}right{GOOD:#}"),
        Some(why) => {
            format!("{BAD}wrong answer{BAD:#}: {}", plain(&format!("{}: {why}", output.name)))
        }
    };
    console.result(
        || format!("{verdict} (against the {basis} answer)\n"),
        || json!({ "right": reason.is_none(), "reason": reason, "basis": basis }),
    );
    Ok(Status::finding_if(reason.is_some()))
}
