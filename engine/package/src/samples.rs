//! Where a problem folder keeps its tests. A contestant's keeps samples wherever some tool put them.

use std::path::{Path, PathBuf};

use hardcase_core::{ExampleKind, Fault};
use hardcase_disk::entries;

use crate::contest::is_marked;
use crate::discover::tests_among;
use crate::editors::owner_of;
use crate::suite_dir::is_built;
use crate::{Blueprint, TestFiles, discover};

/// The first that holds a test has the samples.
const SAMPLE_FOLDERS: [&str; 3] = ["samples", "sample", "test"];

impl Blueprint {
    /// Gives the files and folders that it took. In a folder that `is_bare` of any setter's
    /// program, `tests` may be the samples.
    pub(crate) fn add_stored(
        &mut self,
        folder: &Path,
        is_bare: bool,
    ) -> Result<Vec<PathBuf>, Fault> {
        let [usual, own, regressions] = ExampleKind::ALL.map(ExampleKind::folder);
        let samples = sample_folder(folder, is_bare).unwrap_or(usual);
        self.add_examples(&folder.join(samples), samples, ExampleKind::Sample)?;
        if samples != own {
            self.add_examples(&folder.join(own), own, ExampleKind::Own)?;
        }
        let loose = if self.examples.is_empty() { loose_tests(folder) } else { Vec::new() };
        self.add_tests(&loose, "", ExampleKind::Sample)?;
        self.add_examples(&folder.join(regressions), regressions, ExampleKind::Regression)?;
        let files = loose.into_iter().flat_map(|test| test.answer.into_iter().chain([test.input]));
        Ok(files.chain([folder.join(samples)]).collect())
    }
}

pub fn has_samples(folder: &Path) -> bool {
    sample_folder(folder, true).is_some() || !loose_tests(folder).is_empty()
}

pub(crate) fn sample_folder(folder: &Path, is_bare: bool) -> Option<&'static str> {
    let holds_tests = |path: &Path| {
        discover(path).is_ok_and(|(tests, _)| tests.iter().any(|test| !is_built(&test.input)))
    };
    // A contest may well have a problem that is called `test`.
    let mut names = SAMPLE_FOLDERS.into_iter().chain(is_bare.then_some(ExampleKind::Own.folder()));
    names.find(|name| !is_marked(&folder.join(name)) && holds_tests(&folder.join(name)))
}

/// But for those that an editor keeps for one source. An input with no answer is more likely a
/// scratch file, and one that a program has been run on will do only if there is no other.
pub(crate) fn loose_tests(folder: &Path) -> Vec<TestFiles> {
    let files = entries(folder).into_iter().filter(|path| path.is_file());
    let (mut tests, _) = tests_among(folder, files.collect());
    tests.retain(|test| {
        (test.answer.is_some() || test.false_answer.is_some())
            && !is_built(&test.input)
            && owner_of(test).is_none()
    });
    if tests.iter().any(|test| test.answer.is_some()) {
        tests.retain(|test| test.answer.is_some());
    }
    tests
}
