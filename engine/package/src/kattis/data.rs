//! The tests of a package that is being written.

use std::collections::HashMap;

use hardcase_core::{Fault, Judgement, with_unix_lines};
use hardcase_disk::sha256;
use serde_json::{Map, Value, json};

use super::jury::with_checked;
use super::scores::Folder;
use super::write::Draft;
use crate::{Comparison, Export, SelfTest, Spacing, SuiteTest, yaml};

const MOST_TRIED_ANSWERS: usize = 12;

impl Draft<'_> {
    /// A judge's own comparison ignores letter case unless it is told not to.
    pub(super) fn comparison(&self, subtask: Option<&str>) -> Option<Vec<String>> {
        let blueprint = self.export.blueprint;
        let is_special = self.specials.iter().any(|special| Some(&*special.name) == subtask);
        let own = self.group(subtask).filter(|_| is_special || !blueprint.comparison_was_set);
        let Comparison { absolute, relative, ignores_case, spacing } =
            own.map_or(*blueprint.comparison.usual(), |group| group.comparison);
        let mut flags = sensitive_to(!ignores_case, spacing == Spacing::Exact);
        let mut add = |flag: &str, tolerance: Option<f64>| {
            flags.extend(tolerance.iter().flat_map(|value| [flag.into(), format!("{value:e}")]));
        };
        if absolute == relative {
            add("float_tolerance", absolute);
        } else {
            add("float_absolute_tolerance", absolute);
            add("float_relative_tolerance", relative);
        }
        (!self.has_checker()).then_some(flags)
    }

    /// The format's own comparison minds all white space or none.
    pub(super) fn needs_stock_checker(&self) -> bool {
        let spacing = self.export.blueprint.comparison.usual().spacing;
        !self.export.has_checker() && ![Spacing::Free, Spacing::Exact].contains(&spacing)
    }

    pub(super) fn has_checker(&self) -> bool {
        self.export.has_checker() || self.needs_stock_checker()
    }

    /// What a checker minds, found by trying it. Tools otherwise take it to mind neither.
    fn sensitivities(&self) -> Vec<String> {
        type Change = fn(&[u8]) -> Vec<u8>;
        fn replaced(text: &[u8], old: u8, new: &[u8]) -> Vec<u8> {
            text.split(|&byte| byte == old).collect::<Vec<_>>().join(new)
        }
        let case: &[Change] = &[<[u8]>::to_ascii_lowercase, <[u8]>::to_ascii_uppercase];
        let space: &[Change] = &[
            |text| [b" ", text, b"\n"].concat(),
            |text| replaced(text, b' ', b"\n"),
            |text| replaced(text, b'\n', b" "),
            |text| replaced(text, b'\n', b" \r\n"),
        ];
        let Export { tests, checker, .. } = self.export;
        let minds = |changes: &[Change]| {
            tests.iter().take(MOST_TRIED_ANSWERS).any(|SuiteTest { input, answer, .. }| {
                let mut outputs = changes.iter().map(|change| change(&answer.answer));
                outputs
                    .any(|out| checker.check(input, &out, &answer.answer) != Ok(Judgement::Right))
            })
        };
        sensitive_to(minds(case), minds(space))
    }

    pub(super) fn add_tests(&mut self) -> Result<(), Fault> {
        if self.export.tests.iter().all(|test| test.is_sample) {
            let warning = "the samples are the only tests, so they are the secret ones too";
            self.package.warn(warning);
        }
        let is_judged = self.has_checker() && self.export.blueprint.interactor.is_none();
        let minded = if is_judged && !self.is_legacy() { self.sensitivities() } else { Vec::new() };
        if !minded.is_empty() {
            // Tools look here for the arguments of the outputs that they make up to try a checker.
            let keys = yaml::text(&json!({ "output_validator_args": minded }))?;
            self.package.add("data/valid_output/test_group.yaml", keys);
        }
        let has_outputs = self
            .export
            .blueprint
            .self_tests
            .iter()
            .any(|test| matches!(test, SelfTest::Output { .. }));
        if let Some(flags) = self.comparison(None).filter(|_| has_outputs && !self.is_legacy()) {
            let keys = yaml::text(&json!({ "output_validator_args": flags }))?;
            for folder in ["valid_output", "invalid_output"] {
                self.package.add(format!("data/{folder}/test_group.yaml"), keys.as_str());
            }
        }
        let mut originals = HashMap::new();
        for folder in self.folders {
            let flags = self.output_flags(folder.subtask.as_deref(), &folder.path, &minded);
            self.add_settings(folder, &minded)?;
            for &place in &folder.tests {
                let test = &self.export.tests[place];
                let stem = format!("data/{}/{}", folder.path, test.name);
                // A judge takes a link for the same test, so it must be judged the same.
                let original = originals.entry((place, flags.clone())).or_insert(stem.clone());
                if *original != stem && self.export.blueprint.grading.is_some() {
                    for ending in ["in", "ans"] {
                        self.package
                            .link(format!("{stem}.{ending}"), format!("{original}.{ending}"));
                    }
                } else {
                    self.add_test(&stem, test, folder.path == "sample")?;
                }
                self.add_own_settings(&stem, place, &minded)?;
            }
        }
        Ok(())
    }

    /// The legacy format has the usual ones in `problem.yaml`, unless groups have their own.
    fn output_flags(&self, subtask: Option<&str>, path: &str, minded: &[String]) -> Vec<String> {
        match self.comparison(subtask) {
            Some(_) if self.shares_flags() => Vec::new(),
            Some(flags) => flags,
            None => {
                let name = subtask.unwrap_or(path).to_owned();
                let name = Some(name).filter(|name| self.judges_apart() && !name.is_empty());
                name.into_iter().chain(minded.iter().cloned()).collect()
            }
        }
    }

    /// The keys that give the validators a group's arguments.
    fn argument_keys(
        &self,
        subtask: Option<&str>,
        path: &str,
        minded: &[String],
    ) -> Map<String, Value> {
        let special = self.specials.iter().find(|special| Some(&*special.name) == subtask);
        let is_named = special.is_none_or(|special| special.has_inputs || !self.is_legacy());
        let input = Vec::from_iter(subtask.filter(|_| is_named).map(str::to_owned));
        // Where nothing is said, the folder above counts.
        let inherits = subtask.is_some() && !self.output_flags(None, "secret", minded).is_empty();
        let sides = [
            ("input", input, false),
            ("output", self.output_flags(subtask, path, minded), inherits),
        ];
        let said = sides.into_iter().filter(|(_, words, inherits)| *inherits || !words.is_empty());
        let keys = said.map(|(side, words, _)| match self.is_legacy() {
            true => (format!("{side}_validator_flags"), words.join(" ").into()),
            false => (format!("{side}_validator_args"), json!(words)),
        });
        keys.collect()
    }

    fn add_own_settings(
        &mut self,
        stem: &str,
        place: usize,
        minded: &[String],
    ) -> Result<(), Fault> {
        let test = &self.export.tests[place];
        let mut keys = self.add_notes(stem, test)?;
        if let Some(special) = self.specials.iter().find(|special| special.tests.contains(&place)) {
            keys.extend(self.argument_keys(Some(&special.name), "", minded));
        }
        let arguments = self.export.blueprint.program_arguments.of(&test.input);
        keys.extend((!arguments.is_empty()).then(|| ("args".to_owned(), json!(arguments))));
        if !keys.is_empty() {
            self.package.add(format!("{stem}.yaml"), yaml::text(&keys.into())?);
        }
        Ok(())
    }

    fn add_settings(&mut self, folder: &Folder, minded: &[String]) -> Result<(), Fault> {
        let mut keys = folder.keys.clone();
        for (key, value) in self.argument_keys(folder.subtask.as_deref(), &folder.path, minded) {
            keys[key] = value;
        }
        if keys != json!({}) && !(folder.path == "sample" && folder.tests.is_empty()) {
            let file = if self.is_legacy() { "testdata.yaml" } else { "test_group.yaml" };
            let path = format!("data/{}/{file}", folder.path).replace("//", "/");
            self.package.add(path, yaml::text(&keys)?);
        }
        Ok(())
    }

    fn add_test(&mut self, stem: &str, test: &SuiteTest, is_shown: bool) -> Result<(), Fault> {
        self.package.add(format!("{stem}.in"), &test.input[..]);
        self.package.add(format!("{stem}.ans"), with_unix_lines(&test.answer.answer));
        let Some(dialogue) =
            is_shown.then(|| (self.export.transcript)(test)).transpose()?.flatten()
        else {
            return Ok(());
        };
        let lines = || dialogue.split_inclusive(|&byte| byte == b'\n');
        let whole = lines().filter(|line| !line.starts_with(b"..."));
        self.package.add(format!("{stem}.interaction"), Vec::from_iter(whole).concat());
        for (mark, ending) in [(b"<", "in"), (b">", "ans")]
            .into_iter()
            .filter(|_| self.dialect == super::Dialect::Icpc)
        {
            let first_pass = lines().take_while(|line| !line.starts_with(b"---"));
            let side = Vec::from_iter(first_pass.filter_map(|line| line.strip_prefix(mark)));
            self.package.add(format!("{stem}.{ending}.download"), side.concat());
        }
        Ok(())
    }

    /// With no checker, nothing else would notice a damaged answer file.
    pub(super) fn add_answer_validator(&mut self) {
        let pairs = self.export.tests.iter().map(|SuiteTest { input, answer, .. }| {
            format!("{} {}", sha256(input), sha256(&with_unix_lines(&answer.answer)))
        });
        let script = with_checked(include_str!("answer_validator.py"), pairs);
        self.package.add("answer_validators/answers.py", script);
    }
}

fn sensitive_to(case: bool, spaces: bool) -> Vec<String> {
    let flags = [case.then_some("case_sensitive"), spaces.then_some("space_change_sensitive")];
    flags.into_iter().flatten().map(str::to_owned).collect()
}
