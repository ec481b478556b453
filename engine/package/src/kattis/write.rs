//! A problem as a Kattis package.

use std::collections::BTreeSet;
use std::path::Path;

use hardcase_core::{Fault, Judgement, with_unix_lines};
use hardcase_disk::sha256;
use serde_json::json;

use super::jury::with_checked;
use super::{Dialect, config, yaml};
use crate::export::statement;
use crate::{Blueprint, Code, Comparison, Export, Package, PerTest, SuiteTest};

const MOST_TRIED_ANSWERS: usize = 12;

/// A package that is being laid out.
pub(super) struct Draft<'a> {
    pub export: &'a Export<'a>,
    pub dialect: Dialect,
    pub package: Package,
}

pub fn refuse_early(blueprint: &Blueprint, folder: Option<&Path>) -> Result<Vec<String>, Fault> {
    config::rights(&blueprint.credits)?;
    let name = folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let warning =
        format!("judges want a folder's name to be of a-z and 0-9 alone, and `{name}` is not");
    Ok(Vec::from_iter((!is_plain).then_some(warning)))
}

pub(super) fn lay_out(export: &Export, dialect: Dialect) -> Result<Package, Fault> {
    let mut draft = Draft { export, dialect, package: Package::default() };
    let (title, seconds) = (statement::title(export.blueprint), export.seconds()?);
    draft.add_statement(&title)?;
    match dialect {
        Dialect::Legacy => draft.package.add(".timelimit", format!("{seconds}\n")),
        Dialect::Domjudge => {
            draft.package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))
        }
        Dialect::Icpc if export.has_checker() => {}
        Dialect::Icpc => draft.add_answer_validator(),
    }
    draft.add_tests()?;
    draft.warn_of_own_arguments();
    draft.add_validators()?;
    draft.add_checkers()?;
    draft.add_submissions()?;
    draft.add_problem_yaml(&title)?;
    Ok(draft.package)
}

impl Draft<'_> {
    pub(super) fn is_legacy(&self) -> bool {
        self.dialect != Dialect::Icpc
    }

    fn add_statement(&mut self, title: &str) -> Result<(), Fault> {
        let own = &self.export.blueprint.statement;
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        for path in &own.attachments {
            let inner = path.file_name().filter(|_| path.is_dir());
            let inner = inner.map(|name| format!("/{}", name.display())).unwrap_or_default();
            self.package.add_folder(&format!("{folder}{inner}"), Code::at(path).files()?);
        }
        self.package.add(format!("{folder}/problem.en.tex"), statement::tex(own, title));
        // DOMjudge shows no TeX.
        match (self.dialect, &own.markdown, &own.tex) {
            (Dialect::Domjudge, Some(markdown), _) => {
                self.package.add("problem_statement/problem.txt", with_unix_lines(markdown));
            }
            (Dialect::Domjudge, None, Some(_)) => {
                self.package
                    .warn("DOMjudge does not read statement.tex; upload a PDF of it after the zip");
            }
            _ => {}
        }
        Ok(())
    }

    /// A judge's own comparison ignores letter case unless it is told not to.
    pub(super) fn comparison(&self) -> Option<Vec<String>> {
        let Comparison { absolute, relative, ignores_case, minds_spaces } =
            *self.export.blueprint.comparison.usual();
        let mut flags = sensitive_to(!ignores_case, minds_spaces);
        let mut add = |flag: &str, tolerance: Option<f64>| {
            flags.extend(tolerance.iter().flat_map(|value| [flag.into(), format!("{value:e}")]));
        };
        if absolute == relative {
            add("float_tolerance", absolute);
        } else {
            add("float_absolute_tolerance", absolute);
            add("float_relative_tolerance", relative);
        }
        (!self.export.has_checker()).then_some(flags)
    }

    fn warn_of_own_arguments(&mut self) {
        let Blueprint { validators, checkers, comparison, .. } = self.export.blueprint;
        let special = self.export.tests.iter().find(|SuiteTest { input, .. }| {
            let differs =
                |arguments: &PerTest<Vec<String>>| arguments.of(input) != arguments.usual();
            validators.iter().any(|validator| differs(&validator.arguments))
                || checkers.iter().any(|checker| differs(&checker.arguments))
                || (checkers.is_empty() && comparison.of(input) != comparison.usual())
        });
        if let Some(SuiteTest { origin, .. }) = special {
            self.package.warn(format!(
                "{origin} has its own arguments for validators, but every exported test gets those of data/secret"
            ));
        }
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

    fn add_tests(&mut self) -> Result<(), Fault> {
        let has_secret = self.export.tests.iter().any(|test| !test.is_sample);
        if !has_secret {
            let warning = "the samples are the only tests, so they are the secret ones too";
            self.package.warn(warning);
        }
        // Tools look here for the arguments of the outputs that they make up to try a checker.
        let mut folders =
            BTreeSet::from_iter(self.export.has_checker().then_some("data/valid_output"));
        for test in self.export.tests {
            let sample = test.is_sample.then_some("data/sample");
            let secret = (sample.is_none() || !has_secret).then_some("data/secret");
            for folder in sample.into_iter().chain(secret) {
                let (name, answer) = (&test.name, with_unix_lines(&test.answer.answer));
                self.package.add(format!("{folder}/{name}.in"), &test.input[..]);
                self.package.add(format!("{folder}/{name}.ans"), answer);
                folders.insert(folder);
            }
        }
        let flags =
            (!self.is_legacy()).then(|| self.comparison().unwrap_or_else(|| self.sensitivities()));
        if let Some(flags) = flags.filter(|flags| !flags.is_empty()) {
            let group = yaml::text(&json!({"output_validator_args": flags}))?;
            for folder in folders {
                self.package.add(format!("{folder}/test_group.yaml"), group.as_str());
            }
        }
        Ok(())
    }

    /// With no checker, nothing else would notice a damaged answer file.
    fn add_answer_validator(&mut self) {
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
