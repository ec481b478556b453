//! Problems whose programs supply only a function, and are built with the problem's own main program.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Grader, Language};
use hardcase_disk::{Loaded, entries, folder_of};

use crate::export::sources::imported;
use crate::listing::has_stem_among;
use crate::{Blueprint, Code, Staging};

const LANGUAGES: [Language; 4] = [Language::C, Language::CPP, Language::PYTHON, Language::JAVA];
/// What a grader in Python may import besides the program.
const STANDARD: &str = "__future__ abc array ast atexit bisect builtins collections contextlib copy \
    dataclasses decimal enum fractions functools gc hashlib heapq importlib io itertools json math \
    numpy operator os pathlib queue random re resource signal string struct sys threading time \
    traceback types typing";

/// The files in `folder` that are called `grader`.
pub(crate) fn found_in(folder: &Path) -> Vec<PathBuf> {
    let is_one = |path: &PathBuf| has_stem_among(path, &["grader"]) && Language::of(path).is_some();
    entries(folder).into_iter().filter(is_one).collect()
}

/// A module that lies beside the grader is its helper, unless that is the solution or there is no other.
fn module_of(path: &Path) -> Result<Option<String>, Fault> {
    let text = Loaded::text(path)?.bytes;
    let text = String::from_utf8_lossy(&text);
    let statements =
        text.split([';', '\n']).map(|statement| statement.split(" as ").next().unwrap_or_default());
    let names = statements.flat_map(imported).filter_map(|name| name.trim().split('.').next());
    let names = names.filter(|name| {
        !name.is_empty() && !STANDARD.split_whitespace().any(|known| known == *name)
    });
    // An export to CMS gives the program's module the name that the grader knows it by.
    let names = names.filter(|name| !text.contains(&format!("sys.modules[\"{name}\"] =")));
    let is_beside = |name: &str| folder_of(path).join(name).with_extension("py").exists();
    Ok(names.min_by_key(|&name| (name != "solution", is_beside(name))).map(str::to_owned))
}

impl Staging {
    pub(crate) fn grader_for(&self, program: &Path) -> Option<Grader> {
        let language = Language::of(program)?;
        self.graders.iter().find(|grader| Language::of(&grader.path) == Some(language)).cloned()
    }
}

impl Blueprint {
    /// Also for the programs that it has already. A language keeps its first grader.
    pub(crate) fn add_graders(
        &mut self,
        paths: Vec<PathBuf>,
        header: Option<PathBuf>,
    ) -> Result<(), Fault> {
        for path in paths {
            let module = match Language::of(&path) {
                Some(Language::PYTHON) => module_of(&path)?,
                Some(language) if LANGUAGES.contains(&language) => None,
                _ => {
                    self.leave_out(&path, "a grader is in C, C++, Python or Java");
                    continue;
                }
            };
            if self.staging.grader_for(&path).is_none() {
                self.staging.graders.push(Grader { path, header: header.clone(), module });
            }
        }
        let listed = self.submissions.iter_mut().map(|listed| &mut listed.code);
        let codes =
            listed.chain(&mut self.solutions).chain(&mut self.timed).chain(&mut self.oracle);
        codes.for_each(|code: &mut Code| code.grader = self.staging.grader_for(&code.path));
        Ok(())
    }
}
