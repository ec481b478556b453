//! Suites that are taken as they are, with no test added or left out.

use std::collections::HashSet;
use std::path::Path;

use hardcase_core::{Basis, Fault, Reference, Strictness};
use hardcase_disk::sha256;
use hardcase_package::{Manifest, ManifestEntry, TestFiles, load_test, suite_tests};

use super::build::plain_name;
use super::{Built, Purpose, SuiteTask, Test};
use crate::search::Budget;

/// Of a test that someone has stored at `path`, below the folder of tests.
pub(super) fn own_name(path: &str) -> String {
    let stem = path.strip_suffix(".in").unwrap_or(path);
    let name = plain_name(&String::from_iter(stem.chars().take(120)), "_.");
    Some(name.trim_start_matches(['.', '-', '_']))
        .filter(|name| !name.is_empty())
        .unwrap_or("own")
        .to_owned()
}

impl SuiteTask<'_> {
    /// The problem's stored tests. Those of a package keep their names and their groups.
    pub(crate) fn as_stored(&self) -> Result<Built, Fault> {
        let _activity = self.harness.context.begin(&self.harness.subject.name, Budget::default());
        let mut tests = Vec::from_iter(self.stored()?.into_iter().map(|candidate| candidate.test));
        for test in &mut tests {
            test.name = own_name(test.origin.rsplit('/').next().unwrap_or_default());
        }
        self.take(tests, true)
    }

    /// The tests in `folder`, and any sample that they lack.
    pub(crate) fn as_built(&self, folder: &Path) -> Result<Built, Fault> {
        let (context, subject) = (&self.harness.context, &self.harness.subject);
        let _activity = context.begin(&subject.name, Budget::default());
        let (files, listed) =
            (suite_tests(folder)?, Manifest::load(folder)?.unwrap_or_default().tests);
        let is_there =
            |test: &&ManifestEntry| files.iter().any(|own| own_name(&own.name) == test.name);
        if files.is_empty() {
            return Err(Fault::new(format!(
                "there are no tests in {}; `hardcase build` makes a suite",
                folder.display()
            )));
        }
        for gone in listed.iter().filter(|test| !is_there(test)) {
            context
                .warn(&format!("{} has been removed from the suite since it was built", gone.name));
        }
        let mut tests = context.map(&files, |files| self.load(files, &listed))?;
        for stored in self.stored()?.into_iter().map(|candidate| candidate.test) {
            match tests.iter_mut().find(|test| test.input == stored.input) {
                Some(same) => same.is_sample |= stored.is_sample,
                None if stored.is_sample => {
                    tests.insert(0, Test { name: "00-sample".to_owned(), ..stored })
                }
                None => context.warn(&format!(
                    "{} is not in {}, and so is not shipped; `build` adds it",
                    stored.origin,
                    folder.display()
                )),
            }
        }
        self.take(tests, false)
    }

    fn load(
        &self,
        TestFiles { name, input: path, answer, .. }: &TestFiles,
        listed: &[ManifestEntry],
    ) -> Result<Test, Fault> {
        let (subject, mut input) = (&self.harness.subject, load_test(path)?);
        if let Some(validator) = &subject.validator
            && let Err(flaw) = validator.validate(&input, Strictness::Strict)?
        {
            let invalid = || Fault::new(format!("{} is invalid: {flaw}", path.display()));
            input = validator.tidy(&input).ok_or_else(invalid)?;
        }
        let (name, hash) = (own_name(name), sha256(&input));
        let known = listed.iter().find(|test| test.name == name);
        if known.is_some_and(|known| known.sha256 != hash) {
            self.harness
                .context
                .warn(&format!("{} has been changed since the suite was built", path.display()));
        }
        let stored = answer.as_deref().map(load_test).transpose()?;
        let stored = stored.map(|answer| Reference { answer, basis: Basis::Stored });
        let (group, origin) = known.map_or(("own", path.display().to_string()), |known| {
            (&known.group, known.origin.clone())
        });
        let unanswered =
            || Fault::new(format!("nothing can answer {}; give it an .ans file", path.display()));
        let why = Some(Purpose::Stored.because("it is in the suite"));
        Ok(Test {
            name,
            ..self.describe(input, stored, group, origin, why)?.ok_or_else(unanswered)?.test
        })
    }

    fn take(&self, mut tests: Vec<Test>, keeps_groups: bool) -> Result<Built, Fault> {
        let mut names = HashSet::new();
        for test in &mut tests {
            let others = (2..).map(|number| format!("{}-{number}", test.name));
            let mut all = [test.name.clone()].into_iter().chain(others);
            test.name = all.find(|name| names.insert(name.to_lowercase())).unwrap_or_default();
        }
        self.sort_into_subtasks(&mut tests, keeps_groups)?;
        self.hold_to(tests, &self.claimless(), Vec::new())
    }
}
