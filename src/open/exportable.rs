//! A problem's parts as source code that can leave hardcase.

use std::path::Path;

use hardcase_harness::package::{Credits, Judge};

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
        let credits = Credits {
            title: settings.name.clone(),
            author: settings.author.clone(),
            source: settings.source.clone(),
            license,
            uuid: settings.uuid.clone(),
        };
        Ok(Exportable {
            credits,
            validators,
            checker: checker.or(own_checker.flatten()),
            tolerance: settings.tolerance,
        })
    }
}
