//! A package's programs as a judge builds them: with its constants and its included files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_harness::disk::{entries, files_below, folder_of};
use hardcase_harness::{Language, stash_folder};

use super::Package;
use super::yaml::{self, Submission};
use crate::error::Result;
use crate::files::Loaded;

type Files = BTreeMap<PathBuf, Vec<u8>>;

impl Package {
    /// Where to build the validator at `path` from.
    pub fn staged(&self, path: &Path) -> Result<PathBuf> {
        self.with_files(path, None)
    }

    /// Likewise a submission, the package's own or anyone's.
    pub fn staged_submission(&self, path: &Path) -> Result<PathBuf> {
        let language =
            Language::of(path).or_else(|| entries(path).iter().find_map(|file| Language::of(file)));
        let codes: &[&str] = match language {
            Some(Language::C) => &["c"],
            Some(Language::Cpp) => &["cpp"],
            Some(Language::Rust) => &["rust"],
            Some(Language::Python) => &["python3", "python2"],
            Some(Language::Java) => &["java"],
            Some(Language::JavaScript) => &["javascript"],
            None => return Ok(path.to_owned()),
        };
        let places =
            codes.iter().chain(&["default"]).map(|code| self.folder.join("include").join(code));
        let staged = self.with_files(path, places.into_iter().find(|place| place.is_dir()))?;
        let entry_points = self.entry_point(path)?.into_iter().flat_map(|name| {
            let folder = if staged.is_dir() { &staged } else { folder_of(&staged) };
            [folder.join(&name), folder.join(name + ".java")]
        });
        let entry_point = entry_points.into_iter().find(|path| path.is_file());
        Ok(entry_point
            .filter(|_| !matches!(language, Some(Language::C | Language::Cpp)))
            .unwrap_or(staged))
    }

    fn entry_point(&self, path: &Path) -> Result<Option<String>> {
        let folder = self.folder.join("submissions");
        let patterns: BTreeMap<String, Option<Submission>> =
            yaml::load(&folder.join("submissions.yaml"), &self.constants)?;
        let own = path.canonicalize().ok().zip(folder.canonicalize().ok());
        let Some(own) = own.as_ref().and_then(|(path, folder)| path.strip_prefix(folder).ok())
        else {
            return Ok(None);
        };
        let matching = patterns.into_iter().filter(|(pattern, _)| {
            let glob = globset::GlobBuilder::new(pattern).literal_separator(true).build();
            glob.is_ok_and(|glob| own.ancestors().any(|part| glob.compile_matcher().is_match(part)))
        });
        Ok(matching.filter_map(|(_, submission)| submission?.entrypoint).next_back())
    }

    /// `path` itself, if there is nothing to change.
    fn with_files(&self, path: &Path, included: Option<PathBuf>) -> Result<PathBuf> {
        if included.is_none() && !self.has_constants {
            return Ok(path.to_owned());
        }
        let own = files_of(path)?;
        let included = included.map(|folder| files_of(&folder)).transpose()?.unwrap_or_default();
        let all = own.clone().into_iter().chain(included.clone());
        let staged =
            Files::from_iter(all.map(|(name, text)| (name, self.constants.put_into(text))));
        if staged == own {
            return Ok(path.to_owned());
        }
        // Compiled sources are built together. Of others, one is the program: a driver, or else this.
        let joins_in = |name: &PathBuf| {
            let stem = name.file_stem().unwrap_or_default();
            let is_driver = stem.eq_ignore_ascii_case("main") || stem == "__main__";
            let is_linked = matches!(Language::of(name), Some(Language::C | Language::Cpp));
            Language::of(name) == Language::of(path) && (is_driver || is_linked)
        };
        let alone = path.file_name().filter(|_| path.is_file() && !included.keys().any(joins_in));
        Ok(stash_folder(&staged)?.join(alone.unwrap_or_default()))
    }
}

/// By their paths within the program.
fn files_of(program: &Path) -> Result<Files> {
    let folder = if program.is_dir() { program } else { folder_of(program) };
    let files = files_below(program)?.into_iter().map(|path| {
        Ok((path.strip_prefix(folder).unwrap_or(&path).to_owned(), Loaded::raw(&path)?.bytes))
    });
    files.collect()
}
