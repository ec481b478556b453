//! A problem's programs as a judge builds them: with its constants and its included files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardcase_core::{Fault, Grader, Language};
use hardcase_disk::{Loaded, RealPath, files_below, folder_of};

use crate::listing::{is_main, language_of};
use crate::{Code, Staged};

type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone, Debug, Default)]
pub struct Staging {
    /// Each sequence, and what takes its place.
    pub constants: Vec<(String, String)>,
    /// The folder of files that each submission in a language gets.
    pub included: Vec<(Language, PathBuf)>,
    /// At most one for each language.
    pub graders: Vec<Grader>,
    /// By a submission's real path, the file or class that starts it.
    pub entry_points: BTreeMap<PathBuf, String>,
}

impl Staging {
    pub(crate) fn put_constants(&self, text: Vec<u8>) -> Vec<u8> {
        self.constants.iter().fold(text, |text, (sequence, value)| {
            let pieces = text.utf8_chunks().map(|chunk| {
                [chunk.valid().replace(sequence, value).as_bytes(), chunk.invalid()].concat()
            });
            pieces.flatten().collect()
        })
    }

    /// A validator or a checker.
    pub(crate) fn program(&self, path: &Path) -> Result<Code, Fault> {
        self.stage(path, None, None)
    }

    pub(crate) fn submission(&self, path: &Path) -> Result<Code, Fault> {
        let Some((language, real)) = language_of(path).zip(path.real().ok()) else {
            return Ok(Code::at(path));
        };
        let included = self.included.iter().find(|(own, _)| *own == language);
        let entry_point = self.entry_points.get(&real).filter(|_| !language.is_c());
        let code = self.stage(
            path,
            included.map(|(_, folder)| &**folder),
            entry_point.map(String::as_str),
        )?;
        Ok(Code { grader: self.grader_for(path), ..code })
    }

    fn stage(&self, path: &Path, more: Option<&Path>, start: Option<&str>) -> Result<Code, Fault> {
        if more.is_none() && start.is_none() && self.constants.is_empty() {
            return Ok(Code::at(path));
        }
        let (own, included) =
            (files_of(path)?, more.map(files_of).transpose()?.unwrap_or_default());
        // Compiled sources are built together. Of others, one is the program: a driver, or else this.
        let joins_in = |name: &PathBuf| {
            let language = Language::of(name);
            language == Language::of(path)
                && (is_main(name) || language.is_some_and(Language::is_c))
        };
        let alone = path.file_name().filter(|_| path.is_file() && !included.keys().any(joins_in));
        // A script that drives the program may lie in a folder of its own.
        let is_driver = |name: &&PathBuf| {
            Language::of(name) == Some(Language::PYTHON)
                && name.file_name().is_some_and(|own| is_main(own.as_ref()))
        };
        let driver = included.keys().find(is_driver).cloned();
        let all = own.clone().into_iter().chain(included);
        let files = Files::from_iter(all.map(|(name, text)| (name, self.put_constants(text))));
        let named = start.into_iter().flat_map(|name| [name.into(), format!("{name}.java").into()]);
        let named = named.into_iter().find(|name: &PathBuf| files.contains_key(name));
        let differs = files != own || (named.is_some() && path.is_dir());
        let entry = named.or(driver).unwrap_or_else(|| alone.unwrap_or_default().into());
        Ok(Code {
            staged: differs.then_some(Staged { files: Arc::new(files), entry }),
            ..Code::at(path)
        })
    }
}

/// By their paths within the program.
pub(crate) fn files_of(program: &Path) -> Result<Files, Fault> {
    let folder = if program.is_dir() { program } else { folder_of(program) };
    let files = files_below(program)?.into_iter().map(|path| {
        Ok((path.strip_prefix(folder).unwrap_or(&path).to_owned(), Loaded::raw(&path)?.bytes))
    });
    files.collect()
}
