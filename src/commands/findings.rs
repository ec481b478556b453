//! What the searching commands share: building a program, and presenting its failure.

use std::path::Path;

use hardcase_core::{Answerer, Shrinker, Shrunk, Subject};
use hardcase_harness::disk::write_whole;
use hardcase_harness::{Confirmation, Executable, Found, Limits, Program, confirm_and_shrink};
use serde_json::json;

use super::Status;
use crate::args::Compile;
use crate::error::{Error, Result};
use crate::state::findings;
use crate::ui::{Console, Exhibit, Progress, shell_line};

pub fn build(subject: &Subject, path: &Path, compile: &Compile) -> Result<Program> {
    let _progress = Progress::waiting(&format!("building {}", path.display()));
    let program = Program::new(Executable::build(path, &compile.options()?)?, Limits::of(subject));
    Ok(if compile.no_fork_server { program.plain() } else { program })
}

/// Confirms and shrinks a failure. `None` if plain runs do not show it.
pub fn examine<'a>(
    subject: &'a Subject,
    program: &Program,
    found: Found,
    reproduce: String,
) -> Result<Option<Exhibit<'a>>> {
    let progress = Progress::new("shrinking", None, None);
    let watch = |runs, bytes| progress.shrinking(runs, bytes);
    Ok(match confirm_and_shrink(subject, program, found.finding, found.provenance, &watch)? {
        Confirmation::Unconfirmed => None,
        Confirmation::Confirmed { shrunk, notes } => {
            let (program, first_seen_on) = (program.name(), found.path);
            Some(Exhibit { subject, program, shrunk, first_seen_on, reproduce, notes, saved: None })
        }
    })
}

/// Shrinks the failure of a solver in this process, which needs no confirming.
pub fn shrink<'a>(
    subject: &'a Subject,
    solver: &dyn Answerer,
    found: Found,
    reproduce: String,
) -> Exhibit<'a> {
    let progress = Progress::new("shrinking", None, None);
    let watch = |runs, bytes| {
        progress.shrinking(runs, bytes);
        true
    };
    let shrunk = Shrinker { watch: &watch, ..Shrinker::new(subject, solver) }
        .shrink(found.finding, found.provenance);
    let (program, first_seen_on) = (solver.name(), found.path);
    Exhibit { subject, program, shrunk, first_seen_on, reproduce, notes: Vec::new(), saved: None }
}

/// A solver in this process cannot be stopped, so a hang is shown and ends the command.
pub fn exit_if_hung(subject: Subject, console: &Console) -> Subject {
    let (unguarded, console) = (subject.clone(), console.clone());
    subject.guarded(move |finding| {
        let mut exhibits = [Exhibit {
            subject: &unguarded,
            program: "the solver".to_owned(),
            shrunk: Shrunk { original_bytes: finding.input.len(), finding, runs: 0 },
            first_seen_on: None,
            reproduce: shell_line(std::env::args_os().skip(1).map(|it| it.display().to_string())),
            notes: vec!["`fuzz` can shrink a hang".to_owned()],
            saved: None,
        }];
        save(&mut exhibits, None, &console);
        console.result(|| exhibits[0].render(), || json!({ "findings": [exhibits[0].json()] }));
        std::process::exit(Status::Finding as i32)
    })
}

/// Stores each finding. The first input also goes to `target`, and later ones beside it.
///
/// Trouble is only reported here, so that the findings are still shown. The result says whether
/// all that the user asked for was written.
pub fn save(exhibits: &mut [Exhibit], target: Option<&Path>, console: &Console) -> bool {
    let mut all_written = true;
    for (index, exhibit) in exhibits.iter_mut().enumerate() {
        match findings::store(exhibit) {
            Ok(path) => exhibit.saved = Some(path.display().to_string()),
            Err(error) => console.warn(&format!("cannot store the finding: {error}")),
        }
        let Some(target) = target else { continue };
        let path = match (index, target.extension()) {
            (0, _) => target.to_owned(),
            (_, None) => target.with_extension((index + 1).to_string()),
            (_, Some(ending)) => {
                target.with_extension(format!("{}.{}", index + 1, ending.display()))
            }
        };
        match write_whole(&path, &exhibit.shrunk.finding.input) {
            Ok(()) => exhibit.saved = Some(path.display().to_string()),
            Err(error) => {
                console.explain(&Error::new(format!("cannot save to {}: {error}", path.display())));
                all_written = false;
            }
        }
    }
    all_written
}
