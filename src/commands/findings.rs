//! What the searching commands share: presenting a failure.

use std::path::{Path, PathBuf};

use hardcase_core::{Answerer, Shrinker, Shrunk, Subject};
use hardcase_harness::disk::write_whole;
use hardcase_harness::{Confirmation, Found, Program, confirm_and_shrink};
use serde_json::json;

use super::Status;
use crate::error::{Error, Result};
use crate::guard::check_output;
use crate::state::findings;
use crate::ui::{Console, Exhibit, Progress, shell_line};

/// Confirms and shrinks a failure. `None` if plain runs do not show it.
pub fn examine<'a>(
    [subject, plain]: [&'a Subject; 2],
    program: &Program,
    found: Found,
    reproduce: String,
) -> Result<Option<Exhibit<'a>>> {
    let progress = Progress::new("shrinking", None, None);
    let watch = |runs, bytes| progress.shrinking(runs, bytes);
    Ok(
        match confirm_and_shrink(
            [subject, plain],
            program,
            found.finding,
            found.provenance,
            &watch,
        )? {
            Confirmation::Unconfirmed => None,
            Confirmation::Confirmed { shrunk, notes } => {
                let (program, first_seen_on) = (program.name(), found.path);
                Some(Exhibit {
                    subject,
                    program,
                    shrunk,
                    first_seen_on,
                    reproduce,
                    notes,
                    saved: None,
                })
            }
        },
    )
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
    let (mut all_written, mut numbers) = (true, 2..);
    for (index, exhibit) in exhibits.iter_mut().enumerate() {
        match findings::store(exhibit) {
            Ok(path) => exhibit.saved = Some(path.display().to_string()),
            Err(error) => console.warn(&format!("cannot store the finding: {error}")),
        }
        let Some(target) = target else { continue };
        let mut beside = numbers.by_ref().map(|number| match target.extension() {
            None => target.with_extension(number.to_string()),
            Some(ending) => target.with_extension(format!("{number}.{}", ending.display())),
        });
        // The user has not named these, so one that is taken must hold an earlier finding.
        let is_free = |path: &PathBuf| {
            let is_ours = || std::fs::read(path).is_ok_and(|held| findings::holds(&held));
            path.symlink_metadata().is_err() || (check_output(path, &[]).is_ok() && is_ours())
        };
        let path = if index == 0 {
            target.to_owned()
        } else {
            beside.find(is_free).expect("there is no last")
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
