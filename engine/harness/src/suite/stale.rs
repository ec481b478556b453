//! Notices a suite that the problem has moved on from.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Field, Judgement, Strictness, spell_scaled};
use hardcase_disk::{entries, sha256};
use hardcase_package::{Maker, Manifest, TestFiles, is_built, load_test, suite_tests};

use super::gaps::merged;
use crate::assemble::{Task, contents};

fn rules_of_suite(folder: &Path) -> Option<String> {
    Manifest::load(folder).ok()??.rules
}

impl Task {
    /// A hash of all that says which inputs there are.
    pub fn rules_hash(&self) -> String {
        let blueprint = &self.blueprint;
        let spec = blueprint.spec.iter().flat_map(|path| load_test(path)).map(|text| {
            let text = String::from_utf8_lossy(&text);
            let rules = text.lines().filter(|line| !line.trim_start().starts_with('#'));
            String::from_iter(rules.flat_map(str::split_whitespace)).into_bytes()
        });
        let generator = blueprint.generator.iter().filter_map(|maker| match maker {
            Maker::Program(code) => Some(code),
            Maker::Spec(_) => None,
        });
        let programs =
            blueprint.validators.iter().map(|validator| &validator.code).chain(generator);
        let mut texts = Vec::from_iter(spec.chain(programs.flat_map(contents).flatten())).concat();
        texts.retain(|&byte| byte != b'\r');
        let promises = blueprint.subtasks.iter().flat_map(|subtask| &subtask.require);
        texts.extend(
            promises
                .chain(blueprint.generator_arguments.iter().flatten())
                .flat_map(|words| words.bytes()),
        );
        let narrow = blueprint.subtasks.iter().flat_map(|subtask| &subtask.constants);
        for (name, value) in blueprint.constants.iter().chain(narrow) {
            texts.extend(format!("{name}={value}").bytes());
        }
        sha256(&texts)
    }

    /// Whether the suite in `folder` is known to have been built under other rules.
    pub(crate) fn has_outgrown(&self, folder: &Path) -> bool {
        rules_of_suite(folder).is_some_and(|rules| rules != self.rules_hash())
    }

    /// Warns if the suite in `folder` was built under other rules, or falls far short of a limit.
    pub(crate) fn warn_if_stale(&self, folder: &Path) -> Result<(), Fault> {
        let built_under = rules_of_suite(folder);
        if built_under == Some(self.rules_hash()) {
            return Ok(());
        }
        let (mut fields, place) = (Vec::new(), folder.display());
        for test in suite_tests(folder)? {
            fields.extend(self.harness.subject.fields(&load_test(&test.input)?));
        }
        let short = merged(fields)
            .into_iter()
            .filter(|field| field.hi > 0 && field.greatest < field.hi / 2);
        let short = Vec::from_iter(short.map(|Field { name, greatest, hi, places, .. }| {
            let [greatest, hi] = [greatest, hi].map(|value| spell_scaled(value, places));
            format!("{name} reaches only {greatest} of {hi}")
        }));
        let changed = built_under.map(|_| {
            "the spec, a constant, a validator or the generator has changed since it was built"
                .to_owned()
        });
        let reasons = Vec::from_iter(changed.into_iter().chain(short));
        if !reasons.is_empty() {
            self.harness.context.warn(&format!(
                "the suite in {place} may be stale: {}; run `hardcase build` again",
                reasons.join("; ")
            ));
        }
        Ok(())
    }

    /// The folders within the problem's that a build wrote to.
    pub(crate) fn built_suites(&self) -> Vec<PathBuf> {
        let inside = self.blueprint.folder.iter().flat_map(|folder| entries(folder));
        inside
            .filter(|folder| folder.is_dir() && matches!(Manifest::load(folder), Ok(Some(_))))
            .collect()
    }

    /// What is wrong with the tests that a build wrote to `folder`: an input that is no longer
    /// valid, or an answer that is no longer right.
    pub(crate) fn faults_of_suite(&self, folder: &Path) -> Result<Vec<String>, Fault> {
        let (mut tests, subject) = (suite_tests(folder)?, &self.harness.subject);
        tests.retain(|test| is_built(&test.input));
        let faults =
            self.harness.context.map(&tests, |TestFiles { input: path, answer, .. }| {
                let (input, path) = (load_test(path)?, path.display());
                if let Some(validator) = &subject.validator
                    && let Err(flaw) = validator.validate(&input, Strictness::Strict)?
                {
                    return Ok(Some(format!("{path} is invalid: {flaw}")));
                }
                let Some(answer) =
                    answer.as_deref().filter(|_| self.blueprint.interactor.is_none())
                else {
                    return Ok(None);
                };
                let Some(reference) = subject.reference(&input)? else { return Ok(None) };
                Ok(match subject.checker.check(&input, &load_test(answer)?, &reference.answer) {
                    Ok(Judgement::Wrong(why)) => {
                        Some(format!("{} is wrong: {why}", answer.display()))
                    }
                    _ => None,
                })
            })?;
        Ok(faults.into_iter().flatten().collect())
    }
}
