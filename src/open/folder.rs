//! A problem folder, whose files are found by name.

use std::path::{Path, PathBuf};

use hardcase_core::{File, decode};
use hardcase_harness::Language;
use hardcase_harness::disk::{entries, list};
use hardcase_harness::suite::{discover, is_built};

use super::Layout;
use super::programs::{FOLDERS, Listed};
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::guard::has_source_ending;

const STATEMENTS: [&str; 2] = ["statement.md", "statement.tex"];
const TEST_FOLDERS: [&str; 3] = ["samples", "tests", "regressions"];
/// Each role, with other names that people give it.
const ROLES: [(&str, &[&str]); 5] = [
    ("generator", &["gen"]),
    ("validator", &["validate", "val"]),
    ("solution", &["sol"]),
    ("oracle", &["brute"]),
    ("checker", &["check", "chk"]),
];
/// Of files that are for people, or only ever a part of another.
const NOTES: &str = "md pdf png jpg jpeg svg html h hh hpp hxx pyc class o yaml zip";

pub fn layout(folder: &Path) -> Result<Layout> {
    let entries = list(folder)?;
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.exists());
    let settings = existing("hardcase.toml").map(|path| Settings::load(&path));
    let settings = settings.transpose()?.unwrap_or_default();
    let mut layout = Layout {
        name: settings.name.clone().unwrap_or_else(|| super::name_of(folder)),
        spec: existing("input.spec"),
        generator: program(&entries, "generator")?,
        validator: program(&entries, "validator")?,
        solution: program(&entries, "solution")?,
        oracle: program(&entries, "oracle")?,
        checker: program(&entries, "checker")?,
        folder: folder.to_owned(),
        settings,
        ..Layout::default()
    };
    if layout.spec.is_none() && layout.roles()[..4].iter().all(|path| path.is_none()) {
        let folder = folder.display();
        return Err(Error::new(format!(
            "{folder} has no input.spec or generator; `hardcase init` makes a problem folder"
        )));
    }
    for name in STATEMENTS {
        layout.files.extend(existing(name).map(|path| stored(&path, name.to_owned())).transpose()?);
    }
    for name in TEST_FOLDERS {
        existing(name).map(|tests| layout.add_tests(&tests, name)).transpose()?;
    }
    for (name, role) in FOLDERS {
        let paths = existing(name).map(|path| list(&path)).transpose()?.unwrap_or_default();
        for path in layout.runnable(paths) {
            let name = format!("{name}/{}", path.file_name().unwrap_or_default().display());
            layout.programs.push(Listed { role, name, path: Some(path) });
        }
    }
    layout.note_the_rest(entries);
    Ok(layout)
}

impl Layout {
    /// In the order of [`ROLES`].
    fn roles(&self) -> [&Option<PathBuf>; 5] {
        [&self.generator, &self.validator, &self.solution, &self.oracle, &self.checker]
    }

    /// Takes the tests in `folder` as those of `kind`, but for a suite that was built there.
    pub(super) fn add_tests(&mut self, folder: &Path, kind: &str) -> Result<()> {
        let (tests, others) = discover(folder)?;
        for test in tests.iter().filter(|test| !is_built(&test.input)) {
            let stem = format!("{kind}/{}", test.name.strip_suffix(".in").unwrap_or(&test.name));
            self.files.push(stored(&test.input, format!("{stem}.in"))?);
            let answer = test.answer.as_ref().map(|path| stored(path, format!("{stem}.ans")));
            self.files.extend(answer.transpose()?);
        }
        let is_aside = |path: &PathBuf| {
            let is_twin =
                tests.iter().any(|test| test.input.with_extension("") == path.with_extension(""));
            is_note(path) || is_twin || path.ends_with("manifest.json")
        };
        for path in others.iter().filter(|path| !is_aside(path)) {
            self.leave_out(path, "it is neither an input, such as 1.in, nor the answer beside one");
        }
        Ok(())
    }

    /// Those of `paths` that are programs. The others are noted, unless they serve one.
    pub(super) fn runnable(&mut self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        let is_source = |path: &PathBuf| {
            let is_script = |name| path.join(name).is_file();
            let holds_one = entries(path).iter().any(|file| Language::of(file).is_some());
            Language::of(path).is_some() || holds_one || is_script("build") || is_script("run")
        };
        let (mut programs, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_source);
        let stems = Vec::from_iter(programs.iter().map(|path| path.with_extension("")));
        for path in others.into_iter().filter(|path| !is_note(path)) {
            let is_companion =
                stems.contains(&path.with_extension("")) && !has_source_ending(&path);
            if is_executable(&path) && path.extension().is_none_or(|ending| ending == "sh") {
                programs.push(path);
            } else if !is_companion {
                self.leave_out(&path, "it is not a program in a language that hardcase knows");
            }
        }
        programs.sort_by(|one, other| hardcase_harness::disk::by_number(one, other));
        programs
    }

    pub(super) fn leave_out(&mut self, path: &Path, why: &str) {
        self.left_out.push(format!("{} is left out: {why}", path.display()));
    }

    fn note_the_rest(&mut self, mut entries: Vec<PathBuf>) {
        let families =
            self.settings.families.values().map(|family| self.folder.join(&family.generator));
        let listed = self.programs.iter().map(|listed| &listed.path);
        let used: Vec<_> =
            self.roles().into_iter().chain(listed).flatten().cloned().chain(families).collect();
        let sources = used.iter().filter(|path| Language::of(path).is_some());
        let sources =
            String::from_iter(sources.filter_map(|path| std::fs::read_to_string(path).ok()));
        let imports = Vec::from_iter(sources.lines().filter(|line| {
            ["import ", "include", "require(", "mod "].iter().any(|word| line.contains(word))
        }));
        let known = [&STATEMENTS[..], &TEST_FOLDERS, &["hardcase.toml", "input.spec"]].concat();
        entries.retain(|path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_imported = imports.iter().any(|line| {
                line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
                    .any(|word| word == stem)
            });
            let is_used =
                |part: &PathBuf| part.starts_with(path) || part.with_extension("") == *path;
            let is_output =
                ["manifest.json", "problem.yaml"].iter().any(|mark| path.join(mark).exists());
            let is_known = known
                .iter()
                .chain(FOLDERS.iter().map(|(name, _)| name))
                .any(|name| path.ends_with(name));
            !(is_known || is_note(path) || is_output || is_imported || used.iter().any(is_used))
        });
        let missing = ROLES.into_iter().zip(self.roles().map(Option::is_none));
        for ((role, misnomers), _) in missing.filter(|(_, is_missing)| *is_missing) {
            let is_meant = |path: &mut PathBuf| {
                let stem = path.file_stem().unwrap_or_default();
                misnomers.iter().chain([&role]).any(|name| stem.eq_ignore_ascii_case(name))
            };
            self.misnamed.extend(entries.extract_if(.., is_meant).map(|path| (path, role)));
        }
        self.unused = entries;
    }
}

pub fn stored(path: &Path, name: String) -> Result<File> {
    Ok(File { path: name, contents: decode(Loaded::raw(path)?.bytes).into() })
}

fn is_note(path: &Path) -> bool {
    let has_ending =
        |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let stem = path.file_stem().unwrap_or_default();
    NOTES.split_whitespace().any(has_ending)
        || ["readme", "license", "makefile", "__pycache__"]
            .iter()
            .any(|name| stem.eq_ignore_ascii_case(name))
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
