//! What the searching commands do with a finding.

use std::path::{Path, PathBuf};

use hardcase_core::Shrunk;
use hardcase_disk::{cannot_write, write_whole};
use hardcase_harness::Task;
use hardcase_harness::search::Confirmed;
use hardcase_harness::store::FindingRecord;
use hardcase_package::check_output;
use serde_json::json;

use super::{App, Status};
use crate::ui::{record_json, render_record, shell_line};

impl App {
    /// If a solver in this process hangs, that is shown, `last_words` are told of it, and the command
    /// ends.
    pub(super) fn watch_for_a_hang(
        &self,
        task: &mut Task,
        last_words: impl FnOnce(&FindingRecord) + Send + 'static,
    ) {
        let (app, subject) = (self.clone(), task.harness.subject.clone());
        task.harness.subject = subject.clone().guarded(move |finding| {
            let shrunk = Shrunk { original_bytes: finding.input.len(), finding, runs: 0 };
            let found = Confirmed {
                index: 0,
                first_seen_on: None,
                shrunk,
                notes: vec!["`fuzz` can shrink a hang".to_owned()],
            };
            let again =
                shell_line(std::env::args_os().skip(1).map(|word| word.display().to_string()));
            let mut records = [FindingRecord::new(&subject, "the solver".to_owned(), found, again)];
            app.save(&mut records, None);
            let [record] = &records;
            app.console
                .result(|| render_record(record), || json!({ "findings": [record_json(record)] }));
            last_words(record);
            let _ = app.ended.send(Status::Finding);
        });
    }

    /// Stores each finding. The first input also goes to `target`, and later ones beside it.
    ///
    /// Trouble is only reported here, so that the findings are still shown.
    pub(super) fn save(&self, records: &mut [FindingRecord], target: Option<&Path>) -> Status {
        let mut status = self.status(!records.is_empty());
        let further =
            target.into_iter().flat_map(|target| (2..).map(|number| numbered(target, number)));
        let mut places =
            target.map(Path::to_owned).into_iter().chain(further.filter(|path| self.is_free(path)));
        for record in records {
            match self.store.keep(record) {
                Ok(kept) => record.saved = Some(kept.path.display().to_string()),
                Err(fault) => self.console.warn(&format!("cannot store the finding: {fault}")),
            }
            let Some(path) = places.next() else { continue };
            match write_whole(&path, &record.finding.input).map_err(cannot_write(&path)) {
                Ok(()) => record.saved = Some(path.display().to_string()),
                Err(fault) => {
                    self.console.explain(&fault);
                    status = Status::Failed;
                }
            }
        }
        status
    }

    /// The user has not named `path`, so if it is taken, it must hold an earlier finding.
    fn is_free(&self, path: &Path) -> bool {
        let is_ours = |held: Vec<u8>| {
            self.store
                .findings()
                .is_ok_and(|all| all.iter().any(|kept| kept.record.finding.input == held))
        };
        path.symlink_metadata().is_err()
            || (check_output(path, &[]).is_ok() && std::fs::read(path).is_ok_and(is_ours))
    }
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let ending = path.extension().map(|ending| format!(".{}", ending.display()));
    path.with_extension(format!("{number}{}", ending.unwrap_or_default()))
}
