//! A problem's graders, as each judge builds a program with them.

use hardcase_core::{Fault, Grader, Language};
use hardcase_disk::RealPath;

use super::sources::{SourceFile, Sources, words};
use super::{Export, Package};

/// With the headers and helpers that it uses.
pub(crate) struct Carried {
    pub language: Language,
    pub files: Vec<SourceFile>,
    module: Option<String>,
}

impl Carried {
    /// For a judge that calls the program's file `name`.
    pub fn importing(mut self, name: &str) -> Self {
        let line = match self.module.as_deref() {
            _ if self.language != Language::PYTHON => return self,
            Some(module) if module == name => return self,
            Some(module) => format!("import sys, {name}; sys.modules[\"{module}\"] = {name}\n"),
            None => format!("from {name} import *\n"),
        };
        let text = &mut self.files[0].text;
        let lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n'));
        let first = lines
            .iter()
            .rposition(|line| line.starts_with(b"from __future__") || line.starts_with(b"#!"));
        let place = lines[..first.map_or(0, |last| last + 1)].concat().len();
        text.splice(place..place, line.bytes());
        self
    }

    /// Whether a grader in Java has a class of that name.
    pub fn has_class(&self, name: &str) -> bool {
        let text = String::from_utf8_lossy(&self.files[0].text);
        Vec::from_iter(words(&text)).windows(2).any(|pair| pair == ["class", name])
    }

    pub fn add_to(&self, package: &mut Package, folder: &str) {
        for SourceFile { name, origin, text } in &self.files {
            package.add(format!("{folder}/{name}"), &text[..]);
            package.origins.push(origin.clone());
        }
    }
}

impl Export<'_> {
    pub(crate) fn graders(&self) -> Result<Vec<Carried>, Fault> {
        self.blueprint.staging.graders.iter().map(|grader| self.grader(grader)).collect()
    }

    pub(super) fn grader(
        &self,
        Grader { path, header, module }: &Grader,
    ) -> Result<Carried, Fault> {
        let language = Language::of(path).unwrap_or(Language::CPP);
        let name = match language {
            // Its public class is named so.
            Language::JAVA => path.file_name().unwrap_or_default().display().to_string(),
            _ => format!("grader.{}", language.endings[0]),
        };
        let mut files = Sources::gather(path, language, &name)?.files;
        if let Some(header) = header {
            let name = header.file_name().unwrap_or_default().display().to_string();
            let more = Sources::gather(header, language, &name)?.files;
            let more = Vec::from_iter(
                more.into_iter().filter(|new| files.iter().all(|old| old.origin != new.origin)),
            );
            files.extend(more);
        }
        let programs = self.blueprint.submissions.iter().flat_map(|own| own.code.path.real());
        let programs = Vec::from_iter(programs);
        files.retain(|file| !programs.contains(&file.origin));
        Ok(Carried { language, files, module: module.clone() })
    }
}
