//! A problem's parts as source code that can leave hardcase.

use std::path::{Path, PathBuf};

use hardcase_harness::disk::entries;
use hardcase_harness::package::{Credits, Judge, Protected};

use super::programs::FOLDERS;
use super::{Layout, Opened, spec, suggest};
use crate::error::{Error, Result};

/// All that the package formats allow.
const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];

pub struct Exportable {
    pub credits: Credits,
    pub validators: Vec<Judge>,
    pub checker: Option<Judge>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
}

impl Opened {
    /// The files and the folder that the problem is made of.
    pub fn own_paths(&self) -> impl Iterator<Item = &Path> {
        let Layout { folder, spec, generator, validator, solution, oracle, checker, .. } =
            &self.layout;
        [spec, generator, validator, solution, oracle, checker]
            .into_iter()
            .flatten()
            .chain([folder])
            .map(|it| it.as_path())
    }

    /// What the problem is made of, with `more` programs and the working folder.
    pub fn protected(&self, more: &[PathBuf]) -> Protected {
        let folder = &self.layout.folder;
        let names = FOLDERS.map(|(name, _)| name).into_iter();
        let names = names.chain(["samples", "tests", "regressions"]).filter(|_| folder.is_dir());
        let folders = Vec::from_iter(names.map(|name| folder.join(name)));
        let mut paths = Vec::from_iter(self.own_paths().chain([Path::new(".")]).map(PathBuf::from));
        paths.extend_from_slice(more);
        // Any of them may be a link to somewhere else.
        paths.extend(folders.iter().flat_map(|folder| entries(folder)));
        paths.extend(entries(folder).into_iter().filter(|entry| entry.is_symlink()));
        Protected { paths, folders }
    }

    pub fn for_export(&self) -> Result<Exportable> {
        let (layout, name) = (&self.layout, &self.subject.name);
        if layout.package.is_some() {
            return Err(Error::new(format!("{name} is a package already")));
        }
        let (own_validator, own_checker) = Judge::from_rules(&self.subject).unzip();
        let from_spec = layout
            .spec
            .as_deref()
            .map(spec)
            .transpose()?
            .map(|spec| Judge::Python(spec.python_validator()));
        let validators: Vec<_> =
            [own_validator, from_spec, layout.validator.clone().map(Judge::Validator)]
                .into_iter()
                .flatten()
                .collect();
        if validators.is_empty() {
            return Err(Error::new(format!(
                "a package needs a validator's source, and {name} has no input.spec or --validator"
            )));
        }
        let settings = &layout.settings;
        let checker = layout
            .checker
            .clone()
            .map(|path| Judge::Checker(path, settings.checker_style.unwrap_or_default()));
        let license = settings.license.as_ref().map(|it| it.to_lowercase());
        if let Some(license) = license.as_deref().filter(|it| !LICENSES.contains(it)) {
            return Err(suggest::unknown("license of a package", &LICENSES, license));
        }
        let filled = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let credits = Credits {
            title: settings.name.clone(),
            author: filled(&settings.author),
            source: filled(&settings.source),
            license,
            uuid: settings.uuid.clone(),
        };
        if credits.needs_an_owner() && credits.owner().is_none() {
            return Err(Error::new(
                "a package with this license needs a rights owner; set `author` or `source` in \
                 hardcase.toml",
            ));
        }
        Ok(Exportable {
            credits,
            validators,
            checker: checker.or(own_checker.flatten()),
            tolerance: settings.tolerance,
            ignores_case: settings.ignore_case,
        })
    }
}
