//! Programs as judges other than Kattis want them: one file each, and called as testlib's are.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use hardcase_core::{Fault, Language};

use super::adapters;
use super::program::{Carried, PYTHON_2};
use super::sources::{SourceFile, safe_stem};
use super::{Build, Duty, Entry, Export, Package};
use crate::kattis::jury::{from_rules, unpacked};
use crate::{CheckerStyle, Code, InputValidator, Role, Staged};

const TESTLIB: &str = "testlib.h";

#[derive(Clone)]
pub(crate) struct Single {
    /// What messages call it.
    pub name: String,
    pub language: Language,
    pub is_python_2: bool,
    pub text: Vec<u8>,
    /// The header, if it includes that. It stays a file of its own.
    pub testlib: Option<Vec<u8>>,
    /// What Java needs its file to be called.
    pub class_file: Option<String>,
    pub origins: Vec<PathBuf>,
}

impl Single {
    pub fn of(name: &str, language: Language, text: String) -> Self {
        let (is_python_2, testlib, class_file, origins) = Default::default();
        Self {
            name: name.to_owned(),
            language,
            is_python_2,
            text: text.into(),
            testlib,
            class_file,
            origins,
        }
    }

    /// Its language, as the Kattis formats call that.
    pub fn code(&self) -> &'static str {
        if self.is_python_2 { "python2" } else { self.language.codes[0] }
    }

    /// As a program that lies nowhere.
    pub fn staged(&self) -> Code {
        let entry = PathBuf::from(self.language.main_file);
        let header = self.testlib.clone().map(|text| (TESTLIB.into(), text));
        let files =
            BTreeMap::from_iter(header.into_iter().chain([(entry.clone(), self.text.clone())]));
        let (name, path) = (self.name.clone(), entry.clone());
        Code { name, path, staged: Some(Staged { files: Arc::new(files), entry }), grader: None }
    }

    /// What shows that it works as a checker, or else as an interactor.
    pub fn duty(&self, is_checker: bool) -> Duty {
        let is_adapted = self.mentions("Lets one judge call") || self.origins.is_empty();
        if is_checker && is_adapted { Duty::CompileAndCheck } else { Duty::Compile }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.windows(word.len()).any(|own| own == word.as_bytes())
    }
}

/// Adds `file` to `text`, with each of the headers that are `left` in place of its first mention.
fn inline(file: &SourceFile, all: &[SourceFile], left: &mut Vec<String>, text: &mut Vec<u8>) {
    for line in file.text.split_inclusive(|&byte| byte == b'\n') {
        let name = line
            .strip_prefix(b"#include \"")
            .and_then(|rest| rest.split(|&byte| byte == b'"').next());
        match all
            .iter()
            .find(|header| Some(header.name.as_bytes()) == name && header.name != TESTLIB)
        {
            Some(header) if left.contains(&header.name) => {
                left.retain(|name| *name != header.name);
                inline(header, all, left, text);
            }
            None if line.trim_ascii() != b"#pragma once" => text.extend(line),
            _ => {}
        }
    }
    text.extend((text.last() != Some(&b'\n')).then_some(b'\n'));
}

impl Export<'_> {
    pub(crate) fn single(&self, code: &Code) -> Result<Single, Fault> {
        let refuse = |why: &str| {
            Fault::new(format!("this format takes a program as one file, and {} {why}", code.name))
        };
        let Carried::Sources(mut sources) = self.carry(code)? else {
            return Err(refuse("has scripts of its own"));
        };
        // The judge has these.
        if let Some(grader) = &code.grader {
            let shared = self.grader(grader)?.files;
            sources.files.retain(|file| shared.iter().all(|own| own.origin != file.origin));
        }
        let (language, files) = (sources.language, &sources.files);
        let mut single = Single::of(&code.name, language, String::new());
        single.origins.extend(files.iter().map(|file| file.origin.clone()));
        if language.is_c() {
            let mut left = Vec::from_iter(files.iter().map(|file| file.name.clone()));
            let units = files.iter().filter(|file| Language::of(file.name.as_ref()).is_some());
            units.for_each(|unit| inline(unit, files, &mut left, &mut single.text));
            single.testlib =
                files.iter().find(|file| file.name == TESTLIB).map(|file| file.text.clone());
            return Ok(single);
        }
        if files.iter().any(|file| file.origin != files[0].origin) {
            return Err(refuse("has several"));
        }
        single.is_python_2 = sources.is_python_2;
        single.text.extend(PYTHON_2.bytes().filter(|_| sources.is_python_2));
        single.text.extend(&files[0].text);
        single.class_file = (language == Language::JAVA).then(|| files[0].name.clone());
        Ok(single)
    }

    /// Whether a judge builds it with no more than this standard of C++, such as `c++14`.
    pub(crate) fn builds_as(&self, program: &Single, standard: &str) -> bool {
        program.origins.is_empty()
            || (self.build)(&Build { code: program.staged(), standard, links: false }).is_ok()
    }

    /// Each takes `--group NAME`. One that cannot be carried is left out, with a warning.
    pub(crate) fn validators(&self, package: &mut Package) -> Vec<Single> {
        let blueprint = self.blueprint;
        let named = Vec::from_iter(
            blueprint.subtasks.iter().map(|own| (&*own.name, vec![own.name.clone()])),
        );
        let spec = self.spec_validator.clone().map(|text| {
            let rows = [&[("", Vec::new())], &named[..]].concat();
            adapters::validator(Single::of("input.spec", Language::PYTHON, text), false, &rows)
        });
        let rules = blueprint.rules.iter().map(|rules| {
            Ok(Single::of(
                "the validator",
                Language::RUST,
                from_rules(rules, "validate_like_testlib"),
            ))
        });
        let own =
            blueprint.validators.iter().flat_map(|validator| match unpacked(&validator.code) {
                Some(parts) => Vec::from_iter(parts.into_iter().map(|(code, style)| {
                    self.validator(&InputValidator {
                        code,
                        accepts_with_0: style != CheckerStyle::Kattis,
                        is_packaged: false,
                        arguments: Default::default(),
                    })
                })),
                None => vec![self.validator(validator)],
            });
        let all = Vec::from_iter(spec.into_iter().chain(rules).chain(own));
        let kept = all.into_iter().filter_map(|own| {
            own.inspect_err(|why| package.warn(format!("a validator is left out: {why}"))).ok()
        });
        kept.collect()
    }

    fn validator(
        &self,
        InputValidator { code, accepts_with_0, is_packaged, arguments }: &InputValidator,
    ) -> Result<Single, Fault> {
        if code.is_checktestdata() {
            return Err(Fault::new(format!(
                "this format cannot run {}; `hardcase infer` makes a spec of it",
                code.name
            )));
        }
        let single = self.single(code)?;
        if *accepts_with_0 && (single.testlib.is_some() || *is_packaged || !single.mentions("42")) {
            return Ok(single);
        }
        let groups = self.blueprint.subtasks.iter().filter(|_| *is_packaged);
        let groups = groups.filter_map(|own| {
            Some((&*own.name, own.group.as_ref()?.validator_arguments.of(&code.path)))
        });
        let rows = Vec::from_iter([("", arguments.usual().clone())].into_iter().chain(groups));
        adapters::validator(single, *accepts_with_0, &rows)
    }

    /// The right ones first. Each comes with its path.
    pub(crate) fn add_submissions(
        &self,
        package: &mut Package,
        folder: impl Fn(Role) -> String,
    ) -> Vec<(&Entry, String, Single)> {
        let added = self.entries.iter().filter_map(|entry| {
            let code = &entry.submission.code;
            let single = self
                .single(code)
                .inspect_err(|why| package.warn(format!("{} is left out: {why}", code.name)))
                .ok()?;
            let stem = format!("{}/{}", folder(entry.submission.role), safe_stem(&code.path));
            Some((entry, package.add_single(&stem, &single, self.duty(entry)), single))
        });
        added.collect()
    }
}
