//! `shrink`: make a failing input small.

use std::time::Instant;

use hardcase_core::{Answerer, Outcome};
use hardcase_harness::Found;
use serde_json::json;

use super::{Status, findings, valid_input};
use crate::args::Shrink;
use crate::error::{Error, Result};
use crate::open::Opened;
use crate::ui::{Console, Exhibit, GOOD, plain, shell_line};

pub fn run(opened: &Opened, args: &Shrink, console: &Console) -> Result<Status> {
    let (subject, plain_subject) = (&opened.subject, &opened.plain);
    subject.require_reference()?;
    let input = valid_input(subject, &args.input, console)?;
    let (program, _) = opened.program(&args.program, &args.compile)?;

    let started = Instant::now();
    let words = [
        "shrink".to_owned(),
        args.target.problem.clone(),
        program.name(),
        args.input.display().to_string(),
    ];
    let reproduce = shell_line(
        words.into_iter().chain(args.target.overrides.flags()).chain(args.compile.flags()),
    );
    // If the oracle is slow on this input, it will be slow on the first candidates too.
    let mut known = subject.reference(&input.bytes)?;
    let patient = known.is_none().then(|| subject.patient());
    let subject = patient.as_ref().unwrap_or(subject);
    known = patient.as_ref().map_or(Ok(known), |patient| patient.reference(&input.bytes))?;
    let mut exhibits = Vec::new();
    let patient_and_plain = plain_subject.patient();
    // The second round is for a failure that only plain runs show, or only warm ones.
    for (subject, program) in [(subject, &program), (&patient_and_plain, &program.plain())] {
        let finding = match subject.judge(program, &input.bytes, None)? {
            Outcome::Failed(finding) => *finding,
            Outcome::Passed { is_blank, .. } => {
                if is_blank {
                    console.warn("the output is empty; programs must print to standard output");
                }
                continue;
            }
        };
        let found = Found { index: 0, finding, provenance: None, path: None };
        if let Some(exhibit) =
            findings::examine([subject, plain_subject], program, found, reproduce.clone())?
        {
            exhibits.push(exhibit);
            break;
        }
    }
    if exhibits.is_empty() && known.is_none() {
        let name = &input.name;
        return Err(Error::new(format!(
            "the oracle is too slow for {name}; `stress` needs no large input, or give a faster \
             right program with --solution"
        )));
    }
    let seconds = started.elapsed().as_secs_f64();
    let saved = findings::save(&mut exhibits, args.save.as_deref(), console);

    let passes = || {
        let what = format!("{} does not fail on {}", program.name(), input.name);
        format!("{GOOD}nothing to shrink{GOOD:#}: {}\n", plain(&what))
    };
    console.result(
        || exhibits.first().map_or_else(passes, Exhibit::render),
        || {
            json!({
                "seconds": seconds,
                "findings": Vec::from_iter(exhibits.iter().map(Exhibit::json)),
            })
        },
    );
    Ok(Status::after_search(!exhibits.is_empty(), saved))
}
