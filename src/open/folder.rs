//! A problem folder, whose files are found by name.

use std::path::{Path, PathBuf};

use hardcase_core::{File, decode};
use hardcase_harness::Language;
use hardcase_harness::disk::list;

use super::Layout;
use super::programs::{FOLDERS, Listed};
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::ui::Console;

pub fn layout(folder: &Path, console: &Console) -> Result<Layout> {
    let entries = list(folder)?;
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.exists());
    let settings = existing("hardcase.toml")
        .map(|path| Settings::load(&path))
        .transpose()?
        .unwrap_or_default();
    let mut files = Vec::new();
    for name in ["statement.md", "statement.tex"] {
        files.extend(existing(name).map(|path| stored(&path, name.to_owned())).transpose()?);
    }
    for name in ["samples", "tests", "regressions"] {
        for path in existing(name).map(|path| list(&path)).transpose()?.into_iter().flatten() {
            let file = Path::new(name).join(path.file_name().unwrap_or_default());
            let file = match path.extension().and_then(|ending| ending.to_str()) {
                Some("in" | "ans") => file,
                Some("out") if !path.with_extension("ans").exists() => file.with_extension("ans"),
                _ => continue,
            };
            files.push(stored(&path, file.display().to_string())?);
        }
    }
    let mut programs = Vec::new();
    for (name, role) in FOLDERS {
        let paths = existing(name).map(|path| list(&path)).transpose()?.into_iter().flatten();
        let sources = paths.filter(|path| {
            Language::of(path).is_some()
                || (is_executable(path) && path.extension().is_none_or(|it| it == "sh"))
        });
        programs.extend(sources.map(|path| Listed {
            role,
            name: format!("{name}/{}", path.file_name().unwrap_or_default().display()),
            path: Some(path),
        }));
    }
    let layout = Layout {
        programs,
        package: None,
        name: settings.name.clone().unwrap_or_else(|| super::name_of(folder)),
        spec: existing("input.spec"),
        generator: program(&entries, "generator")?,
        validator: program(&entries, "validator")?,
        solution: program(&entries, "solution")?,
        oracle: program(&entries, "oracle")?,
        checker: program(&entries, "checker")?,
        folder: folder.to_owned(),
        settings,
        files,
    };
    if [&layout.spec, &layout.generator, &layout.validator, &layout.solution, &layout.oracle]
        .iter()
        .all(|it| it.is_none())
    {
        let folder = folder.display();
        return Err(Error::new(format!(
            "{folder} has no input.spec or generator; `hardcase init` makes a problem folder"
        )));
    }
    // Without any other part a command stops, but without these it goes on with less.
    let optional =
        [("checker", &layout.checker, "check"), ("validator", &layout.validator, "validate")];
    for (role, _, misnomer) in optional.into_iter().filter(|it| it.1.is_none()) {
        if let Ok(Some(path)) = program(&entries, misnomer) {
            console.warn(&format!(
                "{} is not used; a folder's {role} is named {role}.*",
                path.display()
            ));
        }
    }
    Ok(layout)
}

pub fn stored(path: &Path, name: String) -> Result<File> {
    Ok(File { path: name, contents: decode(Loaded::raw(path)?.bytes).into() })
}

/// The source called `role`. Failing that an executable, which is usually a build of the source.
fn program(entries: &[PathBuf], role: &str) -> Result<Option<PathBuf>> {
    let named = || {
        entries.iter().filter(|path| {
            path.is_file() && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role))
        })
    };
    let mut found: Vec<_> = named().filter(|path| Language::of(path).is_some()).collect();
    if found.is_empty() {
        found.extend(named().filter(|path| is_executable(path)));
    }
    match found[..] {
        [one, other, ..] => Err(Error::new(format!(
            "both {} and {} could be the {role}; keep one",
            one.display(),
            other.display()
        ))),
        _ => Ok(found.pop().cloned()),
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| {
        file.is_file() && std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0
    })
}
