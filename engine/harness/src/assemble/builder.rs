//! Compiles a problem's programs, several at a time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use hardcase_core::{Fault, lock};
use hardcase_package::{Blueprint, Code, Maker};
use hardcase_run::{BuildError, BuildOptions, Executable};

use super::{Needs, Part};
use crate::context::Context;

type Built = Result<Executable, BuildError>;

pub(super) struct Builder {
    pub(super) context: Context,
    pub(super) starts_plainly: bool,
    /// What has been built ahead, until it is asked for.
    ready: Mutex<Vec<(PathBuf, BuildOptions, Built)>>,
}

impl Builder {
    pub(super) fn new(context: &Context, starts_plainly: bool) -> Self {
        Self { context: context.clone(), starts_plainly, ready: Mutex::default() }
    }

    pub(super) fn build(&self, code: &Code) -> Built {
        self.build_with(code, &BuildOptions::default())
    }

    pub(super) fn build_with(&self, code: &Code, options: &BuildOptions) -> Built {
        let (path, mut ready) = (self.path_of(code)?, lock(&self.ready));
        let early =
            ready.extract_if(.., |(own, with, _)| (&*own, &*with) == (&path, options)).next();
        drop(ready);
        let built = early
            .map_or_else(|| self.compile(code, &path, options), |(.., built)| built)?
            .named(&code.name);
        Ok(if self.starts_plainly { built.plain() } else { built })
    }

    fn path_of(&self, code: &Code) -> Result<PathBuf, Fault> {
        Ok(match &code.staged {
            Some(staged) => self.context.host.stash_folder(&staged.files)?.join(&staged.entry),
            None => code.path.clone(),
        })
    }

    fn compile(&self, code: &Code, path: &Path, options: &BuildOptions) -> Built {
        self.context.host.tell_gaps().inspect(|gaps| self.context.warn(gaps));
        self.context.say(&format!("building {}", code.name));
        self.context
            .host
            .build(path, &BuildOptions { grader: code.grader.clone(), ..options.clone() })
    }

    /// Builds all at the same time. An error waits until its program is asked for.
    pub(super) fn build_ahead(&self, blueprint: &Blueprint, needs: Needs) -> Result<(), Fault> {
        let makers = blueprint
            .generator
            .iter()
            .chain(blueprint.families.iter().map(|family| &family.generator));
        let programs = makers
            .filter_map(|maker| if let Maker::Program(code) = maker { Some(code) } else { None });
        let parts = (programs.map(|code| (Part::Generator, code)))
            .chain(blueprint.interactor.iter().map(|own| (Part::Interactor, &own.judge.code)))
            .chain(blueprint.validators.iter().map(|own| (Part::Validator, &own.code)))
            .chain(blueprint.solutions.iter().map(|code| (Part::Solution, code)))
            .chain(blueprint.oracle.iter().map(|code| (Part::Oracle, code)))
            .chain(blueprint.checkers.iter().map(|own| (Part::Checker, &own.code)));
        let parts =
            parts.filter(|(part, code)| needs.parts.contains(part) && !code.is_checktestdata());
        let submissions = needs.submissions.into_iter().flat_map(|(paths, options)| {
            paths
                .iter()
                .filter_map(|path| Some((blueprint.submission(path).ok()?, options.clone())))
        });
        let mut all = Vec::from_iter(
            submissions.chain(parts.map(|(_, code)| (code.clone(), BuildOptions::default()))),
        );
        let mut seen = HashSet::new();
        all.retain(|(code, _)| seen.insert(code.path.clone()));
        let built = self.context.map(&all, |(code, options)| {
            let path = self.path_of(code)?;
            Ok((path.clone(), options.clone(), self.compile(code, &path, options)))
        })?;
        *lock(&self.ready) = built;
        Ok(())
    }
}
