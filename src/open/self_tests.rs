//! The files that a package keeps to test its own validators.

use hardcase_core::{Judgement, Strictness};
use hardcase_harness::disk::files_below;

use super::Opened;
use super::package::SELF_TESTS;
use crate::error::Result;
use crate::files::Loaded;

impl Opened {
    /// What the validators get wrong of `data/invalid_input`, `invalid_output` and `valid_output`.
    pub fn failed_self_tests(&self) -> Result<Vec<String>> {
        let mut failures = Vec::new();
        let folders = self.own_tests().map(|data| SELF_TESTS.map(|name| data.join(name)));
        let wanted = [("be invalid", false), ("be refused", false), ("be accepted", true)];
        for (place, (folder, (words, should_pass))) in
            folders.into_iter().flatten().zip(wanted).enumerate()
        {
            let files =
                folder.is_dir().then(|| files_below(&folder)).transpose()?.unwrap_or_default();
            for path in
                files.iter().filter(|path| path.extension().is_some_and(|ending| ending == "in"))
            {
                let read =
                    |ending| Loaded::raw(&path.with_extension(ending)).map(|file| file.bytes);
                let (passes, ending) = match (place, &self.subject.validator) {
                    (0, None) => continue,
                    (0, Some(validator)) => {
                        (validator.validate(&read("in")?, Strictness::Strict)?.is_ok(), "in")
                    }
                    _ => {
                        let judgement = self.subject.checker.check(
                            &read("in")?,
                            &read("out")?,
                            &read("ans")?,
                        )?;
                        (judgement == Judgement::Right, "out")
                    }
                };
                let path = path.with_extension(ending);
                failures.extend(
                    (passes != should_pass)
                        .then(|| format!("{} should {words}, and is not", path.display())),
                );
            }
        }
        Ok(failures)
    }
}
