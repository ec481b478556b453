//! What every reader does with a folder: tell tests and programs from the rest.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hardcase_core::{Example, ExampleKind, Fault, Language};
use hardcase_disk::{by_number, entries, files_below, has_scripts, is_executable, list};

use crate::guard::{has_ending_among, has_source_ending};
use crate::suite_dir::{MANIFEST, is_built, load_test};
use crate::{Blueprint, Leftover, ListedProgram, Role, SelfTest, TestFiles, discover};

/// Of files that are for people, or only ever a part of another.
const NOTES: &str = "md pdf png jpg jpeg svg html h hh hpp hxx pyc class o yaml zip";
/// Of what a statement shows in place of a sample.
const SHOWN: &str = "interaction statement download";

impl Blueprint {
    /// Takes the tests in `folder`, which reports call `shown`.
    pub(crate) fn add_examples(
        &mut self,
        folder: &Path,
        shown: &str,
        kind: ExampleKind,
    ) -> Result<(), Fault> {
        let Some(folder) = existing(folder.to_owned()) else { return Ok(()) };
        let (tests, others) = discover(&folder)?;
        self.add_tests(&tests, shown, kind)?;
        let is_twin = |path: &Path| {
            tests.iter().any(|test| test.input.with_extension("") == path.with_extension(""))
        };
        let is_aside = |path: &Path| {
            is_note(path)
                || is_twin(path)
                || path.ends_with(MANIFEST)
                || has_ending_among(path, SHOWN)
        };
        for path in others.iter().filter(|path| !is_aside(path)) {
            self.leave_out(path, "it is neither an input, such as 1.in, nor the answer beside one");
        }
        Ok(())
    }

    /// But for those of a suite that was built.
    pub(crate) fn add_tests(
        &mut self,
        tests: &[TestFiles],
        shown: &str,
        kind: ExampleKind,
    ) -> Result<(), Fault> {
        let load = |path: &Path| load_test(path).map(Cow::Owned);
        for test in tests.iter().filter(|test| !is_built(&test.input)) {
            self.note_false_answer(test);
            let stem = test.name.strip_suffix(".in").unwrap_or(&test.name);
            self.examples.push(Example {
                kind,
                path: Path::new(shown).join(format!("{stem}.in")).display().to_string(),
                input: load(&test.input)?,
                answer: test.answer.as_deref().map(load).transpose()?,
            });
        }
        self.examples.sort_by(|one, other| {
            one.kind.cmp(&other.kind).then(by_number(one.path.as_ref(), other.path.as_ref()))
        });
        Ok(())
    }

    pub(crate) fn note_false_answer(&mut self, test: &TestFiles) {
        if let Some((path, why)) = &test.false_answer {
            self.leave_out(path, why);
        }
    }

    pub(crate) fn add_submissions(&mut self, folder: &Path, role: Role) -> Result<(), Fault> {
        let all = if folder.exists() { list(folder)? } else { Vec::new() };
        for path in self.runnable(all) {
            let [folder, file] = [folder, &path].map(|path| path.file_name().unwrap_or_default());
            match self.submission(&path) {
                Ok(mut code) => {
                    code.name = format!("{}/{}", folder.display(), file.display());
                    self.submissions.push(ListedProgram { role, code });
                }
                Err(fault) => self.leave_out(&path, &fault.message),
            }
        }
        Ok(())
    }

    /// Those of `paths` that are programs. The others are left over, unless they serve one.
    pub(crate) fn runnable(&mut self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        let (mut programs, others): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| language_of(path).is_some() || has_scripts(path));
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
        programs.sort_by(|one, other| by_number(one, other));
        programs
    }

    pub(crate) fn leave_out(&mut self, path: &Path, why: &str) {
        let complaint = format!("{} is left out: {why}", path.display());
        self.leftovers.push(Leftover::new(path.to_owned(), complaint));
    }
}

pub fn existing(path: PathBuf) -> Option<PathBuf> {
    path.exists().then_some(path)
}

/// Of a file, or of a folder's first source.
pub fn language_of(program: &Path) -> Option<Language> {
    Language::of(program).or_else(|| entries(program).iter().find_map(|file| Language::of(file)))
}

/// Whether its name makes it the file that starts a program of several.
pub fn is_main(path: &Path) -> bool {
    has_stem_among(path, &["main", "__main__"])
}

pub fn has_stem_among(path: &Path, stems: &[&str]) -> bool {
    path.file_stem().is_some_and(|own| stems.iter().any(|stem| own.eq_ignore_ascii_case(stem)))
}

pub fn is_checktestdata(path: &Path) -> bool {
    has_ending_among(path, "ctd") && !path.is_dir()
}

pub fn is_note(path: &Path) -> bool {
    has_ending_among(path, NOTES)
        || has_stem_among(path, &["readme", "license", "makefile", "__pycache__"])
}

/// The folders that test the validators. Those of outputs say whether these are right.
pub const SELF_TESTS: [(&str, Option<bool>); 3] =
    [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))];

pub fn self_tests(data: &Path) -> Result<Vec<SelfTest>, Fault> {
    let mut tests = Vec::new();
    for (name, is_right) in SELF_TESTS.into_iter().filter(|(name, _)| data.join(name).is_dir()) {
        let files = files_below(&data.join(name))?.into_iter();
        tests.extend(files.filter(|path| path.extension() == Some("in".as_ref())).map(|input| {
            let [answer, output] = ["ans", "out"].map(|ending| input.with_extension(ending));
            match is_right {
                Some(is_right) => SelfTest::Output { input, answer, output, is_right },
                None => SelfTest::InvalidInput(input),
            }
        }));
    }
    Ok(tests)
}
