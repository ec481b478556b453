//! Programs as judges other than Kattis want them: one file each, and called as testlib's are.

use std::path::PathBuf;

use hardcase_core::{Fault, Language};

use super::adapters::{self, Job};
use super::program::{Carried, PYTHON_2};
use super::sources::{SourceFile, safe_stem};
use super::{Entry, Export, Package};
use crate::kattis::jury::{from_rules, unpacked};
use crate::{CheckerStyle, Code, Comparison, InputValidator, OutputChecker, Role};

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
        let Carried::Sources(sources) = self.carry(code)? else {
            return Err(refuse("has scripts of its own"));
        };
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

    /// The interactor and the checker. With neither, the judge's own comparison will do.
    pub(crate) fn judges(
        &self,
        package: &mut Package,
    ) -> Result<(Option<Single>, Option<Single>), Fault> {
        let (blueprint, mut all) = (self.blueprint, Vec::new());
        let groups = || blueprint.subtasks.iter().flat_map(|subtask| &subtask.group);
        let refuse = |why: &str| {
            Err(Fault::new(format!(
                "this format has one checker for all tests, and {} {why}",
                blueprint.name
            )))
        };
        for OutputChecker { code, style, arguments } in blueprint.judges() {
            let (parts, arguments) = match unpacked(code) {
                Some(parts) => (parts, &[][..]),
                None if groups()
                    .any(|own| own.checker_arguments.of(&code.path) != *arguments.usual()) =>
                {
                    return refuse("gives its groups arguments of their own");
                }
                None => (vec![(code.clone(), *style)], &arguments.usual()[..]),
            };
            for (code, style) in parts {
                let job = if all.is_empty() && blueprint.interactor.is_some() {
                    Job::Interact
                } else {
                    Job::Check
                };
                all.push(match style {
                    CheckerStyle::Testlib => self.single(&code)?,
                    CheckerStyle::Kattis => adapters::from_kattis(self.single(&code)?, job, &[("", arguments.to_vec())])?,
                    CheckerStyle::Cms => return Err(Fault::new(format!("{} is called as CMS calls a checker, and this format cannot; try --format icpc", code.name))),
                });
            }
        }
        let interactor = blueprint.interactor.as_ref().map(|_| all.remove(0));
        if let Some(rules) =
            blueprint.rules.as_ref().filter(|rules| rules.has_checker && all.is_empty())
        {
            all.push(Single::of(
                "the checker",
                Language::RUST,
                from_rules(rules, "check_like_testlib"),
            ));
        }
        if all.len() > 1 {
            return refuse("has several");
        }
        if !self.has_checker()
            && groups().any(|own| own.comparison != *blueprint.comparison.usual())
            && !blueprint.comparison_was_set
        {
            return refuse("compares each group's outputs in its own way");
        }
        if !self.has_checker() && *blueprint.comparison.usual() != Comparison::default() {
            all.push(self.stock_checker());
        }
        let gives_points = |own: &&Single| {
            ["quitp(", "_pc(", "\"points ", "'points "].iter().any(|word| own.mentions(word))
        };
        if let Some(own) =
            interactor.iter().chain(&all).find(gives_points).filter(|_| blueprint.grading.is_some())
        {
            package.warn(format!("{} may give partial points, whose scale differs from judge to judge; try one there", own.name));
        }
        Ok((interactor, all.pop()))
    }

    /// For a judge that runs no checker after an interactor.
    pub(crate) fn one_judge(
        &self,
        package: &mut Package,
    ) -> Result<(Option<Single>, Option<Single>), Fault> {
        match self.judges(package)? {
            (Some(interactor), Some(checker))
                if interactor.testlib.is_none() || interactor.mentions("tout") =>
            {
                Err(Fault::new(format!(
                    "{} judges what the interactor writes, and this judge runs no checker after one; try --format polygon or icpc",
                    checker.name
                )))
            }
            (Some(interactor), _) => Ok((Some(interactor), None)),
            batch => Ok(batch),
        }
    }

    /// For a problem that has no checker of its own.
    pub(crate) fn stock_checker(&self) -> Single {
        let comparison =
            self.blueprint.interactor.is_none().then(|| *self.blueprint.comparison.usual());
        Single::of("the checker", Language::CPP, adapters::stock_checker(comparison))
    }

    /// Each takes `--group NAME`. One that cannot be carried is left out, with a warning.
    pub(crate) fn validators(&self, package: &mut Package) -> Vec<Single> {
        let blueprint = self.blueprint;
        let named = Vec::from_iter(
            blueprint.subtasks.iter().map(|own| (&*own.name, vec![own.name.clone()])),
        );
        let spec = self.spec_validator.clone().map(|text| {
            let rows = [&[("", Vec::new())], &named[..]].concat();
            adapters::from_kattis(
                Single::of("input.spec", Language::PYTHON, text),
                Job::Validate,
                &rows,
            )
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
        adapters::from_kattis(
            single,
            if *accepts_with_0 { Job::ValidateLoosely } else { Job::Validate },
            &rows,
        )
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
