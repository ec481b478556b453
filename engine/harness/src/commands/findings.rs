//! What the searching commands do with a finding.

use std::path::{Path, PathBuf};

use hardcase_core::Shrunk;
use hardcase_disk::{cannot_write, name_within, write_whole};
use hardcase_package::{Editor, check_output};

use super::{Result, Workspace, shell_line};
use crate::search::Confirmed;
use crate::store::FindingRecord;
use crate::{Event, Task};

/// Is told of a solver in this process that hangs. That cannot be stopped, so this must end the command.
pub type OnHang = Box<dyn FnOnce(&FindingRecord) + Send>;

impl Workspace {
    pub(super) fn watch_for_a_hang(&self, task: &mut Task, on_hang: OnHang) {
        let (workspace, subject) = (self.clone(), task.harness.subject.clone());
        task.harness.subject = subject.clone().guarded(move |finding| {
            let shrunk = Shrunk { original_bytes: finding.input.len(), finding, runs: 0 };
            let notes = vec!["`fuzz` can shrink a hang".to_owned()];
            let found =
                Confirmed { is_by_clock: false, index: 0, first_seen_on: None, shrunk, notes };
            let words = std::env::args_os().skip(1).map(|word| word.display().to_string());
            let mut records =
                [FindingRecord::new(&subject, "the solver".to_owned(), found, shell_line(words))];
            workspace.save(&mut records, None);
            on_hang(&records[0]);
        });
    }

    /// Stores each finding. The first input also goes to `target`, and later ones beside it. Says
    /// whether those were written.
    ///
    /// Trouble is only told of here, so that the findings are still shown.
    pub(super) fn save(&self, records: &mut [FindingRecord], target: Option<&Path>) -> bool {
        let mut are_written = true;
        let further =
            target.into_iter().flat_map(|target| (2..).map(|number| numbered(target, number)));
        let mut places =
            target.map(Path::to_owned).into_iter().chain(further.filter(|path| self.is_free(path)));
        for record in records {
            match self.store.keep(record) {
                Ok(stored) => record.saved = Some(stored.path.display().to_string()),
                Err(fault) => self.context.warn(&format!("cannot store the finding: {fault}")),
            }
            let Some(path) = places.next() else { continue };
            match write_whole(&path, &record.finding.input).map_err(cannot_write(&path)) {
                Ok(()) => record.saved = Some(path.display().to_string()),
                Err(fault) => {
                    self.context.sink.tell(Event::Error(&fault));
                    are_written = false;
                }
            }
        }
        are_written
    }

    /// Adds each finding to its program's tests, and gives the files. `None` if one could not be added.
    pub(super) fn send_to(
        &self,
        editors: &[(String, Editor)],
        records: &[FindingRecord],
    ) -> Option<Vec<String>> {
        let added = records.iter().filter_map(|FindingRecord { program, finding, .. }| {
            let (_, editor) = editors.iter().find(|(own, _)| own == program)?;
            if finding.transcript.is_some() {
                self.context.warn(
                    "an editor cannot run a dialogue, so the finding is not added to its tests",
                );
                return None;
            }
            let added = editor
                .add(&finding.input, finding.expected.as_ref().map(|known| &known.answer[..]));
            let added = added.inspect_err(|fault| self.context.sink.tell(Event::Error(fault)));
            Some(added.ok().map(|path| name_within(&path, ".")))
        });
        Vec::from_iter(added).into_iter().collect()
    }

    /// The user has not named `path`, so if it is taken, it must hold an earlier finding.
    fn is_free(&self, path: &Path) -> bool {
        let is_ours = |held: Vec<u8>| {
            let all = self.store.findings().unwrap_or_default();
            all.iter().any(|stored| stored.record.finding.input == held)
        };
        path.symlink_metadata().is_err()
            || (check_output(path, &[]).is_ok() && std::fs::read(path).is_ok_and(is_ours))
    }
}

/// Each with its program's name. They are looked for first, so that no search is made in vain.
pub(super) fn editors_of(programs: &[PathBuf], are_wanted: bool) -> Result<Vec<(String, Editor)>> {
    let wanted = programs.iter().filter(|_| are_wanted);
    wanted.map(|program| Ok((program.display().to_string(), Editor::of(program)?))).collect()
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let ending = path.extension().map(|ending| format!(".{}", ending.display()));
    path.with_extension(format!("{number}{}", ending.unwrap_or_default()))
}
