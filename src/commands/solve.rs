//! `solve`: the answer to one input.

use hardcase_core::{Fault, Patience, Reply};
use hardcase_disk::Loaded;
use hardcase_harness::Part;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Solve;
use crate::ui::text;

pub fn run(app: &App, args: &Solve) -> Result<Status> {
    let part = if args.brute { Part::Oracle } else { Part::Solution };
    let subject = &app.open_batch(&args.choice, &[Part::Validator, part])?.harness.subject;
    let answerer = if args.brute { subject.require_oracle()? } else { subject.require_solver()? };
    // A built-in answerer checks its input as it reads, which saves a pass over a large file.
    let checks_input =
        !answerer.is_program() && !subject.validator.as_ref().is_some_and(|it| it.is_program());
    let input = if checks_input {
        Loaded::pasted(&args.file)?
    } else {
        app.valid_input(subject, &args.file)?
    };
    let name = answerer.name();
    let mut output = match answerer.answer(&input.bytes, Patience::Much)? {
        Reply::Answered { output, warnings, .. } => {
            app.console.warnings(&input, &warnings);
            output
        }
        Reply::Unreadable(flaw) => return Err(input.fault(flaw, None)),
        Reply::OutOfReach => {
            let reach =
                answerer.reach().map(|it| format!("; it is quick on {it}")).unwrap_or_default();
            return Err(Fault::new(format!("{} is past the reach of {name}{reach}", input.name)));
        }
        Reply::Failed { verdict, reason } => {
            return Err(Fault::new(format!("{name} failed ({}): {reason}", verdict.name())));
        }
    };
    let no_account = || Fault::new(format!("{} has no account of its answers", subject.name));
    let explanation = args.explain.then(|| answerer.explain(&input.bytes).ok_or_else(no_account));
    let explanation = explanation.transpose()?;

    let answer_length = output.len();
    output.extend(explanation.iter().flat_map(|account| format!("\n{account}").into_bytes()));
    app.console.data(&output, || {
        let basis = if args.brute { "oracle" } else { "solver" };
        json!({
            "answer": text(&output[..answer_length]),
            "basis": basis,
            "explanation": explanation,
        })
    });
    Ok(Status::Clean)
}
